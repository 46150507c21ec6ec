"""Kinds of text that the corpora are short of, made by rule from their ordinary sentences.

A tagger that learned from edited prose reads the verbs of questions, orders and headlines as nouns,
and a firm called Anchor as an anchor. Here the words keep the labels that they had in the sentence.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from training.texts import Text
from wsddb.documents import FUNCTION_WORD, PARTS_OF_SPEECH, PROPER_NOUN, UNTAGGED
from wsddb.formats.tokenised import TextBuilder
from wsddb.text.analysis import TaggedAnalysis
from wsddb.text.lexicon import NOUN, Lexicon
from wsddb.text.morphology import Morphology

SURELY_A_NAME = ("person%1:03:00::",)  # how SemCor marks a name that WordNet lacks

_PRONOUNS = frozenset("i you he she it we they".split())
_DETERMINERS = frozenset("the a an this that these those my your his her its our their".split())
_AUXILIARIES = frozenset("is are was were has have had been".split())
_MODALS = frozenset("will would can could should must may might to".split())
_CLAUSE_ENDS = frozenset(', ; : . ? ! “ ” " ( -- and but which who that when because if'.split())
_OPENERS = ["", "", "", "", "why", "how", "when", "where", "how often", "but", "so"]
_CASES = [str.title, str.title, str.upper, str, str, str]


class Word(NamedTuple):
    form: str
    lemma: str | None = None
    pos: str = FUNCTION_WORD
    keys: Sequence[str] = ()


Sentence = list[Word]


def labelled_sentences(texts: Iterable[Text]) -> Iterator[Sentence]:
    """From texts in which every word has a label."""
    for text in texts:
        sentence: Sentence = []
        for label in text.labels:
            form = text.text[label.start : label.end]
            sentence.append(Word(form, label.lemma, label.pos, label.keys))
            if form in {".", "?", "!"}:
                yield sentence
                sentence = []


def analysed_sentences(analysis: TaggedAnalysis, lexicon: Lexicon) -> Iterator[Sentence]:
    """Plain statements, which the Brown tagger reads well. They bring a far wider vocabulary."""
    tokens, words = analysis.tokens, analysis.words
    word_at = dict(zip(words.first.tolist(), range(len(analysis)), strict=True))
    sentences: dict[int, Sentence] = defaultdict(list)
    covered = -1
    for token, number in enumerate(tokens.sentence.tolist()):
        if (word := word_at.get(token)) is not None:
            entry, covered = int(words.entry[word]), int(words.last[word])
            sure = entry >= 0 and words.certainty[word] > 0.9 and not words.proper[word]
            known = (lexicon.lemma(entry), PARTS_OF_SPEECH[entry % 4]) if sure else (None, UNTAGGED)
            sentences[number].append(Word(analysis.spelling(word), *known))
        elif token > covered:
            text = analysis.texts[tokens.text[token]]
            sentences[number].append(Word(text[tokens.start[token] : tokens.end[token]]))
    return (each for each in sentences.values() if each[-1].form == ".")


class Rewriter:
    def __init__(self, morphology: Morphology, seed: int) -> None:
        self._morphology, self._random = morphology, random.Random(seed)
        lexicon = morphology.lexicon
        # Words that could be taken for a name, less the famous names that are also words.
        self._common: list[str] = []
        for lemma in filter(str.isalpha, lexicon.lemmas):
            if 2 < len(lemma) < 10 and (entry := lexicon.entry(lemma, NOUN)) >= 0:
                senses = lexicon.senses(entry)
                capitalised, counts = lexicon.capitalised[senses], lexicon.tag_count[senses]
                if not capitalised.all() and not counts[capitalised].any():
                    self._common += [lemma] * (min(len(counts), 4) ** 2 + 4 * bool(counts.any()))

    def rewrite(self, sentences: Iterable[Sentence]) -> Iterator[Text]:
        """At most one text from each sentence."""
        ways = (self._question, self._order, self._headline, self._renamed)
        for sentence in sentences:
            if made := self._random.choices(ways, (3, 1, 4, 3))[0](sentence):
                builder = TextBuilder()
                opening = made[0].form
                for word in [made[0]._replace(form=opening[:1].upper() + opening[1:]), *made[1:]]:
                    builder.typeset(word.form, word.lemma, word.pos, None, word.keys)
                document = builder.document("")
                labels = document.annotation.tokens if document.annotation else ()
                yield Text(document.text, [x for x in labels if x.pos != UNTAGGED], taught=False)

    def _clause(self, sentence: Sentence) -> tuple[Sentence, Word, Sentence] | None:
        """The subject, the verb and the rest, where a sentence opens with a simple clause."""
        at = next((n for n, word in enumerate(sentence[:8]) if word.pos == "v"), 0)
        subject, verb = sentence[:at], sentence[at]
        while subject and subject[-1].form in _MODALS - {"to"} | {"has", "have", "had"}:
            subject = subject[:-1]
        if not subject or not verb.lemma or verb.lemma == "be" or verb.form.endswith("ing"):
            return None
        plain = _DETERMINERS | _PRONOUNS | {"of", "'s"}
        if any(word.pos == FUNCTION_WORD and word.form.lower() not in plain for word in subject):
            return None
        if subject[-1].pos not in {"n", PROPER_NOUN} and subject[-1].form.lower() not in _PRONOUNS:
            return None
        if subject[0].pos not in {PROPER_NOUN, UNTAGGED} and subject[0].form != "I":
            subject[0] = subject[0]._replace(form=subject[0].form.lower())
        return subject, verb._replace(form=verb.lemma.replace("_", " ")), self._rest(sentence, at)

    def _rest(self, sentence: Sentence, verb: int) -> Sentence:
        """What follows the verb, up to the clause's end or an earlier place where it could stop."""
        rest = sentence[verb + 1 : verb + 12]
        end = next((n for n, word in enumerate(rest) if word.form in _CLAUSE_ENDS), len(rest))
        stops = [
            n
            for n in range(min(end + 1, len(rest)))
            if rest[n].pos == FUNCTION_WORD
            and rest[n].form not in _DETERMINERS | _PRONOUNS | {"'s", "of"}
            and (n == end or not n or rest[n - 1].pos != FUNCTION_WORD)
        ]
        return rest[: self._random.choice(stops)] if stops else rest[:end]

    def _plural(self, subject: Sentence) -> bool:
        forms = [word.form.lower() for word in subject]
        head = subject[forms.index("of") - 1 if "of" in forms else -1]
        inflected = head.pos == "n" and head.lemma != head.form.lower().replace(" ", "_")
        return inflected or head.form.lower() in {"i", "you", "we", "they", "people"}

    def _question(self, sentence: Sentence) -> Sentence | None:
        if not (clause := self._clause(sentence)):
            return None
        subject, verb, rest = clause
        present = "do" if self._plural(subject) else "does"
        auxiliary = self._random.choice([present] * 3 + ["did", "did", "will", "can", "should"])
        if subject[0].form == "the" and not self._plural(subject) and self._random.random() < 0.4:
            subject[0] = Word(self._random.choice(["this", "that", "your", "my"]))
        opener = [Word(each, pos=UNTAGGED) for each in self._random.choice(_OPENERS).split()]
        return [*opener, Word(auxiliary), *subject, verb, *rest, Word("?")]

    def _order(self, sentence: Sentence) -> Sentence | None:
        for at, (before, verb) in enumerate(pairwise(sentence), 1):
            if before.form in _MODALS and verb.pos == "v" and verb.lemma not in {"be", "have"}:
                opener = self._random.choice([[], [], [], [], [Word("please")]])
                return [*opener, verb, *self._rest(sentence, at), Word(self._random.choice("..!"))]
        return None

    def _headline(self, sentence: Sentence) -> Sentence | None:
        clause = self._clause(sentence)
        if not clause or clause[0][-1].form.lower() in _PRONOUNS or not clause[2]:
            return None
        subject, verb, rest = clause
        if not self._plural(subject):
            verb = verb._replace(form=self._third_person(verb.form))
        case = self._random.choice(_CASES)
        return [
            word._replace(form=case(word.form)) if case is str.upper or word.lemma else word
            for word in [*subject, verb, *rest]
            if word.form.lower() not in _DETERMINERS | _AUXILIARIES
        ]

    def _third_person(self, verb: str) -> str:
        head, space, rest = verb.partition(" ")
        if head.endswith("y") and head[-2:-1] not in "aeiou":
            head = head[:-1] + "ie"
        elif head.endswith(("s", "x", "z", "ch", "sh", "o")):
            head += "e"
        return f"{'ha' if head == 'have' else head}s{space}{rest}"

    def _renamed(self, sentence: Sentence) -> Sentence | None:
        """A name that WordNet lacks gives its place to a common word."""
        places = [
            n
            for n, word in enumerate(sentence)
            if word.pos == PROPER_NOUN
            and word.form.istitle()
            and (word.keys or not self._morphology.readings(word.form.lower().replace(" ", "_")))
        ]
        if not places or len(sentence) > 30:
            return None
        made = list(sentence)
        for place in self._random.sample(places, min(len(places), 2)):
            *others, _ = made[place].form.split()
            name = self._random.choice(self._common).title() + "s" * (self._random.random() < 0.1)
            made[place] = Word(" ".join([*others, name]), None, PROPER_NOUN, SURELY_A_NAME)
        return made
