"""Every long wait says what it is for, and Ctrl-C ends it."""

import pkgutil
import signal
import socket
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import nltk.data
import pytest
from conftest import rows, run_texts
from filelock import FileLock

import wsddb
from wsddb import progress
from wsddb.db import dialects
from wsddb.db.store import Address, Store
from wsddb.load import sources
from wsddb.runs.workers import task_progress, workers


class Listener(wsddb.Progress):
    def __init__(self):
        self.notes, self._heard = [], threading.Event()

    def note(self, message):
        self.notes.append(message)
        self._heard.set()

    def first(self):
        assert self._heard.wait(60)
        return self.notes[0]


@pytest.fixture
def listener(monkeypatch):
    monkeypatch.setattr(progress, "_LOOK_SECONDS", 0.05)
    return Listener()


@pytest.fixture
def background():
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit


@contextmanager
def locked(url):
    """Nobody else can add a run meanwhile."""
    with Store(Address.parse(url)).writing() as connection:
        if not dialects.is_sqlite(connection):
            connection.exec_driver_sql("LOCK runs IN EXCLUSIVE MODE")
        yield


def interrupted(*arguments, skipping=None):
    """What the command says as it waits, and what it says after Ctrl-C.

    `skipping` names an earlier wait, which only a busy machine makes long enough to be told.
    """
    with subprocess.Popen(["wsddb", *arguments], stderr=subprocess.PIPE, text=True) as process:
        try:
            said = process.stderr.readline()
            while skipping and skipping in said:
                said = process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()
        return said, process.stderr.read()


def test_ctrl_c_ends_the_wait_for_a_lock(kind, url, db):
    with locked(url):
        said, afterwards = interrupted("run", "-t", "A dog.", "--db", url)
    assert ("another program" if kind == "sqlite" else "held by keeper (server process") in said
    assert (afterwards, list(db.runs())) == ("", [])


def test_work_goes_on_when_the_lock_is_free(url, listener, background):
    with wsddb.open(url, progress=listener) as db:
        with locked(url):
            run = background(run_texts, db, a="A dog.")
            assert listener.first().startswith("Waiting for")
        assert run.result().words == 1


def test_a_reader_waits_for_a_file_that_is_locked_outright(make_database, listener, background):
    url = make_database("sqlite", "tiny")
    with closing(sqlite3.connect(url, isolation_level=None)) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        found = background(wsddb.open(url, progress=listener).lookup, "dog")
        assert "another program to unlock" in listener.first()
    assert [each.sense for each in found.result()] == ["dog.n.01"]


def test_a_lock_is_named_and_holds_up_only_its_own_key(make_database, listener, background):
    store = Store(Address.parse(make_database("postgresql", "tiny")))

    def take(key):
        with Store(store.address, listener).writing() as connection:
            dialects.lock(connection, dialects.SCHEMA_LOCK, key, what=f"corpus {key}")

    with store.writing() as connection:
        dialects.lock(connection, dialects.SCHEMA_LOCK, 1)
        background(take, 2).result(60)
        listener.__init__()
        blocked = background(take, 1)
        assert "Waiting for corpus 1, held by keeper" in listener.first()
    blocked.result()


@pytest.mark.parametrize("kind", ["postgresql"])
@pytest.mark.parametrize("step", ["runs.add_results", "decisions.carry_out_corrections"])
def test_a_suspended_run_holds_up_no_other_corpus(team, step, monkeypatch, background):
    """It stops in mid-transaction: as it files its documents, or as it stores their words."""
    stopped, may_go_on, target = threading.Event(), threading.Event(), f"wsddb.db.{step}"
    usual = pkgutil.resolve_name(target)

    def suspended(*arguments, **options):
        usual(*arguments, **options)
        if not stopped.is_set():
            stopped.set()
            assert may_go_on.wait(60)

    monkeypatch.setattr(target, suspended)
    hers = background(run_texts, team("ana"), corpus="hers", a="A dog.")
    assert stopped.wait(60)
    try:
        run_texts(team("ben"), corpus="his", b="A cat.")
        team("ben").correct("b", "cat", "none")
        team("ben").delete_corpus("his")
        assert not hers.done()
    finally:
        may_go_on.set()
    assert hers.result().words == 1


def test_a_row_lock_is_a_wait(make_database, listener, background):
    url = make_database("postgresql", "tiny")
    run = run_texts(wsddb.open(url), a="A dog.")
    with wsddb.open(url, progress=listener) as db:
        rows(db, "SELECT 1")
        listener.__init__()
        with Store(Address.parse(url)).writing() as connection:
            connection.exec_driver_sql("SELECT * FROM runs FOR UPDATE")
            deleted = background(db.delete_run, run)
            assert "held by keeper" in listener.first()
        deleted.result()


def test_slow_work_is_not_a_wait(make_database, listener):
    with wsddb.open(make_database("postgresql", "tiny"), progress=listener) as db:
        rows(db, "SELECT pg_sleep(0.4)")
    assert not [each for each in listener.notes if "held by" in each]


@pytest.mark.parametrize("option", ["--db=postgresql://127.0.0.1:{}/lab", "--dask=127.0.0.1:{}"])
def test_a_server_that_does_not_answer(option):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]
        said, afterwards = interrupted("run", "-t", "A dog.", option.format(port))
    assert f"127.0.0.1:{port}" in said
    assert "to answer" in said
    assert afterwards == ""


def test_another_fetch_of_the_corpora(tmp_path, tiny_source, monkeypatch, listener, background):
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(sources, "data_folder", lambda: tmp_path)
    with FileLock(tmp_path / "nltk_data" / "fetch.lock"):
        found = background(sources.get_corpora, "conda", listener)
        assert "fetching the corpora" in listener.first()
        (tmp_path / "nltk_data" / "corpora").symlink_to(f"{tiny_source}/corpora")
    assert set(found.result()) == set(sources.NEEDED)


def cluster(size):
    return pytest.importorskip("distributed").LocalCluster(
        n_workers=size,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    )


def test_a_cluster_without_workers(make_database):
    url = make_database("sqlite", "tiny")
    with cluster(0) as empty:
        arguments = ("run", "-t", "A dog.", "--db", url, "--dask", empty.scheduler_address)
        said, afterwards = interrupted(*arguments, skipping="to answer")
    assert "Waiting for a worker to join" in said
    assert "Traceback" not in afterwards


def write_in_a_worker(url):
    with Store(Address.parse(url), task_progress()).writing():
        return "written"


def test_a_local_workers_wait_reaches_the_caller(make_database):
    url, listener = make_database("sqlite", "tiny"), Listener()
    with workers(2, None, listener) as pool:
        with locked(url):
            task = pool.executor.submit(write_in_a_worker, url)
            assert "another program to unlock" in listener.first()
        assert task.result() == "written"


def test_a_dask_workers_wait_reaches_the_caller(make_database):
    url, listener = make_database("sqlite", "tiny"), Listener()
    with cluster(1) as one, workers(1, one.scheduler_address, listener) as pool:
        with locked(url):
            task = pool.executor.submit(write_in_a_worker, url)
            assert "another program to unlock" in listener.first()
        assert task.result() == "written"


def test_workers_are_deaf_to_ctrl_c_from_their_start_and_leave_no_thread():
    earlier = set(threading.enumerate())
    with workers(2, None) as pool:
        blocked = pool.executor.submit(signal.pthread_sigmask, signal.SIG_BLOCK, []).result()
    assert signal.SIGINT in blocked
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
    assert "QueueFeederThread" not in {each.name for each in set(threading.enumerate()) - earlier}
