"""The ranker, given the encoder's signals as well as its own."""

from dataclasses import dataclass

import numpy as np

from wsddb.arrays import Array, changes
from wsddb.errors import DataError
from wsddb.methods.neural.context import word_vectors
from wsddb.methods.neural.encoder import Encoder
from wsddb.methods.neural.signals import EncoderSignals, Projection, SenseVectors
from wsddb.methods.ranker.discourse import NEURAL_STRENGTH
from wsddb.methods.ranker.network import Network
from wsddb.methods.ranker.scorer import RankerModel, SenseRanker
from wsddb.text.analysis import Analysis
from wsddb.text.lexicon import Lexicon


@dataclass(frozen=True)
class NeuralModel:
    encoder: list[str]  # its name, its revision, and the digest of its weights
    projection: Projection
    vectors: SenseVectors
    network: Network


def neural_ranker(
    lexicon: Lexicon, ranker: RankerModel, model: NeuralModel, name: str | None
) -> SenseRanker:
    built_with, revision, digest = model.encoder
    encoder = Encoder(built_with, revision) if name in {None, built_with} else Encoder(str(name))
    if encoder.digest != digest:
        raise DataError(
            f"The sense vectors were built with {built_with} (revision {revision[:12]}), and the "
            f"weights of {encoder.name} are not the same. Use that model, or have the database's "
            "owner build them again: wsddb load --encoder NAME"
        )

    def embed(analysis: Analysis, words: Array) -> Array:
        # A text at a time: int8 scales depend on the batch, and a text's senses must not depend
        # on which other texts happen to be run with it.
        by_text = np.split(words, np.flatnonzero(changes(analysis.text[words]))[1:])
        return np.concatenate(
            [model.projection(word_vectors(encoder, analysis, each)) for each in by_text]
        )

    signals = EncoderSignals(model.vectors, lexicon, embed)
    return SenseRanker(lexicon, ranker.statistics, model.network, [signals], NEURAL_STRENGTH)
