"""Making rules and carrying them out, on the results that there are and on those to come."""

from typing import Any

from sqlalchemy import Connection

from wsddb.db import corpora, decisions, rules, runs, senses
from wsddb.db.corpora import CorpusRow
from wsddb.db.decisions import NAME, NONE, Rank
from wsddb.db.rules import LEARNED, STATED, RuleRow
from wsddb.db.schema import LONGEST_SPAN
from wsddb.db.scope import Selection
from wsddb.documents import PARTS_OF_SPEECH
from wsddb.errors import InputError
from wsddb.filters import Where, conditions
from wsddb.methods.models import Models
from wsddb.records import Scope
from wsddb.teaching.labels import Labeller
from wsddb.teaching.matching import ANY_POS, stated_rulings


def state_rule(
    models: Models,
    corpus: str,
    word: str,
    means: str,
    near: str | None,
    where: Where,
    pos: str | None,
) -> int:
    """`word` may be one of a word's senses. Returns the rule's id."""
    word = " ".join(word.replace("_", " ").split()) if not senses.names_a_sense(word) else word
    if not 0 < len(word) <= LONGEST_SPAN or not word.isprintable():
        raise InputError(f"A rule needs a word or phrase of 1 to {LONGEST_SPAN} characters.")
    if pos not in {None, ANY_POS, *PARTS_OF_SPEECH}:
        raise InputError(f"'{pos}' is no part of speech. Choose n, v, a, r or {ANY_POS}.")
    with models.store.reading() as connection:
        found, labeller = corpora.find_corpus(connection, corpus), Labeller(models, connection)
        Selection(connection, Scope(corpus=corpus, where=where))  # a mistyped filter fails now
        only = labeller.sense(word) if senses.names_a_sense(word) else None
        word = only.lemma.replace("_", " ") if only else word
        means = means.strip().lower()
        if means not in {NAME, NONE}:
            meant = labeller.sense(means, word)
            own = senses.senses_of_lemmas(connection, [senses.lemma_spelling(word)])
            # A rule about the noun "share" leaves the verb alone.
            means, pos = (
                meant.key,
                pos
                or (
                    meant.pos
                    if any(each.pos == meant.pos and each.offset for each in own)
                    else None
                ),
            )
    definition = {
        "means": means,
        "sense": only and only.key,
        "pos": pos or ANY_POS,
        "near": " ".join(near.split()) if near else None,
        "where": list(map(str, conditions(where))),
    }
    with models.store.writing() as connection:
        return add_rule(models, connection, found, STATED, word, definition)


def add_rule(
    models: Models,
    connection: Connection,
    corpus: CorpusRow,
    kind: str,
    word: str,
    definition: dict[str, Any],
) -> int:
    decisions.lock_decisions(connection, corpus.id)
    rule = rules.add_rule(connection, corpus, kind, word, definition)
    _apply(models, connection, rule, runs.results_of_corpus(connection, corpus.id))
    return rule.id


def apply_rules(models: Models, connection: Connection, corpus: int, result_ids: list[int]) -> None:
    """To new results. The caller holds the corpus's lock on decisions."""
    for rule in rules.rules_of(connection, corpus):
        _apply(models, connection, rule, result_ids)


def apply_again(models: Models, connection: Connection, corpus: int, result_ids: list[int]) -> None:
    """To documents whose metadata has changed, if any rule asks about metadata."""
    decisions.lock_decisions(connection, corpus)
    if any(rule.definition.get("where") for rule in rules.rules_of(connection, corpus)):
        decisions.forget_rulings(connection, result_ids)
        apply_rules(models, connection, corpus, result_ids)


def _apply(models: Models, connection: Connection, rule: RuleRow, result_ids: list[int]) -> None:
    scope = Scope(corpus=rule.corpus, where=rule.definition.get("where", ()), uncorrected=True)
    selection, labeller = Selection(connection, scope, result_ids), Labeller(models, connection)
    if rule.kind == LEARNED:
        from wsddb.teaching.learned import learned_rulings  # needs SciPy's slow imports

        rank, rulings = (
            Rank.LEARNED,
            learned_rulings(models, selection, labeller, rule.word, rule.definition),
        )
    else:
        rank, rulings = Rank.RULE, stated_rulings(selection, labeller, rule)
    if rulings:
        decisions.add_rulings(connection, rule.id, rank, rulings)
