"""Reaching a database: URLs, passwords, schemas, grants and forks."""

import multiprocessing
import os
import re
import socket
import sqlite3
from pathlib import Path

import psycopg
import pytest
from conftest import command, rows, run_texts
from postgres import PASSWORD, as_role

import wsddb

SECRET = "hunter2"
URLS = [
    "postgresql://ana:hunter2@127.0.0.1:{port}/lab",
    "postgresql://ana:" + "x" * 45 + "hunter2\\'@127.0.0.1:{port}/lab",
    "postgresql://ana:my hunter2@127.0.0.1:{port}/lab",
    "postgresql://ana:1/hunter2@127.0.0.1:{port}/lab",
    "postgresql://ana:%hunter2@127.0.0.1:{port}/lab",
    "postgresql://ana%3Ahunter2@127.0.0.1:{port}/lab",
    "postgresql://127.0.0.1:hunter2/lab",
    "postgresql://ana@127.0.0.1:{port}/lab&password=hunter2",
    "postgresql://ana@127.0.0.1:{port}/lab?sslmode=disable?password=hunter2",
    "postgresql://ana@127.0.0.1:{port}/lab?password=a&hunter2",
    "db=postgresql://ana:hunter2@127.0.0.1:{port}/lab",
    "tcp://ana:hunter2@127.0.0.1:{port}",
    "host=127.0.0.1 port={port} password='my hunter2'",
]
PLACES = [
    "URL",
    "--db URL list",
    "list URL",
    "list --db URL",
    "list --db=URL",
    "list --bd=URL",
    "list --corpus --db URL",
    "list --limit --db=URL",
    "copy URL",
    "copy new.db URL",
    "run URL",
    "run -t dog --corpus URL",
    "run -t dog --dask URL",
    "lookup URL",
    "load --db new.db --source URL",
]


@pytest.fixture
def closed_port():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield closed.getsockname()[1]


@pytest.mark.parametrize("place", PLACES)
def test_no_slip_shows_or_stores_a_password(place, make_database, closed_port, capfd, monkeypatch):
    monkeypatch.setenv("WSDDB_URL", make_database("sqlite", "tiny"))
    for template in URLS:
        given = template.format(port=closed_port)
        assert wsddb.cli.execute([each.replace("URL", given) for each in place.split()]) in {1, 2}
        shown = "".join(capfd.readouterr())
        assert shown
        assert SECRET not in re.sub(r"\W", "", shown), given  # also if wrapped, in a box
    assert list(wsddb.open().corpora()) == list(Path().iterdir()) == []


def test_pythons_errors_and_reprs_hold_no_password(make_database):
    given = f"postgresql://ana:{SECRET}@127.0.0.1/lab"
    db = wsddb.open(make_database("sqlite", "tiny"))
    for action in (db.run, db.lookup, db.correct_from, lambda url: db.run("a", url)):
        with pytest.raises(wsddb.WsddbError) as caught:
            action(given)
        assert SECRET not in repr([caught.value, vars(caught.value)])
    assert repr(wsddb.open(given)) == "<wsddb.Database postgresql://ana@127.0.0.1/lab>"


def test_urls_that_psql_takes(server, make_database, closed_port):
    name = make_database("postgresql", "tiny").rpartition("/")[2]
    login, folder = f"keeper:{PASSWORD}", str(server.folder)
    for given in [
        f"postgresql://{login}@127.0.0.1:{closed_port},127.0.0.1:{server.port}/{name}",
        f"postgres://{login}@/{name}?host={folder}&port={server.port}",
        f"postgresql+psycopg2://{login}@{folder.replace('/', '%2F')}:{server.port}/{name}",
        f"host={folder} port={server.port} dbname={name} user=keeper password={PASSWORD}",
    ]:
        with wsddb.open(given) as db:
            assert rows(db, "SELECT current_database()") == [(name,)]
            assert PASSWORD not in db.location


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("port=abc", "port is not a number"),
        ("port=99999", "invalid port number"),
        ("connect_timeout=soon", "connect_timeout"),
        ("colour=red", "malformed"),
    ],
)
def test_a_bad_option_gets_a_message(option, message, closed_port):
    url = f"postgresql://127.0.0.1:{closed_port}/lab?{option}"
    assert message in command("list", db=url, status=1).stderr


def test_an_old_sqlite_gets_a_message(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "needs 3.35 or later" in command("load", status=1).stderr


@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_a_handle_works_on_both_sides_of_a_fork(kind, db, url):
    def session():
        return kind == "postgresql" and rows(db, "SELECT pg_backend_pid()")

    def work():
        assert not parents or session() != parents
        run_texts(db, child="A cat.")
        first_done.set()
        assert closed.wait(60)
        run_texts(db, later="A bank.")
        os._exit(0)  # without the checkpoint of an orderly close

    forks = multiprocessing.get_context("fork")
    first_done, closed = forks.Event(), forks.Event()
    run_texts(db, before="A dog.")
    parents = session()
    list(db.runs())  # which leaves a connection in the pool
    child = forks.Process(target=work)
    child.start()
    assert first_done.wait(60)
    run_texts(db, parent="A river.")
    db.close()  # SQLite removes the log, unless it sees the child's lock
    closed.set()
    child.join()
    assert child.exitcode == 0
    assert [run.status for run in wsddb.open(url).runs()] == ["finished"] * 4


def psql(url, *statements):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = [connection.execute(each) for each in statements][-1]
        return cursor.description and cursor.fetchall()


@pytest.mark.parametrize("home", ["public", "keeper"])
def test_grant_is_enough_on_a_guarded_database_with_personal_schemas(
    make_database, tiny_sqlite, home
):
    url = make_database("postgresql")
    name, ana = url.rpartition("/")[2], as_role(url, "ana")
    psql(
        as_role(url, "postgres"),
        f"REVOKE ALL ON DATABASE {name} FROM PUBLIC",
        "REVOKE ALL ON SCHEMA public FROM PUBLIC",
        f"CREATE SCHEMA IF NOT EXISTS {home} AUTHORIZATION keeper",
        "CREATE SCHEMA AUTHORIZATION ana CREATE TABLE runs (mine integer)",
    )
    command("copy", url, db=tiny_sqlite)
    for _ in range(2):
        command("grant", "ana", "member", db=url)
    assert run_texts(wsddb.open(ana), a="A dog.").words == 1
    assert psql(ana, "SELECT synset FROM sense_assignments") == [("dog.n.01",)]
    assert psql(ana, "SHOW search_path")[0][0].count(home) == 1
    psql(ana, f"ALTER ROLE ana IN DATABASE {name} SET search_path = ana")
    assert len(list(wsddb.open(ana).runs())) == 1
    command("grant", "ana", "none", db=url)
    assert "permission denied" in command("list", db=ana, status=1).stderr


def test_what_only_the_databases_owner_can_grant_is_named(make_database, tiny_sqlite):
    url = make_database("postgresql")
    name, ben = url.rpartition("/")[2], as_role(url, "ben")
    psql(url, f"REVOKE TEMP ON DATABASE {name} FROM PUBLIC", "GRANT ALL ON SCHEMA public TO ben")
    command("copy", ben, db=tiny_sqlite)
    command("grant", "rita", "reader", db=ben)
    refusal = command("grant", "ana", "member", db=ben, status=1).stderr
    assert f"ask keeper, who owns the database, to run: GRANT CONNECT, TEMP ON DATABASE {name}" in (
        refusal
    )
