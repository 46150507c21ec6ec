"""The tables as declared. Only the migrations create them; a test compares the two."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    column,
    func,
    table,
)
from sqlalchemy.sql.expression import TableClause

# The migrations in order. Listed here so that opening a database need not import Alembic.
REVISIONS = ("0001", "0002", "0003")

metadata = MetaData()

# Byte order on both databases, so that listings sort alike.
TEXT = Text().with_variant(Text(collation="C"), "postgresql")


class UtcTime(TypeDecorator[datetime]):
    """SQLite keeps times in UTC but does not say so."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Any) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


def _key(name: str, kind: Any = Integer, *reference: ForeignKey) -> Column[Any]:
    return Column(name, kind, *reference, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any = Integer, *reference: ForeignKey) -> Column[Any]:
    return Column(name, kind, *reference, nullable=False)


def _clustered(name: str, *items: Any) -> Table:
    """A table that SQLite keeps in the order of its key, which saves it an index."""
    return Table(name, metadata, *items, sqlite_with_rowid=False)


def _numbered(name: str, *items: Any) -> Table:
    """A table whose ids are never used again after a deletion."""
    identity = Column("id", Integer, primary_key=True)
    return Table(name, metadata, identity, *items, sqlite_autoincrement=True)


def _now(name: str) -> Column[Any]:
    return Column(name, UtcTime, nullable=False, server_default=func.now())


def _part_of(parent: str) -> ForeignKey:
    return ForeignKey(f"{parent}.id", ondelete="CASCADE")


# What `load` fills. Nobody changes these tables afterwards, so they need no foreign keys.

datasets = _clustered(
    "datasets",
    _key("name", TEXT),
    _required("version", TEXT),
    _required("details", TEXT),
    _required("loaded_by", TEXT),
    _now("loaded_at"),
)
synsets = Table(
    "synsets",
    metadata,
    _key("id"),
    _required("name", TEXT),
    _required("pos", TEXT),
    _required("wordnet_offset"),
    _required("supersense", TEXT),
    _required("gloss", TEXT),
    Index("synsets_by_name", "name", unique=True),
    Index("synsets_by_offset", "wordnet_offset"),
)
examples = _clustered("examples", _key("synset_id"), _key("number"), _required("text", TEXT))
senses = Table(
    "senses",
    metadata,
    _key("id"),  # counts from 0 in the order of lemma, part of speech and number
    _required("sense_key", TEXT),
    _required("lemma", TEXT),
    _required("pos", TEXT),
    _required("number"),
    _required("synset_id"),
    # These two repeat the synset's, since SQLite uses no index at the far end of two outer joins.
    _required("synset", TEXT),
    _required("supersense", TEXT),
    _required("spelling", TEXT),  # with WordNet's capitals
    _required("place"),  # among the synset's lemmas, from 1
    _required("tag_count"),
    _required("frames"),  # bit n is set for WordNet's verb frame n + 1, up to frame 31
    Index("senses_by_key", "sense_key", unique=True),
    Index("senses_by_lemma", "lemma"),
    Index("senses_by_synset", "synset_id"),
    Index("senses_by_synset_name", "synset"),
    Index("senses_by_supersense", "supersense"),
)
relations = _clustered(
    "relations",
    _key("source_id"),
    _key("kind", TEXT),
    _key("target_id"),
    _key("number"),  # the pointer's place in the source's list
    _required("source_place"),  # the lemmas that a lexical pointer joins; 0 for a semantic one
    _required("target_place"),
)
links = _clustered(
    "links",  # the relations in both directions, one row a pair
    _key("source_id"),
    _key("target_id"),
    _required("kinds"),  # a bit for each of `relations.KINDS`
)
irregular_forms = _clustered(
    "irregular_forms", _key("form", TEXT), _key("pos", TEXT), _key("lemma", TEXT)
)
stop_words = _clustered("stop_words", _key("word", TEXT))
word_tags = _clustered("word_tags", _key("word", TEXT), _key("tag", TEXT), _required("count"))
tag_pairs = _clustered("tag_pairs", _key("previous", TEXT), _key("tag", TEXT), _required("count"))
word_pairs = _clustered(
    "word_pairs",
    _key("previous", TEXT),
    _key("word", TEXT),
    _key("tag", TEXT),
    _key("previous_tag", TEXT),
    _required("count"),
)
model_arrays = Table(
    "model_arrays",
    metadata,
    _key("model", TEXT),
    _key("name", TEXT),
    _required("dtype", TEXT),
    _required("shape", TEXT),
    _required("data", LargeBinary),
)

