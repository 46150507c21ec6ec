"""Reading back what `load` put in WordNet's and Brown's tables."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, select

from wsddb.db import schema


class Bigrams(NamedTuple):
    word_tags: list[Any]  # (word, tag, count)
    tag_pairs: list[Any]  # (previous tag, tag, count)
    word_pairs: list[Any]  # (previous word, word, tag, previous tag, count)


def _rows(connection: Connection, table: Table) -> list[Any]:
    """The values repeat a great deal, and one object for each halves a load's memory."""
    query = select(table).order_by(*table.primary_key).execution_options(yield_per=20_000)
    for column in table.c:
        if column.name in {"id", "source_id", "target_id"}:  # no model knows users' own senses
            query = query.where(column < schema.FIRST_OWN)
    shared: dict[Any, Any] = {}
    return [
        tuple(map(shared.setdefault, row, row, strict=True)) for row in connection.execute(query)
    ]


def columns(connection: Connection, table: Table) -> dict[str, tuple[Any, ...]]:
    """A whole table in the order of its key, by column."""
    values = list(zip(*_rows(connection, table), strict=True)) or [()] * len(table.c)
    return dict(zip(table.c.keys(), values, strict=True))


def bigrams(connection: Connection) -> Bigrams:
    tables = (schema.word_tags, schema.tag_pairs, schema.word_pairs)
    return Bigrams(*(_rows(connection, table) for table in tables))
