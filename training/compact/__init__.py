"""Training `compact`: its texts, its teacher, and the student that is shipped."""
