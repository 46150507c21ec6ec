"""Rows of CSV, TSV and JSON Lines, as spreadsheets and scripts really save them."""

import csv
import io
import json
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any, NamedTuple

from wsddb.errors import InputError
from wsddb.formats.decoding import FILE_BYTES

_TITLE_ROWS = 20  # how far down the header may be


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by `column_name`


def column_name(written: str) -> str:
    return " ".join(written.lower().split())


def csv_rows(text: str, wanted: Collection[str], remedy: str) -> Iterator[Row]:
    """The rows below the header, which is the first row with one of the wanted columns."""
    csv.field_size_limit(FILE_BYTES)
    header_line, _, delimiter, _ = _find_header(text, wanted, remedy)
    lines = io.StringIO(text, newline="").readlines()[header_line:]
    # TSV as scripts write it has no quoting: a quotation mark there is just text.
    tabs = {line.count("\t") for line in lines if line.strip()}
    try:
        table = _split(lines, header_line, delimiter, csv.QUOTE_MINIMAL)
    except InputError:
        if delimiter != "\t":
            raise
        table = []
    if not table or (delimiter == "\t" and len(tabs) == 1 and len(table) < len(lines)):
        table = _split(lines, header_line, delimiter, csv.QUOTE_NONE)
    header = [column_name(cell) for cell in table[0][1]]
    if repeated := next((name for name in header if name and header.count(name) > 1), None):
        raise InputError(f"the column '{repeated}' occurs twice in the header. Rename one.")
    while not header[-1]:
        header.pop()
    for line, cells in table[1:]:
        if any(map(str.strip, cells[len(header) :])):
            raise InputError(
                f"line {line} has more cells than the header. "
                f"Put double quotes around any cell that contains {delimiter!r}."
            )
        if any(map(str.strip, cells)) and list(map(column_name, cells[: len(header)])) != header:
            padded = cells + [""] * len(header)
            yield Row(
                line, {name: cell for name, cell in zip(header, padded, strict=False) if name}
            )


class _Header(NamedTuple):
    line: int  # how many lines are above it
    cells: list[str]
    delimiter: str
    regular: bool  # it has several columns, and so has the row below


def _find_header(text: str, wanted: Collection[str], remedy: str) -> _Header:
    possible = [each for delimiter in ",;\t|" for each in _headers(text[:200_000], delimiter)]
    # A title may happen to be the column's name, but it has the row to itself.
    possible.sort(key=lambda each: (not each.regular, each.line, -len(each.cells)))
    for header in possible:
        if not set(wanted).isdisjoint(header.cells):
            return header
    raise _no_column(wanted, possible[0].cells if possible else [], remedy)


def _headers(text: str, delimiter: str) -> Iterator[_Header]:
    """The rows that could be a header: each is fuller than those above, back to a blank one."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    rows = [(cells, reader.line_num) for cells in islice(reader, _TITLE_ROWS + 1)]
    line = fullest = 0
    for number, (cells, end) in enumerate(rows[:_TITLE_ROWS]):
        filled = sum(map(bool, map(str.strip, cells)))
        if filled > fullest:
            below = any(len(later) > 1 for later, _ in rows[number + 1 :])
            yield _Header(line, list(map(column_name, cells)), delimiter, filled > 1 and below)
        line, fullest = end, max(fullest, filled) if filled else 0


def _no_column(wanted: Collection[str], found: Collection[str], remedy: str) -> InputError:
    listed = ", ".join(name[:30] for name in islice(found, 12)) or "none"
    return InputError(f"it has no column '{next(iter(wanted))}' (found: {listed}). {remedy}")


def _split(
    lines: list[str], skipped: int, delimiter: str, quoting: Any
) -> list[tuple[int, list[str]]]:
    spaced = f"{delimiter} " in lines[0]  # typed by hand: id, text
    reader = csv.reader(
        lines, delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=spaced
    )
    table, line = [], skipped + 1
    try:
        for cells in reader:
            table.append((line, cells))
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"the row at line {line} has a stray or unclosed double quote ({error}). "
            "Inside a quoted cell, write each one twice."
        ) from None
    return table


def jsonl_rows(text: str, wanted: str, remedy: str) -> Iterator[Row]:
    for number, line in enumerate(io.StringIO(text, newline=""), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, parse_constant=lambda _: None)  # pandas writes NaN for none
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"line {number} is not JSON ({error}). Write one object on each line."
            ) from None
        if not isinstance(record, dict):
            raise InputError(f"line {number} is not a JSON object. Write one on each line.")
        cells = {column_name(name): value for name, value in record.items()}
        if wanted not in cells:
            raise InputError(f"at line {number}, {_no_column([wanted], cells, remedy)}")
        if not isinstance(cells[wanted], str | None):
            raise InputError(f"at line {number}, '{wanted}' is not a string. {remedy}")
        yield Row(number, {name: _as_text(value) for name, value in cells.items()})


def _as_text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
