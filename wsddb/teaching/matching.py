"""The words that a stated rule is about."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from wsddb.counting import token_starts
from wsddb.db import doubts, words
from wsddb.db.decisions import Label, Ruling
from wsddb.db.dialects import among
from wsddb.db.rules import RuleRow
from wsddb.db.schema import LONGEST_SPAN
from wsddb.db.scope import Narrowing, Selection
from wsddb.db.senses import lemma_spelling
from wsddb.db.words import WordRow
from wsddb.teaching.corrections import written
from wsddb.teaching.labels import Labeller

ANY_POS = "any"


def uses_of(
    selection: Selection, labeller: Labeller, word: str, enough: int | None = None
) -> list[WordRow]:
    """By lemma, or as written: "cts" may be stored as a form of "ct", and "apps" as itself.

    If there are far more than `enough`, only the corrected ones and a spread of the others.
    """
    lemma, connection = lemma_spelling(word), selection.connection
    lemmas = {lemma + "s", *labeller.lemmas(word)}

    def listed(w: Any) -> list[Any]:
        return [among(connection, w.lemma, lemmas)]

    def found(narrowing: Narrowing) -> list[WordRow]:
        return [
            row
            for row in words.words_in(selection, narrowing, by_result=False)
            if row.lemma == lemma
            or lemma_spelling(row.text) == lemma
            or (row.sense_id is None and row.lemma == lemma + "s")
        ]

    if enough and (thinner := doubts.thinned(selection, listed, 2 * enough)):
        some = found(thinner)
        if sum(row.decided_by != "correction" for row in some) >= enough:
            return some
    return found(listed)


def stated_rulings(selection: Selection, labeller: Labeller, rule: RuleRow) -> list[Ruling]:
    """`selection` is of the method's own words, so no rule depends on what another did."""
    said, word = rule.definition, rule.word
    rows = uses_of(selection, labeller, word)
    if said["sense"]:
        only = labeller.sense(said["sense"]).id
        rows = [row for row in rows if row.sense_id == only]
    else:
        rows = [row for row in rows if said["pos"] in {ANY_POS, row.pos} or row.sense_id is None]
        if " " in word:
            found = {row[:2] for row in rows}
            rows += [row for row in _written_out(selection, word) if row[:2] not in found]
    if word != word.lower():  # "Apple" is not about apples
        rows = [row for row in rows if " ".join(row.text.split()).startswith((word, word.upper()))]
    if near := said["near"]:
        having = {(row.result_id, row.sentence) for row in uses_of(selection, labeller, near)}
        sentences, pattern = words.sentences_of(selection.connection, rows), written(near)
        having |= {key for key, sentence in sentences.items() if pattern.search(sentence.text)}
        rows = [row for row in rows if (row.result_id, row.sentence) in having]
    label = labeller.label(said["means"], word)
    confidence = None if label.sense_id is None else 1.0
    return [ruling(row, label, confidence) for row in rows if len(row.text) <= LONGEST_SPAN]


def ruling(row: WordRow, label: Label, confidence: float | None) -> Ruling:
    if label.sense_id is None:
        label = label._replace(lemma=row.lemma, pos=row.pos)
    return Ruling(*row[:4], row.position, row.text, label, confidence)


def _written_out(selection: Selection, phrase: str) -> Iterator[WordRow]:
    """A phrase that the analysis took for several words, as if it were one."""
    pattern = written(phrase, "(?:e?s)?")
    matches = {
        key: (sentence, found)
        for key, sentence in words.sentences_with(selection, max(phrase.split(), key=len)).items()
        if (found := list(pattern.finditer(sentence.text)))
    }
    for key, own in groupby(
        words.words_of_sentences(selection, matches), lambda row: (row.result_id, row.sentence)
    ):
        (offset, text), found = matches[key]
        rows = list(own)
        for match in found:
            start, end = offset + match.start(), offset + match.end()
            if inside := next(
                (row for row in rows if row.start_char < end and row.end_char > start), None
            ):
                starts = token_starts(text).tolist()
                ahead = sum(start < offset + each <= inside.start_char for each in starts)
                behind = sum(inside.start_char < offset + each <= start for each in starts)
                place: dict[str, Any] = {
                    "start_char": start,
                    "end_char": end,
                    "position": inside.position - ahead + behind,
                }
                yield inside._replace(text=match[0], lemma=lemma_spelling(phrase), **place)
