"""Precision, recall and their kin."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wsddb.arrays import Array
from wsddb.db import documents, rules, senses, words
from wsddb.db.scope import Selection
from wsddb.db.store import Store
from wsddb.db.words import WordRow
from wsddb.documents import PARTS_OF_SPEECH
from wsddb.errors import InputError
from wsddb.evaluation.gold import Gold, Place
from wsddb.evaluation.taught import TAUGHT, judged_lines
from wsddb.methods.models import Models
from wsddb.progress import Progress
from wsddb.records import Accuracy, Evaluation, Listing, Run, Scope, Threshold
from wsddb.runs.pipeline import Pipeline
from wsddb.semcor import Fingerprints, fingerprints
from wsddb.settings import First, Method, gives_confidences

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

    def where(self, chosen: Array) -> Marks:
        return Marks(*(column[chosen] for column in self))


def evaluate(models: Models, gold: Gold, system: Method | Run, progress: Progress) -> Evaluation:
    if isinstance(system, Run):
        method, name = system.method, f"run {system.id}"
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
        found = [each for each in gold.documents if documents.digest(each.text) in covered]
        gold = replace(gold, documents=found, senses=inside)
    else:
        method, name, answers = system.name, system.name, answers_of(models, system, gold)
    if gives_confidences(method):
        _warn_of_training_documents(models, gold, method, progress)
    marks = mark(models, gold, answers)
    rows = list(_by_pos(name, marks))
    if gold.corrected:
        rows += _with_rules(models, gold, progress)
    if name != First.name:
        rows += _by_pos(First.name, mark(models, gold, answers_of(models, First(), gold)))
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
        selection = Selection(connection, Scope(run=run.id, uncorrected=True))
        digests = {
            each.id: each.digest
            for each in words.results_of(connection, selection.result_ids)
            if each.digest in wanted
        }
        rows = words.words_in(selection.among(list(digests)))
        placed = (((digests[row.result_id], row.start_char), row) for row in rows)
        return {place: row for place, row in placed if place in gold.senses}, set(digests.values())


def _with_rules(models: Models, gold: Gold, progress: Progress) -> Iterator[Accuracy]:
    """The stored results as they would be without the corrections, if any rule has a say there."""
    with models.store.reading() as connection:
        judged = judged_lines(connection, gold.corpus) if rules.rules_of(connection, None) else []
        ids = list({each.truth.result_id for each in judged})
        digests = {each.id: each.digest for each in words.results_of(connection, ids)}
    if trained_on := sum(each.trained_on for each in judged):
        progress.note(f"Left out of '{TAUGHT}': {trained_on:,} lines that words were learned from.")
    fair = {
        (digests[each.truth.result_id], each.truth.start_char): each.taught
        for each in judged
        if not each.trained_on
    }
    right = {place: ids for place, ids in gold.senses.items() if place in fair}
    if right and any(each.taught != each.said for each in judged):
        answers = {place: row for place, row in fair.items() if row}
        yield from _by_pos(TAUGHT, mark(models, replace(gold, senses=right), answers))


def _warn_of_training_documents(
    models: Models, gold: Gold, method: str, progress: Progress
) -> None:
    training = models.stored("training", Fingerprints)
    if seen := np.isin(fingerprints(gold.documents).checksums, training.checksums).sum():
        progress.note(
            f"Warning: {method} was trained on {seen:,} of these {len(gold.documents):,} "
            "documents (they are SemCor's), so its scores here are too high."
        )


def mark(models: Models, gold: Gold, answers: Answers) -> Marks:
    best = {
        place: list(dict.fromkeys([row.sense_id, *row.ranked()]))[:2]
        for place, row in answers.items()
        if row.sense_id is not None
    }
    with models.store.reading() as connection:
        ids = (id for each in (*gold.senses.values(), *best.values()) for id in each)
        facts = senses.facts_by_id(connection, ids)
    lexicon, rows = models.lexicon, []
    for place, right in gold.senses.items():
        first, answer, ranked = min(right), answers.get(place), best.get(place, [])
        own = first >= len(lexicon.synset)
        rows.append(
            (
                PARTS_OF_SPEECH.index(facts[first].pos),
                own or lexicon.sense_counts[lexicon.entry_of_sense[first]] > 1,
                bool(ranked),
                not right.isdisjoint(ranked[:1]),
                not right.isdisjoint(ranked),
                any(
                    facts[id].supersense == facts[each].supersense
                    for id in ranked[:1]
                    for each in right
                ),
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
