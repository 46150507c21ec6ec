"""Corpora with a method, sections and token counts, and all that can overrule a method."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
DEFAULT_METHOD, DEFAULT_PARAMETERS = "compact", '{"targets": [], "weights": null}'
TOKEN = re.compile(
    r"https?://\S+|[^\W_]+(?:(?:['’‐\-\xad]|(?<=\d)[.,:](?=\d))[^\W_]+|[\u0300-\u036f]+[^\W_]*)*"
)
# In the order of their making. SQLite cannot rebuild a table that a view names.
VIEWS = """lemma_senses synset_relations document_metadata document_texts current_results
    sense_assignments current_senses sense_candidates correction_history corrected_words
    best_senses""".split()


def upgrade() -> None:
    if on_sqlite():
        for view in reversed(VIEWS):
            op.execute(f"DROP VIEW {view}")
        op.execute("PRAGMA legacy_alter_table = ON")  # or a user's own views would stop a rebuild
    change_tables()
    add_tables()
    name_senses()
    identify_models()
    keep_what_counts()
    count_tokens()
    sum_doubts()
    carry_out_corrections()
    if on_sqlite():
        op.execute("PRAGMA legacy_alter_table = OFF")


def on_sqlite() -> bool:
    return op.get_bind().dialect.name == "sqlite"


def query(statement: str, **values: Any) -> Any:
    return op.get_bind().execute(sa.text(statement), values)


def required(name: str, kind: Any = sa.Integer, *more: Any, default: Any = None) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, nullable=False, server_default=default)


def key(name: str, kind: Any = sa.Integer, *more: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, primary_key=True, autoincrement=False)


def part_of(parent: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{parent}.id", ondelete="CASCADE")


def numbered(name: str, *items: Any) -> None:
    made_at = required("made_at", sa.DateTime(timezone=True), default=sa.func.now())
    identity = sa.Column("id", sa.Integer, primary_key=True)
    op.create_table(
        name, identity, required("owner", TEXT), made_at, *items, sqlite_autoincrement=True
    )


def clustered(name: str, *items: Any) -> None:
    op.create_table(name, *items, sqlite_with_rowid=False)


@contextmanager
def rebuilt(table: str) -> Iterator[Any]:
    """SQLite copies the table, and would forget the highest id that it has ever used."""
    highest = (
        on_sqlite() and query("SELECT seq FROM sqlite_sequence WHERE name = :t", t=table).scalar()
    )
    names = {"fk": "%(table_name)s_%(column_0_name)s_fkey"}  # as PostgreSQL names them
    with op.batch_alter_table(
        table, naming_convention=names, table_kwargs={"sqlite_autoincrement": True}
    ) as batch:
        yield batch
    if highest:
        query("DELETE FROM sqlite_sequence WHERE name = :t", t=table)
        query("INSERT INTO sqlite_sequence VALUES (:t, :highest)", t=table, highest=highest)


def change_tables() -> None:
    op.add_column("senses", required("name", TEXT, default=""))
    op.add_column("words", required("position", default="0"))
    op.add_column("sense_counts", required("doubt", sa.Double, default="0"))
    op.add_column("corpora", required("method", TEXT, default=DEFAULT_METHOD))
    op.add_column("corpora", required("parameters", TEXT, default=DEFAULT_PARAMETERS))
    with rebuilt("documents") as batch:
        batch.drop_constraint("documents_version", type_="unique")
        batch.drop_column("fingerprint")
        batch.add_column(required("version", default="1"))
        batch.add_column(required("tokens", default="0"))
        batch.add_column(required("removed", sa.Boolean, default=sa.false()))
        batch.add_column(sa.Column("location", TEXT))
    op.create_index("documents_by_location", "documents", ["location"])
    op.create_index("documents_by_name", "documents", ["name"])
    added = {
        "results": [required("name", TEXT, default="")],
        "corrections": [
            required("position", default="0"),
            required("lemma", TEXT, default=""),
            required("pos", TEXT, default="n"),
            sa.Column("reason", TEXT),
            sa.Column("sheet", sa.Integer),
            sa.Column("sample", TEXT),
        ],
    }
    for table, columns in added.items():
        with rebuilt(table) as batch:
            name = f"{table}_document_id_fkey"
            batch.drop_constraint(name, type_="foreignkey")
            batch.create_foreign_key(name, "documents", ["document_id"], ["id"], ondelete="CASCADE")
            for column in columns:
                batch.add_column(column)
    op.execute("UPDATE results SET name = (SELECT name FROM documents d WHERE d.id = document_id)")
    op.create_index("results_by_name", "results", ["name"])


def add_tables() -> None:
    clustered("models", key("kind", TEXT), required("format"), required("digest", TEXT))
    clustered("adopted_runs", key("run_id", sa.Integer, part_of("runs")))
    clustered("teachers", key("corpus_id", sa.Integer, part_of("corpora")), key("role", TEXT))
    clustered(
        "sections",
        key("document_id", sa.Integer, part_of("documents")),
        key("key", TEXT),
        key("start_char"),
        required("end_char"),
        required("name", TEXT),
        required("position"),
        required("tokens"),
    )
    op.create_index("sections_by_key", "sections", ["key"])
    numbered(
        "rules",
        required("corpus_id", sa.Integer, part_of("corpora")),
        required("kind", TEXT),
        required("word", TEXT),
        required("definition", TEXT),
    )
    clustered(
        "decisions",
        key("result_id", sa.Integer, part_of("results")),
        key("start_char"),
        key("precedence", sa.BigInteger),
        required("end_char"),
        required("sentence"),
        required("position"),
        required("text", TEXT),
        required("lemma", TEXT),
        required("pos", TEXT),
        sa.Column("sense_id", sa.Integer),
        sa.Column("confidence", sa.Double),
        sa.Column("reason", TEXT),
        sa.Column("correction_id", sa.Integer, part_of("corrections")),
        sa.Column("rule_id", sa.Integer, part_of("rules")),
    )
    op.create_index("decisions_by_correction", "decisions", ["correction_id"])
    op.create_index("decisions_by_rule", "decisions", ["rule_id"])
    numbered("own_synsets")
    numbered(
        "fields", required("name", TEXT), sa.UniqueConstraint("name", "owner", name="fields_name")
    )
    clustered(
        "field_items",
        key("field_id", sa.Integer, part_of("fields")),
        key("number"),
        required("synset_id"),
        sa.Column("sense_id", sa.Integer),
        required("kinds", sa.Boolean),
        required("excluded", sa.Boolean),
    )


def name_senses() -> None:
    op.execute(
        """UPDATE senses SET name = lemma || '.' || pos
           || CASE WHEN number < 10 THEN '.0' ELSE '.' END || CAST(number AS TEXT)"""
    )
    op.create_index("senses_by_name", "senses", ["name"])


def identify_models() -> None:
    """The sense vectors of `neural`, which is no longer a method, go. Its runs stay."""
    op.execute("DELETE FROM model_arrays WHERE model = 'neural'")
    version = query("SELECT version FROM datasets WHERE name = 'models'").scalar()
    op.execute("DELETE FROM datasets WHERE name IN ('neural', 'models')")
    arrays = sorted(map(tuple, query("SELECT model, name FROM model_arrays")))
    for kind, names in groupby(arrays if version == "1" else (), lambda each: each[0]):
        digest = hashlib.sha256()
        for _, name in names:
            stored = "SELECT data FROM model_arrays WHERE model = :kind AND name = :name"
            digest.update(query(stored, kind=kind, name=name).scalar())
        query(
            "INSERT INTO models VALUES (:kind, 1, :digest)",
            kind=kind,
            digest=digest.hexdigest()[:16],
        )


def keep_what_counts() -> None:
    """Until now each document counted in its latest run. Adopting them all keeps that so."""
    op.execute("INSERT INTO adopted_runs SELECT id FROM runs WHERE all_words")
    op.execute(
        """UPDATE corpora SET method = u.method, parameters = u.parameters FROM runs u
           WHERE u.id = (SELECT max(id) FROM runs WHERE corpus_id = corpora.id AND all_words)
             AND corpora.name <> corpora.owner AND u.method <> 'neural'"""
    )
    op.execute(
        """UPDATE documents SET version = ranked.version FROM (
               SELECT d.id, row_number() OVER (
                   PARTITION BY d.corpus_id, d.path
                   ORDER BY coalesce(max(CASE WHEN r.word_count IS NOT NULL THEN r.id END),
                                     max(r.id), 0), d.id
               ) AS version
               FROM documents d
               LEFT JOIN results r ON r.document_id = d.id
                                  AND r.run_id IN (SELECT run_id FROM adopted_runs)
               GROUP BY d.id, d.corpus_id, d.path
           ) ranked WHERE ranked.id = documents.id AND ranked.version > 1"""
    )


def count_tokens() -> None:
    """A few texts at a time, so that neither a novel nor a million short rows is slow."""
    stored = query("SELECT id, characters FROM texts ORDER BY id").all()
    size, first = 0, 0
    for at, (_, characters) in enumerate(stored):
        size += characters + 200
        if size > 1_000_000 or at == len(stored) - 1:
            count_in_texts(low=stored[first].id, high=stored[at].id)
            size, first = 0, at + 1


def count_in_texts(**bounds: int) -> None:
    texts = query("SELECT id, content FROM texts WHERE id BETWEEN :low AND :high", **bounds)
    starts = {id: [each.start() for each in TOKEN.finditer(text)] for id, text in texts}
    fill("documents", "tokens", ["text_id"], [(len(each), id) for id, each in starts.items()])
    inside = "JOIN documents d ON d.id = document_id WHERE d.text_id BETWEEN :low AND :high"
    sources = {
        ("words", "result_id"): "words JOIN results r ON r.id = result_id",
        ("corrections", "document_id"): "corrections",
    }
    for (table, owner), source in sources.items():
        found = query(f"SELECT d.text_id, {owner}, start_char FROM {source} {inside}", **bounds)
        rows = [(bisect_right(starts[text], start), id, start) for text, id, start in found]
        fill(table, "position", [owner, "start_char"], rows)


def fill(table: str, column: str, keys: list[str], rows: Sequence[tuple[int, ...]]) -> None:
    """Each row is a value and the keys of the rows that get it."""
    connection = op.get_bind()
    if rows and on_sqlite():
        same = " AND ".join(f"{each} = ?" for each in keys)
        connection.exec_driver_sql(f"UPDATE {table} SET {column} = ? WHERE {same}", rows)
    elif rows:
        arrays = ", ".join(["CAST(%s AS integer[])"] * len(rows[0]))
        same = " AND ".join(f"{table}.{each} = given.{each}" for each in keys)
        connection.exec_driver_sql(
            f"""UPDATE {table} SET {column} = given.value
                FROM unnest({arrays}) AS given (value, {", ".join(keys)}) WHERE {same}""",
            tuple(map(list, zip(*rows, strict=True))),
        )


def sum_doubts() -> None:
    op.execute(
        """UPDATE sense_counts SET doubt = w.doubt FROM (
               SELECT result_id, sense_id, sum(1 - coalesce(confidence, 0.5)) AS doubt
               FROM words GROUP BY result_id, sense_id
           ) w WHERE w.result_id = sense_counts.result_id AND w.sense_id = sense_counts.sense_id"""
    )


def carry_out_corrections() -> None:
    """Each takes the place of the words that it overlaps, in every run over its text."""
    op.execute("UPDATE corrections SET reason = 'none', lemma = lower(text) WHERE sense_id IS NULL")
    op.execute(
        "UPDATE corrections SET lemma = s.lemma, pos = s.pos FROM senses s WHERE s.id = sense_id"
    )
    op.execute(
        """INSERT INTO decisions (result_id, start_char, precedence, end_char, sentence, position,
                                  text, lemma, pos, sense_id, confidence, reason, correction_id)
           SELECT r.id, k.start_char, 12884901888 + k.id, k.end_char,
                  coalesce((SELECT sentence FROM words w
                            WHERE w.result_id = r.id AND w.start_char <= k.start_char
                            ORDER BY w.start_char DESC LIMIT 1), 1),
                  k.position, k.text, k.lemma, k.pos, k.sense_id,
                  CASE WHEN k.sense_id IS NOT NULL THEN 1 END, k.reason, k.id
           FROM corrections k
           JOIN documents d ON d.id = k.document_id
           JOIN documents v ON v.path = d.path AND v.corpus_id = d.corpus_id
                           AND v.text_id = d.text_id
           JOIN results r ON r.document_id = v.id AND r.word_count IS NOT NULL
           JOIN runs u ON u.id = r.run_id
           WHERE u.all_words OR EXISTS (
               SELECT 1 FROM words w WHERE w.result_id = r.id AND w.start_char = k.start_char)"""
    )
    op.execute(
        """INSERT INTO decisions (result_id, start_char, precedence, end_char, sentence, position,
                                  text, lemma, pos, reason, correction_id)
           SELECT d.result_id, w.start_char, -d.precedence, w.end_char, w.sentence, w.position,
                  w.text, w.lemma, w.pos, 'covered', d.correction_id
           FROM decisions d JOIN words w ON w.result_id = d.result_id
            AND w.start_char BETWEEN d.start_char - 200 AND d.end_char - 1
            AND w.end_char > d.start_char AND w.start_char <> d.start_char"""
    )
