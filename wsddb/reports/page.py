"""A run as one self-contained HTML page."""

from collections.abc import Iterator
from typing import Any

import orjson
from markupsafe import Markup

from wsddb.db import searches
from wsddb.db.scope import Selection
from wsddb.db.store import Store
from wsddb.records import Run, Scope
from wsddb.reports.passages import glossary, note_on
from wsddb.reports.templates import template
from wsddb.reports.word_rows import documents_with_words
from wsddb.searches.counts import sense_counts
from wsddb.searches.groups import Partition

_PAGE_WORDS = 1500  # the browser lays out one such page at a time, however long the text
_BARS = 15


def html_report(store: Store, run: Run, scope: Scope) -> Iterator[str]:
    with store.reading() as connection:
        selection = Selection(connection, scope)
        commonest = list(sense_counts(selection, Partition(selection), None, False, _BARS))
        supersenses = searches.concept_totals(selection, supersenses=True)
        ranked = sorted(supersenses.items(), key=lambda each: (-each[1], each[0]))[:_BARS]
        noted: set[str] = set()
        yield from template("report.html").generate(
            run=run,
            charts={
                "Commonest senses": [(row.sense, row.occurrences, row.gloss) for row in commonest],
                "Commonest supersenses": [(name, count, "") for name, count in ranked],
            },
            pages=_pages(selection, noted),
            glossary=lambda: _data(glossary(connection, noted)),
        )


def _pages(selection: Selection, noted: set[str]) -> Iterator[tuple[str, Markup]]:
    """Each page's title and its pieces: plain text, or a word and the note on it.

    The senses in the notes are added to `noted`.
    """
    title: list[str] = []
    pieces: list[Any] = []
    for result, document, rows in documents_with_words(selection):
        title.append(result.document)
        pieces.append({"heading": result.document})
        text, position, sentence, page = document.text, 0, 0, 1
        for row in rows:
            gap = text[position : row.start_char]
            if row.sentence != sentence and len(pieces) > (2 if "\n" in gap else 2.6) * _PAGE_WORDS:
                end = gap.rfind("\n") + 1 or gap.find(" ") + 1
                yield _page(title, [*pieces, gap[:end]], noted)
                page += 1
                title, pieces, gap = [f"{result.document} ({page})"], [], gap[end:]
            pieces += (gap, (row.text, note_on(row)))
            position, sentence = row.end_char, row.sentence
        pieces.append(text[position:])
        if len(pieces) > _PAGE_WORDS or page > 1:
            yield _page(title, pieces, noted)
            title, pieces = [], []
    if pieces:
        yield _page(title, pieces, noted)


def _page(title: list[str], pieces: list[Any], noted: set[str]) -> tuple[str, Markup]:
    noted.update([id for piece in pieces if type(piece) is tuple for id, _ in piece[1][-1]])
    return title[0] if len(title) == 1 else f"{title[0]} … {title[-1]}", _data(pieces)


def _data(value: Any) -> Markup:
    """JSON that cannot end the script element it stands in."""
    return Markup(orjson.dumps(value).decode().replace("<", "\\u003c"))
