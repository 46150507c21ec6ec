"""A view's table or chart as a file."""

import io
import tempfile
from collections.abc import Callable
from itertools import chain
from typing import Any

from flask import request, send_file
from werkzeug.wrappers import Response

from wsddb.errors import InputError
from wsddb.records import Listing
from wsddb.reports import listings
from wsddb.reports.workbook import write_workbook
from wsddb.searches.charts import Chart
from wsddb.web.site import text


def wanted() -> str | None:
    return text("download")


def limit(on_screen: int) -> int | None:
    """A table's file has every row, and a chart only those on the screen."""
    return None if wanted() in {"csv", "xlsx"} else on_screen


def table_or_chart(listing: Listing[Any], draw: Callable[[Any], Chart]) -> Response:
    if wanted() in {"svg", "png"}:
        return _attachment(io.BytesIO(draw(listing).as_file(f"chart.{wanted()}")))
    return table(listing)


def table(listing: Listing[Any]) -> Response:
    """By way of a file, so an error comes as a page, and a slow client holds no transaction."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    try:
        if wanted() == "xlsx":
            write_workbook(file, listing.columns, listing)
        elif wanted() == "csv":
            lines = listings.csv_lines(listing.columns, listing)
            marked = chain(["\ufeff"], lines)  # without it, Excel does not read UTF-8
            file.writelines(each.encode(errors="replace") for each in marked)
        else:
            raise InputError("This table comes as csv or xlsx.")
    except BaseException:
        file.close()
        raise
    file.seek(0)
    return _attachment(file)


def _attachment(file: Any) -> Response:
    response = send_file(file, as_attachment=True, download_name=f"{request.endpoint}.{wanted()}")
    del response.headers["Cache-Control"]  # the guard's stricter one takes its place
    return response
