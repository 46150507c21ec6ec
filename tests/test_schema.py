import os
import subprocess
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from conftest import command, engine_of, execute, on_sqlite
from sqlalchemy import inspect

import wsddb
from wsddb.db import schema

ROOT = Path(__file__).parent.parent


def test_alembic_builds_the_declared_schema(kind, make_database):
    url = make_database(kind)
    subprocess.run(
        ["alembic", "upgrade", "head"], cwd=ROOT, env={**os.environ, "WSDDB_URL": url}, check=True
    )
    with engine_of(url).connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "wsddb_version"})
        assert compare_metadata(context, schema.metadata) == []
        for table in schema.metadata.sorted_tables:
            key = inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()


def test_the_listed_revisions_are_the_migrations():
    scripts = ScriptDirectory(str(ROOT / "migrations")).walk_revisions()
    assert tuple(reversed([script.revision for script in scripts])) == schema.REVISIONS


def test_somebody_elses_database_is_left_alone(kind, make_database, tiny_source):
    url = make_database(kind)
    execute(url, "CREATE TABLE invoices (id integer)")
    before = Path(url).read_bytes() if kind == "sqlite" else None
    for arguments in (["load", "--source", tiny_source], ["run", "--text", "dog"], ["list"]):
        assert "not a wsddb database" in command(*arguments, db=url, status=1).stderr
    assert inspect(engine_of(url)).get_table_names() == ["invoices"]
    assert before is None or Path(url).read_bytes() == before


def test_a_newer_schema_is_refused(url, tiny_source):
    execute(url, "UPDATE wsddb_version SET version_num = '9999'")
    with wsddb.open(url) as db:
        for action in (lambda: db.load(tiny_source), lambda: db.disambiguate("dog"), db.get_run):
            with pytest.raises(wsddb.DatabaseError, match=r"newer schema.*Upgrade wsddb"):
                action()


@on_sqlite
@pytest.mark.parametrize("view", ["sense_assignments", "current_senses", "best_senses"])
def test_the_documented_filters_do_not_read_every_word(db, view):
    for column in "lemma sense sense_key synset synset_id supersense run_id document".split():
        plan = db.sql(f"EXPLAIN QUERY PLAN SELECT * FROM {view} WHERE {column} = '1'")
        steps = [step for *_, step in plan]
        assert any(step.startswith("SEARCH w ") for step in steps), column
        assert not any(step.startswith(("SCAN w", "SCAN k")) for step in steps), column
