"""Corrections that come in a sheet."""

import csv
import io

import pytest
from conftest import command, counts, on_sqlite, run_texts, write

import wsddb

pytestmark = pytest.mark.mostly_python

TEXT = "The bank has a plant. We saw a dog."


def saved(table, **style):
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, list(table[0]), **style)
    writer.writeheader()
    writer.writerows(table)
    return write("edited.csv", buffer.getvalue().encode("utf-16"))


def sheet(db, **corrections):
    return [
        {**row._asdict(), "correction": corrections[row.text]}
        for row in db.review()
        if row.text in corrections
    ]


def bank(db):
    return [each.sense for each in db.senses("bank")]


def test_the_least_confident_words_are_corrected_in_a_spreadsheet(db, url):
    run_texts(db, "ranker", **{"=a": TEXT})
    table = list(csv.DictReader(io.StringIO(command("review", "--limit", 3, db=url).stdout)))
    assert {row["text"] for row in table[:2]} == {"bank", "plant"}
    assert [row["confidence"] for row in table] == sorted(row["confidence"] for row in table)
    table[0]["correction"], table[1]["sense"] = f"{table[0]['text']}.v.01", "cat.n.09"
    with pytest.raises(wsddb.InputError, match=r"line 3: .*no sense 'cat\.n\.09'"):
        db.correct_from(saved(table))
    assert list(db.corrections()) == []
    table[1]["sense"] = f"{table[1]['text']}.v.01"
    assert "stored: 2" in command("correct", "--file", saved(table, delimiter=";"), db=url).stderr
    assert db.correct_from("edited.csv") == 0
    assert {each.synset for each in db.corrections()} == {"bank.v.01", "plant.v.01"}
    assert {each.text for each in db.review()} == {"has", "saw", "dog"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a", "The dogs has a plant.", "does not have 'bank'"),
        ("a", "Our bank gave money to the city.", "does not have 'bank' in that sentence"),
        ("b", TEXT, "no document 'a'"),
    ],
)
def test_a_sheet_from_another_database_is_refused(db, make_database, name, text, message):
    with wsddb.open(make_database("sqlite", "tiny")) as other:
        run_texts(other, corpus="c", a=TEXT)
        edited = sheet(other, bank="2")
    run_texts(db, corpus="c", **{name: text})
    with pytest.raises(wsddb.InputError, match=message):
        db.correct_from(edited)
    assert list(db.corrections()) == []


def test_a_sheet_outlives_its_run_and_its_version(db, notes):
    run = run_texts(db, a=TEXT)
    first, second = sheet(db, bank="2"), sheet(db, dog="none")
    db.delete_run(run)
    assert db.correct_from(first) == 1
    run_texts(db, "lesk", a=TEXT)
    assert bank(db) == ["bank.n.02"]
    run_texts(db, a="A dog.")
    assert db.correct_from(second) == 1
    assert "has since been edited" in notes.notes[-1]
    assert counts(db) == {"dog.n.01": 1}


def test_an_old_sheet_never_overrides_a_later_correction(team):
    db = team("ana")
    run_texts(db, a=TEXT)
    stored, unstored = sheet(db, bank="2"), sheet(db, bank="1")
    db.correct_from(stored)
    db.correct("a", "bank", "bank.v.01")
    for user, old in [("ana", stored), ("ana", unstored), ("ben", stored)]:
        assert team(user).correct_from(old) == 0
        assert "a later correction stands there: 1" in team.said()
    assert bank(db) == ["bank.v.01"]


@on_sqlite
def test_a_sheet_can_be_edited_again_and_judged_by_two(team):
    run_texts(team("ana"), a=TEXT)
    (row,) = sheet(team("ana"), bank="bank.v.01")
    for user, sense in [("ana", "bank.v.01"), ("ana", "2"), ("ben", "2")]:
        assert team(user).correct_from([{**row, "correction": sense}]) == 1
    assert bank(team("ana")) == ["bank.n.02"]


def test_conflicting_rows_are_refused_and_repeated_ones_are_not(db):
    run_texts(db, a=TEXT)
    (row,) = sheet(db, bank="2")
    for other in ({"correction": "1"}, {"text": "bank has", "correction": "none"}):
        with pytest.raises(wsddb.InputError, match="row 2: line 1 corrects 'bank' there in anoth"):
            db.correct_from([row, {**row, **other}])
    assert db.correct_from([row, row]) == 1


def test_each_row_finds_its_own_document(db):
    write("in/t.csv", "id,text\n1,A dog.\n2,A dog.\n")
    db.run("in", "first", corpus="x"), db.run("./in", "first", corpus="y")
    rows = [
        {"corpus": corpus, "document": name, "start": 2, "text": "dog", "correction": sense}
        for corpus, name, sense in [
            ("x", "in/t.csv#1", "cat.n.01"),
            ("y", "in/t.csv#1", "leaf.n.01"),
            ("y", "in\\t.csv#2", "loan.n.01"),
        ]
    ]
    for change, message in [
        ({"corpus": ""}, "Several corpora"),
        ({"document": "in/t.csv"}, "holds"),
    ]:
        with pytest.raises(wsddb.InputError, match=message):
            db.correct_from([{**rows[0], **change}])
    assert db.correct_from(rows) == 3
    assert counts(db, corpus="x") == {"cat.n.01": 1, "dog.n.01": 1}
    assert counts(db, corpus="y") == {"leaf.n.01": 1, "loan.n.01": 1}
