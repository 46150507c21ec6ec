"""The default method: one small network, shared by all words, over many signals."""
