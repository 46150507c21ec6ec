"""WordNet's tables in memory, from which the models are built."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import Connection

from wsddb.arrays import Array, distinct, offsets
from wsddb.db import schema
from wsddb.db.lexicon import columns
from wsddb.documents import PARTS_OF_SPEECH
from wsddb.wordnet.lexicon import Lexicon, entry_of

Columns = dict[str, tuple[Any, ...]]

# WordNet's verb frames with "somebody" or "something" after the verb.
_OBJECT_FRAMES = sum(
    1 << (frame - 1) for frame in (5, 8, 9, 10, 11, *range(14, 22), 24, 25, 30, 31)
)


@dataclass(frozen=True)
class WordNetContents:
    synsets: Columns
    senses: Columns
    examples: Columns
    relations: Columns
    lexicon: Lexicon

    @classmethod
    def read(cls, connection: Connection) -> WordNetContents:
        tables = (schema.synsets, schema.senses, schema.examples, schema.relations)
        synsets, senses, examples, relations = (columns(connection, table) for table in tables)
        lemmas, lemma = distinct(senses["lemma"])
        entry = entry_of(lemma, np.array([PARTS_OF_SPEECH.index(pos) for pos in senses["pos"]]))
        forms = columns(connection, schema.irregular_forms).values()
        lexicon = Lexicon(
            lemmas=lemmas,
            first_sense=offsets(np.bincount(entry, minlength=entry_of(len(lemmas), 0))).astype(
                np.int32
            ),
            synset=np.array(senses["synset_id"], np.int32),
            capitalised=np.array([each != each.lower() for each in senses["spelling"]]),
            acronym=np.array([each.isupper() for each in senses["spelling"]]),
            transitive=np.array(senses["frames"]) & _OBJECT_FRAMES > 0,
            tag_count=np.array(senses["tag_count"], np.int32),
            supersense=distinct(synsets["supersense"])[1].astype(np.int8),
            irregular_forms=[" ".join(row) for row in zip(*forms, strict=True)],
            stop_words=list(columns(connection, schema.stop_words)["word"]),
        )
        return cls(synsets, senses, examples, relations, lexicon)

    @cached_property
    def sense_ids(self) -> dict[str, int]:
        return dict(zip(self.senses["sense_key"], self.senses["id"], strict=True))

    def related(self, *kinds: str) -> tuple[Array, Array]:
        """The source and target synsets of all relations of these kinds."""
        chosen = np.array([kind in kinds for kind in self.relations["kind"]], bool)
        source, target = (np.array(self.relations[end], int) for end in ("source_id", "target_id"))
        return source[chosen], target[chosen]

    @cached_property
    def instance(self) -> Array:
        """By synset: whether it is one person, place or thing rather than a kind."""
        return np.isin(self.synsets["id"], self.related("instance_hypernym")[0])

    def lemmas_of_synsets(self) -> list[str]:
        """Each synset's lemmas as running text: "bank, banking company"."""
        spellings: list[list[tuple[int, str]]] = [[] for _ in self.synsets["id"]]
        senses = self.senses
        for synset, *placed in zip(
            senses["synset_id"], senses["place"], senses["spelling"], strict=True
        ):
            spellings[synset].append(tuple(placed))
        return [", ".join(word for _, word in sorted(each)).replace("_", " ") for each in spellings]
