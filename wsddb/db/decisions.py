"""What corrections and rules say of each result's words. The method's own rows never change.

A decision is about a span, and stands unless one of higher precedence overlaps it. It has a row at
the span's start, and a row marked COVERED at the start of every other word that it overlaps, so a
word is overruled just when a row has its start. Such a mark has the precedence negated, to yield to
any decision that starts there. The view `standing_decisions` has the highest row at each start.

Rows are only added, and go when their correction, rule or result does, uncovering what lay below.
"""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    case,
    cast,
    delete,
    exists,
    func,
    literal,
    select,
)

from wsddb.db import dialects
from wsddb.db.dialects import among
from wsddb.db.schema import (
    corrections,
    decisions,
    documents,
    results,
    runs,
    sentences,
    words,
)

COVERED = "covered"
NAME, NONE = "name", "none"  # the reasons for a decision that gives no sense


class Rank(IntEnum):
    """A precedence is one of these plus the id, so that among equals the latest stands."""

    LEARNED = 1 << 32
    RULE = 2 << 32
    CORRECTION = 3 << 32


class Label(NamedTuple):
    """What a word is said to be."""

    lemma: str
    pos: str
    sense_id: int | None
    reason: str | None


class Ruling(NamedTuple):
    """A rule's decision about one span."""

    result_id: int
    start_char: int
    end_char: int
    sentence: int
    position: int
    text: str
    label: Label
    confidence: float | None


def lock_decisions(connection: Connection, corpus: int) -> None:
    """Taken last, just before a commit, so that a new result and a new correction always meet."""
    dialects.lock(
        connection, dialects.DECISIONS_LOCK, corpus, what="the corpus's corrections and rules"
    )


def same_text(one: Any, other: Any) -> ColumnElement[bool]:
    """Versions of a document that differ only in their structure share their corrections."""
    same: ColumnElement[bool] = (
        (one.c.path == other.c.path)
        & (one.c.corpus_id == other.c.corpus_id)
        & (one.c.text_id == other.c.text_id)
    )
    return same


def carry_out_corrections(
    connection: Connection, *, after: int = 0, in_results: Iterable[int] | None = None
) -> None:
    """Those with an id above `after`, in the given results or in all."""
    k, r, w, n, version = corrections.c, results.c, words.c, sentences.c, documents.alias()
    ids = None if in_results is None else list(in_results)

    def chosen(correction: Any, result: Any) -> list[ColumnElement[bool]]:
        return (
            [correction > after]
            if ids is None
            else [among(connection, result, ids), correction + 0 > after]
        )

    here = w.result_id == r.id
    before = (
        select(w.sentence).where(here, w.start_char <= k.start_char).order_by(w.start_char.desc())
    )
    earliest = func.coalesce(before.limit(1).correlate_except(words).scalar_subquery(), 1)
    sentence = (
        select(n.number)
        .where(
            n.result_id == r.id,
            n.number >= earliest,
            n.start_char + func.length(n.text) > k.start_char,
        )
        .order_by(n.number)
    )
    columns = {
        "result_id": r.id,
        "precedence": cast(k.id, BigInteger) + int(Rank.CORRECTION),
        "sentence": func.coalesce(sentence.limit(1).scalar_subquery(), earliest),
        "confidence": case((k.sense_id.is_not(None), 1.0)),
        "correction_id": k.id,
        **{
            each: k[each] for each in ("start_char", "end_char", "position", "text", *Label._fields)
        },
    }
    rows = (
        select(*columns.values())
        .join_from(corrections, documents)
        .join(version, same_text(documents, version))
        .join(results, r.document_id == version.c.id)
        .join(runs, runs.c.id == r.run_id)
        .where(*chosen(k.id, r.id), r.word_count.is_not(None))
        .where(runs.c.all_words | exists().where(here, w.start_char == k.start_char))
    )
    if connection.execute(
        dialects.insert_new(connection, decisions).from_select(list(columns), rows)
    ).rowcount:
        _cover(connection, lambda x: chosen(x.correction_id, x.result_id))


def add_rulings(connection: Connection, rule: int, rank: Rank, rulings: list[Ruling]) -> None:
    columns = [*Ruling._fields[:-2], *Label._fields, "confidence", "precedence", "rule_id"]
    rows = ((*each[:-2], *each.label, each.confidence, rank + rule, rule) for each in rulings)
    dialects.insert_rows(connection, decisions, ", ".join(columns), rows, unless_there=True)
    ids = {each.result_id for each in rulings}
    _cover(connection, lambda x: [x.rule_id == rule, among(connection, x.result_id + 0, ids)])


def forget_rulings(connection: Connection, result_ids: Iterable[int]) -> None:
    x = decisions.c
    connection.execute(
        delete(decisions).where(among(connection, x.result_id, result_ids), x.rule_id.is_not(None))
    )


def _cover(connection: Connection, new: Callable[[Any], list[ColumnElement[bool]]]) -> None:
    """Mark the words that the new decisions overlap."""
    one, earlier = decisions.alias(), words.alias()
    x, w = one.c, words.c
    # Words never overlap each other, so only the last to start before the span can reach into it.
    previous = select(func.max(earlier.c.start_char)).where(
        earlier.c.result_id == x.result_id, earlier.c.start_char <= x.start_char
    )
    overlaps = (
        (w.result_id == x.result_id)
        & (w.start_char >= func.coalesce(previous.scalar_subquery(), 0))
        & (w.start_char < x.end_char)
        & (w.end_char > x.start_char)
    )
    kept = ("result_id", "start_char", "end_char", "sentence", "position", "text", "lemma", "pos")
    rows = (
        select(*w[kept], -x.precedence, x.correction_id, x.rule_id, literal(COVERED))
        .join_from(one, words, overlaps)
        .where(*new(x), x.precedence > 0, w.start_char != x.start_char)
    )
    columns = [*kept, "precedence", "correction_id", "rule_id", "reason"]
    connection.execute(dialects.insert_new(connection, decisions).from_select(columns, rows))
