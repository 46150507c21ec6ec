"""A listing as an Excel workbook, in which text is always text."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from itertools import chain
from math import isfinite
from typing import IO, Any

from xlsxwriter import Workbook

from wsddb.errors import InputError
from wsddb.reports.listings import Rows, plain, printable

ROWS = 1_048_576
_CELL_CHARACTERS = 32_767
_EXACT = 10**15  # Excel keeps 15 digits


def write_workbook(file: IO[bytes], columns: Sequence[str], rows: Rows) -> None:
    options = {
        "constant_memory": True,
        "remove_timezone": True,
        "default_date_format": "yyyy-mm-dd hh:mm",
    }
    with Workbook(file, options) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 16)
        for number, row in enumerate(chain([columns], rows)):
            if number == ROWS:
                raise InputError(
                    f"An Excel sheet holds {ROWS:,} rows, and there are more. "
                    "Write a .csv file, or ask for fewer."
                )
            for place, value in enumerate(row):
                if value is not None and value != "":
                    _write_cell(sheet, number, place, value)


def _write_cell(sheet: Any, row: int, column: int, value: object) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, datetime):
        sheet.write_datetime(row, column, value)
    elif isinstance(value, int | float | Decimal) and isfinite(value) and -_EXACT < value < _EXACT:
        sheet.write_number(row, column, value)
    elif len(text := printable(str(plain(value)))) > _CELL_CHARACTERS:
        raise InputError(
            f"An Excel cell holds {_CELL_CHARACTERS:,} characters, and one in row {row + 1:,} "
            "has more. Write a .jsonl or .csv file."
        )
    elif text.startswith("<r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
