"""Each stored model has a kind, a format and a digest."""

import json

import pytest
from conftest import counts, execute, rows, run_texts

import wsddb
from wsddb.methods.ranker.weights import shipped_network

TEXT = "We saw the bank."
MODELS = "SELECT kind, format, digest FROM models ORDER BY 1"


def test_a_run_records_the_models_that_it_used(db):
    digests = {kind: digest for kind, _, digest in rows(db, MODELS)}
    for method, own in [("first", []), ("lesk", ["glosses"]), ("ranker", ["ranker"])]:
        used = json.loads(run_texts(db, method, a=TEXT).versions)["models"]
        assert used == {kind: digests[kind] for kind in ["lexicon", "tagger", "usage", *own]}


def test_an_open_handle_takes_up_models_that_were_replaced(db, url):
    run_texts(db, "lesk", a=TEXT)
    execute(url, "UPDATE models SET digest = 'newer' WHERE kind = 'glosses'")
    assert json.loads(run_texts(db, "lesk", a=TEXT).versions)["models"]["glosses"] == "newer"


def test_old_scores_are_not_explained_by_new_models(db, url):
    run_texts(db, "ranker", a=TEXT)
    before = db.explain("bank").candidates
    execute(url, "UPDATE models SET digest = 'newer' WHERE kind = 'ranker'")
    after = db.explain("bank").candidates
    assert any(each.evidence for each in before)
    assert list(after) == [each._replace(evidence="") for each in before]


def test_newer_models_are_never_downgraded(db, url, tiny_source):
    run_texts(db, "ranker", a=TEXT)
    before = counts(db)
    execute(url, "UPDATE models SET format = format + 1 WHERE kind = 'ranker'")
    newer = rows(db, MODELS)
    with pytest.raises(wsddb.DataError, match=r"newer than this wsddb\. Upgrade wsddb"):
        run_texts(db, "ranker", a=TEXT)
    assert db.load(tiny_source) is False
    assert (rows(db, MODELS), counts(db), len(list(db.runs()))) == (newer, before, 1)
    execute(url, "UPDATE models SET format = 0 WHERE kind = 'glosses'")
    with pytest.raises(wsddb.DataError, match="models from a newer wsddb"):
        db.load(tiny_source)


def test_outdated_models_are_built_again_and_results_are_readable_meanwhile(db, url, tiny_source):
    before, models = list(db.words(run_texts(db, "ranker", a=TEXT))), rows(db, MODELS)
    execute(url, "UPDATE models SET format = 0")
    with pytest.raises(wsddb.DataError, match="load it again"):
        db.disambiguate("dog", "ranker")
    assert list(db.words()) == before
    assert len(list(db.find("bank"))) == 1
    assert db.load(tiny_source)
    assert rows(db, MODELS) == models
    assert list(db.words(run_texts(db, "ranker", a=TEXT))) == before


def test_the_rankers_weights_refuse_other_signals():
    with pytest.raises(wsddb.DataError, match="expect the signal 'share in SemCor'"):
        shipped_network(["a signal that the weights were not fitted to"])
