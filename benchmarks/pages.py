"""Time each view of `wsddb serve` at 2.5 million words, and print docs/browser.md's table.

python benchmarks/pages.py FILE    builds that SQLite database the first time, and times a copy
"""

import argparse
import http.cookiejar
import io
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import inputs
import psycopg
from bench import header, row
from searches import Server, analyse
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

import wsddb

NOVEL = "corpus=gutenberg&name=gutenberg/melville-moby_dick.txt"
VIEWS = {
    "Documents": "overview",
    "A word's senses": "senses?q=power",
    "Kinds of animal": "senses?q=animal.n.01&widen=kinds",
    "Commonest senses": "senses",
    "Lines": "lines?q=power",
    "Lines, sorted and paged": "lines?q=time&sort=left&page=9",
    "Trend": "trend?q=power&by=year&bin=decade",
    "Collocates": "collocates?q=power",
    "One corpus against the rest": "compare?focus=corpus:news",
    "The middle of a novel": f"read?{NOVEL}&at=700000",
    "A word's candidates": f"word?{NOVEL}&at=696398&part=1",
    "The reason for its sense": f"reason?{NOVEL}&at=696398",
    "Words to review": "review",
    "Least confident lines": "queue",
    "A word's lines to review": "queue?q=time",
    "Rules": "rules?corpus=gutenberg&q=power",
}
# The slowest that are known, which the ten people leave alone.
EXTREMES = {
    "Words to review, in a new selection": "review?where=author=bible",
    "Commonest senses, at least 80% confident": "senses?confidence=80",
    "Commonest senses, in the Bible alone": "senses?document=gutenberg/bible-kjv.txt",
    "Collocates of *say*": "collocates?q=say",
}
PEOPLE, PAUSE = 10, 5.0  # each opens every view, with a mean pause in seconds between
REPEATS = 3


class Client:
    def __init__(self, address):
        cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        self._opener = urllib.request.build_opener(cookies, urllib.request.ProxyHandler({}))
        self._folder = self._opener.open(address).url
        (self._token,) = re.findall(r'name="form_token" value="(.*?)"', self.get("add"))

    def get(self, view):
        with self._opener.open(self._folder + view) as answer:
            return answer.read().decode()

    def timed(self, view):
        began = time.perf_counter()
        self.get(view)
        return time.perf_counter() - began

    def post(self, view, **fields):
        boundary, body = encode_multipart({"form_token": self._token, **fields})
        kind = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        with self._opener.open(urllib.request.Request(self._folder + view, body, kind)) as answer:
            return answer.url


def alone(action):
    """The first time, and the median of the next few."""
    times = []
    for repeat in range(1 + REPEATS):
        began = time.perf_counter()
        action(repeat)
        times.append(time.perf_counter() - began)
    return times[0], median(times[1:])


def crowded(client, books):
    """By view, the times that ten people wait while books are being added."""
    changed = (f"{text} The end.".encode() for text in books)  # or their results would be copied
    files = [FileStorage(io.BytesIO(text), f"{n}.txt") for n, text in enumerate(changed)]
    job = client.post("upload", corpus="more", method="compact", files=files).rpartition("=")[2]
    waits = defaultdict(list)

    def browse(seed):
        chance = random.Random(seed)
        for name in chance.sample(list(VIEWS), len(VIEWS)):
            time.sleep(chance.expovariate(1 / PAUSE))
            waits[name].append(client.timed(VIEWS[name]))

    with ThreadPoolExecutor(PEOPLE) as people:
        list(people.map(browse, range(PEOPLE)))
    if '"ended":false' not in client.get(f"job-state?id={job}"):
        print("The run ended before the people did.", file=sys.stderr)
    return waits


def measure(url, crowd):
    with wsddb.open(url) as db:
        books = [text for (text,) in db.sql("SELECT content FROM texts WHERE characters > 99999")]
    command = [sys.executable, "-m", "wsddb", "serve", "--port", "0", "--db", url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            client = Client(process.stdout.readline().strip())
            line = '["gutenberg","gutenberg/melville-moby_dick.txt",696398,"",null,null]'
            actions = {name: lambda _, v=view: client.get(v) for name, view in VIEWS.items()}
            actions["A correction in a novel"] = lambda n: client.post(
                "correct", line=line, sense="ok", note=str(n)
            )
            actions |= {name: lambda _, v=view: client.get(v) for name, view in EXTREMES.items()}
            times = {name: alone(action) for name, action in actions.items()}
            if "Other models" in client.get(VIEWS["The reason for its sense"]):
                sys.exit("Other models made this database. Delete it, to have it built again.")
            waits = crowded(client, books) if crowd else {}
        finally:
            process.terminate()
    header("View, in ms", "First", "Again", "Ten people and a run: median", "Worst")
    for name, own in times.items():
        among = (median(waits[name]), max(waits[name])) if name in waits else ()
        row(name, *(f"{1000 * each:,.0f}" for each in (*own, *among)), *[""] * (2 - len(among)))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("file", type=lambda given: Path(given).absolute())
    parser.add_argument("--nltk-data", type=Path, help="all of NLTK's data; fetched by default")
    parser.add_argument("--method", default="compact", help="to build with; compact by default")
    parser.add_argument("--postgresql", action="store_true", help="in a throwaway server")
    parser.add_argument("--alone", action="store_true", help="leave out the ten people")
    options = parser.parse_args()
    if not options.file.exists():
        analyse(
            options.file, (options.nltk_data or inputs.nltk_data(None)).resolve(), options.method
        )
    with ExitStack() as stack:
        if options.postgresql:
            server = stack.enter_context(Server("shared_buffers=1GB", "fsync=off"))
            url = server.new_database()
            with wsddb.open(options.file) as db:
                db.copy_to(url)
            with psycopg.connect(url, autocommit=True) as connection:
                connection.execute("VACUUM ANALYZE")
        else:
            url = shutil.copy(options.file, stack.enter_context(tempfile.TemporaryDirectory()))
        measure(url, not options.alone)


if __name__ == "__main__":
    main()
