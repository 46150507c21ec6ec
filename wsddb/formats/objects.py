"""Documents from what a Python program holds: strings, its own tokens, and data frames."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, time
from numbers import Real
from typing import Any

from wsddb.documents import Document
from wsddb.errors import InputError
from wsddb.formats.file_options import Reading

# A form; or with a tag; or with a tag and a lemma. Either of those may be None.
GivenToken = str | tuple[str | None, ...]

_WORDNET_TAGS = {"n": "n", "v": "v", "a": "a", "s": "a", "r": "r"}


def from_tokens(
    tokens: Iterable[GivenToken | list[GivenToken]], name: str | None = None
) -> Document:
    """A document whose text is the tokens with one space between them. Each list is a sentence.

    A token is a string, or a tuple of (form, tag) or (form, tag, lemma). The tags may be
    Universal, Penn, Brown or CLAWS, or WordNet's n, v, a and r. Without a `name`, the document
    is named by its text, so that storing one never replaces another.
    """
    from wsddb.formats.tokenised import TextBuilder

    if isinstance(tokens, str):
        raise InputError("from_tokens takes a list of tokens. A string needs no wrapping.")
    builder = TextBuilder()
    for item in tokens:
        if isinstance(item, list):
            builder.end_sentence()
        for token in item if isinstance(item, list) else [item]:
            form, lemma, pos = _token(token)
            builder.add(form, " ", lemma, pos)
    document = builder.document(name or "")
    return document if name else replace(document, name=f"tokens-{_checksum(document.text)}")


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def _token(token: GivenToken) -> tuple[str, str | None, str]:
    from wsddb.formats.tagsets import part_of_speech

    given = token if isinstance(token, tuple) else (token,)
    fields = [None if is_missing(each) else each for each in given]
    form, tag, lemma = (*fields, None, None, None)[:3]
    if (
        len(fields) > 3
        or not isinstance(form, str)
        or not all(isinstance(each, str | None) for each in fields)
    ):
        raise InputError(
            f"A token is a string, or a tuple of form, tag and lemma, not {token!r:.60}."
        )
    return form, lemma or None, _WORDNET_TAGS.get(tag or "") or part_of_speech(form, tag)


def is_missing(value: Any) -> bool:
    """None, NaN, or one of pandas's markers."""
    return (
        value is None
        or type(value).__name__ in {"NAType", "NaTType"}
        or (isinstance(value, Real) and value != value)  # NumPy's float32 is no `float`
    )


def named_texts(texts: Any) -> Iterator[tuple[str, Document]]:
    """A string goes by its label in a Series or mapping, or else by its place."""
    for label, text in texts.items() if hasattr(texts, "items") else enumerate(texts):
        if isinstance(text, Document):
            yield text.name, text
        elif isinstance(text, str) or is_missing(text):
            yield str(label), Document("text", text if isinstance(text, str) else "")
        else:
            raise InputError(
                f"A text is a string or a Document, not {text!r:.60}. "
                "For tokens, use wsddb.from_tokens."
            )


def is_frame(value: Any) -> bool:
    """A pandas DataFrame. It is told by its class's name, since importing pandas is slow."""
    return any(
        each.__name__ == "DataFrame" and each.__module__.startswith("pandas")
        for each in type(value).__mro__
    )


def frame_documents(frame: Any, reading: Reading) -> Iterator[Document]:
    """One for each row that has a text, with the other columns as metadata.

    Without an id, a row is named by its label and its text, so one frame never replaces another's.
    """
    from wsddb.formats.rows import column_name, no_column

    columns: Sequence[str] = [column_name(str(each)) for each in frame.columns]
    has_ids = reading.id_column not in {None, ""}  # a frame's columns may be numbered from 0
    text_column = column_name(str(reading.text_column))
    id_column = column_name(str(reading.id_column)) if has_ids else "id"
    for needed in (text_column, *[id_column] * has_ids):
        if needed not in columns:
            raise no_column(
                [needed], columns, "Name the right one with reading=wsddb.Reading(...)."
            )
    if len(set(columns)) < len(columns):
        raise InputError("Two of the frame's columns have the same name. Rename one.")
    for label, *values in frame.itertuples(name=None):
        cells = dict(zip(columns, map(_cell, values), strict=True))
        if (text := cells.pop(text_column)).strip():
            name = cells.get(id_column, "").strip() or f"{label}-{_checksum(text)}"
            yield Document(name, text, cells)


def _cell(value: Any) -> str:
    if is_missing(value):
        return ""
    if isinstance(value, float) and value.is_integer():  # as a year is, in a column with gaps
        return str(int(value))
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)
