"""A word's senses, lines and collocates; and fields, which gather senses."""

from collections import defaultdict
from itertools import groupby
from typing import Any

from flask import render_template, request
from werkzeug.wrappers import Response

from wsddb.errors import InputError
from wsddb.searches import charts
from wsddb.searches.api import WINDOW
from wsddb.searches.fields import KINDS, SENSE, SYNONYMS
from wsddb.web import downloads
from wsddb.web.site import db, done, link, number, page_offset, required, text, visit
from wsddb.web.views.correcting import Place, offered

_LINES, _SENSES, _COLLOCATES = 50, 40, 15
_CONTEXT = 70  # characters on each side


def asked_for() -> list[str]:
    if names := list(filter(None, map(str.strip, (text("q") or "").split(",")))):
        return names
    raise InputError("Type a word to search for.")


def widening() -> dict[str, Any]:
    return {each: text("widen") == each for each in (SYNONYMS, KINDS)}


def _window() -> int | None:
    """0 stands for the whole sentence."""
    return number("window", WINDOW, most=50) or None


def senses() -> Response | str:
    asked = asked_for() if text("q") else None
    counts = db().senses(asked, visit().scope, limit=downloads.limit(_SENSES), **widening())
    if downloads.wanted():
        return downloads.table_or_chart(counts, charts.counts_chart)
    rows = list(counts)
    fields = list(db().fields())
    return render_template("senses.html", rows=rows, more=len(rows) == _SENSES, fields=fields)


def lines() -> Response | str:
    offset = page_offset(_LINES)
    page: dict[str, Any] = {} if downloads.wanted() else {"offset": offset, "limit": _LINES}
    found = db().find(
        asked_for(),
        visit().scope,
        near=text("near"),
        window=_window(),
        by=text("by"),
        group=request.args.get("group"),
        sample=number("sample", 0) or None,
        seed=number("seed", 0),
        sort=text("sort") or "text",
        width=_CONTEXT,
        **widening(),
        **page,
    )
    if downloads.wanted():
        return downloads.table(found)
    listed = list(found)
    return render_template(
        "lines.html",
        rows=[(each, Place.of(each), each.left, each.right) for each in listed],
        offered=offered(each.lemma for each in listed),
        total=offset + len(listed) if 0 < len(listed) < _LINES else found.total,
        offset=offset,
        size=_LINES,
    )


def collocates() -> Response | str:
    found = db().collocates(
        asked_for(),
        visit().scope,
        window=_window(),
        senses=bool(text("senses")),
        pos=text("pos"),
        limit=downloads.limit(_COLLOCATES),
        **widening(),
    )
    if downloads.wanted():
        return downloads.table_or_chart(found, charts.collocates_chart)
    columns = [list(rows) for _, rows in groupby(found, lambda row: row.sense)]
    return render_template("collocates.html", columns=columns)


def add_to_field() -> Response:
    name, ticked = required("field"), request.form.getlist("sense")
    if not ticked:
        raise InputError("No sense is selected. Tick those that belong to the field.")
    listed: dict[tuple[str, bool], list[str]] = defaultdict(list)
    listed[required("include"), False] += ticked
    typed = f"field:{'_'.join(name.lower().split())}"  # as one's own are listed
    if any(each.field == typed for each in db().fields()):
        for item in db().field_items(typed):
            listed[item.include, item.exclude].append(item.sense)
    made = db().define_field(
        name,
        listed[SENSE, False],
        synonyms=listed[SYNONYMS, False],
        kinds=listed[KINDS, False],
        without=listed[SENSE, True],
        without_kinds=listed[KINDS, True],
    )
    message = f"Senses in the field {made.name}: {made.senses:,}."
    return done(message, link("senses", corpus=text("corpus"), q=made.field))


def delete_field() -> Response:
    db().delete_field(required("field"))
    return done("The field is deleted.", link("senses", corpus=text("corpus")))
