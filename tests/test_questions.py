import csv
import io
import json
from math import log, log2
from pathlib import Path

import pytest
import tiny
from conftest import command, rows, run_texts

import wsddb
from wsddb import Document, Scope


def stock(db):
    documents = [
        Document("a", "The bank gave a loan. The depository has a dog.", {"author": "Ann"}),
        Document("b", "We saw the bank by the river. We saw a cat and Lassie.", {"author": "Bo"}),
        Document("c", "The bank has money.", {"author": "Ann"}),
    ]
    db.run(documents, "first", corpus="shelf")
    db.adopt(db.run(documents, "lesk", corpus="shelf"))
    return db


def test_senses_are_counted_in_the_adopted_run(shared):
    assert [each[:5] for each in shared.senses("banks")] == [
        (None, "bank.n.02", 2, 0.6667, 2),
        (None, "bank.n.01", 1, 0.3333, 1),
    ]
    assert [each[1:3] for each in shared.senses("bank", Scope(run=1))] == [("bank.n.01", 3)]
    assert rows(
        shared, "SELECT run_id, count(*) FROM current_senses WHERE lemma = 'bank' GROUP BY 1"
    ) == [(2, 3)]


def test_a_changed_document_replaces_the_old_but_a_run_on_targets_does_not(db):
    stock(db)
    run_texts(
        db,
        wsddb.First(targets=["dog"]),
        "shelf",
        a="The bank gave a loan. The depository has a dog.",
    )
    run_texts(db, "lesk", "shelf", c="A cat.")
    assert [each[:3] for each in db.senses("bank", by="document")] == [
        ("a", "bank.n.02", 1),
        ("b", "bank.n.01", 1),
    ]


def test_counts_are_grouped_and_filtered_by_metadata(shared):
    assert [each[:4] for each in shared.senses("bank", by="Author")] == [
        ("Ann", "bank.n.02", 2, 1),
        ("Bo", "bank.n.01", 1, 1),
    ]
    assert [each[1:3] for each in shared.senses("bank", Scope(where={"author": "Bo"}))] == [
        ("bank.n.01", 1)
    ]
    with pytest.raises(
        wsddb.InputError, match=r"the metadata or section 'year' \(there is: author\)"
    ):
        shared.senses("bank", by="year")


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
def test_concordances(shared, name, options, expected):
    assert " ".join(line.text for line in shared.find(name, **options)) == expected


def test_a_concordance_line_has_its_context(shared):
    assert [line[:9] for line in shared.find("river")] == [
        ("b", 23, "We saw the bank by the ", "river", ".", "river.n.01", None, "shelf", 2)
    ]


def test_an_ambiguous_word_must_be_narrowed_to_find_its_kinds(shared):
    with pytest.raises(wsddb.InputError, match=r"'bank' has 3 senses.*bank\.n\.01"):
        shared.find("bank", kinds=True)


def test_lookup(shared):
    assert [(each.sense, each.synset, each.synonyms) for each in shared.lookup("bank")] == [
        ("bank.n.01", "bank.n.01", ""),
        ("bank.n.02", "depository.n.01", "depository"),
        ("bank.v.01", "bank.v.01", ""),
    ]
    assert [each.sense for each in shared.lookup("Hot dog")] == ["hot_dog.n.01"]
    assert [each.sense_key for each in shared.lookup("verdant.s.01")] == [
        tiny.key("verdant", "verdant")
    ]


def test_keyness(shared):
    # Ann has the depository 3 times in her 14 tokens, and Bo never in his 13.
    ann, bo = (Scope(where={"author": name}) for name in ("Ann", "Bo"))
    top = next(iter(shared.keyness(ann, bo)))
    assert top[:5] == (
        "depository.n.01",
        3,
        0,
        round(log2(6 * 13 / 14), 2),
        round(6 * log(27 / 14), 2),
    )
    marked = shared.keyness(Scope(document="b"), Scope(document="c"), supersenses=True)
    assert {each.concept for each in marked} == {"noun.animal", "noun.object", "verb.perception"}


