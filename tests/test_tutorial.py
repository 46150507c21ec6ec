import re
import shlex
from pathlib import Path

import pytest
import typer

from wsddb.cli import app

DOCS = Path(__file__).parent.parent / "docs"


@pytest.mark.parametrize("page", ["tutorial.md", "statistics.md"])
def test_the_commands_on_texts_that_tests_lack_are_well_formed(page):
    lines = re.findall(r"^\$ wsddb (.*)", (DOCS / page).read_text("utf-8"), re.MULTILINE)
    assert lines
    commands = typer.main.get_command(app).commands
    for name, *arguments in map(shlex.split, lines):
        assert commands[name].make_context(name, arguments).params  # raises on a bad option
