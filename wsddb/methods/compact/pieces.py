"""What the encoder reads: tokens cut into word pieces, and gathered into passages."""

import re
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from wsddb.arrays import Array, changes, offsets, ranges
from wsddb.text.spelling import ADDRESS
from wsddb.text.tokens import Tokens
from wsddb.wordnet.morphology import CACHED_WORDS

PASSAGE_PIECES = 160
_WORD_PIECES = 8  # what comes after these in one word says nothing more
_AS_TYPED = {"``": '"', "''": '"', "--": "-", "n't": "not", ADDRESS: "www"}
# The encoder has seen few old forms, and knows their modern ones well.
_AS_TYPED |= {"thou": "you", "thee": "you", "ye": "you", "thy": "your", "hath": "has"}
_AS_TYPED |= {"hast": "have", "doth": "does", "dost": "do", "wast": "were", "shalt": "shall"}
_RUN = re.compile(r"[^\W_]+|\S")


class Pieces(NamedTuple):
    id: Array  # by piece
    first: Array  # by token, and one more: its pieces run from here to the next token's first


class Vocabulary:
    """WordPiece: the longest piece first. It works on tokens, so typography makes no difference."""

    def __init__(self, pieces: list[str]) -> None:
        self._ids = dict(zip(pieces, range(len(pieces)), strict=True))
        self.opening, self.closing = self._ids["[CLS]"], self._ids["[SEP]"]
        self.unknown = self._ids["[UNK]"]
        self._cut = lru_cache(CACHED_WORDS)(self._cut_word)

    def cut(self, tokens: Tokens) -> Pieces:
        cuts = list(map(self._cut, tokens.words))
        first = offsets(list(map(len, cuts)))
        listed = np.fromiter(chain.from_iterable(cuts), np.int64, first[-1])
        start, end = first[tokens.word], first[tokens.word + 1]
        return Pieces(listed[ranges(start, end)[1]], offsets(end - start))

    def _cut_word(self, word: str) -> list[int]:
        runs = _RUN.findall(_AS_TYPED.get(word, word)) or [""]
        return [piece for run in runs for piece in self._cut_run(run)][:_WORD_PIECES]

    def _cut_run(self, run: str) -> list[int]:
        for end in range(len(run), 2 * run.startswith("##"), -1):
            if run[:end] in self._ids:
                rest = self._cut_run("##" + run[end:]) if end < len(run) else []
                return [self._ids[run[:end]], *rest]
        return [self.unknown]


def passages(
    first_piece: Array, sentence: Array, group: Array, limit: Array | None = None
) -> Array:
    """The tokens at which passages begin, and then the number of tokens.

    A passage is as many whole sentences of one group as fit in the `limit`, which like the group
    is given by token. A sentence that is longer than any passage is cut into about equal parts.
    """
    starts = np.flatnonzero(changes(sentence))
    edges = first_piece[np.append(starts, len(sentence))].tolist()
    fresh = changes(group)[starts].tolist()
    limits = [PASSAGE_PIECES] * len(starts) if limit is None else limit[starts].tolist()
    begins: list[int] = []
    for start, end, new, most in zip(edges, edges[1:], fresh, limits, strict=False):
        if new or end - begins[-1] > most:
            parts = -((start - end) // PASSAGE_PIECES)
            begins += (start + (end - start) * part // parts for part in range(parts))
    return np.append(np.searchsorted(first_piece, begins), len(sentence))
