"""Scoring methods and stored runs against gold senses."""
