"""Precision, recall and their kin."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wsddb.arrays import Array
from wsddb.db import documents, words
from wsddb.db.models import read_model
from wsddb.db.store import Store
from wsddb.db.words import WordRow
from wsddb.documents import PARTS_OF_SPEECH
from wsddb.errors import InputError
from wsddb.evaluation.gold import Gold, Place
from wsddb.load.semcor import Fingerprints, fingerprints
from wsddb.progress import Progress
from wsddb.records import Accuracy, Evaluation, Listing, Run, Threshold
from wsddb.runs.models import Models
from wsddb.runs.pipeline import Pipeline
from wsddb.runs.work import method_of
from wsddb.settings import First, Method
from wsddb.text.lexicon import Lexicon

Answers = dict[Place, WordRow]

_RESAMPLES = 2000
_BINS = 10
_THRESHOLDS = (0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


class Marks(NamedTuple):
    """By gold item."""

    pos: Array
    polysemous: Array
    answered: Array
    right: Array
    in_top_two: Array
    same_supersense: Array
    confidence: Array  # NaN where there is none

    def where(self, chosen: Array) -> "Marks":
        return Marks(*(column[chosen] for column in self))


def evaluate(models: Models, gold: Gold, system: Method | Run, progress: Progress) -> Evaluation:
    if isinstance(system, Run):
        method, name = method_of(system), f"run {system.id}"
        answers, covered = _stored_answers(models.store, system, gold)
        if not covered:
            raise InputError(
                f"Run {system.id} has none of the gold documents. Run those files first."
            )
        inside = {place: ids for place, ids in gold.senses.items() if place[0] in covered}
        if len(inside) < len(gold.senses):
            progress.note(
                f"Left out {len(gold.senses) - len(inside):,} items in documents that the "
                "run lacks."
            )
        gold = Gold(
            [each for each in gold.documents if documents.digest(each.text) in covered], inside
        )
    else:
        method, name, answers = system, system.name, answers_of(models, system, gold)
    if method.trained:
        _warn_of_training_documents(models.store, gold, method, progress)
    marks = mark(models.lexicon, gold, answers)
    rows = list(_by_pos(name, marks))
    if name != First.name:
        rows += _by_pos(First.name, mark(models.lexicon, gold, answers_of(models, First(), gold)))
    thresholds = (
        []
        if np.isnan(marks.confidence).all()
        else [_threshold(marks, each) for each in _THRESHOLDS]
    )
    return Evaluation(
        Listing(Accuracy._fields, lambda: rows), Listing(Threshold._fields, lambda: thresholds)
    )


def answers_of(models: Models, method: Method, gold: Gold) -> Answers:
    digests = [documents.digest(each.text) for each in gold.documents]
    rows = Pipeline(models, method).words(enumerate(gold.documents))
    placed = (((digests[row.result_id], row.start_char), row) for row in rows)
    return {place: row for place, row in placed if place in gold.senses}


def _stored_answers(store: Store, run: Run, gold: Gold) -> tuple[Answers, set[str]]:
    wanted = {digest for digest, _ in gold.senses}
    with store.reading() as connection:
        results = [
            each for each in words.results_of_run(connection, run.id) if each.digest in wanted
        ]
        placed = (
            ((each.digest, row.start_char), row)
            for each in results
            for row in words.words_of(connection, each.id)
        )
        return {place: row for place, row in placed if place in gold.senses}, {
            each.digest for each in results
        }


def _warn_of_training_documents(
    store: Store, gold: Gold, method: Method, progress: Progress
) -> None:
    with store.reading() as connection:
        training = read_model(connection, "training", Fingerprints)
    if seen := np.isin(fingerprints(gold.documents).checksums, training.checksums).sum():
        progress.note(
            f"Warning: {method.name} was trained on {seen:,} of these {len(gold.documents):,} "
            "documents (they are SemCor's), so its scores here are too high."
        )


def mark(lexicon: Lexicon, gold: Gold, answers: Answers) -> Marks:
    supersense = lexicon.supersense[lexicon.synset].tolist()
    rows = []
    for place, right in gold.senses.items():
        entry = lexicon.entry_of_sense[min(right)]
        answer = answers.get(place)
        ranked = list(answer.ranked())[:2] if answer else []
        rows.append(
            (
                entry % 4,
                lexicon.sense_counts[entry] > 1,
                bool(ranked),
                not right.isdisjoint(ranked[:1]),
                not right.isdisjoint(ranked),
                bool(ranked) and supersense[ranked[0]] in {supersense[each] for each in right},
                np.nan if answer is None or answer.confidence is None else answer.confidence,
            )
        )
    return Marks(*map(np.array, zip(*rows, strict=True)))


def _by_pos(system: str, marks: Marks) -> Iterator[Accuracy]:
    yield accuracy(system, "all", marks)
    for pos, name in enumerate(PARTS_OF_SPEECH):
        if (marks.pos == pos).any():
            yield accuracy(system, name, marks.where(marks.pos == pos))


def percent(part: float, whole: float) -> float:
    return round(float(100 * part / whole), 1) if whole else 0.0


def accuracy(system: str, pos: str, marks: Marks) -> Accuracy:
    items, answered, right = len(marks.right), int(marks.answered.sum()), int(marks.right.sum())
    # Resampling the items only changes how many are right, wrong and unanswered.
    shares = np.array([right, answered - right, items - answered]) / items
    sample = np.random.default_rng(0).multinomial(items, shares, _RESAMPLES)
    low, high = np.percentile(2 * sample[:, 0] / (2 * items - sample[:, 2]), [2.5, 97.5])

    def f1(hits: Array) -> float:
        return percent(2 * hits.sum(), items + answered)

    rates = (percent(right, answered), percent(right, items), percent(answered, items))
    scores = (
        f1(marks.right),
        percent(low, 1),
        percent(high, 1),
        f1(marks.in_top_two),
        f1(marks.same_supersense),
    )
    return Accuracy(system, pos, items, *rates, *scores, calibration_error(marks))


def calibration_error(marks: Marks) -> float | None:
    """On polysemous words: the mean gap between confidence and accuracy, in ten equal bins."""
    marks = marks.where(marks.polysemous & ~np.isnan(marks.confidence))
    if not len(marks.right):
        return None
    bin = np.minimum(marks.confidence * _BINS, _BINS - 1).astype(int)
    gaps = np.bincount(bin, marks.confidence - marks.right)
    return round(float(np.abs(gaps).sum() / len(bin)), 3)


def _threshold(marks: Marks, least: float) -> Threshold:
    kept = marks.right[marks.confidence >= least]
    return Threshold(
        least,
        percent(kept.sum(), len(kept)) if len(kept) else None,
        percent(len(kept), len(marks.right)),
    )
