import json

import pytest
import tiny
from conftest import command, write

import wsddb


@pytest.fixture
def gold():
    """graph gets loan, bank and river right, the second bank wrong, and leaves the verb."""
    keys = [
        ("d0.t0", "loan", "loan"),
        ("d0.t1", "bank", "lender"),
        ("d0.t2", "plant", "sow"),
        ("d1.t0", "river", "river"),
        ("d1.t1", "bank", "lender"),
    ]
    write("a.gold.key.txt", "".join(f"{id} {tiny.key(*sense)}\r\n" for id, *sense in keys))
    return write("a.data.xml", tiny.evaluation_file("loan bank plant/VERB", "river bank"))


def test_scores_are_as_worked_out(db, gold):
    scores = {(each.system, each.pos): each for each in db.evaluate(gold, "graph").accuracy}
    assert scores["graph", "all"][2:7] == (5, 75, 60, 80, 66.7)
    assert scores["graph", "v"][2:7] == (1, 0, 0, 0, 0)
    assert scores["first", "all"][2:7] == (5, 60, 60, 100, 60)
    assert (scores["first", "all"].top_two, scores["first", "all"].supersense) == (100, 60)
    assert scores["graph", "all"].f1_low < 66.7 < scores["graph", "all"].f1_high
    assert list(db.runs()) == []


def test_a_stored_run_scores_as_its_method_does(db, url, gold):
    run = db.run(f"./{gold}", "graph")
    stored = json.loads(
        command("eval", gold, "--run", run.id, "-f", "jsonl", db=url).stdout.splitlines()[0]
    )
    assert (stored["system"], stored["f1"]) == (f"run {run.id}", 66.7)
    with pytest.raises(wsddb.InputError, match="none of the gold documents"):
        db.evaluate(gold, run=db.run(wsddb.Document("a", "A dog.")))


def test_confidences_are_judged(db, gold):
    evaluation = db.evaluate(gold, "ranker")
    banks = [word for word in db.words(db.run(gold, "ranker")) if word.lemma == "bank"]
    assert [word.synset for word in banks] == ["depository.n.01", "bank.n.01"]
    gaps = [banks[0].confidence - 1, banks[1].confidence]
    one_bin = len({min(int(word.confidence * 10), 9) for word in banks}) == 1
    expected = abs(sum(gaps)) / 2 if one_bin else sum(map(abs, gaps)) / 2
    assert next(iter(evaluation.accuracy)).calibration_error == pytest.approx(expected, abs=0.001)
    assert next(iter(evaluation.thresholds)) == (0, 80, 100)


def test_scoring_on_training_documents_is_warned_of(db, notes, gold, tiny_source):
    db.evaluate(gold)
    db.evaluate(f"{tiny_source}/corpora/semcor", "lesk")
    assert notes.notes == []
    db.evaluate(f"{tiny_source}/corpora/semcor", "ranker")
    assert "ranker was trained on 16 of these 16" in notes.notes[0]


def test_a_missing_key_file_is_named(db):
    with pytest.raises(wsddb.InputError, match=r"there is no b\.gold\.key\.txt"):
        db.evaluate(write("b.data.xml", tiny.evaluation_file("dog")))
