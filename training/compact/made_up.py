"""Kinds of text that the corpora are short of, made by rule from their ordinary sentences.

A tagger that learned from edited prose reads the verbs of questions, orders and headlines as nouns,
and a firm called Anchor as an anchor. Here the words keep the labels that they had in the sentence.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from training.compact.texts import Text
from wsddb.analysis.analyser import TaggedAnalysis
from wsddb.analysis.phrases import PARTICLES
from wsddb.documents import FUNCTION_WORD, PARTS_OF_SPEECH, PROPER_NOUN, UNTAGGED
from wsddb.formats.tokenised import TextBuilder
from wsddb.wordnet.lexicon import NOUN, VERB, Lexicon, pos_of
from wsddb.wordnet.morphology import Morphology

SURELY_A_NAME = ("person%1:03:00::",)  # how SemCor marks a name that WordNet lacks

_PERSON, _MEASURES = "18", {"23", "28"}  # lexicographer files, as sense keys number them
_PRONOUNS = frozenset("i you he she it we they".split())
_DETERMINERS = frozenset("the a an this that these those my your his her its our their".split())
_AUXILIARIES = frozenset("is are was were has have had been".split())
_MODALS = frozenset("will would can could should must may might to".split())
_CLAUSE_ENDS = frozenset(', ; : . ? ! “ ” " ( -- and but which who that when because if'.split())
_OPENERS = ["", "", "", "", "why", "how", "when", "where", "how often", "but", "so"]
_OBJECT_PRONOUNS = frozenset("it them him her me us you".split())
_EXCLAMATIONS = """oh, well, wow, gee, boy, man, gosh, okay, ok, OK, yes, no, why, dear, damn, ouch,
    oops, hi, hello, nah, yay, aw, bye, say, lol, omg, ha, yo, ugh, alas, goodness, please, mm,
    oh boy, oh man, oh dear, oh well, like, right, sure, cheers, hooray, phew, whoa""".split(",")
_CASES = [str.title, str.title, str.upper, str, str, str]


class Word(NamedTuple):
    form: str
    lemma: str | None = None
    pos: str = FUNCTION_WORD
    keys: Sequence[str] = ()
    parted: bool = False  # a verb or its particle, with an object between them


Sentence = list[Word]


def labelled_sentences(texts: Iterable[Text]) -> Iterator[Sentence]:
    """From those texts in which every word has a label."""
    for text in texts:
        sentence: Sentence = []
        for label in text.labels if text.phrases or text.particles is not None else ():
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
            known = (
                (lexicon.lemma(entry), PARTS_OF_SPEECH[pos_of(entry)]) if sure else (None, UNTAGGED)
            )
            if entry >= 0 and "_" in lexicon.lemma(entry) and covered == token:
                known = (lexicon.lemma(entry), "v" if pos_of(entry) == VERB else UNTAGGED)
            elif words.name[word]:
                known = (None, PROPER_NOUN)
            sentences[number].append(Word(analysis.spelling(word), *known))
        elif token > covered:
            text = analysis.texts[tokens.text[token]]
            sentences[number].append(Word(text[tokens.start[token] : tokens.end[token]]))
    return (each for each in sentences.values() if each[-1].form == ".")


class Vocabularies(NamedTuple):
    """What to put in a sentence. A word is listed more often the likelier it is to mislead."""

    common: list[str]  # nouns
    personal: list[str]  # the names of people in WordNet, which ordinary people have too
    units: list[Word]


def vocabularies(lexicon: Lexicon, keys: Sequence[str]) -> Vocabularies:
    found = Vocabularies([], [], [])
    for lemma in filter(str.isalpha, lexicon.lemmas):
        if 1 < len(lemma) < 11 and (entry := lexicon.entry(lemma, NOUN)) >= 0:
            senses = lexicon.senses(entry)
            capitalised, counts = lexicon.capitalised[senses], lexicon.tag_count[senses]
            kinds = [key.partition("%")[2][2:4] for key in keys[senses]]
            famous, weight = counts[capitalised].sum(), min(len(counts), 4) ** 2
            if len(lemma) > 2 and not capitalised.all() and not famous:
                found.common.extend([lemma] * (weight + 4 * bool(counts.any())))
            named = {kind for kind, capital in zip(kinds, capitalised, strict=True) if capital}
            if (
                named == {_PERSON}
                and famous < 3
                and not lemma.endswith(("an", "ist", "ite", "ese"))
            ):
                found.personal.extend([lemma] * weight)
            measures = [
                key for key, kind in zip(keys[senses], kinds, strict=True) if kind in _MEASURES
            ]
            if measures and len(lemma) < 4 and not set(lemma) & set("aeioux"):
                found.units.extend([Word(lemma, lemma, "n", measures)] * len(counts))
    return found


class Rewriter:
    def __init__(self, morphology: Morphology, words: Vocabularies, seed: int) -> None:
        self._morphology, self._words, self._random = morphology, words, random.Random(seed)

    def rewrite(self, sentences: Iterable[Sentence]) -> Iterator[Text]:
        """At most one text from each sentence."""
        shares = {
            self._question: 14,
            self._order: 6,
            self._headline: 36,
            self._renamed: 32,
            self._branded: 9,
            self._exclaimed: 3,
        }
        for sentence in sentences:
            (way,) = self._random.choices(list(shares), list(shares.values()))
            if made := self._parted(sentence) or self._measured(sentence) or way(sentence):
                yield _typeset(made)

    def _parted(self, sentence: Sentence) -> Sentence | None:
        """ "Looked up the word" as "looked the word up", or a verb that was found so."""
        for at, verb in enumerate(sentence if len(sentence) < 25 else ()):
            head, _, particle = (verb.lemma or "").partition("_")
            if verb.pos != "v" or particle not in PARTICLES:
                continue
            forms, rest = [word.form for word in sentence[at + 1 : at + 7]], sentence[at + 1 :]
            if " " not in verb.form:
                size = forms.index(particle) if particle in forms else 0
                rest = rest[:size] + rest[size + 1 :]
            else:
                lexicon = self._morphology.lexicon
                size = _object_length(rest) * (particle not in {"in", "on", "through", "around"})
                size *= lexicon.transitive[
                    lexicon.senses(lexicon.entry(verb.lemma or "", VERB))
                ].any()
            if size:
                alone = Word(verb.form.split()[0], head, "v", parted=True)
                return [
                    *sentence[:at],
                    alone,
                    *rest[:size],
                    Word(particle, parted=True),
                    *rest[size:],
                ]
        return None

    def _measured(self, sentence: Sentence) -> Sentence | None:
        """An abbreviation after a number is a unit, whatever else it could stand for."""
        for at, (number, noun) in enumerate(pairwise(sentence), 1):
            counted = number.form[:1].isdigit() and noun.pos == "n" and noun.form.endswith("s")
            if counted and self._words.units and len(sentence) < 25 and self._random.random() < 0.4:
                unit = self._random.choice(self._words.units)
                unit = unit._replace(form=self._random.choice([str, str, str.upper])(unit.form))
                return [*sentence[:at], unit, *sentence[at + 1 :]]
        return None

    def _exclaimed(self, sentence: Sentence) -> Sentence | None:
        if sentence[0].form.lower() not in _PRONOUNS | _DETERMINERS or len(sentence) > 14:
            return None
        cry = list(map(Word, self._random.choice(_EXCLAMATIONS).split()))
        opening = sentence[0]._replace(
            form=sentence[0].form.lower().replace("i", "I", sentence[0].form == "I")
        )
        if self._random.random() < 0.25:
            return [*sentence[:-1], Word(","), *cry, Word(self._random.choice(".!"))]
        return [*cry, Word(self._random.choice(",,,!")), opening, *sentence[1:]]

    def _branded(self, sentence: Sentence) -> Sentence | None:
        """A noun with a capital and no article is a firm's or a product's name."""
        places = [
            at
            for at, (article, noun, after) in enumerate(
                zip(sentence, sentence[1:], sentence[2:], strict=False)
            )
            if at
            and article.form in {"the", "a"}
            and noun.pos == "n"
            and noun.form.isalpha()
            and (after.pos == "v" or (after.pos == FUNCTION_WORD and after.form != "of"))
        ]
        if not places or len(sentence) > 22:
            return None
        at = self._random.choice(places)
        name = self._random.choice(
            [sentence[at + 1].form, *[self._random.choice(self._words.common)] * 3]
        )
        return [
            *sentence[:at],
            Word(name.title(), None, PROPER_NOUN, SURELY_A_NAME),
            *sentence[at + 2 :],
        ]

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
        could_be_noun = any(each.pos == NOUN for each in self._morphology.base_forms(verb.form))
        if not could_be_noun and self._random.random() < 0.7:
            return None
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
        """A name that WordNet lacks gives its place to a common word or a famous name."""
        places = [
            n
            for n, word in enumerate(sentence)
            if word.pos == PROPER_NOUN
            and word.form.istitle()
            and (word.keys or not self._morphology.base_forms(word.form.lower().replace(" ", "_")))
        ]
        if not places or len(sentence) > 25:
            return None
        made = list(sentence)
        for place in self._random.sample(places, min(len(places), 2)):
            parts = made[place].form.split()
            for at in range(max(len(parts) - self._random.choice([1, 2]), 0), len(parts)):
                listed = self._random.choice(
                    [self._words.common, self._words.personal or self._words.common]
                )
                parts[at] = self._random.choice(listed).title() + "s" * (
                    self._random.random() < 0.07
                )
            made[place] = Word(" ".join(parts), None, PROPER_NOUN, SURELY_A_NAME)
        return made


def _object_length(rest: Sentence) -> int:
    """Of a short noun phrase that the words begin with, or 0."""
    if not rest or rest[0].form not in _DETERMINERS | _OBJECT_PRONOUNS:
        return 0
    size = next((n for n, word in enumerate(rest[1:5], 1) if word.pos not in {"n", "a"}), 0)
    whole = size and rest[size].pos == FUNCTION_WORD and rest[size].form not in {"of", "'s"}
    return size if whole and (rest[size - 1].pos == "n" or rest[0].form in _OBJECT_PRONOUNS) else 0


def _typeset(sentence: Sentence) -> Text:
    builder, opening = TextBuilder(), sentence[0].form
    for word in [sentence[0]._replace(form=opening[:1].upper() + opening[1:]), *sentence[1:]]:
        builder.typeset(word.form, word.lemma, word.pos, None, word.keys)
    document = builder.document("")
    labels = document.annotation.tokens if document.annotation else ()
    parted = [label.start for label, word in zip(labels, sentence, strict=True) if word.parted]
    known = [each for each in labels if each.pos != UNTAGGED]
    return Text(document.text, known, particles=list(pairwise(parted)) or None, taught=False)
