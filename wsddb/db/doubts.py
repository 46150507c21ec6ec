"""Where a method is likeliest to be wrong."""

from typing import Any, NamedTuple

from sqlalchemy import Integer, Select, bindparam, func, literal, select

from wsddb.db.dialects import among
from wsddb.db.schema import sense_counts, senses, standing_decisions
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


def tallies(selection: Selection) -> list[Tally]:
    """Of the words that still have what the method gave them."""
    connection, c, s = selection.connection, sense_counts.c, standing_decisions.c
    n, doubt = func.sum(c["count"]).label("n"), func.sum(c.doubt).label("doubt")
    said = (
        select(c.sense_id, n, doubt)
        .where(selection.has_result(c.result_id))
        .group_by(c.sense_id)
        .subquery()
    )
    query = select(senses.c.lemma, senses.c.pos, *said.c).join_from(
        said, senses, senses.c.id == said.c.sense_id
    )
    decided = select(s.method_sense_id, func.count()).where(selection.has_result(s.result_id))
    overruled = dict(connection.execute(decided.group_by(s.method_sense_id)).all())
    found = [
        Tally(lemma, pos, sense, left, doubt * left / int(count))
        for lemma, pos, sense, count, doubt in connection.execute(query)
        if (left := int(count) - overruled.get(sense, 0)) > 0
    ]
    w = selection.words(lambda c: [c.sense_id.is_(None), c.reason.in_(["name", "unknown"])]).c
    without = select(w.lemma, func.min(w.pos), w.reason, func.count(), literal(0)).where(
        w.decided_by == "method"
    )
    return found + list(
        map(
            Tally._make,
            connection.execute(without.group_by(w.lemma, w.reason).having(func.count() > 1)),
        )
    )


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
