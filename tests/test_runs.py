import csv
import getpass
import io
import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import tiny
from conftest import command, rows, run_texts, write

import wsddb

pytestmark = pytest.mark.mostly_python

TEXT = "🙂 The bank gave a loan.\r\nWe saw a florp by the river."


def test_a_run_records_who_when_and_how(db, kind):
    run = run_texts(db, wsddb.Graph(depth=2), a=TEXT)
    user = getpass.getuser() if kind == "sqlite" else "keeper"
    assert (run.owner, run.corpus, run.method, run.words, run.with_sense) == (
        user,
        user,
        "graph",
        6,
        3,
    )
    assert run.started_at <= run.finished_at
    assert json.loads(run.parameters).keys() == {
        "depth",
        "relations",
        "levels",
        "segment",
        "paragraphs",
        "targets",
    }
    assert (
        json.loads(run.versions).items() >= {"wordnet": "3.0", "wsddb": wsddb.__version__}.items()
    )


def test_documents_are_stored_once_and_old_runs_keep_their_text(db):
    write("a.txt", "A dog."), write("b.txt", "A dog.")
    first = db.run(["a.txt", "b.txt", "a.txt"], "first")
    db.run("a.txt", "lesk")
    db.run("a.txt", "first", corpus="other")
    assert rows(db, "SELECT (SELECT count(*) FROM texts), count(*) FROM documents") == [(1, 3)]
    db.run(write("a.txt", "A cat."), "first")
    assert [(each.name, each.version) for each in db.documents(first.corpus)] == [
        ("a.txt", 1),
        ("b.txt", 1),
        ("a.txt", 2),
    ]
    assert [word.text for word in db.words(first)] == ["dog", "dog"]


@pytest.mark.parametrize("format", ["table", "csv", "jsonl", "html"])
def test_report_prints_what_run_printed(url, format):
    printed = command("run", write("a.txt", TEXT), "-m", "ranker", "-f", format, db=url).stdout
    assert command("report", "-f", format, db=url).stdout == printed
    assert "loan.n.01" in printed


def test_jsonl_csv_and_the_view_have_the_same_rows(db, url):
    words = [
        json.loads(line)
        for line in command(
            "run", "-", "-f", "jsonl", "-m", "lesk", db=url, input=TEXT
        ).stdout.splitlines()
    ]
    assert (
        words[0].items()
        >= {
            "document": "-",
            "start": 6,
            "end": 10,
            "text": "bank",
            "lemma": "bank",
            "pos": "n",
            "sense_key": tiny.key("bank", "lender"),
            "synset": "depository.n.01",
            "gloss": "a firm that keeps money and gives loans",
            "score": 2,
            "confidence": None,
        }.items()
    )
    columns = (
        "document text lemma pos sense_key synset gloss supersense score confidence reason".split()
    )
    view = rows(
        db, f"SELECT start_char, end_char, {', '.join(columns)} FROM sense_assignments ORDER BY 1"
    )
    assert view == [tuple(word[name] for name in ["start", "end", *columns]) for word in words]
    table = csv.DictReader(io.StringIO(command("report", "-f", "csv", db=url).stdout))
    assert [row["sense_key"] or None for row in table] == [word["sense_key"] for word in words]
    assert rows(
        db, "SELECT DISTINCT method, sentence FROM sense_assignments WHERE lemma = 'loan'"
    ) == [("lesk", "The bank gave a loan.")]


def test_a_long_text_gets_a_summary(url):
    done = command(
        "run",
        write("a.txt", "The bank gave a loan. " * 100),
        "--corpus",
        "c",
        "-m",
        "ranker",
        db=url,
    )
    assert (
        done.stdout
        == "Run 1 (ranker, corpus c): 1 document, 300 content words, 300 with a sense.\n"
    )


def test_a_threshold_keeps_only_confident_senses(db):
    run = run_texts(db, "ranker", a="A plant. A dog.")
    plant, dog = db.words(run)
    assert plant.confidence < dog.confidence
    assert list(db.words(run, wsddb.Scope(min_confidence=dog.confidence))) == [dog]


