"""Questions about the senses stored for a corpus."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Select, case, func, null, select

from wsddb.db.dialects import STREAMED, Query
from wsddb.db.schema import attributes, corpora, documents, results, senses, sentences, synsets
from wsddb.db.scope import Selection
from wsddb.filters import key_form
from wsddb.records import Scope


def count_senses(
    selection: Selection,
    wanted: Select[int] | None,
    by: str | None,
    limit: int | None,
) -> Query:
    """Rows of `SenseCount`, grouped by "document", "corpus", a metadata key, or not at all."""
    c = selection.counts(wanted).c
    summed = select(c.sense_id, c.result_id, func.sum(c.n).label("n"))
    counted = summed.group_by(c.sense_id, c.result_id).having(func.sum(c.n) > 0).subquery()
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
            selection.values(key_form(by))
            key = attributes.c.key == key_form(by)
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
        select(t.name, senses.c.name, t.n, t.total, t.documents)
        .add_columns(senses.c.sense_key, synsets.c.name, synsets.c.gloss)
        .join_from(page, senses, senses.c.id == t.sense_id)
        .join(synsets, synsets.c.id == senses.c.synset_id)
    )
    return ordered(query, t)


def concordance(selection: Selection, wanted: Select[int], limit: int | None) -> Query:
    """Each occurrence in text order, with its sentence."""
    found = selection.words(lambda c: [c.sense_id.in_(wanted)])
    hits = select(found).order_by(found.c.result_id, found.c.start_char).limit(limit).subquery()
    w = hits.c
    return (
        select(documents.c.name.label("document"), w.start_char, w.end_char, w.confidence)
        .add_columns(senses.c.name.label("sense"), corpora.c.name.label("corpus"), results.c.run_id)
        .add_columns(sentences.c.text.label("sentence"), sentences.c.start_char.label("offset"))
        .select_from(hits.join(results, results.c.id == w.result_id).join(documents).join(corpora))
        .join(
            sentences, (sentences.c.result_id == w.result_id) & (sentences.c.number == w.sentence)
        )
        .join(senses, senses.c.id == w.sense_id)
        .order_by(w.result_id, w.start_char)
    )


def lemma_occurs(selection: Selection, lemma: str) -> bool:
    """In the scope's corpus. Its other filters must not change what a word is taken to mean."""
    whole = Selection(
        selection.connection, Scope(corpus=selection.scope.corpus, run=selection.scope.run)
    )
    found = whole.words(lambda c: [c.lemma == lemma])
    return selection.connection.scalar(select(found.c.result_id).limit(1)) is not None


def count_concepts(selection: Selection, *, supersenses: bool) -> dict[Any, int]:
    """Occurrences by synset id, or by supersense."""
    each = selection.counts().c
    # Summed by sense first, which leaves far fewer rows to look up.
    counted = select(each.sense_id, func.sum(each.n).label("n")).group_by(each.sense_id).subquery()
    source = counted.join(senses, senses.c.id == counted.c.sense_id)
    concept = senses.c.supersense if supersenses else senses.c.synset_id
    query = select(concept, func.sum(counted.c.n)).select_from(source).group_by(concept)
    return {name: int(count) for name, count in selection.connection.execute(query) if count}


def stream(connection: Connection, query: Query) -> Iterator[Any]:
    return iter(connection.execute(query.execution_options(**STREAMED)))
