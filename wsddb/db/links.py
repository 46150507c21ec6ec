"""Link distances between synsets, from a bounded recursive query."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import (
    CTE,
    BigInteger,
    ColumnElement,
    Connection,
    Integer,
    Text,
    cast,
    func,
    literal_column,
    select,
)

from wsddb.arrays import Array, changes
from wsddb.db.dialects import Query, among
from wsddb.db.schema import links, relations, synsets

_SYNSET_BITS, _DISTANCE_BITS = 24, 4


def neighbourhoods(
    connection: Connection, origins: Sequence[int], radius: int, kinds: int
) -> tuple[Array, Array, Array]:
    """Every (origin, synset, distance) within `radius` links of the given `kinds`, sorted."""
    start = select(
        synsets.c.id.label("origin"),
        synsets.c.id.label("synset"),
        literal_column("0", Integer).label("distance"),
    ).where(among(connection, synsets.c.id, origins))

    def further(walk: CTE, which: ColumnElement[bool]) -> Query:
        return (
            select(walk.c.origin, links.c.target_id, walk.c.distance + 1)
            .join_from(walk, links, links.c.source_id == walk.c.synset)
            .where(which, links.c.kinds.bitwise_and(kinds) != 0)
        )

    inner = start.cte("walk", recursive=True)
    step = further(inner, inner.c.distance < radius - 1)
    # Weeding out repeats costs more than it saves until walks of three links multiply them.
    inner = inner.union_all(step) if radius <= 3 else inner.union(step)
    # The last step makes most of the rows, which need not go through the recursion's queue.
    walk = select(inner).union_all(further(inner, inner.c.distance == radius - 1)).subquery()
    # One string crosses into Python far quicker than a million rows do.
    pair = cast(walk.c.origin, BigInteger) * (1 << _SYNSET_BITS) + walk.c.synset
    packed = cast(pair * (1 << _DISTANCE_BITS) + walk.c.distance, Text)
    listed = connection.scalar(select(func.aggregate_strings(packed, " "))) or ""
    steps = np.sort(np.fromstring(listed, np.int64, sep=" "))
    shortest = steps[changes(steps >> _DISTANCE_BITS)]
    pairs, distance = np.divmod(shortest, 1 << _DISTANCE_BITS)
    return *np.divmod(pairs, 1 << _SYNSET_BITS), distance


def relation_between(connection: Connection, source: int, target: int) -> str:
    """What the target is to the source, or "inverse ..." where WordNet points only back."""
    for here, there, wording in ((source, target, "{}"), (target, source, "inverse {}")):
        kind = connection.scalar(
            select(func.min(relations.c.kind)).where(
                relations.c.source_id == here, relations.c.target_id == there
            )
        )
        if kind:
            return wording.format(kind)
    raise LookupError(f"synsets {source} and {target} are not linked")
