"""Many processes at once, and runs that are cut short."""

import multiprocessing
import os
import random
import resource
import signal
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor

import pytest
from conftest import command, rows, write

import wsddb
from wsddb.db import runs, schema
from wsddb.db.store import Address, Store

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    ["wsddb.runs.work", "wsddb.methods.ranker.scorer", "psycopg", "pytest"]
)
SENTENCES = [
    "The bank gave a loan.",
    "We saw the river and the bank.",
    "The plant has green leaves.",
    "He has a hot dog.",
]
STORED = (
    "SELECT document, start_char, sense_key, sentence_number FROM sense_assignments "
    "WHERE run_id = {} ORDER BY 1, 2"
)
BROKEN = """SELECT count(*) FROM results r
    WHERE coalesce(word_count, 0) <> (SELECT count(*) FROM words w WHERE w.result_id = r.id)"""


def documents(count=24, sentences=40):
    chance = random.Random(0)
    return [
        wsddb.Document(f"d{n:02}", " ".join(chance.choices(SENTENCES, k=sentences)))
        for n in range(count)
    ]


def stored(db, run):
    return rows(db, STORED.format(run.id))


def run_in_small_steps(url, progress=None, started=None):
    # A commit for each document, so that there is a middle to stop in.
    wsddb.Ranker.part_characters = max(len(each.text) for each in documents())
    with wsddb.open(url, progress=progress or wsddb.Progress()) as db:
        db.disambiguate("dog", "ranker")
        if started:
            started.set()
        return db.run(documents(), "ranker", corpus="shared")


class Midway(wsddb.Progress):
    """Does something once, after the first documents are stored."""

    def __init__(self, action):
        self.actions = [action]

    def step(self, description, done=0, total=None):
        if description == "Disambiguating" and done and self.actions:
            self.actions.pop()()


@pytest.fixture(autouse=True)
def _restore_task_size(monkeypatch):
    monkeypatch.setattr(wsddb.Ranker, "part_characters", wsddb.Ranker.part_characters)


def load(url, source):
    with wsddb.open(url) as db:
        return db.load(source)


def test_simultaneous_loads_load_once(kind, make_database, tiny_source):
    url = make_database(kind)
    with ProcessPoolExecutor(4, PROCESSES) as pool:
        assert sorted(pool.map(load, [url] * 4, [tiny_source] * 4)) == [False, False, False, True]
    assert rows(wsddb.open(url), "SELECT count(*) FROM datasets") == [(3,)]


def same_senses(one, other, text):
    return all(
        one.disambiguate(text, method, top=2) == other.disambiguate(text, method, top=2)
        for method in ("ranker", "graph", "lesk")
    )


@pytest.mark.parametrize(
    "data", ["tiny", pytest.param("real", marks=[pytest.mark.real, pytest.mark.slow])]
)
def test_a_load_on_postgresql_matches_one_on_sqlite(make_database, tiny_source, data):
    """The other tests' PostgreSQL databases are copies."""
    with (
        wsddb.open(make_database("postgresql")) as server,
        wsddb.open(make_database("sqlite", data)) as file,
    ):
        server.load(tiny_source if data == "tiny" else None)
        for table in schema.metadata.tables:
            count = f"SELECT count(*) FROM {table}"
            assert rows(server, count) == rows(file, count), table
        assert same_senses(server, file, documents(1)[0].text)


def writer(url, seed):
    wsddb.Ranker.part_characters = 2000
    with wsddb.open(url) as db:
        for _ in range(3):
            shuffled = random.Random(seed).sample(documents(), 24)
            db.run(shuffled, "ranker", corpus="shared")
        db.correct(
            "d00",
            next(iter(db.find("bank", wsddb.Scope(document="d00")))).start,
            "1",
            note=str(seed),
        )


def reader(url):
    with wsddb.open(url) as db:
        for _ in range(3000):
            assert rows(db, BROKEN) == [(0,)]
            if len(list(db.corrections())) == 8:
                return sum(each.occurrences for each in db.senses())
            time.sleep(0.05)
    raise TimeoutError


@pytest.mark.slow
def test_eight_writers_and_four_readers(db, url):
    with ProcessPoolExecutor(12, PROCESSES) as pool:
        readers = [pool.submit(reader, url) for _ in range(4)]
        list(pool.map(writer, [url] * 8, range(8)))
        counted = [each.result() for each in readers]
    assert rows(
        db,
        "SELECT (SELECT count(*) FROM texts), (SELECT count(*) FROM corpora), count(*) FROM "
        "documents",
    ) == [(24, 1, 24)]
    concurrent, expected = (
        list(db.runs()),
        stored(db, db.run(documents(), "ranker", corpus="shared")),
    )
    assert [run.status for run in concurrent] == ["finished"] * 24
    assert all(stored(db, run) == expected for run in concurrent)
    assert counted == [len(expected)] * 4


