"""From text to the words that can have a sense: tokens, sentences, tags, lemmas and phrases."""
