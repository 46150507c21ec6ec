"""Building the ranker's statistics, and fitting its network."""
