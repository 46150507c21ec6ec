import csv
import io
import json
from math import log
from pathlib import Path

import pytest
import tiny
from conftest import command, rows, run_texts

import wsddb
from wsddb import Document, Scope


@pytest.fixture
def db(db):
    documents = [
        Document("a", "The bank gave a loan. The depository has a dog.", {"author": "Ann"}),
        Document("b", "We saw the bank by the river. We saw a cat and Lassie.", {"author": "Bo"}),
        Document("c", "The bank has money.", {"author": "Ann"}),
    ]
    db.run(documents, "first", corpus="shelf")
    db.run(documents, "lesk", corpus="shelf")
    return db


def test_senses_are_counted_in_each_documents_latest_run(db):
    assert [each[:5] for each in db.senses("banks")] == [
        (None, "bank.n.02", 2, 0.6667, 2),
        (None, "bank.n.01", 1, 0.3333, 1),
    ]
    assert [each[1:3] for each in db.senses("bank", Scope(run=1))] == [("bank.n.01", 3)]
    assert rows(
        db, "SELECT run_id, count(*) FROM current_senses WHERE lemma = 'bank' GROUP BY 1"
    ) == [(2, 3)]


def test_a_changed_document_replaces_the_old_but_a_run_on_targets_does_not(db):
    run_texts(
        db,
        wsddb.First(targets=["dog"]),
        "shelf",
        a="The bank gave a loan. The depository has a dog.",
    )
    run_texts(db, "first", "shelf", c="A cat.")
    assert [each[:3] for each in db.senses("bank", by="document")] == [
        ("a", "bank.n.02", 1),
        ("b", "bank.n.01", 1),
    ]


def test_counts_are_grouped_and_filtered_by_metadata(db):
    assert [each[:4] for each in db.senses("bank", by="Author")] == [
        ("Ann", "bank.n.02", 2, 1),
        ("Bo", "bank.n.01", 1, 1),
    ]
    assert [each[1:3] for each in db.senses("bank", Scope(where={"author": "Bo"}))] == [
        ("bank.n.01", 1)
    ]
    with pytest.raises(wsddb.InputError, match=r"the metadata 'year' \(there is: author\)"):
        db.senses("bank", by="year")


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("bank.n.02", {}, "bank bank"),
        ("bank%1:03:00::", {}, "bank bank"),
        ("Bank.n.2", {"synonyms": True}, "bank depository bank"),
        (f"{tiny.offset('lender')}-n", {}, "bank depository bank"),
        ("animal.n.01", {}, ""),
        ("animal", {"kinds": True}, "dog cat Lassie"),
        ("organism.n.01", {"kinds": True, "limit": 2}, "dog cat"),
        ("noun.possession", {}, "loan money"),
    ],
)
def test_concordances(db, name, options, expected):
    assert " ".join(line.text for line in db.find(name, **options)) == expected


def test_a_concordance_line_has_its_context(db):
    assert list(db.find("river")) == [
        ("b", 23, "We saw the bank by the ", "river", ".", "river.n.01", None, "shelf", 2)
    ]


def test_an_ambiguous_word_must_be_narrowed_to_find_its_kinds(db):
    with pytest.raises(wsddb.InputError, match=r"'bank' has 3 senses.*bank\.n\.01"):
        db.find("bank", kinds=True)


def test_lookup(db):
    assert [(each.sense, each.synset, each.synonyms) for each in db.lookup("bank")] == [
        ("bank.n.01", "bank.n.01", ""),
        ("bank.n.02", "depository.n.01", "depository"),
        ("bank.v.01", "bank.v.01", ""),
    ]
    assert [each.sense for each in db.lookup("Hot dog")] == ["hot_dog.n.01"]
    assert [each.sense_key for each in db.lookup("verdant.s.01")] == [
        tiny.key("verdant", "verdant")
    ]


def test_keyness(db):
    # Ann has the depository in 3 of her 9 senses, and Bo in none of his 6.
    top = next(iter(db.keyness(Scope(where={"author": "Ann"}), Scope(where={"author": "Bo"}))))
    assert top[:5] == ("depository.n.01", 3, 0, 2, round(2 * 3 * log(3 / (3 * 9 / 15)), 2))
    marked = db.keyness(Scope(document="b"), Scope(document="c"), supersenses=True)
    assert {each.concept for each in marked} == {"noun.animal", "noun.object", "verb.perception"}


