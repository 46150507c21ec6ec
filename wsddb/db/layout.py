"""The sizes, names, metadata and sections of the documents in a selection."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import select

from wsddb.db.dialects import among
from wsddb.db.schema import attributes, corpora, documents, results, sections
from wsddb.db.scope import Selection


class Stretch(NamedTuple):
    key: str
    name: str
    position: int  # of its first token, from 1
    tokens: int
    start_char: int
    end_char: int


def tokens_of(selection: Selection) -> dict[int, int]:
    """By result, as are the others here."""
    query = select(results.c.id, documents.c.tokens).join_from(results, documents)
    query = query.where(selection.has_result(results.c.id)).order_by(results.c.id)
    return dict(selection.connection.execute(query).all())


def names_of(selection: Selection) -> dict[int, tuple[str, str]]:
    """The corpus's and the document's."""
    query = select(results.c.id, corpora.c.name, documents.c.name)
    query = query.select_from(results.join(documents).join(corpora))
    rows = selection.connection.execute(query.where(selection.has_result(results.c.id)))
    return {id: (corpus, name) for id, corpus, name in rows.all()}


def metadata_of(selection: Selection, keys: Iterable[str] | None) -> dict[int, dict[str, str]]:
    """With these keys, or with all."""
    a, r = attributes.c, results.c
    query = select(r.id, a.key, a.value).where(a.document_id == r.document_id)
    if keys is not None:
        query = query.where(among(selection.connection, a.key, keys))
    found: dict[int, dict[str, str]] = {}
    rows = selection.connection.execute(query.where(selection.has_result(r.id)))
    for id, key, value in rows.all():
        found.setdefault(id, {})[key] = value
    return found


def sections_of(selection: Selection, keys: Iterable[str] | None) -> dict[int, list[Stretch]]:
    """With these keys, or with all, in the order of the text."""
    e, r = sections.c, results.c
    query = select(r.id, *e[Stretch._fields]).where(e.document_id == r.document_id)
    if keys is not None:
        query = query.where(among(selection.connection, e.key, keys))
    query = query.where(selection.has_result(r.id)).order_by(r.id, e.start_char)
    found: dict[int, list[Stretch]] = {}
    for id, *rest in selection.connection.execute(query):
        found.setdefault(id, []).append(Stretch(*rest))
    return found