@pytest.mark.parametrize("method", ["graph", "lesk", "ranker"])
def test_senses_are_the_same_on_either_database_under_any_hash_seed(make_database, method):
    write("a.txt", tiny.BROWN.replace("/", " "))
    printed = {
        command(
            "run",
            "a.txt",
            "-m",
            method,
            "-f",
            "jsonl",
            "--top",
            3,
            db=make_database(kind, "tiny"),
            PYTHONHASHSEED=seed,
        ).stdout
        for kind, seed in [("sqlite", "1"), ("postgresql", "2")]
    }
    assert len(printed) == 1
    assert "bank" in printed.pop()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "nothing.txt", "--text", "dog"], "nothing.txt: no such file"),
        (["run", "--text", "dog", "--method", "magic"], "no method 'magic'. Choose from: compact"),
        (
            ["run", "--text", "dog", "--depth", "2"],
            "'depth' is a parameter of graph, not of compact",
        ),
        (
            ["run", "--text", "dog", "-m", "lesk", "--min-confidence", "0.5"],
            "lesk gives no confidences",
        ),
        (["run"], "Give files"),
        (["report"], "You have no run"),
        (["report", "99999999999999999999"], "There is no run"),
        (["find", "bank.n.09"], "no sense 'bank.n.09'"),
        (["senses", "--corpus", "nothing"], "no corpus 'nothing'"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(db, url, arguments, message):
    done = command(*arguments, db=url, status=1)
    assert message in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert list(db.runs()) == list(db.corpora()) == []


@pytest.mark.parametrize(
    ("format", "cause"), [("keys", "needs instance ids"), ("conllu", "not read from CoNLL-U")]
)
def test_a_format_that_does_not_fit_the_input_does_not_lose_the_run(db, url, format, cause):
    assert (
        cause
        in command("run", "-t", "A dog.", "-m", "first", "-f", format, db=url, status=1).stderr
    )
    assert db.get_run().words == 1


def test_asking_creates_no_database():
    assert "wsddb load" in command("senses", db="typo.db", status=1).stderr
    assert "no such file" in command("run", "nothing.txt", db="typo.db", status=1).stderr
    assert list(Path().iterdir()) == []
    assert (
        "not a database" in command("list", db=write("notes.txt", "A dog. " * 99), status=1).stderr
    )


@pytest.mark.parametrize(
    "template",
    [
        "postgresql://me:hunter2@127.0.0.1:{port}/lab",
        "postgres://me@127.0.0.1:{port}/lab?password=hunter2",
        "postgresql://me:x@hunter2@127.0.0.1:{port}/lab",
        "postgresql://me:hunter2/x@127.0.0.1:{port}/lab",
        "postgresql:/me:hunter2@127.0.0.1:{port}/lab",
        "postgresql//me:hunter2/x@127.0.0.1:{port}/lab",
        "postgresql://me:x@hunter2?y@127.0.0.1:{port}/lab",
        "mysql://me:hunter2@127.0.0.1:{port}/lab",
        "host=127.0.0.1 port={port} password=hunter2",
    ],
)
def test_a_bad_address_is_one_message_without_the_password(template):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        done = command(
            "run", "--text", "dog", db=template.format(port=closed.getsockname()[1]), status=1
        )
    assert done.stderr.count("\n") == 1
    assert "hunter2" not in done.stderr
    assert list(Path().iterdir()) == []


def test_a_closed_pipe_ends_quietly(url):
    write("a.txt", "The bank gave a loan. " * 3000)
    done = subprocess.run(
        f"wsddb run a.txt -m first --corpus c -f jsonl --db {url} | head -1",
        shell=True,
        capture_output=True,
        text=True,
    )
    assert json.loads(done.stdout)["text"] == "bank"
    assert done.stderr == "Documents: 1 new, 0 changed, 0 unchanged.\n"


def test_one_handle_serves_several_threads(db):
    def work(number):
        method = ["ranker", "graph", "lesk"][number % 3]
        stored = db.words(run_texts(db, method, **{f"d{number}": TEXT}))
        return [word[1:] for word in stored] == [word[1:] for word in db.disambiguate(TEXT, method)]

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(work, range(24)))
    assert len(list(db.runs())) == 24


def test_a_listing_becomes_a_data_frame(db):
    frame = db.words(run_texts(db, a="We saw a dog.")).frame()
    assert frame[["text", "synset"]].values.tolist() == [["saw", "see.v.01"], ["dog", "dog.n.01"]]


def test_deleting_asks_first_and_takes_only_what_was_named(db, url):
    first, second = run_texts(db, corpus="c", a="A dog."), run_texts(db, corpus="c", b="A cat.")
    kept = run_texts(db, corpus="d", a="A dog.")
    for answer in ("", "n\n"):
        assert (
            "Nothing was changed"
            in command("delete", "run", first.id, db=url, input=answer, status=1).stderr
        )
    command("delete", "run", first.id, db=url, input="y\n")
    assert [run.id for run in db.runs()] == [second.id, kept.id]
    command("delete", "corpus", "c", "--yes", db=url)
    assert rows(db, "SELECT corpus, text FROM sense_assignments") == [("d", "dog")]
    assert rows(db, "SELECT content, (SELECT count(*) FROM sentences) FROM texts") == [
        ("A dog.", 1)
    ]
    db.delete_run(kept)
    assert run_texts(db, a="A dog.").id > kept.id


def test_a_path_spelled_another_way_is_the_same_document(db):
    write("in/a.txt", "The bank.")
    db.run("in", "first")
    db.correct("./in/a.txt", "bank", "2")
    assert db.run("./in/", "first", only_new=True).documents == 0
    assert [word.document for word in db.words(db.run("./in", "first"))] == ["./in/a.txt"]
    assert rows(db, "SELECT document, synset FROM best_senses") == [
        ("./in/a.txt", "depository.n.01")
    ]


def test_a_file_that_changes_back_is_new_again(db):
    for text in ("A dog.", "A cat.", "A dog."):
        db.run(write("a.txt", text), "first", only_new=True)
    assert [each.sense for each in db.senses()] == ["dog.n.01"]


def test_piped_texts_do_not_replace_each_other(db, url):
    for text in ("A dog.", "A cat.", "A dog."):
        command("run", "-", "-m", "first", db=url, input=text)
    assert [each[1:3] for each in db.senses()] == [("cat.n.01", 1), ("dog.n.01", 1)]


def test_documents_of_one_name_in_two_corpora_stay_apart(db):
    run_texts(db, corpus="x", a="A dog."), run_texts(db, corpus="y", a="A dog and a bank.")
    assert [each.group for each in db.senses("dog", by="document")] == ["x: a", "y: a"]
    with pytest.raises(wsddb.InputError, match="Several corpora") as refused:
        db.correct("a", "bank", "2")
    assert refused.value.advice == "Add --corpus."


def test_a_url_without_its_option_is_not_repeated():
    for name in ("load", "run"):
        assert (
            "hunter2" not in command(name, "postgresql://me:hunter2@127.0.0.1/lab", status=1).stderr
        )
