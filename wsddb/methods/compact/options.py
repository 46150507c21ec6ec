"""All that each word or phrase could be, which the encoder chooses among in one decision.

A word can be any sense of any of its readings, a name, no word with a sense, or a use that WordNet
does not list. A phrase can be one of its senses, or no phrase.
"""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wsddb.analysis import phrases
from wsddb.analysis.phrases import Matches, PhraseIndex
from wsddb.arrays import Array, changes, checksums, offsets, ranges, run_numbers
from wsddb.text.tokens import Tokens
from wsddb.text.words import Words
from wsddb.wordnet.lexicon import NOUN, VERB, pos_of
from wsddb.wordnet.morphology import CACHED_WORDS, BaseForm, Inflection, Morphology

# What an option can be besides a sense. UNLISTED is a noun, and the other three follow below it.
NONE, NAME, UNLISTED = -1, -2, -3

_VERB_FORMS = {
    form: verb
    for verb, forms in (
        ("be", "'s 're 'm art wast wert"),
        ("have", "'ve 'd hast hath"),
        ("do", "dost doth"),
    )
    for form in forms.split()
}
_CLOSED = frozenset(["a", "i", "as", "not", "n't", "this", "that", "the", "no", "any", "all"])


class Head(IntEnum):
    """The encoder's outputs besides the vector. An option's logit adds three of them."""

    PLAIN = 0
    WORD = 1  # and one more for each further part of speech
    NONE = 5
    NAME = 6
    PHRASE = 7  # likewise
    NO_PHRASE = 11
    SPELLING = 12  # of a sense: in lower case, with a capital, in capitals
    UNLISTED = 15  # WordNet has the word: not at all, as another part of speech, as this one
    INFLECTION = 18  # and one more for each further `Inflection`
    SPLIT = 24
    COUNT = 25


class Spans(NamedTuple):
    first: Array  # tokens
    last: Array
    split: Array  # a phrasal verb with its object between `first` and `last`


class Options(NamedTuple):
    """In order of their spans."""

    span: Array
    sense: Array
    heads: Array  # three for each option


