"""Semantic fields that users define."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from wsddb.db import dialects
from wsddb.db.schema import field_items, field_senses, fields


class FieldRow(NamedTuple):
    id: int
    name: str
    owner: str
    made_at: datetime


class ItemRow(NamedTuple):
    synset_id: int
    sense_id: int | None  # None for all the synset's words
    kinds: bool
    excluded: bool


def all_fields(connection: Connection) -> list[FieldRow]:
    f = fields.c
    query = select(*f[FieldRow._fields]).order_by(f.name, f.owner)
    return list(map(FieldRow._make, connection.execute(query)))


def items_of(connection: Connection, field: int) -> list[ItemRow]:
    i = field_items.c
    query = select(*i[ItemRow._fields]).where(i.field_id == field).order_by(i.number)
    return list(map(ItemRow._make, connection.execute(query)))


def senses_by_field(connection: Connection, field: int | None = None) -> dict[int, set[int]]:
    query = select(field_senses)
    if field is not None:
        query = query.where(field_senses.c.field_id == field)
    found: dict[int, set[int]] = {}
    for id, sense in connection.execute(query):
        found.setdefault(id, set()).add(sense)
    return found


def replace_field(connection: Connection, name: str, owner: str, items: Sequence[ItemRow]) -> int:
    # Two who replace one field at once would otherwise both find nothing to delete.
    dialects.lock(connection, dialects.DOCUMENTS_LOCK, 0, what="the fields")
    connection.execute(delete(fields).where(fields.c.name == name, fields.c.owner == owner))
    added = insert(fields).values(name=name, owner=owner).returning(fields.c.id)
    id: int = connection.execute(added).scalar_one()
    rows = [{"field_id": id, "number": n, **each._asdict()} for n, each in enumerate(items, 1)]
    connection.execute(insert(field_items), rows)
    return id


def delete_field(connection: Connection, id: int) -> None:
    connection.execute(delete(fields).where(fields.c.id == id))
