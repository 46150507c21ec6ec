"""What marks one group of texts out from another."""

from dataclasses import replace
from typing import Any

from flask import render_template
from werkzeug.wrappers import Response

from wsddb.records import Scope
from wsddb.searches import charts
from wsddb.web import downloads
from wsddb.web.site import db, text, visit

_CONCEPTS = 50
_CORPUS = "corpus:"


def _group(chosen: str | None) -> Scope:
    """A condition within the filters, a whole corpus, or else all that the filters leave."""
    scope = visit().scope
    if chosen and chosen.startswith(_CORPUS):
        return Scope(corpus=chosen.removeprefix(_CORPUS), min_confidence=scope.min_confidence)
    return replace(scope, where=[*visit().conditions, *filter(None, [chosen])])


def _filters(scope: Scope) -> dict[str, Any]:
    return {"corpus": scope.corpus, "document": scope.document, "where": list(scope.where)}


def compare() -> Response | str:
    chosen, against = text("focus"), text("against")
    focus = _group(chosen)
    narrowed = focus.where or focus.document or (focus.corpus and len(visit().corpora) > 1)
    if not (chosen or against or (text("go") and narrowed)):
        return render_template("compare.html", rows=None)
    # The rest of a condition's texts lies within the same filters.
    within = against or (chosen and not chosen.startswith(_CORPUS))
    found = db().keyness(
        focus,
        _group(against) if within else None,
        rest=not against,
        supersenses=bool(text("supersenses")),
        pos=text("pos"),
        limit=downloads.limit(_CONCEPTS),
    )
    if downloads.wanted():
        return downloads.table_or_chart(found, charts.keyness_chart)
    return render_template(
        "compare.html",
        rows=list(found),
        focus=_filters(focus),
        reference=_filters(_group(against)) if against else None,
    )
