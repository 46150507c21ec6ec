"""Data goes to standard output; progress and messages go to standard error."""

import shutil
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

import typer

import wsddb
from wsddb.cli import destination
from wsddb.errors import InputError
from wsddb.records import Listing
from wsddb.reports import listings


def say(message: str) -> None:
    print(listings.printable(message), file=sys.stderr, flush=True)


class _Log(wsddb.Progress):
    """For a file or pipe: a line for each step of a load, and one a minute for any long step."""

    def __init__(self) -> None:
        self._shown = {"Reading files", "Disambiguating"}
        self._last = time.monotonic()

    def step(self, description: str, done: int = 0, total: int | None = None) -> None:
        if description not in self._shown or (total and time.monotonic() - self._last > 60):
            self._shown.add(description)
            self._last = time.monotonic()
            say(f"{description}: {done / total:.0%}" if total and done else f"{description}...")

    def note(self, message: str) -> None:
        say(message)

    def stop(self) -> None:
        pass


class _Bar(_Log):
    """For a terminal: one line that is drawn over, and leaves nothing behind."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._lock = threading.RLock()  # a wait is reported from another thread

    def step(self, description: str, done: int = 0, total: int | None = None) -> None:
        from tqdm import tqdm

        with self._lock:
            if self._bar is None or self._bar.desc != description:
                self.stop()
                layout = (
                    "{desc} {percentage:3.0f}% |{bar}| {remaining} left" if total else "{desc}..."
                )
                delay = 0.5 if total else 0
                self._bar = tqdm(
                    desc=description,
                    total=total,
                    leave=False,
                    bar_format=layout,
                    delay=delay,
                    initial=done,
                )
            self._bar.update(done - self._bar.n)

    def note(self, message: str) -> None:
        self.stop()
        say(message)

    def stop(self) -> None:
        with self._lock:
            if self._bar is not None:
                self._bar.close()
                self._bar = None


progress = _Bar() if sys.stderr.isatty() else _Log()


@contextmanager
def opened(db: str | None) -> Iterator[wsddb.Database]:
    try:
        with wsddb.open(db, progress=progress) as database:
            destination.refuse_to_overwrite(database.location)
            yield database
    finally:
        progress.stop()


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    progress.stop()
    try:
        typer.confirm(listings.printable(question), abort=True, err=True)
    except typer.Abort:
        hint = "" if sys.stdin.isatty() else "To go on without being asked, add --yes."
        raise InputError("Nothing was changed.", hint) from None


def write(pieces: Iterable[str]) -> None:
    progress.stop()
    if destination.file:
        with destination.replacing(destination.file) as file:
            file.writelines(piece.encode(errors="replace") for piece in pieces)
        return
    if sys.stdout.isatty():
        pieces = map(listings.printable, pieces)
    sys.stdout.writelines(pieces)
    sys.stdout.flush()


def show(
    listing: Listing[Any], format: str, table: Sequence[str] = (), limit: int | None = None
) -> None:
    """Print a listing. A table shows only the `table` columns, if any are named."""
    columns, rows = listing.columns, islice(listing, limit)
    first = list(islice(rows, 1))  # an error must come before the header
    listed: Iterable[Sequence[Any]] = chain(first, rows)
    if format == "jsonl":
        write(listings.jsonl_lines(columns, listed))
    elif format == "csv":
        mark = ["\ufeff"] if destination.file else []  # without it, Excel does not read UTF-8
        write(chain(mark, listings.csv_lines(columns, listed)))
    elif format == "xlsx" and destination.file:
        from wsddb.reports.workbook import write_workbook

        with destination.replacing(destination.file) as file:
            write_workbook(file, columns, listed)
    elif not first:
        write([])  # an earlier result must not stay in the file
        progress.note("Nothing found.")
    else:
        if table:
            chosen = [columns.index(name) for name in table]
            columns, listed = tuple(table), ([row[n] for n in chosen] for row in listed)
        on_screen = sys.stdout.isatty() and not destination.file
        width = shutil.get_terminal_size().columns if on_screen else None
        write(listings.table_lines(columns, listed, width))
