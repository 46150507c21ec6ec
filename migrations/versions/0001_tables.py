"""The lexicon, corpus, run and correction tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "corpora",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("owner", TEXT, nullable=False),
        sa.Column(
            "created_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name", name="corpora_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "datasets",
        sa.Column("name", TEXT, autoincrement=False, nullable=False),
        sa.Column("version", TEXT, nullable=False),
        sa.Column("details", TEXT, nullable=False),
        sa.Column("loaded_by", TEXT, nullable=False),
        sa.Column(
            "loaded_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False
        ),
        sa.PrimaryKeyConstraint("name"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "examples",
        sa.Column("synset_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("synset_id", "number"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "irregular_forms",
        sa.Column("form", TEXT, autoincrement=False, nullable=False),
        sa.Column("pos", TEXT, autoincrement=False, nullable=False),
        sa.Column("lemma", TEXT, autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("form", "pos", "lemma"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "links",
        sa.Column("source_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("target_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("kinds", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("source_id", "target_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "model_arrays",
        sa.Column("model", TEXT, autoincrement=False, nullable=False),
        sa.Column("name", TEXT, autoincrement=False, nullable=False),
        sa.Column("dtype", TEXT, nullable=False),
        sa.Column("shape", TEXT, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("model", "name"),
    )
    op.create_table(
        "relations",
        sa.Column("source_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("kind", TEXT, autoincrement=False, nullable=False),
        sa.Column("target_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("source_place", sa.Integer(), nullable=False),
        sa.Column("target_place", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("source_id", "kind", "target_id", "number"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "senses",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("sense_key", TEXT, nullable=False),
        sa.Column("lemma", TEXT, nullable=False),
        sa.Column("pos", TEXT, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("synset_id", sa.Integer(), nullable=False),
        sa.Column("synset", TEXT, nullable=False),
        sa.Column("supersense", TEXT, nullable=False),
        sa.Column("spelling", TEXT, nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("tag_count", sa.Integer(), nullable=False),
        sa.Column("frames", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("senses_by_key", "senses", ["sense_key"], unique=True)
    op.create_index("senses_by_lemma", "senses", ["lemma"])
    op.create_index("senses_by_supersense", "senses", ["supersense"])
    op.create_index("senses_by_synset", "senses", ["synset_id"])
    op.create_index("senses_by_synset_name", "senses", ["synset"])
    op.create_table(
        "stop_words",
        sa.Column("word", TEXT, autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("word"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "synsets",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("pos", TEXT, nullable=False),
        sa.Column("wordnet_offset", sa.Integer(), nullable=False),
        sa.Column("supersense", TEXT, nullable=False),
        sa.Column("gloss", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("synsets_by_name", "synsets", ["name"], unique=True)
    op.create_index("synsets_by_offset", "synsets", ["wordnet_offset"])
    op.create_table(
        "tag_pairs",
        sa.Column("previous", TEXT, autoincrement=False, nullable=False),
        sa.Column("tag", TEXT, autoincrement=False, nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("previous", "tag"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "texts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("digest", TEXT, nullable=False),
        sa.Column("characters", sa.Integer(), nullable=False),
        sa.Column("owner", TEXT, nullable=False),
        sa.Column("content", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest", name="texts_digest"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "word_pairs",
        sa.Column("previous", TEXT, autoincrement=False, nullable=False),
        sa.Column("word", TEXT, autoincrement=False, nullable=False),
        sa.Column("tag", TEXT, autoincrement=False, nullable=False),
        sa.Column("previous_tag", TEXT, autoincrement=False, nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("previous", "word", "tag", "previous_tag"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "word_tags",
        sa.Column("word", TEXT, autoincrement=False, nullable=False),
        sa.Column("tag", TEXT, autoincrement=False, nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("word", "tag"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "documents",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("path", TEXT, nullable=False),
        sa.Column("text_id", sa.Integer(), nullable=False),
        sa.Column("fingerprint", TEXT, nullable=False),
        sa.Column("owner", TEXT, nullable=False),
        sa.Column(
            "added_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False
        ),
        sa.Column("annotation", TEXT, nullable=True),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"]),
        sa.ForeignKeyConstraint(["text_id"], ["texts.id"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint(
            "name", "corpus_id", "text_id", "fingerprint", name="documents_version"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("documents_by_corpus", "documents", ["corpus_id"])
    op.create_index("documents_by_path", "documents", ["path", "corpus_id"])
    op.create_index("documents_by_text", "documents", ["text_id"])
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("owner", TEXT, nullable=False),
        sa.Column(
            "started_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False
        ),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("method", TEXT, nullable=False),
        sa.Column("parameters", TEXT, nullable=False),
        sa.Column("versions", TEXT, nullable=False),
        sa.Column("all_words", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"]),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "attributes",
        sa.Column("document_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("key", TEXT, autoincrement=False, nullable=False),
        sa.Column("value", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("document_id", "key"),
        sqlite_with_rowid=False,
    )
    op.create_index("attributes_by_key", "attributes", ["key"])
    op.create_table(
        "corrections",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("start_char", sa.Integer(), nullable=False),
        sa.Column("end_char", sa.Integer(), nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("sense_id", sa.Integer(), nullable=True),
        sa.Column("note", TEXT, nullable=True),
        sa.Column("owner", TEXT, nullable=False),
        sa.Column(
            "made_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False
        ),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.ForeignKeyConstraint(["sense_id"], ["senses.id"]),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("corrections_by_word", "corrections", ["document_id", "start_char"])
    op.create_table(
        "results",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("word_count", sa.Integer(), nullable=True),
        sa.Column("sense_count", sa.Integer(), nullable=True),
        sa.Column("english", sa.Boolean(), nullable=True),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("document_id", "run_id", name="results_document"),
        sqlite_autoincrement=True,
    )
    op.create_index("results_by_run", "results", ["run_id", "id"])
    op.create_table(
        "sense_counts",
        sa.Column("result_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("sense_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["result_id"], ["results.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("result_id", "sense_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "sentences",
        sa.Column("result_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("paragraph", sa.Integer(), nullable=False),
        sa.Column("start_char", sa.Integer(), nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["result_id"], ["results.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("result_id", "number"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "words",
        sa.Column("result_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("start_char", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("end_char", sa.Integer(), nullable=False),
        sa.Column("sentence", sa.Integer(), nullable=False),
        sa.Column("sense_id", sa.Integer(), nullable=True),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("confidence", sa.Double(), nullable=True),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("lemma", TEXT, nullable=False),
        sa.Column("pos", TEXT, nullable=False),
        sa.Column("ranking", TEXT, nullable=True),
        sa.Column("reason", TEXT, nullable=True),
        sa.Column("instance_id", TEXT, nullable=True),
        sa.ForeignKeyConstraint(["result_id"], ["results.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("result_id", "start_char"),
        sqlite_with_rowid=False,
    )
    op.create_index("words_by_lemma", "words", ["lemma"])
    op.create_index("words_by_sense", "words", ["sense_id", "result_id"])
