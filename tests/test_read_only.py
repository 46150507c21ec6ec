"""SQLite files that the user may not write to."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import rows, run_texts

import wsddb

NOBODY = 65534
MODES = [(0o444, 0o777), (0o666, 0o555), (0o444, 0o555)]


@pytest.fixture
def folder():
    """Outside pytest's own, which other users may not enter."""
    path = Path(tempfile.mkdtemp())
    path.chmod(0o777)
    (path / "shelf").mkdir()
    yield path
    (path / "shelf").chmod(0o700)
    shutil.rmtree(path)


@pytest.fixture
def file(folder, make_database):
    with wsddb.open(make_database("sqlite", "tiny")) as db:
        run_texts(db, a="A dog.")
        # This also imports all that the tests use, from folders that they may not enter.
        db.copy_to(folder / "shelf" / "a #1?.db")
        assert counts(db) == {"dog.n.01": 1}
    return folder / "shelf" / "a #1?.db"


@contextmanager
def restricted(file, file_mode=0o444, folder_mode=0o555):
    """Root may write anywhere, so it takes on another user's id meanwhile."""
    for each in file.parent.iterdir():
        each.chmod(file_mode)
    file.parent.chmod(folder_mode)
    root = os.geteuid() == 0
    if root:
        os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        if root:
            os.setresuid(0, 0, 0)
        file.parent.chmod(0o755)
        for each in file.parent.iterdir():
            each.chmod(0o644)


def counts(db):
    return {each.sense: each.occurrences for each in db.senses()}


@pytest.mark.parametrize("modes", MODES)
def test_it_is_searched_and_copied_and_nothing_is_left_beside_it(file, folder, modes):
    with restricted(file, *modes), wsddb.open(file) as db:
        assert counts(db) == {"dog.n.01": 1}
        assert rows(db, "SELECT count(*) FROM runs") == [(1,)]
        db.copy_to(folder / "copy.db")
        with pytest.raises(wsddb.DatabaseError, match="read-only, or its folder is"):
            db.delete_run(1)
    assert list(file.parent.iterdir()) == [file]
    assert counts(wsddb.open(folder / "copy.db")) == {"dog.n.01": 1}


@pytest.mark.parametrize("modes", MODES)
@pytest.mark.parametrize("endings", [["", "-wal"], ["", "-wal", "-shm"]])
def test_commits_that_are_only_in_the_log_count(file, folder, make_database, endings, modes):
    live = shutil.move(file, make_database("sqlite"))
    with wsddb.open(live) as db:
        run_texts(db, b="A cat.")
        for ending in endings:
            shutil.copy(f"{live}{ending}", f"{file}{ending}")
    before = {each: each.read_bytes() for each in file.parent.iterdir() if "shm" not in each.name}
    with restricted(file, *modes), wsddb.open(file) as db:
        assert counts(db) == counts(db) == {"dog.n.01": 1, "cat.n.01": 1}
    assert {each: each.read_bytes() for each in before} == before


def test_a_handle_sees_later_changes_and_refuses_one_in_mid_search(file):
    reader = wsddb.open(file)
    with restricted(file):
        listing = iter(reader.sql("SELECT id FROM senses"))
        next(listing)
    with wsddb.open(file) as owner:
        run_texts(owner, b="A cat.")
    with restricted(file):
        with pytest.raises(wsddb.DatabaseError, match="changed while it was being read"):
            list(listing)
        assert counts(reader) == {"dog.n.01": 1, "cat.n.01": 1}
