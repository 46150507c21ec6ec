"""Signals from the words around: Lesk's overlap and the graph's links, weighted and smoothed."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wsddb.arrays import Array, changes, shifted
from wsddb.methods.protocol import Candidates
from wsddb.methods.ranker.signals import Measure
from wsddb.text.analysis import Analysis
from wsddb.text.lexicon import Lexicon

SIGNATURES = ("gloss words", "words of linked glosses", "linked senses", "words seen with it")
PROFILES = ("likeness of the gloss", "likeness of its usual contexts")
SCOPES = ("the sentence", "the passage")
NEAR = (-2, -1, 1, 2)


@dataclass(frozen=True)
class Topics:
    """What goes with each ambiguous sense, as weights on lemmas and as vectors, in single bytes."""

    weight: Array  # by lemma: its inverse document frequency
    vectors: Array  # by lemma
    signatures: csr_array  # by (sense, signature) and lemma; never the sense's own lemma
    profiles: Array  # by sense, profile and dimension


class TopicSignals:
    names = (
        *(f"{kind} in {scope}" for kind in SIGNATURES for scope in SCOPES),
        *(f"{kind} to {scope}" for kind in PROFILES for scope in SCOPES),
        *(f"{kind} nearby" for kind in SIGNATURES),
        *(f"{kind} to the nearest words" for kind in PROFILES),
    )

    def __init__(self, model: Topics, lexicon: Lexicon) -> None:
        self._model, self._lexicon = model, lexicon

    def prepare(self, analysis: Analysis, passage: Array) -> Measure:
        def measure(found: Candidates) -> Array:
            edges = passage[found.word[0]], passage[found.word[-1]] + 1
            span = np.arange(*np.searchsorted(passage, edges))
            span = span[analysis.words.entry[span] >= 0]
            context = (analysis.words.entry[span] // 4, analysis.sentence[span], passage[span])
            return self._measure(np.searchsorted(span, found.word), found.sense, *context)

        return measure

    def _measure(
        self, word: Array, sense: Array, lemma: Array, sentence: Array, passage: Array
    ) -> Array:
        model = self._model
        lemmas, term = np.unique(lemma, return_inverse=True)
        rows, row = np.unique(self._lexicon.ambiguous_row[sense], return_inverse=True)
        weight = model.weight[lemmas].astype(np.float32)
        vectors = model.vectors[lemmas] * np.float32(1 / 127)

        # One row of `contexts` for each sentence, then each passage.
        scope = np.stack([np.cumsum(changes(sentence)), np.cumsum(changes(passage))]) - 1
        scope[1] += scope[0, -1] + 1
        contexts = csr_array((np.ones(scope.size, np.float32), (scope.ravel(), np.tile(term, 2))))
        contexts.data = np.sqrt(contexts.data) * weight[contexts.indices]
        own = contexts[scope.ravel(), np.tile(term, 2)].reshape(2, -1)
        length = np.sqrt(np.maximum(contexts.power(2).sum(axis=1)[scope] - own**2, 0) + 25)

        signals = []
        chosen = (rows[:, None] * len(SIGNATURES) + np.arange(len(SIGNATURES))).ravel()
        signatures = model.signatures[chosen][:, lemmas].astype(np.float32)
        overlap = (signatures @ contexts.T).toarray()
        for kind in range(len(SIGNATURES)):
            at = row * len(SIGNATURES) + kind
            signals += list(np.sqrt(overlap[at, scope[:, word]] / (255 * length[:, word])))

        profiles = model.profiles[rows] * np.float32(1 / 127)
        sums = contexts @ vectors
        own_vector = vectors[term]
        rest = (
            np.stack(
                [
                    np.linalg.norm(sums[s] - o[:, None] * own_vector, axis=1)
                    for s, o in zip(scope, own)
                ]
            )
            + 3
        )
        own_term = np.zeros(len(rows), int)
        own_term[row] = term[word]
        for kind in range(len(PROFILES)):
            likeness = profiles[:, kind] @ sums.T
            itself = np.einsum("ij,ij->i", profiles[:, kind], vectors[own_term])[row]
            signals += list((likeness[row, scope[:, word]] - own[:, word] * itself) / rest[:, word])

        near = [shifted(term, by, sentence, -1) for by in NEAR]
        signatures.sort_indices()
        for kind in range(len(SIGNATURES)):
            at = row * len(SIGNATURES) + kind
            total = sum(
                signatures[at, np.maximum(n, 0)[word]]
                * np.where(n >= 0, weight[n], 0)[word]
                / abs(by)
                for n, by in zip(near, NEAR)
            )
            signals.append(np.sqrt(total / 2550))
        local = sum(
            vectors[n] * (np.where((n >= 0) & (n != term), weight[n], 0) / abs(by))[:, None]
            for n, by in zip(near, NEAR)
        )
        local = (local / (np.linalg.norm(local, axis=1, keepdims=True) + 3)).astype(np.float32)
        for kind in range(len(PROFILES)):
            signals.append(np.einsum("ij,ij->i", profiles[row, kind], local[word]))
        return np.array(signals, np.float32)
