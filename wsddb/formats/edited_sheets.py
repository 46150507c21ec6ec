"""A sheet that a person has edited: corrections, or metadata."""

import os
from collections.abc import Collection

from wsddb.documents import file_name
from wsddb.errors import InputError
from wsddb.formats.decoding import Allowance, gunzipped, read_bytes
from wsddb.formats.file_options import Reading
from wsddb.formats.formulas import unguarded
from wsddb.formats.registry import format_of
from wsddb.formats.rows import Row
from wsddb.formats.source import Source
from wsddb.formats.tables import csv_rows


def sheet_rows(path: str | os.PathLike[str], wanted: Collection[str], remedy: str) -> list[Row]:
    """The rows of a CSV, TSV or workbook, under the first row that has a wanted column.

    Errors name the file. `remedy` is the advice if no such row is found.
    """
    file = os.fspath(path)
    try:
        source = Source(file_name(file), gunzipped(file, read_bytes(file), Allowance()), Reading())
        if format_of(file) == "xlsx":
            from wsddb.formats.workbooks import sheets

            found = next(iter(sheets(source, wanted, remedy).values()))
        else:
            found = csv_rows(source.text(), wanted, remedy)
        # Also in a workbook, which may be a CSV that was saved again.
        return [Row(line, {k: unguarded(v) for k, v in cells.items()}) for line, cells in found]
    except InputError as error:
        raise InputError(f"{file_name(file)}: {error}", error.advice) from None
