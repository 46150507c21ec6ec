"""Correcting words' senses, one at a time or from an edited CSV."""

import os
from collections.abc import Iterator

from sqlalchemy import Connection, select

from wsddb.db import corrections, schema, searches, senses, words
from wsddb.db.corrections import Change
from wsddb.db.runs import LARGEST_ID
from wsddb.db.words import Result, WordRow
from wsddb.errors import InputError
from wsddb.formats.decoding import read_text, storable
from wsddb.formats.tables import csv_rows
from wsddb.records import Doubt, Scope
from wsddb.runs.models import Models
from wsddb.text.spelling import lemma_form

_CONTEXT = 120
_CHOICES = 5


def doubts(connection: Connection, scope: Scope, limit: int) -> Iterator[Doubt]:
    query = corrections.least_confident(connection, searches.results_in(connection, scope), limit)
    for batch in connection.execute(query.execution_options(**words.STREAMED)).partitions():
        rows = [WordRow._make(each[: len(WordRow._fields)]) for each in batch]
        facts = senses.facts_by_id(connection, (id for row in rows for id in row.ranked()))
        for row, each in zip(rows, batch, strict=True):
            low, high = row.start_char - each.offset, row.end_char - each.offset
            before, after = (
                each.context[max(low - _CONTEXT, 0) : low],
                each.context[high : high + _CONTEXT],
            )
            chosen, *others = (facts[id] for id in list(row.ranked())[:_CHOICES])
            choices = " | ".join(f"{other.name}: {other.gloss}" for other in others)
            sentence = " ".join(f"{before}[{row.text}]{after}".split())
            place = (each.name, row.start_char, each.run_id, each.document_id)
            yield Doubt(
                row.text,
                sentence,
                chosen.name,
                chosen.gloss,
                row.confidence,
                "",
                "",
                choices,
                *place,
            )


def correct(models: Models, scope: Scope, word: str | int, sense: str, note: str | None) -> None:
    store = models.store
    with store.reading() as connection:
        chosen = searches.results_in(connection, scope)
        if len({result.corpus for result in words.results_among(connection, chosen)}) > 1:
            raise InputError(f"Several corpora have a document '{scope.document}'. Add --corpus.")
        found = words.locate(connection, chosen, word, 6)
        if len(found) > 1:
            offsets = ", ".join(str(row.start_char) for _, row in found)
            raise InputError(f"'{word}' occurs more than once there. Give its offset ({offsets}…).")
        change = _change(models, connection, *found[0], sense, note)
    _store(models, [change])


def correct_from_file(models: Models, path: str | os.PathLike[str]) -> int:
    """Apply all of a reviewed CSV's corrections or, if any is wrong, none."""
    remedy = "Edit the CSV that `wsddb review` writes, and keep its columns."
    changes, problems = [], []
    try:
        rows = list(csv_rows(storable(read_text(os.fspath(path))), ["correction"], remedy))
    except InputError as error:
        raise InputError(f"{os.fspath(path)}: {error}") from None
    with models.store.reading() as connection:
        for line, cells in rows:
            try:
                if change := _row_change(models, connection, cells, remedy):
                    changes.append(change)
            except InputError as error:
                problems.append(f"{os.fspath(path)}, line {line}: {error}")
    if problems:
        raise InputError("\n".join([*problems[:10], "No correction was stored."]))
    return _store(models, changes)


def _row_change(
    models: Models, connection: Connection, cells: dict[str, str], remedy: str
) -> Change | None:
    numbers = [cells.get(name, "").strip() for name in ("run", "document_id", "start")]
    if not all(each.isdecimal() and len(each) < 11 and int(each) <= LARGEST_ID for each in numbers):
        raise InputError(f"run, document_id and start must be whole numbers. {remedy}")
    run, document, start = map(int, numbers)
    r = schema.results.c
    ((result, row),) = words.locate(
        connection, select(r.id).where(r.run_id == run, r.document_id == document), start, 1
    )
    note = cells.get("note", "").strip() or None
    if typed := cells["correction"].strip():
        return _change(models, connection, result, row, typed, note)
    # Writing over the method's sense is as natural a way to correct it.
    change = _change(models, connection, result, row, cells.get("sense", "").strip() or "ok", note)
    if change.sense_id == row.sense_id and note:
        raise InputError("it has a note but no correction. Give one, or 'ok', or clear the note.")
    return change if change.sense_id != row.sense_id else None


def _change(
    models: Models,
    connection: Connection,
    result: Result,
    row: WordRow,
    sense: str,
    note: str | None,
) -> Change:
    chosen = _sense_meant(models, connection, row, sense.strip().lower())
    return Change(
        result.document_id, row.start_char, row.end_char, row.text, chosen, note and storable(note)
    )


def _sense_meant(models: Models, connection: Connection, row: WordRow, typed: str) -> int | None:
    if typed in {"ok", "none"}:
        return row.sense_id if typed == "ok" else None
    if typed.isdecimal() and len(typed) < 3:
        typed = f"{row.lemma}.{row.pos}.{typed}"
    named = senses.resolve(connection, typed)
    # The analysis may have had the wrong lemma, or missed a phrase, or seen one that is not there.
    spelled = lemma_form(row.text)
    pieces = {spelled, *spelled.replace("-", "_").split("_")}
    readings = (
        reading.entry // 4 for piece in pieces for reading in models.morphology.readings(piece)
    )
    lemmas = {row.lemma, *(models.lexicon.lemmas[each] for each in readings)}
    members = senses.senses_of_synsets(connection, [named.synset])
    fitting = [each for each in members if each.lemma in lemmas]
    fitting = fitting or [
        each for each in members if each.id == named.sense and lemmas & set(each.lemma.split("_"))
    ]
    if not fitting:
        raise InputError(f"{typed} is not a sense of '{row.text}'. See: wsddb lookup {row.lemma}")
    return min(fitting, key=lambda each: (each.id != named.sense, each.lemma != row.lemma)).id


def _store(models: Models, changes: list[Change]) -> int:
    user = models.store.user
    with models.store.writing() as connection:
        return corrections.add_corrections(connection, changes, user)
