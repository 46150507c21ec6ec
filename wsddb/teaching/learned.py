"""A learned word: its labelled lines, from which the classifier is fitted whenever it is needed.

Keeping the lines and not the weights lets it outlive the encoder, and move between databases.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import orjson

from wsddb.db import senses
from wsddb.db.decisions import NAME, NONE, Ruling
from wsddb.db.schema import LONGEST_SPAN
from wsddb.db.scope import Selection
from wsddb.db.words import WordRow
from wsddb.methods.models import Models
from wsddb.teaching.classifier import Classifier, Uses
from wsddb.teaching.contexts import Context, contexts, vectors
from wsddb.teaching.labels import Labeller
from wsddb.teaching.matching import ruling, uses_of

Line = dict[str, Any]  # `context`, `pos`, what the method `said`, and for a labelled one `means`


def lines_of(selection: Selection, rows: Sequence[WordRow]) -> list[Line]:
    """From the method's own rows."""
    rankings = [row.ranked() for row in rows]
    facts = senses.facts_by_id(selection.connection, (id for each in rankings for id in each))
    lines = []
    for row, ranking, context in zip(
        rows, rankings, contexts(selection.connection, rows), strict=True
    ):
        if row.confidence is None:  # such scores only put the senses in order
            ranking = {id: 0.5 / rank for rank, id in enumerate(ranking, 1)}
        said = {facts[id].key: score for id, score in ranking.items()}
        lines.append(
            {
                "context": list(context),
                "pos": row.pos,
                "said": said or {NAME if row.reason == NAME else NONE: 0.9},
            }
        )
    return lines


class Learned:
    def __init__(self, models: Models, definition: Mapping[str, Any]) -> None:
        self._models, self.lines = models, definition["lines"]
        known = [*self.lines, *definition["others"]]
        meant = [line["means"] for line in self.lines]
        self.classes = sorted(
            {*meant, *(key for line in known for key, p in line["said"].items() if p > 0.05)}
        )
        self.classifier = Classifier(
            self._uses(known), np.array(list(map(self.classes.index, meant)))
        )
        self._parts_of_speech = {line["pos"] for line in self.lines}

    def _uses(self, lines: Sequence[Line]) -> Uses:
        said = [[line["said"].get(key, 0) for key in self.classes] for line in lines]
        return Uses(
            vectors(self._models, [Context(*line["context"]) for line in lines]), np.array(said)
        )

    def covers(self, row: WordRow) -> bool:
        """Lines about the noun say nothing about the verb."""
        return len(row.text) <= LONGEST_SPAN and row.pos in self._parts_of_speech

    def judge(self, lines: Sequence[Line]) -> list[tuple[str, float]]:
        """What each is, and how probably."""
        if not lines:
            return []
        judged = []
        for line, odds in zip(lines, self.classifier.probabilities(self._uses(lines)), strict=True):
            # A sense that no line suggested keeps its uses, if the method is surer than this is.
            unseen = [(p, key) for key, p in line["said"].items() if key not in self.classes]
            probability, key = max(
                [
                    (odds.max() * (1 - sum(p for p, _ in unseen)), self.classes[odds.argmax()]),
                    *unseen,
                ]
            )
            judged.append((key, round(float(probability), 3)))
        return judged


@lru_cache(32)
def fitted(models: Models, definition: bytes) -> Learned:
    return Learned(models, orjson.loads(definition))


def learned_rulings(
    models: Models,
    selection: Selection,
    labeller: Labeller,
    word: str,
    definition: Mapping[str, Any],
) -> list[Ruling]:
    rows = uses_of(selection, labeller, word)
    if not rows:
        return []
    learned = fitted(models, orjson.dumps(definition))
    rows = list(filter(learned.covers, rows))
    judged = learned.judge(lines_of(selection, rows))
    labels = {key: labeller.label(key, word) for key in {key for key, _ in judged}}
    return [
        ruling(row, labels[key], None if key in {NAME, NONE} else probability)
        for row, (key, probability) in zip(rows, judged, strict=True)
    ]
