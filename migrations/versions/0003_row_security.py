"""Row security on PostgreSQL: everyone reads everything, and writes only what is their own."""

from alembic import op

revision = "0003"
down_revision = "0002"

MINE = "owner = current_user"
IN_MY_RUN = "EXISTS (SELECT 1 FROM runs u WHERE u.id = run_id AND u.owner = current_user)"
IN_MY_RESULT = """EXISTS (SELECT 1 FROM results r JOIN runs u ON u.id = r.run_id
    WHERE r.id = result_id AND u.owner = current_user)"""

OWN_ROWS = {
    "corpora": MINE,
    "texts": MINE,
    "documents": MINE,
    "attributes": """EXISTS (SELECT 1 FROM documents d
        WHERE d.id = document_id AND d.owner = current_user)""",
    "runs": MINE,
    "results": IN_MY_RUN,
    "sentences": IN_MY_RESULT,
    "words": IN_MY_RESULT,
    "sense_counts": IN_MY_RESULT,
    "corrections": MINE,
}


def upgrade() -> None:
    if op.get_bind().dialect.name != "postgresql":
        return
    for table, own in OWN_ROWS.items():
        op.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY")
        op.execute(f"CREATE POLICY read_all ON {table} FOR SELECT USING (true)")
        op.execute(f"CREATE POLICY add_own ON {table} FOR INSERT WITH CHECK ({own})")
        op.execute(f"CREATE POLICY change_own ON {table} FOR UPDATE USING ({own})")
        op.execute(f"CREATE POLICY remove_own ON {table} FOR DELETE USING ({own})")
    # Texts are shared by digest, so a false one would swap the text under someone else's document.
    op.execute(
        """CREATE POLICY true_digest ON texts AS RESTRICTIVE FOR INSERT
        WITH CHECK (digest = encode(sha256(convert_to(content, 'UTF8')), 'hex'))"""
    )
    # Model arrays hardly compress, and every run reads them.
    op.execute("ALTER TABLE model_arrays ALTER COLUMN data SET STORAGE EXTERNAL")
