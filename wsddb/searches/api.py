"""The searches of the Python API."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from wsddb.db import searches
from wsddb.db.hits import Near
from wsddb.db.runs import LARGEST_ID
from wsddb.db.scope import Selection
from wsddb.db.store import Store
from wsddb.documents import PARTS_OF_SPEECH
from wsddb.errors import InputError
from wsddb.progress import Progress
from wsddb.records import Listing, Scope
from wsddb.searches import collocates, concordance, counts, fields, keyness, lookup
from wsddb.searches.answers import (
    Collocate,
    Concordance,
    Counts,
    Field,
    FieldItem,
    KeyConcept,
    Line,
    Sense,
    SenseCount,
    Spot,
)
from wsddb.searches.groups import By, Partition
from wsddb.searches.targets import Names, Resolver, Target, united

EVERYTHING = Scope()
WINDOW = 5  # tokens on each side


class Searches:
    """A search takes one or several of: a word, a sense, a supersense, a pattern, "field:NAME"."""

    def __init__(self, store: Store, progress: Progress) -> None:
        self._store, self._progress = store, progress

    def _listing[Row: tuple[Any, ...]](
        self, columns: Iterable[str], query: Callable[[Connection], Iterable[Row]]
    ) -> Listing[Row]:
        def rows() -> Iterator[Row]:
            with self._store.reading() as connection:
                yield from query(connection)

        return Listing(tuple(columns), rows)

    def _select(self, connection: Connection, scope: Scope) -> Selection:
        selection = Selection(connection, scope)
        self._note_methods(selection)
        return selection

    def _note_methods(self, *selections: Selection) -> None:
        if len(methods := sorted({name for each in selections for name in each.methods()})) > 1:
            self._progress.note(
                f"These counts mix the methods {' and '.join(methods)}, which are not alike."
            )

    def _resolver(self, selection: Selection) -> Resolver:
        return Resolver(self._store, selection, self._progress)

    def lookup(self, word: str, scope: Scope = EVERYTHING) -> Listing[Sense]:
        """A word's senses in WordNet, or the one that a name, key or offset stands for."""
        with self._store.reading() as connection:
            selection = self._select(connection, scope)
            entries = self._resolver(selection).entries(word)
            totals = searches.sense_totals(selection, (each.id for each in entries))
            found = lookup.described(connection, entries, totals)
        return Listing(Sense._fields, lambda: found)

    def senses(
        self,
        word: Names | None = None,
        scope: Scope = EVERYTHING,
        *,
        by: By = None,
        synonyms: bool = False,
        kinds: bool = False,
        total: bool = False,
        each: bool = False,
        limit: int | None = None,
    ) -> Counts:
        """How often each sense occurs, with its rate, interval and dispersion.

        `by` is one or several of "document", "corpus", a metadata or section key, or a key with a
        bin, as in "year:decade". With `total` a group has one row; with `each`, one for each word.
        """
        _require_counts(limit=limit)
        with self._store.reading() as connection:
            selection = self._select(connection, scope)
            targets = (
                None if word is None else self._targets(selection, word, synonyms, kinds, each)
            )
            partition = Partition(selection, by)

            def count(connection: Connection) -> Iterator[SenseCount]:
                later = selection.on(connection)
                return counts.sense_counts(later, partition, targets, total or each, limit)

            # All senses by document can be millions of rows, so those are not held.
            rows = list(count(connection)) if targets or total else self._listing((), count)
        return Counts(lambda: rows, partition.by, partition.ordered(), partition.groups, limit)

    def _targets(
        self, selection: Selection, names: Names, synonyms: bool, kinds: bool, each: bool = False
    ) -> list[Target]:
        found = self._resolver(selection).targets(names, synonyms, kinds)
        return found if each and found else [united(found)]

    def dispersion(
        self,
        word: Names,
        scope: Scope = EVERYTHING,
        *,
        synonyms: bool = False,
        kinds: bool = False,
        total: bool = False,
        each: bool = False,
    ) -> Listing[Spot]:
        """Where in its document each occurrence lies. The options are those of `senses`."""
        with self._store.reading() as connection:
            selection = self._select(connection, scope)
            targets = self._targets(selection, word, synonyms, kinds, each)
        return self._listing(
            Spot._fields, lambda c: counts.spots(selection.on(c), targets, total or each)
        )

    def find(
        self,
        sense: Names,
        scope: Scope = EVERYTHING,
        *,
        synonyms: bool = False,
        kinds: bool = False,
        near: Names | None = None,
        window: int | None = WINDOW,
        by: By = None,
        group: str | None = None,
        sample: int | None = None,
        seed: int = 0,
        sort: str = "text",
        width: int = 50,
        offset: int = 0,
        limit: int | None = None,
    ) -> Concordance:
        """Concordance lines for a sense, for its `synonyms` too, or for all `kinds` of it.

        `near` is within `window` tokens in the sentence, or with None anywhere in it. `by` and
        `group` give the lines behind a row of `senses`. `sort` is "text", "left", "right",
        "confidence", "doubt" or "examples". `width` is the characters of context on each side.
        """
        _require_counts(window=window, sample=sample, width=width, offset=offset, limit=limit)
        if group is not None and not by:
            raise InputError(f"Say what '{group}' is a group by.", "Add --by, as given to senses.")
        with self._store.reading() as connection:
            selection = self._select(connection, scope)
            (target,) = self._targets(selection, sense, synonyms, kinds)
            beside = None
            if near is not None:
                beside = Near(self._targets(selection, near, False, False)[0].wanted, window)
            search = concordance.Search(target.wanted, beside, sample, seed, sort)
            if by:
                selection = Partition(selection, by).within(group)

        def lines(connection: Connection) -> Iterator[Line]:
            later = selection.on(connection)
            return concordance.lines(later, search.keys(later, offset, limit), width)

        def count() -> int:
            with self._store.reading() as connection:
                return search.count(selection.on(connection))

        return Concordance(self._listing((), lines).__iter__, count)

    def collocates(
        self,
        word: Names,
        scope: Scope = EVERYTHING,
        *,
        synonyms: bool = False,
        kinds: bool = False,
        window: int | None = WINDOW,
        senses: bool = False,
        pos: str | None = None,
        min_count: int = 2,
        total: bool = False,
        limit: int | None = None,
    ) -> Listing[Collocate]:
        """The lemmas, or `senses`, within `window` tokens in the sentence, best first by logDice.

        Each sense of a word has its own, up to `limit`, unless the `total` is asked for.
        """
        _require_counts(window=window, min_count=min_count, limit=limit)
        company = collocates.Company(
            window=window, senses=senses, pos=_checked_pos(pos), min_count=min_count
        )
        with self._store.reading() as connection:
            selection = self._select(connection, scope)
            (target,) = self._targets(selection, word, synonyms, kinds)
            by_sense = target.is_word and not total
            found = list(collocates.collocates(selection, target, company, by_sense, limit))
        return Listing(Collocate._fields, lambda: found)

    def keyness(
        self,
        focus: Scope,
        reference: Scope | None = None,
        *,
        rest: bool = False,
        supersenses: bool = False,
        pos: str | None = None,
        kinds: Names | None = None,
        robust: bool = True,
        limit: int | None = None,
    ) -> Listing[KeyConcept]:
        """The synsets or supersenses that mark the focus out from the reference.

        With `rest`, the focus is first taken out of the reference. With no reference, that is the
        rest of its corpus, or for a whole corpus all the others. `kinds` keeps to those of a sense,
        or to a field. Unless `robust` is false, a concept that rests on one document is left out.
        """
        _require_counts(limit=limit)
        if reference is None:
            corpus = focus.corpus if focus.where or focus.document else None
            reference, rest = replace(focus, corpus=corpus, document=None, where=()), True
        with self._store.reading() as connection:
            selections = Selection(connection, focus), Selection(connection, reference)
            self._note_methods(*selections)
            among = None
            if kinds is not None:
                among = self._targets(selections[0], kinds, False, True)[0].wanted.senses
            concepts = keyness.Concepts(supersenses, _checked_pos(pos), among)
            ours, theirs = (keyness.Side(each, concepts) for each in selections)
            if rest:
                theirs.take_away(ours)
            found = keyness.key_concepts(ours, theirs, concepts, robust, limit, self._progress)
        return Listing(KeyConcept._fields, lambda: found)

    def define_field(
        self,
        name: str,
        senses: Names = (),
        *,
        synonyms: Names = (),
        kinds: Names = (),
        without: Names = (),
        without_kinds: Names = (),
        sheet: str | os.PathLike[str] | None = None,
    ) -> Field:
        """Make or replace a semantic field of one's own, which searches take as "field:NAME"."""
        entries = [
            fields.Entry(sense, include, exclude)
            for names, include, exclude in (
                (senses, fields.SENSE, False),
                (synonyms, fields.SYNONYMS, False),
                (kinds, fields.KINDS, False),
                (without, fields.SENSE, True),
                (without_kinds, fields.KINDS, True),
            )
            for sense in ([names] if isinstance(names, str) else names)
        ]
        entries += [] if sheet is None else fields.entries_in(sheet)
        with self._store.writing() as connection:
            return fields.define(connection, name, entries)

    def fields(self) -> Listing[Field]:
        """Everybody's."""
        return self._listing(Field._fields, fields.listed)

    def field_items(self, name: str) -> Listing[FieldItem]:
        """A field's definition, as a sheet that `define_field` reads."""
        with self._store.reading() as connection:
            found = fields.items(connection, name)
        return Listing(FieldItem._fields, lambda: found)

    def delete_field(self, name: str) -> None:
        with self._store.writing() as connection:
            fields.delete(connection, name)


def _require_counts(**given: int | None) -> None:
    for name, value in given.items():
        if value is not None and not 0 <= value <= LARGEST_ID:
            raise InputError(f"The {name} must be from 0 to {LARGEST_ID:,}, not {value}.")


def _checked_pos(pos: str | None) -> str | None:
    if pos not in {None, *PARTS_OF_SPEECH}:
        raise InputError(f"A part of speech is n, v, a or r, not '{pos}'.")
    return pos
