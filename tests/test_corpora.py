"""A corpus decides which results count."""

import json

import pytest
from conftest import command, counts, execute, on_sqlite, rows, run_texts, write

import wsddb

TEXT = "We saw the river and the bank."
FIRST = {"see.v.01": 1, "river.n.01": 1, "bank.n.01": 1}
NOUNS = {"river.n.01": 1, "bank.n.01": 1}


def counted(db):
    """By document, the run that counts."""
    return dict(rows(db, "SELECT DISTINCT document, run_id FROM best_senses"))


def test_a_trial_replaces_nothing_until_it_is_adopted(team):
    db = team("ana")
    usual = run_texts(db, "ranker", "c", a=TEXT)
    before = counts(db)
    trial = run_texts(db, "graph", "c", a=TEXT)
    assert f"The corpus's method is ranker. To count it, ana can run: wsddb adopt {trial.id}" in (
        team.said()
    )
    assert counts(db) == counts(db, min_confidence=0) == before
    assert "see.v.01" in before
    assert counts(db, run=trial.id) == NOUNS
    assert "saw" in [each.text for each in db.diff(usual, trial, abstentions=True)]
    db.adopt(trial)
    assert counts(db) == NOUNS
    assert run_texts(db, None, "c", b=TEXT).method == "graph"
    db.adopt(usual)
    assert counts(db, document="a") == before


@on_sqlite
def test_other_parameters_are_a_trial_too(db, notes):
    usual = run_texts(db, wsddb.Graph(depth=2), "c", a=TEXT)
    run_texts(db, wsddb.Graph(depth=1), "c", a=TEXT)
    assert "graph with other parameters" in notes.notes[-1]
    assert (counted(db), db.method_of("c")) == ({"a": usual.id}, wsddb.Graph(depth=2))


def test_a_method_sticks_to_a_named_corpus_but_not_to_ones_own(db, url):
    run_texts(db, "lesk", a=TEXT), run_texts(db, wsddb.Lesk(targets=["bank"]), "c", a=TEXT)
    assert (db.method_of(), db.method_of("c")) == (wsddb.Compact(), wsddb.Lesk())
    command("run", "-t", TEXT, "--corpus", "c", db=url)
    assert (db.get_run().method, db.get_run().targets) == ("lesk", [])


def test_a_document_with_only_trials_counts_in_the_latest_and_searches_say_so(db, notes):
    usual = run_texts(db, "first", "c", a=TEXT)
    run_texts(db, "lesk", "c", b=TEXT)
    latest = run_texts(db, "graph", "c", b=TEXT)
    assert "but searches use this run" in notes.notes[-1]
    assert counted(db) == {"a": usual.id, "b": latest.id}
    list(db.senses())
    assert "mix the methods first and graph" in notes.notes[-1]


@on_sqlite
def test_only_a_whole_finished_run_can_be_adopted(db, url):
    run_texts(db, "first", "c", a=TEXT)
    partial = run_texts(db, wsddb.Lesk(targets=["bank"]), "c", a=TEXT)
    assert "cannot count" in command("adopt", partial.id, db=url, status=1).stderr
    assert counts(db) == FIRST


def test_a_colleague_displaces_neither_a_document_nor_its_results(team):
    hers = team("ana").run(write("hers/a.txt", TEXT), "first", corpus="c")
    with pytest.raises(wsddb.InputError, match="another text of that name, which is ana's"):
        run_texts(team("ben"), None, "c", **{"b": "A cat.", "hers/a.txt": "A dog."})
    his = team("ben").run(wsddb.Document("hers/a.txt", TEXT, {"year": "1851"}), corpus="c")
    said = team.said()
    assert "Their owners' results come first" in said
    assert "keep their own metadata: 1" in said
    assert [each.metadata for each in team("ben").documents()] == ["{}"]
    assert counted(team("ben")) == {"hers/a.txt": hers.id}
    team("ana").adopt(his)
    assert counted(team("ana")) == {"hers/a.txt": his.id}


def test_new_takes_only_what_is_new_or_changed(db):
    write("in/a.txt", "A dog."), write("in/b.txt", "A cat.")
    db.run("in", "first", corpus="c")
    write("in/b.txt", "A river."), write("in/c.txt", "A loan.")
    run = db.run("in", corpus="c", only_new=True)
    assert [word.text for word in db.words(run)] == ["river", "loan"]
    assert db.run("in", corpus="c", only_new=True).documents == 0
    assert [db.run("in", "lesk", corpus="c", only_new=True).documents for _ in range(2)] == [3, 0]
    assert counts(db).total() == 3


def test_new_does_a_document_whose_results_are_superseded(db):
    """Neither method is the corpus's, so the latest counts."""
    for method in ("first", "graph"):
        run_texts(db, method, a=TEXT)
    assert db.run(wsddb.Document("a", TEXT), "first", only_new=True).documents == 1
    assert counts(db) == FIRST


def test_new_does_a_document_whose_results_are_by_older_models(db, url):
    run_texts(db, "first", "c", a=TEXT)
    execute(url, "UPDATE models SET digest = 'newer' WHERE kind = 'glosses'")  # only lesk's
    assert db.run(wsddb.Document("a", TEXT), corpus="c", only_new=True).documents == 0
    execute(url, "UPDATE models SET digest = 'newer' WHERE kind = 'tagger'")
    run = db.run(wsddb.Document("a", TEXT), corpus="c", only_new=True)
    assert counted(db) == {"a": run.id}
    assert json.loads(run.versions)["models"]["tagger"] == "newer"


def test_new_copies_a_colleagues_results_and_so_outlasts_them(team, no_analysis):
    his = run_texts(team("ben"), "first", "c", a=TEXT)
    team("ben").correct("a", "bank", "2")
    before = list(team("ben").words(his))
    no_analysis()
    hers = team("ana").run(wsddb.Document("a", TEXT), corpus="c", only_new=True)
    team("ben").delete_run(his)
    assert list(team("ana").words(hers)) == before
    assert counts(team("ana")) == {"see.v.01": 1, "river.n.01": 1, "bank.n.02": 1}


def test_a_search_in_one_corpus_does_not_depend_on_another(db):
    """Here "saw" stands for "found": a lemma, and a form of another."""
    run_texts(db, corpus="a", a="We saw a dog.")
    before = list(db.senses("saw", wsddb.Scope(corpus="a")))
    run_texts(db, corpus="b", b="He has a saw.")
    assert counts(db, corpus="b")["saw.n.01"] == 1
    assert list(db.senses("saw", wsddb.Scope(corpus="a"))) == before
    assert [each.sense for each in before] == ["see.v.01"]
