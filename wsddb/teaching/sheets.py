"""Corrections from a sheet that `review` or `find` wrote, and that a person has edited.

A row is placed by its document's name and its own text, never by an id, so a sheet outlives its
run and cannot land on the words of another database.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache, partial
from itertools import chain, pairwise
from typing import Any

from sqlalchemy import Connection

from wsddb.db import corrections, documents
from wsddb.db.corrections import Change
from wsddb.db.decisions import NAME, NONE
from wsddb.db.documents import Version
from wsddb.db.runs import LARGEST_ID
from wsddb.errors import InputError, SeveralError
from wsddb.formats.decoding import storable
from wsddb.formats.edited_sheets import sheet_rows
from wsddb.formats.rows import Row
from wsddb.methods.models import Models
from wsddb.progress import Progress
from wsddb.teaching.corrections import Span, Text, one_document, texts_of, written
from wsddb.teaching.labels import Labeller
from wsddb.text.spelling import lemma_form

_REMEDY = "Edit a sheet that `wsddb review` or `wsddb find` wrote, and keep its columns."
_PROBLEMS_SHOWN = 10
_ROWS_AT_ONCE, _SHORT = 2000, 2000  # the second in tokens
_SAME_SENTENCE = 0.8  # of its words; a spreadsheet may have damaged some
_LETTERS = re.compile(r"[a-z]{3,}")
_NO_SENSE = re.compile(r"\((name|none|unknown|not a noun|not reached)\)")


def correct_from_sheet(
    models: Models, sheet: str | os.PathLike[str] | Iterable[Mapping[str, Any]], progress: Progress
) -> int:
    """Store all of its corrections or, if any is wrong, none. Returns how many were new."""
    if isinstance(sheet, str | os.PathLike):
        rows, where = sheet_rows(sheet, ["correction"], _REMEDY), f"{os.fspath(sheet)}, line"
    else:
        given = (
            {
                key: "" if value is None or value != value else str(value)
                for key, value in row.items()
            }
            for row in sheet
        )
        rows, where = [Row(*each) for each in enumerate(given, 1)], "row"
    changes: dict[int, Change] = {}
    problems = []
    with models.store.reading() as connection:
        reader = _RowReader(models, connection)
        for line, cells in reader.prepared(rows):
            try:
                if change := reader.change(cells):
                    changes[line] = change
            except InputError as error:
                problems.append((line, str(error), error.advice))
    if problems := sorted([*problems, *_conflicts(changes)])[:_PROBLEMS_SHOWN]:
        listed = (InputError(f"{where} {line}: {what}", advice) for line, what, advice in problems)
        raise SeveralError([*listed, InputError("No correction was stored.")])
    distinct = list({change[:3]: change for _, change in sorted(changes.items())}.values())
    with models.store.writing() as connection:
        stored = corrections.add_corrections(
            connection, distinct, models.store.user, from_sheet=True
        )
    if stored.outdated:
        progress.note(
            f"Rows passed over, since a later correction stands there: {stored.outdated:,}."
        )
    if reader.in_old_versions:
        progress.note(
            f"Rows about a text that has since been edited, and so "
            f"no longer counts: {reader.in_old_versions:,}."
        )
    return stored.new


def _conflicts(changes: dict[int, Change]) -> Iterator[tuple[int, str, str]]:
    in_order = sorted(changes.items(), key=lambda each: each[1][:3])
    for (line, one), (other_line, other) in pairwise(in_order):
        overlap = one.document_id == other.document_id and other.start_char < one.end_char
        if overlap and (one[:3], one.label) != (other[:3], other.label):
            yield (
                max(line, other_line),
                f"line {min(line, other_line)} corrects '{one.text}' there in another way. "
                "Keep one of the two.",
                "",
            )


class _RowReader:
    def __init__(self, models: Models, connection: Connection) -> None:
        self._connection, self._labeller = connection, Labeller(models, connection)
        self._versions: dict[str, list[Version]] = {}
        self._short: dict[int, Text] = {}
        self._named = cache(partial(documents.versions_named, connection))
        self._long = lru_cache(4)(lambda id: texts_of(connection, [id])[id])
        self.in_old_versions = 0

    def prepared(self, rows: list[Row]) -> Iterator[Row]:
        """A document's rows together, with many short documents fetched at once."""
        stripped = (
            Row(line, {k: storable(v).strip() for k, v in cells.items()}) for line, cells in rows
        )
        ordered = sorted(stripped, key=_name)
        for first in range(0, len(ordered), _ROWS_AT_ONCE):
            batch = ordered[first : first + _ROWS_AT_ONCE]
            self._versions = documents.versions_by_name(self._connection, set(map(_name, batch)))
            versions = chain.from_iterable(self._versions.values())
            self._short = texts_of(self._connection, (e.id for e in versions if e.tokens < _SHORT))
            yield from batch

    def change(self, cells: Mapping[str, str]) -> Change | None:
        shown, note = cells.get("sense") or NONE, cells.get("note") or None
        typed = cells.get("correction", "").lower()
        if not typed and not self._overwritten(shown.lower(), cells.get("gloss", "")):
            if note:
                raise InputError(
                    "it has a note but no correction. Give one, or 'ok', or clear the note."
                )
            return None
        text, span = self._place(cells)
        spelled = text.content[slice(*span)]
        if typed in {"", "ok"}:
            if "sense" not in cells:
                raise InputError("'ok' confirms the row's sense, and the sheet has no such column.")
            typed = shown
        elif typed.isdecimal() and len(typed) < 3:
            word = (
                f"{lemma_form(spelled)}.n"
                if shown in {NAME, NONE}
                else self._labeller.sense(shown, spelled).name.rpartition(".")[0]
            )
            typed = f"{word}.{typed}"
        change = text.change(span, self._labeller.label(typed, spelled), note)
        return change._replace(
            sheet=_number(cells.get("sheet", "")), sample=cells.get("sample") or None
        )

    def _overwritten(self, sense: str, gloss: str) -> bool:
        """Writing over the sense is as natural a way to correct it. The gloss gives that away."""
        if no_sense := _NO_SENSE.fullmatch(gloss):
            return sense != (NAME if no_sense[1] == NAME else NONE)
        if not gloss or sense in {NAME, NONE}:
            return bool(gloss)
        return _LETTERS.findall(self._labeller.sense(sense).gloss) != _LETTERS.findall(gloss)

    def _place(self, cells: Mapping[str, str]) -> tuple[Text, Span]:
        name, start, word = (
            cells.get("document"),
            _number(cells.get("start", "")),
            cells.get("text"),
        )
        if not name or start is None or not word:
            raise InputError(
                "it needs a document, a start that is a whole number, and a text.", _REMEDY
            )
        versions = self._document(name, cells)
        for version in reversed(versions):
            text: Text = self._short.get(version.id) or self._long(version.id)
            found = written(word).match(text.content, start)
            if found and _in_sentence(text.content, start, cells.get("sentence", "")):
                self.in_old_versions += version != versions[-1]
                return text, found.span()
        raise InputError(
            f"'{name}' does not have '{word}' in that sentence at offset {start}. "
            "Is the sheet from another text or database?"
        )

    def _document(self, name: str, cells: Mapping[str, str]) -> list[Version]:
        corpus, id = cells.get("corpus") or None, _number(cells.get("document_id", ""))
        versions = [each for each in self._versions.get(name, ()) if corpus in {None, each.corpus}]
        versions = versions or self._named(name, corpus)
        # The id only chooses among namesakes, as on a sheet of release 0.1.0, which has no corpus.
        its = {(each.corpus, each.path) for each in versions if each.id == id}
        return one_document([e for e in versions if not its or (e.corpus, e.path) in its], name)


def _name(row: Row) -> str:
    return row.cells.get("document", "")


def _in_sentence(text: str, start: int, sentence: str) -> bool:
    reach = 2 * len(sentence) + 100
    around, listed = (
        text[max(start - reach, 0) : start + reach].lower(),
        _LETTERS.findall(sentence.lower()),
    )
    return sum(word in around for word in listed) >= _SAME_SENTENCE * len(listed)


def _number(cell: str) -> int | None:
    return int(cell) if cell.isdecimal() and len(cell) < 11 and int(cell) <= LARGEST_ID else None
