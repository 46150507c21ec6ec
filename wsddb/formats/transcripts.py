"""Speakers' labels in interviews, debates and captions."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from wsddb.documents import Section
from wsddb.formats.gutenberg import Span
from wsddb.formats.headings import labelled

_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?[\])]?"
NAME = r"[A-Z][\w.'’-]{0,24}(?: [A-Z\d#][\w.'’-]{0,24}){0,3}"
_TURN = re.compile(
    rf"[\r\n][ \t]*+(?:{_TIME} +)?(?P<name>{NAME})"
    rf"(?:(?: {_TIME})?:(?=\s)(?:[ \t]+{_TIME})?|[ \t]+{_TIME}[ \t]*(?=[\r\n]))"
)
_PARAGRAPH = re.compile(r"\n[ \t\r]*\n\s*")
# Labels that repeat in forms, letters and manuals.
_FIELDS = frozenset(
    """from to cc subject date sent title author name note notes example warning tip source answer
    question summary description usage returns""".split()
)
_FEWEST_TURNS = 4
_LONG_TURN = 5000  # characters


class _Label(NamedTuple):
    name: str
    start: int
    end: int


def _may_speak(name: str) -> bool:
    return name.lower() not in _FIELDS and not labelled(name)


def turns(text: str) -> tuple[list[Section], list[Span]]:
    """Each speaker's turns and the labels' spans, if the text is a transcript."""
    # A search skips quickly to a line end, but tries every character for a line's start.
    found = (_Label(e["name"], e.start(), e.end() - 1) for e in _TURN.finditer("\n" + text))
    labels = [each for each in found if _may_speak(each.name)]
    counts = Counter(each.name for each in labels)
    regular = [count for count in counts.values() if count > 1]
    if len(regular) < 2 or sum(regular) < max(_FEWEST_TURNS, 0.8 * len(labels)):
        return [], []
    capitals = all(name.isupper() for name, _ in counts.most_common(2))  # these leave less doubt
    if len(labels) < len(_PARAGRAPH.findall(text)) / (8 if capitals else 2.5):
        return [], []
    ends = [*(each.start for each in labels[1:]), len(text)]
    edges = [0, labels[0].start, *ends]
    if max(b - a for a, b in pairwise(edges)) > max(_LONG_TURN, len(text) / 3):
        return [], []  # a list of terms, or a quoted exchange, in a longer text
    sections = [
        Section("speaker", label.name, label.end, end)
        for label, end in zip(labels, ends, strict=True)
        if label.end < end
    ]
    return sections, [(label.start, label.end) for label in labels]
