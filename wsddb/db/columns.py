"""What the tables are declared with."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    Column,
    DateTime,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    func,
)

metadata = MetaData()

# Byte order on both databases, so that listings sort alike.
TEXT = Text().with_variant(Text(collation="C"), "postgresql")


class UtcTime(TypeDecorator[datetime]):
    """SQLite keeps times in UTC but does not say so."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Any) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


def key(name: str, kind: Any = Integer, *reference: ForeignKey) -> Column[Any]:
    return Column(name, kind, *reference, primary_key=True, autoincrement=False)


def required(name: str, kind: Any = Integer, *reference: ForeignKey) -> Column[Any]:
    return Column(name, kind, *reference, nullable=False)


def clustered(name: str, *items: Any) -> Table:
    """A table that SQLite keeps in the order of its key, which saves it an index."""
    return Table(name, metadata, *items, sqlite_with_rowid=False)


def numbered(name: str, *items: Any) -> Table:
    """A table whose ids are never used again after a deletion."""
    identity = Column("id", Integer, primary_key=True)
    return Table(name, metadata, identity, *items, sqlite_autoincrement=True)


def now(name: str) -> Column[Any]:
    return Column(name, UtcTime, nullable=False, server_default=func.now())


def authored(name: str, *items: Any) -> Table:
    return numbered(name, required("owner", TEXT), now("made_at"), *items)


def part_of(parent: str) -> ForeignKey:
    return ForeignKey(f"{parent}.id", ondelete="CASCADE")
