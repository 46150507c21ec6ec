"""The Python API. Each command is a thin wrapper around one of these methods.

Whatever needs NumPy, NLTK or Alembic is imported where it is used, so that a search starts fast.
"""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Self

from wsddb.db import documents, roles, runs, searches, words
from wsddb.db.store import Address, Store
from wsddb.documents import Document
from wsddb.errors import DataError, InputError, SkippedFilesError
from wsddb.formats.reading import Reading
from wsddb.progress import QUIET, Progress
from wsddb.questions import EVERYTHING, Questions
from wsddb.records import Doubt, Evaluation, Explanation, Finding, Listing, Run, Scope, Word
from wsddb.reports.words import Describer
from wsddb.settings import Method, Neural, method_named

if TYPE_CHECKING:
    from wsddb.runs.models import Models

Path = str | os.PathLike[str]

DEFAULT_METHOD = "ranker"
_BY_SUFFIX = Reading()


def open(db: Path | None = None, *, progress: Progress = QUIET) -> "Database":
    """A handle on a SQLite file or PostgreSQL URL; by default `WSDDB_URL`, then the user's own."""
    return Database(Store(Address.parse(db), progress), progress)


class Database(Questions):
    """One handle can serve several threads."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<wsddb.Database {self.location}>"

    def close(self) -> None:
        self._store.close()

    @property
    def location(self) -> str:
        """The path or URL, without any password."""
        return str(self._store.address)

    @cached_property
    def _models(self) -> "Models":
        from wsddb.runs.models import Models

        return Models(self._store)

    def load(self, source: str | None = None, *, neural: bool | str = False) -> bool:
        """Create or upgrade the schema and load the data. Says whether anything changed.

        `source` is a folder with NLTK's corpora, "nltk", "conda" or a mirror's index URL.
        With `neural` true, or the name of an encoder, sense vectors are built too.
        """
        from wsddb.load.loader import load

        if neural:
            from wsddb.load.neural.builder import load_neural  # fails early without the extra
        changed = load(self._store, source, self._progress)
        if neural:
            encoder = None if neural is True else neural
            changed |= load_neural(self._store, encoder, source, self._progress)
        if changed:
            self.__dict__.pop("_models", None)
        return changed

    def _prepare(self, method: Method) -> None:
        """Load a new SQLite database, which is nobody else's. A server's owner must do that."""
        if self._store.file and not self._store.is_loaded() and self._store.revision() is None:
            self._progress.note(
                f"{self.location} is new, so wsddb is loading it. This happens once."
            )
            self.load()
        self._store.require_loaded()
        if isinstance(method, Neural) and not self._models.has_vectors():
            if not self._store.file:
                raise DataError(
                    "This database has no sense vectors yet. Its owner must run: wsddb load "
                    "--neural"
                )
            self.load(neural=method.encoder or True)

    def disambiguate(
        self, text: str, method: str | Method = DEFAULT_METHOD, *, top: int = 1
    ) -> list[Word]:
        """The words of a text with their senses. Nothing is stored."""
        _, rows = self._unstored(text, method_named(method))
        with self._store.reading() as connection:
            return Describer(connection, top).describe(repeat(""), rows)

    def _unstored(self, text: str, method: Method) -> tuple[Document, list[words.WordRow]]:
        from wsddb.formats.files import checked
        from wsddb.runs.pipeline import Pipeline

        document = checked(Document("text", text))
        self._prepare(method)
        return document, list(Pipeline(self._models, method).words([(0, document)]))

    def run(
        self,
        sources: Path | Document | Iterable[Path | Document],
        method: str | Method = DEFAULT_METHOD,
        *,
        corpus: str | None = None,
        reading: Reading = _BY_SUFFIX,
        only_new: bool = False,
        jobs: int = 1,
        scheduler: str | None = None,
    ) -> Run:
        """Store files, folders or `Document`s, and one run of a method over them.

        If some files cannot be read, the others are stored and `SkippedFilesError` is raised.
        With `only_new`, documents that this method has done before are left out.
        """
        from wsddb.formats.files import checked_name
        from wsddb.runs.gather import Intake, record_run
        from wsddb.runs.work import finish_run
        from wsddb.runs.workers import workers

        method = method_named(method)
        single = isinstance(sources, str | os.PathLike | Document)
        with Intake() as intake, workers(jobs, scheduler, self._progress) as pool:
            intake.read([sources] if single else sources, reading, self._progress)  # type: ignore[list-item,arg-type]
            if not intake.count:
                raise SkippedFilesError(
                    intake.problems or ["There is no document to read there."], None
                )
            self._prepare(method)
            if pool is None or isinstance(method, Neural):
                self._models.scorer(method)  # a method that cannot work must leave no run behind
            name = self._store.user if corpus is None else checked_name(corpus)
            run = self.get_run(record_run(self._store, intake, method, name, only_new=only_new))
            run = finish_run(self._models, run, pool, self._progress)
        if intake.problems:
            raise SkippedFilesError(intake.problems, run.id)
        return run

    def resume(
        self, run: int | Run | None = None, *, jobs: int = 1, scheduler: str | None = None
    ) -> Run:
        """Finish an interrupted run; by default, the user's latest."""
        from wsddb.runs.work import finish_run
        from wsddb.runs.workers import workers

        with self._store.reading() as connection:
            found = runs.find_run(
                connection, run.id if isinstance(run, Run) else run, unfinished=True
            )
            runs.require_own(connection, found, "resume")
        with workers(jobs, scheduler, self._progress) as pool:
            return finish_run(self._models, found, pool, self._progress)

    def explain(self, word: str | int, scope: Scope = EVERYTHING) -> Explanation:
        """Why a stored word got its sense: its first occurrence, or the word at an offset."""
        from wsddb.reports.explanations import explain
        from wsddb.runs.work import method_of

        if scope.run is None and scope.document is None and scope.corpus is None:
            scope = replace(scope, run=self.get_run().id)
        with self._store.reading() as connection:
            ((result, row),) = words.locate(
                connection, searches.results_in(connection, scope), word, 1
            )
            (document,) = documents.documents_by_id(connection, [result.document_id]).values()
        return explain(self._models, method_of(self.get_run(result.run)), document, row)

    def explain_text(
        self, text: str, word: str | int, method: str | Method = DEFAULT_METHOD
    ) -> Explanation:
        """Like `explain`, for a text that is not stored."""
        from wsddb.reports.explanations import explain, pick_word

        method = method_named(method)
        document, rows = self._unstored(text, method)
        return explain(self._models, method, document, pick_word(rows, word))

    def evaluate(
        self,
        gold: Path | Iterable[Path] | None = None,
        method: str | Method = DEFAULT_METHOD,
        *,
        run: int | Run | None = None,
        key: Path | None = None,
        corpus: str | None = None,
    ) -> Evaluation:
        """Score a method, or a stored `run`, against gold files or else against the corrections."""
        from wsddb.evaluation.gold import gold_from_corrections, gold_from_documents, read_gold
        from wsddb.evaluation.scoring import evaluate

        system = method_named(method) if run is None else self.get_run(run)
        files = (
            None
            if gold is None
            else read_gold([gold] if isinstance(gold, str | os.PathLike) else gold, key)
        )
        if isinstance(system, Method):
            self._prepare(system)
        if files is None:
            answers = gold_from_corrections(self._store, corpus)
        else:
            answers = gold_from_documents(self._store, files, self._progress)
        return evaluate(self._models, answers, system, self._progress)

    def papers(self, source: str | None = None) -> Listing[Finding]:
        """The two papers' experiments, beside their published figures."""
        from wsddb.evaluation.papers import reproduce

        self._prepare(method_named("graph"))
        found = reproduce(self._models, source, self._progress)
        return Listing(Finding._fields, lambda: found)

    def review(self, scope: Scope = EVERYTHING, *, limit: int = 100) -> Listing[Doubt]:
        """The least confident words that nobody has corrected yet."""
        from wsddb.runs.corrections import doubts

        return self._listing(Doubt._fields, lambda connection: doubts(connection, scope, limit))

    def correct(
        self,
        document: str,
        word: str | int,
        sense: str,
        *,
        corpus: str | None = None,
        note: str | None = None,
    ) -> None:
        """Record the right sense of a word, given by its offset or, if it occurs once, its text.

        `sense` is a name, key or offset; a sense number; "ok" for the method's; or "none".
        """
        from wsddb.runs.corrections import correct

        correct(self._models, Scope(corpus=corpus, document=document), word, sense, note)

    def correct_from(self, path: Path) -> int:
        """Store the corrections in an edited CSV of `review`'s rows, and count the new ones."""
        from wsddb.runs.corrections import correct_from_file

        return correct_from_file(self._models, path)

    def delete_run(self, run: int | Run) -> None:
        """Remove one's own run. Its documents and their corrections stay."""
        found = self.get_run(run)
        with self._store.writing() as connection:
            runs.delete_run(connection, found)

    def delete_corpus(self, name: str) -> None:
        """Remove one's own corpus with all in it, unless somebody else has work there."""
        with self._store.writing() as connection:
            documents.delete_corpus(connection, name)

    def grant(self, role: str, access: str) -> None:
        """Make a PostgreSQL role a "reader" or a "member", or take its access away with "none"."""
        with self._store.writing() as connection:
            roles.set_access(connection, role, access)

    def copy_to(self, db: Path) -> None:
        """Copy everything into a new, empty database of either kind."""
        from wsddb.db.copying import copy_database

        if not os.fspath(db):
            raise InputError("Name the database to copy into.")
        with open(db) as target:
            copy_database(self._store, target._store, self._progress)
