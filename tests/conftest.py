import os
import shutil
import subprocess
import sys
from pathlib import Path

import postgres
import pytest
import tiny

import wsddb
from wsddb.load.sources import get_corpora

KINDS = ["sqlite", "postgresql"]


def unavailable(reason):
    """CI installs everything, so there a missing tool is a failure rather than a skip."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


class Notes(wsddb.Progress):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)


@pytest.fixture(scope="session")
def server():
    if postgres.binaries() is None:
        unavailable("PostgreSQL's server is not installed (on Debian: apt install postgresql)")
    with postgres.Server("fsync=off") as started:
        yield started


@pytest.fixture(scope="session")
def tiny_source(tmp_path_factory):
    return str(tiny.write_corpora(tmp_path_factory.mktemp("nltk_data")))


def loaded(request, kind, source):
    if kind == "sqlite":
        url = str(request.getfixturevalue("tmp_path_factory").mktemp("loaded") / "loaded.db")
    else:
        url = request.getfixturevalue("server").new_database()
    with wsddb.open(url) as db:
        db.load(source)
    return url


@pytest.fixture(scope="session")
def tiny_sqlite(request, tiny_source):
    return loaded(request, "sqlite", tiny_source)


@pytest.fixture(scope="session")
def tiny_postgresql(request, tiny_source):
    return loaded(request, "postgresql", tiny_source)


@pytest.fixture(scope="session")
def real_sqlite(request):
    return loaded(request, "sqlite", None)


@pytest.fixture(scope="session")
def real_postgresql(request):
    return loaded(request, "postgresql", None)


@pytest.fixture(scope="session")
def real_corpora():
    return get_corpora(None, wsddb.Progress())


@pytest.fixture(scope="session")
def real(real_sqlite):
    """For tests that store nothing."""
    with wsddb.open(real_sqlite) as db:
        yield db


@pytest.fixture
def make_database(request, tmp_path_factory):
    """Makes a database of either kind: empty, or a copy of the "tiny" or "real" one."""

    def make(kind, data=None):
        template = data and request.getfixturevalue(f"{data}_{kind}")
        if kind == "postgresql":
            server = request.getfixturevalue("server")
            url = server.new_database(template)
            request.addfinalizer(lambda: server.drop_database(url))
            return url
        path = tmp_path_factory.mktemp("database") / "test.db"
        request.addfinalizer(lambda: shutil.rmtree(path.parent))
        return str(shutil.copy(template, path) if template else path)

    return make


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture
def url(kind, make_database):
    return make_database(kind, "tiny")


@pytest.fixture
def notes():
    return Notes()


@pytest.fixture
def db(url, notes):
    with wsddb.open(url, progress=notes) as opened:
        yield opened


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WSDDB_URL", str(tmp_path / "default.db"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def command(*arguments, db=None, input="", status=0, **environment):
    """Run the installed command, and check its exit status."""
    environment = {**os.environ, **({"WSDDB_URL": db} if db else {}), **environment}
    arguments = ["wsddb", *map(str, arguments)]
    done = subprocess.run(
        arguments, env=environment, input=input, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def rows(db, query):
    return list(db.sql(query))


def run_texts(db, method="first", corpus=None, **texts):
    return db.run([wsddb.Document(*each) for each in texts.items()], method, corpus=corpus)
