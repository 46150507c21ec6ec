"""Row security on PostgreSQL: no member can displace, empty or erase another's work."""

from alembic import op

revision = "0006"
down_revision = "0005"

MINE = "owner = current_user"
OF_MY_DOCUMENT = """EXISTS (SELECT 1 FROM documents d
    WHERE d.id = document_id AND d.owner = current_user)"""
OF_MY_CORPUS = "EXISTS (SELECT 1 FROM corpora c WHERE c.id = corpus_id AND c.owner = current_user)"
OF_A_RUN_IN_MY_CORPUS = """EXISTS (SELECT 1 FROM runs u JOIN corpora c ON c.id = u.corpus_id
    WHERE u.id = run_id AND c.owner = current_user)"""
OF_MY_RUN = "EXISTS (SELECT 1 FROM runs u WHERE u.id = run_id AND u.owner = current_user)"
OF_MY_FIELD = "EXISTS (SELECT 1 FROM fields f WHERE f.id = field_id AND f.owner = current_user)"
OF_MY_PENDING_RESULT = """EXISTS (SELECT 1 FROM results r JOIN runs u ON u.id = r.run_id
    WHERE r.id = result_id AND u.owner = current_user AND r.word_count IS NULL)"""
# Of the versions of a document, the latest says whose it is.
LATEST_OWNER = """(SELECT d.owner FROM documents d
    WHERE d.path = documents.path AND d.corpus_id + 0 = documents.corpus_id
    ORDER BY d.version DESC LIMIT 1)"""


def i_teach(corpus: str) -> str:
    return f"""(EXISTS (SELECT 1 FROM corpora c WHERE c.id = {corpus} AND c.{MINE}) OR EXISTS (
        SELECT 1 FROM teachers t WHERE t.corpus_id = {corpus} AND t.role = current_user))"""


def my_synset(id: str) -> str:
    return f"EXISTS (SELECT 1 FROM own_synsets o WHERE o.id = {id} - 1000000 AND o.{MINE})"


def text_of(document: str) -> str:
    """Not a join, which the planner may answer by reading all of a document's corrections."""
    return f"(SELECT ROW(d.path, d.corpus_id, d.text_id) FROM documents d WHERE d.id = {document})"


DECIDED_DOCUMENT = """(SELECT r.document_id FROM results r
    WHERE r.id = decisions.result_id AND r.word_count IS NOT NULL)"""
# A decision only repeats a correction, at its span and in its text; or it is made by a rule of the
# result's corpus, and by somebody who answers for the rule, the run or the document.
FAITHFUL = f"""
    (rule_id IS NULL AND abs(precedence) = 12884901888 + correction_id AND EXISTS (
        SELECT 1 FROM corrections k WHERE k.id = decisions.correction_id
          AND {text_of("k.document_id")} = {text_of(DECIDED_DOCUMENT)}
          AND CASE WHEN decisions.precedence < 0
              THEN decisions.reason = 'covered' AND decisions.sense_id IS NULL
                   AND decisions.start_char < k.end_char AND decisions.start_char <> k.start_char
                   AND (SELECT w.end_char FROM words w WHERE w.result_id = decisions.result_id
                        AND w.start_char = decisions.start_char) > k.start_char
              ELSE (decisions.start_char, decisions.end_char, decisions.text, decisions.lemma,
                    decisions.pos, decisions.sense_id, decisions.reason) IS NOT DISTINCT FROM
                   (k.start_char, k.end_char, k.text, k.lemma, k.pos, k.sense_id, k.reason) END))
    OR (correction_id IS NULL AND abs(precedence) - rule_id IN (4294967296, 8589934592) AND EXISTS (
        SELECT 1 FROM rules l
        JOIN results r ON r.id = decisions.result_id
        JOIN runs u ON u.id = r.run_id AND u.corpus_id = l.corpus_id
        JOIN documents d ON d.id = r.document_id
        WHERE l.id = decisions.rule_id AND (current_user IN (u.owner, d.owner)
              OR l.{MINE} AND {i_teach("l.corpus_id")})))"""