class OptionFinder:
    def __init__(self, morphology: Morphology, index: PhraseIndex) -> None:
        self._morphology, self._index = morphology, index
        self._lexicon = lexicon = morphology.lexicon
        self._spelling = Head.SPELLING + lexicon.capitalised.astype(np.int8) + lexicon.acronym
        self._stop_words = frozenset(lexicon.stop_words)
        self._of_word = lru_cache(CACHED_WORDS)(self._options_of_word)
        self._bases = lru_cache(CACHED_WORDS)(self._bases_of_word)

    def find(self, tokens: Tokens) -> tuple[Spans, Options]:
        """The words in order, and then the phrases."""
        listed = list(map(self._of_word, tokens.words))
        first = offsets(list(map(len, listed)))
        word = np.flatnonzero(np.diff(first)[tokens.word])
        span, at = ranges(first[tokens.word[word]], first[tokens.word[word] + 1])
        rows = np.concatenate([np.zeros((0, 4), np.int32), *listed])[at]
        spans, options = self._phrases(tokens)
        return (
            Spans(*map(np.append, (word, word, np.zeros(len(word), bool)), spans, strict=True)),
            Options(
                np.append(span, options.span + len(word)),
                np.append(rows[:, 0], options.sense),
                np.concatenate([rows[:, 1:], options.heads]),
            ),
        )

    def of_entries(self, tokens: Tokens, words: Words, word: Array, sense: Array) -> Options:
        """Where the file gives the words: only these senses are left, or one that is not listed."""
        spelled = (tokens.words[each] for each in tokens.word[words.first].tolist())
        form = [
            next((each.inflection for each in self._base_forms(text) if each.entry == entry), 0)
            for text, entry in zip(spelled, words.entry.tolist(), strict=True)
        ]
        inflection = Head.INFLECTION + np.array(form, np.int64)[word]
        heads = np.stack([self._spelling[sense], inflection, np.full(len(word), Head.PLAIN)], 1)
        single = np.flatnonzero((words.first == words.last) & (words.entry >= 0))
        unlisted = np.tile([Head.UNLISTED + 2, Head.PLAIN, Head.PLAIN], (len(single), 1))
        return _in_order(
            np.append(word, single),
            np.append(sense, UNLISTED - words.pos[single]),
            np.concatenate([heads, unlisted]),
        )

    def _base_forms(self, word: str) -> tuple[BaseForm, ...]:
        found = self._morphology.base_forms(word) if word.strip(".'")[1:] else ()
        entry = self._lexicon.entry(_VERB_FORMS.get(word, ""), VERB)
        missing = entry >= 0 and all(each.entry != entry for each in found)
        return (*found, BaseForm(entry, Inflection.BASE)) if missing else found

    def _options_of_word(self, word: str) -> Array:
        """A row for each option: its sense and its heads."""
        readings = self._base_forms(word)
        grammar = word in _CLOSED or (word in self._stop_words and not readings)
        if grammar or not (readings or word[:1].isalpha()) or word[:1].isdigit():
            return np.zeros((0, 4), np.int32)
        rows: list[tuple[int, ...]] = [
            (sense, Head.WORD + each.pos, self._spelling[sense], Head.INFLECTION + each.inflection)
            for each in readings
            for sense in range(*self._lexicon.first_sense[each.entry : each.entry + 2])
        ]
        for pos in range(4):
            listing = bool(readings) + any(each.pos == pos for each in readings)
            rows.append((UNLISTED - pos, Head.WORD + pos, Head.UNLISTED + listing, Head.PLAIN))
        rows.append((NAME, Head.NAME, Head.PLAIN, Head.PLAIN))
        rows.append((NONE, Head.NONE, Head.PLAIN, Head.PLAIN))
        return np.array(rows, np.int32)

    def _bases_of_word(self, word: str) -> tuple[int, int]:
        """Checksums of the noun and the verb that the word could be a form of."""
        lexicon, readings = self._lexicon, self._morphology.base_forms(word)
        nouns = [each.entry for each in readings if each.pos == NOUN and each.inflection]
        verbs = [each.entry for each in readings if each.pos == VERB]
        noun, verb = checksums(
            lexicon.lemma(max(entries, key=lexicon.frequency)) if entries else word
            for entries in (nouns, verbs)
        )
        return noun, verb if verbs else -1

    def _matches(self, tokens: Tokens) -> Matches:
        bases = np.array(list(map(self._bases, tokens.words)), np.int64).reshape(-1, 2)
        noun_form, verb_form = bases[tokens.word].T
        # A verb's particle can come after a short object with no punctuation in it.
        stretch = np.cumsum(~tokens.each(str.isalnum, bool) & ~tokens.among({"'s"}))
        stretch += tokens.sentence
        particle = np.flatnonzero(tokens.among(phrases.PARTICLES))
        reach = np.maximum(particle - phrases.LONGEST_OBJECT - 1, 0)
        owner, verb = ranges(reach, np.maximum(particle - 1, reach))
        near = (verb_form[verb] >= 0) & (stretch[verb] == stretch[particle[owner]])
        return phrases.joined(
            phrases.whole_matches(self._index, tokens, noun_form, verb_form),
            phrases.split_matches(
                self._index, tokens, verb_form, verb[near], particle[owner[near]]
            ),
        )

    def _phrases(self, tokens: Tokens) -> tuple[Spans, Options]:
        found = self._matches(tokens)
        first, last, split, entry = np.unique(
            np.stack([found.first, found.last, found.split, found.entry]), axis=1
        )
        begins = changes(first) | changes(last) | changes(split)
        match, sense = self._lexicon.senses_of(entry)
        form = np.where(split[match], Head.SPLIT, Head.PLAIN)
        heads = np.stack([Head.PHRASE + pos_of(entry[match]), self._spelling[sense], form], 1)
        count = int(begins.sum())
        no_phrase = np.tile([Head.NO_PHRASE, Head.PLAIN, Head.PLAIN], (count, 1))
        return Spans(first[begins], last[begins], split[begins] > 0), _in_order(
            np.append(run_numbers(begins)[match], np.arange(count)),
            np.append(sense, np.full(count, NONE)),
            np.concatenate([heads, no_phrase]),
        )


def _in_order(span: Array, sense: Array, heads: Array) -> Options:
    order = np.argsort(span, kind="stable")
    return Options(span[order], sense[order], heads[order])
