"""What a reader on a screen needs: a part of a text, a page of a list, and what may be done."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, exists, func, select

from wsddb.db import dialects
from wsddb.db.read_only import is_read_only
from wsddb.db.schema import attributes, documents, runs, sections, texts
from wsddb.db.scope import Selection
from wsddb.db.store import Store
from wsddb.db.words import WordRow, words_in
from wsddb.documents import Section


def may_write(store: Store, connection: Connection) -> bool:
    if store.file:
        return not is_read_only(store.file)
    return bool(connection.scalar(select(func.has_any_column_privilege("corrections", "INSERT"))))


def stretch(connection: Connection, document: int, start: int, end: int) -> str:
    """Some of a document's text, which the database cuts out."""
    return str(_of_text(connection, document, func.substr(texts.c.content, start + 1, end - start)))


def length_of(connection: Connection, document: int) -> int:
    return int(_of_text(connection, document, texts.c.characters))


def _of_text(connection: Connection, document: int, column: Any) -> Any:
    query = select(column).join_from(documents, texts).where(documents.c.id == document)
    return connection.scalar(query)


def words_between(selection: Selection, start: int, end: int) -> list[WordRow]:
    """Those that begin there."""
    return list(words_in(selection, lambda w: [w.start_char >= start, w.start_char < end]))


def sections_between(connection: Connection, document: int, start: int, end: int) -> list[Section]:
    """Those that overlap the stretch."""
    return _sections(connection, document, sections.c.start_char < end, sections.c.end_char > start)


def outline(connection: Connection, document: int, most: int) -> list[Section]:
    """The sections of each key that has few enough for a table of contents."""
    e = sections.alias().c
    keys = select(e.key).where(e.document_id == document).group_by(e.key)
    return _sections(connection, document, sections.c.key.in_(keys.having(func.count() <= most)))


def _sections(connection: Connection, document: int, *conditions: Any) -> list[Section]:
    e = sections.c
    query = select(e.key, e.name, e.start_char, e.end_char)
    query = query.where(e.document_id == document, *conditions)
    return list(map(Section._make, connection.execute(query.order_by(e.start_char, e.key))))


def tokens_of(connection: Connection, ids: list[int]) -> dict[int, int]:
    """By document."""
    d = documents.c
    query = select(d.id, d.tokens).where(dialects.among(connection, d.id, ids))
    return dict(connection.execute(query).all())


def filing_mark(connection: Connection) -> tuple[Any, ...]:
    """It changes with the documents and their metadata, which only a run or a deletion alters."""
    marks = select(func.max(runs.c.id)), select(func.count()).select_from(documents)
    return tuple(connection.execute(select(*(each.scalar_subquery() for each in marks))).one())


def described_by(
    connection: Connection, corpus: int | None, most: int
) -> Iterator[tuple[str, list[str]]]:
    """The keys of the documents' metadata and sections, each with up to `most` of its values."""
    d, later = documents.c, documents.alias().c
    replaced = exists().where(
        later.path == d.path, later.corpus_id + 0 == d.corpus_id, later.version > d.version
    )
    current = select(d.id).where(~d.removed, ~replaced)
    here = [] if corpus is None else [d.corpus_id == corpus]
    ids = connection.scalars(current.where(*here)).all()
    for table, value in ((attributes, attributes.c.value), (sections, sections.c.name)):
        inside = dialects.among(connection, table.c.document_id, ids)
        for key in connection.scalars(select(table.c.key).where(inside).distinct()).all():
            values = select(value).where(table.c.key == key, inside).distinct().limit(most)
            yield key, list(connection.scalars(values))
