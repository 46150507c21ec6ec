"""Documents in, rows of sentences and words out. Nothing here writes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from typing import Any, NamedTuple

import numpy as np

from wsddb.arrays import Array, changes, offsets, paired
from wsddb.counting import token_starts
from wsddb.db import schema
from wsddb.db.runs import Tally
from wsddb.db.words import WordRow
from wsddb.documents import PARTS_OF_SPEECH, Document
from wsddb.methods.choices import choose
from wsddb.methods.models import Models
from wsddb.methods.protocol import Reason, Scores
from wsddb.settings import Method
from wsddb.text.parts import Part, parts
from wsddb.text.words import Analysis
from wsddb.wordnet.lexicon import Lexicon, lemma_of, pos_of

_REASONS = np.array([*map(str, Reason), None], object)

Batch = list[tuple[int, Part]]  # each part with its document's number


class _Spans(NamedTuple):
    """Stretches of a batch's parts."""

    part: Array
    start: Array
    end: Array

    def cut(self, texts: Sequence[str]) -> list[str]:
        spans = zip(*(each.tolist() for each in self), strict=True)
        return [texts[part][start:end] for part, start, end in spans]


@dataclass(frozen=True)
class Outcome:
    """A batch's sentences and words as arrays, which take a tenth of the memory of their rows.

    Sentences, paragraphs and tokens are numbered from 1 in each part, until `after` moves them on.
    """

    ids: Array  # by part
    offsets: Array
    texts: Sequence[str]
    tokens: Array
    english: Array
    sentence_spans: _Spans
    number: Array  # by sentence
    paragraph: Array
    word_spans: _Spans
    sentence: Array  # by word: its index among the batch's
    position: Array
    answered: Array
    lemma: list[str]
    pos: Array
    reason: Array
    instance_id: list[str | None] | None
    sense_id: Array  # by answered word
    score: Array
    confidence: Array | None
    rankings: str  # a line for each

    def after(self, sentences: int, paragraphs: int, tokens: int) -> Outcome:
        """The first part as the continuation of a document that has had so many of each."""
        first_sentences, first_words = self.sentence_spans.part == 0, self.word_spans.part == 0
        return replace(
            self,
            number=self.number + sentences * first_sentences,
            paragraph=self.paragraph + paragraphs * first_sentences,
            position=self.position + tokens * first_words,
        )

    def sentences(self) -> Iterator[tuple[Any, ...]]:
        part, start, _ = self.sentence_spans
        return _rows(
            schema.sentences,
            result_id=self.ids[part],
            number=self.number,
            paragraph=self.paragraph,
            start_char=start + self.offsets[part],
            text=self.sentence_spans.cut(self.texts),
        )

    def words(self) -> Iterator[tuple[Any, ...]]:
        def spread(values: Any) -> Array:
            column = np.full(len(self.answered), None, object)
            column[self.answered] = values
            return column

        part, start, end = self.word_spans
        return _rows(
            schema.words,
            result_id=self.ids[part],
            start_char=start + self.offsets[part],
            end_char=end + self.offsets[part],
            sentence=self.number[self.sentence],
            sense_id=spread(self.sense_id),
            score=spread(self.score),
            confidence=spread(self.confidence),
            text=self.word_spans.cut(self.texts),
            lemma=self.lemma,
            pos=np.array(list(PARTS_OF_SPEECH), object)[self.pos],
            ranking=spread(self.rankings.splitlines()),
            reason=_REASONS[np.where(self.answered, -1, self.reason)],
            instance_id=self.instance_id or [None] * len(part),
            position=self.position,
        )


def _rows(table: Any, **columns: Any) -> Iterator[tuple[Any, ...]]:
    """In the order of the table's columns."""
    ordered = (columns[name] for name in table.c.keys())  # noqa: SIM118
    return zip(
        *(each.tolist() if isinstance(each, np.ndarray) else each for each in ordered), strict=True
    )


def tallies(outcomes: Iterable[Outcome]) -> dict[int, Tally]:
    """By document."""
    found: dict[int, Tally] = {}
    for outcome in outcomes:
        part, size = outcome.word_spans.part, len(outcome.ids)
        counts = (np.bincount(each, minlength=size) for each in (part, part[outcome.answered]))
        columns = (each.tolist() for each in (outcome.ids, *counts, outcome.english))
        for id, words, senses, english in zip(*columns, strict=True):
            before = found.get(id, Tally(0, 0, False))
            found[id] = Tally(
                before.words + words, before.senses + senses, before.english or english
            )
    return found


def batches(documents: Iterable[tuple[int, Document]], size: int) -> Iterator[Batch]:
    """Parts to analyse together: alike in having an annotation, and never two of one document."""
    listed = ((id, part) for id, document in documents for part in parts(document, size))
    for _, alike in groupby(listed, lambda each: each[1].annotation is None):
        batch: Batch = []
        filled = 0
        for id, part in alike:
            if batch and (part.offset or filled + len(part.text) > size):
                yield batch
                batch, filled = [], 0
            batch.append((id, part))
            filled += len(part.text) + 20
        yield batch


