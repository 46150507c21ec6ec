"""Records in JSON Lines, in a JSON array, or in an array inside one object."""

import json
import re
from collections.abc import Iterator
from typing import Any

from wsddb.documents import Document
from wsddb.errors import InputError
from wsddb.formats import rows
from wsddb.formats.rows import Row
from wsddb.formats.source import Source

_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # pandas writes NaN for none
_SPACE = re.compile(r"\s*")
_DEPTH = 8  # of dotted paths; what lies deeper stays JSON


def read(source: Source) -> Iterator[Document]:
    wanted = rows.column_name(source.reading.text_column)
    return rows.row_documents(source, _rows(source.text(), wanted))


def _rows(text: str, wanted: str) -> Iterator[Row]:
    others: dict[str, None] = {}
    found = False
    for line, record in _records(text, wanted):
        if not isinstance(record, dict | str | None):
            raise InputError(f"the record at line {line} is not a JSON object. Make each one so.")
        fields = dict(_fields(record)) if isinstance(record, dict) else {wanted: record}
        if not isinstance(fields.get(wanted), str | None):
            raise InputError(f"at line {line}, '{wanted}' is not a string.", rows.NAME_THE_TEXT)
        found = found or wanted in fields
        if not found and len(others) < 100:
            others |= dict.fromkeys(fields)
        yield Row(line, {name: _as_text(value) for name, value in fields.items()})
    if others and not found:
        raise rows.no_column([wanted], others, rows.NAME_THE_TEXT)


def _records(text: str, wanted: str) -> Iterator[tuple[int, Any]]:
    line, counted = 1, 0
    try:
        for at, value in _values(text):
            line, counted = line + text.count("\n", counted, at), at
            for record in _unwrapped(value, wanted):
                yield line, record
    except json.JSONDecodeError as error:
        line = min(error.lineno, text.rstrip().count("\n") + 1)
        raise InputError(
            f"line {line} is not JSON ({error.msg}). Mend it, or the line before."
        ) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"after line {line}, it is not JSON ({error}). Mend it there.") from None


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each value and where it starts. An array is taken an item at a time, to save memory."""
    at = _after_space(text, 0)
    while at < len(text):
        in_array = text[at] == "["
        at = _after_space(text, at + in_array)
        more = not (in_array and text.startswith("]", at))
        while more:
            value, end = _DECODER.raw_decode(text, at)
            yield at, value
            at = _after_space(text, end)
            if more := in_array and text.startswith(",", at):
                at = _after_space(text, at + 1)
        if in_array and not text.startswith("]", at):
            raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
        at = _after_space(text, at + in_array)


def _after_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _unwrapped(value: Any, wanted: str) -> list[Any]:
    """The records in an envelope such as {"data": [...]}, or else the value itself."""
    if not isinstance(value, dict) or wanted in value:
        return [value]
    fields = dict(_fields(value))
    for inner in () if wanted in fields else fields.values():
        items = inner if isinstance(inner, list) else []
        if any(isinstance(item, dict) and wanted in dict(_fields(item)) for item in items):
            return items
    return [value]


def _fields(record: dict[str, Any], path: str = "", depth: int = 1) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and depth < _DEPTH:
            yield from _fields(value, f"{path}{rows.column_name(key)}.", depth + 1)
        else:
            yield path + rows.column_name(key), value


def _as_text(value: object) -> str:
    if value is None or value == []:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
