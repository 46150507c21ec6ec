"""Signals that do not depend on the neighbours: how common a sense is, and of what kind."""

from dataclasses import dataclass

import numpy as np

from wsddb.analysis.analyser import TaggedAnalysis
from wsddb.arrays import Array
from wsddb.methods.protocol import Candidates
from wsddb.methods.ranker.signals import Measure
from wsddb.text.spelling import LOWER
from wsddb.wordnet.lexicon import Lexicon

SHARE = "share in SemCor"  # as a logarithm


@dataclass(frozen=True)
class Priors:
    names: list[str]
    values: Array  # by ambiguous sense and signal

    def shares(self, rows: Array) -> Array:
        """Each sense's share of its entry's uses."""
        shares: Array = np.exp(self.values[:, self.names.index(SHARE)].astype(float))[rows]
        return shares


class PriorSignals:
    def __init__(self, priors: Priors, lexicon: Lexicon) -> None:
        self._values, self._lexicon = priors.values.astype(np.float32), lexicon
        self.names = [*priors.names, "capitals", "length of the passage"]

    def prepare(self, analysis: TaggedAnalysis, found: Candidates, passage: Array) -> Measure:
        lexicon = self._lexicon
        lower = analysis.tokens.shape[analysis.words.first] == LOWER
        length = np.log(np.bincount(passage)[passage])

        def measure(found: Candidates) -> Array:
            signals = np.empty((len(self.names), len(found.word)), np.float32)
            signals[:-2] = self._values.take(lexicon.ambiguous_row[found.sense], 0).T
            signals[-2] = ~(lower[found.word] & lexicon.capitalised[found.sense])
            signals[-1] = length[found.word]
            return signals

        return measure
