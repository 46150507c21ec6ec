"""A run's words, with what WordNet says about their senses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from sqlalchemy import Connection

from wsddb.db import documents, senses, words
from wsddb.db.scope import Selection
from wsddb.db.senses import SenseFacts
from wsddb.db.store import Store
from wsddb.db.words import Result, WordRow
from wsddb.documents import Document
from wsddb.errors import InputError
from wsddb.records import Scope, Verdict, Word

_ROWS_AT_ONCE = 5000


class Describer:
    """Turns stored rows into `Word`s, asking about each sense once."""

    def __init__(self, connection: Connection, top: int = 1) -> None:
        self._connection, self._top = connection, top
        self.facts: dict[int, SenseFacts] = {}
        self._columns: dict[int | None, tuple[str | None, ...]] = {None: (None,) * 5}

    def learn(self, ids: Iterable[int | None]) -> None:
        if unseen := {id for id in ids if id is not None and id not in self.facts}:
            for id, each in senses.facts_by_id(self._connection, unseen).items():
                self.facts[id] = each
                self._columns[id] = (each.key, each.synset, each.gloss, each.supersense, each.name)

    def describe(self, name: str, rows: Sequence[WordRow]) -> list[Word]:
        return self.describe_each([name] * len(rows), rows)

    def describe_each(self, names: Iterable[str], rows: Sequence[WordRow]) -> list[Word]:
        self.learn(row.sense_id for row in rows)
        alternatives: list[str | None] = [None] * len(rows)
        if self._top > 1:
            others = [
                [id for id in row.ranked() if id != row.sense_id][: self._top - 1] for row in rows
            ]
            self.learn(id for ids in others for id in ids)
            alternatives = [" ".join(self.facts[id].key for id in ids) or None for ids in others]
        return [
            Word(
                name,
                r.start_char,
                r.end_char,
                r.text,
                r.lemma,
                r.pos,
                key,
                synset,
                gloss,
                supersense,
                r.score,
                r.confidence,
                r.reason,
                r.sentence,
                r.instance_id,
                rest,
                sense,
                r.decided_by,
            )
            for name, r, rest in zip(names, rows, alternatives, strict=True)
            for key, synset, gloss, supersense, sense in [self._columns[r.sense_id]]
        ]


def results_with_words(
    selection: Selection, describer: Describer
) -> Iterator[tuple[Result, list[WordRow]]]:
    """A long document's words come in several lists."""
    for batch in words.result_batches(selection):
        results, rows = (
            {each.id: each for each in batch},
            words.words_in(selection.among([each.id for each in batch])),
        )
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            describer.learn(row.sense_id for row in some)
            yield from (
                (results[id], list(own)) for id, own in groupby(some, lambda row: row.result_id)
            )


def documents_with_words(selection: Selection) -> Iterator[tuple[Result, Document, list[WordRow]]]:
    for batch in words.result_batches(selection):
        found = documents.documents_by_id(
            selection.connection, (each.document_id for each in batch)
        )
        rows = words.words_by_result(selection, batch)
        yield from ((each, found[each.document_id], rows[each.id]) for each in batch)


def stored_words(store: Store, scope: Scope, top: int) -> Iterator[Word]:
    with store.reading() as connection:
        describer = Describer(connection, top)
        for result, rows in results_with_words(Selection(connection, scope), describer):
            yield from describer.describe(result.document, rows)


def verdicts(store: Store, scope: Scope) -> Iterator[Verdict]:
    """For each document and lemma, the sense whose scores over all occurrences sum highest."""
    with store.reading() as connection:
        describer = Describer(connection)
        listed = results_with_words(Selection(connection, scope), describer)
        for result, pieces in groupby(listed, lambda each: each[0]):
            totals: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
            occurrences: Counter[str] = Counter()
            for row in (row for _, rows in pieces for row in rows if row.sense_id is not None):
                occurrences[row.lemma] += 1
                scores = row.ranked()
                if row.decided_by != "method":  # the sense that was decided on takes them all
                    scores = {row.sense_id or 0: sum(scores.values()) or 1}
                for sense, score in scores.items():
                    totals[row.lemma][sense] += score
            best = {
                lemma: max(sorted(scores), key=scores.__getitem__)
                for lemma, scores in totals.items()
            }
            describer.learn(best.values())
            for lemma, sense in best.items():
                facts, score = describer.facts[sense], round(totals[lemma][sense], 4)
                described = (facts.key, facts.synset, facts.gloss)
                yield Verdict(
                    result.document, lemma, facts.name, score, occurrences[lemma], *described
                )


def key_lines(listed: Iterable[Word]) -> Iterator[str]:
    """The scorer's format: an instance id, and its sense keys."""
    has_words = has_instances = False
    for word in listed:
        has_words, has_instances = True, has_instances or bool(word.instance_id)
        if word.instance_id and word.sense_key:
            answer = filter(
                None, ("_".join(word.instance_id.split()), word.sense_key, word.alternatives)
            )
            yield " ".join(answer) + "\n"
    if has_words and not has_instances:
        raise InputError(
            "The keys format needs instance ids, as *.data.xml has.",
            "See the run with: wsddb report",
        )


def conllu_lines(store: Store, scope: Scope) -> Iterator[str]:
    """The CoNLL-U that was read, with Sense, Synset and SenseConfidence added to MISC."""
    from wsddb.formats.conllu import with_senses

    with store.reading() as connection:
        describer, ending = Describer(connection), ""
        for _, document, rows in documents_with_words(Selection(connection, scope)):
            if not document.annotation and not document.text.strip():
                continue
            if not document.annotation or document.annotation.conllu is None:
                raise InputError(
                    f"{document.name} was not read from CoNLL-U.", "See the run with: wsddb report"
                )
            additions = {
                word.start: f"Sense={word.sense_key}|Synset={word.synset}"
                + ("" if word.confidence is None else f"|SenseConfidence={word.confidence:g}")
                for word in describer.describe(document.name, rows)
                if word.sense_key
            }
            yield ending  # the blank line that the previous file may have left out
            for line in with_senses(document.annotation, additions):
                ending = "" if not line.strip() else "\n" if line[-1] in "\r\n" else "\n\n"
                yield line
