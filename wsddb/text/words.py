"""The words that an analysis finds in a batch of texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wsddb.arrays import Array
from wsddb.documents import Token
from wsddb.text.spelling import lemma_form
from wsddb.text.tokens import Tokens
from wsddb.wordnet.lexicon import Lexicon, lemma_of


class Words(NamedTuple):
    """The content words and phrases of a batch in text order, as parallel arrays."""

    first: Array  # tokens; for a split phrasal verb, both are the verb
    last: Array
    start: Array  # characters
    end: Array
    pos: Array
    entry: Array  # -1 for names and for words that WordNet lacks
    name: Array
    proper: Array  # only senses spelled with a capital can be meant
    certainty: Array  # a rough probability that the entry is right; 1 if it was given


@dataclass(frozen=True)
class Analysis:
    texts: Sequence[str]
    tokens: Tokens
    words: Words
    given: Sequence[Token] | None  # by word, where the file brought its own tokens

    def __len__(self) -> int:
        return len(self.words.first)

    @cached_property
    def sentence(self) -> Array:
        """By word, as are the two below."""
        return self.tokens.sentence.take(self.words.first)

    @cached_property
    def paragraph(self) -> Array:
        return self.tokens.paragraph.take(self.words.first)

    @cached_property
    def text(self) -> Array:
        return self.tokens.text.take(self.words.first)

    def spelling(self, word: int) -> str:
        return self.texts[int(self.text[word])][self.words.start[word] : self.words.end[word]]

    def written_lemma(self, word: int) -> str:
        """For a word that has no entry."""
        return lemma_form((self.given and self.given[word].lemma) or self.spelling(word))

    def among(self, targets: Sequence[str], lexicon: Lexicon) -> Array:
        """By word: whether its lemma or spelling is one of the targets. No targets means all."""
        if not targets:
            return np.ones(len(self), bool)
        words = self.words
        lemmas = [lexicon.lemma_ids.get(target, -2) for target in targets]
        spelled = self.tokens.among(targets)[words.first] & (words.first == words.last)
        wanted: Array = np.isin(lemma_of(words.entry), lemmas) | spelled
        return wanted
