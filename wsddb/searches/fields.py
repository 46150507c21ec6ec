"""Semantic fields of one's own: named lists of senses, synsets with their kinds, and exclusions."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from wsddb.db import dialects, fields, senses
from wsddb.db.fields import FieldRow, ItemRow
from wsddb.db.senses import lemma_spelling
from wsddb.errors import InputError
from wsddb.searches.answers import Field, FieldItem

PREFIX = "field:"
SENSE, SYNONYMS, KINDS = "sense", "synonyms", "kinds"

_NAME = re.compile(r"\w[\w-]{0,59}")
_YES, _NO = {"yes", "y", "true", "1", "x"}, {"no", "n", "false", "0", ""}
_REMEDY = "A field's sheet has the column sense, and may have include and exclude."


class Entry(NamedTuple):
    sense: str  # or a word, for all its senses
    include: str = SENSE
    exclude: bool = False
    place: str = ""  # in its sheet, for an error


def entries_in(sheet: str | os.PathLike[str]) -> Iterator[Entry]:
    from wsddb.formats.edited_sheets import sheet_rows

    for line, cells in sheet_rows(sheet, [SENSE], _REMEDY):
        sense, include, exclude = (
            cells.get(column, "").strip().lower() for column in FieldItem._fields[:3]
        )
        place = f"{os.fspath(sheet)}, line {line}: "
        if (include or SENSE) not in {SENSE, SYNONYMS, KINDS} or exclude not in _YES | _NO:
            raise InputError(f"{place}include is sense, synonyms or kinds; exclude is yes or no.")
        if sense:
            yield Entry(sense, include or SENSE, exclude in _YES, place)


def define(connection: Connection, name: str, entries: Sequence[Entry]) -> Field:
    name = lemma_spelling(name).removeprefix(PREFIX)
    if not _NAME.fullmatch(name):
        raise InputError(f"A field's name is up to 60 letters, digits, - and _, not '{name}'.")
    items = [item for entry in entries for item in _items(connection, entry)]
    if all(item.excluded for item in items):
        raise InputError("A field needs at least one sense that is not excluded.")
    owner = dialects.current_user(connection)
    id = fields.replace_field(connection, name, owner, list(dict.fromkeys(items)))
    if not fields.senses_by_field(connection, id):
        raise InputError("The exclusions leave nothing in the field.")
    return next(each for each in listed(connection) if (each.name, each.owner) == (name, owner))


def _items(connection: Connection, entry: Entry) -> list[ItemRow]:
    try:
        if senses.names_a_sense(entry.sense):
            named = [senses.resolve(connection, entry.sense)]
        else:
            found = senses.senses_of_lemmas(connection, [lemma_spelling(entry.sense)])
            named = [senses.Named(each.synset_id, each.id) for each in found]
        if not named:
            raise InputError(f"WordNet has no word '{entry.sense}'. Give its dictionary form.")
        if len(named) > 1 and entry.include != SENSE:
            raise InputError(
                f"'{entry.sense}' has {len(named)} senses. Name the one whose {entry.include} "
                f"you mean, such as {found[0].name} ({found[0].gloss})."
            )
    except InputError as error:
        raise InputError(f"{entry.place}{error}", error.advice) from None
    return [
        ItemRow(
            synset, sense if entry.include == SENSE else None, entry.include == KINDS, entry.exclude
        )
        for synset, sense in named
    ]


def listed(connection: Connection) -> Iterator[Field]:
    members, user = fields.senses_by_field(connection), dialects.current_user(connection)
    for id, name, owner, made_at in fields.all_fields(connection):
        typed = PREFIX + (name if owner == user else f"{owner}/{name}")
        yield Field(typed, name, owner, len(members.get(id, ())), made_at)


def find(connection: Connection, typed: str) -> FieldRow:
    """One's own with that name, or else the only one; "ana/weather" names the owner."""
    owner, _, name = re.sub(f"(?i)^{PREFIX}", "", typed).rpartition("/")
    known = fields.all_fields(connection)
    found = [e for e in known if e.name == lemma_spelling(name) and owner in {"", e.owner}]
    if len(found) > 1:
        found = [e for e in found if e.owner == dialects.current_user(connection)] or found
    if len(found) > 1:
        names = " or ".join(f"{PREFIX}{each.owner}/{each.name}" for each in found)
        raise InputError(f"Several people have a field '{name}'. Ask for {names}.")
    if not found:
        names = ", ".join(dict.fromkeys(each.name for each in known[:20])) or "none"
        raise InputError(
            f"There is no field '{typed.removeprefix(PREFIX)}' (there is: {names}).",
            "To make one, see: wsddb field --help",
        )
    return found[0]


def senses_in(connection: Connection, typed: str) -> frozenset[int]:
    id = find(connection, typed).id
    return frozenset(fields.senses_by_field(connection, id).get(id, ()))


def items(connection: Connection, typed: str) -> list[FieldItem]:
    rows = fields.items_of(connection, find(connection, typed).id)
    members = senses.senses_of_synsets(connection, (row.synset_id for row in rows))
    by_id, by_synset = {e.id: e for e in members}, {e.synset_id: e for e in members}
    return [
        FieldItem(
            by_synset[row.synset_id].synset if row.sense_id is None else by_id[row.sense_id].name,
            KINDS if row.kinds else SYNONYMS if row.sense_id is None else SENSE,
            row.excluded,
            by_synset[row.synset_id].gloss,
        )
        for row in rows
    ]


def delete(connection: Connection, typed: str) -> None:
    field = find(connection, typed)
    if not dialects.acts_for(connection, field.owner):
        raise InputError(f"The field '{field.name}' is {field.owner}'s, who alone can delete it.")
    fields.delete_field(connection, field.id)
