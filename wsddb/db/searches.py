"""Questions about the senses stored for a corpus."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, case, exists, func, null, select

from wsddb.db import documents as stored
from wsddb.db.runs import find_run
from wsddb.db.schema import (
    attributes,
    corpora,
    current_results,
    documents,
    results,
    runs,
    sense_counts,
    senses,
    sentences,
    synsets,
    words,
)
from wsddb.db.senses import sense_name
from wsddb.db.words import STREAMED
from wsddb.documents import file_name
from wsddb.errors import InputError
from wsddb.records import Scope
from wsddb.settings import require_confidences

Query = Select[*tuple[Any, ...]]


def results_in(connection: Connection, scope: Scope) -> Select[int]:
    """The ids of the results in scope, never two for one document."""
    if scope.run is None:
        query = select(current_results.c.result_id)
        document = current_results.c.document_id
    else:
        query = select(results.c.id).where(results.c.run_id == find_run(connection, scope.run).id)
        document = results.c.document_id
    if scope.corpus is not None:
        corpus = documents.c.corpus_id == stored.corpus_id(connection, scope.corpus)
        query = query.where(document.in_(select(documents.c.id).where(corpus).correlate(None)))
    if scope.document is not None:
        spelled = (documents.c.name == file_name(scope.document)) | (
            documents.c.path == stored.normal_path(scope.document)
        )
        named = select(documents.c.id).where(spelled).correlate(None)
        if not connection.scalar(named.limit(1)):
            raise InputError(
                f"There is no document '{scope.document}'. "
                "To see them all, run: wsddb list documents"
            )
        query = query.where(document.in_(named))
    for key, value in scope.where.items():
        has = (attributes.c.key == _metadata_key(connection, key)) & (
            attributes.c.value == str(value)
        )
        query = query.where(
            document.in_(select(attributes.c.document_id).where(has).correlate(None))
        )
    if scope.min_confidence is not None:
        methods = select(runs.c.method).join(results).where(results.c.id.in_(query.correlate(None)))
        for method in connection.scalars(methods.distinct()).all():
            require_confidences(method)
    return query.correlate(None)


def confident(scope: Scope) -> list[ColumnElement[bool]]:
    if scope.min_confidence is None:
        return []
    return [words.c.confidence >= scope.min_confidence]


def _metadata_key(connection: Connection, key: str) -> str:
    key = " ".join(key.lower().split())
    if not connection.scalar(select(exists().where(attributes.c.key == key))):
        known = ", ".join(stored.metadata_keys(connection)[:20]) or "none; see run's --metadata"
        raise InputError(f"No document has the metadata '{key}' (there is: {known}).")
    return key


def _hits(
    connection: Connection, scope: Scope, wanted: Select[int] | None
) -> list[ColumnElement[bool]]:
    sense = words.c.sense_id.is_not(None) if wanted is None else words.c.sense_id.in_(wanted)
    # "+ 0" keeps SQLite on the index of senses; it would otherwise try each result for each sense.
    result = (words.c.result_id + 0).in_(results_in(connection, scope))
    return [sense, result, *confident(scope)]


def _counts(connection: Connection, scope: Scope, wanted: Select[int] | None) -> Query:
    """Occurrences `n` by sense and result."""
    if scope.min_confidence is None:
        c = sense_counts.c
        summed = select(c.sense_id, c.result_id, c["count"].label("n"))
        summed = summed.where(c.result_id.in_(results_in(connection, scope)))
        # "+ 0" keeps SQLite from trying each of thousands of senses on each result.
        return summed if wanted is None else summed.where((c.sense_id + 0).in_(wanted))
    w = words.c
    counted = select(w.sense_id, w.result_id, func.count().label("n"))
    return counted.where(*_hits(connection, scope, wanted)).group_by(w.sense_id, w.result_id)


def count_senses(
    connection: Connection,
    scope: Scope,
    wanted: Select[int] | None,
    by: str | None,
    limit: int | None,
) -> Query:
    """Rows of `SenseCount`, grouped by "document", "corpus", a metadata key, or not at all."""
    counted = _counts(connection, scope, wanted).subquery()
    source: Any = counted
    groups: list[Any] = []
    if by is not None:
        source = counted.join(results, results.c.id == counted.c.result_id).join(documents)
        if by == "document":
            # The corpus is shown only where the name alone would not tell two documents apart.
            low, high = (
                each(documents.c.corpus_id).over(partition_by=documents.c.name)
                for each in (func.min, func.max)
            )
            shared = low != high
            label = case((shared, corpora.c.name + ": " + documents.c.name), else_=documents.c.name)
            labels = (
                select(documents.c.id, label.label("label"))
                .join(corpora)
                .correlate(None)
                .subquery()
            )
            source, groups = (
                source.join(labels, labels.c.id == results.c.document_id),
                [labels.c.label],
            )
        elif by == "corpus":
            source, groups = source.join(corpora), [corpora.c.name]
        else:
            key = attributes.c.key == _metadata_key(connection, by)
            source = source.outerjoin(
                attributes, (attributes.c.document_id == documents.c.id) & key
            )
            groups = [attributes.c.value]
    n = func.sum(counted.c.n)
    totals = (
        select((groups or [null()])[0].label("name"), counted.c.sense_id, n.label("n"))
        .add_columns(
            func.sum(n).over(partition_by=groups).label("total"), func.count().label("documents")
        )
        .select_from(source)
        .group_by(*groups, counted.c.sense_id)
        .subquery()
    )

    def ordered(query: Query, t: Any) -> Query:
        return query.order_by(t.name.nulls_last(), t.n.desc(), t.sense_id)

    page = ordered(select(totals), totals.c).limit(limit).subquery()
    t = page.c
    query = (
        select(t.name, sense_name(), t.n, t.total, t.documents)
        .add_columns(senses.c.sense_key, synsets.c.name, synsets.c.gloss)
        .join_from(page, senses, senses.c.id == t.sense_id)
        .join(synsets, synsets.c.id == senses.c.synset_id)
    )
    return ordered(query, t)


def concordance(
    connection: Connection, scope: Scope, wanted: Select[int], limit: int | None
) -> Query:
    """Each occurrence in text order, with its sentence."""
    w = words.c
    hits = (
        select(w.result_id, w.start_char)
        .where(*_hits(connection, scope, wanted))
        .order_by(w.result_id + 0, w.start_char)
        .limit(limit)
        .subquery()
    )
    same = (w.result_id == hits.c.result_id) & (w.start_char == hits.c.start_char)
    return (
        select(documents.c.name.label("document"), w.start_char, w.end_char, w.confidence)
        .add_columns(sense_name().label("sense"), corpora.c.name.label("corpus"), results.c.run_id)
        .add_columns(sentences.c.text.label("sentence"), sentences.c.start_char.label("offset"))
        .select_from(hits.join(words, same).join(results).join(documents).join(corpora))
        .join(
            sentences, (sentences.c.result_id == w.result_id) & (sentences.c.number == w.sentence)
        )
        .join(senses, senses.c.id == w.sense_id)
        .order_by(hits.c.result_id, hits.c.start_char)
    )


def lemma_occurs(connection: Connection, lemma: str) -> bool:
    return bool(connection.scalar(select(exists().where(words.c.lemma == lemma))))


def count_concepts(connection: Connection, scope: Scope, *, supersenses: bool) -> dict[Any, int]:
    """Occurrences by synset id, or by supersense."""
    each = _counts(connection, scope, None).subquery().c
    # Summed by sense first, which leaves far fewer rows to look up.
    counted = select(each.sense_id, func.sum(each.n).label("n")).group_by(each.sense_id).subquery()
    source = counted.join(senses, senses.c.id == counted.c.sense_id)
    concept = senses.c.supersense if supersenses else senses.c.synset_id
    query = select(concept, func.sum(counted.c.n)).select_from(source).group_by(concept)
    return {name: int(count) for name, count in connection.execute(query)}


def differences(first: int, second: int, *, abstentions: bool) -> Query:
    """Rows of `Difference`: the words to which two runs over one text gave different senses."""
    (r1, d1, w1, s1, y1), (r2, d2, w2, s2, y2) = (
        [table.alias() for table in (results, documents, words, senses, synsets)] for _ in range(2)
    )
    differ = (
        w1.c.sense_id.is_distinct_from(w2.c.sense_id)
        if abstentions
        else w1.c.sense_id != w2.c.sense_id
    )
    partner = (
        select(r2.c.id)
        .join_from(d2, r2)
        .where(d2.c.text_id == d1.c.text_id, r2.c.run_id + 0 == second)
        .order_by(r2.c.id)
        .limit(1)
    )
    paired = results.alias()
    return (
        select(d1.c.name, w1.c.start_char, w1.c.text, sense_name(s1), sense_name(s2))
        .add_columns(y1.c.gloss, y2.c.gloss, sentences.c.text)
        .join_from(r1, d1)
        .join(paired, paired.c.id == partner.scalar_subquery())
        .join(w1, w1.c.result_id == r1.c.id)
        .join(w2, (w2.c.result_id == paired.c.id) & (w2.c.start_char == w1.c.start_char))
        .outerjoin(
            sentences,
            (sentences.c.result_id == w1.c.result_id) & (sentences.c.number == w1.c.sentence),
        )
        .outerjoin(s1, s1.c.id == w1.c.sense_id)
        .outerjoin(y1, y1.c.id == s1.c.synset_id)
        .outerjoin(s2, s2.c.id == w2.c.sense_id)
        .outerjoin(y2, y2.c.id == s2.c.synset_id)
        .where(r1.c.run_id == first, differ)
        .order_by(r1.c.id, w1.c.start_char)
    )


def shared_texts(connection: Connection, first: int, second: int) -> bool:
    one, other = (
        select(documents.c.text_id).join_from(results, documents).where(results.c.run_id == run)
        for run in (first, second)
    )
    return connection.scalar(one.intersect(other).limit(1)) is not None


def stream(connection: Connection, query: Query) -> Iterator[Any]:
    return iter(connection.execute(query.execution_options(**STREAMED)))
