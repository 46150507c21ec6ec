"""Sums that a handle remembers must be those that a new handle finds."""

from conftest import run_texts

import wsddb
from wsddb import Document, Scope
from wsddb.db import searches

TEXT = "The bank gave Smith a loan. Smith saw a blorp and a dog. The blorp saw the bank and a cat."


def answers(db):
    return [
        list(listing)
        for scope in (Scope(), Scope(corpus="a"), Scope(uncorrected=True))
        for listing in (
            db.senses(None, scope, limit=4),
            db.collocates("see", scope, min_count=1),
            db.review_words(scope),
            db.keyness(scope, Scope(uncorrected=True), robust=False),
        )
    ]


def test_they_follow_runs_corrections_rules_and_deletions(db, url, monkeypatch):
    run_texts(db, "ranker", "a", one=TEXT)
    changes = (
        lambda: db.run(Document("two", TEXT), "ranker", corpus="b"),
        lambda: db.correct("one", 40, "dog.n.01", corpus="a"),
        lambda: db.correct("two", 4, "name", corpus="b"),
        lambda: db.rule("cat", "none", corpus="a"),
        lambda: db.run(Document("two", "A dog saw a dog."), "ranker", corpus="b"),
        lambda: db.delete_corpus("b"),
    )
    for change in changes:
        before = answers(db)
        change()
        with monkeypatch.context() as patch:
            patch.setattr(searches, "FEW_SENSES", 0)  # as if there were many collocates
            remembered = answers(db)
        with wsddb.open(url) as new:
            assert before != remembered == answers(new)
        # Without a limit, the counts come by another way.
        assert remembered[0] == list(db.senses())[:4]


def test_the_words_to_review_keep_to_the_chosen_sections(db):
    text = "A dog saw a dog. A cat saw a cat and a dog."
    sections = [wsddb.Section("chapter", "1", 0, 16), wsddb.Section("chapter", "2", 17, len(text))]
    db.run(Document("a", text, sections=sections), "first")
    listed = db.review_words(Scope(where=["chapter=1"]))
    assert {each.word: each.occurrences for each in listed} == {"dog": 2, "see": 1}


def test_the_least_confident_are_those_of_a_full_pass_as_they_get_decided(db, monkeypatch):
    monkeypatch.setattr("wsddb.db.doubts._REMEMBERED", 6)
    run_texts(db, "ranker", "a", one=TEXT)
    for n in range(5):
        first = list(db.review(limit=2))
        assert first == list(db.review(limit=99))[:2]
        db.correct_from(each._asdict() | {"correction": "ok"} for each in first)
        if n == 1:
            db.run(Document("two", "A plant saw the bank."), "ranker", corpus="b")
