"""What every method takes and gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np

from wsddb.arrays import Array
from wsddb.text.analysis import Analysis
from wsddb.text.lexicon import Lexicon


class Reason(IntEnum):
    """Why a word has no sense."""

    UNKNOWN = 0
    NAME = 1
    NOT_A_NOUN = 2
    NOT_REACHED = 3

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


class Candidates(NamedTuple):
    """Pairs of a word and a sense, by word and then in the order that breaks ties."""

    word: Array
    sense: Array


@dataclass(frozen=True)
class Scores:
    candidates: Candidates  # a word that has none here gets no sense
    score: Array  # never negative
    confidence: Array | None = None
    reason: Array | None = None  # by word, for those that WordNet has but the method leaves


class Node(NamedTuple):
    """A node of the semantic DAG."""

    level: int
    position: int  # among the nouns
    text: str
    sense: int
    score: float


class Arc(NamedTuple):
    parent: Node
    child: Node
    links: int


@dataclass(frozen=True)
class Evidence:
    by_sense: Mapping[int, str] = field(default_factory=dict)
    arcs: Sequence[Arc] = ()


class Scorer(Protocol):
    def score(self, analysis: Analysis, wanted: Array) -> Scores:
        """Score at least the words for which `wanted` is true."""

    def explain(self, analysis: Analysis, word: int) -> Evidence: ...


def candidates(lexicon: Lexicon, analysis: Analysis, wanted: Array) -> Candidates:
    """The senses of each wanted word's entry; for a proper noun, only the capitalised ones."""
    word, sense = lexicon.senses_of(np.where(wanted, analysis.words.entry, -1))
    allowed = lexicon.capitalised[sense] | ~analysis.words.proper[word]
    return Candidates(word[allowed], sense[allowed].astype(np.int64))


def only(analysis: Analysis, word: int) -> Array:
    chosen: Array = np.arange(len(analysis)) == word
    return chosen
