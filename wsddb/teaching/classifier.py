"""A small model of one word, which shifts the method's log odds as a few labelled uses show.

It does three things. It moves each sense's share from what the method supposes towards what the
labels show. It adds a kernel ridge term, so that uses like a labelled one lean its way. And it
counts only as far as it predicts left-out labels better than the method does, which keeps it from
spoiling a word that was mostly right.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from wsddb.arrays import Array, sigmoid, unit_rows

# All chosen on the word "line" of Leacock, Towell and Voorhees, and on frequent words of SemCor.
_FLOOR = 0.002  # the probability of whatever the method left out
_SUPPOSED_USES = 3  # as many labels as the method's own shares are worth
_LIKE_VECTORS, _LIKE_ANSWERS, _LIKE_ANY = 6.0, 2.0, 0.3  # the kernel's parts
_NEIGHBOURS, _NEIGHBOURS_SAY = 10, 0.35
_PROOF = 1.5  # the gain in log likelihood that multiplies the model's odds by e
_LEFT_OUT = 60  # lines, in turn; more would take long, and hardly sharpen the estimate


@dataclass(frozen=True)
class Uses:
    vectors: Array
    said: Array  # by use and class: the method's probabilities

    def where(self, chosen: Array) -> Uses:
        return Uses(self.vectors[chosen], self.said[chosen])

    def odds(self, sharpness: float = 1) -> Array:
        odds: Array = log_softmax(sharpness * np.log(self.said + _FLOOR), 1)
        return odds


class Classifier:
    def __init__(self, pool: Uses, labels: Array) -> None:
        """`pool` is the labelled uses, and then a random sample of the others."""
        self._centre = pool.vectors.mean(0)
        self._pool, self._labels = pool, labels
        self._classes = np.eye(pool.said.shape[1])
        chosen = self._classes[pool.said.argmax(1)]
        self._supposed = (np.exp(pool.odds()) + chosen).mean(0) / 2
        every = np.arange(len(labels))
        self._kernel = self._likeness(pool)
        self._fitted = self._fit(every)

        self.tried = np.random.default_rng(0).permutation(every)[:_LEFT_OUT]
        tried, truth = pool.where(self.tried), labels[self.tried]
        guesses = np.array(
            [
                self._guess(pool.where(each[None]), *self._fit(np.delete(every, each)))[0]
                for each in self.tried
            ]
        )
        rows = np.arange(len(truth))
        plain = max((tried.odds(each)[rows, truth] for each in (1, 1.5)), key=np.sum)
        gains = np.log(guesses[rows, truth]) - plain
        self._trust = float(sigmoid(np.array(gains.sum() / _PROOF)))
        trust = sigmoid((gains.sum() - gains) / _PROOF)[:, None]  # nor may a line vouch for itself
        self.right_when_left_out: Array = (
            trust * guesses + (1 - trust) * np.exp(tried.odds())
        ).argmax(1) == truth

    def probabilities(self, uses: Uses) -> Array:
        found: Array = self._trust * self._guess(uses, *self._fitted) + (1 - self._trust) * np.exp(
            uses.odds()
        )
        return found

    def _cosines(self, uses: Uses, others: Uses) -> Array:
        cosines: Array = (
            unit_rows(uses.vectors - self._centre) @ unit_rows(others.vectors - self._centre).T
        )
        return cosines

    def _likeness(self, uses: Uses) -> Array:
        """Of each use to each labelled one."""
        labelled = self._pool.where(np.arange(len(self._labels)))
        answers = np.sqrt(uses.said) @ np.sqrt(labelled.said).T
        likeness: Array = (
            _LIKE_VECTORS * np.exp(2 * self._cosines(uses, labelled) - 2) + _LIKE_ANSWERS * answers
        )
        return likeness + _LIKE_ANY

    def _fit(self, lines: Array) -> tuple[Array, Array]:
        """From some of the labelled uses: each class's shift, and each use's weights."""
        targets = self._classes[self._labels[lines]]
        shift = np.log(targets.sum(0) / self._supposed + _SUPPOSED_USES)
        odds = self._pool.where(lines).odds() + shift
        root = np.linalg.cholesky(self._kernel[np.ix_(lines, lines)] + 1e-3 * np.eye(len(lines)))

        def loss(flat: Array) -> tuple[float, Array]:
            logs = log_softmax(odds + root @ flat.reshape(targets.shape), 1)
            return flat @ flat / 2 - (targets * logs).sum(), (
                root.T @ (np.exp(logs) - targets)
            ).ravel() + flat

        found = minimize(
            loss, np.zeros(targets.size), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}
        )
        weights = np.zeros((len(self._labels), len(shift)))
        weights[lines] = np.linalg.solve(root.T, found.x.reshape(targets.shape))
        return shift, weights

    def _guess(self, uses: Uses, shift: Array, weights: Array) -> Array:
        own = softmax(uses.odds() + shift + self._likeness(uses) @ weights, 1)
        pooled = softmax(self._pool.odds() + shift + self._kernel @ weights, 1)
        # A small pool is mostly of other senses, whatever is nearest in it.
        count = max(min(_NEIGHBOURS, len(pooled) // 20), 1)
        nearest = np.argsort(-self._cosines(uses, self._pool), 1)[:, :count]
        guess: Array = (1 - _NEIGHBOURS_SAY) * own + _NEIGHBOURS_SAY * pooled[nearest].mean(1)
        return guess
