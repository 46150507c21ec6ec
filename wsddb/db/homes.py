"""Which stored document each of a run's documents is.

A file is the one that came from the same place, or failing that the one with the same name. So it
counts once however its path is written, and a folder can be moved. Its rows all go where it does.
"""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, or_, select

from wsddb.db import dialects
from wsddb.db.documents import digest, location_of, normal_path, within
from wsddb.db.schema import documents
from wsddb.documents import STDIN, Document
from wsddb.errors import InputError


class Arrival(NamedTuple):
    document: Document
    path: str
    location: str | None  # None if it came from no file
    whole_file: bool


class _Home(NamedTuple):
    path: str
    location: str
    last: str | None  # the highest path that was stored there before this run


class Homes:
    """For one run. The caller holds the corpus's lock."""

    def __init__(
        self, connection: Connection, corpus: int, user: str, files: Collection[str]
    ) -> None:
        self._connection, d, later = connection, documents.c, documents.alias().c
        replaced = exists().where(
            later.path == d.path, later.corpus_id + 0 == corpus, later.version > d.version
        )
        # "+ 0" keeps SQLite from scanning the whole corpus by its index.
        self._present = (d.corpus_id + 0 == corpus) & ~d.removed & ~replaced
        self._mine = d.owner == user
        self._seen: dict[str, str | None] = {}  # by path: its location
        self._homes = self._find([file for file in _outermost(files) if file != STDIN])

    def place(self, batch: Iterable[Document]) -> Iterator[Arrival]:
        """A file that was given twice is left out the second time."""
        for arrival in map(self._arrival, batch):
            if arrival.path not in self._seen:
                self._seen[arrival.path] = arrival.location
                yield arrival
            elif not arrival.location or arrival.location != self._seen[arrival.path]:
                raise InputError(
                    f"Two documents are named '{arrival.path}'. Give each its own name."
                )

    def missing(self, files: Iterable[str]) -> dict[str, str]:
        """The user's documents that these files once held and no longer do: names by path."""
        d, gone = documents.c, {}
        for home in {self._homes[file] for file in files if file in self._homes}:
            if home.last is None or (home.last == home.path and home.path in self._seen):
                continue
            query = select(d.path, d.name, d.location).where(within(d.path, home.path))
            for path, name, location in self._connection.execute(
                query.where(self._present, self._mine)
            ):
                # A file that is named "C#" is no row of the file "C".
                inside = location is None or path == home.path + _row(location)
                if inside and path not in self._seen:
                    gone[path] = name
        return dict(sorted(gone.items()))

    def _arrival(self, document: Document) -> Arrival:
        name = document.name
        cuts = [len(name), *(at for at, letter in enumerate(name) if letter == "#")]
        for cut in cuts:
            if home := self._homes.get(name[:cut]):
                row = name[cut:]
                return Arrival(document, home.path + row, home.location + row, not row)
        piped, hash_sign, row = name.partition("#")
        if piped == STDIN:  # one piped text is no version of another
            return Arrival(document, f"-{digest(document.text)}{hash_sign}{row}", None, False)
        return Arrival(document, normal_path(name), None, False)

    def _find(self, files: list[str]) -> dict[str, _Home]:
        d, locations = documents.c, {file: location_of(file) for file in files}
        known = self._last_within(d.location, locations.values(), self._mine)
        known |= self._last_within(d.location, set(locations.values()) - known.keys())
        homes = {
            location: _Home(last.path.removesuffix(_row(last.location)), location, last.path)
            for location, last in known.items()
        }
        others = {file: _spellings(file) for file in files if locations[file] not in homes}
        named = self._last_within(d.path, {each for own in others.values() for each in own})
        taken = {home.path for home in homes.values()}
        for file, (given, *rest) in others.items():
            if locations[file] in homes:
                continue
            # Release 0.1.0 knew no locations, so its documents may be under any spelling.
            stored = [given] * (given in named)
            stored += [each for each in rest if each in named and not named[each].location]
            path = next((each for each in [*stored, given, *rest] if each not in taken), None)
            path = path or f"{given}@{locations[file]}"
            taken.add(path)
            last = named[path].path if path in named else None
            homes[locations[file]] = _Home(path, locations[file], last)
        return {file: homes[location] for file, location in locations.items()}

    def _last_within(
        self, column: ColumnElement[str], files: Iterable[str], *more: ColumnElement[bool]
    ) -> dict[str, Any]:
        """For those of the files that are stored: the path and location of the last document."""
        file, found = dialects.listed(self._connection, files).c.value, documents.alias()
        last = (
            select(documents.c.id)
            .where(column >= file, column < file.concat("$"))
            .where(or_(column == file, column > file.concat("#")), self._present, *more)
            .order_by(column.desc())
            .limit(1)
            .correlate_except(documents)
        )
        # Each is one look in an index, whatever the planner believes of the table.
        ids = select(file, last.scalar_subquery())
        files_of = {id: name for name, id in self._connection.execute(ids) if id}
        query = select(found.c.id, found.c.path, found.c.location)
        chosen = query.where(dialects.among(self._connection, found.c.id, files_of))
        return {files_of[row.id]: row for row in self._connection.execute(chosen)}


def _outermost(files: Collection[str]) -> list[str]:
    """An archive's members are its rows, and not files of their own."""
    given = set(files)
    return [
        file
        for file in files
        if not any(file[:at] in given for at, letter in enumerate(file) if letter == "#")
        or Path(file).exists()
    ]


def _row(location: str) -> str:
    return "".join(location.partition("#")[1:])


def _spellings(file: str) -> list[str]:
    """The ways that a file's path may have been written, with the given one first."""
    resolved, folder = Path(file).resolve(), Path.cwd()
    spellings = [normal_path(file), normal_path(str(resolved))]
    if resolved.is_relative_to(folder):
        spellings.append(normal_path(str(resolved.relative_to(folder))))
    spellings += [each.replace("/", "\\") for each in spellings]  # as release 0.1.0 kept them
    return list(dict.fromkeys(spellings))