def test_where_two_runs_disagree(db):
    stock(db)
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


ONLY_READS = "attempt to write a readonly database"
ONLY_QUERIES = "syntax error at or near"  # PostgreSQL is given the query as a cursor's


@pytest.mark.parametrize(
    ("query", "by_sqlite", "by_postgresql"),
    [
        ("DELETE FROM runs", ONLY_READS, f'{ONLY_QUERIES} "DELETE"'),
        ("WITH x AS (SELECT 1) DELETE FROM runs", ONLY_READS, f'{ONLY_QUERIES} "DELETE"'),
        ("WITH x AS (DELETE FROM runs RETURNING id) SELECT * FROM x", None, "data-modifying"),
        ("SELECT 1; COMMIT; DELETE FROM runs", "one statement at a time", "multiple commands"),
        ("DROP VIEW best_senses", ONLY_READS, f'{ONLY_QUERIES} "DROP"'),
        ("CREATE TABLE mine AS SELECT 1", ONLY_READS, f'{ONLY_QUERIES} "CREATE"'),
        ("PRAGMA query_only = OFF", "not authorized", None),
        ("ATTACH 'other.db' AS other", "not authorized", None),
        ("VACUUM INTO 'other.db'", "within a transaction", None),
        ("SELECT set_config('transaction_read_only', 'off', true)", None, "before any query"),
        ("SELECT setval('runs_id_seq', 1)", None, "in a read-only transaction"),
    ],
)
def test_sql_cannot_change_anything(shared, shared_url, query, by_sqlite, by_postgresql):
    """None stands for a query that is not that database's SQL at all."""
    refusal = by_postgresql if shared_url.startswith("postgresql:") else by_sqlite
    with pytest.raises(wsddb.DatabaseError, match=refusal or "syntax error|no such function"):
        list(shared.sql(query))
    assert list(Path().iterdir()) == []
    assert len(list(shared.runs())) == 2


def test_sql_takes_a_query_as_typed(shared, shared_url):
    query = (
        "SELECT count(*) AS n, sum(tag_count) AS n, ':x' AS y FROM senses WHERE "
        "sense_key LIKE 'bank%1:%';"
    )
    assert json.loads(command("sql", query, "-f", "jsonl", db=shared_url).stdout) == {
        "n": 2,
        "n_2": 0,
        "y": ":x",
    }
    listing = shared.sql("SELECT 1")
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
        "collocates bank --min-count 1",
        "keyness author=Ann author=Bo",
        "diff 1 2",
        "review",
        "explain bank --run 2",
        "list runs",
        "list documents",
        "list corpora",
        "list data",
    ],
)
def test_every_listing_has_the_same_formats(shared, shared_url, arguments):
    table, as_csv, jsonl = (
        command(*arguments.split(), "-f", each, db=shared_url).stdout
        for each in ("table", "csv", "jsonl")
    )
    records = [json.loads(line) for line in jsonl.splitlines()]
    assert [list(each) for each in records] == [
        list(each) for each in csv.DictReader(io.StringIO(as_csv))
    ]
    assert 0 < len(records) < len(table.splitlines())


def test_users_text_stays_text_in_a_spreadsheet_and_a_terminal(db, url):
    stock(db)
    name = "=HYPERLINK(1)\x1b[2J\x9b\u202e"
    db.run(Document(name, "+1 \x1b]0;title\x07 the leaf"), "first")
    table, as_csv, jsonl = (
        command("find", "leaf", "-f", each, db=url).stdout for each in ("table", "csv", "jsonl")
    )
    assert not set("\x1b\x07\x9b\u202e") & set(table + as_csv + jsonl)
    (row,) = csv.DictReader(io.StringIO(as_csv))
    assert row["document"].startswith("'=HYPERLINK")
    assert json.loads(jsonl)["document"] == name
