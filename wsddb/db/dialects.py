"""Everything that SQLite and PostgreSQL do differently."""

import getpass
import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    Table,
    any_,
    create_engine,
    event,
    func,
    literal,
    select,
    text,
)

from wsddb.db import schema
from wsddb.errors import InputError, missing_extra

# A first load holds SQLite's one write lock for about a minute, and others wait their turn.
_SQLITE_WAIT_SECONDS = 900

# Advisory lock numbers; any that other programs are unlikely to use would do.
SCHEMA_LOCK, DOCUMENTS_LOCK = 0x77736401, 0x77736402


def is_sqlite(connection: Connection | Engine) -> bool:
    return connection.dialect.name == "sqlite"


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def make_engine(url: URL) -> Engine:
    if url.get_backend_name() == "sqlite":
        waiting = {"timeout": _SQLITE_WAIT_SECONDS, "isolation_level": None}
        engine = create_engine(url, connect_args=waiting, max_overflow=-1)
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    try:
        engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": 10, "client_encoding": "utf8", **url.query},
            pool_pre_ping=True,
            max_overflow=-1,
        )
    except ImportError:
        raise missing_extra("postgres", "A PostgreSQL database") from None
    event.listen(engine, "connect", _prepare_postgresql)
    return engine


def _prepare_sqlite(driver: sqlite3.Connection, _: object) -> None:
    driver.execute("PRAGMA foreign_keys = ON")
    driver.execute("PRAGMA cache_size = -48000")
    driver.execute("PRAGMA journal_size_limit = 64000000")


def _prepare_postgresql(driver: Any, _: object) -> None:
    # Compiling a query takes longer than any of ours runs.
    driver.execute("SET jit = off; SET work_mem = '32MB'; SET timezone = 'UTC'")
    driver.commit()


def begin(connection: Connection, *, write: bool) -> None:
    """Start a transaction. A reader sees one moment; a SQLite writer takes the lock up front."""
    if is_sqlite(connection):
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
    elif not write:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")


def lock(connection: Connection, number: int) -> None:
    """Keep others who ask for this lock waiting until the transaction ends."""
    if not is_sqlite(connection):  # a SQLite writer is alone already
        connection.execute(select(func.pg_advisory_xact_lock(number)))


def prepare_for_schema(connection: Connection) -> None:
    """Settings that SQLite takes only outside a transaction, ahead of a migration or a load."""
    if not is_sqlite(connection):
        return
    driver: Any = connection.connection.driver_connection
    driver.execute("PRAGMA page_size = 16384")
    # Alembic rebuilds a table by dropping it, which would cascade to its children.
    driver.execute("PRAGMA foreign_keys = OFF")
    connection.detach()  # so that no later work gets this connection
    deadline = time.monotonic() + _SQLITE_WAIT_SECONDS
    while True:
        try:
            driver.execute("PRAGMA journal_mode = WAL")  # readers are never blocked
            return
        except sqlite3.OperationalError as error:
            # This pragma does not wait for other processes as statements do.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def current_user(connection: Connection) -> str:
    if is_sqlite(connection):
        try:
            return getpass.getuser()
        except (KeyError, OSError):  # as in a container
            raise InputError("This account has no name to record. Set the variable USER.") from None
    return str(connection.scalar(select(func.current_user())))


def owns_database(connection: Connection) -> bool:
    """Whether row security leaves this user alone, as it does whoever has a SQLite file."""
    return is_sqlite(connection) or not connection.scalar(
        select(text("row_security_active('runs')"))
    )


def table_names(connection: Connection) -> set[str]:
    if is_sqlite(connection):
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
    else:
        query = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
    return set(connection.exec_driver_sql(query).scalars())


def among(
    connection: Connection, column: ColumnElement[Any], values: Iterable[int] | Iterable[str]
) -> ColumnElement[bool]:
    """`column IN values` as one bound value, since both databases limit their number."""
    if is_sqlite(connection):
        listed = func.json_each(json.dumps(list(values))).table_valued("value")
        return column.in_(select(listed.c.value))
    from sqlalchemy.dialects.postgresql import ARRAY  # slow to import, so not for SQLite

    return column == any_(literal(list(values), ARRAY(column.type)))


def insert_rows(
    connection: Connection, table: Table, columns: str, rows: Iterable[Sequence[Any]]
) -> None:
    """Insert many rows by the driver's quickest way. `columns` is a list as SQL writes it."""
    driver: Any = connection.connection.dbapi_connection
    cursor = driver.cursor()
    if is_sqlite(connection):
        marks = ", ".join("?" * (columns.count(",") + 1))
        cursor.executemany(f"INSERT INTO {table.name} ({columns}) VALUES ({marks})", rows)
        return
    # COPY is refused where row security applies, so such rows go by way of a temporary table.
    cursor.execute("SELECT row_security_active(%s::text)", [table.name])
    (guarded,) = cursor.fetchone()
    target = "pg_temp.incoming" if guarded else table.name
    if guarded:
        cursor.execute(f"CREATE TABLE {target} AS SELECT {columns} FROM {table.name} LIMIT 0")
    with cursor.copy(f"COPY {target} ({columns}) FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
    if guarded:
        cursor.execute(f"INSERT INTO {table.name} ({columns}) SELECT * FROM {target}")
        cursor.execute(f"DROP TABLE {target}")


def read_arrays(connection: Connection, model: str) -> Iterator[tuple[str, str, str, bytes]]:
    """A model's rows of `model_arrays`. PostgreSQL's text protocol would double their size."""
    driver: Any = connection.connection.dbapi_connection
    query = "SELECT name, dtype, shape, data FROM model_arrays WHERE model = "
    if is_sqlite(connection):
        yield from driver.execute(query + "?", [model])
    else:
        yield from driver.cursor(binary=True).stream(query + "%s", [model])


def analyse(connection: Connection, tables: Iterable[Table]) -> None:
    """Tell PostgreSQL's planner what the tables hold; it otherwise waits for autovacuum."""
    if not is_sqlite(connection):
        # For a role that does not own a table, this skips it.
        names = ", ".join(table.name for table in tables)
        connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {names}")


def restart_numbering(connection: Connection) -> None:
    """Make new ids follow those that were copied in. SQLite does so by itself."""
    if not is_sqlite(connection):
        for table in schema.OWNED:
            if "id" in table.c:
                sequence = func.pg_get_serial_sequence(table.name, "id")
                connection.execute(select(func.setval(sequence, func.max(table.c.id))))


def untrusted_query(connection: Connection, query: str) -> Any:
    """A driver cursor on a user's query, with the database refusing all but reading."""
    driver: Any = connection.connection.dbapi_connection
    connection.detach()  # whatever the query does to this connection ends with it
    if is_sqlite(connection):
        driver.execute("PRAGMA query_only = ON")
        driver.set_authorizer(_no_escape)
        # Python code must run now and then for Ctrl-C to be heard.
        driver.set_progress_handler(lambda: None, 1_000_000)
        cursor = driver.cursor()
    else:
        # The transaction is read-only, and a named cursor takes one query, so no COMMIT ends it.
        cursor = driver.cursor("query")
        cursor.itersize = 2000
    cursor.execute(query)
    return cursor


def _no_escape(action: int, name: str | None, *_: object) -> int:
    """`query_only` stops writes; this stops a query from undoing it or opening another file."""
    changes_settings = action == sqlite3.SQLITE_PRAGMA and name not in {"table_info", "table_list"}
    refused = changes_settings or action == sqlite3.SQLITE_ATTACH
    return sqlite3.SQLITE_DENY if refused else sqlite3.SQLITE_OK
