"""Other people's machines: Windows, proxies, and no NLTK data of their own."""

import http.server
import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import nltk.data
import nltk.pathsec
import pytest
from conftest import command, rows, write

import wsddb
from wsddb import cli
from wsddb.load import sources


def test_on_windows_only_files_are_expanded(make_database, monkeypatch):
    url, text = make_database("sqlite", "tiny"), "~ A dog costs $PRICE, or %PRICE% *.txt"
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**{**vars(os), "name": "nt"}))
    monkeypatch.setattr("wsddb.cli.arguments._SHELL_EXPANDS", False)
    monkeypatch.setattr(sys, "argv", ["wsddb", "run", "--text", text, "--corpus", "*", "--db", url])
    monkeypatch.setenv("PRICE", "much")
    files = [write(name, "A cat.") for name in ("[1]/a.txt", "[1]/b.txt", "c.txt")]
    assert cli.execute(sys.argv[1:]) == 0
    with wsddb.open(url) as db:
        assert rows(db, "SELECT content FROM texts") == [(text,)]
        command("run", "[1]/*.txt", "c.txt", "--corpus", "files", db=url)
        assert [each.name for each in db.documents("files")] == files
        assert [each.name for each in db.corpora()] == ["*", "files"]
    assert "*.md: no such file" in command("run", "*.md", db=url, status=1).stderr


def zipped(source, folder):
    for corpus in Path(source, "corpora").iterdir():
        shutil.make_archive(folder / "corpora" / corpus.name, "zip", corpus.parent, corpus.name)
    return str(folder)


def test_zipped_corpora_load(tiny_source, tmp_path):
    with wsddb.open("a.db") as db:
        db.load(zipped(tiny_source, tmp_path))
        assert db.disambiguate("a dog")[0].synset == "dog.n.01"


@pytest.mark.filterwarnings("ignore:Security")
@pytest.mark.parametrize(
    "page", ["<!DOCTYPE html><meta charset=utf-8><p>Sign in<br>", "<html><p>No</p></html>", ""]
)
def test_conda_stands_in_when_a_proxy_answers_with_a_page(page, tiny_source, tmp_path, monkeypatch):
    write("served/index.xml", page)
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(nltk.pathsec, "ENFORCE", False)  # it refuses loopback addresses
    monkeypatch.setattr(sources, "data_folder", lambda: tmp_path / "own")
    monkeypatch.setattr(sources, "unpack_conda_package", lambda *_: Path(tiny_source))
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        index = f"http://127.0.0.1:{server.server_port}/index.xml"
        monkeypatch.setattr("nltk.downloader.Downloader.DEFAULT_URL", index)
        found = sources.get_corpora("auto", wsddb.Progress())
        server.shutdown()
    assert found == {name: tmp_path / "own/nltk_data/corpora" / name for name in sources.NEEDED}


@pytest.mark.parametrize("packed", [False, True])
def test_nltk_finds_wsddbs_wordnet(tiny_source, tmp_path, monkeypatch, packed):
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setenv(
        "WSDDB_DATA_SOURCE", zipped(tiny_source, tmp_path) if packed else tiny_source
    )
    assert wsddb.nltk_wordnet() is nltk.corpus.wordnet
    assert nltk.data.find(f"corpora/{'wordnet.zip/' * packed}wordnet/index.sense").file_size()


@pytest.mark.real
@pytest.mark.slow
def test_a_word_becomes_nltks_synset(real_corpora):
    script = "import wsddb; print(wsddb.nltk_wordnet().synset('bank.n.02').hypernyms())"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == "[Synset('financial_institution.n.01')]\n"


def test_the_reader_of_web_pages_is_quiet_without_the_test_tools():
    """Selenium brings PySocks, for whose lack urllib3 would warn."""
    code = "import sys; sys.modules['socks'] = None; import wsddb.formats.main_text"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
