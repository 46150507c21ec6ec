"""Building the neural method's sense vectors."""
