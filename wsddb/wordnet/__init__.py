"""WordNet: loading its files into tables, and the arrays and morphology made from those."""
