"""Sense vectors from encoded examples and glosses. Every sense gets some, seen or not."""

from dataclasses import dataclass

import numpy as np

from training.compact.teacher.signals import PROFILES, Profiles, Projection, SenseVectors, in_bytes
from wsddb.arrays import Array, changes, find, offsets, pick, rank_in_run, unit_rows
from wsddb.methods.ranker.glosses import GlossFacts, counts

_DIMENSIONS = 384
_EXAMPLES_KEPT = 100  # for each sense
_SAMPLE = 100_000


def _sums(group: Array, groups: int, vectors: Array, weight: Array | None = None) -> Array:
    sums: Array = counts(group, np.arange(len(group)), (groups, len(group)), weight) @ vectors
    return sums


def _principal(vectors: Array, dimensions: int) -> Array:
    axes: Array = np.linalg.eigh(vectors.T @ vectors)[1][:, -dimensions:]
    return axes


def fit_projection(vectors: Array, sense: Array) -> Projection:
    """Shrink the directions in which uses of one sense differ, such as position and inflection."""
    sample = np.random.default_rng(0).permutation(len(sense))[:_SAMPLE]
    vectors = vectors[sample].astype(np.float32)
    mean, spread = vectors.mean(0), vectors.std(0) + 1e-3
    vectors = unit_rows((vectors - mean) / spread)
    _, group, size = np.unique(sense[sample], return_inverse=True, return_counts=True)
    within = vectors - _sums(group, len(size), vectors, 1 / size[group])[group]
    variance, axes = np.linalg.eigh(within.T @ within / len(within))
    whitening = axes / np.sqrt(np.abs(variance) + 0.5 * variance.mean() + 1e-9)
    matrix = whitening @ _principal(vectors @ whitening, _DIMENSIONS)
    return Projection(mean, (matrix / spread[:, None]).astype(np.float32))


def describe_glosses(gloss_facts: GlossFacts, lemmas: Array, definitions: Array) -> Array:
    """For each synset, one long vector from which to predict its uses' vectors."""
    lexicon = gloss_facts.wordnet.lexicon
    lemmas, definitions = (
        unit_rows((each - each.mean(0)) / (each.std(0) + 1e-3))
        for each in (lemmas.astype(np.float32), definitions.astype(np.float32))
    )
    linked = unit_rows(gloss_facts.spread @ definitions)
    supersense = np.eye(lexicon.supersense.max() + 1, dtype=np.float32)[lexicon.supersense]
    reduced = (
        each @ _principal(each, size)
        for each, size in ((lemmas, 384), (definitions, 384), (linked, 128))
    )
    return np.hstack([*reduced, gloss_facts.vectors[1], supersense / 2])


def _ridge(inputs: Array, outputs: Array, weight: Array, penalty: float) -> Array:
    weighted = inputs * weight[:, None]
    gram = weighted.T @ inputs + penalty * np.eye(inputs.shape[1], dtype=np.float32)
    return np.linalg.solve(gram, weighted.T @ outputs)


@dataclass(frozen=True)
class VectorBuilder:
    gloss_facts: GlossFacts
    glosses: Array  # from `describe_glosses`

    def build(self, vectors: Array, sense: Array) -> SenseVectors:
        """From the projected vectors of uses whose senses are known."""
        profiles = self.profiles(vectors, sense, self.gloss_facts.wordnet.lexicon.ambiguous)
        return SenseVectors(profiles, *self._examples(vectors, sense))

    def profiles(self, vectors: Array, sense: Array, wanted: Array) -> Profiles:
        lexicon = self.gloss_facts.wordnet.lexicon
        synsets, row = np.unique(lexicon.synset[wanted], return_inverse=True)
        seen, group, size = np.unique(sense, return_inverse=True, return_counts=True)
        means = _sums(group, len(seen), vectors, 1 / size[group])
        weight = np.log1p(size, dtype=np.float32)
        uses = np.bincount(lexicon.synset[seen], size, len(lexicon.supersense))
        by_synset = unit_rows(_sums(lexicon.synset[seen], len(uses), means, np.sqrt(size)))
        linked = unit_rows(
            self.gloss_facts.spread[synsets]
            @ (by_synset * np.log1p(uses, dtype=np.float32)[:, None])
        )

        glosses, described = self.glosses[lexicon.synset[seen]], self.glosses[synsets]
        predicted = unit_rows(described @ _ridge(glosses, unit_rows(means), weight, 3))

        # Most of a vector says which word it is. Differences within an entry leave only the sense.
        entries, entry = np.unique(lexicon.entry_of_sense[seen], return_inverse=True)
        total = np.bincount(entry, weight)
        usual, usual_gloss = (
            _sums(entry, len(entries), each, weight / total[entry]) for each in (means, glosses)
        )
        rivalled = np.bincount(entry)[entry] > 1
        differences = (
            (each - mean[entry])[rivalled]
            for each, mean in ((glosses, usual_gloss), (means, usual))
        )
        apart = described @ _ridge(next(differences), next(differences), weight[rivalled], 10)

        own = find(seen, wanted)
        blend = predicted[row] + 0.5 * linked[row] + 0.3 * by_synset[lexicon.synset[wanted]]
        blend += 0.6 * pick(weight, own, 0)[:, None] * unit_rows(means)[own]
        known = find(entries, lexicon.entry_of_sense[wanted])
        centre = usual[known] * pick(total / (total + 1), known, 0).astype(np.float32)[:, None]
        profiles = np.empty((len(wanted), len(PROFILES), vectors.shape[1]), np.int8)
        scales, products = np.empty((2, *profiles.shape[:2]), np.float32)
        for kind, (table, rows) in enumerate(
            [(linked, row), (predicted, row), (apart, row), (unit_rows(blend), np.arange(len(row)))]
        ):
            profile = table[rows]
            profiles[:, kind], scales[:, kind] = in_bytes(profile)
            products[:, kind] = np.einsum("ij,ij->i", profile, centre)
        return Profiles(profiles, scales, products)

    def _examples(self, vectors: Array, sense: Array) -> tuple[Array, Array, Array]:
        lexicon = self.gloss_facts.wordnet.lexicon
        row = lexicon.ambiguous_row[sense]
        order = np.lexsort((np.random.default_rng(0).random(len(row)), row))
        kept = order[(row[order] >= 0) & (rank_in_run(changes(row[order])) < _EXAMPLES_KEPT)]
        return offsets(np.bincount(row[kept], minlength=len(lexicon.ambiguous))), *in_bytes(
            vectors[kept]
        )
