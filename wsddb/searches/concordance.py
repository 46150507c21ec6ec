"""Concordance lines: found, sampled, sorted and cut to size."""

import heapq
import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import orjson
from sqlalchemy import Connection

from wsddb.db import corrections, hits, layout, senses, words
from wsddb.db.decisions import NAME, NONE
from wsddb.db.hits import Hits, Key, Near
from wsddb.db.scope import Selection
from wsddb.db.searches import Wanted
from wsddb.db.words import WordRow
from wsddb.errors import InputError
from wsddb.searches import examples
from wsddb.searches.answers import Line

SORTS = ("text", "left", "right", "confidence", "doubt", "examples")

_DIRECTIONS = {"confidence": "desc", "doubt": "asc", "examples": "desc"}
_SORTED_ON = 40  # characters of context
_CANDIDATES = 2000  # the most confident lines, among which examples are chosen
_LINES_AT_ONCE = 1000
_WORD = re.compile(r"\w+")
_WHITE_SPACE = re.compile(r"\s+")


@dataclass(frozen=True)
class Search:
    wanted: Wanted
    near: Near | None
    sample: int | None
    seed: int
    sort: str

    def __post_init__(self) -> None:
        if self.sort not in SORTS:
            raise InputError(
                f"Lines cannot be sorted by '{self.sort}'. Choose: {', '.join(SORTS)}."
            )

    def hits(self, selection: Selection, *columns: str) -> Hits:
        found = hits.hits(selection, self.wanted, *columns, near=self.near)
        return sample_of(found, self.sample, self.seed)

    def count(self, selection: Selection) -> int:
        count = hits.count(selection.connection, self.hits(selection))
        return min(count, _CANDIDATES) if self.sort == "examples" else count

    def keys(self, selection: Selection, offset: int, limit: int | None) -> Iterator[Key]:
        connection, end = selection.connection, None if limit is None else offset + limit
        if self.sort in {"left", "right"}:
            found = self.hits(selection, "sentence", "end_char")
            step = -1 if self.sort == "left" else 1  # the nearest word first
            keyed = (
                (" ".join(_WORD.findall(text.lower())[::step]), result, start)
                for result, start, text in hits.contexts(connection, found, self.sort, _SORTED_ON)
            )
            ordered = sorted(keyed) if end is None else heapq.nsmallest(end, keyed)
            return (each[1:] for each in ordered[offset:])
        direction = _DIRECTIONS.get(self.sort)
        found = self.hits(selection, *["confidence"] * bool(direction))
        if self.sort != "examples":
            return (row[:2] for row in hits.in_order(connection, found, direction, offset, limit))
        best = [row[:2] for row in hits.in_order(connection, found, direction, 0, _CANDIDATES)]
        rows = hits.words_at(selection, best)
        return (
            e[:2] for e in examples.ranked(rows, words.sentences_of(connection, rows))[offset:end]
        )


def sample_of(found: Hits, size: int | None, seed: int) -> Hits:
    chance = random.Random(seed)
    salts = [1 + int(chance.random() * 2**30) for _ in range(3)]
    return found if size is None else hits.sampled(found, size, salts)


def lines(selection: Selection, keys: Iterable[Key], width: int) -> Iterator[Line]:
    connection, keys = selection.connection, iter(keys)
    sheet = corrections.latest_correction(connection)
    while batch := list(islice(keys, _LINES_AT_ONCE)):
        rows = hits.words_at(selection, batch)
        theirs = selection.among(sorted({row.result_id for row in rows}))
        results = {each.id: each for each in words.results_of(connection, theirs.result_ids)}
        sentences, facts = words.sentences_of(connection, rows), _facts(connection, rows)
        metadata, sections = layout.metadata_of(theirs, None), layout.sections_of(theirs, None)
        for row in rows:
            result, sense = results[row.result_id], facts.get(row.sense_id)
            offset, sentence = sentences.get((row.result_id, row.sentence), (row.start_char, ""))
            low, high = max(row.start_char - offset, 0), max(row.end_char - offset, 0)
            values = metadata.get(row.result_id, {}) | {
                each.key: each.name
                for each in sections.get(row.result_id, ())
                if each.start_char <= row.start_char < each.end_char
            }
            yield Line(
                document=result.document,
                start=row.start_char,
                left=cut(_spaced(sentence[:low])[::-1], width)[::-1],
                text=_spaced(row.text),
                right=cut(_spaced(sentence[high:]), width),
                sense=sense.name if sense else NAME if row.reason == NAME else NONE,
                confidence=row.confidence,
                corpus=result.corpus,
                run=result.run,
                end=row.end_char,
                lemma=row.lemma,
                synset=sense.synset if sense else None,
                gloss=sense.gloss if sense else f"({row.reason})",
                decided_by=row.decided_by,
                sentence=_spaced(sentence),
                metadata=orjson.dumps(values, option=orjson.OPT_SORT_KEYS).decode(),
                correction="",
                note="",
                sheet=sheet,
            )


def _facts(connection: Connection, rows: list[WordRow]) -> dict[Any, senses.SenseFacts]:
    return senses.facts_by_id(connection, (e.sense_id for e in rows if e.sense_id is not None))


def _spaced(text: str) -> str:
    return _WHITE_SPACE.sub(" ", text)


def cut(text: str, width: int) -> str:
    """As many whole words from the start as fit."""
    return text if len(text) <= width else text[: max(text.rfind(" ", 0, width + 1), 0)]
