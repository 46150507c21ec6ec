"""Filing what a run is given: which stored document each text is a version of."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, or_, select, update

from wsddb.counting import token_starts
from wsddb.db.corpora import CorpusRow
from wsddb.db.dialects import among, insert_rows
from wsddb.db.documents import (
    add_texts,
    digest,
    encode_structure,
    location_of,
    metadata_of,
    normal_path,
    within,
)
from wsddb.db.schema import attributes, documents, sections
from wsddb.documents import STDIN, Document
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


class _Arrival(NamedTuple):
    document: Document
    paths: list[str]  # that it may be stored under, with the one for a new document first
    location: str | None
    whole_file: bool


class Filing:
    """For one run. The caller holds the corpus's lock.

    A document is the one that came from the same file, or failing that the one with the same name.
    So a file counts once however its path is written, and a folder can be moved.
    """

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
        self._files = {file: self._identify(file) for file in files if file != STDIN}
        self._described = described
        self._seen: set[str] = set()  # paths
        self._read: set[str | None] = set()  # locations
        self.counts = Counter[Change]()
        self.examples: dict[Change, str] = {}
        self.undescribed = 0  # colleagues' documents that came with other metadata

    def add(self, batch: Sequence[Document]) -> list[Filed]:
        arrivals = list(map(self._arrival, batch))
        history = self._history(arrivals)
        placed = dict(self._place(arrivals, history))
        text_ids = add_texts(
            self._connection, [each.document.text for each in placed.values()], self._user
        )
        old_metadata = metadata_of(
            self._connection, (history[path][-1].id for path in placed if history[path])
        )
        new_rows, updates, metadata, changes = [], [], {}, {}
        for (path, arrival), text_id in zip(placed.items(), text_ids, strict=True):
            document, versions = arrival.document, history[path]
            content = (text_id, encode_structure(document))
            top = versions[-1] if versions else None
            same = next(
                (v for v in reversed(versions) if (v.text_id, v.annotation) == content), None
            )
            before = old_metadata[top.id] if top else {}
            after = self._metadata(arrival, before)
            if top and top.owner != self._user:
                if top.removed or same is not top:
                    raise InputError(
                        f"{document.name}: the corpus '{self._corpus.name}' has another text of "
                        f"that name, which is {top.owner}'s. Nothing was stored. Give yours "
                        "another name, or add it to another corpus."
                    )
                self.undescribed += after != before
                changes[path] = Change.UNCHANGED
                continue
            change = (
                Change.NEW if not top or top.removed
                else Change.CHANGED if same is not top
                else Change.DESCRIBED if after != before
                else Change.UNCHANGED
            )  # fmt: skip
            changes[path] = change
            version = top.version + (same is not top) if top else 1
            if change != Change.UNCHANGED:
                metadata[path] = after
            if same and same.owner == self._user:  # an earlier text that is back has its results
                if (same.version, same.removed, same.location) != (
                    version,
                    False,
                    arrival.location,
                ):
                    updates.append({"this": same.id, "number": version, "place": arrival.location})
            else:
                name = top.name if top else document.name
                new_rows.append((document, (name, path, *content, version, arrival.location)))
        ids = self._store(placed, new_rows, updates, metadata)
        filed = [
            Filed(ids[path][0], each.document.name, ids[path][1], changes[path])
            for path, each in placed.items()
        ]
        for each in filed:
            self._count(each.change, each.name)
        return filed

    def remove_missing(self) -> None:
        """What a file no longer holds stops counting. Its results and corrections are kept."""
        d, files = documents.c, list(self._files.values())
        mine = (d.corpus_id + 0 == self._corpus.id) & (d.owner == self._user) & ~d.removed
        for first in range(0, len(files), 100):
            inside = (
                within(d.path, spellings[0]) | within(d.location, location)
                for spellings, location in files[first : first + 100]
            )
            found = self._connection.execute(select(d.path, d.name).where(or_(*inside), mine))
            gone = {path: name for path, name in found if path not in self._seen}
            for name in gone.values():
                self._count(Change.REMOVED, name)
            if gone:
                chosen = among(self._connection, d.path, gone)
                self._connection.execute(update(documents).where(chosen, mine).values(removed=True))

    def _count(self, change: Change, name: str) -> None:
        self.counts[change] += 1
        self.examples.setdefault(change, name)

    def _arrival(self, document: Document) -> _Arrival:
        name = document.name
        cuts = [len(name), *(at for at, letter in enumerate(name) if letter == "#")]
        file = next((name[:cut] for cut in cuts if name[:cut] in self._files), None)
        if file is None:
            piped, hash_sign, row = name.partition("#")  # one piped text is no version of another
            path = (
                f"-{digest(document.text)}{hash_sign}{row}" if piped == STDIN else normal_path(name)
            )
            return _Arrival(document, [path], None, False)
        (spellings, location), row = self._files[file], name[len(file) :]
        return _Arrival(document, [each + row for each in spellings], location + row, not row)

    @staticmethod
    def _identify(file: str) -> tuple[list[str], str]:
        """The ways that a file's path may have been written, and its location."""
        resolved, folder = Path(file).resolve(), Path.cwd()
        spellings = [normal_path(file), normal_path(str(resolved))]
        # Release 0.1.0 knew no locations, and left backslashes as they were.
        if resolved.is_relative_to(folder):
            spellings.append(normal_path(str(resolved.relative_to(folder))))
        spellings += [each.replace("/", "\\") for each in spellings]
        return list(dict.fromkeys(spellings)), location_of(file)

    def _history(self, arrivals: list[_Arrival]) -> dict[str, list[Any]]:
        """The versions, oldest first, of every document that these could be."""
        connection, d = self._connection, documents.c
        # "+ 0" keeps SQLite from scanning the whole corpus by its index for each batch.
        here = d.corpus_id + 0 == self._corpus.id
        locations = [each.location for each in arrivals if each.location]
        paths = {path for each in arrivals for path in each.paths}
        paths.update(
            connection.scalars(select(d.path).where(among(connection, d.location, locations), here))
        )
        history = defaultdict(list)
        query = select(documents).where(among(connection, d.path, paths), here)
        for row in connection.execute(query.order_by(d.version)):
            history[row.path].append(row)
        return history

    def _place(
        self, arrivals: list[_Arrival], history: dict[str, list[Any]]
    ) -> Iterator[tuple[str, _Arrival]]:
        """Each one's path. A file that was given twice is left out the second time."""
        by_location = {versions[-1].location: path for path, versions in history.items()}
        by_location.pop(None, None)
        for arrival in arrivals:
            own, *others = arrival.paths
            if arrival.location in self._read if arrival.location else own in self._seen:
                continue
            options = [by_location.get(arrival.location or "")]
            options += [own] * bool(history[own])
            options += [each for each in others if history[each] and not history[each][-1].location]
            path = next(
                each for each in [*options, own, *others] if each and each not in self._seen
            )
            self._seen.add(path)
            self._read.add(arrival.location)
            yield path, arrival

    def _metadata(self, arrival: _Arrival, before: Mapping[str, str]) -> Mapping[str, str]:
        """A file's own title and author must not wipe out what a table once said of it."""
        given = arrival.document.metadata
        adds = given is None or (arrival.whole_file and not self._described)
        return {**(before if adds else {}), **(given or {})}

    def _store(
        self,
        placed: Collection[str],
        new_rows: list[tuple[Document, tuple[Any, ...]]],
        updates: list[dict[str, Any]],
        metadata: dict[str, Mapping[str, str]],
    ) -> dict[str, tuple[int, str]]:
        """By path: the id and owner of the version that is now the latest."""
        connection, d = self._connection, documents.c
        starts = [token_starts(document.text, document.skipped) for document, _ in new_rows]
        columns = (
            "corpus_id, owner, removed, tokens, name, path, text_id, annotation, version, location"
        )
        rows = (
            (self._corpus.id, self._user, False, len(tokens), *row)
            for (_, row), tokens in zip(new_rows, starts, strict=True)
        )
        insert_rows(connection, documents, columns, rows)
        if updates:
            values = {
                "version": bindparam("number"),
                "location": bindparam("place"),
                "removed": False,
            }
            connection.execute(
                update(documents).where(d.id == bindparam("this")).values(values), updates
            )
        query = select(d.path, d.id, d.owner).where(
            among(connection, d.path, placed), d.corpus_id + 0 == self._corpus.id
        )
        ids = {
            path: (id, owner) for path, id, owner in connection.execute(query.order_by(d.version))
        }

        described = [ids[path][0] for path in metadata]
        connection.execute(
            delete(attributes).where(among(connection, attributes.c.document_id, described))
        )
        pairs = ((ids[path][0], *pair) for path, each in metadata.items() for pair in each.items())
        insert_rows(connection, attributes, "document_id, key, value", pairs)
        stretches = (
            (ids[row[1]][0], key, start, end, name, before + 1, bisect_left(tokens, end) - before)
            for (document, row), tokens in zip(new_rows, starts, strict=True)
            for key, name, start, end in document.sections
            if start < end
            for before in [bisect_left(tokens, start)]
        )
        insert_rows(connection, sections, ", ".join(sections.c.keys()), stretches)
        return ids
