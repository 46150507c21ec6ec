"""Choosing a tagged word's entry among its readings."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wsddb.arrays import Array, nearest, pick
from wsddb.text import tags
from wsddb.text.lexicon import ADJECTIVE, ADVERB, NOUN, VERB
from wsddb.text.morphology import CACHED_WORDS, Inflection, Morphology
from wsddb.text.tagger import Tagging
from wsddb.text.tokens import Tokens

# Where a participle stands, which decides between verb and adjective.
ELSEWHERE, AFTER_BE, AFTER_HAVE, BEFORE_NOUN = range(4)

# The parts of speech to fall back on when WordNet lacks the word under its tag's.
_FALLBACK = {
    NOUN: (NOUN, ADJECTIVE, VERB, ADVERB),
    VERB: (VERB, ADJECTIVE, NOUN, ADVERB),
    ADJECTIVE: (ADJECTIVE, NOUN, VERB, ADVERB),
    ADVERB: (ADVERB, ADJECTIVE, NOUN, VERB),
}
_IRREGULAR_VERBS = {
    tag: lemma
    for lemma, forms in (("be", tags.BE), ("have", tags.HAVE), ("do", tags.DO))
    for tag in forms
}


@dataclass(frozen=True)
class LemmaEvidence:
    """What SemCor's annotators made of a word with a tag, where the rules are not enough."""

    uses: list[str]  # "word tag setting"
    entries: Array  # the usual entry for each use
    shares: Array  # how often it is that one


NO_EVIDENCE = LemmaEvidence([], np.zeros(0, np.int32), np.zeros(0, np.float32))


def settings(tokens: Tokens, tagging: Tagging) -> Array:
    before = nearest(~tagging.among(tags.ADVERBS | {"*"}), -1, tokens.sentence)
    modifies = tokens.beside(tagging.among(tags.NOUNS | {"jj"}), 1)
    modifies &= pick(tagging.among(tags.DETERMINERS | tags.ADJECTIVES), before, False)
    conditions = [pick(tagging.among(forms), before, False) for forms in (tags.BE, tags.HAVE)]
    setting = np.select([*conditions, modifies], [AFTER_BE, AFTER_HAVE, BEFORE_NOUN], ELSEWHERE)
    return np.where(tagging.among({"vbn", "vbg"}), setting, ELSEWHERE)


class Lemmatiser:
    def __init__(self, morphology: Morphology, evidence: LemmaEvidence) -> None:
        self._morphology = morphology
        verdicts = zip(evidence.entries.tolist(), evidence.shares.tolist(), strict=True)
        self._evidence = dict(zip(evidence.uses, verdicts, strict=True))
        self.choose = lru_cache(CACHED_WORDS)(self._choose)

    def entries(self, tokens: Tokens, tagging: Tagging) -> tuple[Array, Array]:
        """Each token's entry or -1, and how often that choice is right."""
        uses = (tokens.word * len(tagging.names) + tagging.tag) * 4 + settings(tokens, tagging)
        kinds, kind = np.unique(uses, return_inverse=True)
        word, tag = np.divmod(kinds // 4, len(tagging.names))
        choices = [
            self.choose(tokens.words[word], tagging.names[tag], setting)
            for word, tag, setting in zip(
                word.tolist(), tag.tolist(), (kinds % 4).tolist(), strict=True
            )
        ]
        entry, share = np.array(choices).reshape(-1, 2).T
        return entry.astype(np.int64)[kind], share[kind]

    def _choose(self, word: str, tag: str, setting: int) -> tuple[int, float]:
        if tag not in tags.POS:
            return -1, 1.0
        if tag in _IRREGULAR_VERBS:
            return self._morphology.lexicon.entry(_IRREGULAR_VERBS[tag], VERB), 1.0
        if verdict := self._evidence.get(f"{word} {tag} {setting}"):
            return verdict
        order = _FALLBACK[tags.POS[tag]]
        for pos in (ADJECTIVE, *order) if setting == BEFORE_NOUN else order:
            if (entry := self.within(word, pos, tag)) >= 0:
                return entry, 1.0 if pos == order[0] else 0.7
        return -1, 1.0

    def within(self, word: str, pos: int, tag: str) -> int:
        """The word's likeliest entry with this part of speech: "leaves" as a noun is "leaf"."""
        readings = [each for each in self._morphology.readings(word) if each.pos == pos]
        if len(readings) < 2:
            return readings[0].entry if readings else -1
        expected = tags.INFLECTION.get(tag, Inflection.BASE)
        frequency = self._morphology.lexicon.frequency
        return max(
            readings,
            key=lambda each: (
                (frequency(each.entry) + 1) * (50 if each.inflection == expected else 1)
            ),
        ).entry
