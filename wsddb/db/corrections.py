"""People's corrections, which are only ever added to."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, exists, func, select, tuple_

from wsddb.db import dialects
from wsddb.db.runs import LARGEST_ID
from wsddb.db.schema import (
    corrected_words,
    correction_history,
    corrections,
    documents,
    results,
    sentences,
    words,
)
from wsddb.db.words import STREAMED
from wsddb.records import Correction


class Change(NamedTuple):
    document_id: int
    start_char: int
    end_char: int
    text: str
    sense_id: int | None
    note: str | None


def _same_text(one: Any, other: Any) -> Any:
    """Versions of a document that differ only in metadata share their corrections."""
    return (
        (one.c.path == other.c.path)
        & (one.c.corpus_id == other.c.corpus_id)
        & (one.c.text_id == other.c.text_id)
    )


def add_corrections(connection: Connection, changes: Sequence[Change], user: str) -> int:
    """Store those changes that do not repeat the user's last word on the matter; count them."""
    k, version = corrections.c, documents.alias()
    query = (
        select(documents.c.id, k.start_char, k.sense_id, k.note)
        .join_from(documents, version, _same_text(documents, version))
        .join(corrections, k.document_id == version.c.id)
        .where(
            dialects.among(connection, documents.c.id, {each.document_id for each in changes}),
            k.owner == user,
        )
        .order_by(k.id)
    )
    latest = {row[:2]: row[2:] for row in connection.execute(query)}
    new = [(*each, user) for each in changes if latest.get(each[:2]) != each[4:]]
    dialects.insert_rows(connection, corrections, ", ".join([*Change._fields, "owner"]), new)
    return len(new)


def least_confident(
    connection: Connection, chosen: Select[int], limit: int
) -> Select[*tuple[Any, ...]]:
    """The words with a sense that nobody has corrected, least confident first."""
    w, version = words.c, documents.alias()
    corrected = exists().where(
        _same_text(documents, version),
        corrections.c.document_id == version.c.id,
        corrections.c.start_char == w.start_char,
    )
    order = (w.confidence.nulls_last(), w.score, w.result_id, w.start_char)
    # Only so many of the least confident can have been corrected, so the rest need no look.
    enough = limit + connection.execute(select(func.count()).select_from(corrections)).scalar_one()
    doubtful = (
        select(w.result_id, w.start_char)
        .where(w.result_id.in_(chosen), (w.sense_id + 0).is_not(None))
        .order_by(*order)
        .limit(min(enough, LARGEST_ID))
        .subquery()
    )
    same = (w.result_id == doubtful.c.result_id) & (w.start_char == doubtful.c.start_char)
    return (
        select(words, documents.c.name, results.c.run_id, results.c.document_id)
        .add_columns(sentences.c.text.label("context"), sentences.c.start_char.label("offset"))
        .select_from(doubtful.join(words, same).join(results).join(documents))
        .join(
            sentences, (sentences.c.result_id == w.result_id) & (sentences.c.number == w.sentence)
        )
        .where(~corrected)
        .order_by(*order)
        .limit(limit)
    )


def history(connection: Connection, corpus: str | None, *, disputed: bool) -> Iterator[Correction]:
    h = correction_history.c
    query = select(h.corpus, h.document, h.start_char, h.text, h.sense_key, h.synset, h.author)
    query = query.add_columns(h.made_at, h.note, h.superseded)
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
