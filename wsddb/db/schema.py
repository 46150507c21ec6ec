"""The tables as declared. Only the migrations create them; a test compares the two.

Those that people add to are here, and those that `load` fills are imported.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    UniqueConstraint,
    column,
    table,
)
from sqlalchemy.sql.expression import TableClause

from wsddb.db.columns import TEXT, authored, clustered, key, now, numbered, part_of, required
from wsddb.db.columns import UtcTime as UtcTime
from wsddb.db.columns import metadata as metadata
from wsddb.db.loaded_tables import datasets as datasets
from wsddb.db.loaded_tables import examples as examples
from wsddb.db.loaded_tables import irregular_forms as irregular_forms
from wsddb.db.loaded_tables import links as links
from wsddb.db.loaded_tables import model_arrays as model_arrays
from wsddb.db.loaded_tables import models as models
from wsddb.db.loaded_tables import relations as relations
from wsddb.db.loaded_tables import senses as senses
from wsddb.db.loaded_tables import stop_words as stop_words
from wsddb.db.loaded_tables import synsets as synsets
from wsddb.db.loaded_tables import tag_pairs as tag_pairs
from wsddb.db.loaded_tables import word_pairs as word_pairs
from wsddb.db.loaded_tables import word_tags as word_tags

# The migrations in order. Listed here so that opening a database need not import Alembic.
REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006", "0007")

# Synsets and senses that users define are numbered from here, far above WordNet's.
FIRST_OWN = 1_000_000
LONGEST_SPAN = 200  # characters in a correction or a rule's phrase

corpora = numbered(
    "corpora",
    required("name", TEXT),
    required("owner", TEXT),
    now("created_at"),
    required("method", TEXT),  # whose results count, and which a run uses unless told otherwise
    required("parameters", TEXT),
    UniqueConstraint("name", name="corpora_name"),
)
teachers = clustered(
    "teachers",  # who besides its owner may make a corpus's rules
    key("corpus_id", Integer, part_of("corpora")),
    key("role", TEXT),
)
texts = numbered(
    "texts",
    required("digest", TEXT),
    required("characters"),
    required("owner", TEXT),
    required("content", TEXT),
    UniqueConstraint("digest", name="texts_digest"),
)
documents = numbered(
    "documents",  # one row for each version
    required("corpus_id", Integer, ForeignKey("corpora.id")),
    required("name", TEXT),
    required("path", TEXT),  # the name in normal form, shared by all versions of the document
    required("text_id", Integer, ForeignKey("texts.id")),
    required("owner", TEXT),
    now("added_at"),
    Column("annotation", TEXT),
    required("version"),  # the highest is the document as it is now
    required("tokens"),
    required("removed", Boolean),  # its file no longer has this row
    Column("location", TEXT),  # a digest of its file's absolute path
    Index("documents_by_location", "location"),
    Index("documents_by_name", "name"),
    Index("documents_by_path", "path", "corpus_id"),
    Index("documents_by_text", "text_id"),
    Index("documents_by_corpus", "corpus_id"),
)
attributes = clustered(
    "attributes",
    key("document_id", Integer, part_of("documents")),
    key("key", TEXT),
    required("value", TEXT),
    Index("attributes_by_key", "key"),
)
sections = clustered(
    "sections",
    key("document_id", Integer, part_of("documents")),
    key("key", TEXT),
    key("start_char"),
    required("end_char"),
    required("name", TEXT),
    required("position"),  # of its first token
    required("tokens"),
    Index("sections_by_key", "key"),
)
runs = numbered(
    "runs",
    required("corpus_id", Integer, ForeignKey("corpora.id")),
    required("owner", TEXT),
    now("started_at"),
    Column("finished_at", UtcTime),
    required("method", TEXT),
    required("parameters", TEXT),
    required("versions", TEXT),
    required("all_words", Boolean),  # false for a run on target words only
)
adopted_runs = clustered("adopted_runs", key("run_id", Integer, part_of("runs")))
results = numbered(
    "results",  # one run's work on one document
    required("run_id", Integer, part_of("runs")),
    required("document_id", Integer, part_of("documents")),
    Column("word_count", Integer),  # null until the words are stored
    Column("sense_count", Integer),
    Column("english", Boolean),
    required("name", TEXT),  # the document's, as this run was given it
    Index("results_by_name", "name"),
    UniqueConstraint("document_id", "run_id", name="results_document"),
    Index("results_by_run", "run_id", "id"),
)
sentences = clustered(
    "sentences",
    key("result_id", Integer, part_of("results")),
    key("number"),
    required("paragraph"),
    required("start_char"),
    # Held here because cutting it out of a novel costs SQL a scan of the novel for each row.
    required("text", TEXT),
)
words = clustered(
    "words",
    key("result_id", Integer, part_of("results")),
    key("start_char"),
    required("end_char"),
    required("sentence"),
    Column("sense_id", Integer),
    Column("score", Double),
    Column("confidence", Double),
    required("text", TEXT),
    required("lemma", TEXT),
    required("pos", TEXT),
    Column("ranking", TEXT),  # JSON, best first: {"sense id": score, ...}
    Column("reason", TEXT),  # why there is no sense
    Column("instance_id", TEXT),
    required("position"),  # among the document's tokens, from 1
    Index("words_by_sense", "sense_id", "result_id"),
    Index("words_by_lemma", "lemma"),
)
sense_counts = clustered(
    "sense_counts",  # a summary of `words`, so that counting a whole corpus need not read them all
    key("result_id", Integer, part_of("results")),
    key("sense_id"),
    required("count"),
    required("doubt", Double),  # the sum of 1 less the confidence; a half for each without one
)
corrections = numbered(
    "corrections",
    required("document_id", Integer, part_of("documents")),
    required("start_char"),
    required("end_char"),
    required("text", TEXT),
    Column("sense_id", Integer, ForeignKey("senses.id")),
    Column("note", TEXT),
    required("owner", TEXT),
    now("made_at"),
    required("position"),
    required("lemma", TEXT),
    required("pos", TEXT),
    Column("reason", TEXT),  # "name" or "none", where there is no sense
    Column("sheet", Integer),  # the last correction that its review sheet could know of
    Column("sample", TEXT),  # the random sample that it was judged in
    Index("corrections_by_word", "document_id", "start_char"),
)
rules = authored(
    "rules",
    required("corpus_id", Integer, part_of("corpora")),
    required("kind", TEXT),  # "rule" or "learned"
    required("word", TEXT),
    required("definition", TEXT),  # JSON
)
decisions = clustered(
    "decisions",  # what corrections and rules say of a result's words; see `db.decisions`
    key("result_id", Integer, part_of("results")),
    key("start_char"),
    key("precedence", BigInteger),
    required("end_char"),
    required("sentence"),
    required("position"),
    required("text", TEXT),
    required("lemma", TEXT),
    required("pos", TEXT),
    Column("sense_id", Integer),
    Column("confidence", Double),
    Column("reason", TEXT),
    Column("correction_id", Integer, part_of("corrections")),
    Column("rule_id", Integer, part_of("rules")),
    Index("decisions_by_correction", "correction_id"),
    Index("decisions_by_rule", "rule_id"),
)
own_synsets = authored("own_synsets")  # its id plus FIRST_OWN is one in `synsets`
fields = authored(
    "fields", required("name", TEXT), UniqueConstraint("name", "owner", name="fields_name")
)
field_items = clustered(
    "field_items",
    key("field_id", Integer, part_of("fields")),
    key("number"),
    required("synset_id"),
    Column("sense_id", Integer),  # null: all the synset's words
    required("kinds", Boolean),
    required("excluded", Boolean),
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
