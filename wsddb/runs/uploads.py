"""A run over files that are known by other names than their paths, as uploads are."""

import os
from collections.abc import Mapping

from wsddb.db import runs
from wsddb.errors import SkippedFilesError
from wsddb.formats.decoding import read_bytes
from wsddb.formats.files import checked_name
from wsddb.formats.intake import Intake
from wsddb.formats.metadata import Describer
from wsddb.formats.reading import Reading
from wsddb.formats.registry import suffix_of
from wsddb.formats.source import Source
from wsddb.methods.models import Models
from wsddb.progress import Progress
from wsddb.records import Run
from wsddb.runs.gather import record_run
from wsddb.runs.work import finish_run
from wsddb.settings import Method


class Uploads(Intake):
    def read_as(
        self, files: Mapping[str, str | os.PathLike[str]], reading: Reading, progress: Progress
    ) -> None:
        describer = Describer(reading)
        for done, (name, path) in enumerate(files.items()):
            progress.step("Reading files", done, len(files))
            with self._whole_or_nothing(checked_name(name)):
                source = Source(name, read_bytes(os.fspath(path)), reading)
                if suffix_of(name) == ".zip":
                    self._read_archive(source, describer)
                else:
                    self._read_file(source, describer.describe(name))
        for what, (first, count) in self._passed_over.items():
            progress.note(f"Passed over as {what}: {count:,}, such as {first}.")
        for note in describer.notes():
            progress.note(note)


def run_uploads(
    models: Models,
    files: Mapping[str, str | os.PathLike[str]],
    method: Method,
    corpus: str,
    reading: Reading,
    progress: Progress,
) -> Run:
    intake = Uploads()
    with intake:
        intake.read_as(files, reading, progress)
        problems = list(map(str, intake.errors))
        if not intake.count and not intake.files:
            raise SkippedFilesError(problems or ["There is no document to read there."], None)
        models.disambiguator(method)  # a method that cannot work must leave no run behind
        described = reading.metadata is not None
        id, copies = record_run(
            models, intake, method, corpus, progress, only_new=False, described=described
        )
    with models.store.reading() as connection:
        run = runs.find_run(connection, id)
    run = finish_run(models, run, None, progress, copies)
    if problems:
        raise SkippedFilesError(problems, run.id)
    return run
