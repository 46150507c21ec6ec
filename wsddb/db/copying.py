"""Copying a whole database, in either direction between SQLite and PostgreSQL."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Table, select

from wsddb.db import connections, dialects, migrate, schema
from wsddb.db.store import Store
from wsddb.errors import DatabaseError
from wsddb.progress import Progress

_LARGE_ROWS = {"texts", "documents", "model_arrays"}


def copy_database(source: Store, target: Store, progress: Progress) -> None:
    """One moment of the source, committed whole. The target must have nothing in it."""
    if source.address == target.address:
        raise DatabaseError("The source and the target are the same database. Name another.")
    tables = schema.metadata.sorted_tables
    with source.reading() as reader, target.changing_schema() as writer:
        if target.revision_in(writer) != schema.REVISIONS[-1]:
            migrate.upgrade(writer)
        if any(writer.scalar(select(1).select_from(table).limit(1)) for table in tables):
            raise DatabaseError(
                f"{target.address} already holds data. Copy into a new, empty database."
            )
        for done, table in enumerate(tables):
            progress.step("Copying tables", done, len(tables))
            dialects.insert_rows(writer, table, ", ".join(table.c.keys()), _rows(reader, table))
        connections.require_unchanged(reader)  # before the target commits
        dialects.restart_numbering(writer)
        dialects.analyse(writer, tables)


def _rows(connection: Connection, table: Table) -> Iterator[Any]:
    query = select(table).execution_options(yield_per=8 if table.name in _LARGE_ROWS else 10_000)
    rows = connection.execute(query)
    if any(isinstance(column.type, schema.UtcTime) for column in table.c):
        return (tuple(map(_portable, row)) for row in rows)
    return map(tuple, rows)


def _portable(value: Any) -> Any:
    """A time in UTC, written as SQLite keeps it. PostgreSQL's sessions are set to UTC."""
    return value.replace(tzinfo=None).isoformat(" ") if isinstance(value, datetime) else value
