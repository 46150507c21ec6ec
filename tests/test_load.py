import hashlib
import http.server
import shutil
import threading
from functools import partial
from pathlib import Path

import nltk.data
import nltk.pathsec
import pytest
import tiny
from conftest import command, rows, write

import wsddb


def test_wordnet_and_brown_are_in_tables(db):
    assert rows(db, "SELECT count(*) FROM synsets") == [(len(tiny.SYNSETS),)]
    assert rows(
        db, "SELECT synset, gloss FROM lemma_senses WHERE sense_key = 'bank%1:03:00::'"
    ) == [("depository.n.01", "a firm that keeps money and gives loans")]
    assert rows(db, "SELECT text FROM examples ORDER BY 1") == [
        ("the bank gave a loan",),
        ("we saw a dog",),
    ]
    related = "SELECT relation, related FROM synset_relations WHERE synset = 'dog.n.01' ORDER BY 1"
    assert rows(db, related) == [("hypernym", "animal.n.01"), ("instance_hyponym", "lassie.n.01")]
    assert rows(db, "SELECT lemma FROM irregular_forms WHERE form = 'leaves'") == [("leaf",)]
    # Each of Brown's 16 files has "bank" three times as a noun, twice after "the", and once as a
    # verb.
    assert rows(db, "SELECT tag, count FROM word_tags WHERE word = 'bank' ORDER BY 1") == [
        ("nn", 48),
        ("vb", 16),
    ]
    assert rows(db, "SELECT count FROM word_pairs WHERE previous = 'the' AND word = 'bank'") == [
        (32,)
    ]
    assert rows(db, "SELECT count FROM tag_pairs WHERE previous = 'vbd' AND tag = 'rp'") == [(16,)]


def test_loading_again_changes_nothing_and_needs_no_files(db):
    before = list(db.data())
    assert db.load("/no/such/folder") is False
    assert list(db.data()) == before
    assert [each.name for each in before][:-1] == (
        "brown semcor wordnet glosses lexicon ranker tagger training usage".split()
    )


def test_an_interrupted_load_leaves_nothing(kind, make_database, tiny_source):
    class Interrupt(wsddb.Progress):
        def step(self, description, done=0, total=None):
            if description == "Storing the models":
                raise KeyboardInterrupt

    url = make_database(kind)
    with pytest.raises(KeyboardInterrupt), wsddb.open(url, progress=Interrupt()) as db:
        db.load(tiny_source)
    with wsddb.open(url) as db:
        with pytest.raises(wsddb.DatabaseError, match="no wsddb data"):
            list(db.data())
        assert db.load(tiny_source)


def test_run_loads_a_new_sqlite_database_and_says_so(tiny_source):
    done = command("run", "--text", "We saw a dog.", db="new/a.db", WSDDB_DATA_SOURCE=tiny_source)
    assert "is new, so wsddb is loading it" in done.stderr
    assert "dog.n.01" in done.stdout


def test_run_does_not_load_a_server(make_database, tiny_source):
    url = make_database("postgresql")
    done = command("run", "--text", "dog", db=url, status=1, WSDDB_DATA_SOURCE=tiny_source)
    assert "Run: wsddb load" in done.stderr


def test_missing_data_is_named_and_nothing_is_made(tmp_path):
    done = command("load", "--source", tmp_path, db="a.db", status=1)
    assert "lacks NLTK's wordnet, brown, semcor, stopwords" in done.stderr
    assert not Path("a.db").exists()


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    """No corpora anywhere, and no conda client but one that the test writes."""
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr("wsddb.load.sources.data_folder", lambda: tmp_path / "own")
    monkeypatch.delenv("WSDDB_DATA_SOURCE", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return tmp_path / "own" / "nltk_data" / "corpora"


@pytest.fixture
def mirror(tmp_path, tiny_source, monkeypatch):
    # NLTK refuses loopback addresses, which is where this test's own server has to be.
    monkeypatch.setattr(nltk.pathsec, "ENFORCE", False)
    served = tmp_path / "served"
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=served)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        address, packages = f"http://127.0.0.1:{server.server_port}", ""
        for corpus in Path(tiny_source, "corpora").iterdir():
            archive = Path(
                shutil.make_archive(served / corpus.name, "zip", corpus.parent, corpus.name)
            )
            data, size = (
                archive.read_bytes(),
                sum(f.stat().st_size for f in corpus.rglob("*") if f.is_file()),
            )
            packages += (
                f'<package id="{corpus.name}" url="{address}/{archive.name}" '
                'subdir="corpora" unzip="0"'
                f' size="{len(data)}" unzipped_size="{size}" '
                f'checksum="{hashlib.md5(data).hexdigest()}"'
                f' sha256_checksum="{hashlib.sha256(data).hexdigest()}"/>'
            )
        write(served / "index.xml", f"<nltk_data><packages>{packages}</packages></nltk_data>")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield address
        server.shutdown()


def fake_conda(script):
    Path(write("bin/micromamba", f"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n")).chmod(0o755)


@pytest.mark.filterwarnings("ignore:Security")
def test_the_downloader_fetches_once(bare_machine, mirror, tmp_path):
    with wsddb.open("a.db") as db:
        db.load(f"{mirror}/index.xml")
        assert db.disambiguate("a dog")[0].synset == "dog.n.01"
    shutil.rmtree(tmp_path / "served")
    with wsddb.open("b.db") as db:
        assert db.load(f"{mirror}/index.xml")


@pytest.mark.filterwarnings("ignore:Security")
def test_conda_stands_in_for_a_blocked_server(
    bare_machine, mirror, monkeypatch, tiny_source, notes
):
    monkeypatch.setattr("nltk.downloader.Downloader.DEFAULT_URL", f"{mirror}/blocked.xml")
    with pytest.raises(wsddb.DataError, match=r"downloader failed.*No conda client.*its folder"):
        wsddb.open("a.db").load()
    fake_conda("echo no network >&2; exit 1")
    with pytest.raises(wsddb.DataError, match=r"micromamba failed \(no network\)"):
        wsddb.open("a.db").load()
    assert not Path("a.db").exists()
    fake_conda(
        f'mkdir -p "$6/lib"; cp -r {tiny_source} "$6/lib/nltk_data"; mkdir '
        '"$6/lib/nltk_data/corpora/other"; chmod -R g+w "$6"'
    )
    with wsddb.open("a.db", progress=notes) as db:
        assert db.load()
    assert "496 MB" in notes.notes[0]
    assert sorted(each.name for each in bare_machine.iterdir()) == [
        "brown",
        "semcor",
        "stopwords",
        "wordnet",
    ]
    assert not any(each.stat().st_mode & 0o022 for each in bare_machine.rglob("*"))
