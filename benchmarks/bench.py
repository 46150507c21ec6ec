"""Whole processes, timed from outside, on fresh copies of a loaded database."""

import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

KINDS = ("SQLite", "PostgreSQL")
_LONG_SECONDS = 8  # a longer job is timed once
# A process's peak memory counts its parent's, so each job is started by a small one.
_STOPWATCH = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, time.perf_counter() - began, used.ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


class Bench:
    def __init__(self, folder, server, data, loaded, repeat):
        self.folder, self.server, self.data, self._repeat = folder, server, data, repeat
        self._templates = {"SQLite": loaded} if loaded else {}
        self._numbers = count()

    def words(self, name):
        path = self.folder / name
        if path.suffix == ".jsonl":
            path = path.with_suffix(".txt")
        return sum(
            len(each.read_text().split())
            for each in (path.rglob("*") if path.is_dir() else [path])
            if each.is_file()
        )

    def empty(self, kind):
        return (
            str(self.folder / f"{next(self._numbers)}.db")
            if kind == "SQLite"
            else self.server.new_database()
        )

    def template(self, kind):
        if kind not in self._templates:
            url = self.empty(kind)
            if kind == "SQLite":
                self.command("load", url, once=True)
            else:
                self.command(f"copy {url}", self.template("SQLite"), once=True)
            self._templates[kind] = url
        return self._templates[kind]

    @contextmanager
    def database(self, kind):
        if kind == "SQLite":
            url = shutil.copy(self.template(kind), self.empty(kind))
            yield url
            Path(url).unlink()
        else:
            url = self.server.new_database(self.template(kind))
            yield url
            self.server.drop_database(url)

    def _best(self, measure, once=False):
        costs = [measure()]
        while not once and len(costs) < self._repeat and costs[0].wall < _LONG_SECONDS:
            costs.append(measure())
        return Cost(*map(min, zip(*costs, strict=True)))

    def afresh(self, kind, timer, job):
        """Each repeat has a new database, so that none finds its documents already stored."""

        def measure():
            with self.database(kind) as db:
                return timer(job, db, once=True)

        return self._best(measure)

    def process(self, arguments, db="", once=False):
        return self._best(lambda: self._once(arguments, db), once)

    def _once(self, arguments, db):
        done = subprocess.run(
            [sys.executable, "-c", _STOPWATCH, sys.executable, *arguments],
            cwd=self.folder,
            env={**os.environ, "WSDDB_URL": db, "NLTK_DATA": str(self.data)},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            sys.exit(f"{arguments} failed:\n{done.stderr}")
        return Cost(*map(float, done.stdout.split()))

    def command(self, line, db, once=False):
        return self.process(["-m", "wsddb", *shlex.split(line)], db, once)

    def python(self, statement, db, once=False):
        return self.process(
            ["-c", f"import wsddb\nfrom wsddb import *\ndb = wsddb.open()\n{statement}"], db, once
        )

    def script(self, name, *arguments):
        return self.process([str(Path(__file__).with_name(name)), *arguments], once=True)


def side_by_side(jobs):
    """Each job's mean cost, when all share one core and repeat until the slowest has finished.

    A virtual core's speed drifts by a third, which would swamp a ratio of jobs that took turns.
    """
    core, costs = {min(os.sched_getaffinity(0))}, [[] for _ in jobs]

    def repeat(job, own):
        os.sched_setaffinity(0, core)  # of this thread, and the processes that it starts
        while not all(costs):
            try:
                own.append(job())
            except BaseException:
                own.append(None)  # so that the others stop
                raise

    with ThreadPoolExecutor(len(jobs)) as pool:
        list(pool.map(repeat, jobs, costs))
    return [Cost(*map(fmean, zip(*own, strict=True))) for own in costs]


def row(*cells):
    print(
        "| " + " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells) + " |",
        flush=True,
    )


def header(*names):
    row(*names)
    print("|---" * len(names) + "|")
