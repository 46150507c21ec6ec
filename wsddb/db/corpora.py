"""Corpora: their methods, who may teach them, and deleting them."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from wsddb.db import dialects
from wsddb.db.schema import (
    adopted_runs,
    corpora,
    corrections,
    documents,
    results,
    rules,
    runs,
    teachers,
    texts,
)
from wsddb.errors import InputError
from wsddb.records import Corpus, Run


class CorpusRow(NamedTuple):
    id: int
    name: str
    owner: str
    method: str
    parameters: str


def look_for(connection: Connection, name: str) -> CorpusRow | None:
    query = select(*corpora.c[CorpusRow._fields]).where(corpora.c.name == name)
    return next(map(CorpusRow._make, connection.execute(query)), None)


def find_corpus(connection: Connection, name: str) -> CorpusRow:
    if found := look_for(connection, name):
        return found
    raise InputError(f"There is no corpus '{name}'.", "To see them all, run: wsddb list corpora")


def lock_documents(connection: Connection, name: str) -> None:
    """One at a time: runs that add the same documents in different orders would deadlock."""
    key = zlib.crc32(name.encode()) >> 1  # by name, as the corpus may not exist yet
    dialects.lock(connection, dialects.DOCUMENTS_LOCK, key, what=f"the corpus '{name}'")


def ensure_corpus(
    connection: Connection, name: str, user: str, method: str, parameters: str
) -> CorpusRow:
    """This takes the corpus's lock. A new one gets the method."""
    lock_documents(connection, name)
    if not look_for(connection, name):
        described = {"method": method, "parameters": parameters}
        connection.execute(insert(corpora).values(name=name, owner=user, **described))
    return find_corpus(connection, name)


def all_corpora(connection: Connection) -> Iterator[Corpus]:
    c, d = corpora.c, documents.c
    named = select(func.count(d.path.distinct())).where(d.corpus_id == c.id, ~d.removed)
    run = select(func.count()).where(runs.c.corpus_id == c.id)
    counts = (named.scalar_subquery(), run.scalar_subquery())
    query = select(c.name, *counts, c.owner, c.created_at, c.method, c.parameters)
    return map(Corpus._make, connection.execute(query.order_by(c.name)))


def require_owner(connection: Connection, corpus: CorpusRow, action: str) -> None:
    """Row security would silently touch nothing, which is no answer to give a user."""
    if not dialects.acts_for(connection, corpus.owner):
        raise InputError(f"The corpus '{corpus.name}' is {corpus.owner}'s. Only they can {action}.")


def adopt(connection: Connection, run: Run) -> None:
    """Make the run's method its corpus's, and count all the finished runs of that method."""
    lock_documents(connection, run.corpus)
    corpus, u = find_corpus(connection, run.corpus), runs.c
    require_owner(connection, corpus, "choose its method")
    described = {"method": run.method, "parameters": run.parameters}
    connection.execute(update(corpora).where(corpora.c.id == corpus.id).values(described))
    inside = select(u.id).where(u.corpus_id == corpus.id)
    connection.execute(delete(adopted_runs).where(adopted_runs.c.run_id.in_(inside)))
    alike = inside.filter_by(**described).where(u.finished_at.is_not(None))
    connection.execute(insert(adopted_runs).from_select(["run_id"], alike))


def teachers_of(connection: Connection, corpus: CorpusRow) -> set[str]:
    others = connection.scalars(select(teachers.c.role).where(teachers.c.corpus_id == corpus.id))
    return {corpus.owner, *others}


def set_teacher(connection: Connection, corpus: CorpusRow, role: str, allowed: bool) -> None:
    require_owner(connection, corpus, "say who may make its rules")
    connection.execute(delete(teachers).filter_by(corpus_id=corpus.id, role=role))
    if allowed:
        connection.execute(insert(teachers).values(corpus_id=corpus.id, role=role))


def delete_corpus(connection: Connection, name: str) -> None:
    lock_documents(connection, name)
    corpus = find_corpus(connection, name)
    require_owner(connection, corpus, "delete it")
    inside = documents.c.corpus_id == corpus.id
    owners = [select(each.c.owner).where(each.c.corpus_id == corpus.id) for each in (runs, rules)]
    _require_sole_work(connection, f"The corpus '{name}'", inside, *owners)
    connection.execute(delete(runs).where(runs.c.corpus_id == corpus.id))
    _delete_documents(connection, inside)
    connection.execute(delete(corpora).where(corpora.c.id == corpus.id))


def delete_documents(connection: Connection, what: str, chosen: ColumnElement[bool]) -> None:
    """With their results and corrections."""
    _require_sole_work(connection, what, chosen)
    _delete_documents(connection, chosen)


def _require_sole_work(
    connection: Connection, what: str, chosen: ColumnElement[bool], *more: dialects.Query
) -> None:
    if dialects.owns_database(connection):
        return
    ids = select(documents.c.id).where(chosen)
    owners = (
        select(documents.c.owner)
        .where(chosen)
        .union(
            select(corrections.c.owner).where(corrections.c.document_id.in_(ids)),
            select(runs.c.owner).join(results).where(results.c.document_id.in_(ids)),
            *more,
        )
    )
    if others := sorted(set(connection.scalars(owners)) - {dialects.current_user(connection)}):
        raise InputError(
            f"{what} holds work by {', '.join(others)}, so only the database's owner can delete it."
        )


def _delete_documents(connection: Connection, chosen: ColumnElement[bool]) -> None:
    connection.execute(delete(documents).where(chosen))
    connection.execute(delete(texts).where(~exists().where(documents.c.text_id == texts.c.id)))
