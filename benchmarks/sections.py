"""One function for each table."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path

from bench import KINDS, header, row, side_by_side

import wsddb

DOORS = [f"{kind}, {door}" for kind in KINDS for door in ("command", "Python")]


def load(bench):
    header("Database", "CPU s", "Wall s", "Peak MB", "Of that CPU, WordNet and Brown")
    timed = """
import time
class Clock(Progress):
    def step(self, description, *_):
        if description == "Reading SemCor":
            __import__("pathlib").Path("seconds").write_text(str(time.process_time()))
wsddb.open(progress=Clock()).load()"""
    for kind in KINDS:
        cost = bench.python(timed, bench.empty(kind), once=True)
        row(
            kind,
            cost.cpu,
            cost.wall,
            round(cost.megabytes),
            float((bench.folder / "seconds").read_text()),
        )


def speed(bench):
    header("Input", "Words", "Method", "CPU s", "NLTK's CPU s", "Times NLTK's speed", "Peak MB")
    for name, methods in {
        "sentence.txt": ["compact", "ranker"],
        "novel.txt": ["compact", "ranker", "lesk", "graph", "first"],
        "short.jsonl": ["compact", "ranker"],
        "tome.txt": ["ranker"],
    }.items():

        def run(method, name=name):
            with bench.database("SQLite") as db:
                return bench.command(f"run {name} -m {method}", db, once=True)

        jobs = [partial(bench.script, "peer_nltk.py", name), *(partial(run, m) for m in methods)]
        peer, *costs = side_by_side(jobs)
        for method, cost in zip(methods, costs, strict=True):
            figures = cost.cpu, peer.cpu, peer.cpu / cost.cpu, round(cost.megabytes)
            row(name, f"{bench.words(name):,}", method, *figures)


def doors(bench):
    header("CPU s (wall s)", *DOORS)
    for name, method in product(("sentence.txt", "novel.txt"), ("compact", "ranker")):
        costs = [
            bench.afresh(kind, timer, job)
            for kind in KINDS
            for timer, job in (
                (bench.command, f"run {name} -m {method}"),
                (bench.python, f"db.run({name!r}, {method!r})"),
            )
        ]
        row(f"{name}, `{method}`", *(f"{each.cpu:.1f} ({each.wall:.1f})" for each in costs))


def options(bench):
    header("On novel.txt, SQLite", "CPU s", "Peak MB")
    for given in (
        "graph --depth 4",
        "graph --depth 5",
        "graph --paragraphs",
        "lesk --no-filter",
        "lesk --window 5",
    ):
        with bench.database("SQLite") as db:
            cost = bench.command(f"run novel.txt -m {given}", db, once=True)
        row(f"`{given}`", cost.cpu, round(cost.megabytes))


def _through_every_door(bench, prepare, jobs, measure):
    with bench.database(KINDS[0]) as one, bench.database(KINDS[1]) as other:
        for line in prepare:
            for db in (one, other):
                bench.command(line, db, once=True)
        for line, statement in jobs:
            costs = [
                timer(each, db)
                for db in (one, other)
                for timer, each in ((bench.command, line), (bench.python, statement))
            ]
            row(
                f"`{line.replace(str(bench.data), 'nltk_data')}`",
                *(getattr(cost, measure) for cost in costs),
            )


def formats(bench):
    header("CPU s", *DOORS)
    semcor = bench.data / "corpora/semcor/brown2"
    jobs = [(f"report 1 -f {each}", "list(db.words(1))") for each in ("table", "csv", "jsonl")]
    jobs += [
        (f"report {run} -f {each}", f"list(db.export({each!r}, {run}))")
        for run, each in ((1, "html"), (2, "conllu"), (3, "keys"))
    ]
    jobs += [
        ("explain whale --run 1", "db.explain('whale', Scope(run=1))"),
        (f"eval {semcor} -m ranker", f"db.evaluate({str(semcor)!r}, 'ranker')"),
    ]
    files = [
        "novel.txt",
        "novel.txt.gz",
        "novel.md",
        "novel.html",
        "novel.conllu",
        "short.csv",
        str(semcor),
    ]
    jobs += [(f"run {each} -m first", f"db.run({each!r}, 'first')") for each in files]
    _through_every_door(
        bench,
        [f"run {each} -m ranker" for each in ("novel.txt", "novel.conllu", semcor)],
        jobs,
        "cpu",
    )


def scale(bench):
    header(
        "PostgreSQL, one job", "Words", "Words per wall second", "Peak MB", "Bytes stored per word"
    )
    size = "SELECT pg_database_size(current_database())"
    for name in ("ten-million/0", "ten-million"):
        with bench.database("PostgreSQL") as db, wsddb.open(db) as opened:
            ((before,),) = opened.sql(size)
            cost, words = bench.command(f"run {name} -m ranker", db, once=True), bench.words(name)
            ((after,),) = opened.sql(size)
        row(
            name,
            f"{words:,}",
            f"{words / cost.wall:,.0f}",
            round(cost.megabytes),
            (after - before) // words,
        )
    print()
    header("SQLite", "Words", "Wall s", "Bytes stored per word")
    names = "ten-million/0 ten-million/1"
    for jobs in (1, 2):
        with bench.database("SQLite") as db:
            before, words = Path(db).stat().st_size, sum(map(bench.words, names.split()))
            cost = bench.command(f"run {names} -m ranker --jobs {jobs}", db, once=True)
            row(
                f"`--jobs {jobs}`",
                f"{words:,}",
                cost.wall,
                (Path(db).stat().st_size - before) // words,
            )


def crowd(bench):
    """Eight runs of the same new novel, beside four searches."""
    header("8 writers, 4 readers", "Slowest, wall s", "Documents", "Rows stored", "Rows expected")
    for kind in KINDS:
        with bench.database(kind) as db, ThreadPoolExecutor(12) as pool, wsddb.open(db) as opened:
            lines = ["run novel.txt -m first"] * 8 + ["senses whale"] * 4
            costs = list(pool.map(bench.command, lines, [db] * 12, [True] * 12))
            ((documents, stored),) = opened.sql(
                "SELECT count(DISTINCT document_id), count(*) FROM sense_assignments"
            )
            expected = 8 * len(
                opened.disambiguate((bench.folder / "novel.txt").read_text(), "first")
            )
        row(kind, max(cost.wall for cost in costs), documents, f"{stored:,}", f"{expected:,}")


def analysis(bench):
    """Accuracy rather than speed, on text that the models were built without."""
    from training.ranker import held_out
    from wsddb.db.store import Address, Store
    from wsddb.load.inputs import ModelInputs
    from wsddb.tagger.brown import read_brown

    corpora = bench.data / "corpora"
    with Store(Address.parse(bench.template("SQLite"))).reading() as connection:
        inputs = ModelInputs(connection, corpora / "semcor", wsddb.Progress())
    header("Held out", "%")
    row(
        "Brown's tags",
        100 * held_out.tagger_accuracy(inputs.reader, read_brown(corpora / "brown")),
    )
    for name, share in held_out.analyse_held_out(inputs, corpora / "brown").accuracy().items():
        row(name, 100 * float(share))


ALL = [load, speed, doors, options, formats, scale, crowd, analysis]
