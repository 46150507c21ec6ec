"""Rules as a JSON file, with the senses of one's own that they name, for another corpus."""

from collections.abc import Callable
from typing import Any

import orjson
from sqlalchemy import Connection

from wsddb.db import corpora, own_senses, rules, senses
from wsddb.db.own_senses import Definition
from wsddb.db.rules import LEARNED, STATED
from wsddb.errors import InputError
from wsddb.methods.models import Models
from wsddb.teaching.labels import define_sense
from wsddb.teaching.rules import add_rule

_FORMAT = "wsddb rules 1"


def export_rules(connection: Connection, corpus: str) -> str:
    found = rules.rules_of(connection, corpora.find_corpus(connection, corpus).id)
    keys: list[str] = []
    for rule in found:
        _with_keys(rule.kind, rule.definition, lambda key: keys.append(key) or key)  # type: ignore[func-returns-value]
    defined, needed = own_senses.definitions(connection), dict[int, Definition]()
    while keys:
        facts = senses.facts_by_key(connection, set(keys)).values()
        own = {
            each.synset_id: defined[each.synset_id] for each in facts if each.synset_id in defined
        }
        needed |= own
        keys = [each.kind_of for each in own.values()]
    listed = [
        {
            "keys": [each.key for each in senses.senses_of_synsets(connection, [id])],
            **needed[id]._asdict(),
        }
        for id in sorted(needed)
    ]
    stated = [
        {"kind": each.kind, "word": each.word, "definition": each.definition} for each in found
    ]
    described = {"format": _FORMAT, "senses": listed, "rules": stated}
    return orjson.dumps(described, option=orjson.OPT_INDENT_2).decode() + "\n"


def load_rules(models: Models, connection: Connection, corpus: str, exported: str) -> int:
    """All or none, in their order. Returns how many the corpus did not have."""
    found, added = corpora.find_corpus(connection, corpus), 0
    rules.require_leave(connection, found)
    try:
        described = orjson.loads(exported)
        if described["format"] != _FORMAT:
            raise InputError("These rules were exported by a newer wsddb. Upgrade wsddb.")
        here: dict[str, str] = {}  # an own sense has another key in another database
        for each in described["senses"]:
            kind_of = here.get(each["kind_of"], each["kind_of"])
            id = define_sense(
                models, connection, each["words"], each["gloss"], kind_of, each["pos"]
            )
            made = (sense.key for sense in senses.senses_of_synsets(connection, [id]))
            here.update(zip(each["keys"], made, strict=True))
        known = [
            (each.kind, each.word, each.definition) for each in rules.rules_of(connection, found.id)
        ]
        for each in described["rules"]:
            definition = _with_keys(
                each["kind"], each["definition"], lambda key: here[key] if "%own" in key else key
            )
            if (rule := (each["kind"], each["word"], definition)) not in known:
                add_rule(models, connection, found, *rule)
                added += 1
    except ValueError, LookupError, TypeError, AttributeError:
        raise InputError(
            "This is not a file of rules as wsddb exports them. Export it again."
        ) from None
    return added


def _with_keys(kind: str, said: dict[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    """A definition with a function applied to each sense key that a person chose."""
    if kind == LEARNED:
        lines = [{**line, "means": change(line["means"])} for line in said["lines"]]
        return {"lines": lines, "others": said["others"]}
    if kind != STATED:
        raise ValueError(kind)
    kept = {each: said[each] for each in ("pos", "near", "where")}
    return {
        "means": change(said["means"]),
        "sense": said["sense"] and change(said["sense"]),
        **kept,
    }
