"""Time every kind of question at 2.5 and 25 million words, and print docs/statistics.md's table.

python benchmarks/searches.py FOLDER            builds the databases there the first time
python benchmarks/searches.py FOLDER keyness    only the questions with this in their text
"""

import argparse
import os
import pickle
import shutil
import sqlite3
import sys
import time
from contextlib import closing, contextmanager
from datetime import date, timedelta
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))  # for its throwaway server

import inputs
import psycopg
from bench import header, row
from postgres import Server

import wsddb
from wsddb import Scope
from wsddb.db import totals

STORIES, CORRECTIONS, COPIES = 6000, 10_000, 10
NAMES = {
    "Scope": Scope,
    "speeches": Scope(corpus="inaugural"),
    "books": Scope(corpus="gutenberg"),
    "news": Scope(corpus="news"),
    "novel": Scope(document="gutenberg/melville-moby_dick.txt"),
    "austen": Scope(where=["author=austen"]),
    "sure": Scope(min_confidence=0.8),
}
QUESTIONS = """
lookup("power")
senses("power")
senses("power", speeches, by="year:decade")
senses("say", by="date:month", total=True)
senses("be", by="document")
senses("person.n.01", kinds=True, by="author", total=True)
senses("field:weather", novel, by="chapter", total=True)
senses("Ahab", by="chapter:10", total=True)
senses("time", Scope(where=["chapter<=10"]))
senses(limit=50)
dispersion("whale", novel)
find("time", limit=50)
find("person.n.01", kinds=True, limit=50, offset=1000)
find("person.n.01", kinds=True).total
find("be", sample=50)
find("*ness", limit=50)
find("mln", limit=50)
find("time", sort="left", limit=50)
find("time", sort="examples", limit=50)
find("time", near="long", limit=50)
collocates("power", limit=15)
collocates("time", senses=True, window=None, limit=15)
collocates("animal.n.01", kinds=True, limit=15)
keyness(austen, limit=50)
keyness(books, news, limit=50)
keyness(news, supersenses=True)
keyness(books, news, kinds="animal.n.01", limit=50)
""".strip().splitlines()
# These read every word, or the sentences of the commonest, and take as long as all the others.
WORST = """
senses(None, sure, limit=50)
find("be", sort="right", limit=50)
collocates("be", limit=15)
""".strip().splitlines()


