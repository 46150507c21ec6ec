"""A log-linear model over keyed features, which is how SemCor's evidence is kept."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wsddb.arrays import Array, find, mix, pick


@dataclass(frozen=True)
class Weights:
    features: Array  # sorted keys
    weights: Array

    def total(self, keys: Array) -> Array:
        """The sum of the weights in each column of keys."""
        kinds, kind = np.unique(keys, return_inverse=True)
        weights = pick(self.weights, find(self.features, kinds), 0)
        total: Array = weights[kind].reshape(keys.shape).sum(0)
        return total


NO_WEIGHTS = Weights(np.zeros(0, np.int64), np.zeros(0, np.float32))


def feature_keys(described: Sequence[tuple[Array, ...]]) -> Array:
    """A row of keys for each tuple of properties, which together make one kind of feature."""
    return np.stack([mix(*parts, number) for number, parts in enumerate(described)])
