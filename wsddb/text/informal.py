"""Spellings of chat and social media: lost apostrophes, dropped g's, hashtags and words by ear."""

import re
from collections.abc import Callable

# Not those that are also common words: its, ill, id, well, were, shell, hell, shed, wed, lets.
CONTRACTIONS = {
    written.replace("'", ""): written
    for written in """ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't
    mustn't needn't shouldn't wasn't weren't won't wouldn't i'm i've you're you've you'll you'd
    he's she's it'll we've they're they've they'll they'd that's that'll there's here's what's
    where's who's could've would've should've must've""".split()
}

# Only in small letters: "DAT" is a tape, and "Wat" a name.
BY_EAR = dict(
    each.split(">")
    for each in """nite>night tonite>tonight thru>through tho>though altho>although luv>love
    gud>good ppl>people pls>please plz>please cuz>because bcuz>because wuz>was dat>that wat>what
    wut>what ya>you""".split()
)

# Brown or WordNet lists these as they stand, or they often open a sentence.
_DROPPED_G = frozenset(
    """anythin bein breakin comin doin dreamin driftin gettin goin leavin lookin lovin nothin sayin
    somethin stirrin takin talkin thinkin tryin waitin""".split()
)
_NO_DROPPED_G = frozenset("addin checkin login plugin signin".split())

_RARE_WORD = re.compile(r"(?:wo|ca)nt\b")
_BEFORE_RARE_WORD = re.compile(r"\b(?:the|a|of|his|her|their|our|my|its|is|was|are|were)\s+$")
_HASHTAG_PART = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[^\W\d_A-Z]+|[A-Z]|\d+")
_SHORTEST_HALF = 4  # letters; shorter words turn up inside others by chance


def with_rare_words_marked(text: str) -> str:
    """An accent on the real words in "his wont" and "the cant", which are no contractions.

    Chunks are cut without their context, and looked up without their accents.
    """

    def marked(word: re.Match[str]) -> str:
        real = _BEFORE_RARE_WORD.search(text, max(word.start() - 12, 0), word.start())
        return word[0].replace("n", "ñ") if real else word[0]

    return _RARE_WORD.sub(marked, text)


def drops_g(word: str, sure: bool, known: Callable[[str], bool]) -> bool:
    """Whether a word in -in stands for one in -ing. Unless `sure`, it may be a name: Larkin."""
    if word in _DROPPED_G:
        return True
    return sure and word not in _NO_DROPPED_G and not known(word) and known(word + "g")


def hashtag_words(tag: str, known: Callable[[str], bool]) -> list[tuple[int, int]]:
    """The spans of the words in a hashtag without its sign; none if it cannot be read."""
    spans = [part.span() for part in _HASHTAG_PART.finditer(tag)]
    word = tag.lower()
    if tag.isalpha() and known(word):  # also #McCarthy and #BaseBall
        return [(0, len(tag))]
    if len(spans) > 1:
        return spans
    middles = range(_SHORTEST_HALF, len(word) - _SHORTEST_HALF + 1)
    cuts = [at for at in middles if known(word[:at]) and known(word[at:])]
    return [(0, cuts[0]), (cuts[0], len(tag))] if len(cuts) == 1 and len(word) == len(tag) else []
