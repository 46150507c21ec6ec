"""Documents in, rows of sentences and words out. Nothing here writes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from wsddb.arrays import Array, changes
from wsddb.db.runs import Tally
from wsddb.db.words import WordRow
from wsddb.documents import PARTS_OF_SPEECH, Document
from wsddb.methods.choices import choose
from wsddb.methods.protocol import Reason, Scores
from wsddb.runs.models import Models
from wsddb.settings import Method
from wsddb.text import spelling
from wsddb.text.analysis import Analyser, Analysis
from wsddb.text.parts import PART_CHARACTERS, Part, parts

_REASONS = np.array([*map(str, Reason), None], object)


@dataclass(frozen=True)
class Outcome:
    """The rows for some parts of documents, as columns, which take a tenth of the memory."""

    sentence_columns: Sequence[Any]
    word_columns: Sequence[Any]

    def sentences(self) -> Iterator[tuple[Any, ...]]:
        return zip(*map(_values, self.sentence_columns), strict=True)

    def words(self) -> Iterator[tuple[Any, ...]]:
        """In the order of `WordRow`'s fields."""
        return zip(*map(_values, self.word_columns), strict=True)


def _values(column: Any) -> Any:
    return column.tolist() if isinstance(column, np.ndarray) else column()


class Pipeline:
    """One pass over some documents, each of which goes by a number of the caller's choice."""

    def __init__(self, models: Models, method: Method) -> None:
        self._analyser, self._method = models.analyser, method
        self._scorer = models.scorer(method)
        self.tallies: dict[int, Tally] = {}
        self._counts: dict[int, Array] = {}  # sentences and paragraphs in earlier parts

    def process(self, documents: Iterable[tuple[int, Document]]) -> Iterator[Outcome]:
        for batch in _batches(documents):
            ids, batch_parts = zip(*batch, strict=True)
            analysis = self._analyser.analyse(batch_parts)
            wanted = wanted_words(self._analyser, analysis, self._method.targets)
            yield self._outcome(
                ids, batch_parts, analysis, wanted, self._scorer.score(analysis, wanted)
            )

    def words(self, documents: Iterable[tuple[int, Document]]) -> Iterator[WordRow]:
        for outcome in self.process(documents):
            yield from map(WordRow._make, outcome.words())

    def _outcome(
        self,
        ids: Sequence[int],
        batch: Sequence[Part],
        analysis: Analysis,
        wanted: Array,
        scores: Scores,
    ) -> Outcome:
        tokens, words, texts = analysis.tokens, analysis.words, analysis.texts
        id, offset = np.array(ids), np.array([part.offset for part in batch])
        opening = np.flatnonzero(changes(tokens.sentence))
        owner, begin = tokens.text[opening], tokens.start[opening]
        finish = np.maximum.reduceat(tokens.end, opening)
        np.minimum.at(begin, analysis.sentence, words.start)  # a given token may hold a symbol
        np.maximum.at(finish, analysis.sentence, words.end)
        number, paragraph = self._number(ids, owner, tokens.paragraph[opening])
        sentences = (
            id[owner],
            number,
            paragraph,
            begin + offset[owner],
            _slices(texts, owner, begin, finish),
        )

        choices = choose(scores, wanted)
        at = np.flatnonzero(wanted)
        owner, start, end = analysis.text[at], words.start[at], words.end[at]
        answered = np.isin(at, choices.word[choices.best])

        def spread(values: Any) -> Array:
            column = np.full(len(at), None, object)
            column[answered] = values
            return column

        def of_best(values: Array | None) -> Any:
            chosen = None if values is None else values[choices.best]
            return lambda: spread(chosen).tolist()

        lexicon = self._analyser.lexicon
        entry = words.entry[at]
        entry[answered] = lexicon.entry_of_sense[choices.sense[choices.best]]
        pos = np.where(entry >= 0, entry % 4, words.pos[at])
        lemma = [lexicon.lemmas[each] for each in (entry // 4).tolist()]
        for row in np.flatnonzero(entry < 0).tolist():
            given = analysis.given and analysis.given[at[row]].lemma
            lemma[row] = spelling.lemma_form(given or analysis.spelling(at[row]))
        reason = np.where(words.name[at], Reason.NAME, Reason.UNKNOWN)
        if scores.reason is not None:
            reason = np.where(entry >= 0, scores.reason[at], reason)
        rankings = choices.rankings()
        instance = (
            [analysis.given[word].id for word in at.tolist()]
            if analysis.given
            else [None] * len(at)
        )
        self._tally(ids, analysis, owner, answered)
        columns = (
            id[owner],
            start + offset[owner],
            end + offset[owner],
            number[analysis.sentence[at]],
            *map(of_best, (choices.sense, choices.score, choices.confidence)),
            _slices(texts, owner, start, end),
            lambda: lemma,
            np.array(list(PARTS_OF_SPEECH), object)[pos],
            lambda: spread(rankings.splitlines()).tolist(),
            _REASONS[np.where(answered, -1, reason)],
            lambda: instance,
        )
        return Outcome(sentences, columns)

    def _number(self, ids: Sequence[int], owner: Array, paragraph: Array) -> Array:
        """Each sentence's number and its paragraph's, counted from 1 through its document."""
        first = np.searchsorted(owner, owner)
        numbers: Array = np.stack([np.arange(len(owner)) - first, paragraph - paragraph[first]]) + 1
        # Only a batch's first part can continue a document, and only its last can be continued.
        numbers[:, owner == 0] += self._counts.get(ids[0], 0)
        if len(owner) and owner[-1] == len(ids) - 1:
            self._counts = {ids[-1]: numbers[:, -1:]}
        return numbers

    def _tally(self, ids: Sequence[int], analysis: Analysis, owner: Array, answered: Array) -> None:
        counts = (
            np.bincount(each, minlength=len(ids)).tolist() for each in (owner, owner[answered])
        )
        english = self._analyser.reader.looks_english(analysis.tokens, len(ids)).tolist()
        for id, words, senses, familiar in zip(ids, *counts, english, strict=True):
            before = self.tallies.get(id, Tally(0, 0, False))
            self.tallies[id] = Tally(
                before.words + words, before.senses + senses, before.english or familiar
            )


def _slices(texts: Sequence[str], owner: Array, start: Array, end: Array) -> Any:
    def cut() -> list[str]:
        spans = zip(owner.tolist(), start.tolist(), end.tolist(), strict=True)
        return [texts[text][low:high] for text, low, high in spans]

    return cut


def wanted_words(analyser: Analyser, analysis: Analysis, targets: Sequence[str]) -> Array:
    """All words, or those whose lemma or spelling is a target."""
    if not targets:
        return np.ones(len(analysis), bool)
    lemmas = [analyser.lexicon.lemma_ids.get(target, -2) for target in targets]
    words = analysis.words
    spelled = analysis.tokens.among(targets)[words.first] & (words.first == words.last)
    wanted: Array = np.isin(words.entry // 4, lemmas) | spelled
    return wanted


def _batches(documents: Iterable[tuple[int, Document]]) -> Iterator[list[tuple[int, Part]]]:
    """Parts to analyse together: alike in having an annotation, and never two of one document."""
    listed = ((id, part) for id, document in documents for part in parts(document))
    for _, alike in groupby(listed, lambda each: each[1].annotation is None):
        batch: list[tuple[int, Part]] = []
        size = 0
        for id, part in alike:
            if batch and (part.offset or size + len(part.text) > PART_CHARACTERS):
                yield batch
                batch, size = [], 0
            batch.append((id, part))
            size += len(part.text) + 20
        yield batch
