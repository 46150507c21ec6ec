"""Bringing a database to the current schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

_PACKAGE = Path(__file__).parent.parent


def upgrade(connection: Connection) -> None:
    """Apply the missing migrations inside the caller's `Store.changing_schema` transaction."""
    # A wheel carries the migrations inside the package; a checkout has them beside it.
    folders = (_PACKAGE / "migrations", _PACKAGE.parent / "migrations")
    folder = next(folder for folder in folders if (folder / "env.py").exists())
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    command.upgrade(config, "head")
