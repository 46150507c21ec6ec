"""The ways to score senses. Each takes analysed text, gives scores, and never writes."""
