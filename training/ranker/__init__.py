"""Fitting the ranker's network."""
