"""The part of the Python API for a screen, which shows a page at a time."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from wsddb.db import browsing, corpora, corrections, dialects, documents, words
from wsddb.db.scope import Selection
from wsddb.errors import InputError
from wsddb.filters import natural_order
from wsddb.questions import EVERYTHING
from wsddb.records import Rule, Scope
from wsddb.reports.passages import Passage, passage
from wsddb.teacher import Teacher


class Entry(NamedTuple):
    corpus: str
    document: str
    tokens: int
    metadata: dict[str, str]


class Catalogue(NamedTuple):
    total: int
    entries: list[Entry]


class Browsing(Teacher):
    _facets: Mapping[int | None, tuple[object, dict[str, list[str]]]] = {}

    def may_write(self) -> bool:
        """Whether this user may add texts and corrections at all."""
        with self._store.reading() as connection:
            return browsing.may_write(self._store, connection)

    def may_undo(self, rule: Rule) -> bool:
        with self._store.reading() as connection:
            owner = corpora.find_corpus(connection, rule.corpus).owner
            return any(dialects.acts_for(connection, each) for each in (rule.author, owner))

    def latest_correction(self) -> int:
        """For the `sheet` column of rows that are meant to outrank every correction so far."""
        with self._store.reading() as connection:
            return corrections.latest_correction(connection)

    def passage(self, document: str, at: int = 0, *, corpus: str | None = None) -> Passage:
        """The page of a document that holds an offset, with its words and sections."""
        with self._store.reading() as connection:
            selection = Selection(connection, Scope(corpus=corpus, document=document))
            found = list(words.results_of(connection, selection.result_ids[:2]))
            if not found:
                raise InputError(f"No run has finished '{document}', or its file no longer has it.")
            if len(found) > 1:
                raise InputError(f"'{document}' names several documents. Choose one of them.")
            return passage(selection, found[0], at)

    def catalogue(self, scope: Scope = EVERYTHING, *, offset: int = 0, limit: int) -> Catalogue:
        """Some of the documents that searches count, and how many there are."""
        with self._store.reading() as connection:
            ids = Selection(connection, scope).result_ids
            found = list(words.results_of(connection, ids[offset : offset + limit]))
            chosen = [each.document_id for each in found]
            tokens = browsing.tokens_of(connection, chosen)
            metadata = documents.metadata_of(connection, chosen)
        entries = [
            Entry(each.corpus, each.document, tokens[id], metadata[id])
            for each, id in zip(found, chosen, strict=True)
        ]
        return Catalogue(len(ids), entries)

    def facets(self, corpus: str | None = None, *, most: int = 200) -> dict[str, list[str]]:
        """The keys to filter and group by, with their values; with none, if it has over `most`."""
        chosen = self._corpus_id(corpus)
        with self._store.reading() as connection:
            mark = most, browsing.filing_mark(connection)
            earlier, found = self._facets.get(chosen, (None, {}))
            if mark != earlier:  # every page asks, and the answer takes a pass over the documents
                found = _facets(browsing.described_by(connection, chosen, most + 1), most)
                self._facets = {**self._facets, chosen: (mark, found)}
        return {key: list(values) for key, values in found.items()}


def _facets(described: Iterable[tuple[str, list[str]]], most: int) -> dict[str, list[str]]:
    found: dict[str, set[str]] = {}
    for key, values in described:  # a key may be of both metadata and sections
        found.setdefault(key, set()).update(values)
    return {
        key: sorted(values, key=natural_order) if len(values) <= most else []
        for key, values in sorted(found.items())
    }
