"""Filing what a run is given, as new documents or as versions of stored ones."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, select, update

from wsddb.arrays import Array
from wsddb.counting import token_starts
from wsddb.db.corpora import CorpusRow
from wsddb.db.dialects import among, insert_rows
from wsddb.db.documents import add_texts, encode_structure, metadata_of
from wsddb.db.homes import Arrival, Homes
from wsddb.db.schema import attributes, documents, sections
from wsddb.documents import Document
from wsddb.errors import InputError


class Change(Enum):
    NEW = "new"
    CHANGED = "changed"
    DESCRIBED = "with new metadata"
    UNCHANGED = "unchanged"
    REMOVED = "no longer in their files"


class Filed(NamedTuple):
    id: int
    name: str  # as given
    owner: str
    change: Change
    known: bool  # this version was stored before, so it may have results


class _Version(NamedTuple):
    """A row of `documents`. One that is still to be added has no id."""

    id: int | None
    path: str
    name: str
    owner: str
    text_id: int
    annotation: str | None
    version: int
    removed: bool
    location: str | None


class _Plan(NamedTuple):
    document: Document
    change: Change
    latest: _Version  # as it is to be
    stored: _Version | None  # that version as it is now
    metadata: Mapping[str, str]


class Filing:
    """For one run. The caller holds the corpus's lock."""

    def __init__(
        self,
        connection: Connection,
        corpus: CorpusRow,
        user: str,
        files: Collection[str],
        described: bool,
    ) -> None:
        """`described` says that a metadata table came with the files, and has the last word."""
        self._connection, self._corpus, self._user = connection, corpus, user
        self._homes, self._described = Homes(connection, corpus.id, user, files), described
        # "+ 0" keeps SQLite from scanning the whole corpus by its index for each batch.
        self._here = documents.c.corpus_id + 0 == corpus.id
        self.counts = Counter[Change]()
        self.examples: dict[Change, str] = {}
        self.undescribed = 0  # colleagues' documents that came with other metadata

    def add(self, batch: Sequence[Document]) -> list[Filed]:
        arrivals = list(self._homes.place(batch))
        text_ids = add_texts(self._connection, [e.document.text for e in arrivals], self._user)
        history = self._history(each.path for each in arrivals)
        metadata = metadata_of(self._connection, (each[-1].id or 0 for each in history.values()))
        plans = [
            self._plan(arrival, text_id, history[arrival.path], metadata)
            for arrival, text_id in zip(arrivals, text_ids, strict=True)
        ]
        added = self._add_versions([plan for plan in plans if not plan.stored])
        self._update_versions([p.latest for p in plans if p.stored and p.stored != p.latest])
        filed, described = [], {}
        for document, change, latest, stored, wanted in plans:
            id = latest.id or added[latest.path]
            filed.append(Filed(id, document.name, latest.owner, change, stored is not None))
            self._count(change, document.name)
            if change != Change.UNCHANGED and (stored or wanted):
                described[id] = wanted
        self._describe(described)
        return filed

    def remove_missing(self, files: Iterable[str]) -> None:
        """What these files no longer hold stops counting. Its results and corrections are kept."""
        d, gone = documents.c, self._homes.missing(files)
        for name in gone.values():
            self._count(Change.REMOVED, name)
        if gone:
            chosen = among(self._connection, d.path, gone) & self._here & (d.owner == self._user)
            self._connection.execute(update(documents).where(chosen).values(removed=True))

    def _count(self, change: Change, name: str) -> None:
        self.counts[change] += 1
        self.examples.setdefault(change, name)

    def _history(self, paths: Iterable[str]) -> dict[str, list[_Version]]:
        """The versions of each, oldest first."""
        d, history = documents.c, defaultdict(list)
        query = select(*d[_Version._fields]).where(among(self._connection, d.path, paths))
        for row in self._connection.execute(query.where(self._here).order_by(d.version)):
            history[row.path].append(_Version._make(row))
        return history

    def _plan(
        self,
        arrival: Arrival,
        text_id: int,
        versions: list[_Version],
        metadata: Mapping[int, Mapping[str, str]],
    ) -> _Plan:
        document, path, location, _ = arrival
        content = (text_id, encode_structure(document))
        new = _Version(None, path, document.name, self._user, *content, 1, False, location)
        if not versions:
            return _Plan(document, Change.NEW, new, None, document.metadata or {})
        top = versions[-1]
        before = metadata[top.id or 0]
        after, edited = self._metadata(arrival, before), (top.text_id, top.annotation) != content
        if top.owner != self._user:
            if top.removed or edited:
                raise InputError(
                    f"{document.name}: the corpus '{self._corpus.name}' has another text of "
                    f"that name, which is {top.owner}'s. Nothing was stored. Give yours "
                    "another name, or add it to another corpus."
                )
            self.undescribed += after != before
            return _Plan(document, Change.UNCHANGED, top, top, before)
        if top.removed or edited:
            change = Change.NEW if top.removed else Change.CHANGED
        else:
            change = Change.UNCHANGED if after == before else Change.DESCRIBED
        # An earlier text that is back has its results and corrections again.
        own = (each for each in reversed(versions) if each.owner == self._user)
        same = next((each for each in own if (each.text_id, each.annotation) == content), None)
        latest = (same or new._replace(name=top.name))._replace(
            version=top.version + edited, removed=False, location=location or top.location
        )
        return _Plan(document, change, latest, same, after)

    def _metadata(self, arrival: Arrival, before: Mapping[str, str]) -> Mapping[str, str]:
        """A file's own title and author must not wipe out what a table once said of it."""
        given = arrival.document.metadata
        adds = given is None or (arrival.whole_file and not self._described)
        return {**(before if adds else {}), **(given or {})}

    def _add_versions(self, plans: list[_Plan]) -> dict[str, int]:
        """Their ids, by path."""
        if not plans:
            return {}
        connection, d = self._connection, documents.c
        starts = [token_starts(plan.document.text, plan.document.skipped) for plan in plans]
        rows = (
            (self._corpus.id, len(tokens), *plan.latest[1:])
            for plan, tokens in zip(plans, starts, strict=True)
        )
        columns = ", ".join(["corpus_id", "tokens", *_Version._fields[1:]])
        insert_rows(connection, documents, columns, rows)
        chosen = among(connection, d.path, (plan.latest.path for plan in plans))
        query = select(d.path, d.id).where(chosen, self._here).order_by(d.version)
        ids = dict(connection.execute(query).all())
        stretches = (
            (ids[plan.latest.path], *section)
            for plan, tokens in zip(plans, starts, strict=True)
            for section in _sections(plan.document, tokens)
        )
        insert_rows(connection, sections, ", ".join(sections.c.keys()), stretches)
        return ids

    def _update_versions(self, versions: list[_Version]) -> None:
        if versions:
            statement = update(documents).where(documents.c.id == bindparam("this"))
            statement = statement.values(version=bindparam("number"), location=bindparam("place"))
            rows = [{"this": v.id, "number": v.version, "place": v.location} for v in versions]
            self._connection.execute(statement.values(removed=False), rows)

    def _describe(self, metadata: Mapping[int, Mapping[str, str]]) -> None:
        if metadata:
            chosen = among(self._connection, attributes.c.document_id, metadata)
            self._connection.execute(delete(attributes).where(chosen))
            pairs = ((id, *pair) for id, each in metadata.items() for pair in each.items())
            insert_rows(self._connection, attributes, "document_id, key, value", pairs)


def _sections(document: Document, tokens: Array) -> Iterator[tuple[Any, ...]]:
    """Rows of `sections`, but for the document's id."""
    for key, name, start, end in document.sections:
        if start < end:
            before = bisect_left(tokens, start)
            yield key, start, end, name, before + 1, bisect_left(tokens, end) - before
