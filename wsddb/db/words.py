"""Reading stored words and sentences."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import orjson
from sqlalchemy import BigInteger, ColumnElement, Connection, cast, func, select

from wsddb.db import dialects
from wsddb.db.decisions import COVERED
from wsddb.db.dialects import STREAMED, among
from wsddb.db.runs import LARGEST_ID
from wsddb.db.schema import (
    LONGEST_SPAN,
    corpora,
    documents,
    results,
    sentences,
    standing_decisions,
    texts,
    words,
)
from wsddb.db.scope import Narrowing, Selection, everything
from wsddb.db.senses import lemma_spelling
from wsddb.errors import InputError

_WORDS_AT_ONCE = 20_000


class WordRow(NamedTuple):
    """A row of `words`, or a decision that stands in its place."""

    result_id: int
    start_char: int
    end_char: int
    sentence: int
    sense_id: int | None
    score: float | None
    confidence: float | None
    text: str
    lemma: str
    pos: str
    ranking: str | None
    reason: str | None
    instance_id: str | None
    position: int
    decided_by: str = "method"  # or "learned", "rule" or "correction"
    rule_id: int | None = None

    def ranked(self) -> dict[int, float]:
        """The method's senses with their scores, best first."""
        return {int(sense): score for sense, score in orjson.loads(self.ranking or "{}").items()}


class Result(NamedTuple):
    id: int
    run: int
    document_id: int
    corpus: str
    document: str  # as the run was given it
    digest: str
    words: int


class Sentence(NamedTuple):
    start_char: int
    text: str


def results_of(connection: Connection, ids: list[int]) -> Iterator[Result]:
    r = results.c
    query = (
        select(r.id, r.run_id, r.document_id, corpora.c.name, r.name, texts.c.digest, r.word_count)
        .select_from(results.join(documents).join(corpora).join(texts))
        .where(among(connection, r.id, ids))
        .order_by(r.id)
    )
    return map(Result._make, connection.execute(query.execution_options(**STREAMED)))


def words_in(
    selection: Selection,
    narrowing: Narrowing = everything,
    *,
    by_result: bool = True,
    limit: int | None = None,
) -> Iterator[WordRow]:
    """In text order."""
    found = selection.words(narrowing, by_result=by_result)
    query = select(found).order_by(found.c.result_id, found.c.start_char).limit(limit)
    return map(WordRow._make, selection.connection.execute(query.execution_options(**STREAMED)))


def result_batches(selection: Selection) -> Iterator[list[Result]]:
    """As many short documents as are worth one query, or one long one."""
    batch: list[Result] = []
    size = 0
    for result in results_of(selection.connection, selection.result_ids):
        if batch and size + result.words > _WORDS_AT_ONCE:
            yield batch
            batch, size = [], 0
        batch.append(result)
        size += result.words + 10
    if batch:
        yield batch


def words_by_result(selection: Selection, batch: list[Result]) -> dict[int, list[WordRow]]:
    rows = words_in(selection.among([each.id for each in batch]))
    found = {id: list(own) for id, own in groupby(rows, lambda row: row.result_id)}
    return {each.id: found.get(each.id, []) for each in batch}


def sentences_of(
    connection: Connection, rows: Iterable[WordRow]
) -> dict[tuple[int, int], Sentence]:
    """By result and number, for some words."""
    n = sentences.c
    wanted = dialects.pairs(connection, {(row.result_id, row.sentence) for row in rows})
    same = (n.result_id == wanted.c.first) & (n.number == wanted.c.second)
    query = select(n.result_id, n.number, n.start_char, n.text).join_from(wanted, sentences, same)
    return {(id, number): Sentence(*rest) for id, number, *rest in connection.execute(query)}


def sentences_with(selection: Selection, word: str) -> dict[tuple[int, int], Sentence]:
    """At least those that have these letters, in any case."""
    n = sentences.c
    query = select(n.result_id, n.number, n.start_char, n.text).where(
        selection.has_result(n.result_id)
    )
    if word.isascii():  # neither database folds the case of other letters here
        query = query.where(func.lower(n.text).contains(word.lower(), autoescape=True))
    return {
        (id, number): Sentence(*rest) for id, number, *rest in selection.connection.execute(query)
    }


def words_of_sentences(
    selection: Selection, chosen: Collection[tuple[int, int]]
) -> Iterator[WordRow]:
    keys = [result * LARGEST_ID + number for result, number in chosen]
    return words_in(
        selection.among(sorted({result for result, _ in chosen})),
        lambda w: [
            among(
                selection.connection, cast(w.result_id, BigInteger) * LARGEST_ID + w.sentence, keys
            )
        ],
    )


def decisions_at(connection: Connection, rows: Iterable[WordRow]) -> dict[tuple[int, int], WordRow]:
    """By result and start: what stands in the place of those words that have been overruled."""
    return _at(connection, standing_decisions, rows)


def said_at(connection: Connection, rows: Iterable[WordRow]) -> dict[tuple[int, int], WordRow]:
    """By result and start: the method's own words there."""
    return _at(connection, words, rows)


def _at(
    connection: Connection, table: Any, rows: Iterable[WordRow]
) -> dict[tuple[int, int], WordRow]:
    t, wanted = table.c, dialects.pairs(connection, {row[:2] for row in rows})
    same = (t.result_id == wanted.c.first) & (t.start_char == wanted.c.second)
    query = select(*(t[each] for each in WordRow._fields if each in t)).join_from(
        wanted, table, same
    )
    return {row[:2]: WordRow(*row) for row in connection.execute(query)}


def corrected(selection: Selection) -> list[WordRow]:
    s = standing_decisions.c
    query = select(*s[WordRow._fields]).where(
        selection.has_result(s.result_id),
        s.correction_id.is_not(None),
        s.reason.is_distinct_from(COVERED),
    )
    return list(
        map(WordRow._make, selection.connection.execute(query.order_by(s.result_id, s.start_char)))
    )


def spelled(word: str) -> Narrowing:
    """The words with this lemma or spelling."""
    return lambda w: [
        (w.lemma == lemma_spelling(word)) | (w.text == word) | (func.lower(w.text) == word.lower())
    ]


def locate(selection: Selection, word: str | int, limit: int) -> list[WordRow]:
    """The first occurrences of a spelling or lemma, or the words at a character offset."""
    if not isinstance(word, int):
        return list(words_in(selection, spelled(word), limit=limit))
    offset = max(min(word, LARGEST_ID), -1)

    def from_(first: int) -> list[WordRow]:
        def at_offset(w: Any) -> list[ColumnElement[bool]]:
            return [w.start_char.between(first, offset), w.end_char > offset]

        return list(words_in(selection, at_offset, limit=limit))

    # Hardly any word is longer, and without a bound all of a novel up to there is read.
    return from_(offset - LONGEST_SPAN) or from_(0)


def position_at(connection: Connection, document: int, start: int) -> int | None:
    """Among its tokens, if any run has stored a word there."""
    theirs = select(results.c.id).where(results.c.document_id == document)
    here = words.c.result_id.in_(theirs), words.c.start_char == start
    found: int | None = connection.scalar(select(words.c.position).where(*here).limit(1))
    return found


def not_found(word: str | int) -> InputError:
    what = f"No word lies at offset {word}" if isinstance(word, int) else f"'{word}' was not found"
    return InputError(f"{what} there.", "To see the words and their offsets, run: wsddb report")
