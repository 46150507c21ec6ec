"""The uses of a word as the default method's encoder sees them."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import Connection

from wsddb.arrays import Array
from wsddb.db import words
from wsddb.db.words import WordRow
from wsddb.methods.models import Models

_REACH = 140  # characters on each side, within the sentence
_VECTORS_KEPT = 50_000
_BATCH = 2000
_PART_OF_A_WORD = re.compile(r"^\S*")


class Context(NamedTuple):
    before: str
    word: str
    after: str


def contexts(connection: Connection, rows: Sequence[WordRow], reach: int = _REACH) -> list[Context]:
    sentences, found = words.sentences_of(connection, rows), []
    for row in rows:
        offset, text = sentences.get((row.result_id, row.sentence), (row.start_char, ""))
        start, end = max(row.start_char - offset, 0), max(row.end_char - offset, 0)
        before, after = text[max(start - reach, 0) : start], text[end : end + reach]
        if start > reach:
            before = _PART_OF_A_WORD.sub("", before)
        if end + reach < len(text):
            after = _PART_OF_A_WORD.sub("", after[::-1])[::-1]
        found.append(
            Context(
                *(re.sub(r"\s+", " ", each) for each in (before.lstrip(), row.text, after.rstrip()))
            )
        )
    return found


# A lesson is shown and then applied, and a corpus's runs share their sentences.
_vectors: WeakKeyDictionary[Models, dict[Context, Array]] = WeakKeyDictionary()


def vectors(models: Models, listed: Sequence[Context]) -> Array:
    known = _vectors.get(models, {})
    if len(known) > _VECTORS_KEPT:
        known = {}
    _vectors[models] = known
    new = [each for each in dict.fromkeys(listed) if each not in known]
    for first in range(0, len(new), _BATCH):
        batch = new[first : first + _BATCH]
        start, length = np.array([(len(each.before), len(each.word)) for each in batch]).T
        made = models.compact().vectors(list(map("".join, batch)), start, start + length)
        known.update(zip(batch, made, strict=True))
    return np.array([known[each] for each in listed])
