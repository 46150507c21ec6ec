"""Which words a search is about, and how often they occur."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    case,
    cast,
    false,
    func,
    or_,
    select,
    tuple_,
)

from wsddb.db import totals
from wsddb.db.decisions import COVERED, NAME, NONE
from wsddb.db.dialects import STREAMED, Query, among
from wsddb.db.schema import decisions, examples, results, senses, standing_decisions, words
from wsddb.db.scope import FEW_SENSES, Selection, value_at

# What is counted: a sense's id or, for a use without a sense, a name such as "ahab.name".
Item = int | str

_SCANNED_SENSES = 20  # with so many, reading a document through is quicker than their index


class Wanted(NamedTuple):
    senses: frozenset[int] = frozenset()
    names: frozenset[str] = frozenset()  # lemmas whose uses as names count
    others: frozenset[str] = frozenset()  # lemmas whose other uses without a sense count

    def __or__(self, other: Wanted) -> Wanted:
        return Wanted(
            self.senses | other.senses, self.names | other.names, self.others | other.others
        )

    def has(self, connection: Connection, c: Any, sense: Any = None) -> ColumnElement[bool]:
        sense = c.sense_id if sense is None else sense
        ways = [among(connection, sense, self.senses)] if self.senses else []
        for lemmas, named in ((self.names, True), (self.others, False)):
            reason = c.reason == NAME if named else c.reason.is_distinct_from(NAME)
            if lemmas:  # "+ 0" keeps the planner to the index of lemmas
                ways.append(
                    among(connection, c.lemma, lemmas) & (c.sense_id + 0).is_(None) & reason
                )
        return or_(false(), *ways)


class Tally(NamedTuple):
    item: Item
    result_id: int
    sections: tuple[str | None, ...]
    n: int


def senseless_name(c: Any) -> ColumnElement[str]:
    """Null for a word that has a sense."""
    suffix = case((c.reason == NAME, f".{NAME}"), else_=f".{NONE}")
    return case((c.sense_id.is_(None), c.lemma + suffix))


def tallies(selection: Selection, wanted: Wanted | None, merged: bool) -> Iterator[Tally]:
    """By result, and by item unless they may be `merged`. Without `wanted`, of all senses."""
    c = selection.counts(wanted.senses if wanted else None).c
    keys = [c.result_id] if merged else [c.result_id, c.sense_id]
    query = select(func.sum(c.n), *keys).group_by(*keys).having(func.sum(c.n) > 0)
    for n, result, *sense in selection.connection.execute(query.execution_options(**STREAMED)):
        yield Tally(sense[0] if sense else "", result, (), int(n))
    if wanted and (wanted.names or wanted.others):
        yield from tallies_by_section(selection, wanted._replace(senses=frozenset()), ())


def commonest(selection: Selection, limit: int) -> tuple[list[Tally], int]:
    """The tallies of so many senses, and the occurrences of all."""
    if not selection.word_conditions(words.c):
        counts = totals.senses(selection)
        first = sorted(totals.commonest(counts, limit), key=lambda id: (-counts[id], id))[:limit]
        return list(tallies(selection, Wanted(frozenset(first)), False)), counts.total()
    # Single words must be read, and so only once.
    listed = list(selection.senses_by_result())
    written = Counter(chain.from_iterable(ids.split() for _, ids in listed))
    top = set(sorted(totals.commonest(written, limit), key=lambda e: (-written[e], int(e)))[:limit])
    found = [
        Tally(int(sense), result, (), n)
        for result, ids in listed
        for sense, n in Counter(filter(top.__contains__, ids.split())).items()
    ]
    return found, written.total()


def tallies_by_section(
    selection: Selection, wanted: Wanted | None, keys: Sequence[str]
) -> Iterator[Tally]:
    """Like `tallies`, but slower, since it places each word."""
    for n, sense, name, result, *values in _grouped(
        selection, wanted, lambda c: [value_at(key, c) for key in keys]
    ):
        yield Tally(name or sense, result, tuple(values), n)


def tallies_by_part(
    selection: Selection, wanted: Wanted | None, parts: int, tokens: int
) -> Iterator[tuple[Item, int, int]]:
    """Each item's count in each of so many equal parts, from 0, of a document of that size."""

    def keys(c: Any) -> list[Any]:
        return [(cast(c.position - 1, BigInteger) * parts) // tokens]

    scan = wanted is not None and len(wanted.senses) >= _SCANNED_SENSES
    for n, sense, name, _, part in _grouped(selection, wanted, keys, scan):
        yield name or sense, part, n


def _grouped(
    selection: Selection,
    wanted: Wanted | None,
    keys: Callable[[Any], list[Any]],
    scan: bool = False,
) -> Iterable[Any]:
    connection = selection.connection

    def columns(c: Any) -> list[Any]:
        labelled = (key.label(f"key{n}") for n, key in enumerate(keys(c)))
        return [c.sense_id, senseless_name(c).label("name"), c.result_id, *labelled]

    def narrowing(c: Any) -> list[Any]:
        if wanted is None:
            return [selection.unindexed(c.sense_id).is_not(None)]
        return [wanted.has(connection, c, selection.unindexed(c.sense_id) if scan else None)]

    found = selection.words(narrowing, by_result=scan or wanted is None, columns=columns)
    return connection.execute(select(func.count(), *found.c).group_by(*found.c))


def _summed(selection: Selection, wanted: Iterable[int] | None) -> Query:
    c = selection.counts(wanted).c
    n = func.sum(c.n)
    return select(c.sense_id, n.label("n")).group_by(c.sense_id).having(n > 0)


def sense_totals(selection: Selection, wanted: Iterable[int]) -> dict[int, int]:
    ids = list(wanted)
    if len(ids) > FEW_SENSES and not selection.word_conditions(words.c):
        counts = totals.senses(selection)
        return {id: counts[id] for id in ids if counts.get(id)}
    rows = selection.connection.execute(_summed(selection, ids)).all()
    return {sense: int(n) for sense, n in rows}


def _through_senses(counted: Any, pos: str | None, *keys: Any) -> Query:
    n = func.sum(counted.c.n)
    query = select(*keys, n).join_from(counted, senses, senses.c.id == counted.c.sense_id)
    return query.where(*_with_pos(pos)).group_by(*keys).having(n > 0)


def supersense_tallies(
    selection: Selection, pos: str | None, wanted: Iterable[int] | None
) -> Iterator[Tally]:
    counted = selection.counts(wanted)
    query = _through_senses(counted, pos, senses.c.supersense, counted.c.result_id)
    for name, result, n in selection.connection.execute(query).all():
        yield Tally(name, result, (), int(n))


def concept_totals(
    selection: Selection,
    supersenses: bool,
    pos: str | None = None,
    wanted: Iterable[int] | None = None,
) -> dict[Any, int]:
    """Occurrences by synset id, or by supersense."""
    if wanted is None:
        return totals.concepts(selection, supersenses, pos or None)
    concept = senses.c.supersense if supersenses else senses.c.synset_id
    # Summed by sense first, which leaves far fewer rows to look up.
    query = _through_senses(_summed(selection, wanted).subquery(), pos, concept)
    return {key: int(n) for key, n in selection.connection.execute(query).all()}


def senses_of_supersense(connection: Connection, name: str) -> frozenset[int]:
    return frozenset(connection.scalars(select(senses.c.id).where(senses.c.supersense == name)))


def _with_pos(pos: str | None) -> list[ColumnElement[bool]]:
    return [senses.c.pos == pos] if pos else []


def lemma_totals(selection: Selection, lemmas: Iterable[str], pos: str | None) -> dict[str, int]:
    """All their uses or, with a `pos`, those with a sense of that part of speech."""
    connection, listed, s = selection.connection, set(lemmas), senses.c
    theirs = select(s.id, s.lemma).where(among(connection, s.lemma, listed), *_with_pos(pos))
    lemma_of = dict(connection.execute(theirs).all())
    found: Counter[str] = Counter()
    for id, n in sense_totals(selection, lemma_of).items():
        found[lemma_of[id]] += n
    for (lemma, _, _), n in () if pos else totals.senseless(selection).items():
        if lemma in listed:
            found[lemma] += n
    return found


def word_count(selection: Selection) -> int:
    """The words in scope, with a sense or without."""
    w, x, r, s = words.c, decisions.c, results.c, standing_decisions.c
    count = select(func.count())
    if selection.word_conditions(w):
        found = selection.words(by_result=True, columns=lambda c: [c.result_id])
        return selection.connection.scalar(count.select_from(found)) or 0
    total = select(func.sum(r.word_count)).where(selection.has_result(r.id)).scalar_subquery()
    places = select(x.result_id, x.start_char).where(selection.has_result(x.result_id)).distinct()
    lost = count.where(tuple_(w.result_id, w.start_char).in_(places))
    gained = count.where(selection.has_result(s.result_id), s.reason.is_distinct_from(COVERED))
    change = 0 if selection.scope.uncorrected else gained.scalar_subquery() - lost.scalar_subquery()
    return selection.connection.scalar(select(total + change)) or 0


def stored_lemmas(selection: Selection, patterns: Iterable[str]) -> frozenset[str]:
    """The lemmas of the words without a sense that fit one of some wildcard patterns."""
    found = selection.words(
        lambda c: [c.sense_id.is_(None), or_(*(_fits(c.lemma, each) for each in patterns))],
        columns=lambda c: [c.lemma],
    )
    return frozenset(selection.connection.scalars(select(found).distinct()))


def lemma_occurs(selection: Selection, lemma: str, *, with_sense: bool = False) -> bool:
    found = selection.words(
        lambda c: [c.lemma == lemma, *[(c.sense_id + 0).is_not(None)] * with_sense],
        columns=lambda c: [c.result_id],
    )
    return selection.connection.scalar(select(found).limit(1)) is not None


def senses_fitting(connection: Connection, pattern: str, pos: str | None) -> frozenset[int]:
    s = senses.c
    query = select(s.id).where(_fits(s.lemma, pattern), *_with_pos(pos))
    return frozenset(connection.scalars(query))


def _fits(lemma: Any, pattern: str) -> ColumnElement[bool]:
    """Lemmas are in lower case, so LIKE means the same on both databases."""
    if not set(pattern) & set("*?"):
        return lemma == pattern  # type: ignore[no-any-return]
    like = pattern.translate({ord(k): v for k, v in _LIKE.items()})
    return lemma.like(like, escape="/")  # type: ignore[no-any-return]


_LIKE = {"*": "%", "?": "_", "%": "/%", "_": "/_", "/": "//"}


def only_capitalised(connection: Connection, lemma: str) -> bool:
    s = senses.c
    spellings = connection.scalars(select(s.spelling).where(s.lemma == lemma)).all()
    return all(each != each.lower() for each in spellings)


def examples_of(connection: Connection, synsets: Iterable[int]) -> dict[int, list[str]]:
    e = examples.c
    query = select(e.synset_id, e.text).where(among(connection, e.synset_id, synsets))
    found: dict[int, list[str]] = {}
    for synset, text in connection.execute(query.order_by(e.synset_id, e.number)):
        found.setdefault(synset, []).append(text)
    return found
