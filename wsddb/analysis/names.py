"""Telling names from the common words that they are spelled like."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wsddb.arrays import Array, changes, mix, nearest, pick
from wsddb.tagger import tags
from wsddb.tagger.viterbi import Tagging
from wsddb.text import spelling
from wsddb.text.spelling import CAPITAL, UPPER
from wsddb.text.tokens import NEUTRAL, Tokens
from wsddb.wordnet.lexicon import ADVERB, Lexicon, pos_of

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


class Odds(NamedTuple):
    """`NameEvidence`, by token."""

    as_first: Array
    as_last: Array
    forename: Array


class Runs(NamedTuple):
    """Runs of capitalised words, described at each of their tokens."""

    member: Array
    first: Array  # the run's first token
    last: Array
    addressed: Array  # it follows a title
    determined: Array  # it follows "the" or the like
    alone: Array  # it is one word
    bare: Array  # and a noun that follows no determiner
    rank: Array  # "the Captain", "Mr President"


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
        evidence, known = self._evidence, self._known(tokens)
        odds = Odds(
            *(
                pick(each, known, 0)
                for each in (evidence.as_first, evidence.as_last, evidence.forename)
            )
        )
        capital = np.isin(tokens.shape, (CAPITAL, UPPER))
        honorific = tokens.among(HONORIFICS) & capital & tokens.beside(capital, 1) & free
        runs = capital_runs(tokens, case, tagging, free & capital, honorific, odds.as_first > 0)
        in_wordnet = (
            self._lexicon.count_senses(np.where(runs.member, entry, -1), self._lexicon.capitalised)
            > 0
        )
        tagged = tagging.among(tags.PROPER_NOUNS) & capital
        like_a_name = runs.member & ~runs.rank & (tagged | runs.bare & (odds.as_last > 0))
        somebody = np.where(
            runs.alone,
            ((odds.as_last > 0) | characters(tokens, case, tagging, entry, runs)) & ~in_wordnet,
            (odds.as_last > 0) & tokens.beside(runs.member, 1),
        )
        unknown = runs.member & (entry < 0)
        name = (
            people(tokens, tagging, runs, odds, honorific)
            | honorific
            | unknown
            | like_a_name & somebody
        )
        return Names(name, like_a_name & in_wordnet & ~name)


def after_titles(tokens: Tokens, runs: Runs, odds: Odds, honorific: Array) -> Array:
    """ "Captain Hook" is a person, though "the Justice Department" is not."""
    plausible = (odds.as_last[runs.last] - runs.determined >= 0) | runs.bare
    titled: Array = tokens.beside(honorific, -1)[runs.first] | runs.addressed & plausible
    return titled


def people(tokens: Tokens, tagging: Tagging, runs: Runs, odds: Odds, honorific: Array) -> Array:
    """The runs that are people's names, by their titles, their words, or an earlier mention."""
    member, first, last, alone = runs.member, runs.first, runs.last, runs.alone
    titled, initial = after_titles(tokens, runs, odds, honorific), tokens.each(_is_initial, bool)
    together = odds.as_first[first] + odds.as_last[last] + initial[first] - runs.determined
    surely = member & np.where(alone, titled & ~runs.rank, titled | (together > 0))
    # With no evidence either way, two bare nouns with capitals are safer taken for a person.
    nouns = tagging.among({"np", "nn"})
    safer = member & ~alone & (together == 0) & nouns[first] & nouns[last]
    forename = runs.bare & ~runs.rank & (odds.forename > 0)
    # Having met Mr. Bush, a text means him by "Bush".
    met = _elsewhere(tokens, surely & ~runs.rank & ((odds.as_last >= 0) | titled & alone))
    found: Array = surely | safer | forename | alone & ~runs.determined & met
    return found


def characters(tokens: Tokens, case: Array, tagging: Tagging, entry: Array, runs: Runs) -> Array:
    """ "The Whale" is a whale, but "Flask" is someone, if he always has a capital and acts."""
    always = runs.bare & tokens.usually_capitalised(case) & (pos_of(entry) != ADVERB)
    acts = tokens.beside(tagging.among({"vbd", "$"}), 1) | tokens.beside(tagging.among({"vbd"}), -1)
    listed = tokens.beside(tagging.among({"in", "cc", ","}), -1)
    found: Array = always & (
        listed | _elsewhere(tokens, runs.bare & acts & tagging.among(tags.PROPER_NOUNS))
    )
    return found


def _elsewhere(tokens: Tokens, chosen: Array) -> Array:
    """By token: its text has the same word among the chosen."""
    word_in_text = mix(tokens.text, tokens.word)
    return np.isin(word_in_text, word_in_text[chosen])


def _is_initial(word: str) -> bool:
    return len(word) == 2 and word[1] == "."


def capital_runs(
    tokens: Tokens, case: Array, tagging: Tagging, capital: Array, honorific: Array, forename: Array
) -> Runs:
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
    alone = member & (first == last)
    bare = alone & ~determined[first] & tagging.among({"np", "nn"})
    return Runs(
        member, first, last, addressed[first], determined[first], alone, bare, tokens.among(TITLES)
    )


def name_spans(tokens: Tokens, name: Array) -> tuple[Array, Array]:
    """The first and last token of each run of name tokens."""
    begins = name & (changes(name) | changes(tokens.sentence))
    return np.flatnonzero(begins), np.flatnonzero(name & ~tokens.beside(name, 1))
