"""A document with its senses shown."""

from collections.abc import Iterator

from flask import render_template

from wsddb.reports.passages import MarkedWord, Passage
from wsddb.web.site import db, number, required, visit


def read() -> str:
    at = number("at", 0)
    page = db().passage(required("name"), at, corpus=visit().corpus)
    here = [each for each in page.sections if each.start <= max(at, page.start) < each.end]
    return render_template("read.html", page=page, pieces=_pieces(page), at=at, here=here)


def _pieces(page: Passage) -> Iterator[tuple[str, MarkedWord | None]]:
    """The text cut at the words, each with its word if it is one."""
    text, position = page.text, 0
    for word in page.words:
        start, end = max(word.start - page.start, position), word.end - page.start
        yield text[position:start], None
        yield text[start:end], word
        position = max(end, position)
    yield text[position:], None
