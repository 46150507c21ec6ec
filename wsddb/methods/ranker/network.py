"""The network that turns a candidate's signals into its probability."""

from dataclasses import dataclass

import numpy as np

from wsddb.arrays import Array, changes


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

    def logits(self, inputs: Array) -> Array:
        for weights, bias in ((self.first, self.first_bias), (self.second, self.second_bias)):
            inputs = weights @ inputs
            inputs += bias[:, None]
            np.maximum(inputs, 0, out=inputs)
        logits: Array = self.output @ inputs
        return logits


def with_gaps(signals: Array, word: Array) -> Array:
    """The signals, and below them each one's gap to the best among the word's candidates."""
    starts = np.flatnonzero(changes(word))
    best = np.maximum.reduceat(signals, starts, axis=1)
    inputs = np.empty((2 * len(signals), len(word)), np.float32)
    inputs[: len(signals)] = signals
    lengths = np.diff(starts, append=len(word))
    np.subtract(signals, np.repeat(best, lengths, axis=1), out=inputs[len(signals) :])
    return inputs
