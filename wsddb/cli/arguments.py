"""What happens to arguments before a command gets them: stray URLs, and Windows' wildcards."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from typer import TyperException
from typer.core import TyperGroup

from wsddb.errors import InputError, without_passwords

# An argument that is a server's address as a whole, perhaps after "db=", and not prose about one.
_ADDRESS = re.compile(
    r"([-\w]+=)?(postgres[\w+]*(:/|//|:\S*@)|[\w+]+:/+[^\s:/@]*:.*@|(host|dbname)=.*password\s*=)",
    re.IGNORECASE,
)
_TAKE_AN_ADDRESS = {"--db", "--dask", "--source", "--text", "-t"}
_TAKE_FILES = ("run", "eval")
_SHELL_EXPANDS = os.name != "nt"


def refuse_stray_url(arguments: list[str]) -> None:
    """It would otherwise become a corpus's name, a note, or a word to look up."""
    if arguments[:1] == ["copy"]:
        return
    for before, argument in zip(["", *arguments], arguments, strict=False):
        expected = {before, argument.partition("=")[0]} & _TAKE_AN_ADDRESS
        if _ADDRESS.match(argument) and not expected:
            raise InputError("Give the database's URL after --db, or in WSDDB_URL.")


class Commands(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        for name in () if _SHELL_EXPANDS else _TAKE_FILES:
            for parameter in self.commands[name].params:
                if parameter.nargs == -1:
                    parameter.callback = lambda _, __, paths: paths and _expanded(paths)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.meta[__name__] = list(args)
        with _scrubbed(ctx.meta[__name__]):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _scrubbed(ctx.meta[__name__]):
            return super().invoke(ctx)


def _expanded(paths: list[str]) -> list[str]:
    """As a Unix shell would. Windows allows no * or ? in a name, but does allow brackets."""
    found = []
    for path in map(os.path.expanduser, paths):
        found += sorted(glob.glob(path.replace("[", "[[]"), recursive=True)) or [path]  # noqa: PTH207
    return found


@contextmanager
def _scrubbed(arguments: list[str]) -> Iterator[None]:
    """Usage errors quote arguments, and then wrap their lines, so passwords must go first."""
    try:
        yield
    except TyperException as error:
        for address in sorted(filter(_ADDRESS.match, arguments), key=len, reverse=True):
            for quoted in (address, repr(address)[1:-1]):
                error.message = error.message.replace(quoted, "URL")
        error.message = without_passwords(error.message)
        raise
