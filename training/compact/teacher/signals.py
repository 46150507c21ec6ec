"""How like each sense a word's vector is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wsddb.analysis.analyser import TaggedAnalysis
from wsddb.arrays import Array, changes, paired, paired_products, unit_rows
from wsddb.methods.protocol import Candidates
from wsddb.methods.ranker.signals import Measure
from wsddb.wordnet.lexicon import Lexicon

PROFILES = (
    "linked senses",
    "what its gloss predicts",
    "what sets its gloss apart",
    "all known of it",
)
_SHARPNESS = 20  # of the soft maximum over a sense's examples


@dataclass(frozen=True)
class Projection:
    """From the encoder's vectors to unit vectors in which senses lie further apart."""

    mean: Array
    matrix: Array

    def __call__(self, vectors: Array) -> Array:
        return unit_rows((vectors - self.mean) @ self.matrix)


@dataclass(frozen=True)
class Profiles:
    """What a sense's uses are expected to be like. A vector is single bytes, times its scale."""

    vectors: Array  # by sense, profile and dimension
    scales: Array  # by sense and profile
    usual: Array  # by sense and profile: its product with the entry's mean vector


@dataclass(frozen=True)
class SenseVectors:
    """For the ambiguous senses."""

    profiles: Profiles
    first_example: Array  # by sense
    examples: Array
    example_scales: Array


def in_bytes(vectors: Array) -> tuple[Array, Array]:
    scale = np.abs(vectors).max(-1, initial=1e-9) / np.float32(127)
    scaled = vectors / scale[..., None]
    return scaled.round(out=scaled).astype(np.int8), scale


class EncoderSignals:
    names = (
        *(f"encoder: likeness to {kind}" for kind in PROFILES),
        *(f"encoder: likeness to {kind}, beyond the word's usual" for kind in PROFILES),
        *(f"encoder: likeness to {kind}, over the passage" for kind in PROFILES),
        "encoder: likeness to its nearest example",
        "encoder: likeness to its nearer examples",
        "encoder: likeness to all its examples",
        "uses of the word in the passage",
    )

    def __init__(
        self, model: SenseVectors, lexicon: Lexicon, embed: Callable[[TaggedAnalysis, Array], Array]
    ) -> None:
        """`embed` gives the projected vectors of some words."""
        self._model, self._lexicon, self._embed = model, lexicon, embed

    def prepare(self, analysis: TaggedAnalysis, found: Candidates, passage: Array) -> Measure:
        model, encoded = self._model.profiles, np.unique(found.word)
        all_vectors = self._embed(analysis, encoded) if len(encoded) else np.zeros((0, 0))

        def measure(block: Candidates) -> Array:
            words, word = np.unique(block.word, return_inverse=True)
            vectors = all_vectors[np.searchsorted(encoded, words)].astype(np.float32)
            # A word tends to keep its sense, so its uses in one passage are evidence for each
            # other.
            _, use = np.unique(
                paired(passage[words], analysis.words.entry[words]), return_inverse=True
            )
            uses, pooled = np.bincount(use), np.zeros_like(vectors)
            np.add.at(pooled, use, vectors / uses[use, None])
            row = self._lexicon.ambiguous_row[block.sense]
            own, overall = (
                paired_products(model.vectors, row, *each) * model.scales[row].T
                for each in ((vectors, word), (pooled, use[word]))
            )
            usual = model.usual[row].T
            examples = self._against_examples(vectors, word, row)
            return np.vstack(
                [own, own - usual, overall - usual, examples, np.log(uses[use[word]])],
                dtype=np.float32,
            )

        return measure

    def _against_examples(self, vectors: Array, word: Array, row: Array) -> Array:
        model = self._model
        signals = np.zeros((3, len(word)), np.float32)
        order = np.argsort(row, kind="stable")
        for chosen in np.split(order, np.flatnonzero(changes(row[order]))[1:]):
            start, end = model.first_example[row[chosen[0]] : row[chosen[0]] + 2]
            if end > start:
                examples = model.examples[start:end] * model.example_scales[start:end, None]
                cosines = examples @ vectors[word[chosen]].T
                soft = np.log(np.exp(_SHARPNESS * cosines).sum(0)) / _SHARPNESS
                signals[:, chosen] = (
                    cosines.max(0),
                    soft,
                    cosines.sum(0) / np.linalg.norm(examples.sum(0)),
                )
        return signals
