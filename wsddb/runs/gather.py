"""The first half of a run: read every input, then record the documents and the run at once."""

import json
import os
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from types import TracebackType

from sqlalchemy import Connection

from wsddb.db import dialects, documents, runs, schema
from wsddb.db.datasets import data_versions
from wsddb.db.store import Store
from wsddb.documents import Document, file_name
from wsddb.errors import InputError
from wsddb.formats.files import checked, find_files, read_documents
from wsddb.formats.metadata import MetadataTable
from wsddb.formats.reading import Reading
from wsddb.progress import Progress
from wsddb.settings import Method
from wsddb.version import VERSION

Source = str | os.PathLike[str] | Document

_BATCH_CHARACTERS = 4_000_000
_BATCH_DOCUMENTS = 2000
_MANY_DOCUMENTS = 1000


class Intake:
    """Documents waiting in a temporary file, so that no lock is held while files are parsed."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        self.count = 0
        self.numbered: dict[str, int] = {}  # files whose rows go by number, with their lengths
        self._spool = tempfile.SpooledTemporaryFile(16_000_000)  # noqa: SIM115
        self._names: set[int] = set()

    def __enter__(self) -> "Intake":
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._spool.close()

    def read(self, sources: Iterable[Source], reading: Reading, progress: Progress) -> None:
        paths = []
        for source in sources:
            if isinstance(source, Document):
                self._add(checked(source))
            else:
                paths.append(source)
        files, passed_over = find_files(paths)
        if passed_over:
            progress.note(
                f"Passed over as not text files: {len(passed_over):,}, such as {passed_over[0]}."
            )
        table = None
        if reading.metadata is not None:
            table = MetadataTable(reading.metadata)
            itself = Path(reading.metadata).resolve()
            files = [file for file in files if Path(file).resolve() != itself]
        for done, file in enumerate(files):
            progress.step("Reading files", done, len(files))
            described = table.describe(file) if table else {}
            try:
                found = read_documents(file, reading)
                if described:
                    found = [
                        checked(replace(d, metadata={**described, **(d.metadata or {})}))
                        for d in found
                    ]
            except InputError as error:
                self.problems.append(str(error))
                continue
            for document in found:
                self._add(document)
            if found and found[-1].name == f"{file_name(file)}#{len(found)}":
                self.numbered[file_name(file)] = len(found)
        if table and (unused := table.unused()):
            progress.note(
                f"Rows of {reading.metadata} that match no file: {len(unused):,}, such as "
                f"'{unused[0]}'."
            )

    def _add(self, document: Document) -> None:
        if hash(document.name) in self._names:
            raise InputError(f"Two documents are named '{document.name}'. Give each its own name.")
        self._names.add(hash(document.name))
        self.count += 1
        try:
            pickle.dump(document, self._spool)  # read back only by this object
        except OSError as error:
            raise InputError(
                f"Cannot write in {tempfile.gettempdir()}: {error.strerror}."
            ) from None

    def batches(self) -> Iterator[list[Document]]:
        self._spool.seek(0)
        batch: list[Document] = []
        size = 0
        for left in reversed(range(self.count)):
            batch.append(pickle.load(self._spool))
            size += len(batch[-1].text)
            if size > _BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS or not left:
                yield batch
                batch, size = [], 0


def record_run(store: Store, intake: Intake, method: Method, corpus: str, *, only_new: bool) -> int:
    """Store the documents and a run that has all of them still to do.

    This is one transaction, so whatever happens later, the database alone can finish the run.
    """
    parameters = json.dumps(method.parameters(), sort_keys=True)
    user = store.user
    with store.writing() as connection:
        # One at a time: runs that add the same documents in different orders would deadlock.
        dialects.lock(connection, dialects.DOCUMENTS_LOCK)
        corpus_id = documents.ensure_corpus(connection, corpus, user)
        described = (method.name, parameters, versions(connection, method), not method.targets)
        run = runs.add_run(connection, corpus_id, user, *described)
        # Rows move up when one is deleted, so those past a table's new end must not count twice.
        emptied = [
            Document(name, "", {})
            for file, length in intake.numbered.items()
            for name in documents.rows_beyond(connection, corpus_id, file, length)
        ]
        for batch in chain(intake.batches(), filter(None, [emptied])):
            ids = documents.add_documents(connection, corpus_id, batch, user)
            if only_new:
                done = runs.already_done(connection, ids, method.name, parameters)
                ids = [id for id in ids if id not in done]
            runs.add_results(connection, run, ids)
        if intake.count >= _MANY_DOCUMENTS:
            dialects.analyse(
                connection, [schema.documents, schema.texts, schema.results, schema.attributes]
            )
    return run


def versions(connection: Connection, method: Method) -> str:
    """The versions of wsddb and of the data that the method uses, as JSON."""
    used = data_versions(connection)
    if method.name != "neural":
        used.pop("neural", None)
    return json.dumps({"wsddb": VERSION, **used}, sort_keys=True)
