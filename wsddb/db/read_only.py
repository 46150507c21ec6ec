"""Reading a SQLite file that this user may not write to, or not write beside.

SQLite's readers coordinate with its writers through a -shm file beside the database. A reader who
may not write either cannot make one, or leaves one behind that locks the owner out. So where none
exists, the file is read without locks, and the reading counts only if the file did not change.
"""

import os
import sqlite3
from pathlib import Path
from typing import Any

from wsddb.errors import DatabaseError

_NO_LOCKS = "win32-none" if os.name == "nt" else "unix-none"


def is_read_only(file: Path) -> bool:
    real = file.resolve()
    return real.exists() and not all(os.access(each, os.W_OK) for each in (real, real.parent))


class ReadOnly(sqlite3.Connection):
    """Good for one transaction, since a writer may have come or gone by the next."""

    def __init__(self, file: Path, **options: Any) -> None:
        self._file = file.resolve()
        before = self._stamp()  # first, so that no change falls between it and the look around
        log, index, journal = (Path(f"{self._file}-{each}") for each in ("wal", "shm", "journal"))
        locking = (log.exists() and index.exists()) or journal.exists()
        self._before = None if locking else before
        # A -wal file holds commits that the database lacks, and "immutable" would ignore it.
        only_log = not locking and log.exists()
        way = "" if locking else f"&vfs={_NO_LOCKS}" if only_log else "&immutable=1"
        super().__init__(f"{self._file.as_uri()}?mode=ro{way}", uri=True, **options)
        if only_log:
            self.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the log's index in memory

    def _stamp(self) -> tuple[int, int, int]:
        status = self._file.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def require_unchanged(self) -> None:
        if self._before not in {None, self._stamp()}:
            raise DatabaseError(
                f"{self._file} was changed while it was being read, so discard any results and "
                "try again. Whoever may write to it and its folder can read it during changes."
            )
