"""The Brown bigram tagger: its counts, its estimation and its use."""
