"""Runs migrations on the connection that wsddb hands over, or on the database in WSDDB_URL."""

from alembic import context
from sqlalchemy import Connection

from wsddb.db import schema
from wsddb.db.store import Address, Store


def migrate(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=schema.metadata,
        version_table="wsddb_version",
        transactional_ddl=True,
    )
    context.run_migrations()


if handed := context.config.attributes.get("connection"):
    migrate(handed)
else:
    with Store(Address.parse(None)).changing_schema() as opened:
        migrate(opened)
