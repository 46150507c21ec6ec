"""Each model array becomes a `.npy` file, which carries its own type and shape."""

import io
import json

import numpy as np
import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    connection = op.get_bind()
    stored = sa.text("SELECT model, name, dtype, shape, data FROM model_arrays")
    rows = []
    for model, name, dtype, shape, data in connection.execute(stored).all():
        file = io.BytesIO()
        np.save(file, np.frombuffer(data, dtype).reshape(json.loads(shape)))
        rows.append({"model": model, "name": name, "data": file.getvalue()})
    # A new table, since SQLite will not drop a column while any of a user's views is broken.
    op.drop_table("model_arrays")
    table = op.create_table(
        "model_arrays",
        sa.Column("model", TEXT, autoincrement=False, nullable=False),
        sa.Column("name", TEXT, autoincrement=False, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("model", "name"),
    )
    if connection.dialect.name == "postgresql":  # they hardly compress, and every run reads them
        op.execute("ALTER TABLE model_arrays ALTER COLUMN data SET STORAGE EXTERNAL")
    op.bulk_insert(table, rows)
