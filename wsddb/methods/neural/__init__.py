"""The ranker with more signals, from a frozen pretrained encoder."""
