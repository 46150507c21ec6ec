"""The part of WordNet that analysis and scoring need, as arrays that load in milliseconds."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from wsddb.arrays import Array, offsets, ranges
from wsddb.documents import PARTS_OF_SPEECH

NOUN, VERB, ADJECTIVE, ADVERB = range(len(PARTS_OF_SPEECH))


def entry_of(lemma: Any, pos: Any) -> Any:
    """An *entry* is a lemma with one part of speech, as one number. -1 is none."""
    return len(PARTS_OF_SPEECH) * lemma + pos


def lemma_of[Number: (int, Array)](entry: Number) -> Number:
    """Its index in `Lexicon.lemmas`; -1 for no entry."""
    return entry // len(PARTS_OF_SPEECH)


def pos_of[Number: (int, Array)](entry: Number) -> Number:
    return entry % len(PARTS_OF_SPEECH)


@dataclass(frozen=True)
class Lexicon:
    lemmas: list[str]  # sorted, with WordNet's underscores
    first_sense: Array  # by entry: its senses' ids run from here to the next entry's first
    synset: Array  # by sense
    capitalised: Array  # by sense: WordNet spells it with a capital
    acronym: Array  # by sense: with nothing but capitals
    transitive: Array  # by sense: a verb that can take an object
    tag_count: Array  # by sense
    supersense: Array  # by synset
    irregular_forms: list[str]  # "form pos lemma"
    stop_words: list[str]

    @cached_property
    def lemma_ids(self) -> dict[str, int]:
        return dict(zip(self.lemmas, range(len(self.lemmas)), strict=True))

    @cached_property
    def sense_counts(self) -> Array:
        """By entry."""
        return np.diff(self.first_sense)

    @cached_property
    def entry_of_sense(self) -> Array:
        return np.repeat(np.arange(len(self.sense_counts)), self.sense_counts)

    @cached_property
    def ambiguous(self) -> Array:
        """The senses of the entries that have several. The ranker has statistics for no others."""
        return np.flatnonzero(np.repeat(self.sense_counts > 1, self.sense_counts))

    @cached_property
    def ambiguous_row(self) -> Array:
        """By sense: its index in `ambiguous`, or -1."""
        row = np.full(len(self.synset), -1, np.int32)
        row[self.ambiguous] = np.arange(len(self.ambiguous))
        return row

    @cached_property
    def usual_supersense(self) -> Array:
        """By entry: the supersense of its first sense."""
        return self.supersense.take(self.synset.take(self.first_sense[:-1], mode="clip"))

    @cached_property
    def attested(self) -> Array:
        """By synset: SemCor has it, under any of its words."""
        seen: Array = np.bincount(self.synset, self.tag_count) > 0
        return seen

    @cached_property
    def irregular_plurals(self) -> frozenset[str]:
        listed = map(str.split, self.irregular_forms)
        return frozenset(form for form, pos, lemma in listed if pos == "n" and lemma != form)

    def entry(self, lemma: str, pos: int) -> int:
        entry: int = entry_of(self.lemma_ids.get(lemma, -1), pos)
        return entry if entry >= 0 and self._listed[entry] else -1

    def entries(self, lemma: str) -> Iterable[int]:
        """One for each part of speech that it has."""
        if (id := self.lemma_ids.get(lemma)) is None:
            return ()
        first, end = entry_of(id, 0), entry_of(id + 1, 0)
        return compress(range(first, end), self._listed[first:end])

    @cached_property
    def _listed(self) -> bytes:
        """By entry. Python indexes bytes several times faster than it does an array."""
        return (self.sense_counts > 0).tobytes()

    def lemma(self, entry: int) -> str:
        return self.lemmas[lemma_of(entry)]

    def senses(self, entry: int) -> slice:
        return slice(self.first_sense[entry], self.first_sense[entry + 1])

    def senses_of(self, entries: Array) -> tuple[Array, Array]:
        """Every sense of the entries in WordNet's order, as (index in `entries`, sense)."""
        start = self.first_sense[entries]
        return ranges(start, np.where(entries >= 0, self.first_sense[entries + 1], start))

    def frequency(self, entry: int) -> int:
        found: int = self._frequencies.item(entry)
        return found

    @cached_property
    def _frequencies(self) -> Array:
        return np.diff(offsets(self.tag_count)[self.first_sense])

    def count_senses(self, entries: Array, having: Array) -> Array:
        """How many of each entry's senses have a property, which is given by sense."""
        owner, sense = self.senses_of(entries)
        return np.bincount(owner[having[sense]], minlength=len(entries))
