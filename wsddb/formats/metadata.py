"""Metadata for plain files, from a CSV with a row for each."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import PurePosixPath

from wsddb.errors import InputError
from wsddb.formats.decoding import read_text
from wsddb.formats.tables import csv_rows

_FILE_COLUMNS = ("file", "filename", "file name", "file_name", "path", "document")


class MetadataTable:
    """Matches a row to a file by its path, the end of its path, or its name without the suffix."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._rows: dict[str, dict[str, str]] = {}
        self._used: set[str] = set()
        remedy = "Add one that names the file which each row describes."
        try:
            for line, cells in csv_rows(read_text(os.fspath(path)), _FILE_COLUMNS, remedy):
                file = cells.pop(next(name for name in _FILE_COLUMNS if name in cells)).strip()
                if self._rows.setdefault(_normal(file), cells) != cells:
                    raise InputError(f"line {line} describes '{file}' again. Keep one row for it.")
        except InputError as error:
            raise InputError(f"{os.fspath(path)}: {error}") from None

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


def _names_for(file: str) -> Iterator[str]:
    parts = PurePosixPath(_normal(os.path.abspath(file))).parts  # noqa: PTH100 (keeps symlinks)
    yield _normal(file)
    for skip in range(len(parts)):
        path = PurePosixPath(*parts[skip:])
        yield str(path)
        if path.suffix:
            yield str(path.with_suffix(""))
