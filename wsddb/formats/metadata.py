"""Metadata for plain files, from their names and from a sheet with a row for each."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import PurePosixPath

from wsddb.documents import file_name
from wsddb.errors import InputError
from wsddb.formats.edited_sheets import sheet_rows
from wsddb.formats.file_options import Reading
from wsddb.formats.name_patterns import NamePattern
from wsddb.formats.rows import column_name

_FILE_COLUMNS = ("file", "filename", "file name", "file_name", "path", "document")


class Describer:
    """What the reading options say about each file."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._table = None if reading.metadata is None else MetadataTable(reading.metadata)
        self._pattern = NamePattern(reading.name_pattern) if reading.name_pattern else None
        self._misfits: list[str] = []

    def describe(self, file: str) -> dict[str, str]:
        named = self._pattern.fields(_absolute(file)) if self._pattern else {}
        if named is None:
            self._misfits.append(file_name(file))
        listed = self._table.describe(file) if self._table else {}
        described = {column_name(key): value for key, value in (named or {}).items()}
        return described | {key: value for key, value in listed.items() if value.strip()}

    def notes(self) -> Iterator[str]:
        if self._misfits:
            yield (
                f"Names that do not fit {self._reading.name_pattern}: {len(self._misfits):,}, "
                f"such as {self._misfits[0]}."
            )
        if self._table and (unused := self._table.unused()):
            yield (
                f"Rows of {self._reading.metadata} that match no file: {len(unused):,}, such as "
                f"'{unused[0]}'."
            )


class MetadataTable:
    """Matches a row to a file by its path, the end of its path, or its name without the suffix."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._rows: dict[str, dict[str, str]] = {}
        self._used: set[str] = set()
        remedy = "Add one that names the file which each row describes."
        for line, cells in sheet_rows(path, _FILE_COLUMNS, remedy):
            file = cells.pop(next(name for name in _FILE_COLUMNS if name in cells)).strip()
            if self._rows.setdefault(_normal(file), cells) != cells:
                raise InputError(
                    f"{os.fspath(path)}: line {line} describes '{file}' again. Keep one row for it."
                )

    def describe(self, file: str) -> dict[str, str]:
        for name in _names_for(file):
            if name in self._rows:
                self._used.add(name)
                return self._rows[name]
        return {}

    def unused(self) -> list[str]:
        return [name for name in self._rows if name not in self._used]


def _normal(file: str) -> str:
    return str(PurePosixPath(unicodedata.normalize("NFC", file).replace("\\", "/")))


def _absolute(file: str) -> str:
    return _normal(file_name(os.path.abspath(file)))  # noqa: PTH100 (keeps symlinks)


def _names_for(file: str) -> Iterator[str]:
    parts = PurePosixPath(_absolute(file)).parts
    yield _normal(file)
    for skip in range(len(parts)):
        path = PurePosixPath(*parts[skip:])
        yield str(path)
        if path.suffix:
            yield str(path.with_suffix(""))
