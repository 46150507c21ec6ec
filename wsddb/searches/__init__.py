"""Counts, concordances, collocates and comparisons by sense. Their SQL is in `db`."""
