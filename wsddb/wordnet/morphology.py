"""The entries that a word form could be an inflection of."""

from collections import defaultdict
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from wsddb.documents import PARTS_OF_SPEECH
from wsddb.wordnet.lexicon import ADJECTIVE, NOUN, VERB, Lexicon, pos_of

CACHED_WORDS = 100_000


class Inflection(IntEnum):
    BASE = 0
    S = 1
    ED = 2
    ING = 3
    ER = 4
    EST = 5


class BaseForm(NamedTuple):
    entry: int
    inflection: Inflection

    @property
    def pos(self) -> int:
        return pos_of(self.entry)


def _rules(pos: int, inflection: Inflection, pairs: str) -> list[tuple[str, str, int, Inflection]]:
    endings = (pair.partition(">") for pair in pairs.split())
    return [(ending, stem, pos, inflection) for ending, _, stem in endings]


_RULES = defaultdict(list)
for _rule in (
    *_rules(NOUN, Inflection.S, "s> ses>s xes>x zes>z ches>ch shes>sh oes>o men>man ies>y ves>f"),
    *_rules(VERB, Inflection.S, "s> ses>s xes>x zes>z ches>ch shes>sh oes>o ies>y eth>e eth>"),
    *_rules(VERB, Inflection.ED, "ed>e ed> ied>y 'd>e 'd>"),
    *_rules(VERB, Inflection.ING, "ing>e ing>"),
    *_rules(ADJECTIVE, Inflection.ER, "er>e er> ier>y"),
    *_rules(ADJECTIVE, Inflection.EST, "est>e est> iest>y"),
):
    _RULES[_rule[0][-1]].append(_rule)


class Morphology:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._irregular: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for form, pos, lemma in map(str.split, lexicon.irregular_forms):
            self._irregular[form].append((PARTS_OF_SPEECH.index(pos), lemma))
        self.base_forms = lru_cache(CACHED_WORDS)(self._base_forms)

    def _base_forms(self, word: str) -> tuple[BaseForm, ...]:
        """Every way to read a lower-case word: "saw" is the noun, the verb, or "see" inflected."""
        found = self._inflections_of(word)
        if not found and "-" in word:  # WordNet writes compounds in all three ways
            for joint in ("_", ""):
                found = found or self._inflections_of(word.replace("-", joint))
        if not found and "." in word:
            found = self._inflections_of(word.replace(".", ""))
        if not found and word.endswith("est"):  # "thou knowest"; as a rule, it would take "honest"
            found = [each for each in self._inflections_of(word[:-2] + "th") if each.pos == VERB]
        return tuple(found)

    def _inflections_of(self, word: str) -> list[BaseForm]:
        lexicon = self.lexicon
        entries = dict.fromkeys(lexicon.entries(word), Inflection.BASE)
        listed = self._irregular.get(word, ())
        bases = [(lemma, pos, _irregular(word, pos)) for pos, lemma in listed if lemma != word]
        for ending, stem, pos, inflection in _RULES.get(word[-1:], ()):
            # Where WordNet lists a form, the rules would add only mistakes: "his" → "hi".
            if word.endswith(ending) and not (listed and (pos, word) in listed):
                base = word[: -len(ending)] + stem
                if len(base) > 1 and not (ending == "s" and base[-1] == "s"):
                    doubled = inflection > Inflection.S and not stem and base[-1] == base[-2]
                    if doubled and base not in lexicon.lemma_ids:
                        base = base[:-1]  # "blogged"
                    if base in lexicon.lemma_ids:
                        bases.append((base, pos, inflection))
        for lemma, pos, how in bases:
            entries.setdefault(lexicon.entry(lemma, pos), how)
        return [BaseForm(entry, how) for entry, how in entries.items() if entry >= 0]

    def commonest(self, word: str) -> int:
        """The likeliest entry when there is no context to go by."""
        entries = [reading.entry for reading in self.base_forms(word)]
        return max(entries, key=self.lexicon.frequency, default=-1)


def _irregular(form: str, pos: int) -> Inflection:
    if pos == NOUN:
        return Inflection.S
    if pos != VERB:
        return Inflection.EST if form.endswith("st") else Inflection.ER
    verb = form.replace("-", "_").split("_")[0]
    if verb.endswith("ing"):
        return Inflection.ING
    return Inflection.S if verb.endswith("s") else Inflection.ED
