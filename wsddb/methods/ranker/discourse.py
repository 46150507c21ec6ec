"""Adapting to a text's own habits: one that is full of whales means the animal by each of them."""

import numpy as np

from wsddb.arrays import Array, softmax
from wsddb.methods.protocol import Candidates

# All chosen on held-out SemCor.
STRENGTH = 0.5
NEURAL_STRENGTH = 0.25  # its signals already pool a word's uses in the passage
_SMOOTHING = 4  # uses
_ROUNDS = 3


def discourse_odds(
    logits: Array, found: Candidates, text: Array, share: Array, strength: float
) -> Array:
    """Log odds for each candidate, from how much commoner it seems in its text than in SemCor.

    The word's other uses give the sense's share in this text, which corrects their scores in turn.
    """
    _, sense, uses = np.unique((text << 32) + found.sense, return_inverse=True, return_counts=True)
    odds = np.zeros(len(logits))
    for _ in range(_ROUNDS):
        probability = softmax(logits + odds, found.word)
        elsewhere = np.bincount(sense, probability)[sense] - probability
        here = (elsewhere + _SMOOTHING * share) / (uses[sense] - 1 + _SMOOTHING)
        odds = strength * np.log(here / share)
    return odds
