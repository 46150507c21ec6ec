"""Reading all that a run is given, before any of it is stored."""

import os
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import TracebackType

from wsddb.documents import Document, NamedFile, file_name
from wsddb.errors import InputError
from wsddb.formats.decoding import read_bytes
from wsddb.formats.file_options import Reading
from wsddb.formats.files import checked, checked_name, documents_in, find_files
from wsddb.formats.metadata import Describer
from wsddb.formats.registry import suffix_of
from wsddb.formats.source import Source
from wsddb.progress import Progress

Given = str | os.PathLike[str] | NamedFile | Document

_BATCH_CHARACTERS = 4_000_000
_BATCH_DOCUMENTS = 2000
_NOT_TEXT = "not text files"


class _RunError(InputError):
    """No fault of one file's, so the run stops."""


class Intake:
    """Documents waiting in a temporary file, so that no lock is held while files are parsed."""

    def __init__(self) -> None:
        self.errors: list[InputError] = []  # each names its file
        self.count = 0
        self.files: list[str] = []  # those read whole and without error, by name
        self.damaged: list[str] = []  # the others, of which an archive's sound members are kept
        self._spool = tempfile.SpooledTemporaryFile(16_000_000)  # noqa: SIM115
        self._names: dict[int, None] = {}  # their hashes, in order
        self._passed_over: dict[str, tuple[str, int]] = {}

    def __enter__(self) -> Intake:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._spool.close()

    @property
    def problems(self) -> list[str]:
        return list(map(str, self.errors))

    def read(self, sources: Iterable[Given], reading: Reading, progress: Progress) -> None:
        paths = []
        named: list[tuple[str, str, str]] = []  # as stored, as described, and where it lies
        for given in sources:
            if isinstance(given, Document):
                self._add(checked(given))
            elif isinstance(given, NamedFile):
                named.append((checked_name(given.name), given.name, os.fspath(given.path)))
            else:
                paths.append(given)
        files, others = find_files(paths)
        for other in others:
            self._pass_over(_NOT_TEXT, other)
        describer = Describer(reading)
        if reading.metadata is not None:
            itself = Path(reading.metadata).resolve()
            files = [file for file in files if Path(file).resolve() != itself]
        named += ((file_name(file), file, file) for file in files)
        for done, (name, file, path) in enumerate(named):
            progress.step("Reading files", done, len(named))
            with self._whole_or_nothing(name):
                source = Source(name, read_bytes(path), reading)
                if suffix_of(file) == ".zip":
                    self._read_archive(source, describer)
                else:
                    self._read_file(source, describer.describe(file))
        for what, (first, count) in self._passed_over.items():
            progress.note(f"Passed over as {what}: {count:,}, such as {first}.")
        for note in describer.notes():
            progress.note(note)

    @contextmanager
    def _whole_or_nothing(self, name: str) -> Iterator[None]:
        """Takes back a file's documents if an error comes after them."""
        position, count, errors = self._spool.tell(), self.count, len(self.errors)
        try:
            yield
        except _RunError:
            raise
        except InputError as error:
            self.errors.append(InputError(f"{name}: {error}", error.advice))
            self._spool.seek(position)
            for _ in range(self.count - count):
                self._names.popitem()
            self.count = count
        (self.files if len(self.errors) == errors else self.damaged).append(name)

    def _read_archive(self, source: Source, describer: Describer) -> None:
        from wsddb.formats.archives import Archive

        archive = Archive(source, "zip archive")
        members, others = archive.documents()
        for other in others:
            self._pass_over(_NOT_TEXT, f"{source.name}#{other}")
        for member in members:
            name = f"{source.name}#{member}"
            with self._whole_or_nothing(name):
                inner = Source(name, archive.read(member), source.reading, source.allowance)
                self._read_file(inner, describer.describe(f"{source.name}/{member}"))

    def _read_file(self, source: Source, described: dict[str, str]) -> None:
        for document in documents_in(source):
            if described:
                # What the user says outranks a file's properties, but not a row's own cells.
                own = document.metadata or {}
                both = (
                    {**own, **described} if document.name == source.name else {**described, **own}
                )
                document = checked(replace(document, metadata=both))
            self._add(document)
        for what, (first, passed) in source.passed_over.items():
            self._pass_over(what, first, passed)

    def _pass_over(self, what: str, place: str, count: int = 1) -> None:
        first, before = self._passed_over.get(what, (place, 0))
        self._passed_over[what] = (first, before + count)

    def _add(self, document: Document) -> None:
        if hash(document.name) in self._names:
            raise _RunError(f"Two documents are named '{document.name}'. Give each its own name.")
        self._names[hash(document.name)] = None
        self.count += 1
        try:
            pickle.dump(document, self._spool)  # read back only by this object
        except OSError as error:
            raise _RunError(f"Cannot write in {tempfile.gettempdir()}: {error.strerror}.") from None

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
