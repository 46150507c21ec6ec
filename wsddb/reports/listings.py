"""Any listing as a table, CSV or JSON Lines, a line at a time and with users' text made inert."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import chain, islice
from typing import Any

import orjson

from wsddb.formats.formulas import FORMULA

Rows = Iterable[Sequence[Any]]

# What a terminal would obey rather than show, and what would reorder or break a line.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_MEASURED_ROWS = 200
_WIDEST, _NARROWEST = 60, 16


def printable(text: str) -> str:
    return text if text.isprintable() else _CONTROL.sub("\ufffd", text)


def jsonl_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    for row in rows:
        line = orjson.dumps(dict(zip(columns, row, strict=True)), default=plain).decode()
        yield (line if line.isprintable() else _CONTROL.sub(_escaped, line)) + "\n"


def _escaped(match: re.Match[str]) -> str:
    return f"\\u{ord(match.group()):04x}"


def plain(value: object) -> object:
    """For the types that only a user's own SQL can return."""
    if isinstance(value, Decimal):
        return (
            int(value)
            if value == value.to_integral_value() and abs(value) < 2**63
            else float(value)
        )
    return value.hex() if isinstance(value, bytes) else str(value)


def csv_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    listed = chain([columns], rows)
    while batch := list(islice(listed, _MEASURED_ROWS)):
        buffer = io.StringIO()
        csv.writer(buffer).writerows(
            [_cell(v) if type(v) is str else v for v in row] for row in batch
        )
        yield printable(buffer.getvalue())


def _cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from taking the text for a formula."""
    return "'" + text if FORMULA.match(text) else text


def table_lines(columns: Sequence[str], rows: Rows, width: int | None = None) -> Iterator[str]:
    """Columns are sized on the first rows. The last is cut to fit `width`, if one is given."""
    rows = iter(rows)
    first = list(islice(rows, _MEASURED_ROWS))
    right = [
        name == "left" or any(type(row[n]) in {int, float, Decimal} for row in first)
        for n, name in enumerate(columns)
    ]
    places = [max((_decimals(row[n]) for row in first), default=0) for n in range(len(columns))]

    def cells(row: Sequence[Any]) -> list[str]:
        """Padded so that the decimal points line up."""
        return [
            _shown(value) + " " * (most - _decimals(value)) if most else _shown(value)
            for value, most in zip(row, places, strict=True)
        ]

    sample = [list(map(_shown, columns)), *map(cells, first)]
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*sample, strict=True)]
    layout = "  ".join(f"{{:{'>' if r else '<'}{w}}}" for r, w in zip(right, widths, strict=True))
    room = width and max(width - sum(widths[:-1]) - 2 * len(widths), _NARROWEST)
    for *others, last in chain(sample, map(cells, rows)):
        yield layout.format(*others, shortened(last, room) if room else last).rstrip() + "\n"


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def _decimals(value: object) -> int:
    return len(str(value).partition(".")[2]) if type(value) is float else 0


def _shown(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return value if value.isprintable() else printable(" ".join(value.split()))
    if isinstance(value, datetime):
        return value.strftime("%Y-%m-%d %H:%M")
    return str(value) if isinstance(value, int | float) else printable(str(plain(value)))
