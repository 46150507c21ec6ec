"""Dividing texts into stretches that are scored as a whole, and those into blocks of work."""

from collections.abc import Iterator
from itertools import pairwise, starmap

import numpy as np

from wsddb.analysis.analyser import TaggedAnalysis
from wsddb.arrays import Array, changes, run_numbers


def segments(
    analysis: TaggedAnalysis, words: Array, limit: int, *, paragraphs: bool = False
) -> Array:
    """Number the segments of these words. Each has at most `limit`, and lies in one text.

    A long text is cut into about equal parts: at paragraph ends, failing that at sentence ends,
    failing that anywhere.
    """
    new_paragraph, new_sentence = (
        changes(analysis.paragraph[words]),
        changes(analysis.sentence[words]),
    )
    begins = new_paragraph.copy() if paragraphs else changes(analysis.text[words])
    for start, end in pairwise([*np.flatnonzero(begins).tolist(), len(words)]):
        while end - start > limit:
            share = (end - start) // -((start - end) // limit)
            places = np.arange(start + max(share // 2, 1), start + limit + 1)
            kinds = (places[new_paragraph[places]], places[new_sentence[places]], places)
            best = next(kind for kind in kinds if len(kind))
            start = int(best[np.abs(best - start - share).argmin()])
            begins[start] = True
    return run_numbers(begins)


def blocks(group: Array, size: int) -> Iterator[slice]:
    """Consecutive slices of at least about `size` items that never divide a group."""
    starts = np.flatnonzero(changes(group))
    edges = starts[changes(starts // size)].tolist()
    return starmap(slice, pairwise([*edges, len(group)]))
