"""The tables as declared. Only the migrations create them; a test compares the two."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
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
REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006")

metadata = MetaData()

# Synsets and senses that users define are numbered from here, far above WordNet's.
FIRST_OWN = 1_000_000
LONGEST_SPAN = 200  # characters in a correction or a rule's phrase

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


def _authored(name: str, *items: Any) -> Table:
    return _numbered(name, _required("owner", TEXT), _now("made_at"), *items)


def _part_of(parent: str) -> ForeignKey:
    return ForeignKey(f"{parent}.id", ondelete="CASCADE")


# What `load` fills. Rows here are never changed or deleted, so they need no foreign keys.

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
    _required("name", TEXT),  # as NLTK's `synset` accepts it: "bank.n.02"
    Index("senses_by_name", "name"),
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
models = _clustered(
    "models",
    _key("kind", TEXT),
    _required("format"),  # rises when a release can no longer use what an earlier one built
    _required("digest", TEXT),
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

# What people add.

corpora = _numbered(
    "corpora",
    _required("name", TEXT),
    _required("owner", TEXT),
    _now("created_at"),
    _required("method", TEXT),  # whose results count, and which a run uses unless told otherwise
    _required("parameters", TEXT),
    UniqueConstraint("name", name="corpora_name"),
)
teachers = _clustered(
    "teachers",  # who besides its owner may make a corpus's rules
    _key("corpus_id", Integer, _part_of("corpora")),
    _key("role", TEXT),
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
    _required("owner", TEXT),
    _now("added_at"),
    Column("annotation", TEXT),
    _required("version"),  # the highest is the document as it is now
    _required("tokens"),
    _required("removed", Boolean),  # its file no longer has this row
    Column("location", TEXT),  # a digest of its file's absolute path
    Index("documents_by_location", "location"),
    Index("documents_by_name", "name"),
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
sections = _clustered(
    "sections",
    _key("document_id", Integer, _part_of("documents")),
    _key("key", TEXT),
    _key("start_char"),
    _required("end_char"),
    _required("name", TEXT),
    _required("position"),  # of its first token
    _required("tokens"),
    Index("sections_by_key", "key"),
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
adopted_runs = _clustered("adopted_runs", _key("run_id", Integer, _part_of("runs")))
results = _numbered(
    "results",  # one run's work on one document
    _required("run_id", Integer, _part_of("runs")),
    _required("document_id", Integer, _part_of("documents")),
    Column("word_count", Integer),  # null until the words are stored
    Column("sense_count", Integer),
    Column("english", Boolean),
    _required("name", TEXT),  # the document's, as this run was given it
    Index("results_by_name", "name"),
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
    _required("position"),  # among the document's tokens, from 1
    Index("words_by_sense", "sense_id", "result_id"),
    Index("words_by_lemma", "lemma"),
)
sense_counts = _clustered(
    "sense_counts",  # a summary of `words`, so that counting a whole corpus need not read them all
    _key("result_id", Integer, _part_of("results")),
    _key("sense_id"),
    _required("count"),
    _required("doubt", Double),  # the sum of 1 less the confidence; a half for each without one
)
corrections = _numbered(
    "corrections",
    _required("document_id", Integer, _part_of("documents")),
    _required("start_char"),
    _required("end_char"),
    _required("text", TEXT),
    Column("sense_id", Integer, ForeignKey("senses.id")),
    Column("note", TEXT),
    _required("owner", TEXT),
    _now("made_at"),
    _required("position"),
    _required("lemma", TEXT),
    _required("pos", TEXT),
    Column("reason", TEXT),  # "name" or "none", where there is no sense
    Column("sheet", Integer),  # the last correction that its review sheet could know of
    Column("sample", TEXT),  # the random sample that it was judged in
    Index("corrections_by_word", "document_id", "start_char"),
)
rules = _authored(
    "rules",
    _required("corpus_id", Integer, _part_of("corpora")),
    _required("kind", TEXT),  # "rule" or "learned"
    _required("word", TEXT),
    _required("definition", TEXT),  # JSON
)
decisions = _clustered(
    "decisions",  # what corrections and rules say of a result's words; see `db.decisions`
    _key("result_id", Integer, _part_of("results")),
    _key("start_char"),
    _key("precedence", BigInteger),
    _required("end_char"),
    _required("sentence"),
    _required("position"),
    _required("text", TEXT),
    _required("lemma", TEXT),
    _required("pos", TEXT),
    Column("sense_id", Integer),
    Column("confidence", Double),
    Column("reason", TEXT),
    Column("correction_id", Integer, _part_of("corrections")),
    Column("rule_id", Integer, _part_of("rules")),
    Index("decisions_by_correction", "correction_id"),
    Index("decisions_by_rule", "rule_id"),
)
own_synsets = _authored("own_synsets")  # its id plus FIRST_OWN is one in `synsets`
fields = _authored(
    "fields", _required("name", TEXT), UniqueConstraint("name", "owner", name="fields_name")
)
field_items = _clustered(
    "field_items",
    _key("field_id", Integer, _part_of("fields")),
    _key("number"),
    _required("synset_id"),
    Column("sense_id", Integer),  # null: all the synset's words
    _required("kinds", Boolean),
    _required("excluded", Boolean),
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
    teachers,
    sections,
    adopted_runs,
    rules,
    decisions,
    own_synsets,
    fields,
    field_items,
)


def _view(name: str, columns: str) -> TableClause:
    """A view that wsddb itself queries. The migrations define it."""
    kinds: dict[str, Any] = {"disputed": Boolean, "superseded": Boolean, "made_at": UtcTime}
    kinds |= {each.name: each.type for each in (*words.c, *runs.c, *documents.c, *results.c)}
    return table(name, *(column(each, kinds.get(each)) for each in columns.split()))


current_results = _view(
    "current_results", "result_id run_id document_id method tokens corpus_id standing"
)
standing_decisions = _view(
    "standing_decisions",
    f"{' '.join(words.c.keys())} decided_by correction_id rule_id method_sense_id",
)
corrected_words = _view("corrected_words", "corpus path text_id start_char correction_id disputed")
correction_history = _view(
    "correction_history",
    "correction_id corpus document path text_id start_char end_char text sense sense_key synset "
    "reason author made_at note superseded sample",
)
field_senses = _view("field_senses", "field_id sense_id")
