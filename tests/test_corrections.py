import csv
import io

import pytest
import tiny
from conftest import command, rows, run_texts, write

import wsddb

TEXT = "The bank has a plant. We saw a dog."
BEST = "SELECT synset, method_sense_key, disputed FROM best_senses WHERE lemma = 'bank'"


def test_a_correction_outlives_reruns_and_keeps_what_the_method_said(db):
    first = run_texts(db, a=TEXT)
    db.correct("a", "bank", "bank.n.02", note="money")
    db.run(wsddb.Document("a", TEXT, {"year": "1851"}), "lesk")
    assert rows(db, BEST) == [("depository.n.01", tiny.key("bank", "slope"), False)]
    assert next(iter(db.words(first))).synset == "bank.n.01"
    run_texts(db, a=TEXT + " A cat.")
    assert rows(db, BEST)[0][0] == "bank.n.01"  # another text, so the correction may not hold


def test_history_is_kept(db):
    run_texts(db, a=TEXT)
    for sense in ("depository.n.01", "2", "bank.v.01", "none", "ok"):
        db.correct("a", 5, sense)
    assert [(each.synset, each.superseded) for each in db.corrections()] == [
        ("depository.n.01", True),
        ("bank.v.01", True),
        (None, True),
        ("bank.n.01", False),
    ]
    assert list(db.corrections(disputed=True)) == []


def test_a_wrong_correction_is_refused(db):
    run_texts(db, a=TEXT + " A dog.")
    for word, sense, message in [
        ("bank", "dog.n.01", "not a sense of 'bank'"),
        ("dog", "ok", r"offset \(31, 38"),
        (0, "ok", "No word lies at offset 0"),
    ]:
        with pytest.raises(wsddb.InputError, match=message):
            db.correct("a", word, sense)
    assert list(db.corrections()) == []


def saved(table, **style):
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, list(table[0]), **style)
    writer.writeheader()
    writer.writerows(table)
    return write("edited.csv", buffer.getvalue().encode("utf-16"))


def test_the_least_confident_words_are_corrected_in_a_spreadsheet(db, url):
    run_texts(db, "ranker", **{"=a": TEXT})
    table = list(csv.DictReader(io.StringIO(command("review", "--limit", 3, db=url).stdout)))
    assert {row["text"] for row in table[:2]} == {"bank", "plant"}
    assert [row["confidence"] for row in table] == sorted(row["confidence"] for row in table)
    table[0]["correction"], table[1]["sense"] = f"{table[0]['text']}.v.01", "cat.n.01"
    with pytest.raises(wsddb.InputError, match=r"line 3: cat\.n\.01 is not a sense"):
        db.correct_from(saved(table))
    assert list(db.corrections()) == []
    table[1]["sense"] = f"{table[1]['text']}.v.01"
    assert "stored: 2" in command("correct", "--file", saved(table, delimiter=";"), db=url).stderr
    assert db.correct_from("edited.csv") == 0
    assert {each.synset for each in db.corrections()} == {"bank.v.01", "plant.v.01"}
    assert {each.text for each in db.review()} == {"has", "saw", "dog"}


def test_corrections_serve_as_gold(db):
    run = run_texts(db, a=TEXT)
    db.correct("a", "bank", "2")
    db.correct("a", "plant", "ok")
    for evaluation in (db.evaluate(run=run), db.evaluate(method="lesk")):
        assert next(iter(evaluation.accuracy))[2:4] == (2, 50)
