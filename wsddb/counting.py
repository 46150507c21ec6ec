"""The tokens that rates are given per million of.

They depend on the text alone, so a denominator is the same for every method and release. A token
is a run of letters and digits: "don't", "well-known", "3.5" and a URL are one each.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable

_TOKEN = re.compile(
    r"[a-zA-Z]++(?=[ \n])|"  # only a short cut, for most words
    r"https?://\S+|[^\W_]+(?:(?:['’‐\-\xad]|(?<=\d)[.,:](?=\d))[^\W_]+|[\u0300-\u036f]+[^\W_]*)*"
)


def token_starts(text: str, skipped: Iterable[tuple[int, int]] = ()) -> list[int]:
    starts = list(map(re.Match.start, _TOKEN.finditer(text)))
    for start, end in skipped:
        del starts[bisect_left(starts, start) : bisect_left(starts, end)]
    return starts
