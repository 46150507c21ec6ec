"""Finding the files that a user names, and reading each by its format."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from wsddb.documents import STDIN, Document, file_name
from wsddb.errors import InputError
from wsddb.formats import tables
from wsddb.formats.decoding import read_text, storable
from wsddb.formats.reading import Reading

DOCUMENT_CHARACTERS = 20_000_000
NAME_BYTES = 1000  # of a document, corpus or metadata key; PostgreSQL's indexes hold 2,700

_SUFFIXES = {
    **dict.fromkeys(["", ".txt", ".text"], "text"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".csv", ".tsv", ".tab"], "csv"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    ".conllu": "conllu",
    ".xml": "xml",
}
_NOT_TEXT = frozenset(
    """.pdf .doc .docx .rtf .odt .epub .xls .xlsx .ods .ppt .pptx .zip .tar .png .jpg .jpeg .gif
    .mp3 .mp4 .db .db-wal .db-shm .sqlite .pyc""".split()
)


def find_files(paths: Iterable[str | os.PathLike[str]]) -> tuple[list[str], list[str]]:
    """The files named or inside the folders named, and what else the folders hold."""
    files: list[str] = []
    passed_over: list[str] = []
    for path in [os.fspath(each) for each in paths]:
        if path != STDIN and not os.path.exists(path):  # noqa: PTH110 (Path("") would exist)
            raise InputError(f"{storable(path)}: no such file or folder. Check the path.")
        if path == STDIN or not Path(path).is_dir():
            files.append(path)
            continue
        for file in _walk(path):
            (
                files if Path(file).is_file() and _suffix(file) not in _NOT_TEXT else passed_over
            ).append(file)
    return list(dict.fromkeys(files)), passed_over


def _walk(folder: str) -> Iterator[str]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise InputError(f"{storable(folder)}: {error.strerror}.") from None
    for entry in entries:
        if entry.name.startswith((".", "~$")) or entry.name.lower() in {"thumbs.db", "desktop.ini"}:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path)
        else:
            yield entry.path


def _suffix(path: str) -> str:
    return Path(path.lower().removesuffix(".gz")).suffix


def read_documents(path: str, reading: Reading) -> list[Document]:
    """All of a file's documents, or an `InputError` that names the file."""
    name = file_name(path)
    try:
        if not reading.format and _suffix(path) in _NOT_TEXT:
            raise InputError(f"{_suffix(path)} files are not read. Save it as plain text or CSV.")
        format = reading.format or _SUFFIXES.get(_suffix(path), "text")
        text = storable(read_text(path, reading.encoding))
        documents = list(map(checked, _parse(name, text, format, reading)))
        for repeated, count in Counter(each.name for each in documents).most_common(1):
            if count > 1:
                raise InputError(
                    f"{count} documents have the id '{repeated.removeprefix(name + '#')}'. "
                    "Make the ids differ, or name another column with --id-column."
                )
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return documents


def checked(document: Document) -> Document:
    """The document in a form that both databases can store, if it is within the limits."""
    if len(document.text) > DOCUMENT_CHARACTERS:
        raise InputError(
            f"a document is over the limit of {DOCUMENT_CHARACTERS:,} characters. Split it."
        )
    metadata = {
        checked_name(tables.column_name(str(key))): storable(str(value).strip())
        for key, value in (document.metadata or {}).items()
        if str(value).strip()
    }
    name, text = checked_name(str(document.name)), storable(document.text)
    return replace(
        document, name=name, text=text, metadata=None if document.metadata is None else metadata
    )


def checked_name(name: str) -> str:
    name = storable(name)
    if not name or len(name.encode()) > NAME_BYTES:
        raise InputError(f"the name '{name[:40]}' must be 1 to {NAME_BYTES:,} bytes long.")
    return name


def _parse(name: str, text: str, format: str, reading: Reading) -> Iterable[Document]:
    # Each parser is imported when needed, to keep a run on one sentence quick.
    if format == "text" or not text.strip():
        return [Document(name, text)]
    if format in {"markdown", "html"}:
        from wsddb.formats.markup import html_text, markdown_text

        return [Document(name, html_text(text) if format == "html" else markdown_text(text))]
    if format == "xml":
        from wsddb.formats.sense_xml import xml_documents

        return xml_documents(name, text)
    if format == "conllu":
        from wsddb.formats.conllu import conllu_documents

        return conllu_documents(name, text)
    return _row_documents(name, text, format, reading)


def _row_documents(name: str, text: str, format: str, reading: Reading) -> Iterator[Document]:
    text_column = tables.column_name(reading.text_column)
    id_column = tables.column_name(reading.id_column or "id")
    remedy = "Name the column that holds the text with --text-column."
    if format == "csv":
        rows = tables.csv_rows(text, [text_column], remedy)
    else:
        rows = tables.jsonl_rows(text, text_column, remedy)
    for number, (line, cells) in enumerate(rows, 1):
        if reading.id_column and not cells.get(id_column, "").strip():
            raise InputError(f"line {line} has no '{id_column}'. Check --id-column.")
        content = cells.pop(text_column)
        yield Document(f"{name}#{cells.get(id_column, '').strip() or number}", content, cells)
