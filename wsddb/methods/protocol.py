"""What every method takes and gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np

from wsddb.analysis.analyser import Analyser, TaggedAnalysis
from wsddb.arrays import Array
from wsddb.text.grammar import miswritten
from wsddb.text.parts import Part
from wsddb.text.words import Analysis
from wsddb.wordnet.lexicon import Lexicon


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
    remark: str = ""  # about the word as a whole


class Disambiguator(Protocol):
    def decide(self, parts: Sequence[Part], targets: Sequence[str]) -> tuple[Analysis, Scores]:
        """Find the words, and score at least the targets; none means all."""

    def explain(self, part: Part, start: int) -> Evidence:
        """About the word that starts at this character."""


class Scorer(Protocol):
    """A method that leaves finding the words to the Brown tagger's analysis."""

    def score(self, analysis: TaggedAnalysis, wanted: Array) -> Scores:
        """Score at least the words for which `wanted` is true."""

    def explain(self, analysis: TaggedAnalysis, word: int) -> Evidence: ...


@dataclass(frozen=True)
class AfterTagging:
    analyser: Analyser
    scorer: Scorer

    def decide(self, parts: Sequence[Part], targets: Sequence[str]) -> tuple[Analysis, Scores]:
        analysis = self.analyser.analyse(parts)
        return analysis, self.scorer.score(analysis, analysis.among(targets, self.analyser.lexicon))

    def explain(self, part: Part, start: int) -> Evidence:
        analysis = self.analyser.analyse([part])
        found = np.flatnonzero((analysis.words.start == start) & (analysis.words.entry >= 0))
        return self.scorer.explain(analysis, int(found[0])) if len(found) else Evidence()


def candidates(lexicon: Lexicon, analysis: Analysis, wanted: Array) -> Candidates:
    """The senses of each wanted word's entry, less those that its capitals rule out."""
    words = analysis.words
    word, sense = lexicon.senses_of(np.where(wanted, words.entry, -1))
    allowed = lexicon.capitalised[sense] | ~words.proper[word]
    guessed = np.flatnonzero(lexicon.capitalised[sense] & (words.certainty[word] < 1))
    guessed = guessed[words.first[word[guessed]] == words.last[word[guessed]]]
    fitting = allowed.copy()
    fitting[guessed] &= ~miswritten(
        lexicon, analysis.tokens, words.first[word[guessed]], sense[guessed]
    )
    allowed = np.where(np.bincount(word, fitting)[word] > 0, fitting, allowed)
    return Candidates(word[allowed], sense[allowed].astype(np.int64))


def only(analysis: Analysis, word: int) -> Array:
    chosen: Array = np.arange(len(analysis)) == word
    return chosen
