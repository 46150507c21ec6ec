"""Adapting to a text's own habits: one that is full of whales means the animal by each of them."""

import numpy as np

from wsddb.arrays import Array, mix, softmax
from wsddb.methods.protocol import Candidates

# Both chosen on held-out SemCor.
STRENGTH = 0.5
_SMOOTHING = 4  # uses


def discourse_odds(
    logits: Array, found: Candidates, text: Array, share: Array, strength: float
) -> Array:
    """Log odds for each candidate, from how much commoner it seems in its text than in SemCor.

    The other uses count as the network scored them. Their corrected scores would feed back into
    this one, and a slight lean would grow until it took every use in the text.
    """
    _, sense, uses = np.unique(mix(text, found.sense), return_inverse=True, return_counts=True)
    probability = softmax(logits, found.word)
    elsewhere = np.bincount(sense, probability)[sense] - probability
    here = (elsewhere + _SMOOTHING * share) / (uses[sense] - 1 + _SMOOTHING)
    odds: Array = strength * np.log(here / share)
    return odds
