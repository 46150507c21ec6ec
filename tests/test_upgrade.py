"""A database of release 0.1.0, made of that release's migrations and of rows that it wrote."""

import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import first_release
import numpy as np
import postgres
import pytest
from alembic import command as alembic
from alembic.config import Config
from conftest import KINDS, Team, command, counts, execute, rows, write
from sqlalchemy import inspect, text
from sqlalchemy.exc import DBAPIError

import wsddb
from wsddb.db import dialects, schema
from wsddb.db.store import Address, Store

OLD = json.loads(first_release.RECORD.read_text())
ROOT = Path(__file__).parent.parent
BOOLEANS = {"all_words", "english", "superseded", "disputed"}
GRANTS = [
    "GRANT SELECT ON ALL TABLES IN SCHEMA public TO ana, ben, rita",
    "GRANT INSERT (corpus_id, owner, method, parameters, versions, all_words) ON runs TO ana, ben",
    "GRANT DELETE ON corpora, texts, documents, runs, corrections TO ana, ben",
]


def bare_arrays(database):
    for model, name, file in database.execute("SELECT model, name, data FROM model_arrays"):
        array = np.load(io.BytesIO(file))
        yield model, name, array.dtype.str, json.dumps(array.shape), array.tobytes()


def restore(url, lexicon):
    """The lexicon is stored now as it was then, and the models hold the same arrays."""
    store = Store(Address.parse(url))
    with closing(store), closing(sqlite3.connect(lexicon)) as tiny, store.changing_schema() as new:
        config = Config(attributes={"connection": new})
        config.set_main_option("script_location", str(ROOT / "migrations"))
        alembic.upgrade(config, "0003")
        present = inspect(new).get_table_names()
        for table in (each for each in schema.metadata.sorted_tables if each.name in present):
            if recorded := OLD.get(table.name):
                columns, found = ", ".join(recorded["columns"]), recorded["rows"]
            elif table.name == "model_arrays":
                columns, found = "model, name, dtype, shape, data", bare_arrays(tiny)
            else:
                columns = ", ".join(each["name"] for each in inspect(new).get_columns(table.name))
                found = tiny.execute(f"SELECT {columns} FROM {table.name}")
            dialects.insert_rows(new, table, columns, found)
        for name, highest in OLD["sqlite_sequence"]["rows"]:
            new.execute(
                text(
                    "UPDATE sqlite_sequence SET seq = :highest WHERE name = :name"
                    if store.file
                    else "SELECT setval(pg_get_serial_sequence(:name, 'id'), :highest)"
                ),
                {"name": name, "highest": highest},
            )
        new.exec_driver_sql("CREATE VIEW mine AS SELECT * FROM best_senses WHERE lemma = 'bank'")
        for statement in ["CREATE VIEW broken AS SELECT * FROM gone"] if store.file else GRANTS:
            new.exec_driver_sql(statement)
    if store.file:
        with closing(sqlite3.connect(url)) as old:  # as the release left its files
            old.executescript("PRAGMA auto_vacuum = NONE; VACUUM")


@pytest.fixture(scope="module", params=KINDS)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def upgraded(kind, request, tiny_sqlite, tmp_path_factory):
    if kind == "sqlite":
        url = str(tmp_path_factory.mktemp("upgraded") / "old.db")
    else:
        url = request.getfixturevalue("server").new_database()
    restore(url, tiny_sqlite)
    with wsddb.open(url) as db:
        with pytest.raises(wsddb.DatabaseError, match=r"older schema.*must upgrade"):
            list(db.runs())
        assert db.load("/no/such/folder")
    return url


@pytest.fixture
def team(kind, upgraded, request, monkeypatch):
    if kind == "sqlite":
        url = str(Path(shutil.copy(upgraded, "copy.db")).resolve())
    else:
        url = request.getfixturevalue("server").new_database(upgraded)
    with closing(Team(url, monkeypatch)) as made:
        yield made


def same_rows(db, name, without=()):
    columns, old = OLD[name]["columns"], OLD[name]["rows"]
    kept = [at for at, each in enumerate(columns) if each not in without]

    def plain(row):
        """The two databases give times and booleans differently."""
        return [
            bool(value) if columns[at] in BOOLEANS and value is not None else value
            for at, given in zip(kept, row, strict=True)
            for value in [str(given)[:19] if columns[at].endswith("_at") else given]
        ]

    new = db.sql(f"SELECT {', '.join(columns[at] for at in kept)} FROM {name}")
    expected = sorted((plain([row[at] for at in kept]) for row in old), key=repr)
    assert sorted(map(plain, new), key=repr) == expected, name
    return len(expected)