def test_where_two_runs_disagree(db):
    assert [each[:5] for each in db.diff(1, 2)] == [
        (name, 4, "bank", "bank.n.01", "bank.n.02") for name in "ac"
    ]
    graph = run_texts(db, "graph", "elsewhere", c="The bank has money.")
    assert list(db.diff(2, graph)) == []
    assert [(each.text, each.second) for each in db.diff(2, graph, abstentions=True)] == [
        ("has", None)
    ]
    with pytest.raises(wsddb.InputError, match="no text in common"):
        db.diff(1, run_texts(db, z="A dog."))


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM runs",
        "WITH gone AS (DELETE FROM runs RETURNING id) SELECT * FROM gone",
        "SELECT 1; COMMIT; DELETE FROM runs",
        "DROP VIEW best_senses",
        "CREATE TABLE mine AS SELECT 1",
        "PRAGMA query_only = OFF",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "SELECT set_config('transaction_read_only', 'off', true)",
        "SELECT setval('runs_id_seq', 1)",
    ],
)
def test_sql_cannot_change_anything(db, query):
    with pytest.raises(wsddb.DatabaseError):
        list(db.sql(query))
    assert list(Path().iterdir()) == []
    assert run_texts(db, a="A dog.").id == 3
    assert len(list(db.runs())) == 3


def test_sql_takes_a_query_as_typed(db, url):
    query = (
        "SELECT count(*) AS n, sum(tag_count) AS n, ':x' AS y FROM senses WHERE "
        "sense_key LIKE 'bank%1:%';"
    )
    assert json.loads(command("sql", query, "-f", "jsonl", db=url).stdout) == {
        "n": 2,
        "n_2": 0,
        "y": ":x",
    }
    listing = db.sql("SELECT 1")
    assert list(listing) == list(listing) == [(1,)]


@pytest.mark.parametrize(
    "condition",
    [
        "lemma = 'bank'",
        "sense_key = 'x'",
        "synset = 'x'",
        "supersense = 'x'",
        "run_id = 1",
        "document = 'a'",
    ],
)
def test_the_views_common_filters_use_indexes(make_database, condition):
    with wsddb.open(make_database("sqlite", "tiny")) as db:
        for view in ("sense_assignments", "current_senses"):
            plan = rows(db, f"EXPLAIN QUERY PLAN SELECT * FROM {view} WHERE {condition}")
            assert not [step for *_, step in plan if step.startswith("SCAN w")]


@pytest.mark.parametrize(
    "arguments",
    [
        "lookup bank",
        "senses bank --by author",
        "find bank",
        "keyness author=Ann author=Bo",
        "diff 1 2",
        "review",
        "explain bank",
        "list runs",
        "list documents",
        "list corpora",
        "list data",
    ],
)
def test_every_listing_has_the_same_formats(db, url, arguments):
    table, as_csv, jsonl = (
        command(*arguments.split(), "-f", each, db=url).stdout for each in ("table", "csv", "jsonl")
    )
    records = [json.loads(line) for line in jsonl.splitlines()]
    assert [list(each) for each in records] == [
        list(each) for each in csv.DictReader(io.StringIO(as_csv))
    ]
    assert 0 < len(records) < len(table.splitlines())


def test_users_text_stays_text_in_a_spreadsheet_and_a_terminal(db, url):
    name = "=HYPERLINK(1)\x1b[2J\x9b\u202e"
    db.run(Document(name, "+1 \x1b]0;title\x07 the leaf"), "first")
    table, as_csv, jsonl = (
        command("find", "leaf", "-f", each, db=url).stdout for each in ("table", "csv", "jsonl")
    )
    assert not set("\x1b\x07\x9b\u202e") & set(table + as_csv + jsonl)
    (row,) = csv.DictReader(io.StringIO(as_csv))
    assert row["document"].startswith("'=HYPERLINK")
    assert json.loads(jsonl)["document"] == name
