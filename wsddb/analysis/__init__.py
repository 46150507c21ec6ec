"""Finding lemmas, phrases and names behind the tagger, and learning to from SemCor."""