# Whoever changes a document's metadata has the rules look at it again.
RULED_IN_MY_DOCUMENT = """rule_id IS NOT NULL AND EXISTS (
    SELECT 1 FROM results r JOIN documents d ON d.id = r.document_id
    WHERE r.id = result_id AND d.owner = current_user)"""

# By table: who may insert, and who may delete.
NEW_TABLES = {
    "adopted_runs": (OF_A_RUN_IN_MY_CORPUS, OF_A_RUN_IN_MY_CORPUS),
    "teachers": (OF_MY_CORPUS, OF_MY_CORPUS),
    "sections": (OF_MY_DOCUMENT, "false"),
    "rules": (f"{MINE} AND {i_teach('rules.corpus_id')}", f"{MINE} OR {OF_MY_CORPUS}"),
    "decisions": (FAITHFUL, RULED_IN_MY_DOCUMENT),
    "fields": (MINE, MINE),
    "field_items": (OF_MY_FIELD, "false"),
    "own_synsets": (MINE, "false"),
    "synsets": (f"{my_synset('synsets.id')} AND name LIKE '%.own' || id - 1000000", "false"),
    "senses": (
        f"""{my_synset("synset_id")} AND id / 100 = synset_id - 990000
        AND name LIKE '%.own' || synset_id - 1000000
        AND sense_key = lemma || '%own' || synset_id - 1000000
        AND synset = (SELECT y.name FROM synsets y WHERE y.id = synset_id)""",
        "false",
    ),
    "relations": (
        f"""kind = 'hypernym' AND {my_synset("source_id")}
        OR kind = 'hyponym' AND {my_synset("target_id")}""",
        "false",
    ),
}
CHANGED = {
    ("documents", "add_own"): f"WITH CHECK ({MINE} AND coalesce({LATEST_OWNER}, owner) = owner)",
    ("documents", "change_own"): f"USING ({MINE} AND {LATEST_OWNER} = owner) WITH CHECK ({MINE})",
    # Its results and corrections would go with it.
    ("documents", "remove_own"): f"""USING ({MINE}
        AND NOT EXISTS (SELECT 1 FROM corrections k
                        WHERE k.document_id = documents.id AND k.owner <> current_user)
        AND NOT EXISTS (SELECT 1 FROM results r JOIN runs u ON u.id = r.run_id
                        WHERE r.document_id = documents.id AND u.owner <> current_user))""",
    ("runs", "change_own"): f"USING ({MINE} AND finished_at IS NULL) WITH CHECK ({MINE})",
    ("results", "add_own"): """WITH CHECK (word_count IS NULL AND EXISTS (
        SELECT 1 FROM runs u JOIN documents d ON d.corpus_id = u.corpus_id
        WHERE u.id = run_id AND d.id = document_id
          AND u.owner = current_user AND u.finished_at IS NULL)
        AND NOT EXISTS (SELECT 1 FROM adopted_runs a WHERE a.run_id = results.run_id))""",
    # Once stored, a result stays as it is, since others may have adopted or copied it.
    ("results", "change_own"): f"USING (word_count IS NULL AND {OF_MY_RUN}) WITH CHECK (true)",
    **{
        (table, "add_own"): f"WITH CHECK ({OF_MY_PENDING_RESULT})"
        for table in ("sentences", "words", "sense_counts")
    },
    ("corrections", "add_own"): f"""WITH CHECK ({MINE} AND end_char - start_char BETWEEN 1 AND 200
        AND (reason IS NULL OR reason IN ('name', 'none')))""",
    ("corrections", "remove_own"): "USING (false)",
    ("texts", "remove_own"): "USING (true)",  # its foreign key keeps a text that is in use
}


def upgrade() -> None:
    if op.get_bind().dialect.name != "postgresql":
        return
    for table, (adding, removing) in NEW_TABLES.items():
        op.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY")
        op.execute(f"CREATE POLICY read_all ON {table} FOR SELECT USING (true)")
        op.execute(f"CREATE POLICY add_own ON {table} FOR INSERT WITH CHECK ({adding})")
        op.execute(f"CREATE POLICY remove_own ON {table} FOR DELETE USING ({removing})")
    for (table, policy), clauses in CHANGED.items():
        op.execute(f"ALTER POLICY {policy} ON {table} {clauses}")
