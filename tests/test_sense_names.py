"""The ways in which people and corpora write a sense."""

import pytest

import wsddb
from wsddb.db import senses


@pytest.mark.parametrize("word", ["1960s", "10000s", "1728", "1000000"])
def test_numbers_and_decades_are_words(make_database, word):
    with pytest.raises(wsddb.InputError, match=f"no word '{word}'"):
        wsddb.open(make_database("sqlite", "tiny")).lookup(word)


@pytest.mark.parametrize("name", ["00001960s", "1960-s", "1740n", "s1960", "8420278", "01000000"])
def test_offsets_are_not(name):
    assert senses.names_a_sense(name)


def test_keys_as_corpora_write_them(db):
    for written in (
        "verdant%3:00:00:green:00",
        "verdant%5:00:00:green(a):00",
        "verdant(ip)%3:00:00:green(p):00",
    ):
        assert [each.sense_key for each in db.lookup(written)] == ["verdant%5:00:00:green:00"]
    assert [each.sense_key for each in db.lookup("green(a)%3:00:00")] == ["green%3:00:00::"]
