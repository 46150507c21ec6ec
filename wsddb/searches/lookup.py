"""Senses as a dictionary shows them."""

from collections.abc import Mapping

from sqlalchemy import Connection

from wsddb.db import searches, senses
from wsddb.db.senses import SenseFacts
from wsddb.searches.answers import Sense


def described(
    connection: Connection, found: list[SenseFacts], occurrences: Mapping[int, int] | None = None
) -> list[Sense]:
    synsets = {each.synset_id for each in found}
    members = senses.senses_of_synsets(connection, synsets)
    examples = searches.examples_of(connection, synsets)
    return [
        Sense(
            each.name,
            each.key,
            each.synset,
            f"{each.offset:08}-{each.pos}" if each.offset else None,
            each.supersense,
            ", ".join(m.lemma for m in members if m.synset_id == each.synset_id and m != each),
            each.gloss,
            " | ".join(examples.get(each.synset_id, ())),
            (occurrences or {}).get(each.id, 0),
        )
        for each in found
    ]
