"""A small model of one word, which shifts the method's log odds as a few labelled uses show."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from wsddb.arrays import Array, unit_rows

# All chosen on the word "line" of Leacock and others, and on frequent words of held-out SemCor.
TRUST = 0.8  # in the method's log odds
VECTOR_SPREAD = 3.0  # the standard deviations of the priors on the weights and on the biases
BIAS_SPREAD = 1.0
ANCHOR = 1.0  # as many labelled uses as the method's own answers are worth, all together
NEIGHBOURS = 10


@dataclass(frozen=True)
class Uses:
    vectors: Array
    odds: Array  # by use and class: the method's, as logarithms

    def where(self, chosen: Array) -> "Uses":
        return Uses(self.vectors[chosen], self.odds[chosen])


class Classifier:
    """Ridge-penalised softmax regression on the centred vectors, added to the method's log odds.

    Uses that nobody has labelled hold it to what the method said of them, so that a few
    corrections of one kind do not carry the whole word with them.
    """

    def __init__(self, labelled: Uses, others: Uses) -> None:
        self._pool = np.concatenate([labelled.vectors, others.vectors])
        self._centre = self._pool.mean(0)
        self._inputs = self._features(self._pool)
        self._odds = TRUST * np.concatenate([labelled.odds, others.odds])
        self._said = softmax(others.odds, 1)
        self._weights = np.zeros((self._inputs.shape[1], labelled.odds.shape[1]))

    def _features(self, vectors: Array) -> Array:
        centred = VECTOR_SPREAD * unit_rows(vectors - self._centre)
        return np.column_stack([centred, np.full(len(vectors), BIAS_SPREAD)])

    def fit(self, labels: Array, left_out: int | None = None) -> None:
        targets = np.concatenate(
            [np.eye(self._odds.shape[1])[labels], self._said * ANCHOR / max(len(self._said), 1)]
        )
        if left_out is not None:
            targets[left_out] = 0
        weight = targets.sum(1, keepdims=True)

        def loss(flat: Array) -> tuple[float, Array]:
            weights = flat.reshape(self._weights.shape)
            logs = log_softmax(self._odds + self._inputs @ weights, 1)
            gradient = self._inputs.T @ (weight * np.exp(logs) - targets) + weights
            return flat @ flat / 2 - (targets * logs).sum(), gradient.ravel()

        found = minimize(
            loss, self._weights.ravel(), jac=True, method="L-BFGS-B", options={"ftol": 1e-7}
        )
        self._weights = found.x.reshape(self._weights.shape)

    def probabilities(self, uses: Uses) -> Array:
        found: Array = softmax(TRUST * uses.odds + self._features(uses.vectors) @ self._weights, 1)
        return found
