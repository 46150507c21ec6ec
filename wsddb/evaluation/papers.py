"""The two papers' experiments, beside the figures that they published."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wsddb.documents import Document
from wsddb.errors import DataError
from wsddb.evaluation.gold import Gold, gold_from_documents
from wsddb.evaluation.scoring import Marks, answers_of, mark, percent
from wsddb.load.sources import get_corpora
from wsddb.methods.models import Models
from wsddb.progress import QUIET, Progress
from wsddb.records import Finding
from wsddb.semcor import all_words_tagged, read_semcor
from wsddb.settings import Graph, Lesk
from wsddb.text.parts import Part

_MEASURES = ("precision", "recall", "coverage")
_TABLE_1 = {3: (62.87, 32.30, 51.38), 4: (57.50, 42.46, 73.84), 5: (51.91, 45.84, 88.30)}
_TABLE_2 = {3: (67.66, 34.76, 51.38), 4: (66.66, 49.23, 73.84), 5: (66.20, 58.46, 88.30)}
_TABLE_3 = {
    "conceptual density (quoted)": (47.30, 39.40, 83.20),
    "coarse evaluation": (67.66, 34.76, 51.38),
    "fine evaluation": (62.87, 32.31, 51.38),
}
# The means of the second paper's Table 5, in milliseconds a text, with the filter and without.
_TABLE_5 = {"bank": (53.2, 87.0)}
_TIMINGS = 7


def reproduce(models: Models, source: str | None, progress: Progress) -> list[Finding]:
    folder = get_corpora(source, progress, ["semcor"])["semcor"]
    progress.step("Reading SemCor")
    documents = list(filter(all_words_tagged, read_semcor(folder)))
    first = next((each for each in documents if each.name.endswith("br-a01")), None)
    if first is None:
        raise DataError("This SemCor has no br-a01. Use NLTK's 'semcor' package.")
    progress.step("Running the papers' experiments")
    return [
        *_graph_tables(models, first),
        *(
            finding
            for word in ("bank", "plant")
            for finding in _filter_table(models, documents, word)
        ),
    ]


def _graph_tables(models: Models, document: Document) -> Iterator[Finding]:
    """The input is the sense-tagged nouns that are not names."""
    assert document.annotation
    nouns = [token for token in document.annotation.tokens if token.pos == "n" and token.keys]
    document = replace(document, annotation=replace(document.annotation, tokens=nouns))
    gold = gold_from_documents(models.store, [document], QUIET)
    marks = {
        depth: mark(models, gold, answers_of(models, Graph(depth=depth), gold))
        for depth in _TABLE_1
    }
    fine = {depth: _rates(each, top_two=False) for depth, each in marks.items()}
    coarse = {depth: _rates(each, top_two=True) for depth, each in marks.items()}
    rows = [
        *(("graph, Table 1", f"depth {d}", _TABLE_1[d], fine[d]) for d in _TABLE_1),
        *(("graph, Table 2", f"depth {d}", _TABLE_2[d], coarse[d]) for d in _TABLE_2),
        *(
            ("graph, Table 3", *row, ours)
            for row, ours in zip(_TABLE_3.items(), [(None,) * 3, coarse[3], fine[3]], strict=True)
        ),
    ]
    for table, row, published, measured in rows:
        for figures in zip(_MEASURES, published, measured, strict=True):
            yield Finding(table, row, *figures)


def _rates(marks: Marks, *, top_two: bool) -> tuple[float | None, ...]:
    right = (marks.in_top_two if top_two else marks.right).sum()
    answered, items = marks.answered.sum(), len(marks.right)
    return percent(right, answered), percent(right, items), percent(answered, items)


def _filter_table(models: Models, documents: list[Document], word: str) -> Iterator[Finding]:
    """Lesk on one target word in SemCor's documents, read as prose so that the tagger works."""
    labelled = []
    for document in documents:
        assert document.annotation
        if tokens := [
            token for token in document.annotation.tokens if token.lemma == word and token.keys
        ]:
            labelled.append(
                replace(document, annotation=replace(document.annotation, tokens=tokens))
            )
    if not labelled:
        return
    prose = [replace(each, annotation=None) for each in labelled]
    gold = Gold(prose, gold_from_documents(models.store, labelled, QUIET).senses)
    analysis = models.analyser.analyse([Part(0, each.text, None) for each in prose])
    wanted = analysis.among([word], models.lexicon)
    table, published = f"lesk, {word} ({len(prose)} texts)", _TABLE_5.get(word, (None, None))
    for filtered, row, theirs in zip(
        (True, False), ("with the filter", "without"), published, strict=True
    ):
        method = Lesk(filter=filtered, targets=[word])
        scorer, seconds = models.scorer(method), []
        for _ in range(_TIMINGS):
            start = time.process_time()
            scores = scorer.score(analysis, wanted)
            seconds.append(time.process_time() - start)
        right = mark(models, gold, answers_of(models, method, gold)).right
        yield Finding(
            table, row, "ms a text", theirs, round(1000 * float(np.min(seconds)) / len(prose), 3)
        )
        yield Finding(
            table, row, "glosses a word", None, round(len(scores.score) / int(wanted.sum()), 1)
        )
        yield Finding(table, row, "accuracy", None, percent(right.sum(), len(right)))