def continued(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Numbered through each document. Only a batch's first part can continue one."""
    sentences = paragraphs = tokens = 0
    for outcome in outcomes:
        if outcome.offsets[0]:
            outcome = outcome.after(sentences, paragraphs, tokens)
        last = len(outcome.ids) - 1
        if not outcome.offsets[last]:
            sentences = paragraphs = tokens = 0
        if (outcome.sentence_spans.part == last).any():
            sentences, paragraphs = int(outcome.number[-1]), int(outcome.paragraph[-1])
        tokens += int(outcome.tokens[last])
        yield outcome


class Pipeline:
    """A method's pass over documents, each of which goes by a number of the caller's choice."""

    def __init__(self, models: Models, method: Method) -> None:
        self._reader, self._method = models.reader, method
        self._disambiguator = models.disambiguator(method)

    def process(
        self,
        documents: Iterable[tuple[int, Document]],
        done: Callable[[int], None] = lambda _: None,
    ) -> Iterator[Outcome]:
        """`done` is told of each batch's size in characters."""
        for outcome in continued(
            map(self.outcome, batches(documents, self._method.part_characters))
        ):
            done(sum(map(len, outcome.texts)))
            yield outcome

    def words(self, documents: Iterable[tuple[int, Document]]) -> Iterator[WordRow]:
        rows = chain.from_iterable(each.words() for each in self.process(documents))
        return (WordRow(*row) for row in rows)

    def outcome(self, batch: Batch) -> Outcome:
        ids, batch_parts = zip(*batch, strict=True)
        lexicon, targets = self._reader.lexicon, self._method.targets
        analysis, scores = self._disambiguator.decide(batch_parts, targets)
        wanted = analysis.among(targets, lexicon)
        return Outcome(
            ids=np.array(ids),
            offsets=np.array([part.offset for part in batch_parts]),
            texts=analysis.texts,
            english=self._reader.looks_english(analysis.tokens, len(ids)),
            **_sentences(analysis),
            **_places(analysis, np.flatnonzero(wanted)),
            **_answers(lexicon, analysis, scores, wanted),
        )


def _sentences(analysis: Analysis) -> dict[str, Any]:
    tokens, words = analysis.tokens, analysis.words
    opening = np.flatnonzero(changes(tokens.sentence))
    part, start, paragraph = tokens.text[opening], tokens.start[opening], tokens.paragraph[opening]
    end = np.maximum.reduceat(tokens.end, opening)
    np.minimum.at(start, analysis.sentence, words.start)  # a given token may hold a symbol
    np.maximum.at(end, analysis.sentence, words.end)
    first = np.searchsorted(part, part)
    return {
        "sentence_spans": _Spans(part, start, end),
        "number": np.arange(len(part)) - first + 1,
        "paragraph": paragraph - paragraph[first] + 1,
    }


def _places(analysis: Analysis, at: Array) -> dict[str, Any]:
    spans = _Spans(analysis.text[at], analysis.words.start[at], analysis.words.end[at])
    starts = list(map(token_starts, analysis.texts))
    counts = np.array(list(map(len, starts)))
    part = np.repeat(np.arange(len(counts)), counts)
    places = paired(part, np.concatenate(starts))
    position = np.searchsorted(places, paired(spans.part, spans.start), "right")
    return {
        "tokens": counts,
        "word_spans": spans,
        "sentence": analysis.sentence[at],
        "position": position - offsets(counts)[spans.part],
        "instance_id": analysis.given and [analysis.given[word].id for word in at.tolist()],
    }


def _answers(lexicon: Lexicon, analysis: Analysis, scores: Scores, wanted: Array) -> dict[str, Any]:
    choices, words, at = choose(scores, wanted), analysis.words, np.flatnonzero(wanted)
    answered, sense = np.isin(at, choices.word[choices.best]), choices.sense[choices.best]
    entry = words.entry[at]
    entry[answered] = lexicon.entry_of_sense[sense]
    lemma = [lexicon.lemmas[each] for each in lemma_of(entry).tolist()]
    for row in np.flatnonzero(entry < 0).tolist():
        lemma[row] = analysis.written_lemma(int(at[row]))
    reason = np.where(words.name[at], Reason.NAME, Reason.UNKNOWN)
    if scores.reason is not None:
        reason = np.where(entry >= 0, scores.reason[at], reason)
    return {
        "answered": answered,
        "lemma": lemma,
        "pos": np.where(entry >= 0, pos_of(entry), words.pos[at]),
        "reason": reason,
        "sense_id": sense,
        "score": choices.score[choices.best],
        "confidence": None if choices.confidence is None else choices.confidence[choices.best],
        "rankings": choices.rankings(),
    }
