"""Preferring the sense that goes with the other words' senses: "mint" beside "coin".

The encoder learned from prose, where a word mostly has its usual sense. In a short passage it
holds to that sense against a plain cue, although the table has the cue and the right sense close.
"""

import numpy as np
from scipy.sparse import csr_array

from wsddb.arrays import Array, changes, mix, paired_products, pick, run_numbers
from wsddb.methods.compact.choosing import NEGLIGIBLE
from wsddb.methods.compact.model import Model
from wsddb.methods.compact.options import Options
from wsddb.wordnet.lexicon import Lexicon, lemma_of

# The weight of each other word falls faster than their number grows, since the encoder needs less
# help in a long passage. All three were chosen on the development sets in docs/methods.md.
STRENGTH = 0.185
_DAMPING = 2  # words
_FALL = 1.5


def topic_odds(
    model: Model, lexicon: Lexicon, options: Options, probability: Array, passage: Array
) -> Array:
    """By option: the logarithm of a factor for its probability. `passage` is by span.

    Each lemma and part of speech keeps its total, as do names and the other options.
    """
    odds = np.exp(_agreement(model, lexicon, options, probability, passage), dtype=float)
    entry = pick(lexicon.entry_of_sense, options.sense, -1)
    run = run_numbers(changes(options.span) | changes(entry))
    weight = np.maximum(probability, 1e-30)
    usual = np.bincount(run, weight * odds) / np.bincount(run, weight)
    shift: Array = np.log(odds / usual[run])
    return shift


def _agreement(
    model: Model, lexicon: Lexicon, options: Options, probability: Array, passage: Array
) -> Array:
    odds = np.zeros(len(probability), np.float32)
    listed = np.flatnonzero(options.sense >= 0)
    if not len(listed):
        return odds
    senses, kind = np.unique(options.sense[listed], return_inverse=True)
    rows, passage = model.rows(senses), passage[options.span[listed]]
    # A lemma's own uses are left out, or a slight lean would spread to all of them.
    lemma = lemma_of(lexicon.entry_of_sense[senses])[kind]
    _, first, own = np.unique(mix(passage, lemma), return_index=True, return_inverse=True)
    likely = probability[listed] > NEGLIGIBLE
    weight = probability[listed][likely].astype(np.float32)

    def total(group: Array) -> tuple[Array, Array]:
        uses = csr_array((weight, (group[likely], kind[likely])), (group.max() + 1, len(rows)))
        return uses @ rows, uses.sum(axis=1)

    others, count = (each[passage[first]] for each in total(passage))
    own_rows, own_count = total(own)
    others -= own_rows
    count -= own_count
    agreement = paired_products(rows, kind, others, own)[0]
    odds[listed] = STRENGTH * agreement / (count[own] + _DAMPING) ** _FALL
    return odds
