"""A document with its senses shown."""

import re
from collections.abc import Iterator

from flask import render_template

from wsddb.reports.passages import MarkedWord, Passage
from wsddb.web.site import db, number, required, visit

# The end of a line that was filled to a typewriter's width, which a narrow screen can do without.
_WRAPPED = re.compile(r"^.{55,85}?(\r?\n)(?=\S)", re.MULTILINE)


def read() -> str:
    at = number("at", 0)
    page = db().passage(required("name"), at, corpus=visit().corpus)
    here = [each for each in page.sections if each.start <= max(at, page.start) < each.end]
    return render_template("read.html", page=page, pieces=_pieces(page), at=at, here=here)


def _pieces(page: Passage) -> Iterator[tuple[str, str, MarkedWord | None]]:
    """Plain text, and after it either a word or the end of a wrapped line."""
    text, position = page.text, 0
    spans: dict[tuple[int, int], MarkedWord | None] = {
        (word.start - page.start, word.end - page.start): word for word in page.words
    }
    spans |= dict.fromkeys(each.span(1) for each in _WRAPPED.finditer(text))
    for start, end in sorted(spans):
        if start >= position:  # a phrase may have a line's end inside it
            yield text[position:start], text[start:end], spans[start, end]
            position = end
    yield text[position:], "", None
