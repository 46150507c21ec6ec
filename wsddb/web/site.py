"""What every view has at hand: the database, the request's filters, and links that keep them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from flask import abort, current_app, flash, g, has_request_context, redirect, request, url_for
from werkzeug.wrappers import Response

from wsddb.database import Database
from wsddb.errors import InputError
from wsddb.progress import Progress
from wsddb.records import Corpus, Scope
from wsddb.web.guard import Guard
from wsddb.web.jobs import Jobs

FILTERS = ("corpus", "document", "where", "confidence")
LARGEST = 2**31 - 1


@dataclass(frozen=True)
class Site:
    db: Database
    guard: Guard
    jobs: Jobs


class Notes(Progress):
    """Keeps a note for the page of the request that caused it, and passes on any other."""

    def __init__(self, otherwise: Progress) -> None:
        self._otherwise = otherwise

    def step(self, description: str, done: int = 0, total: int | None = None) -> None:
        if not has_request_context():
            self._otherwise.step(description, done, total)

    def note(self, message: str) -> None:
        if not has_request_context():
            self._otherwise.note(message)
        elif message not in visit().notes:
            visit().notes.append(message)

    def advise(self, message: str, advice: str) -> None:
        if has_request_context():
            self.note(message)
        else:
            self._otherwise.advise(message, advice)


class Visit:
    """One request. Each fact is looked up when a view or template first asks for it."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    @cached_property
    def corpora(self) -> list[Corpus]:
        return list(db().corpora())

    @cached_property
    def corpus(self) -> str | None:
        """The one that was chosen, or the only one. None stands for all."""
        sole = self.corpora[0].name if len(self.corpora) == 1 else None
        return request.values.get("corpus") or sole

    @cached_property
    def facets(self) -> dict[str, list[str]]:
        return db().facets(self.corpus)

    @cached_property
    def conditions(self) -> list[str]:
        return list(dict.fromkeys(filter(str.strip, request.args.getlist("where"))))

    @cached_property
    def scope(self) -> Scope:
        return Scope(
            corpus=self.corpus,
            document=text("document"),
            where=self.conditions,
            min_confidence=number("confidence", 0, most=100) / 100 or None,
        )

    @cached_property
    def may_write(self) -> bool:
        return not site().guard.read_only and db().may_write()

    @cached_property
    def may_teach(self) -> bool:
        return self.may_write and self.corpus is not None and db().may_teach(self.corpus)


def site() -> Site:
    found: Site = current_app.extensions["wsddb"]
    return found


def db() -> Database:
    return site().db


def visit() -> Visit:
    found: Visit = g.setdefault("visit", Visit())
    return found


def refuse_nul() -> None:
    """PostgreSQL's driver raises on it, and no stored text has one."""
    if any("\0" in value for name, value in request.values.items(multi=True) if name != "text"):
        abort(400, "The address or form has a NUL character in it.")


def text(name: str) -> str | None:
    return request.values.get(name, "").strip() or None


def required(name: str) -> str:
    if given := text(name):
        return given
    raise InputError(f"No {name.replace('_', ' ')} was given.")


def number(name: str, default: int, *, least: int = 0, most: int = LARGEST) -> int:
    given = text(name) or str(default)
    if not (given.isdecimal() and len(given) < 11 and least <= int(given) <= most):
        raise InputError(f"The {name} must be a whole number from {least} to {most:,}.")
    return int(given)


def page_offset(size: int) -> int:
    return size * (number("page", 1, least=1, most=LARGEST // size) - 1)


def link(view: str, **changes: Any) -> str:
    """To another view, with the same filters."""
    return _address(view, {name: request.args.getlist(name) for name in FILTERS} | changes)


def again(**changes: Any) -> str:
    """To this view, from its first page unless another is named."""
    kept: dict[str, Any] = {name: values for name, values in request.args.lists() if name != "page"}
    return _address(str(request.endpoint), kept | changes)


def _address(view: str, values: dict[str, Any]) -> str:
    listed = {name: each if isinstance(each, list) else [each] for name, each in values.items()}
    pairs = [(name, one) for name, each in listed.items() for one in each if one not in {None, ""}]
    return url_for(view) + (f"?{urlencode(pairs)}" if pairs else "")


def done(message: str, address: str) -> Response:
    """After a write: on to a page that can be reloaded, with what there is to say."""
    for each in (message, *visit().notes):
        flash(each[:500])  # they travel in a cookie
    return redirect(address, 303)
