"""Telling names from the common words that they are spelled like."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wsddb.arrays import Array, changes, mix, nearest, pick
from wsddb.text import spelling, tags
from wsddb.text.lexicon import ADVERB, Lexicon
from wsddb.text.spelling import CAPITAL, UPPER
from wsddb.text.tagger import Tagging
from wsddb.text.tokens import NEUTRAL, Tokens

# These have no sense of their own before a name, while the titles below keep theirs.
HONORIFICS = frozenset(
    {title + stop for title in spelling.TITLES - {"st", "jr", "sr"} for stop in ("", ".")}
    | {"miss", "sir", "dame", "madame", "monsieur", "herr", "senor", "signor"}
)
TITLES = HONORIFICS | frozenset(
    """admiral archbishop aunt baron bishop brother captain cardinal chairman chancellor coach
    colonel commander commissioner constable corporal count countess cousin detective doctor duchess
    duke emperor
    father general governor inspector judge justice king lady lieutenant lord major master mayor
    minister mother nurse officer pope premier president prince princess professor queen rabbi
    representative reverend secretary senator sergeant sheriff sister uncle""".split()
)


@dataclass(frozen=True)
class NameEvidence:
    """Log odds that a name is a person's, from SemCor's names and WordNet's."""

    words: list[str]
    as_first: Array  # given that the word begins a name of several words
    as_last: Array  # given that it ends a name, or is all of it
    forename: Array  # true if, standing alone, it is somebody's first name and nothing famous


class Names(NamedTuple):
    """By token."""

    name: Array  # part of a name that WordNet does not have
    proper: Array  # only its senses spelled with a capital can be meant


class _Runs(NamedTuple):
    """Runs of capitalised words, described at each of their tokens."""

    member: Array
    first: Array  # the run's first token
    last: Array
    addressed: Array  # it follows a title
    determined: Array  # it follows "the" or the like


class NameFinder:
    def __init__(self, evidence: NameEvidence, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._evidence = evidence
        self._ids = dict(zip(evidence.words, range(len(evidence.words)), strict=True))

    def _known(self, tokens: Tokens) -> Array:
        return tokens.each(lambda word: self._ids.get(word, -1))

    def recase(self, tokens: Tokens, case: Array, function_word: Array) -> Array:
        """Count a sentence's first capital after all, if the text shows that it is a name's."""
        as_first = pick(self._evidence.as_first, self._known(tokens), 0)
        begins_name = (as_first > 0) & tokens.beside(case == CAPITAL, 1)
        meant = (case == NEUTRAL) & (tokens.shape == CAPITAL) & ~function_word
        return np.where(meant & (begins_name | tokens.usually_capitalised(case)), CAPITAL, case)

    def find(
        self, tokens: Tokens, case: Array, tagging: Tagging, entry: Array, free: Array
    ) -> Names:
        """Look at the `free` tokens, which no phrase has taken."""
        evidence, known, lexicon = self._evidence, self._known(tokens), self._lexicon
        as_first, as_last = pick(evidence.as_first, known, 0), pick(evidence.as_last, known, 0)
        capital = np.isin(tokens.shape, (CAPITAL, UPPER))
        tagged = tagging.among(tags.PROPER_NOUNS) & capital
        honorific = tokens.among(HONORIFICS) & capital & tokens.beside(capital, 1) & free
        runs = _runs(tokens, case, tagging, free & capital, honorific, as_first > 0)
        member, first, last = runs[:3]
        alone = member & (first == last)
        bare = alone & ~runs.determined & tagging.among({"np", "nn"})
        rank = tokens.among(TITLES)  # "the Captain", "Mr President"

        initial = tokens.each(_is_initial, bool)
        # "Captain Hook" is a person, though "the Justice Department" is not.
        odds = as_first[first] + as_last[last] + initial[first] - runs.determined
        titled = (
            tokens.beside(honorific, -1)[first]
            | runs.addressed & (as_last[last] - runs.determined >= 0)
            | runs.addressed & bare
        )
        surely = member & np.where(alone, titled & ~rank, titled | (odds > 0))
        # With no evidence either way, two bare nouns with capitals are safer taken for a person.
        nouns = tagging.among({"np", "nn"})
        personal = surely | member & ~alone & (odds == 0) & nouns[first] & nouns[last]
        personal |= bare & ~rank & pick(evidence.forename, known, False)
        # Having met Mr. Bush, a text means him by "Bush".
        word_in_text = mix(tokens.text, tokens.word)
        met = word_in_text[surely & ~rank & ((as_last >= 0) | titled & alone)]
        personal |= alone & ~runs.determined & np.isin(word_in_text, met)

        has_proper_sense = (
            lexicon.count_senses(np.where(member, entry, -1), lexicon.capitalised) > 0
        )
        like_a_name = member & ~rank & (tagged | bare & (as_last > 0))
        # "the Whale" is a whale and "Whim Creek" a creek, but "Flask" is someone, if he is always
        # so.
        always = tokens.usually_capitalised(case) & (entry % 4 != ADVERB)
        acts = tokens.beside(tagging.among({"vbd", "$"}), 1) | tokens.beside(
            tagging.among({"vbd"}), -1
        )
        always &= np.isin(word_in_text, word_in_text[bare & acts & tagged]) | tokens.beside(
            tagging.among({"in", "cc", ","}), -1
        )
        somebody = np.where(
            alone, (as_last > 0) | bare & always, (as_last > 0) & tokens.beside(member, 1)
        )
        name = (
            personal
            | honorific
            | member & (entry < 0)
            | like_a_name & somebody & ~(alone & has_proper_sense)
        )
        return Names(name, like_a_name & has_proper_sense & ~name)


def _is_initial(word: str) -> bool:
    return len(word) == 2 and word[1] == "."


def _runs(
    tokens: Tokens, case: Array, tagging: Tagging, capital: Array, honorific: Array, forename: Array
) -> _Runs:
    title = tokens.among(TITLES) & capital & tokens.beside(capital, 1)
    open_class = tagging.among(tags.POS.keys() - tags.BE - tags.HAVE - tags.DO)
    telling = (case == CAPITAL) & ~tagging.among({"nr", "nrs"}) & (open_class | forename)
    named = tagging.among(tags.PROPER_NOUNS) | tokens.each(_is_initial, bool)
    member = capital & ~title & (named | telling | tokens.beside(honorific, -1))
    index = np.arange(len(tokens))
    first = np.maximum.accumulate(np.where(member & tokens.beside(member, -1), 0, index))
    last = np.minimum.accumulate(
        np.where(member & tokens.beside(member, 1), len(index), index)[::-1]
    )[::-1]
    addressed = tokens.beside(title, -1) & ((case == CAPITAL) | named)
    before = nearest(~tagging.among({"jj"}) & ~title, -1, tokens.sentence)
    determined = pick(tagging.among(tags.DETERMINERS), before, False)
    return _Runs(member, first, last, addressed[first], determined[first])


def name_spans(tokens: Tokens, name: Array) -> tuple[Array, Array]:
    """The first and last token of each run of name tokens."""
    begins = name & (changes(name) | changes(tokens.sentence))
    return np.flatnonzero(begins), np.flatnonzero(name & ~tokens.beside(name, 1))
