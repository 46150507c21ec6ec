"""A document a page at a time, with each word marked by how sure its sense is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection

from wsddb.db import browsing, documents
from wsddb.db.schema import LONGEST_SPAN
from wsddb.db.scope import Selection
from wsddb.db.senses import facts_by_id
from wsddb.db.words import Result, WordRow
from wsddb.documents import Section

PAGE_CHARACTERS = 6000
_REACH = 1000  # how far a page may run on, to end where the text has a break
_BREAKS = [re.compile(each) for each in (r"\n\s*\n", r"[.?!]\S?\s+", r"\s+")]  # the best first
_CONTENTS = 400
_SENSES_NOTED = 4
_UNSURE, _DOUBTFUL = 0.7, 0.4


class Note(NamedTuple):
    """What the reader's card says of a word."""

    mark: str  # "sure", "unsure", "doubtful", "none", "corrected" or "taught"
    confidence: float | None
    reason: str | None
    ranking: list[
        tuple[str, float]
    ]  # keys of the glossary with their scores, the one that stands first


class MarkedWord(NamedTuple):
    start: int
    end: int
    sense: str | None
    note: Note


@dataclass(frozen=True)
class Passage:
    """A page of a document. Offsets are the document's own."""

    corpus: str
    document: str
    metadata: dict[str, str]
    characters: int  # in the whole document
    start: int
    end: int
    text: str
    words: list[MarkedWord]
    glossary: dict[str, tuple[str, str]]  # the name and gloss of each sense in the notes
    sections: list[Section]  # that overlap the page
    contents: list[Section]


def note_on(row: WordRow) -> tuple[Any, ...]:
    """A `Note`'s fields. A report has millions, and plain tuples are far quicker to make."""
    scores, confidence = orjson.loads(row.ranking or "{}"), row.confidence
    if row.decided_by != "method":
        mark = "corrected" if row.decided_by == "correction" else "taught"
        scores = {} if row.sense_id is None else {str(row.sense_id): 0} | scores
    elif not scores:
        mark = "none"
    elif confidence is None:  # such a method is in doubt where its two best scores are equal
        best, *others = scores.values()
        mark = "doubtful" if others[:1] == [best] else "sure"
    else:
        mark = (
            "doubtful" if confidence < _DOUBTFUL else "unsure" if confidence < _UNSURE else "sure"
        )
    return mark, confidence, row.reason, list(scores.items())[:_SENSES_NOTED]


def glossary(connection: Connection, ids: Iterable[str]) -> dict[str, tuple[str, str]]:
    facts = facts_by_id(connection, map(int, ids))
    return {str(id): (each.name, each.gloss) for id, each in facts.items()}


def passage(selection: Selection, result: Result, at: int) -> Passage:
    """The page that holds an offset. Pages meet exactly, and are the same however one arrives."""
    connection, document = selection.connection, result.document_id
    characters = browsing.length_of(connection, document)
    at = max(min(at, characters - 1), 0)
    line = at - at % PAGE_CHARACTERS
    first = max(line - PAGE_CHARACTERS, 0)
    text = browsing.stretch(connection, document, first, line + PAGE_CHARACTERS + 2 * _REACH)

    def page_break(after: int) -> int:
        if not 0 < after < characters - 2 * _REACH:
            return characters if after > 0 else 0
        found = (each.search(text, after - first, after - first + _REACH) for each in _BREAKS)
        cut = next((first + each.end() for each in found if each), after)
        phrases = browsing.words_between(selection, cut - LONGEST_SPAN, cut)
        return max([cut, *(row.end_char for row in phrases)])

    middle = page_break(line)
    start, end = (
        (middle, page_break(line + PAGE_CHARACTERS))
        if middle <= at
        else (page_break(line - PAGE_CHARACTERS), middle)
    )
    notes = {row: Note(*note_on(row)) for row in browsing.words_between(selection, start, end)}
    senses = glossary(connection, (id for n in notes.values() for id, _ in n.ranking))
    words = [
        MarkedWord(*row[1:3], senses[note.ranking[0][0]][0] if note.ranking else None, note)
        for row, note in notes.items()
    ]
    return Passage(
        result.corpus,
        result.document,
        documents.metadata_of(connection, [document])[document],
        characters,
        start,
        end,
        text[start - first : end - first],
        words,
        senses,
        browsing.sections_between(connection, document, start, end),
        browsing.outline(connection, document, _CONTENTS),
    )
