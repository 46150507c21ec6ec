"""Which stored words a question is about, and what their senses are. Every search starts here."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Select,
    Subquery,
    Text,
    case,
    cast,
    exists,
    func,
    literal,
    null,
    select,
    type_coerce,
)

from wsddb.db import documents as stored
from wsddb.db.corpora import find_corpus
from wsddb.db.decisions import COVERED
from wsddb.db.dialects import Query, among, is_sqlite
from wsddb.db.runs import find_run
from wsddb.db.schema import (
    attributes,
    current_results,
    decisions,
    documents,
    results,
    runs,
    sections,
    sense_counts,
    standing_decisions,
    words,
)
from wsddb.errors import InputError
from wsddb.filters import Condition, conditions, natural_order
from wsddb.records import Scope
from wsddb.settings import require_confidences

_VALUES_SHOWN = 12
_LONG_LIST = 100  # results
FEW_SENSES = 2000  # whose words are quicker to count in their index than in every summary

# Conditions on words, from the columns of `words` or of something that has the same.
Narrowing = Callable[[Any], Iterable[ColumnElement[bool]]]


def everything(_: Any) -> Iterable[ColumnElement[bool]]:
    return ()


class Selection:
    """A scope, checked against the database and turned into SQL."""

    def __init__(
        self, connection: Connection, scope: Scope, among_results: Iterable[int] | None = None
    ) -> None:
        """With `among_results`, the scope narrows those, and a filter may well match nothing."""
        self.connection, self.scope = connection, scope
        self._strict = among_results is None
        self.in_sections: list[tuple[Condition, list[str]]] = []  # with the values that each names
        d, r = documents.c, results.c
        document: ColumnElement[Any]
        if among_results is not None:
            query, document = (
                select(r.id).where(among(connection, r.id, among_results)),
                r.document_id,
            )
        elif scope.run is not None:
            run = find_run(connection, scope.run).id
            query, document = (
                select(r.id).where(r.run_id == run, r.word_count.is_not(None)),
                r.document_id,
            )
        else:
            query, document = select(current_results.c.result_id), current_results.c.document_id
        self._corpus = (
            []
            if scope.corpus is None
            else [d.corpus_id == find_corpus(connection, scope.corpus).id]
        )
        chosen = [*self._corpus]
        if scope.document is not None:
            chosen.append(stored.named(connection, scope.document, scope.corpus))
        if chosen:
            query = query.where(document.in_(select(d.id).where(*chosen).correlate(None)))
        for condition in conditions(scope.where):
            values = self._values_named(condition)
            a, e = attributes.c, sections.c
            has = select(a.document_id).where(
                a.key == condition.key, among(connection, a.value, values)
            )
            inside = document.in_(has.correlate(None))
            if not self.is_section(condition.key):
                query = query.where(~inside if condition.relation == "!=" else inside)
                continue
            self.in_sections.append((condition, values))
            if condition.relation != "!=":
                holds = select(e.document_id).where(
                    e.key == condition.key, among(connection, e.name, values)
                )
                query = query.where(inside | document.in_(holds.correlate(None)))
        # Worked out once: the view is a search of its own, and the planner cannot judge its size.
        self.result_ids: list[int] = sorted(connection.scalars(query).all())
        if scope.min_confidence is not None:
            for method in self.methods():
                require_confidences(method)

    def among(self, result_ids: list[int]) -> Selection:
        """The same filters on words, in some of the results."""
        narrower = copy(self)
        narrower.result_ids = result_ids
        return narrower

    def inside(self, key: str, values: list[str]) -> Selection:
        """Only the words with one of these values of a section's key; "" stands for none."""
        narrower = copy(self)
        narrower.in_sections = [*self.in_sections, (Condition(key, "=", tuple(values)), values)]
        return narrower

    def on(self, connection: Connection) -> Selection:
        """The same results and filters, for a later transaction."""
        later = copy(self)
        later.connection = connection
        return later

    def whole_corpora(self) -> Selection:
        """Everything in the corpora that the results are in, with no other filter."""
        scope, d = self.scope, documents.c
        if scope.run is not None or scope.corpus is not None:
            return Selection(self.connection, Scope(corpus=scope.corpus, run=scope.run))
        theirs = select(d.corpus_id).join(results).where(self.has_result(results.c.id))
        query = select(current_results.c.result_id).where(current_results.c.corpus_id.in_(theirs))
        return Selection(self.connection, Scope(), self.connection.scalars(query).all())

    def has_result(self, column: ColumnElement[Any]) -> ColumnElement[bool]:
        """As a range less its gaps where that is shorter, since a long list is slow to plan."""
        ids = self.result_ids
        low, high = min(ids, default=0), max(ids, default=0)
        # PostgreSQL would take a long list of gaps to leave out nearly every row.
        most_gaps = len(ids) if is_sqlite(self.connection) else _LONG_LIST
        if len(ids) < _LONG_LIST or high - low - len(ids) >= most_gaps:
            return among(self.connection, column, ids)
        inside = column.between(low, high)
        gaps = set(range(low, high)).difference(ids)
        return inside & ~among(self.connection, column, gaps) if gaps else inside

    def unindexed(self, column: ColumnElement[Any]) -> ColumnElement[Any]:
        """Keeps SQLite off the column's index. PostgreSQL does better with its statistics."""
        return type_coerce(column + 0 if is_sqlite(self.connection) else column, Integer)

    def results(self) -> Select[int]:
        """Never two for one document."""
        return select(results.c.id).where(self.has_result(results.c.id)).correlate(None)

    def methods(self) -> list[str]:
        used = select(results.c.run_id).where(self.has_result(results.c.id))
        query = select(runs.c.method).where(runs.c.id.in_(used)).distinct()
        return sorted(self.connection.scalars(query))

    def words(
        self,
        narrowing: Narrowing = everything,
        *,
        by_result: bool = False,
        columns: Callable[[Any], Iterable[Any]] | None = None,
        joined: bool = False,
    ) -> Subquery:
        """The words in scope with their effective senses: `words`'s columns, and `decided_by`.

        A correction outranks a rule, a rule what was learned, and that the method. The narrowing
        goes inside, where it can use an index. Without `by_result`, SQLite is kept to an index
        that the narrowing uses; it would otherwise try each result for each sense. With
        `columns` it has only those, which an index alone may be able to give. A narrowing that
        is `joined` to words in scope needs no second look at the results.
        """
        said, *decided = self._words(narrowing, by_result, columns, joined)
        return (said.union_all(*decided) if decided else said).subquery()

    def senses_by_result(self) -> Iterator[tuple[int, str]]:
        """The sense ids of a result's words, between spaces. A result may come twice.

        Words are kept by result, so this needs no sorting, which is most of the cost of counting.
        """

        def listed(c: Any) -> list[Any]:
            return [c.result_id, func.aggregate_strings(cast(c.sense_id, Text), " ")]

        for query in self._words(lambda c: [self.unindexed(c.sense_id).is_not(None)], True, listed):
            yield from self.connection.execute(query.group_by(query.selected_columns[0]))

    def _words(
        self,
        narrowing: Narrowing,
        by_result: bool,
        columns: Callable[[Any], Iterable[Any]] | None,
        joined: bool = False,
    ) -> list[Query]:
        """Those that have their sense from the method, and those that have been decided since."""

        def rows(c: Any) -> list[ColumnElement[bool]]:
            result = c.result_id if by_result else self.unindexed(c.result_id)
            ours = [] if joined else [self.has_result(result)]
            return [*narrowing(c), *ours, *self.word_conditions(c)]

        w, x, s = words.c, decisions.c, standing_decisions.c
        usual = (*w, literal("method").label("decided_by"), null().cast(Integer).label("rule_id"))
        said = select(*(columns(w) if columns else usual)).where(*rows(w))
        if self.scope.uncorrected:
            return [said]
        overruled = exists().where(x.result_id == w.result_id, x.start_char == w.start_char)
        decided = select(*(columns(s) if columns else s[(*w.keys(), "decided_by", "rule_id")]))
        decided = decided.where(*rows(s), s.reason.is_distinct_from(COVERED))
        return [said.where(~overruled), decided]

    def counts(self, wanted: Iterable[int] | None = None) -> Subquery:
        """Rows of `sense_id`, `result_id` and `n`, whose sums are the occurrences.

        A pair may have several rows, some of them negative, and a sum may be zero.
        """
        ids = None if wanted is None else list(wanted)

        def chosen(column: ColumnElement[Any]) -> ColumnElement[bool]:
            return column.is_not(None) if ids is None else among(self.connection, column, ids)

        if self.word_conditions(words.c):
            by_result = ids is None
            w = self.words(
                lambda c: [chosen(self.unindexed(c.sense_id) if by_result else c.sense_id)],
                by_result=by_result,
                columns=lambda c: [c.sense_id, c.result_id],
            ).c
            counted = select(w.sense_id, w.result_id, func.count().label("n"))
            return counted.group_by(w.result_id, w.sense_id).subquery()

        def summed(sense: Any, result: Any, n: Any) -> Query:
            # SQLite would otherwise try each of thousands of senses on each result.
            columns = (sense.label("sense_id"), result.label("result_id"), n.label("n"))
            return select(*columns).where(self.has_result(result), chosen(self.unindexed(sense)))

        c, s, w = sense_counts.c, standing_decisions.c, words.c
        said = summed(c.sense_id, c.result_id, c["count"])
        if ids is not None and len(ids) <= FEW_SENSES:
            said = (
                select(w.sense_id, w.result_id, func.count().label("n"))
                .where(chosen(w.sense_id), self.has_result(self.unindexed(w.result_id)))
                .group_by(w.sense_id, w.result_id)
            )
        if self.scope.uncorrected:
            return said.subquery()
        gained = summed(s.sense_id, s.result_id, literal(1))
        return said.union_all(
            gained, summed(s.method_sense_id, s.result_id, literal(-1))
        ).subquery()

    def word_conditions(self, c: Any) -> list[ColumnElement[bool]]:
        """What the scope asks of single words, beyond their being in its results."""
        least = self.scope.min_confidence
        asked = [] if least is None else [c.confidence >= least]
        for condition, values in self.in_sections:
            inside = among(self.connection, func.coalesce(value_at(condition.key, c), ""), values)
            asked.append(~inside if condition.relation == "!=" else inside)
        return asked

    def admits(self, values: Mapping[str, str]) -> bool:
        """Whether the conditions on sections hold for a stretch of text with these values."""
        return not self.in_sections or all(
            (values.get(condition.key, "") in named) != (condition.relation == "!=")
            for condition, named in self.in_sections
        )

    def is_section(self, key: str) -> bool:
        return bool(self.connection.scalar(select(exists().where(sections.c.key == key))))

    def keys(self) -> list[str]:
        """Of the metadata and the sections, in the scope's corpus."""
        listed = (self._of_corpus(select(each.c.key), each) for each in (attributes, sections))
        return sorted(self.connection.scalars(next(listed).union(*listed)))

    def values(self, key: str) -> list[str]:
        """All that the key has in the scope's corpus, in their natural order."""
        listed = (
            self._of_corpus(select(column).where(table.c.key == key), table)
            for table, column in ((attributes, attributes.c.value), (sections, sections.c.name))
        )
        found = sorted(self.connection.scalars(next(listed).union(*listed)), key=natural_order)
        if not found and self._strict:
            self.require_key(key)
        return found

    def require_key(self, key: str) -> None:
        for table in (attributes, sections):
            having = self._of_corpus(select(table.c.key).where(table.c.key == key), table)
            if self.connection.scalar(having.limit(1)) is not None:
                return
        known = ", ".join(self.keys()[:20]) or "none"
        raise InputError(f"No document has the metadata or section '{key}' (there is: {known}).")

    def _of_corpus(self, query: Query, table: Any) -> Query:
        inside = table.c.document_id.in_(select(documents.c.id).where(*self._corpus))
        return query.where(inside) if self._corpus else query

    def _values_named(self, condition: Condition) -> list[str]:
        known = self.values(condition.key)
        named = list(filter(condition.names, known))
        if not named and self._strict:
            more = f" and {len(known) - _VALUES_SHOWN:,} more" * (len(known) > _VALUES_SHOWN)
            shown = ", ".join(each[:40] for each in known[:_VALUES_SHOWN])
            raise InputError(
                f"No value fits {condition._replace(relation=condition.relation.lstrip('!'))}. "
                f"'{condition.key}' has: {shown}{more}."
            )
        return named


def value_at(key: str, c: Any) -> ColumnElement[str]:
    """For a word: the name of its section with that key, or else its document's metadata."""
    r, e, a = (each.alias() for each in (results, sections, attributes))
    document = (
        select(r.c.document_id).where(r.c.id == c.result_id).correlate_except(r).scalar_subquery()
    )
    # Found from its start alone, so that a play's thousands of speeches cost one look.
    inside = (
        select(case((e.c.end_char > c.start_char, e.c.name)))
        .where(e.c.document_id == document, e.c.key == key, e.c.start_char <= c.start_char)
        .order_by(e.c.start_char.desc())
        .limit(1)
    )
    described = select(a.c.value).where(a.c.document_id == document, a.c.key == key)
    return func.coalesce(
        inside.correlate_except(e).scalar_subquery(),
        described.correlate_except(a).scalar_subquery(),
    )
