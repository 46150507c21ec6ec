"""Reading a run's stored words and sentences."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson
from sqlalchemy import ColumnElement, Connection, Select, func, select

from wsddb.db.runs import LARGEST_ID
from wsddb.db.schema import corpora, documents, results, sentences, texts, words
from wsddb.db.senses import lemma_spelling
from wsddb.errors import InputError

STREAMED: dict[str, Any] = {"yield_per": 2000}


class WordRow(NamedTuple):
    """A row of `words`."""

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

    def ranked(self) -> dict[int, float]:
        """The senses with their scores, best first."""
        return {int(sense): score for sense, score in orjson.loads(self.ranking or "{}").items()}


class Result(NamedTuple):
    id: int
    run: int
    document_id: int
    corpus: str
    document: str
    digest: str


def _results(connection: Connection, condition: ColumnElement[bool]) -> Iterator[Result]:
    r = results.c
    query = (
        select(r.id, r.run_id, r.document_id, corpora.c.name, documents.c.name, texts.c.digest)
        .select_from(results.join(documents).join(corpora).join(texts))
        .where(condition, r.word_count.is_not(None))
        .order_by(r.id)
    )
    return map(Result._make, connection.execute(query.execution_options(**STREAMED)))


def results_among(connection: Connection, chosen: Select[int]) -> Iterator[Result]:
    return _results(connection, results.c.id.in_(chosen))


def results_of_run(connection: Connection, run: int) -> Iterator[Result]:
    return _results(connection, results.c.run_id == run)


def words_of_results(
    connection: Connection, chosen: Select[int], *conditions: ColumnElement[bool]
) -> Iterator[tuple[list[str], list[WordRow]]]:
    """Batches of words in text order, each with the names of their documents."""
    query = (
        select(documents.c.name, words)
        .select_from(results.join(documents).join(words))
        .where(results.c.id.in_(chosen), *conditions)
        .order_by(results.c.id, words.c.start_char)
    )
    for rows in connection.execute(query.execution_options(**STREAMED)).partitions():
        yield [row[0] for row in rows], [WordRow._make(row[1:]) for row in rows]


def words_of(
    connection: Connection, result: int, *conditions: ColumnElement[bool]
) -> list[WordRow]:
    query = select(words).where(words.c.result_id == result, *conditions)
    return list(map(WordRow._make, connection.execute(query.order_by(words.c.start_char))))


def sentence_text(connection: Connection, word: WordRow) -> str:
    this = (sentences.c.result_id == word.result_id) & (sentences.c.number == word.sentence)
    return str(connection.scalar(select(sentences.c.text).where(this)))


def locate(
    connection: Connection, chosen: Select[int], word: str | int, limit: int
) -> list[tuple[Result, WordRow]]:
    """The first occurrences of a spelling or lemma, or the words at a character offset."""
    w = words.c
    if isinstance(word, int):
        offset = max(min(word, LARGEST_ID), -1)
        condition = (w.start_char <= offset) & (w.end_char > offset)
    else:
        condition = (
            (w.lemma == lemma_spelling(word))
            | (w.text == word)
            | (func.lower(w.text) == word.lower())
        )
    query = (
        select(words).where(w.result_id.in_(chosen), condition).order_by(w.result_id, w.start_char)
    )
    rows = list(map(WordRow._make, connection.execute(query.limit(limit))))
    if not rows:
        what = (
            f"No word lies at offset {word}" if isinstance(word, int) else f"'{word}' was not found"
        )
        raise InputError(f"{what} there. To see the words and their offsets, run: wsddb report")
    return [(next(_results(connection, results.c.id == row.result_id)), row) for row in rows]
