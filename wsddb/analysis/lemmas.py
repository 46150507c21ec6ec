"""Choosing a tagged word's entry among its readings: by rule, corrected by SemCor's usage."""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from wsddb.analysis import auxiliaries
from wsddb.analysis.log_linear import Weights, feature_keys
from wsddb.arrays import Array, changes, nearest, offsets, pick, ranges, softmax
from wsddb.tagger import tags
from wsddb.tagger.viterbi import Tagging
from wsddb.text.given import FALLBACK
from wsddb.text.tokens import Tokens
from wsddb.wordnet.lexicon import ADJECTIVE, VERB, pos_of
from wsddb.wordnet.morphology import CACHED_WORDS, Inflection, Morphology

RULE_ODDS = 3.0  # log odds for the rules' choice, before any evidence
# SemCor reads many passives ("is composed of") as adjectives, where later annotators see verbs.
# This leans back towards the verb; it is a compromise between held-out SemCor and semeval2007.
VERB_ODDS = 1.5

_IRREGULAR_VERBS = {
    tag: lemma
    for lemma, forms in (("be", tags.BE), ("have", tags.HAVE), ("do", tags.DO))
    for tag in forms
}


class Options(NamedTuple):
    """The readings of the tokens that have several."""

    token: Array
    entry: Array
    by_rule: Array
    keys: Array  # features, in columns


class Lemmatiser:
    def __init__(self, morphology: Morphology, evidence: Weights) -> None:
        self._morphology, self._evidence = morphology, evidence
        self._rule = lru_cache(CACHED_WORDS)(self._apply_rules)

    def entries(self, tokens: Tokens, tagging: Tagging) -> tuple[Array, Array]:
        """Each token's entry or -1, and the probability of that choice."""
        entry, options = self.options(tokens, tagging)
        logits = self._evidence.total(options.keys) + RULE_ODDS * options.by_rule
        passive = tagging.among({"vbn", "vbg"}) & pick(
            tagging.among(tags.BE), _governors(tokens, tagging), False
        )
        logits -= VERB_ODDS * (passive[options.token] & (pos_of(options.entry) == ADJECTIVE))
        probability = softmax(logits, options.token)
        order = np.lexsort((-probability, options.token))[changes(options.token)]
        certainty = np.ones(len(tokens))
        entry[options.token[order]] = options.entry[order]
        certainty[options.token[order]] = probability[order]
        return entry, certainty

    def options(self, tokens: Tokens, tagging: Tagging) -> tuple[Array, Options]:
        """Each token's entry by the rules, and the alternatives."""
        kinds, kind = np.unique(tokens.word * len(tagging.names) + tagging.tag, return_inverse=True)
        words, names = np.divmod(kinds, len(tagging.names))
        uses = zip(words.tolist(), names.tolist(), strict=True)
        ruled = [self._rule(tokens.words[word], tagging.names[tag]) for word, tag in uses]
        first = offsets(list(map(len, ruled)))
        listed = np.fromiter(chain.from_iterable(ruled), np.int64, first[-1])
        start, end = first[kind], first[kind + 1]
        token, at = ranges(start, np.where(end - start > 1, end, start))
        by_rule = at == start[token]
        keys = _features(tokens, tagging, token, listed[at], by_rule)
        return listed[start], Options(token, listed[at], by_rule, keys)

    def _apply_rules(self, word: str, tag: str) -> tuple[int, ...]:
        """The entry that the tag calls for, or -1, and then the word's other readings."""
        if tag == "in" and word.endswith("ing"):  # "including", "regarding"
            return (self.within(word, VERB, "vbg"),)
        if tag == "md" and word in auxiliaries.MARGINAL_MODALS:
            return (self.within(word, VERB, "vb"),)
        if tag not in tags.POS:
            return (-1,)
        if tag in _IRREGULAR_VERBS:
            return (self._morphology.lexicon.entry(_IRREGULAR_VERBS[tag], VERB),)
        readings = [each.entry for each in self._morphology.base_forms(word)]
        if len(readings) < 2:
            return (*readings,) or (-1,)
        found = (self.within(word, pos, tag) for pos in FALLBACK[tags.POS[tag]])
        entry = next(each for each in found if each >= 0)
        return entry, *(each for each in readings if each != entry)

    def within(self, word: str, pos: int, tag: str) -> int:
        """The word's likeliest entry with this part of speech: "leaves" as a noun is "leaf"."""
        readings = [each for each in self._morphology.base_forms(word) if each.pos == pos]
        if len(readings) < 2:
            return readings[0].entry if readings else -1
        expected = tags.INFLECTION.get(tag, Inflection.BASE)
        frequency = self._morphology.lexicon.frequency
        odds = [(frequency(entry) + 1) * (50 if how == expected else 1) for entry, how in readings]
        return readings[odds.index(max(odds))].entry


def _governors(tokens: Tokens, tagging: Tagging) -> Array:
    """The token before, past any adverbs: "was badly hurt" and "has badly hurt" differ there."""
    return nearest(~tagging.among(tags.ADVERBS | {"*"}), -1, tokens.sentence)


def _features(
    tokens: Tokens, tagging: Tagging, token: Array, entry: Array, by_rule: Array
) -> Array:
    pos, tag, word = pos_of(entry), tagging.tag[token], tokens.checksum[token]
    before, after = (tokens.beside(tagging.tag, by, 0)[token] for by in (-1, 1))
    governing = pick(tagging.tag, _governors(tokens, tagging), 0)[token]
    pos_of_tag = np.array([tags.POS.get(name, -1) for name in tagging.names])
    support = (tagging.shares[:, token] * (pos_of_tag[tagging.rivals[:, token]] == pos)).sum(0)
    return feature_keys(
        [
            (pos, tag, by_rule),
            (pos, by_rule, np.searchsorted([0.001, 0.02, 0.15, 0.5, 0.85, 0.98], support)),
            (pos, tag, governing),
            (pos, tag, after),
            (entry, word),
            (entry, word, tag),
            (entry, word, before),
            (entry, word, after),
        ]
    )
