"""The Python API. Each command is a thin wrapper around one of these methods.

Whatever needs NumPy, NLTK or Alembic is imported where it is used, so that a search starts fast.
"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self, overload

from wsddb.browsing import Browsing
from wsddb.db import corpora, documents, roles, runs, words
from wsddb.db.scope import Selection
from wsddb.db.store import Address, Store
from wsddb.documents import Document, NamedFile
from wsddb.errors import InputError, SkippedFilesError
from wsddb.formats import objects
from wsddb.formats.file_options import Reading
from wsddb.progress import QUIET, Progress
from wsddb.questions import EVERYTHING
from wsddb.records import Evaluation, Explanation, Finding, Listing, Run, Scope, Word
from wsddb.settings import DEFAULT_METHOD, Method, method_named, stored_method

if TYPE_CHECKING:
    from pandas import DataFrame

    from wsddb.methods.models import Models

Path = str | os.PathLike[str]

_BY_SUFFIX = Reading()


def open(db: Path | None = None, *, progress: Progress = QUIET) -> Database:
    """A handle on a SQLite file or PostgreSQL URL; by default `WSDDB_URL`, then the user's own."""
    return Database(Store(Address.parse(db), progress), progress)


class Database(Browsing):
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

    def load(self, source: str | None = None) -> bool:
        """Create or upgrade the schema and load the data. Says whether anything changed.

        `source` is a folder with NLTK's corpora, "nltk", "conda" or a mirror's index URL.
        """
        from wsddb.load.loader import load

        return load(self._store, source, self._progress)

    def _prepared(self) -> Models:
        """Load a new SQLite database, which is nobody else's. A server's owner must do that."""
        if self._latest_models is None and self._store.file and self._store.revision() is None:
            self._progress.note(
                f"{self.location} is new, so wsddb is loading it. This happens once."
            )
            self.load()
        return self._models

    def method_of(self, corpus: str | None = None) -> Method:
        """The method that a run in this corpus uses unless it is given another."""
        if self._store.revision() is None:
            return DEFAULT_METHOD
        name = self._corpus(corpus)
        with self._store.reading() as connection:
            found = corpora.look_for(connection, name)
        return stored_method(found.method, found.parameters) if found else DEFAULT_METHOD

    @overload
    def disambiguate(
        self, text: str | Document | float | None, method: str | Method = ..., *, top: int = ...
    ) -> list[Word]: ...

    @overload
    def disambiguate(
        self, text: Iterable[Any], method: str | Method = ..., *, top: int = ...
    ) -> Iterator[list[Word]]: ...

    def disambiguate(
        self, text: Any, method: str | Method = DEFAULT_METHOD, *, top: int = 1
    ) -> list[Word] | Iterator[list[Word]]:
        """The words of a text with their senses. Nothing is stored.

        Given many texts, such as a list, a generator or a pandas Series, this lazily gives a list
        for each. A missing value has no words.
        """
        from wsddb.reports.unstored import words_of_each

        if objects.is_frame(text):
            raise InputError("Give the frame's column of texts, as in frame['text'].")
        one = isinstance(text, str | bytes) or not isinstance(text, Iterable)
        found = words_of_each(
            self._prepared(),
            objects.named_texts({"": text} if one else text),
            method_named(method),
            top,
        )
        return next(found) if one else found

    def run(
        self,
        # Quoted, so that `inspect.signature` works although pandas is not imported.
        sources: "Path | Document | Iterable[Path | NamedFile | Document] | DataFrame",  # noqa: UP037
        method: str | Method | None = None,
        *,
        corpus: str | None = None,
        reading: Reading = _BY_SUFFIX,
        only_new: bool = False,
        jobs: int = 1,
        scheduler: str | None = None,
    ) -> Run:
        """Store files, folders, `Document`s or a DataFrame, and one run over them.

        The method is the corpus's, unless another is given.
        If some files cannot be read, the others are stored and `SkippedFilesError` is raised.
        With `only_new`, only documents that searches would lack or have stale are done.
        """
        from wsddb.formats.files import checked_name
        from wsddb.formats.intake import Intake
        from wsddb.runs.gather import record_run
        from wsddb.runs.work import finish_run
        from wsddb.runs.workers import workers

        corpus = None if corpus is None else checked_name(corpus)
        method = self.method_of(corpus) if method is None else method_named(method)
        given: Any = (
            objects.frame_documents(sources, reading) if objects.is_frame(sources) else sources
        )
        single = isinstance(given, str | os.PathLike | Document)
        with Intake() as intake, workers(jobs, scheduler, self._progress) as pool:
            intake.read([given] if single else given, reading, self._progress)
            if not intake.count and not intake.files:
                raise SkippedFilesError(
                    intake.errors or [InputError("There is no document to read there.")], None
                )
            models = self._prepared()
            if pool is None:
                models.disambiguator(method)  # a method that cannot work must leave no run behind
            described = reading.metadata is not None
            id, copies = record_run(
                models,
                intake,
                method,
                self._corpus(corpus),
                self._progress,
                only_new=only_new,
                described=described,
            )
            run = finish_run(models, self.get_run(id), pool, self._progress, copies)
        if intake.errors:
            raise SkippedFilesError(intake.errors, run.id)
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
            return finish_run(self._models, found, pool, self._progress, {})

    def adopt(self, run: int | Run | None = None) -> Run:
        """Make a run's method its corpus's, so that searches count it and the runs like it."""
        found = self.get_run(run)
        if found.targets or found.status != "finished":
            raise InputError(
                f"Run {found.id} is unfinished or covers only some words, so it cannot count."
            )
        stored_method(found.method, found.parameters)  # later runs must be able to use it
        with self._store.writing() as connection:
            corpora.adopt(connection, found)
        return found

    def explain(
        self, word: str | int, scope: Scope = EVERYTHING, *, evidence: bool = True
    ) -> Explanation:
        """Why a stored word got its sense: its first occurrence, or the word at an offset.

        Without `evidence` it has only what is stored, and the text need not be analysed again.
        """
        from wsddb.reports.explanations import explained, weighed
        from wsddb.runs.work import method_of, repeatable

        if scope.run is None and scope.document is None and scope.corpus is None:
            scope = replace(scope, run=self.get_run().id)
        with self._store.reading() as connection:
            if not (rows := words.locate(Selection(connection, scope), word, 1)):
                raise words.not_found(word)
            (result,) = words.results_of(connection, [rows[0].result_id])
            texts = documents.documents_by_id(connection, [result.document_id] * evidence)
            sentence = next(iter(words.sentences_of(connection, rows).values()), (0, ""))
        run, found = self.get_run(result.run), None
        if evidence:
            models = self._models
            method = method_of(run) if repeatable(models, run) else None
            found = weighed(models, method, texts[result.document_id], rows[0])
        return explained(self._store, run.method, result.document, rows[0], sentence, found)

    def explain_text(
        self, text: str, word: str | int, method: str | Method = DEFAULT_METHOD
    ) -> Explanation:
        """Like `explain`, for a text that is not stored."""
        from wsddb.reports.explanations import explain_text

        method = method_named(method)
        return explain_text(self._prepared(), method, text, word)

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
        models = self._prepared()
        if files is None:
            answers = gold_from_corrections(self._store, corpus)
        else:
            answers = gold_from_documents(self._store, files, self._progress)
        return evaluate(models, answers, system, self._progress)

    def papers(self, source: str | None = None) -> Listing[Finding]:
        """The two papers' experiments, beside their published figures."""
        from wsddb.evaluation.papers import reproduce

        found = reproduce(self._prepared(), source, self._progress)
        return Listing(Finding._fields, lambda: found)

    def delete_run(self, run: int | Run) -> None:
        """Remove one's own run. Its documents and their corrections stay."""
        found = self.get_run(run)
        with self._store.writing() as connection:
            runs.delete_run(connection, found)
        self._store.reclaim_space()

    def delete_document(self, name: str, corpus: str | None = None) -> None:
        """Remove a document, or all those in a file, with every version, result and correction."""
        self._store.write(lambda connection: documents.delete_named(connection, name, corpus))
        self._store.reclaim_space()

    def delete_corpus(self, name: str) -> None:
        """Remove a corpus with all in it. Others' work there needs the database's owner."""
        self._store.write(lambda connection: corpora.delete_corpus(connection, name))
        self._store.reclaim_space()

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
