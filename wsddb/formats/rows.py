"""What all tables share: finding the header, and making a document of each row."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from wsddb.documents import Document
from wsddb.errors import InputError
from wsddb.formats.source import Source

TITLE_ROWS = 20  # how far down the header may be
NAME_THE_TEXT = "Name the column that holds the text (--text-column)."

Cells = tuple[int, list[str]]  # with the line on which they begin


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by `column_name`


class Header(NamedTuple):
    irregular: bool  # it has one column, or the rows below have
    line: int
    names: list[str]

    def rank(self) -> tuple[bool, int, int]:
        """A title may happen to be the column's name, but it has the row to itself."""
        return self.irregular, self.line, -len(self.names)


def column_name(written: str) -> str:
    return " ".join(written.lower().split())


def headers(top: Sequence[Cells]) -> Iterator[Header]:
    """The rows that could be a header: each is fuller than those above, back to a blank one."""
    fullest = 0
    for number, (line, cells) in enumerate(top[:TITLE_ROWS]):
        filled = sum(map(bool, map(str.strip, cells)))
        if filled > fullest:
            below = any(len(later) > 1 for _, later in top[number + 1 :])
            yield Header(not (filled > 1 and below), line, list(map(column_name, cells)))
        fullest = max(fullest, filled) if filled else 0


def no_column(wanted: Collection[str], found: Iterable[str], remedy: str) -> InputError:
    listed = ", ".join(name[:30] for name in islice(found, 12)) or "none"
    return InputError(f"it has no column '{next(iter(wanted))}' (found: {listed}).", remedy)


def named_rows(table: Iterator[Cells], too_wide: str | None = None) -> Iterator[Row]:
    """The rows under the first. Cells beyond it are an error if `too_wide` gives a remedy."""
    header = [column_name(cell) for cell in next(table)[1]]
    if repeated := next((name for name in header if name and header.count(name) > 1), None):
        raise InputError(f"the column '{repeated}' occurs twice in the header. Rename one.")
    while not header[-1]:
        header.pop()
    for line, cells in table:
        if too_wide and any(map(str.strip, cells[len(header) :])):
            raise InputError(f"line {line} has more cells than the header. {too_wide}")
        cells = cells + [""] * (len(header) - len(cells))
        again = all(column_name(cell) == name for name, cell in zip(header, cells, strict=False))
        if any(map(str.strip, cells)) and not again:
            yield Row(line, {name: cell for name, cell in zip(header, cells, strict=False) if name})


def row_documents(source: Source, rows: Iterable[Row], prefix: str = "") -> Iterator[Document]:
    reading = source.reading
    text_column, id_column = map(column_name, (reading.text_column, reading.id_column or "id"))
    for number, (line, cells) in enumerate(rows, 1):
        text, id = cells.pop(text_column, ""), cells.get(id_column, "").strip()
        if not text.strip():
            source.pass_over("records with no text", f"{prefix}line {line}")
        elif reading.id_column and not id:
            raise InputError(f"line {line} has no '{id_column}'.", "Check --id-column.")
        else:
            yield Document(f"{source.name}#{prefix}{id or number}", text, cells)
