"""The tokens that rates are given per million of.

They depend on the text alone, so a denominator is the same for every method and release. A token
is a run of letters and digits: "don't", "well-known", "3.5" and a URL are one each.
"""

import re
from collections.abc import Iterable

import numpy as np

from wsddb.arrays import Array

# What holds two runs together. The character comes first, so that the search can skip to it.
_JOINT = re.compile(
    r"""['’‐\-\xad.,:\u0300-\u036f] (?<=[^\W_].)
    (?: (?<=['’‐\-\xad])
      | (?<=\d[.,:]) (?=\d)
      | (?<=[\u0300-\u036f]) [\u0300-\u036f]*+ ['’‐\-\xad]?  # combining accents
    ) (?=[^\W_])""",
    re.VERBOSE,
)
_SCHEME, _UNBROKEN = re.compile(r"https?://(?=\S)"), re.compile(r"\S+")


def token_starts(text: str, skipped: Iterable[tuple[int, int]] = ()) -> Array:
    letters = np.strings.isalnum(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<U1"))
    starts = letters.copy()
    starts[1:] &= ~letters[:-1]
    starts[list(map(re.Match.end, _JOINT.finditer(text)))] = False
    for at in map(re.Match.start, _SCHEME.finditer(text)):
        if starts[at] and (url := _UNBROKEN.match(text, at)):
            starts[at + 1 : url.end()] = False
    for start, end in skipped:
        starts[start:end] = False
    return np.flatnonzero(starts)
