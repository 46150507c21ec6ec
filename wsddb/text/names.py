"""Telling names from the common words that they are spelled like."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wsddb.arrays import Array, changes, mix, nearest, pick
from wsddb.text import spelling, tags
from wsddb.text.lexicon import NOUN, Lexicon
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
    colonel commander constable corporal count countess cousin detective doctor duchess duke emperor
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


class Names(NamedTuple):
    """By token."""

    name: Array  # part of a name that WordNet does not have
    proper: Array  # only its senses spelled with a capital can be meant


class NameFinder:
    def __init__(self, evidence: NameEvidence, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._evidence = evidence
        self._ids = dict(zip(evidence.words, range(len(evidence.words)), strict=True))

    def _odds(self, tokens: Tokens) -> tuple[Array, Array]:
        known = tokens.each(lambda word: self._ids.get(word, -1))
        return pick(self._evidence.as_first, known, 0), pick(self._evidence.as_last, known, 0)

    def recase(self, tokens: Tokens, case: Array, function_word: Array) -> Array:
        """Count a sentence's first capital after all, if the text shows that it is a name's."""
        as_first, _ = self._odds(tokens)
        begins_name = (as_first > 0) & tokens.beside(case == CAPITAL, 1)
        meant = (case == NEUTRAL) & (tokens.shape == CAPITAL) & ~function_word
        return np.where(meant & (begins_name | tokens.usually_capitalised(case)), CAPITAL, case)

    def find(
        self, tokens: Tokens, case: Array, tagging: Tagging, entry: Array, free: Array
    ) -> Names:
        """Look at the `free` tokens, which no phrase has taken."""
        as_first, as_last = self._odds(tokens)
        capital = np.isin(tokens.shape, (CAPITAL, UPPER))
        tagged = tagging.among(tags.PROPER_NOUNS) & capital
        open_class = tagging.among(tags.POS.keys() - tags.BE - tags.HAVE - tags.DO)
        telling = (case == CAPITAL) & ~tagging.among({"nr", "nrs"})
        title = tokens.among(TITLES) & capital & tokens.beside(capital, 1)
        honorific = title & tokens.among(HONORIFICS)
        addressed = capital & tokens.beside(honorific | title & (case != NEUTRAL), -1)
        addressed |= tokens.beside(title, -1) & telling & (tagged | (as_last > 0) | (as_first > 0))
        initial = tokens.each(lambda word: len(word) == 2 and word[1] == ".", bool) & capital
        member = free & ~title & (tagged | initial | telling & (open_class | (as_first > 0)))
        member |= free & ~title & capital & tokens.beside(honorific, -1)

        # Judge each run of capitalised words by its first and last.
        begins = member & ~tokens.beside(member, -1)
        first, last = np.flatnonzero(begins), np.flatnonzero(member & ~tokens.beside(member, 1))
        run = np.where(member, np.cumsum(begins) - 1, -1)
        determined = pick(
            tagging.among(tags.DETERMINERS), nearest(~tagging.among({"jj"}), -1, tokens.sentence), 0
        ).astype(bool)
        odds = as_first[first] + as_last[last] + initial[first] - determined[first]
        plain_nouns = tagging.among({"np", "nn"})
        full_name = (last > first) & (
            (odds > 0) | (odds == 0) & plain_nouns[first] & plain_nouns[last]
        )
        titled = addressed[first] & (tokens.beside(honorific, -1)[first] | (as_last[last] >= 0))
        personal = pick(full_name | titled, run, False)

        # Having met Mr. Bush, a text means him by "Bush".
        alone = pick(first == last, run, False)
        word_in_text = mix(tokens.text, tokens.word)
        personal |= alone & np.isin(word_in_text, word_in_text[personal])

        lexicon = self._lexicon
        noun = np.where(member & (entry % 4 == NOUN), entry, -1)
        has_proper_sense = lexicon.count_senses(noun, lexicon.capitalised) > 0
        well_known = lexicon.count_senses(noun, lexicon.capitalised & (lexicon.tag_count > 0)) > 0
        bare = alone & ~determined & (tagged | plain_nouns)
        personal |= bare & (as_first > 0) & ~well_known  # "John" is seldom the king
        like_a_name = tagged | bare & (as_last > 0)
        # "the Whale" is a whale, but "Flask" is nobody that WordNet knows.
        common = pick(determined[first] & (last == first), run, False) & (as_last <= 0)
        # In "Whim Creek Bridge", only a word that is known as a person's name is not itself.
        common |= ~alone & ((as_last <= 0) | ~tokens.beside(member, 1))
        other = np.where(member & (entry % 4 != NOUN), entry, -1)
        adjective = lexicon.count_senses(other, lexicon.capitalised) > 0  # "Victorian"
        unlisted = member & like_a_name & ~has_proper_sense & ~adjective & ~(common & (entry >= 0))
        name = personal | unlisted | honorific & free | member & (entry < 0)
        return Names(name, like_a_name & has_proper_sense & ~name)


def name_spans(tokens: Tokens, name: Array) -> tuple[Array, Array]:
    """The first and last token of each run of name tokens."""
    begins = name & (changes(name) | changes(tokens.sentence))
    return np.flatnonzero(begins), np.flatnonzero(name & ~tokens.beside(name, 1))
