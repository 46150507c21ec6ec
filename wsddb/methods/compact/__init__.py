"""The default method: a small encoder that chooses part of speech, phrase, name and sense."""
