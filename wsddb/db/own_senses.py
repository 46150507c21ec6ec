"""Senses that users define. They go in WordNet's tables, so every search and view has them.

Their ids start at FIRST_OWN, and their names and keys end in "own" and a number, as none of
WordNet's does.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, insert, select

from wsddb.db import dialects
from wsddb.db.schema import FIRST_OWN, own_synsets, relations, senses, synsets
from wsddb.db.senses import SenseFacts, lemma_spelling, senses_of_synsets
from wsddb.records import OwnSense

MOST_WORDS = 100  # in a synset; each has so many sense ids


class Definition(NamedTuple):
    words: list[str]
    pos: str
    gloss: str
    kind_of: str  # the sense key of one of the hypernym's words


def add_synset(
    connection: Connection, words: Sequence[str], pos: str, gloss: str, hypernym: SenseFacts
) -> int:
    statement = insert(own_synsets).values(owner=dialects.current_user(connection))
    number = connection.execute(statement.returning(own_synsets.c.id)).scalar_one()
    id, lemmas = FIRST_OWN + number, list(map(lemma_spelling, words))
    names = [f"{lemma}.{pos}.own{number}" for lemma in lemmas]
    shared: dict[str, Any] = {"pos": pos, "supersense": hypernym.supersense}
    connection.execute(
        insert(synsets).values(id=id, name=names[0], wordnet_offset=0, gloss=gloss, **shared)
    )
    shared |= {"synset_id": id, "synset": names[0], "number": 0, "tag_count": 0, "frames": 0}
    rows = [
        {
            "id": FIRST_OWN + MOST_WORDS * number + place,
            "sense_key": f"{lemma}%own{number}",
            "name": name,
        }
        | {"lemma": lemma, "spelling": "_".join(word.split()), "place": place + 1, **shared}
        for place, (word, lemma, name) in enumerate(zip(words, lemmas, names, strict=True))
    ]
    connection.execute(insert(senses), rows)
    pointers = [
        (id, "hypernym", hypernym.synset_id, 1, 0, 0),
        (hypernym.synset_id, "hyponym", id, 0, 0, 0),
    ]
    connection.execute(insert(relations).values(pointers))
    return int(id)


def definitions(connection: Connection) -> dict[int, Definition]:
    """By synset, oldest first."""
    r = relations.c
    query = select(r.source_id, r.target_id).where(r.source_id > FIRST_OWN, r.kind == "hypernym")
    above = dict(connection.execute(query.order_by(r.source_id)).all())
    members: dict[int, list[SenseFacts]] = {}
    for each in senses_of_synsets(connection, [*above, *above.values()]):
        members.setdefault(each.synset_id, []).append(each)
    return {
        id: Definition(
            [each.lemma for each in own], own[0].pos, own[0].gloss, members[hypernym][0].key
        )
        for id, hypernym in above.items()
        for own in [members[id]]
    }


def all_own_senses(connection: Connection) -> Iterator[OwnSense]:
    s, o, r, above = senses.c, own_synsets.c, relations.c, synsets.alias()
    query = (
        select(s.name, s.sense_key, s.synset, above.c.name, synsets.c.gloss, o.owner, o.made_at)
        .join_from(own_synsets, synsets, synsets.c.id == o.id + FIRST_OWN)
        .join(senses, s.synset_id == synsets.c.id)
        .join(relations, (r.source_id == synsets.c.id) & (r.kind == "hypernym"))
        .join(above, above.c.id == r.target_id)
        .order_by(s.id)
    )
    return map(OwnSense._make, connection.execute(query))
