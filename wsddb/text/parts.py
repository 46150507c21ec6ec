"""Cutting a long document into parts, so that memory does not grow with its length."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from wsddb.documents import Annotation, Document

# The places to cut, best first. Each pattern's greedy start finds the last such place.
_CUTS = [
    re.compile(f".*{place}", re.DOTALL)
    for place in (r"(?:\n[ \t\r]*\n|\r[ \t]*\r)", r"[.!?][\"'”’]?\s", r"\s")
]
_ON_A_LINE = re.compile(r"[^\r\n]+")


class Part(NamedTuple):
    offset: int  # in the document
    text: str
    annotation: Annotation | None  # with offsets in the part


def parts(document: Document, size: int) -> Iterator[Part]:
    """Of about `size` characters. At least one, also for an empty document."""
    if document.skipped:
        document = replace(document, text=_blanked(document.text, document.skipped))
    text, start = document.text, 0
    while True:
        end = len(text) if len(text) - start <= size * 1.2 else _cut(document, start, size)
        yield Part(start, text[start:end], _slice(document.annotation, start, end))
        if end == len(text):
            return
        start = end


def stretch(part: Part, start: int, end: int) -> Part:
    return Part(part.offset + start, part.text[start:end], _slice(part.annotation, start, end))


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """The text with spaces in the spans. Line ends stay, and so do paragraphs and offsets."""
    pieces: list[str] = []
    at = 0
    for start, end in sorted(spans):
        start, end = max(start, at), max(end, start, at)
        pieces += (text[at:start], _ON_A_LINE.sub(lambda line: " " * len(line[0]), text[start:end]))
        at = end
    return "".join(pieces) + text[at:]


def _cut(document: Document, start: int, size: int) -> int:
    limit = start + size
    if annotation := document.annotation:
        for starts in (annotation.sentences, [token.start for token in annotation.tokens]):
            before = bisect_right(starts, limit)
            if before and starts[before - 1] > start:
                return starts[before - 1]
    places = (cut.match(document.text, start + size // 2, limit) for cut in _CUTS)
    return next((place.end() for place in places if place), limit)


def _slice(annotation: Annotation | None, start: int, end: int) -> Annotation | None:
    if annotation is None:
        return None
    first, last = (bisect_left(annotation.tokens, at, key=lambda t: t.start) for at in (start, end))
    tokens = annotation.tokens[first:last]
    if start:
        tokens = [t._replace(start=t.start - start, end=t.end - start) for t in tokens]
    return Annotation([at - start for at in annotation.sentences if start <= at < end], tokens)
