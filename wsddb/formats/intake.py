"""Reading all that a run is given, before any of it is stored."""

import os
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from types import TracebackType

from wsddb.documents import Document, file_name
from wsddb.errors import InputError
from wsddb.formats.files import checked, find_files, read_documents
from wsddb.formats.metadata import MetadataTable
from wsddb.formats.reading import Reading
from wsddb.progress import Progress

Source = str | os.PathLike[str] | Document

_BATCH_CHARACTERS = 4_000_000
_BATCH_DOCUMENTS = 2000


class Intake:
    """Documents waiting in a temporary file, so that no lock is held while files are parsed."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        self.count = 0
        self.files: list[str] = []  # those read whole and without error, by name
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
            self.files.append(file_name(file))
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
