"""Finding the files that a user names, and reading each by its format."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from wsddb.documents import STDIN, Document, file_name
from wsddb.errors import InputError
from wsddb.formats import registry
from wsddb.formats.decoding import gunzipped, read_bytes, storable
from wsddb.formats.file_options import Reading
from wsddb.formats.objects import is_missing
from wsddb.formats.rows import column_name
from wsddb.formats.source import Source, lines_of

DOCUMENT_CHARACTERS = 20_000_000
NAME_BYTES = 1000  # of a document, corpus or metadata key; PostgreSQL's indexes hold 2,700

_SECTION_NAME = 200  # characters
_SUFFIX = re.compile(r"\.\w+$")
_FOLDER = re.compile(r"\S*[/\\]")
_FOR_TEXTS = "In Python, texts go in Documents or a DataFrame, such as series.to_frame('text')."


def find_files(paths: Iterable[str | os.PathLike[str]]) -> tuple[list[str], list[str]]:
    """The files named or inside the folders named, and what else the folders hold."""
    files: list[str] = []
    passed_over: list[str] = []
    for path in map(_existing, paths):
        if path == STDIN or not Path(path).is_dir():
            files.append(path)
            continue
        for file in _walk(path):
            wanted = Path(file).is_file() and registry.is_document(file)
            (files if wanted else passed_over).append(file)
    return list(dict.fromkeys(files)), passed_over


def _existing(given: str | os.PathLike[str]) -> str:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{given!r:.60} is no path. {_FOR_TEXTS}")
    path = os.fspath(given)
    if path == STDIN or os.path.exists(path):  # noqa: PTH110 (Path("") would exist)
        return path
    if " " in path and not _SUFFIX.search(path) and not _FOLDER.match(path):
        raise InputError(
            f"{storable(path):.200}: no such file or folder. Check the path. {_FOR_TEXTS}",
            "At the command line, give a text with --text.",
        )
    raise InputError(f"{storable(path)}: no such file or folder. Check the path.")


def _walk(folder: str) -> Iterator[str]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise InputError(f"{storable(folder)}: {error.strerror}.") from None
    names = {entry.name for entry in entries}
    for entry in entries:
        if registry.is_hidden(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False) and names.isdisjoint(registry.page_of(entry.name)):
            yield from _walk(entry.path)
        else:
            yield entry.path


def read_documents(path: str, reading: Reading) -> list[Document]:
    """All of a file's documents, or an `InputError` that names the file."""
    try:
        return list(documents_in(Source(file_name(path), read_bytes(path), reading)))
    except InputError as error:
        raise InputError(f"{file_name(path)}: {error}", error.advice) from None


def documents_in(source: Source) -> Iterator[Document]:
    """The documents one at a time, so an `InputError` may come after some."""
    reading, suffix = source.reading, registry.suffix_of(source.name)
    if not reading.format and suffix in registry.BINARY:
        raise InputError(f"{suffix} files are not read. Save it as plain text, DOCX, CSV or zip.")
    format = registry.FORMATS.get(
        reading.format or registry.format_of(source.name) or "", registry.OTHERWISE
    )
    source = replace(source, data=gunzipped(source.name, source.data, source.allowance))
    if not source.data.strip():
        format = registry.FORMATS["text"]
    module, function = format.reader.split(".")
    documents = getattr(import_module(f"wsddb.formats.{module}"), function)(source)
    names: set[int] = set()
    for document in map(checked, _by_line(documents, source) if reading.lines else documents):
        if hash(document.name) in names:
            raise InputError(
                f"two documents have the id '{document.name.removeprefix(source.name + '#')}'.",
                "Make the ids differ, or name another column as the id (--id-column).",
            )
        names.add(hash(document.name))
        yield document


def _by_line(documents: Iterable[Document], source: Source) -> Iterator[Document]:
    for document in documents:
        if document.name != source.name or document.annotation:  # it has its own units
            yield document
            continue
        for number, line in enumerate(lines_of(document.text), 1):
            if line.strip():
                yield Document(f"{source.name}#{number}", line.rstrip("\r\n"), document.metadata)


def checked(document: Document) -> Document:
    """The document in a form that both databases can store, if it is within the limits."""
    if not isinstance(document.text, str):
        raise InputError(f"the text of '{document.name}' is {document.text!r:.60}, not a string.")
    if len(document.text) > DOCUMENT_CHARACTERS:
        raise InputError(
            f"a document is over the limit of {DOCUMENT_CHARACTERS:,} characters. Split it."
        )
    metadata = {
        checked_name(column_name(str(key))): storable(str(value).strip())
        for key, value in (document.metadata or {}).items()
        if not is_missing(value) and str(value).strip()
    }
    name, text = checked_name(str(document.name)), storable(document.text)
    sections = tuple(
        each._replace(name=storable(each.name[:_SECTION_NAME])) for each in document.sections
    )
    kept = None if document.metadata is None else metadata
    return replace(document, name=name, text=text, metadata=kept, sections=sections)


def checked_name(name: str) -> str:
    name = storable(name)
    if not name or len(name.encode()) > NAME_BYTES:
        raise InputError(f"the name '{name[:40]}' must be 1 to {NAME_BYTES:,} bytes long.")
    return name
