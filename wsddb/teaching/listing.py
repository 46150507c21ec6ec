"""Rules in words."""

from collections.abc import Iterator

from sqlalchemy import Connection

from wsddb.db import rules, senses
from wsddb.db.decisions import NAME, NONE
from wsddb.db.rules import LEARNED, RuleRow
from wsddb.records import Rule

_POS = {"n": "the noun ", "v": "the verb ", "a": "the adjective ", "r": "the adverb "}


def described_rules(connection: Connection, corpus: int | None) -> Iterator[Rule]:
    found = rules.rules_of(connection, corpus)
    counts = rules.words_decided(connection) if found else {}
    for rule in found:
        yield Rule(
            *rule[:4], in_words(connection, rule), counts.get(rule.id, 0), rule.owner, rule.made_at
        )


def in_words(connection: Connection, rule: RuleRow) -> str:
    said = rule.definition
    if rule.kind == LEARNED:
        return f"'{rule.word}' as learned from {len(said['lines']):,} lines"
    names = {NAME: "a name", NONE: "no word with a sense"}
    keys = filter(None, (said["means"], said["sense"]))
    names |= {key: each.name for key, each in senses.facts_by_key(connection, keys).items()}
    subject = names[said["sense"]] if said["sense"] else f"{_POS.get(said['pos'], '')}'{rule.word}'"
    near = f" near '{said['near']}'" if said["near"] else ""
    where = f" where {' and '.join(said['where'])}" if said["where"] else ""
    return f"{subject}{near}{where} is {names[said['means']]}"
