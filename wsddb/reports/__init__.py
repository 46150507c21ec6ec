"""Answers about stored senses, and the forms in which they are shown."""
