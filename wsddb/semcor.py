"""SemCor's documents."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources.abc import Traversable

from wsddb.arrays import Array, checksums
from wsddb.documents import Document
from wsddb.formats.sense_xml import xml_documents

VERSION = "3.0"
_VERBS_ONLY = "brownv"


def read_semcor(folder: Traversable) -> list[Document]:
    """Each document is named as in "brown1/br-a01"."""
    return [
        document
        for section in ("brown1", "brown2", _VERBS_ONLY)
        if (folder / section).is_dir()
        for file in sorted((folder / section / "tagfiles").iterdir(), key=lambda file: file.name)
        if file.name.endswith(".xml")
        for document in xml_documents(
            f"{section}/{file.name[:-4]}", file.read_text(encoding="utf-8")
        )
    ]


def all_words_tagged(document: Document) -> bool:
    return not document.name.startswith(_VERBS_ONLY)


def held_out(documents: list[Document]) -> list[Document]:
    """Every eighth of the fully tagged documents, on which settings are chosen and measured."""
    return list(filter(all_words_tagged, documents))[3::8]


def brown_file(document: Document) -> str:
    """The Brown file with the same text: "ca01" for br-a01."""
    return "c" + document.name[-3:]


@dataclass(frozen=True)
class Fingerprints:
    """Enough to recognise a training document in any format: checksums of how each begins."""

    checksums: Array


def fingerprints(documents: Iterable[Document]) -> Fingerprints:
    openings = ("".join(filter(str.isalpha, each.text[:600].lower()))[:120] for each in documents)
    return Fingerprints(checksums(openings))
