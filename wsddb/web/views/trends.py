"""A word's rates across groups, or its places in one document."""

from collections import Counter
from typing import Any

from flask import render_template
from werkzeug.wrappers import Response

from wsddb.searches import charts
from wsddb.searches.answers import SenseCount, Spot
from wsddb.searches.fields import PREFIX
from wsddb.web import downloads
from wsddb.web.site import db, link, page_offset, text, visit
from wsddb.web.views.searching import asked_for, widening

_GROUPS, _SENSES = 100, 5  # in the table


def trend() -> Response | str:
    by, asked = ":".join(filter(None, (text("by") or _likely_key(), text("bin")))), asked_for()
    options: dict[str, Any] = widening()
    # Kinds and fields have too many senses to follow one by one.
    options["each"] = bool(text("total") or text("widen")) or asked[0].startswith(PREFIX)
    counts = db().senses(asked, visit().scope, by=by, **options)

    def lines_of(row: SenseCount) -> str:
        return link("lines", q=row.sense, widen=text("widen"), by=by, group=row.group)

    def draw(_: object) -> charts.Chart:
        linked = not downloads.wanted()  # a file outlives this server's addresses
        if [group.units for group in counts.groups] == [1]:
            spots = db().dispersion(asked, visit().scope, **options)
            return charts.strip_chart(spots, _place_of if linked else None)
        return charts.counts_chart(counts, lines_of if linked else None)

    if downloads.wanted():
        return downloads.table_or_chart(counts, draw)
    sizes = Counter[str]()
    for row in counts:
        sizes[row.sense] += row.occurrences
    offset = page_offset(_GROUPS)
    return render_template(
        "trend.html",
        by=by,
        together=options["each"],
        chart=draw(counts),
        shown=[sense for sense, _ in (+sizes).most_common(_SENSES)],
        groups=counts.groups[offset : offset + _GROUPS],
        cells={(row.group, row.sense): row for row in counts},
        lines_of=lines_of,
        total=len(counts.groups),
        offset=offset,
        size=_GROUPS,
    )


def _likely_key() -> str:
    keys = visit().facets
    return next((each for each in ("year", "date", "chapter", *keys) if each in keys), "document")


def _place_of(spot: Spot) -> str:
    return link("read", corpus=spot.corpus, name=spot.document, at=spot.start) + "#here"
