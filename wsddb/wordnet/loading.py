"""WordNet's database files as table rows. NLTK's reader would take ten times as long."""

import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from itertools import starmap
from typing import NamedTuple

from sqlalchemy import Connection

from wsddb import relations
from wsddb.db import schema
from wsddb.db.dialects import insert_rows
from wsddb.documents import PARTS_OF_SPEECH
from wsddb.errors import DataError

VERSION = "3.0"
_FILES = dict(zip(PARTS_OF_SPEECH, ("noun", "verb", "adj", "adv"), strict=True))
_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a", "s": "a", **{p: p for p in _FILES}}
_EXAMPLE = re.compile(r'"([^"]*)"')
_FRAME_BITS = 31


class _Synset(NamedTuple):
    pos: str
    offset: int
    type: str  # the part of speech, or "s" for a satellite adjective
    supersense: str
    spellings: list[str]
    pointers: list[str]  # four fields each
    frames: list[str]  # three fields each
    gloss: str


def load_wordnet(connection: Connection, folder: Traversable) -> str:
    """Fill WordNet's tables, and say what went into them."""
    synsets = list(_read_synsets(folder))
    ids = {(synset.pos, synset.offset): number for number, synset in enumerate(synsets)}
    senses = _read_senses(folder, ids)
    names = _synset_names(synsets, senses)
    _insert_synsets(connection, synsets, names)
    _insert_senses(connection, synsets, names, senses)
    pointers = _insert_relations(connection, synsets, ids)
    forms = {
        (form, pos, lemma)
        for pos, name in _FILES.items()
        for form, *lemmas in map(str.split, _lines(folder, f"{name}.exc"))
        for lemma in lemmas
    }
    insert_rows(connection, schema.irregular_forms, "form, pos, lemma", sorted(forms))
    return f"{len(synsets):,} synsets, {len(senses):,} senses, {pointers:,} relations"


def _lines(folder: Traversable, name: str) -> list[str]:
    return (folder / name).read_text(encoding="utf-8").splitlines()


def _read_synsets(folder: Traversable) -> Iterator[_Synset]:
    supersenses = [line.split()[1] for line in _lines(folder, "lexnames")]
    for pos, name in _FILES.items():
        lines = _lines(folder, f"data.{name}")
        if not any(f"WordNet {VERSION} " in line for line in lines[:30]):
            raise DataError(f"{folder} is not WordNet {VERSION}. Use NLTK's 'wordnet' package.")
        for line in lines:
            if line.startswith(" "):  # the licence
                continue
            head, _, gloss = line.partition("|")
            offset, file, type, count, *rest = head.split()
            words = 2 * int(count, 16)
            end = words + 1 + 4 * int(rest[words])
            spellings = [word.partition("(")[0] for word in rest[:words:2]]  # "former(a)"
            fields = (spellings, rest[words + 1 : end], rest[end + 1 :], gloss)
            yield _Synset(pos, int(offset), type, supersenses[int(file)], *fields)


class _Sense(NamedTuple):
    lemma: str
    pos_number: int
    number: int
    key: str
    synset: int
    tag_count: int


def _read_senses(folder: Traversable, ids: dict[tuple[str, int], int]) -> list[_Sense]:
    senses = []
    for key, offset, number, count in map(str.split, _lines(folder, "index.sense")):
        lemma, _, rest = key.partition("%")
        pos = _POS[rest[0]]
        order = PARTS_OF_SPEECH.index(pos)
        senses.append(_Sense(lemma, order, int(number), key, ids[pos, int(offset)], int(count)))
    return sorted(senses)


def _synset_names(synsets: list[_Synset], senses: list[_Sense]) -> dict[int, str]:
    """NLTK names a synset after its first lemma, and numbers satellites among satellites only."""
    names: dict[int, str] = {}
    satellites: dict[str, int] = defaultdict(int)
    for sense in senses:
        synset = synsets[sense.synset]
        satellites[sense.lemma] += synset.type == "s"
        if synset.spellings[0].lower() == sense.lemma:
            number = satellites[sense.lemma] if synset.type == "s" else sense.number
            names[sense.synset] = f"{sense.lemma}.{synset.type}.{number:02}"
    return names


def _insert_synsets(connection: Connection, synsets: list[_Synset], names: dict[int, str]) -> None:
    rows = (
        (id, names[id], each.pos, each.offset, each.supersense, _definition(each.gloss))
        for id, each in enumerate(synsets)
    )
    insert_rows(
        connection, schema.synsets, "id, name, pos, wordnet_offset, supersense, gloss", rows
    )
    examples = (
        (id, number, example)
        for id, synset in enumerate(synsets)
        for number, example in enumerate(_EXAMPLE.findall(synset.gloss), 1)
    )
    insert_rows(connection, schema.examples, "synset_id, number, text", examples)


def _definition(gloss: str) -> str:
    # Examples follow the definition after a semicolon or colon; other quotations belong to it.
    return re.split(r'[;:]\s*"', gloss, maxsplit=1)[0].strip("; ")


def _insert_senses(
    connection: Connection, synsets: list[_Synset], names: dict[int, str], senses: list[_Sense]
) -> None:
    def row(id: int, sense: _Sense) -> tuple[object, ...]:
        synset = synsets[sense.synset]
        place = [spelling.lower() for spelling in synset.spellings].index(sense.lemma) + 1
        frames = sum(
            {
                1 << (int(frame) - 1)
                for frame, word in zip(synset.frames[1::3], synset.frames[2::3], strict=True)
                if int(word, 16) in {0, place} and int(frame) <= _FRAME_BITS
            }
        )
        identity = (id, sense.key, sense.lemma, synset.pos, sense.number, sense.synset)
        return (
            *identity,
            names[sense.synset],
            synset.supersense,
            synset.spellings[place - 1],
            place,
            sense.tag_count,
            frames,
            f"{sense.lemma}.{synset.pos}.{sense.number:02}",
        )

    columns = ", ".join(schema.senses.c.keys())
    insert_rows(connection, schema.senses, columns, starmap(row, enumerate(senses)))


def _insert_relations(
    connection: Connection, synsets: list[_Synset], ids: dict[tuple[str, int], int]
) -> int:
    bits = {kind: relations.mask([kind]) for kind in relations.KINDS}
    rows = []
    links: dict[tuple[int, int], int] = defaultdict(int)
    for source, synset in enumerate(synsets):
        for number in range(len(synset.pointers) // 4):
            symbol, offset, pos, places = synset.pointers[4 * number : 4 * number + 4]
            kind, target = relations.BY_POINTER[symbol], ids[_POS[pos], int(offset)]
            rows.append((source, kind, target, number + 1, *divmod(int(places, 16), 256)))
            if source != target:
                links[source, target] |= bits[kind]
                links[target, source] |= bits[kind]
    columns = "source_id, kind, target_id, number, source_place, target_place"
    insert_rows(connection, schema.relations, columns, rows)
    pairs = ((*pair, links[pair]) for pair in sorted(links))
    insert_rows(connection, schema.links, "source_id, target_id, kinds", pairs)
    return len(rows)
