"""The SQL that differs between SQLite and PostgreSQL."""

import getpass
import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    Integer,
    Select,
    Table,
    Text,
    any_,
    cast,
    column,
    func,
    insert,
    literal,
    select,
    text,
)

from wsddb.db import schema
from wsddb.errors import InputError

# Advisory lock numbers; any that other programs are unlikely to use would do.
SCHEMA_LOCK, DOCUMENTS_LOCK, DECISIONS_LOCK = 0x77736401, 0x77736402, 0x77736403
SCHEMA_WORK = "the lock for loads, copies and grants"

AWAITED = "awaited"  # where a connection's `info` names the lock that it is asking for

Query = Select[*tuple[Any, ...]]
STREAMED: dict[str, Any] = {"yield_per": 2000}
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|--.*|(?s:/\*.*?\*/)""")  # where a colon is only text


def is_sqlite(connection: Connection | Engine) -> bool:
    return connection.dialect.name == "sqlite"


def lock(
    connection: Connection, number: int, key: int | None = None, *, what: str = "a lock"
) -> None:
    """Keep others who ask for this lock waiting until the transaction ends.

    `key` is a 32-bit number, such as a corpus's id, that makes one lock of many. `what` names the
    lock for someone who has to wait: "Waiting for {what}, held by ana".
    """
    if is_sqlite(connection):  # a writer is alone already
        return
    numbers = [number] if key is None else [cast(number, Integer), cast(key, Integer)]
    info = connection.info
    info[AWAITED] = what
    try:
        connection.execute(select(func.pg_advisory_xact_lock(*numbers)))
    finally:
        del info[AWAITED]


def current_user(connection: Connection) -> str:
    if is_sqlite(connection):
        try:
            return getpass.getuser()
        except KeyError, OSError:  # as in a container
            raise InputError("This account has no name to record. Set the variable USER.") from None
    return str(connection.scalar(select(func.current_user())))


def owns_database(connection: Connection) -> bool:
    """Whether row security leaves this user alone, as it does whoever has a SQLite file."""
    return is_sqlite(connection) or not connection.scalar(
        select(text("row_security_active('runs')"))
    )


def acts_for(connection: Connection, owner: str) -> bool:
    return owner == current_user(connection) or owns_database(connection)


def table_names(connection: Connection) -> set[str]:
    if is_sqlite(connection):
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
    else:
        query = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
    return set(connection.exec_driver_sql(query).scalars())


def among(
    connection: Connection, column: ColumnElement[Any], values: Iterable[int] | Iterable[str]
) -> ColumnElement[bool]:
    """`column IN values` as one bound value, since both databases limit their number."""
    if is_sqlite(connection):
        rows = func.json_each(json.dumps(list(values))).table_valued("value")
        return column.in_(select(rows.c.value))
    from sqlalchemy.dialects.postgresql import ARRAY  # slow to import, so not for SQLite

    return column == any_(literal(list(values), ARRAY(column.type)))


def listed(connection: Connection, values: Iterable[str]) -> Any:
    """Strings as a table with the column `value`."""
    if is_sqlite(connection):
        return func.json_each(json.dumps(list(values))).table_valued(column("value", Text))
    from sqlalchemy.dialects.postgresql import ARRAY

    array = literal(list(values), ARRAY(Text))
    return func.unnest(array).table_valued(column("value", Text)).render_derived()


def pairs(connection: Connection, values: Iterable[tuple[int, int]]) -> Any:
    """Pairs of numbers as a table to join, with the columns `first` and `second`."""
    ordered = sorted(values)
    if is_sqlite(connection):
        value = func.json_each(json.dumps(ordered)).table_valued("value").c.value
        first, second = (func.json_extract(value, f"$[{at}]") for at in range(2))
        return select(first.label("first"), second.label("second")).subquery()
    from sqlalchemy.dialects.postgresql import ARRAY

    arrays = (literal([each[at] for each in ordered], ARRAY(Integer)) for at in range(2))
    return func.unnest(*arrays).table_valued("first", "second").render_derived()


def insert_rows(
    connection: Connection,
    table: Table,
    columns: str,
    rows: Iterable[Sequence[Any]],
    *,
    unless_there: bool = False,
) -> None:
    """Insert many rows by the driver's quickest way. `columns` is a list as SQL writes it."""
    driver: Any = connection.connection.dbapi_connection
    cursor, conflict = driver.cursor(), "ON CONFLICT DO NOTHING" * unless_there
    if is_sqlite(connection):
        marks = ", ".join("?" * (columns.count(",") + 1))
        cursor.executemany(
            f"INSERT INTO {table.name} ({columns}) VALUES ({marks}) {conflict}", rows
        )
        return
    # COPY is refused where row security applies, so such rows go by way of a temporary table.
    cursor.execute("SELECT row_security_active(%s::text)", [table.name])
    guarded = cursor.fetchone()[0] or unless_there
    target = "pg_temp.incoming" if guarded else table.name
    if guarded:
        cursor.execute(f"CREATE TABLE {target} AS SELECT {columns} FROM {table.name} LIMIT 0")
    with cursor.copy(f"COPY {target} ({columns}) FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
    if guarded:
        cursor.execute(f"INSERT INTO {table.name} ({columns}) SELECT * FROM {target} {conflict}")
        cursor.execute(f"DROP TABLE {target}")


def insert_new(connection: Connection, table: Table) -> Any:
    """An INSERT that passes over rows whose key is there already."""
    if is_sqlite(connection):
        return insert(table).prefix_with("OR IGNORE")
    from sqlalchemy.dialects import postgresql  # slow to import, so not for SQLite

    return postgresql.insert(table).on_conflict_do_nothing()


def read_arrays(connection: Connection, model: str) -> Iterator[tuple[str, bytes]]:
    """A model's rows of `model_arrays`. PostgreSQL's text protocol would double their size."""
    driver: Any = connection.connection.dbapi_connection
    query = "SELECT name, data FROM model_arrays WHERE model = "
    if is_sqlite(connection):
        yield from driver.execute(query + "?", [model])
    else:
        yield from driver.cursor(binary=True).stream(query + "%s", [model])


def analyse(connection: Connection, tables: Iterable[Table]) -> None:
    """Tell PostgreSQL's planner what the tables hold; it otherwise waits for autovacuum."""
    if not is_sqlite(connection):
        # For a role that does not own a table, this skips it.
        names = ", ".join(table.name for table in tables)
        connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {names}")


def restart_numbering(connection: Connection) -> None:
    """Make new ids follow those that were copied in. SQLite does so by itself."""
    if not is_sqlite(connection):
        for table in schema.OWNED:
            if "id" in table.c:
                sequence = func.pg_get_serial_sequence(table.name, "id")
                connection.execute(select(func.setval(sequence, func.max(table.c.id))))


def untrusted_query(
    connection: Connection, query: str, parameters: Mapping[str, Any] | None
) -> Any:
    """A driver cursor on a user's query, with the database refusing all but reading."""
    driver: Any = connection.connection.dbapi_connection
    connection.detach()  # whatever the query does to this connection ends with it
    if is_sqlite(connection):
        driver.execute("PRAGMA query_only = ON")
        driver.set_authorizer(_no_escape)
        # Python code must run now and then for Ctrl-C to be heard.
        driver.set_progress_handler(lambda: None, 1_000_000)
        cursor = driver.cursor()
    else:
        # The transaction is read-only, and a named cursor takes one query, so no COMMIT ends it.
        cursor = driver.cursor("query")
        cursor.itersize = 2000
    if parameters is None:
        cursor.execute(query)
        return cursor
    escaped = _QUOTED.sub(lambda quoted: quoted[0].replace(":", r"\:"), query)
    compiled = text(escaped).compile(connection)
    named = parameters.keys() if isinstance(parameters, Mapping) else None
    if named is None or not compiled.params.keys() <= named:
        raise InputError("Give a value for each :name in the query, as in {'word': 'bank'}.")
    # SQLite would take a NumPy number, as from a DataFrame, for a blob that equals nothing.
    values = {k: v.item() if hasattr(v, "item") else v for k, v in parameters.items()}
    ordered = compiled.positiontup
    cursor.execute(str(compiled), values if ordered is None else [values[each] for each in ordered])
    return cursor


def _no_escape(action: int, name: str | None, *_: object) -> int:
    """`query_only` stops writes; this stops a query from undoing it or opening another file."""
    changes_settings = action == sqlite3.SQLITE_PRAGMA and name not in {"table_info", "table_list"}
    refused = changes_settings or action == sqlite3.SQLITE_ATTACH
    return sqlite3.SQLITE_DENY if refused else sqlite3.SQLITE_OK
