"""Readers that turn files into documents, and the CoNLL-U writer."""
