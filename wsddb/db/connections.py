"""Opening connections, and beginning and ending transactions, on either database."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakSet

from sqlalchemy import Connection, Engine, QueuePool, create_engine, event, text
from sqlalchemy.exc import DBAPIError

from wsddb.db.address import Address
from wsddb.db.dialects import AWAITED, is_sqlite
from wsddb.db.read_only import ReadOnly, is_read_only
from wsddb.errors import DatabaseError
from wsddb.progress import Progress, waiting

_OLDEST_SQLITE = (3, 35)  # the first with RETURNING and MATERIALIZED
# SQLite does not hear Ctrl-C while it waits for a lock, so it waits briefly and is asked again.
_SQLITE_OPTIONS: dict[str, Any] = {
    "timeout": 0.25,
    "isolation_level": None,
    "check_same_thread": False,
}
_SHRINKABLE = "PRAGMA auto_vacuum = INCREMENTAL"
_SHRINK = "PRAGMA incremental_vacuum"
_POSTGRESQL_DEFAULTS = {"connect_timeout": "10", "fallback_application_name": "wsddb"}

_engines: WeakSet[Engine] = WeakSet()


def make_engine(address: Address, progress: Progress) -> Engine:
    if address.file:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise DatabaseError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and wsddb needs 3.35 or later. "
                "Use a newer Python, such as conda-forge's, or a PostgreSQL database."
            )
        creator = partial(_open_sqlite, address.file, progress)
        engine = create_engine("sqlite://", creator=creator, poolclass=QueuePool, max_overflow=-1)
    else:
        given = {**_POSTGRESQL_DEFAULTS, **dict(address.server), "client_encoding": "utf8"}
        engine = create_engine(
            "postgresql+psycopg://", connect_args=given, pool_pre_ping=True, max_overflow=-1
        )
        event.listen(engine, "connect", _prepare_postgresql, insert=True)
    _engines.add(engine)
    return engine


def _close_files() -> None:
    """A child would inherit SQLite's belief that it holds locks, but not the locks."""
    for engine in filter(is_sqlite, list(_engines)):
        engine.dispose()


def _forget_connections() -> None:
    """They are the parent's, which goes on using them."""
    for engine in list(_engines):
        engine.dispose(close=False)


if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(before=_close_files, after_in_child=_forget_connections)


def _open_sqlite(file: Path, progress: Progress) -> sqlite3.Connection:
    driver = (ReadOnly if is_read_only(file) else sqlite3.Connection)(file, **_SQLITE_OPTIONS)
    for setting in ("foreign_keys = ON", "cache_size = -48000", "journal_size_limit = 64000000"):
        _patiently(driver, f"PRAGMA {setting}", progress)
    return driver


def _prepare_postgresql(driver: Any, _: object) -> None:
    # Compiling a query takes longer than any of ours runs.
    driver.execute(f"SET jit = off; SET work_mem = '32MB'; SET timezone = 'UTC'; {_FIND_SCHEMA}")
    driver.commit()


# Puts wsddb's schema first, ahead of any that is the role's own. It is the one on the search path,
# or else, unless the URL sets that path, one that the database's owner has let this role read.
_FIND_SCHEMA = """
    SELECT set_config('search_path', concat_ws(', ', namespace, nullif(path, '')), false)
    FROM (
        SELECT c.relnamespace::regnamespace::text AS namespace, s.setting AS path
        FROM pg_class c, pg_database d, pg_settings s
        WHERE c.relname = 'wsddb_version' AND c.relpersistence = 'p'
          AND d.datname = current_database() AND s.name = 'search_path'
          AND (pg_table_is_visible(c.oid)
               OR s.source <> 'client' AND has_table_privilege(c.oid, 'SELECT')
                  AND pg_has_role(c.relowner, d.datdba, 'MEMBER'))
        ORDER BY pg_table_is_visible(c.oid) DESC, c.oid LIMIT 1
    ) AS found"""


