"""The half of the Python API that only reads what is stored."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from wsddb.db import (
    corpora,
    corrections,
    datasets,
    dialects,
    differences,
    documents,
    runs,
)
from wsddb.db.scope import Selection
from wsddb.errors import InputError
from wsddb.records import (
    Corpus,
    Correction,
    Dataset,
    Difference,
    Listing,
    Run,
    Scope,
    StoredDocument,
    Verdict,
    Word,
)
from wsddb.reports import word_rows
from wsddb.searches.api import EVERYTHING, Searches

__all__ = ["EVERYTHING", "Questions"]


class Questions(Searches):
    def get_run(self, run: int | Run | None = None) -> Run:
        """The run with this id; by default, the user's latest."""
        with self._store.reading() as connection:
            return runs.find_run(connection, run.id if isinstance(run, Run) else run)

    def _of_run(self, run: int | Run | None, scope: Scope) -> Scope:
        scope = replace(scope, run=self.get_run(scope.run if run is None else run).id)
        with self._store.reading() as connection:
            Selection(connection, scope)  # fail now, rather than in mid-listing
        return scope

    def words(
        self, run: int | Run | None = None, scope: Scope = EVERYTHING, *, top: int = 1
    ) -> Listing[Word]:
        """A run's words in text order. With `top` 2, each also has its second best sense."""
        scope = self._of_run(run, scope)
        return Listing(Word._fields, lambda: word_rows.stored_words(self._store, scope, top))

    def verdicts(self, run: int | Run | None = None, scope: Scope = EVERYTHING) -> Listing[Verdict]:
        """One sense for each lemma in each document, as the Lesk paper reports."""
        scope = self._of_run(run, scope)
        return Listing(Verdict._fields, lambda: word_rows.verdicts(self._store, scope))

    def export(
        self, format: str, run: int | Run | None = None, scope: Scope = EVERYTHING, *, top: int = 1
    ) -> Iterator[str]:
        """A run as the pieces of a file in the format "html", "conllu" or "keys"."""
        scope = self._of_run(run, scope)
        if format == "keys":
            return word_rows.key_lines(word_rows.stored_words(self._store, scope, top))
        if format == "conllu":
            return word_rows.conllu_lines(self._store, scope)
        if format != "html":
            raise InputError(f"There is no export format '{format}'. Choose html, conllu or keys.")
        from wsddb.reports.page import html_report

        return html_report(self._store, self.get_run(scope.run), scope)

    def diff(
        self,
        first: int | Run,
        second: int | Run,
        *,
        abstentions: bool = False,
        limit: int | None = None,
    ) -> Listing[Difference]:
        """Where two runs gave different senses or, with `abstentions`, only one gave any."""
        one, other = self.get_run(first).id, self.get_run(second).id
        with self._store.reading() as connection:
            if not differences.share_a_text(connection, one, other):
                raise InputError(
                    f"Runs {one} and {other} have no text in common.", "See: wsddb list runs"
                )
        return self._listing(
            Difference._fields,
            lambda c: differences.differences(c, one, other, abstentions=abstentions, limit=limit),
        )

    def sql(
        self, query: str, parameters: Mapping[str, Any] | None = None
    ) -> Listing[tuple[Any, ...]]:
        """One query, which the database itself keeps from changing anything.

        With `parameters`, each `:name` in the query stands for a value, on both databases.
        """

        def rows() -> Iterator[Any]:
            with self._store.reading() as connection:
                cursor = dialects.untrusted_query(connection, query, parameters)
                yield [column[0] for column in cursor.description or ()]
                yield from cursor

        started = [rows()]  # the columns are known only once the query runs, so keep that run

        def after_columns() -> Iterator[tuple[Any, ...]]:
            return started.pop() if started else islice(rows(), 1, None)

        return Listing(_distinct_names(next(started[0])), after_columns)

    def corpora(self) -> Listing[Corpus]:
        return self._listing(Corpus._fields, corpora.all_corpora)

    def documents(self, corpus: str | None = None) -> Listing[StoredDocument]:
        """Every version of every document."""
        chosen = self._corpus_id(corpus)
        return self._listing(StoredDocument._fields, lambda c: documents.all_documents(c, chosen))

    def runs(self, corpus: str | None = None) -> Listing[Run]:
        chosen = self._corpus_id(corpus)
        return self._listing(Run._fields, lambda c: runs.runs_in(c, chosen))

    def data(self) -> Listing[Dataset]:
        """The corpora and models that results rest on, with their licences."""
        from wsddb.methods.compact.model import shipped_weights

        return self._listing(
            Dataset._fields, lambda c: [*datasets.all_datasets(c), shipped_weights()]
        )

    def corrections(
        self, corpus: str | None = None, *, disputed: bool = False
    ) -> Listing[Correction]:
        """Every correction ever made, or only the standing ones on which people disagree."""
        self._corpus_id(corpus)
        return self._listing(
            Correction._fields, lambda c: corrections.history(c, corpus, disputed=disputed)
        )

    def _corpus_id(self, corpus: str | None) -> int | None:
        with self._store.reading() as connection:
            return None if corpus is None else corpora.find_corpus(connection, corpus).id


def _distinct_names(columns: list[str]) -> list[str]:
    """SQL may repeat a column's name, which in JSON would lose one of the values."""
    return [
        f"{name}_{columns[:n].count(name) + 1}" if name in columns[:n] else name
        for n, name in enumerate(columns)
    ]
