"""How well a corpus's rules and learned words do on the lines that people have judged.

A line that a word was learned from is never counted for or against what was learned.
"""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

from sqlalchemy import Connection

from wsddb.db import corrections, rules, words
from wsddb.db.decisions import NAME
from wsddb.db.rules import LEARNED
from wsddb.db.scope import Selection
from wsddb.db.senses import lemma_spelling
from wsddb.db.words import WordRow
from wsddb.errors import InputError
from wsddb.progress import Progress
from wsddb.records import Claim, Scope
from wsddb.teaching.contexts import contexts

METHOD, TAUGHT = "method", "with rules and learning"

_Z = 1.96


class Judged(NamedTuple):
    """A corrected word, and what the method and the rules make of its span."""

    truth: WordRow
    said: WordRow | None
    taught: WordRow | None
    trained_on: bool


def judged_lines(connection: Connection, corpus: str | None) -> list[Judged]:
    selection = Selection(connection, Scope(corpus=corpus))
    truths = words.corrected(selection)
    said, ruled = (
        words.said_at(connection, truths),
        rules.rulings_at(connection, [each[:2] for each in truths]),
    )
    lines = {
        rule.id: {tuple(line["context"]) for line in rule.definition["lines"]}
        for rule in rules.rules_of(connection, None)
        if rule.kind == LEARNED
    }
    judged = []
    for truth, context in zip(truths, contexts(connection, truths), strict=True):
        method = taught = said.get(truth[:2])
        if ruling := ruled.get(truth[:2]):
            taught = truth._replace(
                **{
                    each: getattr(ruling, each)
                    for each in ("end_char", "sense_id", "reason", "confidence")
                }
            )
        same_span = (
            each if each and each.end_char == truth.end_char else None for each in (method, taught)
        )
        trained_on = ruling is not None and context in lines.get(ruling.rule_id, ())
        judged.append(Judged(truth, next(same_span), next(same_span), trained_on))
    return judged


def check_word(
    connection: Connection, word: str, corpus: str | None, progress: Progress
) -> list[Claim]:
    name, places = corrections.latest_sample(connection, lemma_spelling(word), corpus)
    if name is None:
        raise InputError(
            f"No random sample of '{word}' has been judged.",
            f"To draw one, run: wsddb review '{word}' --sample 100 --output sample.csv",
        )
    judged = [each for each in judged_lines(connection, corpus) if each.truth[:2] in places]
    drawn = name.rpartition(":")[2]
    if drawn != str(len(judged)):
        raise InputError(
            f"Only {len(judged):,} of the sample's {drawn} lines are judged and still count. Judge "
            "them all, with 'ok' for those that are right, or the figure would be biased."
        )
    fair = [each for each in judged if not each.trained_on]
    if len(fair) < len(judged):
        progress.note(
            f"'{word}' was learned from {len(judged) - len(fair):,} of these lines, so they are "
            "left out of its score. A sample with another seed gives fresh ones."
        )
    return list(_claims(word, judged, fair))


def _claims(word: str, judged: list[Judged], fair: list[Judged]) -> Iterator[Claim]:
    systems = {METHOD: [_agree(each.said, each.truth) for each in judged]}
    if any(each.taught != each.said for each in judged) and fair:
        systems[TAUGHT] = [_agree(each.taught, each.truth) for each in fair]
    for system, marks in systems.items():
        shares = (sum(marks) / len(marks), *wilson_interval(sum(marks), len(marks)))
        yield Claim._make(
            [word, system, len(marks), sum(marks), *(round(100 * each, 1) for each in shares)]
        )


def _agree(row: WordRow | None, truth: WordRow) -> bool:
    if row is None:
        return truth.sense_id is None and truth.reason != NAME
    return row.sense_id == truth.sense_id and (row.reason == NAME) == (truth.reason == NAME)


def wilson_interval(right: int, total: int) -> tuple[float, float]:
    """The 95% score interval: 81 of 100 gives 0.722 to 0.875."""
    middle = (right + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * sqrt(right * (total - right) / total + _Z**2 / 4) / (total + _Z**2)
    return middle - reach, middle + reach
