"""The options for reading files."""

import os
from dataclasses import dataclass

from wsddb.errors import InputError
from wsddb.formats import registry
from wsddb.formats.name_patterns import NamePattern

FORMATS = tuple(registry.FORMATS)


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read files."""

    format: str | None = None  # by default, from each file's suffix
    encoding: str | None = None
    text_column: str = "text"
    id_column: str | None = None  # by default `id` if there is one, else the row's number
    metadata: str | os.PathLike[str] | None = None  # a sheet with a row for each file
    name_pattern: str | None = None  # metadata in paths, as in "{year}-{president}.txt"
    lines: bool = False  # each line is a document
    whole_page: bool = False  # also a web page's menus, banners and teasers

    def __post_init__(self) -> None:
        if self.format not in {None, *FORMATS}:
            raise InputError(f"'{self.format}' is no input format. Choose: {', '.join(FORMATS)}.")
        if self.name_pattern is not None:
            NamePattern(self.name_pattern)
        try:
            b"\0\0\0\0".decode(self.encoding or "utf-8", "ignore")
        except LookupError:
            raise InputError(f"'{self.encoding}' is no encoding. Try utf-8 or cp1252.") from None
