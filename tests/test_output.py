"""--output, on every command that lists or reports."""

import csv
import json
from pathlib import Path

import pytest
import typer
from conftest import command, write
from python_calamine import load_workbook

import wsddb
from wsddb.cli import app
from wsddb.reports import workbook

AWKWARD = ["=1+1", "'=1", " -2", "@x", "café", "1/2", "<r>x</r>", "{=A1}", "http://a.org", "007"]
QUERY = " UNION ALL ".join(
    f"""SELECT '{text.replace("'", "''")}' AS text, 1.5 AS n""" for text in AWKWARD
)


@pytest.fixture
def url(make_database):
    return make_database("sqlite", "tiny")


def test_every_command_with_a_format_takes_an_output():
    for name, each in typer.main.get_command(app).commands.items():
        names = {parameter.name for parameter in each.params}
        assert ("format" in names) == ("output" in names), name


def test_text_stays_text_in_a_workbook(url):
    assert command("sql", QUERY, "-o", "a.xlsx", db=url).stdout == ""
    found = load_workbook("a.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert found == [["text", "n"], *([text, 1.5] for text in AWKWARD)]


def test_a_csv_file_has_the_mark_that_excel_needs(url):
    command("sql", QUERY, "--output", "a.CSV", db=url)
    lines = Path("a.CSV").read_text("utf-8").splitlines()
    assert lines[0] == "\ufefftext,n"
    assert [row[0] for row in csv.reader(lines[1:6])] == ["'=1+1", "''=1", "' -2", "'@x", "café"]


def test_a_report_follows_the_suffix_or_the_format(url):
    command("run", "-t", "A dog.", "-m", "first", "-o", "a.jsonl", db=url)
    assert json.loads(Path("a.jsonl").read_text())["lemma"] == "dog"
    command("report", "-o", "a.html", db=url)
    assert "<html" in Path("a.html").read_text("utf-8")
    command("report", "-o", "a.out", "-f", "jsonl", db=url)
    assert Path("a.out").read_text() == Path("a.jsonl").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lookup", "dog", "-o", "a.html"], "Use one of .csv, .xlsx, .jsonl, .txt"),
        (["lookup", "dog", "-o", "a.csv", "-f", "jsonl"], "cannot hold"),
        (["lookup", "dog", "-o", "none/a.csv"], "a folder that exists"),
        (["run", "a.csv", "-o", "./a.csv"], "also an input"),
        (["sql", "SELECT nothing", "-o", "a.csv"], "nothing"),
    ],
)
def test_a_failure_spoils_no_file(url, arguments, cause):
    write("a.csv", "text\nA dog\n")
    assert cause in command(*arguments, db=url, status=1).stderr
    assert [(each.name, each.read_text()) for each in Path().iterdir()] == [
        ("a.csv", "text\nA dog\n")
    ]


def test_what_a_sheet_cannot_hold_is_refused(monkeypatch):
    monkeypatch.setattr(workbook, "ROWS", 3)
    for rows, cause in (([["a"]] * 3, "holds 3 rows"), ([["a" * 40_000]], "in row 2")):
        with Path("a.xlsx").open("wb") as file, pytest.raises(wsddb.InputError, match=cause):
            workbook.write_workbook(file, ["text"], rows)
