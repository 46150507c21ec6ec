"""Rows of CSV and TSV, as spreadsheets and scripts really save them, one at a time."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterator
from itertools import islice

from wsddb.documents import Document
from wsddb.errors import InputError
from wsddb.formats import rows
from wsddb.formats.decoding import FILE_BYTES
from wsddb.formats.rows import Cells, Header, Row
from wsddb.formats.source import Source, lines_of

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_ONE_COLUMN = "\x1f"  # a delimiter that no text has


def read_csv(source: Source, delimiters: str = ",;\t|") -> Iterator[Document]:
    wanted = [rows.column_name(source.reading.text_column)]
    found = csv_rows(source.text(), wanted, rows.NAME_THE_TEXT, delimiters)
    return rows.row_documents(source, found)


def read_tsv(source: Source) -> Iterator[Document]:
    return read_csv(source, "\t,;|")


def csv_rows(
    text: str, wanted: Collection[str], remedy: str, delimiters: str = ",;\t|"
) -> Iterator[Row]:
    """The rows below the header, which is the first row with one of the wanted columns."""
    csv.field_size_limit(FILE_BYTES)
    if stated := _SEPARATOR_LINE.match(text):  # Excel's way to name the delimiter
        delimiters = stated[1]
    header, delimiter = _find_header(text[:200_000], wanted, remedy, delimiters)
    table = _Table(text, header.line - 1)
    if len(header.names) == 1 and delimiter != "\t" and not table.looks_wider(delimiter):
        delimiter = _ONE_COLUMN
    quoted = delimiter not in {"\t", _ONE_COLUMN} or table.is_quoted(delimiter)
    too_wide = f"Put double quotes around any cell that contains {delimiter!r}."
    return rows.named_rows(table.split(delimiter, quoted=quoted), too_wide)


def _find_header(
    top: str, wanted: Collection[str], remedy: str, delimiters: str
) -> tuple[Header, str]:
    possible = []
    for delimiter in delimiters:
        cells = _Table(top, 0).split(delimiter, strict=False)
        found = list(islice(cells, rows.TITLE_ROWS + 1))
        if _SEPARATOR_LINE.match(top):
            del found[0]
        possible += [(header, delimiter) for header in rows.headers(found)]
    possible.sort(key=lambda each: each[0].rank())
    for header, delimiter in possible:
        if not set(wanted).isdisjoint(header.names):
            return header, delimiter
    raise rows.no_column(wanted, possible[0][0].names if possible else [], remedy)


class _Table:
    """A text from its header on. Each method reads it afresh, so that no copy is held."""

    def __init__(self, text: str, above: int) -> None:
        self._text, self._above = text, above

    def _lines(self) -> Iterator[str]:
        return islice(lines_of(self._text), self._above, None)

    def split(self, delimiter: str, *, quoted: bool = True, strict: bool = True) -> Iterator[Cells]:
        reader = csv.reader(
            self._lines(),
            delimiter=delimiter,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            strict=strict,
            skipinitialspace=f"{delimiter} " in next(self._lines(), ""),  # typed: id, text
        )
        line = self._above + 1
        try:
            for cells in reader:
                yield line, cells
                line = self._above + reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"the row at line {line} has a stray or unclosed double quote ({error}). "
                "Inside a quoted cell, write each one twice."
            ) from None

    def looks_wider(self, delimiter: str) -> bool:
        """Whether the rows under a lone name have even columns, so that it may be a title."""
        below = islice(self.split(delimiter, strict=False), 1, rows.TITLE_ROWS)
        widths = [len(cells) for _, cells in below if cells]
        return len(widths) > 1 and min(widths) == max(widths) > 1

    def is_quoted(self, delimiter: str) -> bool:
        """TSV as scripts write it has no quoting: a quotation mark there is just text."""
        try:
            ((last, _),) = deque(enumerate(self.split(delimiter), 1), 1)
        except InputError:
            return False
        counts = {line.count(delimiter) for line in self._lines() if line.strip()}
        each_line_a_row = len(counts) == 1 and counts != {0}
        return not each_line_a_row or last == sum(1 for _ in self._lines())
