"""The network that turns a candidate's signals into its probability."""

from dataclasses import dataclass

import numpy as np

from wsddb.arrays import Array, changes, run_numbers


@dataclass(frozen=True)
class Network:
    """Two hidden layers of rectified units. Candidates are columns throughout."""

    first: Array
    first_bias: Array
    second: Array
    second_bias: Array
    output: Array
    # How often a word's entry is right in prose, at these values of the analysis's certainty.
    certainty: Array
    reliability: Array

    def logits(self, signals: Array, word: Array) -> Array:
        """The inputs are the signals, and then each one's gap to the best among the word's."""
        of_signals, of_gaps = np.hsplit(self.first, 2)
        # A gap is a difference, so the best's part is worked out once for each word.
        by_word = self.first_bias[:, None] - of_gaps @ best_signals(signals, word)
        hidden = (of_signals + of_gaps) @ signals
        hidden += by_word.take(run_numbers(changes(word)), 1)
        hidden = self.second @ np.maximum(hidden, 0, out=hidden) + self.second_bias[:, None]
        logits: Array = self.output @ np.maximum(hidden, 0, out=hidden)
        return logits


def best_signals(signals: Array, word: Array) -> Array:
    """By signal and word: the highest value among its candidates."""
    best: Array = np.maximum.reduceat(signals, np.flatnonzero(changes(word)), axis=1)
    return best
