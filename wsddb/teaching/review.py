"""Sheets of lines for a person to judge."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log

import numpy as np

from wsddb.arrays import Array, unit_rows
from wsddb.db import corrections, doubts, senses, words
from wsddb.db.decisions import COVERED, NAME, NONE
from wsddb.db.scope import Selection
from wsddb.db.senses import lemma_spelling
from wsddb.db.words import WordRow
from wsddb.errors import InputError
from wsddb.methods.models import Models
from wsddb.records import Doubt
from wsddb.teaching.contexts import Context, contexts
from wsddb.teaching.labels import Labeller
from wsddb.teaching.matching import uses_of

_CONTEXT = 120
_CHOICES = 5
_USES_COMPARED = 600
_ROWS_AT_ONCE = 2000
_FLOOR = 0.002  # the probability of a sense that the method left out
_NEAR, _COMPANY_SAY = 4, 0.5  # words on each side, and their weight beside the scores' 1
_WORD = re.compile(r"\w+")


def least_confident(selection: Selection, limit: int) -> Iterator[Doubt]:
    return sheet(selection, doubts.least_confident(selection, limit))


def varied_lines(models: Models, selection: Selection, word: str, limit: int) -> Iterator[Doubt]:
    """The most typical line of each cluster of uses that has no corrected line, largest first."""
    from scipy.cluster.hierarchy import fcluster, linkage

    enough = max(_USES_COMPARED, 2 * limit)
    rows = _uses(models, selection, word, enough)
    judged = [row for row in rows if row.decided_by == "correction"]
    rows = [row for row in rows if row.decided_by != "correction"]
    if len(rows) <= limit:
        return sheet(selection, rows)
    chance = random.Random(0)
    judged = chance.sample(judged, min(len(judged), _USES_COMPARED // 4))
    rows = chance.sample(rows, min(len(rows), enough))
    compared = [*rows, *judged]
    around = contexts(selection.connection, compared)
    encoded = _centred(np.hstack([_by_scores(compared), _COMPANY_SAY * _by_company(around)]))
    cluster = fcluster(linkage(_distances(encoded), "ward"), limit + len(judged), "maxclust")
    ranked = []
    for number in np.unique(cluster[: len(rows)]):
        members = np.flatnonzero(cluster == number)
        likeness = encoded[members] @ encoded[members].mean(0)
        typical = members[np.argsort(-likeness, kind="stable")]
        known = int((members >= len(rows)).sum())
        # Identical lines make fewer clusters than were asked for, so each has its runners-up.
        ranked += [
            (rank + known, -len(members), row)
            for rank, row in enumerate(typical[typical < len(rows)])
        ]
    return sheet(selection, [rows[row] for *_, row in sorted(ranked)[:limit]])


def _by_scores(rows: Sequence[WordRow]) -> Array:
    """Stored scores tell uses apart as well as the encoder's vectors, which take seconds."""
    rankings = [row.ranked() for row in rows]
    ids = sorted({id for each in rankings for id in each})
    scores = np.array([[each.get(id, 0) for id in ids] for each in rankings], float).clip(0)
    logs = np.log(scores / scores.sum(1, keepdims=True).clip(1) + _FLOOR)
    return _centred(logs - logs.sum(1, keepdims=True) / max(len(ids), 1))


def _by_company(around: Sequence[Context]) -> Array:
    """The nearest words, the rarer the weightier. They are all there is if the scores are alike."""
    bags = [
        {*_WORD.findall(before.lower())[-_NEAR:], *_WORD.findall(after.lower())[:_NEAR]}
        for before, _, after in around
    ]
    lines = Counter(word for bag in bags for word in bag)
    columns = {word: n for n, word in enumerate(sorted(e for e in lines if lines[e] > 2))}
    weights = np.zeros((len(bags), len(columns)))
    for row, bag in enumerate(bags):
        for word in columns.keys() & bag:
            weights[row, columns[word]] = log(len(bags) / lines[word])
    return _centred(weights)


def _centred(vectors: Array) -> Array:
    # Rounded, or identical lines would differ by a speck, which is then blown up to length 1.
    return unit_rows((vectors - vectors.mean(0)).round(9))


def _distances(vectors: Array) -> Array:
    """As SciPy's `pdist` gives them, but by one quick product."""
    products = vectors @ vectors.T
    squares = products.diagonal()
    squared = squares[:, None] + squares - 2 * products
    distances: Array = np.sqrt(squared[np.triu_indices(len(vectors), 1)].clip(0))
    return distances


def random_lines(
    models: Models, selection: Selection, word: str, size: int, seed: int
) -> Iterator[Doubt]:
    """From all that the method took for the word, so that the sample can vouch for its accuracy."""
    said = Selection(selection.connection, replace(selection.scope, uncorrected=True))
    rows = _uses(models, said, word)
    rows = random.Random(seed).sample(rows, min(size, len(rows)))
    decided = words.decisions_at(selection.connection, rows)
    standing = [decided.get(row[:2], row) for row in rows]
    shown = [
        now if now[:3] == row[:3] and now.reason != COVERED else row
        for row, now in zip(rows, standing, strict=True)
    ]
    return sheet(selection, shown, f"{lemma_spelling(word)}:{seed}:{len(rows)}")


def _uses(
    models: Models, selection: Selection, word: str, enough: int | None = None
) -> list[WordRow]:
    if rows := uses_of(selection, Labeller(models, selection.connection), word, enough):
        return rows
    raise InputError(
        f"'{word}' does not occur there.",
        "To see which words need a look, run: wsddb review --words",
    )


def sheet(
    selection: Selection, rows: Sequence[WordRow], sample: str | None = None
) -> Iterator[Doubt]:
    connection = selection.connection
    stamp = corrections.latest_correction(connection)
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        batch = rows[first : first + _ROWS_AT_ONCE]
        ranked = [list(row.ranked()) for row in batch]
        chosen = [row.sense_id for row in batch if row.sense_id is not None]
        facts = senses.facts_by_id(connection, [*chosen, *(id for each in ranked for id in each)])
        results = {
            each.id: each
            for each in words.results_of(connection, list({row.result_id for row in batch}))
        }
        for row, ids, (before, text, after) in zip(
            batch, ranked, contexts(connection, batch, _CONTEXT), strict=True
        ):
            result, sense = (
                results[row.result_id],
                None if row.sense_id is None else facts[row.sense_id],
            )
            others = [facts[id] for id in ids if id != row.sense_id][: _CHOICES - 1]
            yield Doubt(
                text=text,
                sentence=f"{before}[{text}]{after}",
                sense=sense.name if sense else NAME if row.reason == NAME else NONE,
                gloss=sense.gloss if sense else f"({row.reason})",
                confidence=row.confidence,
                correction="",
                note="",
                choices=" | ".join(f"{other.name}: {other.gloss}" for other in others),
                document=result.document,
                start=row.start_char,
                run=result.run,
                document_id=result.document_id,
                corpus=result.corpus,
                decided_by=row.decided_by,
                sheet=stamp,
                sample=sample,
            )
