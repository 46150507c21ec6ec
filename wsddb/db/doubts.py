"""Where a method is likeliest to be wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Integer, Select, bindparam, func, select, tuple_

from wsddb.db import totals
from wsddb.db.dialects import among, pairs
from wsddb.db.schema import senses, words
from wsddb.db.scope import Narrowing, Selection, everything
from wsddb.db.words import WordRow

_SAMPLED = 100  # words for each one wanted
_REMEMBERED = 400  # of the least confident; when too many are decided, all words are read again


class Tally(NamedTuple):
    lemma: str
    pos: str
    label: int | str  # a sense, or why there is none
    occurrences: int
    doubt: float  # the sum of 1 less the confidence


def least_confident(selection: Selection, limit: int) -> list[WordRow]:
    """The words with a sense that no person or rule has decided."""
    if limit <= _REMEMBERED // 2 and not selection.word_conditions(words.c):
        (known,) = totals.remembered(selection, _least_confident_said)
        if lowest := sorted(known)[:_REMEMBERED]:
            places = select(pairs(selection.connection, [each[1:] for each in lowest]))

            def below(c: Any) -> list[ColumnElement[bool]]:
                listed = [tuple_(c.result_id, c.start_char).in_(places)] if c is words.c else []
                return [*listed, c.confidence < lowest[-1][0]]  # so that no tie is missing

            found = _first(selection, _undecided(selection, below, by_result=False), limit)
            if len(found) == limit:
                return found
    return _scanned(selection, limit)


def _least_confident_said(selection: Selection) -> totals.Sums:
    said = copy(selection)
    said.scope = replace(selection.scope, uncorrected=True)
    rows = (row for row in _scanned(said, _REMEMBERED) if row.confidence is not None)
    return (Counter((row.confidence, *row[:2]) for row in rows),)


def _scanned(selection: Selection, limit: int) -> list[WordRow]:
    # Any few words set a bound, and comparing with it costs far less than sorting every word.
    some = _undecided(selection, everything).limit(_SAMPLED * limit).subquery().c.confidence
    bound = selection.connection.scalar(
        select(some).where(some.is_not(None)).order_by(some).offset(limit).limit(1)
    )
    within: Narrowing = everything if bound is None else lambda c: [c.confidence <= bound]
    return _first(selection, _undecided(selection, within), limit)


def _undecided(selection: Selection, narrowing: Narrowing, by_result: bool = True) -> Select[Any]:
    w = selection.words(
        lambda c: [*narrowing(c), (c.sense_id + 0).is_not(None)], by_result=by_result
    ).c
    return select(*w).where(w.decided_by.in_(["method", "learned"]))


def _first(selection: Selection, query: Select[Any], limit: int) -> list[WordRow]:
    w = query.selected_columns
    query = query.order_by(w.confidence.nulls_last(), w.score, w.result_id, w.start_char)
    return list(map(WordRow._make, selection.connection.execute(query.limit(limit))))


def thinned(selection: Selection, narrowing: Narrowing, size: int) -> Narrowing | None:
    """To about `size` of its words and all that are corrected, unless it has hardly more."""
    found = selection.words(narrowing, columns=lambda c: [c.result_id])
    step = (selection.connection.scalar(select(func.count()).select_from(found)) or 0) // size

    def thinner(c: Any) -> list[ColumnElement[bool]]:
        kept = (c.result_id + c.start_char) % step == 0  # which an index alone can tell
        return [*narrowing(c), kept | (c.decided_by == "correction") if "decided_by" in c else kept]

    return thinner if step > 1 else None


def tallies(selection: Selection, most: int) -> tuple[list[Tally], int]:
    """Of the words that still have what the method gave them; and how many have a sense in all.

    Only the lemmas of the `most` commonest senses are listed, and as many that lack a sense.
    """
    connection, s = selection.connection, senses.c
    counts, doubts = totals.undecided_senses(selection)
    theirs = select(s.lemma).where(among(connection, s.id, totals.commonest(counts, most)))
    lemmas = set(connection.scalars(theirs).all())  # given a subquery, PostgreSQL reads every sense
    query = select(s.lemma, s.pos, s.id).where(among(connection, s.lemma, lemmas)).order_by(s.id)
    found = [
        Tally(lemma, pos, id, counts[id], doubts[id])
        for lemma, pos, id in connection.execute(query).all()
        if counts.get(id)
    ]
    return [*found, *_without_sense(selection, most)], counts.total()


def _without_sense(selection: Selection, most: int) -> Iterator[Tally]:
    counts = totals.undecided_senseless(selection)
    lemmas = {lemma for lemma, *_ in totals.commonest(counts, most)}
    by_word: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for (lemma, pos, reason), n in counts.items():
        if n and lemma in lemmas and reason in {"name", "unknown"}:
            by_word[lemma, reason][pos] = n
    for (lemma, reason), by_pos in by_word.items():
        if (n := sum(by_pos.values())) > 1:
            yield Tally(lemma, min(by_pos), reason, n, 0)


def some_rankings(selection: Selection, wanted: list[int], limit: int) -> dict[int, list[Any]]:
    """By sense: the stored scores of up to `limit` of its uses."""
    sense = bindparam("sense", type_=Integer)
    w = selection.words(lambda c: [c.sense_id == sense, c.confidence.is_not(None)]).c
    query = select(w.ranking).where(w.decided_by == "method").limit(limit)
    return {each: list(selection.connection.scalars(query, {"sense": each})) for each in wanted}


def general_counts(
    selection: Selection, lemmas: list[str]
) -> tuple[dict[tuple[str, str], tuple[int, int]], int]:
    """By lemma and part of speech, SemCor's uses and WordNet's senses; and all SemCor's uses."""
    s, connection = senses.c, selection.connection
    query = select(s.lemma, s.pos, func.sum(s.tag_count), func.count()).where(
        among(connection, s.lemma, lemmas)
    )
    counts = {
        (lemma, pos): (int(uses), count)
        for lemma, pos, uses, count in connection.execute(query.group_by(s.lemma, s.pos))
    }
    return counts, int(connection.scalar(select(func.sum(s.tag_count))) or 1)
