"""Stored documents, their texts and their metadata."""

import hashlib
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from sqlalchemy import ColumnElement, Connection, or_, select

from wsddb.db import dialects
from wsddb.db.corpora import delete_documents, find_corpus, lock_documents
from wsddb.db.dialects import among
from wsddb.db.schema import attributes, corpora, documents, results, texts
from wsddb.documents import Annotation, Document, Section, Token, file_name
from wsddb.errors import InputError
from wsddb.records import StoredDocument


class Version(NamedTuple):
    id: int
    corpus_id: int
    corpus: str
    path: str
    name: str
    tokens: int


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def normal_path(name: str) -> str:
    """So that "./novels/a.txt" and "novels\\a.txt" are both "novels/a.txt"."""
    return posixpath.normpath(file_name(name).replace("\\", "/"))


def location_of(file: str) -> str:
    """A digest, since colleagues have no need to see the folders on each other's machines."""
    return digest(file_name(str(Path(file).resolve())))[:20]


def within(column: ColumnElement[str], file: str) -> ColumnElement[bool]:
    """The file itself, or any document in it. "$" is the character after "#"."""
    return (column == file) | (column > file + "#") & (column < file + "$")


def named(connection: Connection, name: str, corpus: str | None) -> ColumnElement[bool]:
    """The versions of a document however its path is written, or of all the documents in a file."""
    d, name = documents.c, file_name(name)
    here = [] if corpus is None else [d.corpus_id + 0 == find_corpus(connection, corpus).id]
    file, hash_sign, row = name.partition("#")
    ways = (
        within(d.path, normal_path(name)) | (d.name == name),
        d.id.in_(select(results.c.document_id).where(results.c.name == name)),
        within(d.location, location_of(file) + hash_sign + row),
    )
    for way in ways:
        paths = defaultdict(set)
        for id, path in connection.execute(select(d.corpus_id, d.path).where(way, *here)):
            paths[id].add(path)
        if paths:
            return or_(
                *((d.corpus_id + 0 == id) & among(connection, d.path, paths[id]) for id in paths)
            )
    raise InputError(
        f"There is no document '{name}'.", "To see them all, run: wsddb list documents"
    )


def versions_named(connection: Connection, name: str, corpus: str | None) -> list[Version]:
    """Of one document, or of all in one file, in one corpus. The latest come last."""
    return _versions(connection, named(connection, name, corpus))


def versions_by_name(connection: Connection, names: Collection[str]) -> dict[str, list[Version]]:
    """Of the single documents, in any corpus, that have each name or were run under it."""
    d, r = documents.c, results.c
    place = (d.corpus_id, d.path)
    stored = select(d.name, *place).where(among(connection, d.name, names))
    run = select(r.name, *place).join_from(results, documents)
    found = connection.execute(stored.union(run.where(among(connection, r.name, names)))).all()
    wanted: dict[str, list[tuple[str, int | None]]] = defaultdict(list)  # by path
    for name, corpus, path in [*found, *((name, None, normal_path(name)) for name in names)]:
        wanted[path].append((name, corpus))
    by_name: dict[str, list[Version]] = {}
    for each in _versions(connection, among(connection, d.path, wanted)):
        for name in {name for name, id in wanted[each.path] if id in {None, each.corpus_id}}:
            by_name.setdefault(name, []).append(each)
    return by_name


def _versions(connection: Connection, chosen: ColumnElement[bool]) -> list[Version]:
    d = documents.c
    query = select(d.id, d.corpus_id, corpora.c.name, d.path, d.name, d.tokens).join(corpora)
    return list(map(Version._make, connection.execute(query.where(chosen).order_by(d.version))))


def require_one_corpus(versions: list[Version], name: str) -> None:
    if len({each.corpus for each in versions}) > 1:
        raise InputError(f"Several corpora have a document '{name}'.", "Add --corpus.")


def delete_named(connection: Connection, name: str, corpus: str | None) -> None:
    versions = versions_named(connection, name, corpus)
    require_one_corpus(versions, name)
    lock_documents(connection, versions[0].corpus)
    delete_documents(connection, f"'{name}'", named(connection, name, versions[0].corpus))


def add_texts(connection: Connection, contents: list[str], user: str) -> list[int]:
    digests = list(map(digest, contents))
    query = select(texts.c.digest, texts.c.id).where(among(connection, texts.c.digest, digests))
    known = {row.digest: row.id for row in connection.execute(query)}
    new = {each: text for each, text in zip(digests, contents, strict=True) if each not in known}
    if new:
        rows = ((each, len(text), user, text) for each, text in new.items())
        columns = "digest, characters, owner, content"
        dialects.insert_rows(connection, texts, columns, rows, unless_there=True)
        known = {row.digest: row.id for row in connection.execute(query)}
    return [known[each] for each in digests]


def metadata_of(connection: Connection, ids: Iterable[int]) -> dict[int, dict[str, str]]:
    found: dict[int, dict[str, str]] = defaultdict(dict)
    query = select(attributes).where(among(connection, attributes.c.document_id, ids))
    for document, key, value in connection.execute(query.order_by(*attributes.primary_key)):
        found[document][key] = value
    return found


def encode_structure(document: Document) -> str | None:
    """What came with the text, as JSON."""
    described: dict[str, Any] = {}
    if annotation := document.annotation:
        tokens = [token[:5] for token in annotation.tokens]  # without gold senses
        described.update(sentences=annotation.sentences, tokens=tokens, conllu=annotation.conllu)
    if document.sections:
        described["sections"] = list(map(tuple, document.sections))
    if document.skipped:
        described["skipped"] = list(document.skipped)
    return orjson.dumps(described).decode() if described else None


def _decode(name: str, text: str, encoded: str | None) -> Document:
    described = orjson.loads(encoded or "{}")
    annotation = None
    if "tokens" in described:
        tokens = [Token(*token) for token in described["tokens"]]
        annotation = Annotation(described["sentences"], tokens, described["conllu"])
    sections = list(map(Section._make, described.get("sections", ())))
    skipped = list(map(tuple, described.get("skipped", ())))
    return Document(name, text, annotation=annotation, sections=sections, skipped=skipped)


def documents_by_id(connection: Connection, ids: Iterable[int]) -> dict[int, Document]:
    """With their texts and annotations, but not their metadata."""
    d = documents.c
    query = select(d.id, d.name, texts.c.content, d.annotation).join_from(documents, texts)
    return {
        id: _decode(name, text, annotation)
        for id, name, text, annotation in connection.execute(
            query.where(among(connection, d.id, ids))
        )
    }


def all_documents(connection: Connection, corpus: int | None) -> Iterator[StoredDocument]:
    d = documents.c
    judged = (results.c.document_id == d.id) & results.c.english.is_not(None)
    english = select(results.c.english).where(judged).limit(1).scalar_subquery()
    query = (
        select(d.id, corpora.c.name, d.name, d.version, texts.c.characters, english)
        .add_columns(d.owner, d.added_at, d.tokens, d.removed)
        .join_from(documents, corpora)
        .join_from(documents, texts)
        .where(*([] if corpus is None else [d.corpus_id == corpus]))
        .order_by(d.id)
    )
    for rows in connection.execute(query.execution_options(yield_per=2000)).partitions():
        metadata = metadata_of(connection, (row.id for row in rows))
        for row in rows:
            yield StoredDocument._make(
                [*row[:6], orjson.dumps(metadata[row.id]).decode(), *row[6:]]
            )
