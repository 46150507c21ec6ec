"""A corpus's rules, both those that people state and those that are learned."""

from datetime import datetime
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, delete, func, insert, select

from wsddb.db import corpora, dialects
from wsddb.db.corpora import CorpusRow
from wsddb.db.decisions import COVERED
from wsddb.db.runs import LARGEST_ID
from wsddb.db.schema import corpora as corpora_table
from wsddb.db.schema import current_results, decisions, rules, standing_decisions
from wsddb.errors import InputError

STATED, LEARNED = "rule", "learned"


class RuleRow(NamedTuple):
    id: int
    corpus: str
    kind: str
    word: str
    definition: dict[str, Any]
    owner: str
    made_at: datetime


def _rules(connection: Connection, *conditions: Any) -> list[RuleRow]:
    r = rules.c
    query = select(r.id, corpora_table.c.name, r.kind, r.word, r.definition, r.owner, r.made_at)
    found = map(
        RuleRow._make,
        connection.execute(query.join(corpora_table).where(*conditions).order_by(r.id)),
    )
    return [each._replace(definition=orjson.loads(str(each.definition))) for each in found]


def rules_of(connection: Connection, corpus: int | None) -> list[RuleRow]:
    return _rules(connection, *([] if corpus is None else [rules.c.corpus_id == corpus]))


def find_rule(connection: Connection, id: int) -> RuleRow:
    if found := 0 < id <= LARGEST_ID and _rules(connection, rules.c.id == id):
        return found[0]
    raise InputError(f"There is no rule {id}.", "To see them all, run: wsddb list rules")


def may_teach(connection: Connection, corpus: CorpusRow) -> bool:
    user = dialects.current_user(connection)
    return dialects.owns_database(connection) or user in corpora.teachers_of(connection, corpus)


def require_leave(connection: Connection, corpus: CorpusRow) -> None:
    if not may_teach(connection, corpus):
        user = dialects.current_user(connection)
        raise InputError(
            f"A rule changes all of '{corpus.name}', so it needs {corpus.owner}'s leave.",
            f"They give it with: wsddb allow {user} --corpus {corpus.name}",
        )


def add_rule(
    connection: Connection, corpus: CorpusRow, kind: str, word: str, definition: dict[str, Any]
) -> RuleRow:
    require_leave(connection, corpus)
    values = {"kind": kind, "word": word, "definition": orjson.dumps(definition).decode()}
    statement = insert(rules).values(
        corpus_id=corpus.id, owner=dialects.current_user(connection), **values
    )
    return find_rule(connection, connection.execute(statement.returning(rules.c.id)).scalar_one())


def delete_rule(connection: Connection, rule: RuleRow) -> None:
    owner = corpora.find_corpus(connection, rule.corpus).owner
    if not any(dialects.acts_for(connection, each) for each in (rule.owner, owner)):
        raise InputError(
            f"Rule {rule.id} is {rule.owner}'s. Only they or the corpus's owner can undo it."
        )
    connection.execute(delete(rules).where(rules.c.id == rule.id))


def words_decided(connection: Connection) -> dict[int, int]:
    """By rule: how many of the words that searches count."""
    s = standing_decisions.c
    counting = s.result_id.in_(select(current_results.c.result_id))
    query = select(s.rule_id, func.count()).where(counting, s.reason.is_distinct_from(COVERED))
    return dict(connection.execute(query.group_by(s.rule_id)).all())


def rulings_at(connection: Connection, places: list[tuple[int, int]]) -> dict[tuple[int, int], Any]:
    """By result and start: the decision that would stand there without the corrections."""
    x, wanted = decisions.c, dialects.pairs(connection, set(places))
    same = (x.result_id == wanted.c.first) & (x.start_char == wanted.c.second)
    query = select(decisions).join_from(wanted, decisions, same).where(x.rule_id.is_not(None))
    return {
        (row.result_id, row.start_char): row
        for row in connection.execute(query.order_by(x.precedence))
    }
