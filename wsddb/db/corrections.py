"""People's corrections, which are only ever added to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select, tuple_

from wsddb.db import decisions, dialects, schema
from wsddb.db.decisions import Label, same_text
from wsddb.db.dialects import STREAMED, among
from wsddb.db.schema import (
    LONGEST_SPAN,
    corrected_words,
    correction_history,
    corrections,
    documents,
    standing_decisions,
)
from wsddb.records import Correction


class Change(NamedTuple):
    document_id: int
    start_char: int
    end_char: int
    text: str
    position: int
    label: Label
    note: str | None = None
    sheet: int | None = None  # where it comes from a sheet that says how old it is
    sample: str | None = None


class Stored(NamedTuple):
    new: int
    outdated: int  # rows of a sheet, where a later correction stands


def latest_correction(connection: Connection) -> int:
    return connection.scalar(select(func.max(corrections.c.id))) or 0


def add_corrections(
    connection: Connection, changes: Sequence[Change], user: str, *, from_sheet: bool
) -> Stored:
    """Store those that say something new, and carry them out."""
    d, k, version = documents.c, corrections.c, documents.alias()
    chosen = among(connection, d.id, {each.document_id for each in changes})
    for corpus in sorted(connection.scalars(select(d.corpus_id).where(chosen).distinct())):
        decisions.lock_decisions(connection, corpus)
    query = (
        select(d.id.label("document"), corrections)
        .join_from(documents, version, same_text(documents, version))
        .join(corrections, k.document_id == version.c.id)
        .where(chosen)
    )
    nearby = defaultdict(list)
    for row in connection.execute(query):
        nearby[row.document, row.start_char // LONGEST_SPAN].append(row)
    new, outdated = [], 0
    for change in changes:
        block = change.start_char // LONGEST_SPAN
        rows = (row for near in (-1, 0, 1) for row in nearby[change.document_id, block + near])
        earlier = [
            r for r in rows if r.start_char < change.end_char and r.end_char > change.start_char
        ]
        earlier.sort(key=lambda row: row.id)
        if earlier and earlier[-1].owner == user and _says(earlier[-1], change):
            continue
        if from_sheet and _is_outdated(change, earlier, user):
            outdated += 1
        else:
            new.append((*change[:5], *change.label, *change[6:], user))
    before = latest_correction(connection)
    columns = [*Change._fields[:5], *Label._fields, *Change._fields[6:], "owner"]
    dialects.insert_rows(connection, corrections, ", ".join(columns), new)
    if new:
        decisions.carry_out_corrections(connection, after=before)
    return Stored(len(new), outdated)


def _says(row: Any, change: Change) -> bool:
    said = (row.start_char, row.end_char, row.sense_id, row.reason, row.note)
    same = said == (change.start_char, change.end_char, *change.label[2:], change.note)
    return same and change.sample in {None, row.sample}


def _is_outdated(change: Change, earlier: list[Any], user: str) -> bool:
    """The user has stored the row before, or has since corrected the word elsewhere.

    Or a colleague has stored it, and thought better of it: the sheet is then theirs, and old.
    """
    since = [row for row in earlier if row.id > (change.sheet or 0)]
    if change.sheet is not None and any(r.owner == user and r.sheet != change.sheet for r in since):
        return True
    last = {row.owner: row for row in since}
    return any(
        row.owner == user or (row.sheet == change.sheet and not _says(last[row.owner], change))
        for row in since
        if _says(row, change)
    )


def standing_at(connection: Connection, result: int, start: int) -> tuple[str, str | None]:
    """The author and the note of the correction that decides a word."""
    k, s = corrections.c, standing_decisions.c
    decides = select(s.correction_id).where(s.result_id == result, s.start_char == start)
    author, note = connection.execute(select(k.owner, k.note).where(k.id.in_(decides))).one()
    return author, note


def history(connection: Connection, corpus: str | None, *, disputed: bool) -> Iterator[Correction]:
    h = correction_history.c
    query = select(h.corpus, h.document, h.start_char, h.text, h.sense_key, h.synset, h.author)
    query = query.add_columns(h.made_at, h.note, h.superseded, h.sense, h.reason, h.end_char)
    if corpus is not None:
        query = query.where(h.corpus == corpus)
    if disputed:
        place = ("corpus", "path", "text_id", "start_char")
        disputes = select(*corrected_words.c[place]).where(corrected_words.c.disputed)
        query = query.where(tuple_(*h[place]).in_(disputes), ~h.superseded).order_by(*h[place])
    return map(
        Correction._make,
        connection.execute(query.order_by(h.correction_id).execution_options(**STREAMED)),
    )


def undisputed(connection: Connection, corpus: str | None) -> list[tuple[int, int, int]]:
    """(document, start, sense) for each word on whose sense its correctors agree."""
    k, x = corrections.c, corrected_words.c
    query = (
        select(k.document_id, k.start_char, k.sense_id)
        .join_from(corrected_words, corrections, k.id == x.correction_id)
        .where(
            ~x.disputed, k.sense_id.is_not(None), *([] if corpus is None else [x.corpus == corpus])
        )
    )
    return [
        (document, start, sense)
        for document, start, sense in connection.execute(query.order_by(k.id))
    ]


def latest_sample(
    connection: Connection, word: str, corpus: str | None
) -> tuple[str | None, set[tuple[int, int]]]:
    """The name of a word's last judged sample, and its lines as a result and a start."""
    h, x = correction_history.c, schema.decisions.c
    here = [] if corpus is None else [h.corpus == corpus]
    named = select(h.sample).where(h.sample.startswith(f"{word}:", autoescape=True), *here)
    name = connection.scalar(named.order_by(h.correction_id.desc()).limit(1))
    judged = select(h.correction_id).where(h.sample == name, *here)
    places = select(x.result_id, x.start_char).where(x.correction_id.in_(judged))
    return name, {
        (result, start) for result, start in connection.execute(places)
    } if name else set()