def test_a_writer_does_not_block_readers(db, url):
    run = db.run(documents(2), "ranker", corpus="shared")
    with Store(Address.parse(url)).writing() as connection:
        runs.delete_run(connection, run)
        assert len(list(db.words(run))) == run.words


@pytest.mark.slow
def test_fifty_kills_are_each_resumed_to_the_same_result(db, url):
    began = time.monotonic()
    expected = stored(db, run_in_small_steps(url))
    duration, chance, resumed = time.monotonic() - began, random.Random(0), 0
    for _ in range(400):
        started = PROCESSES.Event()
        child = PROCESSES.Process(target=run_in_small_steps, args=(url, None, started))
        child.start()
        assert started.wait(60)
        time.sleep(chance.uniform(0, duration))
        child.kill()
        child.join()
        assert rows(db, BROKEN) == [(0,)]
        run = db.get_run()
        if run.id > 1:  # otherwise it was killed before it had stored anything
            resumed += run.status == "unfinished"
            assert stored(db, db.resume(run)) == expected
            db.delete_run(run)
        if resumed == 50:
            break
    assert resumed == 50


@pytest.mark.parametrize(
    ("kind", "jobs"),
    [
        ("sqlite", 1),
        ("postgresql", 2),
        pytest.param("sqlite", 2, marks=pytest.mark.slow),
        pytest.param("postgresql", 1, marks=pytest.mark.slow),
    ],
)
def test_ctrl_c_leaves_a_run_that_resumes_without_its_files(db, url, jobs):
    paths = [write(each.name, each.text) for each in documents(8, 9000)]
    process = subprocess.Popen(
        ["wsddb", "run", *paths, "-m", "ranker", "--corpus", "shared", "--db", url, f"-j{jobs}"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    while not any(run.documents_done for run in db.runs()):
        assert process.poll() is None
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate()[1].strip(), process.returncode) == (
        "Documents: 8 new, 0 changed, 0 unchanged.\n"
        "Run 1 is unfinished. To finish it, run: wsddb resume 1",
        130,
    )
    assert db.get_run().status == "unfinished"
    for path in paths:
        write(path, "")
    command("resume", "-j", jobs, db=url)
    assert stored(db, db.get_run()) == stored(
        db, db.run(documents(8, 9000), "ranker", corpus="shared")
    )


def fill_the_disk(url):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, resource.RLIM_INFINITY))

    run_in_small_steps(url, Midway(limit))


def test_a_full_disk(make_database):
    url = make_database("sqlite", "tiny")
    with (
        ProcessPoolExecutor(1, PROCESSES) as pool,
        pytest.raises(wsddb.DatabaseError, match="Free some disk"),
    ):
        pool.submit(fill_the_disk, url).result()
    with wsddb.open(url) as db:
        assert 0 < db.get_run().documents_done < 24
        assert stored(db, db.resume()) == stored(db, db.run(documents(), "ranker", corpus="shared"))


def test_a_server_restart(server, make_database):
    url = make_database("postgresql", "tiny")
    with wsddb.open(url) as db:
        expected = stored(db, db.run(documents(), "ranker", corpus="shared"))
        try:
            with pytest.raises(wsddb.DatabaseError, match="server is running"):
                run_in_small_steps(url, Midway(server.stop))
        finally:
            server.start()
        assert db.get_run().status == "unfinished"
        assert stored(db, db.resume()) == expected


def test_a_task_that_runs_twice_stores_once(db, url):
    def finish_it_elsewhere():
        with wsddb.open(url) as other:
            other.resume()

    run = run_in_small_steps(url, Midway(finish_it_elsewhere))
    assert stored(db, run) == stored(db, db.run(documents(), "ranker", corpus="shared"))


def test_jobs_give_the_same_result(db):
    assert stored(db, db.run(documents(), "ranker", corpus="shared", jobs=2)) == stored(
        db, db.run(documents(), "ranker", corpus="shared")
    )


@pytest.mark.slow
def test_a_dask_cluster_that_loses_a_worker(make_database, caplog):
    distributed = pytest.importorskip("distributed")
    url = make_database("postgresql", "tiny")
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**options) as cluster, cluster.get_client() as client:
        victim, _ = client.run(os.getpid).values()
        midway = Midway(lambda: os.kill(victim, signal.SIGKILL))
        with wsddb.open(url, progress=midway) as db:
            run = db.run(
                documents(24, 1500), "ranker", corpus="shared", scheduler=cluster.scheduler_address
            )
            assert victim not in client.run(os.getpid).values()
            assert (run.status, stored(db, run)) == (
                "finished",
                stored(db, db.run(documents(24, 1500), "ranker", corpus="shared")),
            )
    assert "tr0ub4dor" not in caplog.text