def test_every_row_and_every_answer_is_intact(team):
    db = team("rita")
    for name in [*first_release.TABLES[1:], *first_release.VIEWS]:
        assert same_rows(db, name, without=["fingerprint"])
    assert first_release.searches(db, uncorrected=True) == OLD["searches"]
    assert counts(db) == dict(
        rows(db, "SELECT sense, count(*) FROM best_senses WHERE sense IS NOT NULL GROUP BY 1")
    )
    assert rows(db, "SELECT count(*) FROM mine WHERE corrected_by IS NOT NULL") == [(2,)]
    assert [run.status for run in db.runs()].count("unfinished") == 1
    assert [(each.name, each.method) for each in db.corpora()] == [
        ("ana", "compact"),
        ("ben", "compact"),
        ("books", "ranker"),
        ("deep", "compact"),
    ]


def test_what_is_filled_in_is_what_this_release_would_store(team, tiny_sqlite):
    db = team("ana")
    with wsddb.open(tiny_sqlite) as fresh:
        for query in ("SELECT id, name FROM senses ORDER BY 1", "SELECT * FROM models ORDER BY 1"):
            assert rows(db, query) == rows(fresh, query)
    first_release.write_files()
    again = db.run("in", corpus="books")
    for query in (
        """SELECT document, start_char, position, tokens, sense FROM sense_assignments
           WHERE run_id = {} ORDER BY 1, 2""",
        """SELECT document_id, sense_id, count, doubt FROM sense_counts
           JOIN results r ON r.id = result_id WHERE run_id = {} ORDER BY 1, 2""",
        """SELECT start_char, precedence, sentence, position, lemma, sense_id, reason FROM decisions
           JOIN results r ON r.id = result_id WHERE run_id = {} ORDER BY 1, 2""",
    ):
        # The tiny ranker is trained afresh, so a confidence may round to the next thousandth.
        expected = [pytest.approx(row, abs=0.0011) for row in rows(db, query.format(again.id))]
        assert rows(db, query.format(4)) == expected != []
    places = "SELECT position, tokens FROM best_senses WHERE document = 'deep' AND lemma = 'plant'"
    assert rows(db, places) == [(13, 13)]
    assert rows(db, "SELECT position FROM corrections ORDER BY id") == [(2,), (13,), (2,), (2,)]
    assert again.id == dict(OLD["sqlite_sequence"]["rows"])["runs"] + 1


def test_work_goes_on_where_it_was_left(team):
    first_release.write_files()
    write("in/t.csv", "id,text,year\n4,The bank has a cat.,1900\n")
    run = team("ana").run(Path("in").resolve(), corpus="books", only_new=True)
    assert "0 new, 0 changed, 2 unchanged, 1 no longer in their files" in team.said()
    assert counts(team("ana"), corpus="books", document="in/a.txt") == counts(
        team("ana"), run=run.id, document="in/a.txt"
    )
    with pytest.raises(wsddb.InputError, match="began with another version") as refused:
        team("ben").resume()
    assert "--new" in refused.value.advice
    team("ben").run(wsddb.Document("his", "A bank."), corpus="books", only_new=True)
    assert [each.text for each in team("ben").find("bank", wsddb.Scope(document="his"))] == ["bank"]
    sheet = [{**row, "correction": "none"} for row in OLD["sheet"]]
    assert team("ben").correct_from(sheet) == 3
    assert counts(team("ben"), document="in/t.csv") == {}
    team("ana").delete_document("notes")
    assert rows(team("ana"), "SELECT count(*) FROM corrections WHERE owner = 'ana'") == [(2,)]


def test_a_run_of_a_method_that_is_gone_can_still_be_read(team):
    db = team("ana")
    (run,) = db.runs("deep")
    assert "loan.n.01" in command("report", run.id, db=team.url).stdout
    assert "loan.n.01" in "".join(db.export("html", run))
    assert counts(db, run=run.id, min_confidence=0.01) == counts(db, corpus="deep")
    explained = db.explain("bank", wsddb.Scope(run=run.id))
    assert (explained.method, {each.evidence for each in explained.candidates}) == ("neural", {""})
    assert "saw" in [each.text for each in db.diff(run, 3, abstentions=True)]
    db.correct("deep", "loan", "ok")
    assert next(iter(db.evaluate(run=run, corpus="deep").accuracy))[2:4] == (1, 100)
    with pytest.raises(wsddb.InputError, match="no method 'neural'"):
        db.adopt(run)


def test_deleting_cascades_and_shrinks_the_file(kind, team):
    db = team("keeper")
    for corpus in list(db.corpora()):
        db.delete_corpus(corpus.name)
    for table in schema.OWNED:
        assert rows(db, f"SELECT count(*) FROM {table.name}") == [(0,)]
    if kind == "sqlite":
        with closing(sqlite3.connect(team.url)) as file:
            assert file.execute("PRAGMA freelist_count").fetchall() == [(0,)]


@pytest.mark.parametrize("kind", ["postgresql"], indirect=True)
def test_access_is_renewed_as_it_now_should_be(team):
    with pytest.raises(DBAPIError, match="permission denied for table corrections"):
        execute(postgres.as_role(team.url, "ana"), "DELETE FROM corrections")
    with pytest.raises(wsddb.DatabaseError, match="may not do that"):
        team("rita").correct("deep", "loan", "none")
