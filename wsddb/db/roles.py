"""Reader and member access on PostgreSQL. The row policies are in the migrations."""

from sqlalchemy import Connection, text

from wsddb.db import dialects, schema
from wsddb.errors import InputError

ACCESS = ("reader", "member", "none")

# The database fills these in, so that nobody can backdate a row or jump the queue of ids.
_AUTOMATIC = {"id", "created_at", "added_at", "started_at", "made_at"}
_UPDATABLE = {"runs": "finished_at", "results": "word_count, sense_count, english"}
_DELETABLE = "corpora, texts, documents, runs, corrections"  # the rest goes with these


def set_access(connection: Connection, role: str, access: str) -> None:
    """Replace whatever the role was granted on wsddb's tables and views."""
    if access not in ACCESS:
        raise InputError(f"'{access}' is no level of access. Choose from: {', '.join(ACCESS)}.")
    if dialects.is_sqlite(connection):
        raise InputError("SQLite has no roles. To share this database, see: wsddb copy --help")
    if not dialects.owns_database(connection):
        raise InputError("Only the database's owner can give or take access.")
    dialects.lock(connection, dialects.SCHEMA_LOCK)  # simultaneous grants on a table fail
    found = connection.execute(text(_ROLE), {"role": role}).one_or_none()
    if found is None:
        raise InputError(
            f"PostgreSQL has no role '{role}'. Make it with: createuser --pwprompt NAME"
        )
    if found.unrestricted:
        raise InputError(
            f"'{role}' is a superuser, bypasses row security or owns the tables, "
            "so its access cannot be limited."
        )
    name, namespace = found.name, found.namespace
    sequences = f"ALL SEQUENCES IN SCHEMA {namespace}"
    statements = [
        f"REVOKE ALL ON {each} FROM {name}"
        for each in (f"ALL TABLES IN SCHEMA {namespace}", sequences)
    ]
    if access != "none":
        statements += [
            f"GRANT USAGE ON SCHEMA {namespace} TO {name}",
            f"GRANT SELECT ON ALL TABLES IN SCHEMA {namespace} TO {name}",
        ]
    if access == "member":
        for table in schema.OWNED:
            columns = ", ".join(each for each in table.c.keys() if each not in _AUTOMATIC)  # noqa: SIM118
            statements.append(f"GRANT INSERT ({columns}) ON {table.name} TO {name}")
        statements += [
            f"GRANT UPDATE ({c}) ON {table} TO {name}" for table, c in _UPDATABLE.items()
        ]
        statements += [
            f"GRANT DELETE ON {_DELETABLE} TO {name}",
            f"GRANT USAGE ON {sequences} TO {name}",
        ]
    for statement in statements:
        connection.exec_driver_sql(statement, execution_options={"no_parameters": True})


_ROLE = """
    SELECT quote_ident(rolname) AS name, quote_ident(current_schema()) AS namespace,
           rolsuper OR rolbypassrls OR pg_has_role(
               oid, (SELECT relowner FROM pg_class WHERE oid = 'runs'::regclass), 'MEMBER'
           ) AS unrestricted
    FROM pg_roles WHERE rolname = :role"""
