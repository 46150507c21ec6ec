"""The first page of all senses takes short cuts, which must not change what it says."""

import random
from collections import Counter

import pytest
from conftest import run_texts

from wsddb import Scope

NOUNS = "dog cat bank loan plant river leaf money worker blorp".split()


@pytest.fixture
def corrected(db):
    chance = random.Random(3)

    def text():
        return " ".join(
            "The {} has a {} by the {}.".format(*chance.choices(NOUNS, k=3)) for _ in range(12)
        )

    run_texts(db, "ranker", **{f"d{n}": text() for n in range(5)})
    db.correct_from(
        line._asdict() | {"correction": chance.choice(["1", "2", "none"])}
        for line in list(db.find("bank", sample=10))
    )
    return db


@pytest.mark.parametrize("uncorrected", [False, True])
def test_the_commonest_confident_senses(corrected, uncorrected):
    confidences = sorted(filter(None, (each.confidence for each in corrected.words())))
    scope = Scope(min_confidence=confidences[len(confidences) // 3], uncorrected=uncorrected)
    whole = list(corrected.senses(None, scope))
    counted = Counter(each.sense for each in corrected.words(scope=scope) if each.sense)
    assert {each.sense: each.occurrences for each in whole} == counted
    assert 3 < counted.total() < len(confidences)
    for limit in (1, 3, 99):
        assert list(corrected.senses(None, scope, limit=limit)) == whole[:limit]


def test_dispersion_is_the_same_by_index_and_by_reading_through(corrected, monkeypatch):
    by_index = list(corrected.senses(None, Scope(document="d2"), limit=8))
    monkeypatch.setattr("wsddb.db.searches._SCANNED_SENSES", 1)
    assert list(corrected.senses(None, Scope(document="d2"), limit=8)) == by_index
    assert len({each.dp for each in by_index}) > 1
