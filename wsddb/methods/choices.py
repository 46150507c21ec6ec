"""From a method's scores to each word's chosen sense and ranking."""

from dataclasses import dataclass

import numpy as np

from wsddb.arrays import Array, changes, paired, rank_in_run
from wsddb.methods.protocol import Scores

_DIGITS = 4


@dataclass(frozen=True)
class Choices:
    """The candidates worth keeping, by word and then best first."""

    word: Array
    sense: Array
    score: Array
    confidence: Array | None
    best: Array  # true for each word's first

    def rankings(self) -> str:
        """A line of JSON for each word: {"sense id":score,...}."""
        pieces = np.empty((len(self.word), 3), object)
        pieces[:, 0] = np.array([",", "}\n{"], object)[self.best.astype(int)]
        for column, values, form in (
            (1, self.sense, '"{}":'),
            (2, self.score, f"{{:.{_DIGITS}g}}"),
        ):
            kinds, kind = np.unique(values, return_inverse=True)
            pieces[:, column] = np.array(list(map(form.format, kinds.tolist())), object)[kind]
        return "".join(pieces.ravel().tolist())[2:] + "}" if len(self.word) else ""


def choose(scores: Scores, wanted: Array) -> Choices:
    word, sense = scores.candidates
    # Ranked after rounding, so that noise in the last bits of a sum never breaks a tie.
    score = _significant(scores.score)
    descending = np.uint32(0x7FFFFFFF) - score.astype(np.float32).view(np.uint32)
    order = np.argsort(paired(word.astype(np.int64), descending), kind="stable")
    rank = rank_in_run(changes(word))
    kept = wanted[word] & ((rank < 2) | (score[order] > 0))
    order = order[kept]
    confidence = (
        None if scores.confidence is None else scores.confidence[order].astype(float).round(3)
    )
    return Choices(word[order], sense[order], score[order], confidence, rank[kept] == 0)


def _significant(values: Array) -> Array:
    values = values.astype(float)
    exponent = np.floor(np.log10(np.maximum(values, 1e-18))).astype(int)
    scale = (10.0 ** np.arange(23))[np.clip(_DIGITS - 1 - exponent, 0, 22)]
    rounded: Array = np.round(values * scale) / scale
    return rounded