def analyse(path, data, method="ranker"):
    """NLTK's inaugural and gutenberg corpora, and the first 40 words of some Reuters stories."""
    os.chdir(data / "corpora")
    with wsddb.open(path) as db:
        db.load(str(data))
        for name, pattern in ("inaugural", "{year}-{president}"), ("gutenberg", "{author}-{title}"):
            reading = wsddb.Reading(name_pattern=f"{pattern}.txt")
            db.run(sorted(Path(name).glob("*.txt")), method, corpus=name, reading=reading)
        stories = (
            wsddb.Document(
                f"story-{n}",
                " ".join(file.read_text("latin-1").split()[:40]),
                {"desk": str(n % 7), "date": str(date(1987, 1, 1) + timedelta(n // 10))},
            )
            for n, file in enumerate(sorted(Path("reuters").glob("t*/*"))[:STORIES])
        )
        db.run(stories, method, corpus="news")


def correct(db):
    """Words from all over the corpus get their next sense. The field is made here too."""
    lines = list(db.find("*.n", sample=2 * CORRECTIONS))
    senses = dict(db.sql("SELECT a.name, b.name FROM senses a JOIN senses b ON b.id = a.id + 1"))
    rows = [
        line._asdict() | {"correction": senses[line.sense]}
        for line in lines
        if senses[line.sense].rpartition(".")[0] == line.sense.rpartition(".")[0]
    ]
    assert db.correct_from(rows[:CORRECTIONS]) == CORRECTIONS
    db.define_field("weather", kinds="atmospheric_phenomenon.n.01")


def multiply(path):
    """Store every document ten times, under new names. Corrections stay with the first."""
    renumbered = {"id", "document_id", "result_id"}
    step = 2 * STORIES  # above every id
    with closing(sqlite3.connect(path)) as db, db:
        for table in "documents attributes sections results sentences words sense_counts".split():
            columns = [each[1] for each in db.execute(f"PRAGMA table_info({table})")]
            for copy in range(1, COPIES):
                named = {"name", "path"} if table in {"documents", "results"} else set()
                new = {each: f"{each} + {copy * step}" for each in renumbered}
                new |= {each: f"'{copy}/' || {each}" for each in named}
                values = ", ".join(new.get(each, f'"{each}"') for each in columns)
                db.execute(
                    f"INSERT INTO {table} SELECT {values} FROM {table} WHERE {columns[0]} < {step}"
                )


@contextmanager
def kept_server(folder):
    """A server whose files outlive the process. `server.pickle` says where they are."""
    record = folder / "server.pickle"
    if record.exists():
        server = pickle.loads(record.read_bytes())
        server.start()
    else:
        server = Server("shared_buffers=1GB", "max_wal_size=4GB", "fsync=off")
        record.write_bytes(pickle.dumps(server))
    try:
        yield server
    finally:
        server.execute("CHECKPOINT")
        server.stop()


def databases(folder, data, server):
    """Made unless they are there: by size and kind."""

    def step(name, make):
        if not (folder / f"{name}.done").exists():
            make()
            (folder / f"{name}.done").touch()

    def to_server(name):
        server.execute(f"DROP DATABASE IF EXISTS {name}", f"CREATE DATABASE {name} OWNER keeper")
        with wsddb.open(folder / f"{name}.db") as db:
            db.copy_to(server.url(name))
        with psycopg.connect(server.url(name), autocommit=True) as connection:
            connection.execute("VACUUM ANALYZE")  # as autovacuum does after a while

    small, large = folder / "small.db", folder / "large.db"
    step("analysed", lambda: analyse(small, data or inputs.nltk_data(None)))
    with wsddb.open(small) as db:
        db.load()
        step("corrected", lambda: correct(db))
    step("small", lambda: to_server("small"))
    step("multiplied", lambda: multiply(shutil.copy(small, large)))
    step("large", lambda: to_server("large"))
    return [small, server.url("small"), large, server.url("large")]


def server_seconds(server):
    """The CPU time of the server's processes, living and ended, from Linux's /proc."""
    pid = (server.folder / "data/postmaster.pid").read_text().split()[0]
    ticks = 0
    for each in (pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()):
        try:
            ticks += sum(map(int, Path(f"/proc/{each}/stat").read_text().split()[13:17]))
        except OSError:  # it has just ended, and now counts towards its parent
            return server_seconds(server)
    return ticks / os.sysconf("SC_CLK_TCK")


def seconds(db, question, server):
    """CPU seconds of the client and the server, for the question and all its rows."""

    def clock():
        return time.process_time() + (server_seconds(server) if server else 0)

    totals.forget()  # as for a command, which asks one question
    began = clock()
    answer = eval(f"db.{question}", {**NAMES, "db": db})
    assert answer if isinstance(answer, int) else list(answer), question
    return clock() - began


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="where the databases are kept")
    parser.add_argument("only", nargs="?", default="")
    parser.add_argument("--nltk-data", type=Path, help="all of NLTK's data; fetched by default")
    parser.add_argument("--worst", action="store_true", help="also the slowest questions")
    options = parser.parse_args()
    folder = options.folder.resolve()
    data = options.nltk_data and options.nltk_data.resolve()
    folder.mkdir(exist_ok=True)
    with kept_server(folder) as server:
        opened = list(map(wsddb.open, databases(folder, data, server)))
        servers = [None, server] * 2
        for db in opened:
            seconds(db, 'senses("powers")', None)  # imports, connects and reads the lexicon
        header("CPU s", "SQLite, 2.5 M", "PostgreSQL, 2.5 M", "SQLite, 25 M", "PostgreSQL, 25 M")
        for question in (
            each for each in QUESTIONS + WORST * options.worst if options.only in each
        ):
            row(f"`{question}`", *map(seconds, opened, [question] * 4, servers, strict=True))


if __name__ == "__main__":
    main()
