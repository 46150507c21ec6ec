"""Corrections count everywhere, and belong to spans."""

import pytest
import tiny
from conftest import command, counts, on_sqlite, rows, run_texts

import wsddb

TEXT = "The bank has a plant. We saw a dog."
BEST = "SELECT synset, method_sense_key, disputed FROM best_senses WHERE lemma = 'bank'"


def effective(db, run=None):
    """Each word's text and its sense or reason, on which every way of asking must agree."""
    run = db.get_run(run)
    words = [(each.text, each.sense or each.reason) for each in db.words(run)]
    query = "SELECT text, coalesce(sense, reason) FROM best_senses ORDER BY start_char"
    assert rows(db, query) == words
    senses = sorted(sense for _, sense in words if "." in sense)
    assert sorted(counts(db).elements()) == senses
    return words


def test_a_correction_outlives_reruns_and_keeps_what_the_method_said(db):
    first = run_texts(db, a=TEXT)
    db.correct("a", "bank", "bank.n.02", note="money")
    db.run(wsddb.Document("a", TEXT, {"year": "1851"}), "lesk")
    assert rows(db, BEST) == [("depository.n.01", tiny.key("bank", "slope"), False)]
    assert next(iter(db.words(first))).sense == "bank.n.02"
    assert next(iter(db.words(first, wsddb.Scope(uncorrected=True)))).sense == "bank.n.01"
    run_texts(db, a=TEXT + " A cat.")
    assert rows(db, BEST)[0][0] == "bank.n.01"  # another text, so the correction may not hold
    run_texts(db, a=TEXT)
    assert rows(db, BEST)[0][0] == "depository.n.01"


def test_every_search_count_and_export_has_the_correction(db, url):
    run_texts(db, corpus="y", b="A bank and a dog.")
    run = run_texts(db, corpus="x", a="The bank has a dog.")
    db.correct("a", "bank", "2")
    assert counts(db, corpus="x") == {"bank.n.02": 1, "have.v.01": 1, "dog.n.01": 1}
    assert counts(db, corpus="x", uncorrected=True)["bank.n.01"] == 1
    assert [each.document for each in db.find("bank.n.02")] == ["a"]
    assert [each.document for each in db.find("bank.n.01")] == ["b"]
    marked = db.keyness(wsddb.Scope(corpus="x"), wsddb.Scope(corpus="y"))
    assert "depository.n.01" in [each.concept for each in marked]
    assert "keeps money" in "".join(db.export("html", run))
    assert "bank.n.02" in command("report", "-f", "jsonl", db=url).stdout
    assert "bank.n.02" not in command("report", "-f", "jsonl", "--uncorrected", db=url).stdout
    said = "SELECT DISTINCT sense FROM sense_assignments WHERE lemma = 'bank'"
    assert rows(db, said) == [("bank.n.01",)]
    current, best = (
        db.sql(f"SELECT * FROM {v}").columns for v in ("current_senses", "best_senses")
    )
    assert set(current) < set(best)


def test_a_correction_does_not_land_on_a_longer_word_at_its_start(db):
    run_texts(db, a="He has a hot dog.")
    assert effective(db)[1:] == [("hot dog", "hot_dog.n.01")]
    db.correct("a", (9, 12), "hot.a.01")
    for _ in range(2):
        assert effective(db)[1:] == [("hot", "hot.a.01")]
        run_texts(db, a="He has a hot dog.")


@pytest.mark.parametrize("order", [1, -1])
def test_a_phrase_is_split_by_correcting_its_words_in_either_order(db, order):
    run_texts(db, a="He has a hot dog.")
    db.correct("a", "hot dog", "ok")
    for span, sense in [((9, 12), "hot.a.01"), ((13, 16), "dog.n.01")][::order]:
        db.correct("a", span, sense)
    for _ in range(2):
        assert effective(db)[1:] == [("hot", "hot.a.01"), ("dog", "dog.n.01")]
        run_texts(db, a="He has a hot dog.")


def test_a_correction_joins_words_and_labels_those_that_were_missed(db):
    run_texts(db, a="The river bank has 5 cts and a dog.")
    db.correct("a", (4, 14), "land.n.01")
    db.correct("a", "cts", "money.n.01")
    db.correct("a", "The", "name")
    db.correct("a", "dog", "none")
    assert effective(db) == [
        ("The", "name"),
        ("river bank", "land.n.01"),
        ("has", "have.v.01"),
        ("cts", "money.n.01"),
        ("dog", "none"),
    ]
    assert [each.text for each in db.find("land.n.01")] == ["river bank"]


def test_undoing_a_rule_brings_back_a_word_that_only_it_had_covered(db):
    run_texts(db, corpus="c", a="The river bank.")
    rule = db.rule("river bank", "land.n.01", corpus="c")
    assert effective(db) == [("river bank", "land.n.01")]
    db.correct("a", (10, 14), "bank.n.02")
    assert effective(db) == [("bank", "bank.n.02")]
    db.delete_rule(rule)
    assert effective(db) == [("river", "river.n.01"), ("bank", "bank.n.02")]


def test_history_is_kept(db):
    run_texts(db, a=TEXT)
    for sense in ("depository.n.01", "2", "bank.v.01", "none", "ok", "bank.n.01"):
        db.correct("a", 5, sense)
    assert [(each.synset, each.superseded) for each in db.corrections()] == [
        ("depository.n.01", True),
        ("bank.v.01", True),
        (None, True),
        ("bank.n.01", False),
    ]
    assert list(db.corrections(disputed=True)) == []


@on_sqlite
def test_a_wrong_correction_is_refused(db):
    run_texts(db, a=TEXT + " A dog.")
    for word, sense, message in [
        ("bank", "bank.n.09", "no sense 'bank.n.09'"),
        ("dog", "ok", r"offset \(31, 38"),
        ("cat", "ok", "'cat' was not found"),
        (3, "ok", "No word lies at offset 3"),
        ((3, 4), "none", "not among the author's words"),
        ((4, 400), "none", "covers 1 to 200"),
        ((-1, 3), "none", "covers 1 to 200"),
    ]:
        with pytest.raises(wsddb.InputError, match=message):
            db.correct("a", word, sense)
    assert list(db.corrections()) == []


def test_corrections_serve_as_gold(db):
    run = run_texts(db, a=TEXT)
    db.correct("a", "bank", "2")
    db.correct("a", "plant", "ok")
    for evaluation in (db.evaluate(run=run), db.evaluate(method="lesk")):
        assert next(iter(evaluation.accuracy))[2:4] == (2, 50)


def test_a_correction_in_a_long_text_has_its_position_with_or_without_a_stored_word(db):
    run_texts(db, "first", a="We saw the bank. " * 1500)
    db.correct("a", 17 * 1000 + 11, "name")
    db.correct("a", 17 * 1000 + 7, "name")
    assert sorted(db.sql("SELECT text, position FROM corrections")) == [
        ("bank", 4004),
        ("the", 4003),
    ]
