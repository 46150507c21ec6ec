"""Reader and member access on PostgreSQL. The row policies are in the migrations."""

from sqlalchemy import Connection, func, select, text

from wsddb.db import dialects, schema
from wsddb.errors import InputError

ACCESS = ("reader", "member", "none")
# A member's rows arrive by way of a temporary table.
_ON_DATABASE = {"reader": ["CONNECT"], "member": ["CONNECT", "TEMP"], "none": []}

# The database fills these in, so that nobody can backdate a row or jump the queue of ids.
_AUTOMATIC = {"id", "created_at", "added_at", "started_at", "made_at"}
_UPDATABLE = {
    "corpora": "method, parameters",
    "documents": "version, removed, location",
    "runs": "finished_at",
    "results": "word_count, sense_count, english",
}
# The rest goes with these. A correction goes only with its document.
_DELETABLE = (
    "corpora, teachers, texts, documents, attributes, runs, adopted_runs, rules, decisions, fields"
)
_OWN_SENSES = "synsets, senses, relations"


def granted(connection: Connection) -> dict[str, str]:
    """The access that each role has been given. A migration's new tables need it given again."""
    if dialects.is_sqlite(connection) or "runs" not in dialects.table_names(connection):
        return {}
    return {role: ACCESS[writes] for role, writes in connection.execute(text(_GRANTED))}


def set_access(connection: Connection, role: str, access: str) -> None:
    """Replace whatever the role was granted on wsddb's tables and views."""
    if access not in ACCESS:
        raise InputError(f"'{access}' is no level of access. Choose from: {', '.join(ACCESS)}.")
    if dialects.is_sqlite(connection):
        raise InputError("SQLite has no roles.", "To share this database, see: wsddb copy --help")
    if not dialects.owns_database(connection):
        raise InputError("Only the database's owner can give or take access.")
    # Simultaneous grants on a table fail.
    dialects.lock(connection, dialects.SCHEMA_LOCK, what=dialects.SCHEMA_WORK)
    found = connection.execute(text(_ROLE), {"role": role}).one_or_none()
    if found is None:
        raise InputError(
            f"PostgreSQL has no role '{role}'.", "Make it with: createuser --pwprompt NAME"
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
    statements += _database_statements(connection, role, name, namespace, access)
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
            f"GRANT INSERT ON {_OWN_SENSES} TO {name}",
            f"GRANT DELETE ON {_DELETABLE} TO {name}",
            f"GRANT USAGE ON {sequences} TO {name}",
        ]
    for statement in statements:
        connection.exec_driver_sql(statement, execution_options={"no_parameters": True})


def _database_statements(
    connection: Connection, role: str, name: str, namespace: str, access: str
) -> list[str]:
    """What only the database's owner can grant. wsddb's tables may be somebody else's."""
    database = connection.execute(text(_DATABASE)).one()
    needed = _ON_DATABASE[access]
    grant = f"GRANT {', '.join(needed)} ON DATABASE {database.name} TO {name}"
    if not database.ours:
        held = (func.has_database_privilege(role, func.current_database(), e) for e in needed)
        if not all(connection.scalar(select(each)) for each in held):
            raise InputError(f"First ask {database.owner}, who owns the database, to run: {grant}")
        return []
    statements = [f"REVOKE CONNECT, TEMP ON DATABASE {database.name} FROM {name}"]
    if needed:
        statements.append(grant)
        if namespace not in database.path.split(", "):  # so that psql finds the views
            path = f"{database.path}, {namespace}"
            statements.append(f"ALTER DATABASE {database.name} SET search_path = {path}")
    return statements


_DATABASE = """
    SELECT quote_ident(datname) AS name, pg_get_userbyid(datdba) AS owner,
           pg_has_role(datdba, 'USAGE') AS ours,
           coalesce(
               (SELECT substring(setting FROM '^search_path=(.*)')
                FROM pg_db_role_setting, unnest(setconfig) AS setting
                WHERE setdatabase = d.oid AND setrole = 0 AND setting ~ '^search_path=(?!""$)'),
               (SELECT boot_val FROM pg_settings WHERE name = 'search_path')
           ) AS path
    FROM pg_database d WHERE datname = current_database()"""
_GRANTED = """
    SELECT DISTINCT rolname, has_any_column_privilege(r.oid, c.oid, 'INSERT')
    FROM pg_class c, aclexplode(c.relacl) a JOIN pg_roles r ON r.oid = a.grantee
    WHERE c.oid = 'runs'::regclass AND a.privilege_type = 'SELECT'
      AND NOT (rolsuper OR rolbypassrls OR pg_has_role(r.oid, c.relowner, 'MEMBER'))"""
_ROLE = """
    SELECT quote_ident(rolname) AS name, quote_ident(current_schema()) AS namespace,
           rolsuper OR rolbypassrls OR pg_has_role(
               oid, (SELECT relowner FROM pg_class WHERE oid = 'runs'::regclass), 'MEMBER'
           ) AS unrestricted
    FROM pg_roles WHERE rolname = :role"""
