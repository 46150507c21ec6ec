"""What WordNet alone says about each sense. No sense label from SemCor gets in here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import qr
from scipy.sparse import csr_array, diags_array, vstack

from wsddb.analysis.analyser import TaggedAnalysis
from wsddb.arrays import Array, changes, paired, rank_in_run, unit_rows
from wsddb.methods.ranker.labelled import Labelled
from wsddb.wordnet.contents import WordNetContents
from wsddb.wordnet.lexicon import lemma_of

DIMENSIONS = 128
_COMMON_LEMMAS = 20_000


def counts(
    row: Array, column: Array, shape: tuple[int, int], weight: Array | None = None
) -> csr_array:
    weight = np.ones(len(row)) if weight is None else weight
    return csr_array(
        (weight.astype(np.float32), (row.astype(np.int32), column.astype(np.int32))), shape=shape
    )


def lemma_counts(analysis: TaggedAnalysis, row: Array, rows: int, lemmas: int) -> csr_array:
    """How often each lemma occurs among the words that `row` groups together."""
    known = analysis.words.entry >= 0
    return counts(row[known], lemma_of(analysis.words.entry[known]), (rows, lemmas))


def scale_rows(matrix: csr_array, factor: Array) -> csr_array:
    return csr_array(diags_array(factor.astype(np.float32)) @ matrix)


def scale_columns(matrix: csr_array, factor: Array) -> csr_array:
    return csr_array(matrix @ diags_array(factor.astype(np.float32)))


def unit(matrix: csr_array) -> csr_array:
    return scale_rows(matrix, 1 / np.sqrt(matrix.power(2).sum(axis=1) + 1e-9))


def strongest(matrix: csr_array, limit: int) -> csr_array:
    """The matrix with only the largest values in each row."""
    row = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    order = np.argsort(paired(row, -matrix.data.astype(np.float32).view(np.int32)), kind="stable")
    kept = order[rank_in_run(changes(row)) < limit]
    return counts(row[kept], matrix.indices[kept], matrix.shape, matrix.data[kept])


@dataclass(frozen=True)
class GlossFacts:
    wordnet: WordNetContents
    links: csr_array  # between synsets
    definitions: TaggedAnalysis  # a text for each synset
    examples: Labelled
    prose: TaggedAnalysis  # running text, whose labels are not used

    @property
    def shape(self) -> tuple[int, int]:
        """Synsets by lemmas."""
        return len(self.wordnet.lexicon.supersense), len(self.wordnet.lexicon.lemmas)

    @cached_property
    def members(self) -> csr_array:
        lexicon = self.wordnet.lexicon
        return counts(lexicon.synset, lemma_of(lexicon.entry_of_sense), self.shape)

    @cached_property
    def definition_words(self) -> csr_array:
        return lemma_counts(self.definitions, self.definitions.text, *self.shape)

    @cached_property
    def gloss_words(self) -> csr_array:
        """Each synset's lemmas, and those in its definition and examples."""
        examples = self.examples.analysis
        synset = np.array(self.wordnet.examples["synset_id"], int)[examples.text]
        words = (
            self.members + self.definition_words + 0.5 * lemma_counts(examples, synset, *self.shape)
        )
        return words.sqrt()

    @cached_property
    def sentences(self) -> csr_array:
        return lemma_counts(self.prose, self.prose.sentence, len(self.prose.tokens), self.shape[1])[
            : self.prose.sentence.max(initial=0) + 1
        ]

    @cached_property
    def weight(self) -> Array:
        """By lemma: its inverse document frequency."""
        bags = vstack([self.gloss_words, self.sentences], format="csr")
        rarity: Array = np.log(
            bags.shape[0] / (np.bincount(bags.indices, minlength=bags.shape[1]) + 20) + 1
        )
        return rarity

    @cached_property
    def spread(self) -> csr_array:
        """The links, weakened at hubs such as "person", which relate everything to everything."""
        degree = self.links.sum(axis=1) + 1
        return scale_columns(scale_rows(self.links, degree**-0.5), degree**-0.25)

    @cached_property
    def glosses(self) -> csr_array:
        return unit(scale_columns(self.gloss_words, self.weight))

    @cached_property
    def linked_glosses(self) -> csr_array:
        return unit(self.glosses + self.spread @ self.glosses)

    @cached_property
    def vectors(self) -> tuple[Array, Array]:
        """Vectors for lemmas and for synsets, from which lemmas occur together."""
        bags = vstack(
            [self.gloss_words + 0.5 * (self.spread @ self.members > 0.25), self.sentences.sqrt()],
            format="csr",
        )
        common = np.sort(np.argsort(-bags.sum(axis=0), kind="stable")[:_COMMON_LEMMAS])
        bags = scale_rows(bags[:, common], (bags.sum(axis=1) + 4) ** -0.25)
        together = csr_array(bags.T @ bags).tocoo()
        total = together.sum(axis=1)
        smoothed = total**0.75 / (total**0.75).sum()
        information = np.log(together.data / (total[together.row] * smoothed[together.col]))
        kept = (information > 0) & (together.row != together.col)
        association = counts(
            together.row[kept], together.col[kept], together.shape, information[kept]
        )
        direct = np.zeros((self.shape[1], min(DIMENSIONS, len(common))), np.float32)
        direct[common] = centred(_embed(unit(association)))
        synsets = centred(self.linked_glosses @ direct)
        # A rare lemma is known mostly by its own definitions.
        lemmas = centred(direct + 0.7 * unit_rows(self.members.T @ synsets))
        synsets = centred(self.linked_glosses @ lemmas)
        return lemmas, centred(synsets + 0.7 * (self.spread @ synsets))


def centred(vectors: Array) -> Array:
    """Unit vectors, less what they all have in common. A zero vector stays zero."""
    vectors = unit_rows(vectors)
    present = vectors.any(axis=1, keepdims=True)
    mean = vectors.sum(0) / np.float32(max(int(present.sum()), 1))
    return unit_rows(np.subtract(vectors, mean, out=vectors, where=present))


def _embed(matrix: csr_array) -> Array:
    """The leading left singular vectors, by seeded subspace iteration."""
    width = min(DIMENSIONS + 20, matrix.shape[0])
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], width), np.float32)
    for _ in range(3):
        basis = qr(matrix.T @ (matrix @ basis), mode="economic")[0]
    left, strength, _ = np.linalg.svd(matrix @ basis, full_matrices=False)
    embedded: Array = (left * strength**0.3)[:, :DIMENSIONS]
    return embedded
