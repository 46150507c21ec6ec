"""Correcting one word, or any span of a document."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property

from sqlalchemy import Connection

from wsddb.arrays import Array
from wsddb.counting import token_starts
from wsddb.db import corrections, documents, words
from wsddb.db.corrections import Change
from wsddb.db.decisions import NAME, NONE, Label
from wsddb.db.documents import Version
from wsddb.db.schema import LONGEST_SPAN
from wsddb.db.scope import Selection
from wsddb.db.words import WordRow
from wsddb.documents import Document
from wsddb.errors import InputError
from wsddb.formats.decoding import storable
from wsddb.methods.models import Models
from wsddb.records import Scope
from wsddb.teaching.labels import Labeller
from wsddb.text.spelling import lemma_form

Span = tuple[int, int]

_WORD = re.compile(r"[^\W_]+")
_OFFSETS_SHOWN = 6
_COUNTED_IN_A_LOOKUP = 10_000  # characters whose tokens take about as long as one query


def written(words: str, ending: str = "") -> re.Pattern[str]:
    """Whole words, in any case and across any white space. A clitic such as "'s" may follow."""
    spaced = r"\s+".join(map(re.escape, words.split()))
    opening = r"(?<![^\W_])" * words[:1].isalnum()
    return re.compile(rf"{opening}{spaced}{ending}(?:(?![^\W_])|(?=n['’]t))", re.IGNORECASE)


class Text:
    """A version of a document, to make corrections in."""

    def __init__(self, connection: Connection, id: int, document: Document) -> None:
        self.id, self._document, self.content = id, document, document.text
        self._connection, self._lookups = connection, len(self.content) // _COUNTED_IN_A_LOOKUP

    @cached_property
    def _tokens(self) -> Array:
        return token_starts(self.content, self._document.skipped)

    def _position(self, start: int) -> int:
        """A stored word knows its own, so a few corrections need not count a novel's tokens."""
        self._lookups -= 1
        stored = self._lookups >= 0 and words.position_at(self._connection, self.id, start)
        return stored or bisect_right(self._tokens, start)

    def is_read(self, span: Span) -> bool:
        return not any(start < span[1] and span[0] < end for start, end in self._document.skipped)

    def change(self, span: Span, label: Label, note: str | None) -> Change:
        start, end = span
        if not 0 <= start < end <= len(self.content) or end - start > LONGEST_SPAN:
            raise InputError(f"A correction covers 1 to {LONGEST_SPAN} characters of its document.")
        if not self.content[start:end].strip() or not self.is_read(span):
            raise InputError(f"Offset {start} is not among the author's words.")
        place = (self.id, start, end, self.content[start:end], self._position(start))
        return Change(*place, label, storable(note) if note else None)


def texts_of(connection: Connection, ids: Iterable[int]) -> dict[int, Text]:
    return {
        id: Text(connection, id, each)
        for id, each in documents.documents_by_id(connection, ids).items()
    }


def one_document(versions: list[Version], name: str) -> list[Version]:
    documents.require_one_corpus(versions, name)
    if len({each.path for each in versions}) > 1:
        raise InputError(
            f"'{name}' holds several documents. Name one, such as '{versions[0].name}'."
        )
    return versions


def correct(
    models: Models, scope: Scope, word: str | int | Span, sense: str, note: str | None
) -> None:
    store, name = models.store, str(scope.document)
    with store.reading() as connection:
        versions = one_document(documents.versions_named(connection, name, scope.corpus), name)
        selection = Selection(connection, scope)
        counted = next(words.results_of(connection, selection.result_ids), None)
        (text,) = texts_of(
            connection, [counted.document_id if counted else versions[-1].id]
        ).values()
        span = word if isinstance(word, tuple) else _span_of(selection, text, word)
        there = words.locate(selection, span[0], 1)
        row = next((each for each in there if (each.start_char, each.end_char) == span), None)
        spelled = text.content[max(span[0], 0) : span[1]]
        change = text.change(
            span, label_typed(Labeller(models, connection), sense, spelled, row), note
        )
    with store.writing() as connection:
        corrections.add_corrections(connection, [change], store.user, from_sheet=False)


def _span_of(selection: Selection, text: Text, word: str | int) -> Span:
    """The analysis's word if there is one; else the text's, which it missed or cut otherwise."""
    spans: Iterable[Span] = [row[1:3] for row in words.locate(selection, word, _OFFSETS_SHOWN)]
    if isinstance(word, int):
        nearby = _WORD.finditer(
            text.content,
            max(min(word, len(text.content)) - LONGEST_SPAN, 0),
            min(max(word, 0), len(text.content)) + LONGEST_SPAN,
        )
        spans = spans or [each.span() for each in nearby if each.start() <= word < each.end()]
    elif word.strip():
        spans = spans or filter(
            text.is_read, map(re.Match.span, written(word).finditer(text.content))
        )
    found = list(spans)
    if not found:
        raise words.not_found(word)
    if len(found) > 1:
        offsets = ", ".join(str(start) for start, _ in found[:_OFFSETS_SHOWN])
        raise InputError(f"'{word}' occurs more than once there. Give its offset ({offsets}…).")
    return found[0]


def label_typed(labeller: Labeller, typed: str, text: str, row: WordRow | None) -> Label:
    """Besides a sense: "ok" for what the word is now, or the number of another of its senses."""
    typed = typed.strip().lower()
    if typed == "ok":
        if row and row.sense_id is not None:
            return Label(row.lemma, row.pos, row.sense_id, None)
        return labeller.label(NAME if row and row.reason == NAME else NONE, text)
    if typed.isdecimal() and len(typed) < 3:
        typed = f"{row.lemma}.{row.pos}.{typed}" if row else f"{lemma_form(text)}.n.{typed}"
    return labeller.label(typed, text)
