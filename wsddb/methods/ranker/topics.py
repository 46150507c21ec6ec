"""Signals from the words around: Lesk's overlap and the graph's links, weighted and smoothed."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wsddb.analysis.analyser import TaggedAnalysis
from wsddb.arrays import Array, changes, paired_products, shifted
from wsddb.methods.protocol import Candidates
from wsddb.methods.ranker.signals import Measure
from wsddb.wordnet.lexicon import Lexicon, lemma_of

SIGNATURES = ("gloss words", "words of linked glosses", "senses within two links")
PROFILES = ("likeness of the gloss", "likeness of its usual contexts")
_SCOPES = ("the sentence", "the passage")
_NEAREST = (-2, -1, 1, 2)  # content words
_DAMPING = 4  # added to a context's length, so that one or two words cannot match perfectly


@dataclass(frozen=True)
class Topics:
    """What goes with each ambiguous sense, as weights on lemmas and as vectors, in single bytes."""

    weight: Array  # by lemma: its inverse document frequency
    vectors: Array  # by lemma
    signatures: csr_array  # by (sense, signature) and lemma; never the sense's own lemma
    profiles: Array  # by sense, profile and dimension


class TopicSignals:
    names = (
        *(f"{kind} in {scope}" for kind in SIGNATURES for scope in _SCOPES),
        *(f"{kind} to {scope}" for kind in PROFILES for scope in (*_SCOPES, "the nearest words")),
    )

    def __init__(self, model: Topics, lexicon: Lexicon) -> None:
        self._model, self._lexicon = model, lexicon

    def prepare(self, analysis: TaggedAnalysis, found: Candidates, passage: Array) -> Measure:
        def measure(block: Candidates) -> Array:
            edges = passage[block.word[0]], passage[block.word[-1]] + 1
            span = np.arange(*np.searchsorted(passage, edges))
            span = span[analysis.words.entry[span] >= 0]
            lemma = lemma_of(analysis.words.entry[span])
            context = _Context(self._model, lemma, analysis.sentence[span], passage[span])
            rows, row = np.unique(self._lexicon.ambiguous_row[block.sense], return_inverse=True)
            candidate = (rows, row, np.searchsorted(span, block.word))
            return np.vstack(
                [*context.overlaps(*candidate), *context.likenesses(*candidate)], dtype=np.float32
            )

        return measure


class _Context:
    """Some passages' known words. A candidate is a `row` among `rows` of senses, at a `word`."""

    def __init__(self, model: Topics, lemma: Array, sentence: Array, passage: Array) -> None:
        self._model, self._sentence = model, sentence
        self._lemmas, self._term = np.unique(lemma, return_inverse=True)
        self._weight = model.weight[self._lemmas].astype(np.float32)
        # One bag of weighted lemmas for each sentence, then each passage; two bags for each word.
        self._bag = np.stack([np.cumsum(changes(sentence)), np.cumsum(changes(passage))]) - 1
        self._bag[1] += self._bag[0, -1] + 1
        listed = (self._bag.ravel().astype(np.int32), np.tile(self._term, 2).astype(np.int32))
        self._bags = csr_array((np.ones(self._bag.size, np.float32), listed))
        self._bags.data = np.sqrt(self._bags.data) * self._weight[self._bags.indices]
        self._own = self._bags[listed].reshape(2, -1)  # the word's own lemma is no evidence

    def overlaps(self, rows: Array, row: Array, word: Array) -> list[Array]:
        kinds = len(SIGNATURES)
        chosen = self._model.signatures[(rows[:, None] * kinds + np.arange(kinds)).ravel()]
        overlap = chosen[:, self._lemmas] @ self._bags.T.toarray(order="C")
        squares = self._bags.power(2).sum(axis=1)[self._bag] - self._own**2
        scale = (1 / (255 * np.sqrt(np.maximum(squares, 0) + _DAMPING**2)))[:, word]
        bag = self._bag[:, word]
        return [np.sqrt(overlap[row * kinds + kind, bag] * scale) for kind in range(kinds)]

    def likenesses(self, rows: Array, row: Array, word: Array) -> list[Array]:
        term = self._term
        vectors = self._model.vectors[self._lemmas] * np.float32(1 / 127)
        others = (self._bags @ vectors)[self._bag] - self._own[:, :, None] * vectors[term]

        near = np.stack([shifted(term, by, self._sentence, -1) for by in _NEAREST], 1)
        weight = (
            self._weight[near]
            * ((near >= 0) & (near != term[:, None]))
            / np.abs(_NEAREST).astype(np.float32)
        )
        bounds = np.arange(0, near.size + 1, len(_NEAREST))
        local = (
            csr_array(
                (weight.ravel(), np.maximum(near, 0).ravel(), bounds), (len(term), len(vectors))
            )
            @ vectors
        )
        contexts = np.stack([*others, local], 1)
        scale = 1 / (127 * (np.sqrt(np.vecdot(contexts, contexts)) + _DAMPING))
        profiles = self._model.profiles[rows].astype(np.float32)
        return list(
            paired_products(profiles, row, contexts, word) * np.tile(scale.T, (2, 1))[:, word]
        )
