"""Words that look like entries in WordNet, and under any method are not meant as them."""

import numpy as np

from wsddb.arrays import Array, ranges
from wsddb.text.spelling import CAPITAL, LOWER, UPPER
from wsddb.text.tokens import Tokens
from wsddb.wordnet.lexicon import Lexicon

# WordNet has most of these, as adverbs, elements, states or a thousand dollars.
_FUNCTION_WORDS = frozenset(
    """as not n't this that the no any all else others since etc. etc whence thence whither wherein
    thee thou thy thine ye ah aha eh er erm ha haha hey hm hmm huh oh ooh ugh uh uhm um umm
    yeah yep""".split()
)
_COMPANY_SUFFIXES = frozenset("inc inc. corp corp. ltd ltd. co co. plc llc llp gmbh".split())
_AFTER_TIMES = frozenset(["am", "pm"])
# Prepositions and conjunctions of several words, whose parts have lost their own meanings.
_IDIOMS = [
    each.split()
    for each in """in spite of, in lieu of, by dint of, by virtue of, by means of, by way of,
    on behalf of, in behalf of, on account of, in case of, in terms of, in view of, in light of,
    in regard to, with regard to, with regards to, with respect to, in respect of, in order to,
    in order that, in order for, as well as, according to, owing to, in accordance with,
    for the sake of, at the behest of, in the wake of, as opposed to, let alone,
    in addition""".split(",")
]


def senseless(tokens: Tokens) -> Array:
    """By token: a function word, a filler, the "pm" of a time, or part of an idiom."""
    timed = tokens.among(_AFTER_TIMES) & tokens.beside(tokens.each(_is_number, bool), -1)
    found: Array = tokens.among(_FUNCTION_WORDS) & ~_stands_out(tokens) | timed
    return found | _idioms(tokens)


def inside_idioms(tokens: Tokens, first: Array, last: Array) -> Array:
    """By phrase: it is only a piece of an idiom, as "in case" is of "in case of"."""
    idiom = _idioms(tokens)
    inside: Array = idiom[first] & idiom[last]
    return inside


def _idioms(tokens: Tokens) -> Array:
    found = np.zeros(len(tokens), bool)
    numbers = tokens.word_ids
    for idiom in _IDIOMS:
        if all(word in numbers for word in idiom):
            first = np.flatnonzero(tokens.word[: 1 - len(idiom)] == numbers[idiom[0]])
            for place, word in enumerate(idiom[1:], 1):
                first = first[tokens.word[first + place] == numbers[word]]
            found[ranges(first, first + len(idiom))[1]] = True
    return found


def _stands_out(tokens: Tokens) -> Array:
    """The "ER" of a hospital: in capitals among small letters."""
    lower = tokens.shape == LOWER
    out: Array = tokens.among({"er"}) & (tokens.shape == UPPER) & tokens.beside(lower, -1)
    return out


def _is_number(word: str) -> bool:
    return word[:1].isdigit()


def company_suffixes(tokens: Tokens) -> Array:
    """By token: the "Inc" or "Ltd." that ends a firm's name, and the word before it."""
    suffix = tokens.among(_COMPANY_SUFFIXES)
    capital = np.isin(tokens.shape, (CAPITAL, UPPER))
    after_name = tokens.beside(capital, -1) | tokens.beside(tokens.among({",", "and"}), -1)
    # "CO" is more often the gas, and "co" the first half of a word.
    found: Array = suffix & after_name & ~(tokens.among({"co"}) & (tokens.shape != CAPITAL))
    found |= capital & tokens.beside(found, 1)
    return found


def miswritten(
    lexicon: Lexicon, tokens: Tokens, token: Array, sense: Array, letters: int = 3
) -> Array:
    """By pair: the sense is a rare abbreviation or symbol, and the token is not written as it is.

    So "la" is no lanthanum, "cts" and "NHS" are no plurals of states, and with three `letters`
    "Inc" is not the Iraqi National Congress. A longer one, as in "nasa", is hardly anything else.
    """
    shape, length = tokens.shape[token], tokens.each(len)[token]
    plural = ~tokens.each(lexicon.lemma_ids.__contains__, bool)[token]
    acronym, tiny = lexicon.acronym[sense], length - plural <= 2
    unseen = lexicon.capitalised[sense] & (lexicon.tag_count[sense] == 0)
    obscure = acronym & ~plural & (length <= letters) & ~lexicon.attested[lexicon.synset[sense]]
    found: Array = unseen & tiny & ((shape == LOWER) | acronym & ~plural & (shape == CAPITAL))
    found |= obscure & (shape != UPPER) | acronym & tiny & plural & (shape == UPPER)
    return found


def all_miswritten(lexicon: Lexicon, tokens: Tokens, entry: Array) -> Array:
    """The tokens, each of which has the entry given, that can have none of its senses."""
    at = np.flatnonzero(
        (entry >= 0) & lexicon.capitalised.take(lexicon.first_sense[entry], mode="clip")
    )
    owner, sense = lexicon.senses_of(entry[at])
    left = np.bincount(owner, ~miswritten(lexicon, tokens, at[owner], sense), len(at))
    return at[np.flatnonzero(left == 0)]
