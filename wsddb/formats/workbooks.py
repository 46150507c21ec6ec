"""Rows of Excel and OpenDocument workbooks."""

import io
import re
from collections.abc import Collection, Iterator
from datetime import datetime, time
from itertools import chain, islice

from python_calamine import CalamineError, PasswordError, SheetVisibleEnum, load_workbook

from wsddb.documents import Document
from wsddb.errors import InputError
from wsddb.formats import rows
from wsddb.formats.archives import Archive
from wsddb.formats.rows import Cells, Row
from wsddb.formats.source import Source

_CELLS = 50_000_000  # calamine holds a sheet's whole rectangle in memory, empty cells too
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')


def read(source: Source) -> Iterator[Document]:
    wanted = [rows.column_name(source.reading.text_column)]
    found = sheets(source, wanted, rows.NAME_THE_TEXT)
    for name, table in found.items():
        yield from rows.row_documents(source, table, f"{name}/" if len(found) > 1 else "")


def sheets(source: Source, wanted: Collection[str], remedy: str) -> dict[str, Iterator[Row]]:
    """The rows of each visible sheet that has one of the wanted columns."""
    found: dict[str, Iterator[Row]] = {}
    seen: list[str] = []
    for name, table in _tables(source):
        top = list(islice(table, rows.TITLE_ROWS + 1))
        possible = sorted(rows.headers(top), key=rows.Header.rank)
        if header := next((each for each in possible if set(wanted) & set(each.names)), None):
            found[name] = rows.named_rows(chain(top[header.line - 1 :], table))
        elif possible:
            seen = seen or possible[0].names
            source.pass_over(f"sheets with no column '{next(iter(wanted))}'", name)
    if not found:
        raise rows.no_column(wanted, seen, remedy)
    return found


def _tables(source: Source) -> Iterator[tuple[str, Iterator[Cells]]]:
    if source.data.startswith(b"PK"):
        _check_size(Archive(source, "workbook"))
    try:
        book = load_workbook(io.BytesIO(source.data))
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                values = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                yield sheet.name, enumerate((list(map(_as_text, row)) for row in values), 1)
    except CalamineError as error:
        if isinstance(error, PasswordError) or Archive.is_locked(source.data):
            raise InputError("it is encrypted. Save a copy without a password.") from None
        raise InputError(f"it is not a whole workbook ({error}). Save it again.") from None


def _check_size(archive: Archive) -> None:
    for name in archive.names:
        if name.endswith((".xml", ".bin")):
            height = width = 0
            data = archive.read(name)
            for letters, row in _FILLED_CELL.findall(data) if "sheet" in name else ():
                height, width = max(height, int(row)), max(width, _column_number(letters))
            if height * width > _CELLS:
                raise InputError(
                    f"a sheet spans {height:,} rows and {width:,} columns, which is over the "
                    f"limit of {_CELLS:,} cells. Clear any stray cell, or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _as_text(value: object) -> str:
    """A cell as a CSV would have it. A workbook keeps every number as a float."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)
