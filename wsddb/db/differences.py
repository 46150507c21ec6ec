"""Where two runs disagree."""

from collections.abc import Iterator

from sqlalchemy import Connection, Subquery, func, select

from wsddb.db.dialects import STREAMED
from wsddb.db.schema import documents, results, senses, sentences, synsets, words
from wsddb.records import Difference


def _texts_of(run: int) -> Subquery:
    """For each of a run's texts, one result. Any other of that text has the same words."""
    first = func.min(results.c.id).label("result_id")
    query = select(documents.c.text_id, first).join_from(results, documents)
    done = query.where(results.c.run_id == run, results.c.word_count.is_not(None))
    return done.group_by(documents.c.text_id).subquery()


def share_a_text(connection: Connection, first: int, second: int) -> bool:
    one, other = (select(_texts_of(run).c.text_id) for run in (first, second))
    return connection.scalar(one.intersect(other).limit(1)) is not None


def differences(
    connection: Connection, first: int, second: int, *, abstentions: bool, limit: int | None
) -> Iterator[Difference]:
    """The words to which two runs over one text gave different senses."""
    (w1, s1, y1), (w2, s2, y2) = (
        [each.alias() for each in (words, senses, synsets)] for _ in range(2)
    )
    one, other, paired, n = w1.c.sense_id, w2.c.sense_id, _texts_of(second), sentences.c
    query = (
        select(results.c.name, w1.c.start_char, w1.c.text, s1.c.name, s2.c.name)
        .add_columns(y1.c.gloss, y2.c.gloss, n.text)
        .join_from(results, documents)
        .join(paired, paired.c.text_id == documents.c.text_id)
        .join(w1, w1.c.result_id == results.c.id)
        .join(w2, (w2.c.result_id == paired.c.result_id) & (w2.c.start_char == w1.c.start_char))
        .outerjoin(sentences, (n.result_id == w1.c.result_id) & (n.number == w1.c.sentence))
        .outerjoin(s1, s1.c.id == one)
        .outerjoin(y1, y1.c.id == s1.c.synset_id)
        .outerjoin(s2, s2.c.id == other)
        .outerjoin(y2, y2.c.id == s2.c.synset_id)
        .where(
            results.c.run_id == first, one.is_distinct_from(other) if abstentions else one != other
        )
        .order_by(results.c.id, w1.c.start_char)
    )
    return map(
        Difference._make, connection.execute(query.limit(limit).execution_options(**STREAMED))
    )
