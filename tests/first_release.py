"""What release 0.1.0 stored and answered after a session on the tiny lexicon.

`first_release.json` is that release's own output. To make it again, as after a change to `tiny`:

    git worktree add ../first-release 6a916de
    PYTHONPATH=../first-release python tests/first_release.py
"""

import contextlib
import json
import os
import sqlite3
import tempfile
from pathlib import Path

import tiny

import wsddb

RECORD = Path(__file__).resolve().with_suffix(".json")
TABLES = """datasets corpora texts documents attributes runs results sentences words sense_counts
    corrections""".split()
VIEWS = """sense_assignments current_senses current_results best_senses sense_candidates
    correction_history corrected_words document_texts document_metadata""".split()
TEXT = "The bank gave a loan. We saw the river, and the well-known plant."
FILES = {
    "in/a.txt": TEXT,
    "in/t.csv": "id,text,year\n5,A dog.,1851\n4,The bank has a cat.,1900\n",
}


class Stop(wsddb.Progress):
    def step(self, description, done=0, total=None):
        if description == "Disambiguating":
            raise KeyboardInterrupt


def write_files():
    Path("in").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text)


def searches(db, **options):
    """Answers that no upgrade may change, with the fields that the release had."""

    def listed(found, fields):
        return [[getattr(row, field) for field in fields.split()] for row in found]

    scopes = [{}, {"corpus": "books"}, {"where": {"year": "1851"}}, {"document": "notes"}]
    scopes += [{"run": run.id} for run in db.runs()]
    return [
        [
            sorted(listed(db.senses(None, scope), "sense occurrences documents")),
            sorted(listed(db.find("bank", scope), "document start text sense confidence run")),
        ]
        for scope in (wsddb.Scope(**each, **options) for each in scopes)
    ]


def work():
    def user(name, **options):
        os.environ["LOGNAME"] = name
        return wsddb.open("old.db", **options)

    db = user("ana")
    for method in ("first", "lesk", "graph", "ranker"):
        db.run("in", method, corpus="books")
    db.correct("in/a.txt", "bank", "bank.n.01", note="by the river")
    db.correct("in/a.txt", "plant", "none")
    for text, year in [("A cat.", "1"), (TEXT, "2"), (TEXT, "3"), ("A plant.", "4"), (TEXT, "3")]:
        db.run(wsddb.Document("notes", text, {"year": year}), "ranker")
    db.correct("notes", "bank", "1")
    db.run(wsddb.Document("notes", "A bank."), wsddb.Lesk(targets=["bank"]))
    neural = db.run(wsddb.Document("deep", TEXT), "ranker", corpus="deep")
    db = user("ben")
    db.run(wsddb.Document("his", "He has a hot dog."), "lesk", corpus="books")
    db.run("in/t.csv", "ranker", corpus="books")
    db.correct("in/a.txt", "bank", "bank.n.02")
    with contextlib.suppress(KeyboardInterrupt):
        user("ben", progress=Stop()).run(wsddb.Document("his", "A bank."), corpus="books")
    db.delete_run(db.run(wsddb.Document("spare", "A leaf."), "first"))
    # Its rows are like the ranker's, and making real ones takes a pretrained encoder.
    with contextlib.closing(sqlite3.connect("old.db")) as connection, connection:
        connection.execute(
            "UPDATE runs SET method = 'neural', parameters = ? WHERE id = ?",
            [json.dumps(wsddb.Neural().parameters(), sort_keys=True), neural.id],
        )
    return db


def contents(db, name):
    listing = db.sql(f"SELECT * FROM {name}")
    return {"columns": listing.columns, "rows": list(listing)}


def main():
    assert hasattr(wsddb, "Neural"), "This is not the first release."
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        wsddb.open("old.db").load(str(tiny.write_corpora(Path(folder))))
        write_files()
        db = work()
        recorded = {name: contents(db, name) for name in [*TABLES, *VIEWS, "sqlite_sequence"]}
        recorded["searches"] = searches(db)
        recorded["sheet"] = [row._asdict() for row in db.review(wsddb.Scope(document="in/t.csv#4"))]
    lines = (f"{json.dumps(name)}: {json.dumps(each)}" for name, each in recorded.items())
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
