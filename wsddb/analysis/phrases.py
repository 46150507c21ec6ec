"""Finding WordNet's multiword entries in text, and judging whether they are meant."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wsddb.analysis.log_linear import feature_keys
from wsddb.arrays import Array, checksums, find, mix, nearest, pick, ranges
from wsddb.tagger import tags
from wsddb.tagger.viterbi import Tagging
from wsddb.text.spelling import CAPITAL, UPPER
from wsddb.text.tokens import Tokens
from wsddb.wordnet.lexicon import NOUN, VERB, Lexicon, lemma_of, pos_of

# WordNet's "make_up_one's_mind" and "enjoy_oneself" are indexed under these pronouns.
ANY_POSSESSIVE, ANY_REFLEXIVE = "his", "oneself"
PARTICLES = frozenset("up down out off on in over back away around apart aside through".split())
_POSSESSIVES = frozenset("my your his her its our their thy".split())
_REFLEXIVES = frozenset(
    "myself yourself himself herself itself ourselves yourselves themselves thyself".split()
)
PRIOR = 1.0  # log odds of a match about which SemCor says nothing
# A wrong phrase costs two words their senses and a missed one costs one, so this is above a half.
THRESHOLD = 0.6
LONGEST_OBJECT = 5  # tokens between a verb and its particle


@dataclass(frozen=True)
class PhraseIndex:
    """A trie of phrases, flattened to sorted keys. A key is its words' checksums, mixed in turn."""

    prefixes: Array
    keys: Array
    entries: Array


class Matches(NamedTuple):
    first: Array  # tokens
    last: Array
    entry: Array
    split: Array  # a phrasal verb with its object between `first` and `last`

    def where(self, chosen: Array) -> Matches:
        return Matches(*(column[chosen] for column in self))


def find_matches(
    index: PhraseIndex, lexicon: Lexicon, tokens: Tokens, tagging: Tagging, entry: Array
) -> Matches:
    """Every place where the words of a phrase occur, inflected as its part of speech allows."""
    kinds, kind = np.unique(lemma_of(np.maximum(entry, 0)), return_inverse=True)
    lemma = checksums(lexicon.lemmas[each] for each in kinds.tolist())[kind]
    verb = tagging.among(tags.VERBS) & (entry >= 0)
    noun_form = np.where((entry >= 0) & (pos_of(entry) == NOUN), lemma, tokens.checksum)
    verb_form = np.where(verb & (pos_of(entry) == VERB), lemma, -1)
    whole = whole_matches(index, tokens, noun_form, verb_form)
    whole = whole.where((pos_of(whole.entry) != VERB) | verb[whole.first])
    return joined(_split_verbs(index, tokens, tagging, verb_form), whole)


def joined(*matches: Matches) -> Matches:
    return Matches(*map(np.concatenate, zip(*matches, strict=True)))


def whole_matches(
    index: PhraseIndex, tokens: Tokens, noun_form: Array, verb_form: Array
) -> Matches:
    """The phrases in one piece. The forms are checksums of each token's lemmas; no verb is -1."""
    possessive, reflexive = checksums([ANY_POSSESSIVE, ANY_REFLEXIVE])
    pronouns = [tokens.among(_POSSESSIVES), tokens.among(_REFLEXIVES)]
    other_form = np.select(pronouns, [possessive, reflexive], noun_form)
    varies = other_form != tokens.checksum
    inflected = (verb_form >= 0) & (verb_form != tokens.checksum)

    # Grow all matches a word at a time. One that starts with an inflected verb must be a verb.
    starts = [np.arange(len(tokens)), np.flatnonzero(varies), np.flatnonzero(inflected)]
    forms = (tokens.checksum, other_form, verb_form)
    first = np.concatenate(starts)
    key = np.concatenate([form[start] for form, start in zip(forms, starts, strict=True)])
    verbal = np.arange(len(first)) >= len(first) - len(starts[2])
    last, continues = first, tokens.beside(np.ones(len(tokens), bool), 1)
    found = []
    while True:
        alive = np.flatnonzero(continues[last] & (find(index.prefixes, key) >= 0))
        varied = alive[varies[last[alive] + 1]]
        word = np.concatenate([tokens.checksum[last[alive] + 1], other_form[last[varied] + 1]])
        alive = np.concatenate([alive, varied])
        first, last, verbal = first[alive], last[alive] + 1, verbal[alive]
        key = mix(key[alive], word)
        match, phrase = _look_up(index, key)
        whole = Matches(first[match], last[match], phrase, np.zeros(len(match), bool))
        found.append(whole.where((pos_of(phrase) == VERB) | ~verbal[match]))
        if not len(first):
            return joined(*found)


