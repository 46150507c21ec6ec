"""The occurrences that a search finds, in some order, and the words around them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Connection, case, cast, func, select, tuple_

from wsddb.db import dialects
from wsddb.db.dialects import STREAMED, Query
from wsddb.db.schema import sentences
from wsddb.db.scope import Selection
from wsddb.db.searches import Item, Wanted, senseless_name
from wsddb.db.words import WordRow, words_in

Key = tuple[int, int]  # a word's result and start
Hits = Any  # a subquery with the columns `result_id` and `start_char`, and any others asked for

_PLACED = ("position", "sense_id", "lemma", "reason")
_PRIME = 2**31 - 1  # its square fits 64 bits


class Near(NamedTuple):
    wanted: Wanted
    window: int | None  # tokens on each side; None for the whole sentence


def hits(selection: Selection, wanted: Wanted, *columns: str, near: Near | None = None) -> Hits:
    """Asked for no `columns`, this reads only an index."""
    names = ("result_id", "start_char", *columns)

    def found(wanted: Wanted, names: Iterable[str]) -> Hits:
        return selection.words(
            lambda c: [wanted.has(selection.connection, c)],
            columns=lambda c: [c[each] for each in dict.fromkeys(names)],
        )

    if near is None:
        return found(wanted, names)
    one, other = (
        _worked_out(found(each, [*names, "sentence", "position"])) for each in (wanted, near.wanted)
    )
    close = _beside(one.c, other.c, near.window) & (other.c.sentence == one.c.sentence)
    return select(*one.c[names]).join_from(one, other, close).distinct().subquery()


def _worked_out(found: Any) -> Any:
    """A subquery that is run once and by itself, however it is used."""
    return select(found).cte().prefix_with("MATERIALIZED")


def _beside(one: Any, other: Any, window: int | None) -> ColumnElement[bool]:
    close: ColumnElement[bool] = (other.result_id == one.result_id) & (
        other.start_char != one.start_char
    )
    return close if window is None else close & (func.abs(other.position - one.position) <= window)


def sampled(found: Hits, size: int, salts: Sequence[int]) -> Hits:
    """Those that a hash of their place puts first, which is the same on both databases."""
    mixed = cast(found.c.result_id, BigInteger) * salts[0] % _PRIME + found.c.start_char
    for salt in salts[1:]:  # squaring spreads neighbours apart, as multiplying alone would not
        mixed = (mixed + salt) % _PRIME
        mixed = mixed * mixed % _PRIME
    return select(found).order_by(mixed, *_in_text(found)).limit(size).subquery()


def _in_text(found: Hits) -> tuple[Any, Any]:
    return found.c.result_id, found.c.start_char


def count(connection: Connection, found: Hits) -> int:
    return connection.scalar(select(func.count()).select_from(found)) or 0


def in_order(
    connection: Connection, found: Hits, confidence: str | None, offset: int, limit: int | None
) -> Iterator[Any]:
    """In text order, or by `confidence` "asc" or "desc"."""
    first = [getattr(found.c.confidence, confidence)().nulls_last()] if confidence else []
    query = select(found).order_by(*first, *_in_text(found)).offset(offset or None).limit(limit)
    return iter(connection.execute(query.execution_options(**STREAMED)))


def _with_sentence(found: Hits, *columns: Any) -> Query:
    n = sentences.c
    same = (n.result_id == found.c.result_id) & (n.number == found.c.sentence)
    return select(*columns).join_from(found, sentences, same)


def contexts(
    connection: Connection, found: Hits, side: str, characters: int
) -> Iterator[tuple[int, int, str]]:
    """Each hit's key, and the text on its "left" or "right". Needs `sentence` and `end_char`."""
    found, n = _worked_out(found), sentences.c
    if side == "right":
        piece = func.substr(n.text, found.c.end_char - n.start_char + 1, characters)
    else:
        before = found.c.start_char - n.start_char
        length = case((before > characters, characters), (before < 0, 0), else_=before)
        piece = func.substr(n.text, before - length + 1, length)
    query = _with_sentence(found, *_in_text(found), piece)
    return iter(connection.execute(query.execution_options(**STREAMED)))


def words_at(selection: Selection, keys: Sequence[Key]) -> list[WordRow]:
    """In the order of the keys."""
    listed = select(dialects.pairs(selection.connection, keys))
    rows = words_in(
        selection.among(sorted({result for result, _ in keys})),
        lambda c: [tuple_(c.result_id, c.start_char).in_(listed)],
        by_result=False,
    )
    found = {row[:2]: row for row in rows}
    return [found[key] for key in keys]


def positions(selection: Selection, wanted: Wanted) -> Iterator[tuple[int, int, int, Item]]:
    """Each hit's key, position and item, in text order."""
    found = hits(selection, wanted, *_PLACED)
    query = select(*_in_text(found), found.c.position, found.c.sense_id, senseless_name(found.c))
    for result, start, position, sense, name in selection.connection.execute(
        query.order_by(*_in_text(found))
    ):
        yield result, start, position, name or sense


def neighbours(selection: Selection, wanted: Wanted, window: int | None) -> Iterator[Any]:
    """For each word in the window of each hit: the hit's key, sense and `senseless_name`, and the
    word's start, sense, lemma and part of speech."""
    found, n = _worked_out(hits(selection, wanted, "sentence", *_PLACED)), sentences.c
    # Words are kept in the order of their starts, so a sentence's are found by its offsets.
    reach = n.start_char.label("low"), (n.start_char + func.length(n.text)).label("high")
    h = _worked_out(_with_sentence(found, found, *reach).subquery()).c
    around = selection.words(
        lambda c: [_beside(h, c, window), c.start_char >= h.low, c.start_char < h.high],
        columns=lambda c: [
            h.result_id,
            h.start_char.label("hit_start"),
            h.sense_id.label("hit_sense"),
            senseless_name(h).label("hit_name"),
            *c["start_char", "sense_id", "lemma", "pos"],
        ],
        joined=True,
    )
    with _by_indexes(selection.connection):
        return iter(selection.connection.execute(select(around).execution_options(**STREAMED)))


@contextmanager
def _by_indexes(connection: Connection) -> Iterator[None]:
    """PostgreSQL misjudges a join on offsets, and would pair all of a novel's words."""
    settings = () if dialects.is_sqlite(connection) else ("enable_hashjoin", "enable_mergejoin")
    for name in settings:
        connection.exec_driver_sql(f"SET LOCAL {name} = off")
    yield
    for name in settings:
        connection.exec_driver_sql(f"SET LOCAL {name} TO DEFAULT")
