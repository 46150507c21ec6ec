"""Corpora, documents and their texts."""

import hashlib
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson
from sqlalchemy import Connection, delete, exists, func, insert, select

from wsddb.db import dialects
from wsddb.db.dialects import among, insert_rows
from wsddb.db.schema import (
    attributes,
    corpora,
    corrections,
    current_results,
    documents,
    results,
    runs,
    texts,
)
from wsddb.documents import STDIN, Annotation, Document, Section, Token, file_name
from wsddb.errors import InputError
from wsddb.records import Corpus, StoredDocument


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def normal_path(name: str) -> str:
    """So that "./novels/a.txt" is a version of "novels/a.txt" rather than a second document."""
    return posixpath.normpath(file_name(name))


def _path(document: Document) -> str:
    # One text that is piped in is no version of another.
    piped, hash_sign, row = document.name.partition("#")
    return (
        f"-{digest(document.text)}{hash_sign}{row}"
        if piped == STDIN
        else normal_path(document.name)
    )


def rows_beyond(connection: Connection, corpus: int, file: str, length: int) -> list[str]:
    """The names of a file's numbered rows past `length` that still count."""
    d, prefix = documents.c, normal_path(file) + "#"
    query = (
        select(d.path)
        .join_from(documents, texts)
        .join(current_results, current_results.c.document_id == d.id)
        .where(
            d.path >= prefix + "1",
            d.path < prefix + ":",  # the character after "9"
            d.corpus_id + 0 == corpus,
            texts.c.characters > 0,
        )
    )
    rows = (path.removeprefix(prefix) for path in connection.scalars(query.order_by(d.id)))
    return [f"{file}#{row}" for row in rows if row.isdecimal() and int(row) > length]


def corpus_id(connection: Connection, name: str) -> int:
    found = connection.scalar(select(corpora.c.id).where(corpora.c.name == name))
    if found is None:
        raise InputError(f"There is no corpus '{name}'. To see them all, run: wsddb list corpora")
    return int(found)


def ensure_corpus(connection: Connection, name: str, user: str) -> int:
    """Like `add_documents`, this counts on the caller holding the documents lock."""
    if not connection.scalar(select(exists().where(corpora.c.name == name))):
        connection.execute(insert(corpora).values(name=name, owner=user))
    return corpus_id(connection, name)


def add_documents(
    connection: Connection, corpus: int, batch: Sequence[Document], user: str
) -> list[int]:
    """The id of each document's version, storing those that are new."""
    text_ids = _add_texts(connection, [document.text for document in batch], user)
    names = [document.name for document in batch]
    # A document that comes without metadata keeps what it had.
    bare = [_path(document) for document in batch if document.metadata is None]
    inherited = _latest_metadata(connection, corpus, bare)
    wanted: list[tuple[str, int, str]] = []
    details = {}
    for document, text_id in zip(batch, text_ids, strict=True):
        metadata = dict(document.metadata or inherited.get(_path(document), {}))
        annotation = _encode(document)
        described = orjson.dumps([metadata, annotation], option=orjson.OPT_SORT_KEYS)
        wanted.append((document.name, text_id, hashlib.sha256(described).hexdigest()[:24]))
        details[wanted[-1]] = (annotation, _path(document), metadata)

    def versions() -> dict[Any, int]:
        d = documents.c
        query = select(d.name, d.text_id, d.fingerprint, d.id).where(
            among(connection, d.name, names)
        )
        # "+ 0" keeps SQLite from scanning the whole corpus by its index for each batch.
        return {
            row[:3]: row.id for row in connection.execute(query.where(d.corpus_id + 0 == corpus))
        }

    known = versions()
    if new := [version for version in details if version not in known]:
        columns = "corpus_id, owner, name, text_id, fingerprint, annotation, path"
        rows = ((corpus, user, *version, *details[version][:2]) for version in new)
        insert_rows(connection, documents, columns, rows)
        known = versions()
        pairs = ((known[each], *pair) for each in new for pair in details[each][2].items())
        insert_rows(connection, attributes, "document_id, key, value", pairs)
    return [known[version] for version in wanted]


