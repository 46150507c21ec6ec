"""A document as it is read and stored, before any analysis."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

PARTS_OF_SPEECH = "nvar"

# What a given token's `pos` can be besides one of PARTS_OF_SPEECH.
PROPER_NOUN = "proper"
UNTAGGED = "untagged"
FUNCTION_WORD = "function"


STDIN = "-"


def file_name(path: str) -> str:
    """A path as a document's name, also if its bytes are not UTF-8."""
    return path.encode(errors="surrogateescape").decode(errors="backslashreplace")


class Token(NamedTuple):
    """A token that came with the file."""

    start: int
    end: int
    lemma: str | None
    pos: str
    id: str | None = None
    keys: Sequence[str] = ()  # the gold senses, in SemCor


@dataclass(frozen=True)
class Annotation:
    """Tokens and sentences that came with the file, which the analysis must respect."""

    sentences: Sequence[int]  # where each one starts
    tokens: Sequence[Token]
    conllu: str | None = None  # the file's own lines, kept so that they can be written back


class Section(NamedTuple):
    """A named stretch of a text, such as ("chapter", "CHAPTER 12") or ("speaker", "Hamlet").

    Sections with one key never overlap, and several may have the same name.
    """

    key: str
    name: str
    start: int
    end: int


@dataclass(frozen=True)
class Document:
    """A named text, with metadata that searches can filter and group on."""

    name: str
    text: str
    metadata: Mapping[str, str] | None = None  # None keeps what an earlier version had
    annotation: Annotation | None = None
    sections: Sequence[Section] = ()
    skipped: Sequence[tuple[int, int]] = ()  # spans that are not the author's, and get no rows


@dataclass(frozen=True)
class NamedFile:
    """A file that is stored under another name than its path, as an upload is."""

    name: str  # which also tells its format
    path: str | os.PathLike[str]
