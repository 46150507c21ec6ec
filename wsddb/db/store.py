"""Transactions on a database, whose failures come out as clear errors."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from wsddb.db import connections, dialects, schema
from wsddb.db.address import Address, data_folder
from wsddb.errors import DatabaseError
from wsddb.progress import QUIET, Progress

__all__ = ["Address", "Store", "data_folder"]


_ATTEMPTS = 4
_COLLISIONS = {"40P01", "23503"}  # a deadlock, and a broken foreign key


class _CollisionError(DatabaseError):
    pass


class Store:
    """A pool of connections to one database. Threads may share it, and it outlives a fork."""

    def __init__(self, address: Address, progress: Progress = QUIET) -> None:
        self.address = address
        self.file = address.file
        self._progress = progress
        self._engine = connections.make_engine(address, progress)
        self._checked = False

    def close(self) -> None:
        self._engine.dispose()

    @cached_property
    def user(self) -> str:
        with self._transaction(write=False) as connection:
            return dialects.current_user(connection)

    def revision(self) -> str | None:
        """The schema's revision, or None for an empty database. Changes nothing."""
        if self.file and not self.file.exists():
            return None
        with self._transaction(write=False) as connection:
            return self.revision_in(connection)

    def revision_in(self, connection: Connection) -> str | None:
        tables = dialects.table_names(connection)
        if not tables:
            return None
        if "wsddb_version" not in tables:
            raise DatabaseError(
                f"{self.address} is not a wsddb database: it holds other tables.",
                "Name a new or empty one with --db.",
            )
        found = connection.exec_driver_sql("SELECT version_num FROM wsddb_version").scalar()
        if found is not None and found not in schema.REVISIONS:
            raise DatabaseError(
                f"{self.address} has a newer schema ({found}) than this wsddb knows. Upgrade wsddb."
            )
        return None if found is None else str(found)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        self._check_schema()
        with self._transaction(write=False) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        self._check_schema()
        with self._transaction(write=True) as connection:
            yield connection

    def write[Done](self, work: Callable[[Connection], Done]) -> Done:
        """A write transaction on texts, which corpora share. It is tried again if it collides.

        Two that add the same texts in different orders deadlock, and one that deletes an unused
        text can meet another that is about to use it.
        """
        for _ in range(_ATTEMPTS - 1):
            with suppress(_CollisionError), self.writing() as connection:
                return work(connection)
        with self.writing() as connection:
            return work(connection)

    def reclaim_space(self) -> None:
        """Give the file system what deleting has freed. PostgreSQL uses it again by itself."""
        if self.file:
            with self._translating():
                connections.shrink(self._engine, self._progress)

    @contextmanager
    def changing_schema(self) -> Iterator[Connection]:
        """A write transaction that no other load or migration runs beside."""
        self.revision()  # somebody else's database must not even have its settings changed
        if self.file:
            try:
                self.file.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise DatabaseError(f"Cannot create {self.file}: {error.strerror}.") from None
        with self._transaction(write=True, schema=True) as connection:
            dialects.lock(connection, dialects.SCHEMA_LOCK, what=dialects.SCHEMA_WORK)
            yield connection

    def _check_schema(self) -> None:
        if self._checked:
            return
        revision = self.revision()
        if revision is None:
            raise DatabaseError(
                f"{self.address} holds no wsddb data yet, and must be loaded.", "Run: wsddb load"
            )
        if revision != schema.REVISIONS[-1]:
            raise DatabaseError(
                f"{self.address} has an older schema, which its owner must upgrade.",
                "They can run: wsddb load",
            )
        self._checked = True

    @contextmanager
    def _transaction(self, *, write: bool, schema: bool = False) -> Iterator[Connection]:
        with (
            self._translating(),
            connections.transaction(
                self._engine, self.address, self._progress, write=write, schema=schema
            ) as connection,
        ):
            yield connection

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, self._engine.dialect.loaded_dbapi.Error) as error:
            raise self._translated(getattr(error, "orig", error)) from None

    def _translated(self, error: Exception) -> DatabaseError:
        cause = " ".join(str(error).split("\n")[0].split()).rstrip(".")
        code = getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorname", None)
        remedy = _REMEDIES.get(code or "", "")
        if not code and type(error).__name__ in {"OperationalError", "ConnectionTimeout"}:
            remedy = "Check that the server is running, and the URL's host, user and password."
        kind = _CollisionError if code in _COLLISIONS else DatabaseError
        return kind(f"{self.address}: {cause}. {remedy}".strip(), _ADVICE.get(code or "", ""))


_FREE_SPACE = "Free some disk space and try again; what was stored is intact."
_REMEDIES = {
    "42501": "Your role may not do that. Ask the database's owner for access.",
    "53100": _FREE_SPACE,
    "SQLITE_FULL": _FREE_SPACE,
    "SQLITE_IOERR_WRITE": _FREE_SPACE,
    "SQLITE_CANTOPEN": "Check that the path names a file in a folder that you may write to.",
    "SQLITE_READONLY": "Make the file, its folder and any -wal and -shm files beside it writable.",
    "SQLITE_BUSY": "Another program holds the write lock; try again when it has finished.",
}
_ADVICE = {
    "42501": "They give it with: wsddb grant",
    "SQLITE_NOTADB": "Name a wsddb database, or a new file, with --db.",
}
