"""Looking senses up by the names that people know them by."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, select

from wsddb.db.dialects import among
from wsddb.db.schema import relations, senses, synsets
from wsddb.errors import InputError

_NAME = re.compile(r"(.+)\.([nvars])\.(\d{1,3})")
_OWN_NAME = re.compile(r".+\.[nvar]\.own\d+")
_OFFSET = re.compile(r"(?:wn:)?(?:([nvars])[-:]?)?(\d{4,8})(?:[-.]?([nvars]))?")
# Numbers and decades, which are words although they fit that: "1728", "1000000", "1960s".
_NUMBER = re.compile(r"\d{1,6}s?|10{6}")
_POSITION = re.compile(r"\((a|p|ip)\)")  # where an adjective may stand, as in "preceding(a)"


class SenseFacts(NamedTuple):
    id: int
    name: str
    key: str
    lemma: str
    pos: str
    synset_id: int
    synset: str
    offset: int
    supersense: str
    gloss: str


class Named(NamedTuple):
    synset: int
    sense: int | None  # None for an offset, which names no one word


def lemma_spelling(word: str) -> str:
    return "_".join(word.lower().replace("’", "'").split())


def _facts(connection: Connection, condition: ColumnElement[bool]) -> list[SenseFacts]:
    s, y = senses.c, synsets.c
    query = (
        select(s.id, s.name, s.sense_key, s.lemma, s.pos)
        .add_columns(y.id, y.name, y.wordnet_offset, y.supersense, y.gloss)
        .join_from(senses, synsets, y.id == s.synset_id)
        .where(condition)
        .order_by(s.id)
    )
    return list(map(SenseFacts._make, connection.execute(query)))


def facts_by_id(connection: Connection, ids: Iterable[int]) -> dict[int, SenseFacts]:
    return {each.id: each for each in _facts(connection, among(connection, senses.c.id, set(ids)))}


def facts_by_key(connection: Connection, keys: Iterable[str]) -> dict[str, SenseFacts]:
    """The senses that exist, under their keys as given."""
    standard = {key: _standard_key(key) for key in keys}
    wanted = among(connection, senses.c.sense_key, set(standard.values()))
    found = {each.key: each for each in _facts(connection, wanted)}
    return {given: found[key] for given, key in standard.items() if key in found}


def _standard_key(key: str) -> str:
    """As WordNet's index has it. Corpora write a satellite's type, 5, as an adjective's, 3."""
    return re.sub(r"%3(?=:\d+:\d+:[^:])", "%5", _POSITION.sub("", key))


def senses_of_lemmas(connection: Connection, lemmas: Iterable[str]) -> list[SenseFacts]:
    return _facts(connection, among(connection, senses.c.lemma, set(lemmas)))


def senses_of_synsets(connection: Connection, ids: Iterable[int]) -> list[SenseFacts]:
    return _facts(connection, among(connection, senses.c.synset_id, set(ids)))


def synset_names(connection: Connection, ids: Iterable[int]) -> dict[int, str]:
    query = select(synsets.c.id, synsets.c.name).where(among(connection, synsets.c.id, ids))
    return {row.id: row.name for row in connection.execute(query)}


def names_a_sense(name: str) -> bool:
    name = lemma_spelling(name)
    is_offset = _OFFSET.fullmatch(name) is not None and not _NUMBER.fullmatch(name)
    return "%" in name or is_offset or any(each.fullmatch(name) for each in (_NAME, _OWN_NAME))


def resolve(connection: Connection, name: str) -> Named:
    """The sense named as in "bank.n.02", "bank%1:14:00::" or "08420278-n"."""
    written = lemma_spelling(name)
    if numbered := _NAME.fullmatch(written):
        lemma, pos, number = numbered.groups()
        found = [
            each
            for each in senses_of_lemmas(connection, [lemma])
            # NLTK counts satellites by themselves, as well as among the adjectives.
            if (each.synset.rsplit(".", 2)[1] if pos == "s" else each.pos) == pos
        ][max(int(number) - 1, 0) : int(number)]
    elif _OWN_NAME.fullmatch(written):
        found = _facts(connection, senses.c.name == written)
    elif offset := _OFFSET.fullmatch(written):
        letter = (offset.group(1) or offset.group(3) or "").replace("s", "a")
        at_offset = _facts(connection, synsets.c.wordnet_offset == int(offset.group(2)))
        found = [each for each in at_offset if letter in {"", each.pos}]
        if len({each.pos for each in found}) > 1:
            raise InputError(f"Several synsets have the offset {name}. Add -n, -v, -a or -r.")
        if found:
            return Named(found[0].synset_id, None)
    else:
        found = list(facts_by_key(connection, [written, written + "::"]).values())
    if not found:
        word = re.split(r"%|\.[nvars]\.", written)[0]
        raise InputError(
            f"WordNet has no sense '{name}'.",
            "Name one as in bank.n.02, by its key or by its offset; "
            f"for a word's senses, run: wsddb lookup {word}",
        )
    return Named(found[0].synset_id, found[0].id)


def synonyms_of(synset: int) -> Select[int]:
    return select(senses.c.id).where(senses.c.synset_id == synset)


def kinds_of(synset: int) -> Select[int]:
    """The senses of the synset, of its hyponyms and instances, of theirs, and so on."""
    below = select(synsets.c.id).where(synsets.c.id == synset).cte("below", recursive=True)
    below = below.union(  # which also ends the one cycle among WordNet's verbs
        select(relations.c.target_id)
        .join_from(below, relations, relations.c.source_id == below.c.id)
        .where(relations.c.kind.in_(["hyponym", "instance_hyponym"]))
    )
    return select(senses.c.id).where(senses.c.synset_id.in_(select(below.c.id)))
