"""Runs migrations on the connection that wsddb hands over, or on the database in WSDDB_URL."""

from alembic import context
from sqlalchemy import Connection

from wsddb.db import roles, schema
from wsddb.db.store import Address, Store


def migrate(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=schema.metadata,
        version_table="wsddb_version",
        transactional_ddl=True,
    )
    before, access = context.get_context().get_current_revision(), roles.granted(connection)
    context.run_migrations()
    if before != context.get_context().get_current_revision() == schema.REVISIONS[-1]:
        for role, level in access.items():
            roles.set_access(connection, role, level)


if handed := context.config.attributes.get("connection"):
    migrate(handed)
else:
    with Store(Address.parse(None)).changing_schema() as opened:
        migrate(opened)
