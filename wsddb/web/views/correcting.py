"""Why a word has its sense, and saying what it should have."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import orjson
from flask import jsonify, render_template, request
from werkzeug.wrappers import Response

from wsddb.errors import InputError
from wsddb.records import Doubt, Explanation, Scope
from wsddb.searches.answers import Line, Sense
from wsddb.web.site import db, done, link, number, required, site, text, visit

_KEYS = 9
_WORDS_OFFERED = 3
_PLAIN = {"ok": "confirmed", "name": "marked as a name", "none": "marked as having no sense"}


class Choice(NamedTuple):
    key: int | None
    sense: str
    gloss: str
    score: float | None
    evidence: str


class Place(NamedTuple):
    """A line as a form sends it. The fields are columns of a review sheet."""

    corpus: str
    document: str
    start: int
    text: str
    sense: str | None
    sample: str | None = None

    @classmethod
    def of(cls, line: Line | Doubt) -> Place:
        return cls._make(getattr(line, name, None) for name in cls._fields)

    def __str__(self) -> str:
        return orjson.dumps(tuple(self)).decode()


def senses_of(word: str) -> list[Sense]:
    """In an order that corrections leave alone, so that a key means the same on every line.

    People's own senses lead, and then those that the method chose most often in the corpus.
    """
    with suppress(InputError):  # a name, or a word that WordNet lacks
        found = db().lookup(word, Scope(corpus=visit().corpus, uncorrected=True))
        return sorted(found, key=lambda each: (each.offset is not None, -each.occurrences))
    return []


def offered(lemmas: Iterable[str]) -> list[Sense]:
    """What some lines may be corrected to together: their words' senses, if the words are few."""
    words = dict.fromkeys(lemmas)
    few = words if len(words) <= _WORDS_OFFERED and visit().may_write else {}
    return [sense for word in few for sense in senses_of(word)]


def _explanation(evidence: bool) -> Explanation:
    scope = Scope(corpus=required("corpus"), document=required("name"))
    return db().explain(number("at", 0), scope, evidence=evidence)


def word() -> str:
    """The panel leaves the evidence to `reason`, since keys wait for the panel."""
    found = _explanation(evidence=not text("part"))
    it = found.word
    return render_template(
        "panel.html" if text("part") else "word.html",
        found=found,
        choices=_choices(found),
        place=Place(required("corpus"), it.document, it.start, it.text, it.sense),
    )


def reason() -> Response:
    found = _explanation(evidence=True)
    chosen = (each.evidence for each in found.candidates if each.sense == found.word.sense)
    return jsonify(message=next(chosen, "") or " ".join(found.remarks))


def _choices(found: Explanation) -> list[Choice]:
    listed, weighed = senses_of(found.word.lemma), {each.sense: each for each in found.candidates}
    glosses = {each.sense: each.gloss for each in listed}
    glosses |= {sense: each.gloss for sense, each in weighed.items()}
    return [
        Choice(
            key if key <= _KEYS else None,
            sense,
            gloss,
            weighed[sense].score if sense in weighed else None,
            weighed[sense].evidence if sense in weighed else "",
        )
        for key, (sense, gloss) in enumerate(glosses.items(), 1)
    ]


def correct() -> Response:
    places, sense = list(map(_place, request.form.getlist("line"))), required("sense")
    if not places:
        raise InputError("No line is selected. Tick the lines to correct.")
    first, note = places[0], text("note")
    if len(places) == 1 and not first.sample:
        db().correct(first.document, first.start, sense, corpus=first.corpus, note=note)
    else:
        if sense not in _PLAIN:  # a sheet's errors come once for each row
            db().lookup(sense, Scope(corpus=first.corpus))
        common = {"correction": sense, "note": note, "sheet": db().latest_correction()}
        db().correct_from([each._asdict() | common for each in places])
    what = f"“{first.text}”" if len(places) == 1 else f"{len(places):,} lines"
    message = f"{what} {_PLAIN.get(sense, f'set to {sense}')}."
    if request.accept_mimetypes.best == "application/json":
        return jsonify(message=" ".join([message, *visit().notes]))
    back = text("back") or ""
    ours = back.startswith(site().guard.folder) and back.isprintable()
    return done(message, back if ours else link("home"))


def _place(sent: str) -> Place:
    values: Any = None
    with suppress(orjson.JSONDecodeError):
        values = orjson.loads(sent)
    match values:
        case [str(), str(), int(), str(), str() | None, str() | None] if "\\u0000" not in sent:
            return Place(*values)
    raise InputError("That is no line of these pages. Reload the page, and try again.")