@contextmanager
def transaction(
    engine: Engine, address: Address, progress: Progress, *, write: bool, schema: bool = False
) -> Iterator[Connection]:
    """A reader sees one moment. With `schema`, a writer may also create and rebuild tables."""
    if address.file:
        if write and is_read_only(address.file):
            raise DatabaseError(
                f"{address} is read-only, or its folder is. Make both writable, or work on a copy."
            )
        with _on_sqlite(engine, progress, write, schema) as connection:
            yield connection
        return
    with waiting(progress, f"{address} to answer"):
        connection = engine.connect()
    backend = _driver(connection).info.backend_pid
    with connection, waiting(progress, partial(_lock_awaited, engine, backend, connection.info)):
        if not write:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield connection
        if write:
            connection.commit()


def _driver(connection: Connection) -> Any:
    return connection.connection.dbapi_connection


def _lock_awaited(engine: Engine, backend: int, info: dict[Any, Any]) -> str | None:
    """The lock that a PostgreSQL session is waiting for, if any, and who is in its way."""
    holders = text("""
        SELECT string_agg(format('%s (server process %s)', usename, pid), ', ' ORDER BY pid)
        FROM pg_stat_activity WHERE pid = ANY(pg_blocking_pids(:backend))""")
    try:
        with engine.connect() as connection:
            found = connection.scalar(holders, {"backend": backend})
    except DBAPIError:  # such as no connection to spare; the work itself may be going well
        return None
    return found and f"{info.get(AWAITED, 'a lock in the database')}, held by {found}"


@contextmanager
def _on_sqlite(
    engine: Engine, progress: Progress, write: bool, schema: bool
) -> Iterator[Connection]:
    with engine.connect() as connection:
        driver = _driver(connection)
        if schema or isinstance(driver, ReadOnly):
            connection.detach()  # so that no later work gets this connection
        if schema:  # settings that SQLite takes only outside a transaction
            driver.execute("PRAGMA page_size = 16384")
            if not driver.execute("PRAGMA page_count").fetchone()[0]:
                driver.execute(_SHRINKABLE)
            # Alembic rebuilds a table by dropping it, which would cascade to its children.
            driver.execute("PRAGMA foreign_keys = OFF")
            _patiently(driver, "PRAGMA journal_mode = WAL", progress)  # readers are never blocked
        connection.begin()
        try:
            # Both take their lock up front, so that no later statement has to wait.
            _patiently(driver, "BEGIN IMMEDIATE" if write else "BEGIN", progress)
            _patiently(driver, "PRAGMA schema_version", progress)
            yield connection
        except KeyboardInterrupt:
            raise
        except BaseException:  # a change also explains "malformed", and spoils a listing cut short
            _require_unchanged(driver)
            raise
        _require_unchanged(driver)
        if write:
            _patiently(driver, "COMMIT", progress)  # outside WAL mode, it waits for readers
            connection.commit()


def shrink(engine: Engine, progress: Progress) -> None:
    """Cut a SQLite file's free pages off. One from release 0.1.0 is first rewritten, once."""
    with engine.connect() as connection:
        driver = _driver(connection)
        if driver.execute("PRAGMA auto_vacuum").fetchone()[0]:
            _patiently(driver, _SHRINK, progress)
        else:
            _patiently(driver, _SHRINKABLE, progress)
            _patiently(driver, "VACUUM", progress)
        _attempt(driver, "PRAGMA wal_checkpoint(TRUNCATE)")


def require_unchanged(connection: Connection) -> None:
    """Fail now, and not as the transaction ends, if a read-only file has changed under it."""
    _require_unchanged(_driver(connection))


def _require_unchanged(driver: object) -> None:
    if isinstance(driver, ReadOnly):
        driver.require_unchanged()


def _patiently(driver: sqlite3.Connection, statement: str, progress: Progress) -> None:
    """Run a statement that needs a lock, for as long as it takes to get that."""
    if not _attempt(driver, statement):
        with waiting(progress, "another program to unlock the database"):
            while not _attempt(driver, statement):
                time.sleep(0.02)  # some statements, such as a change of journal mode, fail at once


def _attempt(driver: sqlite3.Connection, statement: str) -> bool:
    try:
        if statement == _SHRINK:  # each step frees one page, and `execute` takes only one
            driver.executescript(statement)
        else:
            driver.execute(statement).fetchall()
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            return False
        raise
    return True
