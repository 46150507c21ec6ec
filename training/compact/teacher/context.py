"""What the encoder reads for each word: its sentence, with neighbouring ones where they fit."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

import numpy as np

from training.compact.teacher.encoder import Encoder
from wsddb.analysis.analyser import TaggedAnalysis
from wsddb.arrays import Array, changes, offsets

PASSAGE_TOKENS = 110

_TYPEWRITER = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "_": None})
_BROKEN = re.compile(r"(?<=\w)(?:\xad|(-))\s+(?=\w)")


def word_vectors(encoder: Encoder, analysis: TaggedAnalysis, words: Array) -> Array:
    """Vectors for some of the words, given in order. Passages without any are not encoded."""
    tokens = analysis.tokens
    passage = _passages(analysis)
    first, last = analysis.words.first[words], analysis.words.last[words]
    needed, owner = np.unique(passage[first], return_inverse=True)
    texts, start, end = [], np.zeros(len(tokens), np.int64), np.zeros(len(tokens), np.int64)
    bounds = (np.searchsorted(passage, needed, side).tolist() for side in ("left", "right"))
    for low, high in zip(*bounds, strict=True):
        source = analysis.texts[tokens.text[low]]
        edges = np.stack([tokens.start[low:high], tokens.end[low:high]], 1).ravel().tolist()
        # Gap, token, gap, token... The first gap is a space, as before any other word.
        pieces = [" ", *(_tidy(source[a:b]) for a, b in pairwise(edges))]
        reach = offsets(list(map(len, pieces)))
        start[low:high], end[low:high] = reach[1::2], reach[2::2]
        texts.append("".join(pieces))
    return encoder.encode(texts, owner, start[first], end[last])


@lru_cache(50_000)
def _tidy(piece: str) -> str:
    """The same characters for the encoder, whatever the file's line ends and typography."""
    piece = unicodedata.normalize("NFKC", _BROKEN.sub(r"\1", piece[:64])).translate(_TYPEWRITER)
    return re.sub(r"\s+", " ", piece.replace("\xad", ""))


def _passages(analysis: TaggedAnalysis) -> Array:
    """Each token's passage: whole sentences of one text, up to PASSAGE_TOKENS."""
    tokens = analysis.tokens
    new_text = changes(tokens.text)[changes(tokens.sentence)].tolist()
    begins, size = [], 0
    for length, fresh in zip(np.bincount(tokens.sentence).tolist(), new_text, strict=True):
        begins.append(fresh or size + length > PASSAGE_TOKENS)
        size = length if begins[-1] else size + length
    passage: Array = np.cumsum(begins)[tokens.sentence]
    return passage
