"""Why the encoder weighs a word's senses as it does."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from wsddb.arrays import Array
from wsddb.methods.compact.model import Model, usable_cores
from wsddb.methods.compact.options import Spans
from wsddb.text.words import Analysis

_WORDS_TRIED = 6  # on each side
_WORDS_SHOWN = 3
_LEAST_SUPPORT = 0.1  # in log odds


def weigh_senses(
    model: Model, passage: Analysis, word: int, topic_odds: dict[int, float]
) -> dict[int, str]:
    """Each sense's log odds in three parts, and the words that back it."""
    if len(topic_odds) < 2:
        return dict.fromkeys(topic_odds, "the only sense")
    senses, topic = np.array(list(topic_odds)), np.array(list(topic_odds.values()))
    tokens, words = passage.tokens, passage.words
    span = Spans(words.first[[word]], words.last[[word]], np.zeros(1, bool))

    def standing(hidden: int | None) -> tuple[Array, Array]:
        vectors = model.encode(tokens, tokens.text, hidden=hidden).of(span).vectors
        fit, bias = model.fit(vectors, np.zeros_like(senses), senses)
        return fit - fit.mean(), bias - bias.mean()

    reach = range(max(word - _WORDS_TRIED, 0), min(word + _WORDS_TRIED + 1, len(passage)))
    near = [each for each in reach if each != word]
    with ThreadPoolExecutor(usable_cores()) as pool:
        (fit, bias), *without = pool.map(standing, [None, *words.first[near]])
    support = {each: fit - less for each, (less, _) in zip(near, without, strict=True)}
    described = {}
    for at, sense in enumerate(senses.tolist()):
        strongest = sorted(support, key=lambda each: -support[each][at])[:_WORDS_SHOWN]
        backing = [
            passage.spelling(each) for each in strongest if support[each][at] > _LEAST_SUPPORT
        ]
        described[sense] = (
            f"{fit[at]:+.2f} context; {topic[at]:+.2f} topic; {bias[at]:+.2f} frequency"
        )
        described[sense] += f"; backed by {' '.join(', '.join(backing).split())}" * bool(backing)
    return described
