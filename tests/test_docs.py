"""The docs' commands, queries and programs run, and every command is documented."""

import re
import shlex
import subprocess
from itertools import takewhile
from pathlib import Path

import pytest
import typer
from conftest import KINDS, command, engine_of, rows
from sqlalchemy import inspect

import wsddb
from wsddb.cli import app

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / name).read_text("utf-8")


def blocks(name, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page(name), re.MULTILINE | re.DOTALL)
    assert found
    return found


def test_every_command_and_option_is_documented():
    manual = page("docs/commands.md")
    for name, described in typer.main.get_command(app).commands.items():
        assert f"`wsddb {name}" in manual
        for option in (
            each
            for parameter in described.params
            for each in parameter.opts
            if each.startswith("--")
        ):
            assert re.search(rf"{option}(?![\w-])", manual), f"{name} {option}"


def test_every_view_is_documented_with_its_columns(db, url):
    views = inspect(engine_of(url)).get_view_names()
    assert "best_senses" in views
    listed = dict(re.findall(r"^\| `(\w+)` \|(.*)$", page("docs/sql.md"), re.MULTILINE))
    # The first has the columns of `sense_assignments`, and the others are internal.
    for view in set(views) - {"current_senses", "standings", "standing_decisions"}:
        assert all(
            f"`{column}`" in listed[view] for column in db.sql(f"SELECT * FROM {view}").columns
        ), view


def anchors(file):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", file.read_text("utf-8").lower(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings}


def test_links_between_pages_lead_somewhere():
    for file in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", file.read_text("utf-8")):
            target = file.parent / (path or file.name)
            assert target.exists(), f"{file.name}: {path}"
            assert not anchor or anchor in anchors(target), f"{file.name}: {path}#{anchor}"


@pytest.mark.real
def test_the_readme_shows_real_output(make_database):
    (text,) = re.findall(r'wsddb run --text "(.*)"', blocks("README.md", "sh")[0])
    shown = [line.split()[:5] for line in blocks("README.md", "text")[0].splitlines()]
    printed = subprocess.check_output(
        ["wsddb", "run", "-t", text, "--db", make_database("sqlite", "real")], text=True
    )
    assert shown == [line.split()[:5] for line in printed.splitlines()]


def follow(block):
    """The shell makes the files. The commands run in this process, which saves their start."""
    preparation, *lines = re.split(r"^wsddb ", block, flags=re.MULTILINE)
    subprocess.run(["bash", "-ec", preparation], check=True)
    for line in lines:
        arguments = takewhile(lambda word: word != ">", shlex.split(line))
        assert "Nothing found" not in command(*arguments).stderr, line


@pytest.mark.real
@pytest.mark.parametrize(
    "kinds",
    [pytest.param(["sqlite"], id="sqlite"), pytest.param(KINDS, id="both", marks=pytest.mark.slow)],
)
def test_the_tutorial_cookbook_and_python_examples(make_database, monkeypatch, kinds):
    answers = []
    for kind in kinds:
        monkeypatch.setenv("WSDDB_URL", make_database(kind, "real"))
        for block in blocks("docs/tutorial.md", "sh"):
            follow(block)
        with wsddb.open() as db:
            answers.append([rows(db, query) for query in blocks("docs/sql.md", "sql")])
        assert all(answers[-1])
        exec("\n".join(blocks("docs/python.md", "python")), {})
    assert answers[0] == answers[-1]
