"""Disambiguating texts without storing anything."""

from collections.abc import Iterable, Iterator

from wsddb.db.words import WordRow
from wsddb.documents import Document
from wsddb.formats.files import checked
from wsddb.methods.models import Models
from wsddb.records import Word
from wsddb.reports.word_rows import Describer
from wsddb.runs.pipeline import Pipeline
from wsddb.settings import Method


def words_of_each(
    models: Models, documents: Iterable[tuple[str, Document]], method: Method, top: int
) -> Iterator[list[Word]]:
    """For each document, under its name. Only about a batch of them is read ahead."""
    names: dict[int, str] = {}
    found: dict[int, list[Word]] = {}

    def numbered() -> Iterator[tuple[int, Document]]:
        for number, (name, document) in enumerate(documents):
            names[number], found[number] = name, []
            yield number, checked(document)

    for outcome in Pipeline(models, method).process(numbered()):
        rows = [WordRow(*each) for each in outcome.words()]
        with models.store.reading() as connection:
            described = Describer(connection, top).describe_each(
                (names[row.result_id] for row in rows), rows
            )
        for row, word in zip(rows, described, strict=True):
            found[row.result_id].append(word)
        for number in range(next(iter(found)), outcome.ids[-1]):  # the last may go on
            del names[number]
            yield found.pop(number)
    yield from found.values()