def split_matches(
    index: PhraseIndex, tokens: Tokens, verb_form: Array, verb: Array, particle: Array
) -> Matches:
    """Those of some pairs of tokens that make a phrasal verb."""
    match, phrase = _look_up(index, mix(verb_form[verb], tokens.checksum[particle]))
    matches = Matches(verb[match], particle[match], phrase, np.ones(len(match), bool))
    return matches.where(pos_of(phrase) == VERB)


def _look_up(index: PhraseIndex, key: Array) -> tuple[Array, Array]:
    match, at = ranges(np.searchsorted(index.keys, key), np.searchsorted(index.keys, key, "right"))
    return match, index.entries[at].astype(np.int64)


def _split_verbs(
    index: PhraseIndex, tokens: Tokens, tagging: Tagging, verb_lemma: Array
) -> Matches:
    """Verb, short object, particle: "looked the word up", but not "pushed the cart up the hill"."""
    noun_phrase = tagging.among(tags.NOUN_PHRASE | tags.OBJECT_PRONOUNS)
    takes_object = tokens.beside(noun_phrase | tokens.among({"of"}), 1)
    takes_object &= ~tokens.beside(tagging.among({"nr"}), 1)  # "picked it up yesterday"
    ends_object = tagging.among(tags.NOUNS | tags.OBJECT_PRONOUNS | {"dt", "dts", "abn"})
    particle = np.flatnonzero(
        tokens.among(PARTICLES)
        & ~takes_object
        & tokens.beside(ends_object, -1)
        & (~tagging.among({"in"}) | tokens.beside(tagging.among({".", ",", "cc"}), 1, True))
    )
    verb = nearest(~noun_phrase, -1, tokens.sentence)[particle]
    near = (pick(verb_lemma, verb, -1) >= 0) & (particle - verb <= LONGEST_OBJECT + 1)
    return split_matches(index, tokens, verb_lemma, verb[near], particle[near])


def features(
    matches: Matches, lexicon: Lexicon, tokens: Tokens, tagging: Tagging, token_entry: Array
) -> Array:
    """Keys for what bears on whether each match is meant."""
    first, last, entry, split = matches
    pos = pos_of(entry)
    particle = tagging.names.index("rp") if "rp" in tagging.names else 0
    first_tag, last_tag = tagging.tag[first], np.where(split, particle, tagging.tag[last])
    before, after = tokens.beside(tagging.tag, -1, 0)[first], tokens.beside(tagging.tag, 1, 0)[last]
    capitals = np.isin(tokens.shape[first], (CAPITAL, UPPER))
    capitals &= np.isin(tokens.shape[last], (CAPITAL, UPPER))
    proper = lexicon.count_senses(entry, ~lexicon.capitalised) == 0
    kinds, kind = np.unique(lemma_of(entry), return_inverse=True)
    hyphenated = np.array(["-" in lexicon.lemmas[each] for each in kinds.tolist()], bool)[kind]

    # "ran up a debt" is the phrase and "ran up the hill" is not: it depends on what follows.
    supersense = np.where(token_entry >= 0, lexicon.usual_supersense[token_entry], -1)
    noun = nearest(~tagging.among(tags.DETERMINERS | tags.ADJECTIVES), 1, tokens.sentence)[last]
    has_object = pick(tagging.among(tags.NOUNS | tags.OBJECT_PRONOUNS), noun, False)
    object_kind = np.where(has_object, supersense[noun], -2)
    transitive = lexicon.count_senses(entry, lexicon.transitive) > 0
    return feature_keys(
        [
            (pos, np.where(split, 2, np.minimum(last - first + 1, 4))),
            (pos, first_tag),
            (pos, last_tag),
            (pos, first_tag, last_tag),
            (pos, last_tag, after),
            (pos, first_tag, before),
            (pos, proper, capitals),
            (pos, hyphenated),
            (pos, transitive, has_object | split),
            (pos, supersense[first], object_kind),
            (pos, supersense[first], has_object, last_tag),
            # "looked up" is often literal, which says nothing of "looked the word up".
            (entry, split),
            (entry, split, last_tag),
            (entry, split, after),
        ]
    )


def longest_first(matches: Matches, probability: Array) -> Array:
    """The indices of the matches to keep where they overlap: the longest, then the likeliest."""
    length = np.where(matches.split, 1, matches.last - matches.first)
    order = np.lexsort((matches.entry, matches.first, -probability.round(4), -length))
    taken: set[int] = set()
    kept = []
    for match, first, last, _, split in zip(
        order.tolist(), *(column[order].tolist() for column in matches), strict=True
    ):
        covered = (first, last) if split else range(first, last + 1)
        if taken.isdisjoint(covered):
            taken.update(covered)
            kept.append(match)
    return np.array(kept, np.int64)
