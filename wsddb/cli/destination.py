"""Where a command's data goes. A command gets `--output` by declaring `output: o.Output`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from typer import Context

from wsddb.errors import InputError

_LISTINGS = {".csv": "csv", ".xlsx": "xlsx", ".jsonl": "jsonl", ".txt": "table"}
_REPORTS = {**_LISTINGS, ".html": "html", ".conllu": "conllu", ".key": "keys"}

file: Path | None = None  # None for standard output


def choose_file(given: Path | None) -> Path | None:
    """The callback of `--output`. It fails before a long run rather than after it."""
    global file
    file = None if given is None or str(given) == "-" else given
    if file and (file.is_dir() or not file.parent.is_dir()):
        raise InputError(f"Cannot write {file}. Give --output a file in a folder that exists.")
    return file


def choose_format(context: Context, given: str | None) -> str | None:
    """The callback of `--format`, which by default follows the suffix of `--output`."""
    return _format(context, given, _LISTINGS)


def choose_report_format(context: Context, given: str | None) -> str | None:
    return _format(context, given, _REPORTS)


def _format(context: Context, given: str | None, offered: dict[str, str]) -> str | None:
    if file is None:
        return given
    implied = _REPORTS.get(file.suffix.lower())
    source = context.get_parameter_source("format")
    if source and source.name == "COMMANDLINE":
        if implied not in {None, "table", given}:
            raise InputError(f"{file} cannot hold the format {given}. Leave out --format.")
        return given
    if file.suffix.lower() not in offered:
        raise InputError(
            f"The suffix of {file} names no format of this command. "
            f"Use one of {', '.join(offered)}, or add --format."
        )
    return implied


def refuse_to_overwrite(*inputs: str | None) -> None:
    for path in filter(None, inputs):
        if file and file.exists() and Path(path).exists() and file.samefile(path):
            raise InputError(f"{file} is also an input. Give --output another name.")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the path's place once it is whole, so that an error spoils nothing."""
    direct = path.exists() and not path.is_file()  # a pipe or device
    target = path.resolve()
    draft = path if direct else target.with_name(f".wsddb-{os.getpid()}.part")
    try:
        with draft.open("wb") as opened:
            yield opened
        if not direct:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. If it is open in a spreadsheet, close it."
        ) from None
    finally:
        if not direct:
            draft.unlink(missing_ok=True)
