"""Rows of CSV, TSV and JSON Lines, as spreadsheets and scripts really save them."""

import csv
import io
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any, NamedTuple

import orjson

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
    delimiter, header_line = _find_header(text, wanted, remedy)
    lines = io.StringIO(text, newline="").readlines()[header_line:]
    try:
        table = _split(lines, header_line, delimiter, csv.QUOTE_MINIMAL)
    except InputError:
        if delimiter != "\t":
            raise
        # TSV as scripts write it has no quoting: a quotation mark there is just text.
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


def _find_header(text: str, wanted: Collection[str], remedy: str) -> tuple[str, int]:
    top = list(islice(io.StringIO(text[:200_000], newline=""), _TITLE_ROWS))
    headers = [
        (sum(map(bool, cells)), number, delimiter, cells)
        for number, line in enumerate(top)
        for delimiter in ",;\t|"
        for cells in [[column_name(cell) for cell in next(csv.reader([line], delimiter=delimiter))]]
    ]
    if fitting := [each for each in headers if not set(wanted).isdisjoint(each[3])]:
        # A title may happen to be the column's name, but it has the row to itself.
        _, number, delimiter, _ = min(fitting, key=lambda each: (-min(each[0], 2), each[1]))
        return delimiter, number
    widest = max(headers, key=lambda each: (min(each[0], 2), -each[1]), default=(0, 0, "", []))
    raise _no_column(wanted, widest[3], remedy)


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
            record = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            raise InputError(
                f"line {number} is not JSON ({error.msg}). Write one object on each line."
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
    return value if isinstance(value, str) else orjson.dumps(value).decode()
