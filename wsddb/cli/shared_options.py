"""The options that several commands share."""

import inspect
from collections.abc import Callable, Iterator
from functools import wraps
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from wsddb.cli.destination import choose_file, choose_format, choose_report_format
from wsddb.records import Scope
from wsddb.settings import METHODS, Method, method_named, own_parameters

Db = Annotated[
    str | None,
    Option(
        "--db",
        metavar="PATH|URL",
        help="A SQLite file or a PostgreSQL URL. By default $WSDDB_URL, then a file in your "
        "data folder.",
    ),
]
Format = Annotated[
    Literal["table", "csv", "jsonl"],
    Option(
        "--format",
        "-f",
        help="csv and jsonl have more columns than the table.",
        callback=choose_format,
    ),
]
SheetFormat = Annotated[
    Literal["table", "csv", "jsonl"] | None,
    Option("--format", "-f", help="By default, csv for a sheet of lines.", callback=choose_format),
]
ReportFormat = Annotated[
    Literal["table", "csv", "jsonl", "keys", "conllu", "html"] | None,
    Option(
        "--format",
        "-f",
        help="By default, the senses of a short text or a summary of a long one.",
        callback=choose_report_format,
    ),
]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write to this file, in the format that its suffix names, such as .csv or .xlsx.",
        callback=choose_file,
        is_eager=True,  # so that --format can follow it
    ),
]
Limit = Annotated[
    int | None,
    Option("--limit", "-n", min=0, max=2**31 - 1, metavar="N", help="At most this many rows."),
]
Top = Annotated[int, Option(min=1, metavar="N", help="Show each word's N best senses.")]
Source = Annotated[
    str | None,
    Option(
        help="Where the corpora come from: a folder, 'nltk', 'conda' or a mirror's index "
        "URL. By default $WSDDB_DATA_SOURCE, then whichever works."
    ),
]
Corpus = Annotated[str | None, Option("--corpus", metavar="NAME", help="By default, your own.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]
Synonyms = Annotated[bool, Option("--synonyms", help="Also the other words with that sense.")]
Kinds = Annotated[bool, Option("--kinds", help="Also every kind and instance of it.")]


def _in(panel: str, help: str, *names: str, **settings: Any) -> Any:
    return Option(*names, help=help, rich_help_panel=panel, **settings)


_SCOPE = "Which words"
_SCOPE_OPTIONS = {
    "corpus": (str | None, _in(_SCOPE, "Only this corpus.", "--corpus", metavar="NAME")),
    "run": (
        int | None,
        _in(_SCOPE, "This run, instead of those that count.", "--run", metavar="ID"),
    ),
    "document": (
        str | None,
        _in(_SCOPE, "Only this document, or those in this file.", "--document", metavar="NAME"),
    ),
    "where": (
        list[str] | None,
        _in(
            _SCOPE,
            "Only this metadata or section, as in author=Austen|Melville, year>=1900 or "
            "speaker!=Iago. May be repeated.",
            "--where",
            metavar="CONDITION",
        ),
    ),
    "min_confidence": (
        float | None,
        _in(
            _SCOPE,
            "Only senses with at least this confidence, from 0 to 1.",
            "--min-confidence",
            metavar="P",
        ),
    ),
    "uncorrected": (
        bool | None,
        _in(_SCOPE, "What the method said, without corrections and rules.", "--uncorrected"),
    ),
}
_METHOD = "Method"

Command = Callable[..., None]


def _gathering(
    name: str, options: dict[str, tuple[Any, Any]], make: Callable[..., Any]
) -> Callable[[Command], Command]:
    """Give a command several options in place of one parameter, which gets those given."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(**given: Any) -> None:
            chosen = {each: value for each in options if (value := given.pop(each)) is not None}
            command(**given, **{name: make(**chosen)})

        signature = inspect.signature(command)
        listed = [
            each.replace(kind=Parameter.KEYWORD_ONLY)
            for each in signature.parameters.values()
            if each.name != name
        ]
        listed += [
            Parameter(
                each, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, option]
            )
            for each, (kind, option) in options.items()
        ]
        gathered.__signature__ = signature.replace(parameters=listed)  # type: ignore[attr-defined]
        gathered.__annotations__ = {each.name: each.annotation for each in listed}
        return gathered

    return decorate


def scoped(*, without: str = "") -> Callable[[Command], Command]:
    """The options that narrow a question, which the command gets as `scope`."""
    options = {name: each for name, each in _SCOPE_OPTIONS.items() if name not in without.split()}
    return _gathering("scope", options, Scope)


class MethodChoice:
    """A method's name and parameters, any of which may have been left out."""

    def __init__(self, method: str | None = None, **parameters: Any) -> None:
        self.name = method
        self.parameters = {
            name.removeprefix("no_"): not value if name.startswith("no_") else value
            for name, value in parameters.items()
        }

    def __bool__(self) -> bool:
        return bool(self.name or self.parameters)

    def or_else(self, usual: Method) -> Method:
        return (method_named(self.name) if self.name else usual).changed(**self.parameters)


def _method_options() -> Iterator[tuple[str, tuple[Any, Any]]]:
    yield (
        "method",
        (
            str | None,
            _in(_METHOD, f"One of: {', '.join(METHODS)}.", "--method", "-m", metavar="NAME"),
        ),
    )
    for method, kind in METHODS.items():
        for each in own_parameters(kind):
            name = f"no_{each.name}" if each.default is True else each.name
            flag, help = f"--{name.replace('_', '-')}", f"{method}: {each.metadata['help']}"
            if each.type is bool:
                yield name, (bool | None, _in(_METHOD, help, flag))
            else:
                given = int | None if each.metadata["limits"] else str | None
                yield name, (given, _in(_METHOD, help, flag, metavar=each.metadata["metavar"]))


with_method = _gathering("choice", dict(_method_options()), MethodChoice)

_WORKERS = "Workers"
Jobs = Annotated[
    int, _in(_WORKERS, "Spread documents over N processes.", "--jobs", "-j", metavar="N")
]
Scheduler = Annotated[
    str | None, _in(_WORKERS, "Spread documents over a Dask cluster.", "--dask", metavar="ADDRESS")
]


def word_or_offset(word: str) -> str | int:
    return int(word) if word.isdecimal() and len(word) < 12 else word
