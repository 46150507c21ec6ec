"""Reconciling the tokens that a file gives with the words that an analysis of its text found.

The file's boundaries, lemmas and tags always stand. The analysis adds what a file leaves out:
phrases and names of several tokens, and which forms of "be", "have" and "do" are auxiliaries.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wsddb.arrays import find, pick
from wsddb.documents import FUNCTION_WORD, PARTS_OF_SPEECH, PROPER_NOUN, UNTAGGED, Token
from wsddb.text.parts import Part
from wsddb.text.spelling import lemma_form
from wsddb.text.tokens import Tokens
from wsddb.text.words import Analysis, Words
from wsddb.wordnet.lexicon import ADJECTIVE, ADVERB, NOUN, VERB, pos_of
from wsddb.wordnet.morphology import Morphology

# The parts of speech to fall back on when WordNet lacks the word under its tag's.
FALLBACK: dict[int, tuple[int, ...]] = {
    NOUN: (NOUN, ADJECTIVE, VERB, ADVERB),
    VERB: (VERB, ADJECTIVE, NOUN, ADVERB),
    ADJECTIVE: (ADJECTIVE, NOUN, VERB, ADVERB),
    ADVERB: (ADVERB, ADJECTIVE, NOUN, VERB),
}
_AUXILIARIES = frozenset(["be", "have", "do"])


class _Word(NamedTuple):
    """One row of `Words`."""

    first: int
    last: int
    start: int
    end: int
    pos: int
    entry: int
    name: bool
    proper: bool
    certainty: float


def _respect(
    parts: Sequence[Part], tokens: Tokens, found: Words, morphology: Morphology
) -> tuple[Words, list[Token]]:
    """The words, and the file's token for each."""
    listed = [
        (text, token)
        for text, part in enumerate(parts)
        if part.annotation
        for token in part.annotation.tokens
    ]
    spans = np.array([(text, *token[:2]) for text, token in listed], np.int64).reshape(-1, 3)
    first, last = tokens.covering(*spans.T)
    guesses = [*map(_Word._make, zip(*(each.tolist() for each in found), strict=True)), None]
    at = find(found.first, first)
    # A test set has said what its words are, down to their phrases.
    fixed = np.isin(spans[:, 0], [text for text, token in listed if token.id])
    reach = np.where(fixed, -1, find(last, pick(found.last, at, -1)))
    rows = zip(listed, *(each.tolist() for each in (first, last, at, reach)), strict=True)

    def words() -> Iterator[tuple[_Word, Token]]:
        taken = -1
        for number, ((text, token), head, tail, word, until) in enumerate(rows):
            guess = guesses[word]
            if tail < head or number <= taken:  # a symbol, or inside a phrase
                continue
            run = [each for _, each in listed[number : until + 1]]
            if guess and run and _is_phrase(guess, run, morphology):
                taken, joined = until, Token(token.start, run[-1].end, None, token.pos)
                yield guess._replace(start=joined.start, end=joined.end), joined
            elif token.pos != FUNCTION_WORD:
                spelled = parts[text].text[token.start : token.end]
                if made := _word(token, spelled, head, tail, guess, morphology):
                    yield made, token

    made = list(words())
    columns = np.array([word for word, _ in made], float).reshape(-1, len(Words._fields)).T
    kept = Words._make(new.astype(old.dtype) for new, old in zip(columns, found, strict=True))
    return kept, [token for _, token in made]


def _is_phrase(guess: _Word, run: list[Token], morphology: Morphology) -> bool:
    """Whether the analysis's phrase or name agrees with the tags of the tokens that it covers."""
    tags = {each.pos for each in run} - {UNTAGGED}
    if guess.entry < 0:
        return len(run) > 1 and guess.name and tags <= {PROPER_NOUN}
    split = "_" in morphology.lexicon.lemma(guess.entry) and guess.first == guess.last
    if guess.pos == VERB:
        return (len(run) > 1 or split) and run[0].pos in {"v", UNTAGGED}
    return len(run) > 1 and (guess.pos != NOUN or run[-1].pos != "v")


def _word(
    token: Token, spelled: str, first: int, last: int, guess: _Word | None, morphology: Morphology
) -> _Word | None:
    lexicon = morphology.lexicon
    if token.pos == UNTAGGED and not token.lemma and guess and guess.last == last:
        return guess._replace(start=token.start, end=token.end)
    if token.pos == UNTAGGED:
        if not (guess or token.id):
            return None
        order = FALLBACK[guess.pos if guess else NOUN]
    else:
        order = (NOUN if token.pos == PROPER_NOUN else PARTS_OF_SPEECH.index(token.pos),)
    lemma = lemma_form(token.lemma or spelled)
    entries = [lexicon.entry(lemma, pos) for pos in order if token.lemma]
    readings = [each.entry for each in morphology.base_forms(lemma)]
    if guess and guess.entry in readings and guess.pos == order[0]:
        entries.append(guess.entry)
    entries += [
        max((each for each in readings if pos_of(each) == pos), key=lexicon.frequency, default=-1)
        for pos in order
    ]
    entry = next((each for each in entries if each >= 0), -1)
    auxiliary = entry >= 0 and pos_of(entry) == VERB and lexicon.lemma(entry) in _AUXILIARIES
    if auxiliary and not (guess or token.id) and first == last:
        return None
    named = token.pos == PROPER_NOUN
    proper = named and entry >= 0 and bool(lexicon.capitalised[lexicon.senses(entry)].any())
    name = named and not proper
    pos = pos_of(entry) if entry >= 0 else order[0]
    return _Word(first, last, *token[:2], pos, -1 if name else entry, name, proper, 1)


def with_given(
    parts: Sequence[Part], tokens: Tokens, found: Words, morphology: Morphology
) -> Analysis:
    """The analysis of parts that all have an annotation, or all have none."""
    texts = [part.text for part in parts]
    if not any(part.annotation for part in parts):
        return Analysis(texts, tokens, found, None)
    return Analysis(texts, tokens, *_respect(parts, tokens, found, morphology))
