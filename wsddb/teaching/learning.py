"""Learning a word from its corrections: what would change, and how well it would do."""

import random
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import orjson
from sqlalchemy import Connection

from wsddb.db import corpora, senses, words
from wsddb.db.decisions import NAME, NONE
from wsddb.db.rules import LEARNED
from wsddb.db.scope import Selection
from wsddb.db.words import WordRow
from wsddb.errors import InputError
from wsddb.methods.models import Models
from wsddb.records import Lesson, Listing, Relabelling, Scope
from wsddb.teaching.labels import Labeller
from wsddb.teaching.learned import Line, fitted, lines_of
from wsddb.teaching.matching import uses_of
from wsddb.teaching.rules import add_rule

_FEWEST_LINES = 2
_OTHERS_KEPT = 400  # uses without a label, which show what the word's vectors are like
_MOST_LINES = 400  # the fit's cost grows with their cube, and its gain hardly at all


def learn(models: Models, corpus: str, word: str, *, apply: bool) -> Lesson:
    word = " ".join(word.replace("_", " ").lower().split())
    with models.store.reading() as connection:
        found = corpora.find_corpus(connection, corpus)
        definition, lesson = _prepare(models, connection, corpus, word)
    if not apply:
        return lesson
    with models.store.writing() as connection:
        rule = add_rule(models, connection, found, LEARNED, word, definition)
    return replace(lesson, rule=rule)


def _prepare(
    models: Models, connection: Connection, corpus: str, word: str
) -> tuple[dict[str, Any], Lesson]:
    said = Selection(connection, Scope(corpus=corpus, uncorrected=True))
    rows = uses_of(said, Labeller(models, connection), word)
    decided = words.decisions_at(connection, rows)
    now = [decided.get(row[:2], row) for row in rows]
    facts = senses.facts_by_id(
        connection, (row.sense_id for row in now if row.sense_id is not None)
    )

    def key_of(row: WordRow) -> str:
        return (
            facts[row.sense_id].key
            if row.sense_id is not None
            else NAME
            if row.reason == NAME
            else NONE
        )

    lines, uses = [], []
    for row, standing, line in zip(rows, now, lines_of(said, rows), strict=True):
        if (
            standing.decided_by == "correction"
            and standing[:3] == row[:3]
            and standing.reason != "covered"
        ):
            lines.append({**line, "means": key_of(standing)})
        elif standing.decided_by in {"method", "learned"}:
            uses.append((row, key_of(standing), line))
    if len(lines) < _FEWEST_LINES:
        raise InputError(
            f"'{word}' has {len(rows):,} uses in the corpus '{corpus}', and {len(lines)} of them "
            "corrected or confirmed. Judge about twenty of its lines first.",
            f"To get them, run: wsddb review '{word}' --corpus {corpus} --output lines.csv",
        )
    chance = random.Random(0)
    lines = chance.sample(lines, min(len(lines), _MOST_LINES))
    parts_of_speech = {line["pos"] for line in lines}
    uses = [each for each in uses if each[0].pos in parts_of_speech]
    others = chance.sample([line for *_, line in uses], min(len(uses), _OTHERS_KEPT))
    definition = {"lines": lines, "others": others}
    learned = fitted(models, orjson.dumps(definition))
    judged = learned.judge([line for *_, line in uses])
    moves = defaultdict(list)
    for (_, before, line), (after, probability) in zip(uses, judged, strict=True):
        moves[before, after].append((probability, line))
    changes = _changes(connection, moves)

    tried = [lines[each] for each in learned.classifier.tried]
    by_method = [next(iter(line["said"])) == line["means"] for line in tried]
    by_lesson = learned.classifier.right_when_left_out
    accuracies = (round(100 * float(np.mean(each)), 1) for each in (by_method, by_lesson))
    changed = sum(each.occurrences for each in changes if each.before != each.after)
    listing = Listing(Relabelling._fields, lambda: changes)
    return definition, Lesson(
        word,
        corpus,
        len(lines),
        next(accuracies),
        next(accuracies),
        len(uses),
        changed,
        listing,
        None,
    )


def _changes(
    connection: Connection, moves: dict[tuple[str, str], list[tuple[float, Line]]]
) -> list[Relabelling]:
    """The changes first, and among them the commonest. Each has its median line as an example."""
    facts = senses.facts_by_key(connection, {key for pair in moves for key in pair})
    listed = []
    for pair, found in moves.items():
        before, after = (facts[key].name if key in facts else key for key in pair)
        left, text, right = sorted(found, key=lambda each: each[0])[len(found) // 2][1]["context"]
        gloss = facts[pair[1]].gloss if pair[1] in facts else None
        listed.append(Relabelling(before, after, len(found), gloss, f"{left}[{text}]{right}"))
    return sorted(listed, key=lambda each: (each.before == each.after, -each.occurrences, each))
