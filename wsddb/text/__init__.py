"""Tokens, sentences and words, as every method has them."""