# What people add. Nothing cascades from one person's row to another's.

corpora = _numbered(
    "corpora",
    _required("name", TEXT),
    _required("owner", TEXT),
    _now("created_at"),
    UniqueConstraint("name", name="corpora_name"),
)
texts = _numbered(
    "texts",
    _required("digest", TEXT),
    _required("characters"),
    _required("owner", TEXT),
    _required("content", TEXT),
    UniqueConstraint("digest", name="texts_digest"),
)
documents = _numbered(
    "documents",  # one row for each version
    _required("corpus_id", Integer, ForeignKey("corpora.id")),
    _required("name", TEXT),
    _required("path", TEXT),  # the name in normal form, shared by all versions of the document
    _required("text_id", Integer, ForeignKey("texts.id")),
    _required("fingerprint", TEXT),  # of the metadata and the annotation
    _required("owner", TEXT),
    _now("added_at"),
    Column("annotation", TEXT),
    UniqueConstraint("name", "corpus_id", "text_id", "fingerprint", name="documents_version"),
    Index("documents_by_path", "path", "corpus_id"),
    Index("documents_by_text", "text_id"),
    Index("documents_by_corpus", "corpus_id"),
)
attributes = _clustered(
    "attributes",
    _key("document_id", Integer, _part_of("documents")),
    _key("key", TEXT),
    _required("value", TEXT),
    Index("attributes_by_key", "key"),
)
runs = _numbered(
    "runs",
    _required("corpus_id", Integer, ForeignKey("corpora.id")),
    _required("owner", TEXT),
    _now("started_at"),
    Column("finished_at", UtcTime),
    _required("method", TEXT),
    _required("parameters", TEXT),
    _required("versions", TEXT),
    _required("all_words", Boolean),  # false for a run on target words only
)
results = _numbered(
    "results",  # one run's work on one document
    _required("run_id", Integer, _part_of("runs")),
    _required("document_id", Integer, ForeignKey("documents.id")),
    Column("word_count", Integer),  # null until the words are stored
    Column("sense_count", Integer),
    Column("english", Boolean),
    UniqueConstraint("document_id", "run_id", name="results_document"),
    Index("results_by_run", "run_id", "id"),
)
sentences = _clustered(
    "sentences",
    _key("result_id", Integer, _part_of("results")),
    _key("number"),
    _required("paragraph"),
    _required("start_char"),
    # Held here because cutting it out of a novel costs SQL a scan of the novel for each row.
    _required("text", TEXT),
)
words = _clustered(
    "words",
    _key("result_id", Integer, _part_of("results")),
    _key("start_char"),
    _required("end_char"),
    _required("sentence"),
    Column("sense_id", Integer),
    Column("score", Double),
    Column("confidence", Double),
    _required("text", TEXT),
    _required("lemma", TEXT),
    _required("pos", TEXT),
    Column("ranking", TEXT),  # JSON, best first: {"sense id": score, ...}
    Column("reason", TEXT),  # why there is no sense
    Column("instance_id", TEXT),
    Index("words_by_sense", "sense_id", "result_id"),
    Index("words_by_lemma", "lemma"),
)
sense_counts = _clustered(
    "sense_counts",  # a summary of `words`, so that counting a whole corpus need not read them all
    _key("result_id", Integer, _part_of("results")),
    _key("sense_id"),
    _required("count"),
)
corrections = _numbered(
    "corrections",
    _required("document_id", Integer, ForeignKey("documents.id")),
    _required("start_char"),
    _required("end_char"),
    _required("text", TEXT),
    Column("sense_id", Integer, ForeignKey("senses.id")),  # null: the word has no sense
    Column("note", TEXT),
    _required("owner", TEXT),
    _now("made_at"),
    Index("corrections_by_word", "document_id", "start_char"),
)

# PostgreSQL lets a member write only their own rows in these tables.
OWNED = (
    corpora,
    texts,
    documents,
    attributes,
    runs,
    results,
    sentences,
    words,
    sense_counts,
    corrections,
)


def _view(name: str, columns: str) -> TableClause:
    """A view that wsddb itself queries. The migrations define it."""
    kinds: dict[str, Any] = {"disputed": Boolean, "superseded": Boolean, "made_at": UtcTime}
    return table(name, *(column(each, kinds.get(each)) for each in columns.split()))


current_results = _view("current_results", "result_id run_id document_id")
corrected_words = _view("corrected_words", "corpus path text_id start_char correction_id disputed")
correction_history = _view(
    "correction_history",
    "correction_id corpus document path text_id start_char text sense_key synset author made_at "
    "note superseded",
)
