import io
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import postgres
import pytest
import tiny
from filelock import FileLock
from sqlalchemy import NullPool, create_engine, text

import wsddb
from wsddb import cli
from wsddb.load.sources import get_corpora

KINDS = ["sqlite", "postgresql"]
on_sqlite = pytest.mark.parametrize("kind", ["sqlite"])  # where the SQL is not the point
on_postgresql = pytest.mark.parametrize("kind", ["postgresql"])


def pytest_configure():
    """A shell starts a background job with Ctrl-C ignored, and the commands would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="Also run the tests marked slow.")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    # One worker begins with the real load. Asked for later, it would keep both waiting.
    items.sort(key=lambda item: item.get_closest_marker("real") is None)
    if not config.getoption("slow"):  # not `-m "not slow"`, which any other `-m` would replace
        config.hook.pytest_deselected(items=[each for each in items if is_slow(each)])
        items[:] = [each for each in items if not is_slow(each)]


def is_slow(item):
    if item.get_closest_marker("slow"):
        return True
    kind = item.callspec.params.get("kind") if hasattr(item, "callspec") else None
    chosen = any(mark.args[0] == "kind" for mark in item.iter_markers("parametrize"))
    return kind == "postgresql" and not chosen and bool(item.get_closest_marker("mostly_python"))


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


def made_once(tmp_path_factory, name, make):
    """A path that all of pytest's workers share. The first to ask calls `make` with it."""
    own = tmp_path_factory.getbasetemp()
    path = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / name
    made = path.with_name(f"{name}.made")
    with FileLock(f"{path}.lock"):
        if not made.exists():
            make(path)
            made.touch()
    return str(path)


def loaded(tmp_path_factory, name, source):
    def load(path):
        with wsddb.open(path) as db:
            db.load(source)

    return made_once(tmp_path_factory, name, load)


def copied(path, server):
    """Each worker has a server of its own, since some tests stop it."""
    url = server.new_database()
    with wsddb.open(path) as db:
        db.copy_to(url)
    return url


@pytest.fixture(scope="session")
def tiny_sqlite(tmp_path_factory, tiny_source):
    return loaded(tmp_path_factory, "tiny.db", tiny_source)


@pytest.fixture(scope="session")
def tiny_postgresql(server, tiny_sqlite):
    return copied(tiny_sqlite, server)


@pytest.fixture(scope="session")
def team_sqlite(tiny_sqlite):
    return tiny_sqlite


@pytest.fixture(scope="session")
def team_postgresql(server, tiny_postgresql):
    """The tiny one, with members ana and ben, and rita who only reads."""
    url = server.new_database(tiny_postgresql)
    with wsddb.open(url) as db:
        for role, access in [("ana", "member"), ("ben", "member"), ("rita", "reader")]:
            db.grant(role, access)
    return url


@pytest.fixture(scope="session")
def real_sqlite(tmp_path_factory):
    return loaded(tmp_path_factory, "real.db", None)


@pytest.fixture(scope="session")
def real_postgresql(server, real_sqlite):
    return copied(real_sqlite, server)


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
    """Makes a database of either kind: empty, or a copy of the "tiny", "team" or "real" one."""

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


@pytest.fixture(scope="module", params=KINDS)
def shared_url(request, tiny_sqlite, tmp_path_factory):
    """A tiny database that the test file's own `stock` function has filled."""
    path = shutil.copy(tiny_sqlite, tmp_path_factory.mktemp("shared"))
    with wsddb.open(path) as db:
        request.module.stock(db)
    return path if request.param == "sqlite" else copied(path, request.getfixturevalue("server"))


@pytest.fixture(scope="module")
def shared(shared_url):
    """For tests that store nothing."""
    with wsddb.open(shared_url) as db:
        yield db


class Team:
    """`team("ana")` is the database as she has it. On SQLite, it is hers until the next call."""

    def __init__(self, url, monkeypatch):
        self.url, self.progress = url, Notes()
        self._monkeypatch, self._handles = monkeypatch, {}

    def __call__(self, user):
        self._monkeypatch.setenv("LOGNAME", user)
        if user not in self._handles:
            url = postgres.as_role(self.url, user)
            self._handles[user] = wsddb.open(url, progress=self.progress)
        return self._handles[user]

    def said(self):
        """All the notes since the last time of asking."""
        notes, self.progress.notes = self.progress.notes, []
        return "\n".join(notes)

    def close(self):
        for handle in self._handles.values():
            handle.close()


@pytest.fixture
def team(kind, make_database, monkeypatch):
    with closing(Team(make_database(kind, "team"), monkeypatch)) as made:
        yield made


@pytest.fixture
def no_analysis(monkeypatch):
    """Once this is called, analysing a text fails the test."""

    def fail(*_):
        pytest.fail("A text was analysed again.")

    return lambda: monkeypatch.setattr("wsddb.runs.pipeline.Pipeline.outcome", fail)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WSDDB_URL", str(tmp_path / "default.db"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def command(*arguments, db=None, input="", status=0, process=False, **environment):
    """Run the command, and check its exit status.

    It runs in this process, unless `process` is true or a variable is one that Python reads as it
    starts.
    """
    environment = {**({"WSDDB_URL": db} if db else {}), **environment}
    arguments = ["wsddb", *map(str, arguments)]
    if process or any(name.startswith(("PYTHON", "LC_", "LANG")) for name in environment):
        done = subprocess.run(
            arguments,
            env={**os.environ, **environment},
            input=input,
            capture_output=True,
            encoding="utf-8",
        )
    else:
        done = _in_this_process(arguments, input, environment)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def _in_this_process(arguments, input, environment):
    streams = {
        "stdin": io.TextIOWrapper(io.BytesIO(input.encode()), "utf-8"),
        "stdout": io.TextIOWrapper(io.BytesIO(), "utf-8", "replace"),
        "stderr": io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace"),
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, str(value))
        for name, stream in streams.items():
            patch.setattr(sys, name, stream)
        cli.output.progress.__init__()  # it remembers what it has shown, and when
        status = cli.execute(arguments[1:])
    for stream in streams.values():
        stream.seek(0)
    return subprocess.CompletedProcess(
        arguments, status, streams["stdout"].read(), streams["stderr"].read()
    )


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def rows(db, query):
    return list(db.sql(query))


def engine_of(url):
    return create_engine(
        url.replace("postgresql:", "postgresql+psycopg:") if "://" in url else f"sqlite:///{url}",
        poolclass=NullPool,
    )


def execute(url, statement):
    with engine_of(url).begin() as connection:
        connection.execute(text(statement))


def counts(db, **scope):
    """Occurrences by sense."""
    found = db.senses(None, wsddb.Scope(**scope))
    return Counter({each.sense: each.occurrences for each in found})


def run_texts(db, method="first", corpus=None, **texts):
    return db.run([wsddb.Document(*each) for each in texts.items()], method, corpus=corpus)


def pytest_make_parametrize_id(val, argname):
    """Archives hold the time of their making, and all workers must give a test the same name."""
    return argname if isinstance(val, bytes) else None
