"""Where a method is likeliest to be wrong."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Integer, Select, bindparam, func, select

from wsddb.db import totals
from wsddb.db.dialects import among
from wsddb.db.schema import senses
from wsddb.db.scope import Narrowing, Selection
from wsddb.db.words import WordRow

_SAMPLED = 100  # words for each one wanted


class Tally(NamedTuple):
    lemma: str
    pos: str
    label: int | str  # a sense, or why there is none
    occurrences: int
    doubt: float  # the sum of 1 less the confidence


def least_confident(selection: Selection, limit: int) -> list[WordRow]:
    """The words with a sense that no person or rule has decided."""

    def undecided(*more: Narrowing) -> Select[Any]:
        w = selection.words(
            lambda c: [*(each for f in more for each in f(c)), (c.sense_id + 0).is_not(None)],
            by_result=True,
        ).c
        return select(*w).where(w.decided_by.in_(["method", "learned"]))

    # Any few words set a bound, and comparing with it costs far less than sorting every word.
    some = undecided().limit(_SAMPLED * limit).subquery().c.confidence
    bound = selection.connection.scalar(
        select(some).where(some.is_not(None)).order_by(some).offset(limit).limit(1)
    )
    query = undecided() if bound is None else undecided(lambda c: [c.confidence <= bound])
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
    query = select(s.lemma, s.pos, s.id).where(s.lemma.in_(theirs.correlate(None))).order_by(s.id)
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
