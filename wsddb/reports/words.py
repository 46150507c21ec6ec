"""A run's words, with what WordNet says about their senses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import Connection

from wsddb.db import documents, searches, senses, words
from wsddb.db.senses import SenseFacts
from wsddb.db.store import Store
from wsddb.db.words import WordRow
from wsddb.errors import InputError
from wsddb.records import Scope, Verdict, Word


class Describer:
    """Turns stored rows into `Word`s, asking about each sense once."""

    def __init__(self, connection: Connection, top: int = 1) -> None:
        self._connection, self._top = connection, top
        self.facts: dict[int, SenseFacts] = {}
        self._columns: dict[int | None, tuple[str | None, ...]] = {None: (None,) * 4}

    def learn(self, ids: Iterable[int | None]) -> None:
        if unseen := {id for id in ids if id is not None and id not in self.facts}:
            for id, each in senses.facts_by_id(self._connection, unseen).items():
                self.facts[id] = each
                self._columns[id] = (each.key, each.synset, each.gloss, each.supersense)

    def describe(self, names: Iterable[str], rows: Sequence[WordRow]) -> list[Word]:
        self.learn(row.sense_id for row in rows)
        alternatives: list[str | None] = [None] * len(rows)
        if self._top > 1:
            others = [list(row.ranked())[1 : self._top] for row in rows]
            self.learn(id for ids in others for id in ids)
            alternatives = [" ".join(self.facts[id].key for id in ids) or None for ids in others]
        about = self._columns
        return [
            Word._make(
                (
                    name,
                    start,
                    end,
                    text,
                    lemma,
                    pos,
                    *about[sense],
                    score,
                    confidence,
                    reason,
                    sentence,
                    instance,
                    rest,
                )
            )
            for name, (
                _,
                start,
                end,
                sentence,
                sense,
                score,
                confidence,
                text,
                lemma,
                pos,
                _,
                reason,
                instance,
            ), rest in zip(names, rows, alternatives, strict=False)
        ]


def stored_words(store: Store, scope: Scope, top: int) -> Iterator[Word]:
    with store.reading() as connection:
        describer = Describer(connection, top)
        chosen = searches.results_in(connection, scope)
        for names, rows in words.words_of_results(connection, chosen, *searches.confident(scope)):
            yield from describer.describe(names, rows)


def verdicts(store: Store, scope: Scope) -> Iterator[Verdict]:
    """For each document and lemma, the sense whose scores over all occurrences sum highest."""
    with store.reading() as connection:
        describer = Describer(connection)
        for result in words.results_among(connection, searches.results_in(connection, scope)):
            totals: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
            occurrences: Counter[str] = Counter()
            for row in words.words_of(connection, result.id, *searches.confident(scope)):
                occurrences[row.lemma] += row.sense_id is not None
                for sense, score in row.ranked().items():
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
            "The keys format needs instance ids, as *.data.xml has. See the run with: wsddb report"
        )


def conllu_lines(store: Store, scope: Scope) -> Iterator[str]:
    """The CoNLL-U that was read, with Sense, Synset and SenseConfidence added to MISC."""
    from wsddb.formats.conllu import with_senses

    with store.reading() as connection:
        describer, ending = Describer(connection), ""
        for result in words.results_among(connection, searches.results_in(connection, scope)):
            (document,) = documents.documents_by_id(connection, [result.document_id]).values()
            if not document.annotation and not document.text.strip():
                continue
            if not document.annotation or document.annotation.conllu is None:
                raise InputError(
                    f"{document.name} was not read from CoNLL-U. See the run with: wsddb report"
                )
            rows = words.words_of(connection, result.id, *searches.confident(scope))
            additions = {
                word.start: f"Sense={word.sense_key}|Synset={word.synset}"
                + ("" if word.confidence is None else f"|SenseConfidence={word.confidence:g}")
                for word in describer.describe([document.name] * len(rows), rows)
                if word.sense_key
            }
            yield ending  # the blank line that the previous file may have left out
            for line in with_senses(document.annotation, additions):
                ending = "" if not line.strip() else "\n" if line[-1] in "\r\n" else "\n\n"
                yield line