def _add_texts(connection: Connection, contents: list[str], user: str) -> list[int]:
    digests = list(map(digest, contents))
    query = select(texts.c.digest, texts.c.id).where(among(connection, texts.c.digest, digests))
    known = {row.digest: row.id for row in connection.execute(query)}
    new = {each: text for each, text in zip(digests, contents, strict=True) if each not in known}
    if new:
        rows = ((each, len(text), user, text) for each, text in new.items())
        insert_rows(connection, texts, "digest, characters, owner, content", rows)
        known = {row.digest: row.id for row in connection.execute(query)}
    return [known[each] for each in digests]


def _latest_metadata(
    connection: Connection, corpus: int, paths: list[str]
) -> dict[str, dict[str, str]]:
    d = documents.c
    described = select(d.path, d.id, results.c.id.label("result")).outerjoin_from(
        documents, results
    )
    rows = connection.execute(
        described.where(among(connection, d.path, paths), d.corpus_id + 0 == corpus)
    )
    latest = {row.path: row.id for row in sorted(rows, key=lambda row: (row.result or 0, row.id))}
    found = metadata_of(connection, latest.values())
    return {path: found[id] for path, id in latest.items()}


def metadata_of(connection: Connection, ids: Iterable[int]) -> dict[int, dict[str, str]]:
    found: dict[int, dict[str, str]] = defaultdict(dict)
    query = select(attributes).where(among(connection, attributes.c.document_id, ids))
    for document, key, value in connection.execute(query.order_by(*attributes.primary_key)):
        found[document][key] = value
    return found


def metadata_keys(connection: Connection) -> list[str]:
    return list(connection.scalars(select(attributes.c.key).distinct().order_by(attributes.c.key)))


def _encode(document: Document) -> str | None:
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


def all_corpora(connection: Connection) -> Iterator[Corpus]:
    c = corpora.c
    named = select(func.count(documents.c.path.distinct())).where(documents.c.corpus_id == c.id)
    run = select(func.count()).where(runs.c.corpus_id == c.id)
    query = select(c.name, named.scalar_subquery(), run.scalar_subquery(), c.owner, c.created_at)
    return map(Corpus._make, connection.execute(query.order_by(c.name)))


def all_documents(connection: Connection, corpus: int | None) -> Iterator[StoredDocument]:
    d = documents.c
    version = func.row_number().over(partition_by=[d.corpus_id, d.path], order_by=d.id)
    judged = (results.c.document_id == d.id) & results.c.english.is_not(None)
    english = select(results.c.english).where(judged).limit(1).scalar_subquery()
    query = (
        select(
            d.id, corpora.c.name, d.name, version, texts.c.characters, english, d.owner, d.added_at
        )
        .join_from(documents, corpora)
        .join_from(documents, texts)
        .where(*([] if corpus is None else [d.corpus_id == corpus]))
        .order_by(d.id)
    )
    for rows in connection.execute(query.execution_options(yield_per=2000)).partitions():
        metadata = metadata_of(connection, (row.id for row in rows))
        for *facts, owner, added in rows:
            yield StoredDocument._make(
                [*facts, orjson.dumps(metadata[facts[0]]).decode(), owner, added]
            )


def delete_corpus(connection: Connection, name: str) -> None:
    """Remove a corpus with all that is in it, provided that all of that is its owner's."""
    dialects.lock(connection, dialects.DOCUMENTS_LOCK)
    corpus = corpus_id(connection, name)
    owner = connection.scalar(select(corpora.c.owner).where(corpora.c.id == corpus))
    if owner != dialects.current_user(connection) and not dialects.owns_database(connection):
        raise InputError(f"The corpus '{name}' is {owner}'s. Only they can delete it.")
    inside = select(documents.c.id).where(documents.c.corpus_id == corpus)
    contents = (
        (corrections, corrections.c.document_id.in_(inside)),
        (runs, runs.c.corpus_id == corpus),
        (documents, documents.c.corpus_id == corpus),
    )
    for table, condition in contents:
        others = select(table.c.owner).where(condition, table.c.owner != owner).distinct()
        if names := sorted(connection.scalars(others)):
            raise InputError(
                f"The corpus '{name}' holds {table.name} by {', '.join(names)}, so it stays. "
                "You can still delete your own runs."
            )
    for table, condition in contents:
        connection.execute(delete(table).where(condition))
    connection.execute(delete(corpora).where(corpora.c.id == corpus))
    connection.execute(delete(texts).where(~exists().where(documents.c.text_id == texts.c.id)))
