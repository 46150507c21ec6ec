"""Gold senses: from `*.data.xml` with its key file, from SemCor files, or from corrections."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from wsddb.db import corpora, corrections, documents, senses
from wsddb.db.store import Store
from wsddb.documents import PROPER_NOUN, Document
from wsddb.errors import InputError
from wsddb.formats.decoding import read_text
from wsddb.formats.file_options import Reading
from wsddb.formats.files import find_files, read_documents
from wsddb.progress import Progress

Place = tuple[str, int]  # the digest of a text, and where a word starts in it


@dataclass(frozen=True)
class Gold:
    documents: list[Document]
    senses: dict[Place, frozenset[int]]
    corrected: bool = False  # these are the stored corrections
    corpus: str | None = None  # and of this corpus only


def read_gold(
    paths: Iterable[str | os.PathLike[str]], key: str | os.PathLike[str] | None
) -> list[Document]:
    """The files' documents, each token with its gold keys."""
    paths = [os.fspath(each) for each in paths]
    files = [
        file
        for file in find_files(paths)[0]
        if file in paths or file.removesuffix(".gz").endswith(".xml")
    ]
    found = []
    for file in files:
        read = read_documents(file, Reading(format="xml"))
        tokens = (token for each in read if each.annotation for token in each.annotation.tokens)
        if key or not any(token.keys for token in tokens):
            keys = _read_keys(file, key)
            read = [_with_keys(document, keys) for document in read]
        found += read
    return found


def _read_keys(data: str, key: str | os.PathLike[str] | None) -> dict[str, list[str]]:
    path = os.fspath(
        key or data.removesuffix(".gz").removesuffix(".xml").removesuffix(".data") + ".gold.key.txt"
    )
    if not Path(path).is_file():
        raise InputError(
            f"{data} has no gold senses, and there is no {path}.", "Name one with --key."
        )
    try:
        lines = filter(None, map(str.split, read_text(path).splitlines()))
    except InputError as error:
        raise InputError(f"{path}: {error}", error.advice) from None
    keys: dict[str, list[str]] = {}
    for instance, *listed in lines:
        keys.setdefault(instance, []).extend(map(str.lower, listed))
    return keys


def _with_keys(document: Document, keys: dict[str, list[str]]) -> Document:
    if not document.annotation:
        return document
    tokens = [
        token._replace(keys=keys.get(token.id or "", ())) for token in document.annotation.tokens
    ]
    return replace(document, annotation=replace(document.annotation, tokens=tokens))


def gold_from_documents(store: Store, found: list[Document], progress: Progress) -> Gold:
    labels = {
        (digest, token.start): token.keys
        for document in found
        if document.annotation
        for digest in [documents.digest(document.text)]
        for token in document.annotation.tokens
        # SemCor labels a name with its class, which is no sense of the word.
        if token.keys and (token.lemma or token.pos != PROPER_NOUN)
    }
    with store.reading() as connection:
        facts = senses.facts_by_key(connection, (key for keys in labels.values() for key in keys))
    ids = {
        place: frozenset(facts[key].id for key in keys if key in facts)
        for place, keys in labels.items()
    }
    usable = {place: each for place, each in ids.items() if each}
    if not usable:
        raise InputError(
            "No word there has a gold sense in WordNet 3.0. Check the files and the keys."
        )
    if len(usable) < len(ids):
        progress.note(f"Left out {len(ids) - len(usable):,} items whose keys WordNet 3.0 lacks.")
    return Gold(found, usable)


def gold_from_corrections(store: Store, corpus: str | None) -> Gold:
    with store.reading() as connection:
        if corpus is not None:
            corpora.find_corpus(connection, corpus)
        agreed = corrections.undisputed(connection, corpus)
        found = documents.documents_by_id(connection, {document for document, _, _ in agreed})
    if not agreed:
        raise InputError(
            "There are no undisputed corrections to use as gold.", "See: wsddb correct --help"
        )
    digests = {id: documents.digest(document.text) for id, document in found.items()}
    ids = {(digests[document], start): frozenset([sense]) for document, start, sense in agreed}
    return Gold(list(found.values()), ids, True, corpus)
