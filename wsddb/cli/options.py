"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from wsddb.cli.destination import choose_file, choose_format, choose_report_format
from wsddb.errors import InputError
from wsddb.records import Scope
from wsddb.settings import METHODS, Method, method_named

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
Synonyms = Annotated[bool, Option("--synonyms", help="Also the other words with that sense.")]
Kinds = Annotated[bool, Option("--kinds", help="Also every kind and instance of it.")]


def _in(panel: str, help: str, *names: str, **settings: Any) -> Any:
    return Option(*names, help=help, rich_help_panel=panel, **settings)


_SCOPE = "Which words"
InCorpus = Annotated[str | None, _in(_SCOPE, "Only this corpus.", "--corpus", metavar="NAME")]
InRun = Annotated[
    int | None, _in(_SCOPE, "This run, instead of each document's latest.", "--run", metavar="ID")
]
InDocument = Annotated[str | None, _in(_SCOPE, "Only this document.", "--document", metavar="NAME")]
Where = Annotated[
    list[str] | None,
    _in(_SCOPE, "Only documents with this metadata. May be repeated.", metavar="KEY=VALUE"),
]
MinConfidence = Annotated[
    float | None,
    _in(_SCOPE, "Only senses with at least this confidence, from 0 to 1.", metavar="P"),
]

_METHOD = "Method"
MethodName = Annotated[
    str, _in(_METHOD, f"One of: {', '.join(METHODS)}.", "--method", "-m", metavar="NAME")
]
Depth = Annotated[int | None, _in(_METHOD, "graph: links searched, 3 by default.", metavar="N")]
Relations = Annotated[
    str | None,
    _in(_METHOD, "graph: only these relation types, such as hypernym,antonym.", metavar="LIST"),
]
Levels = Annotated[
    int | None, _in(_METHOD, "graph: cut the DAG off after this level.", metavar="N")
]
Segment = Annotated[
    int | None, _in(_METHOD, "graph: most nouns in one DAG, 1000 by default.", metavar="N")
]
Paragraphs = Annotated[
    bool, _in(_METHOD, "graph: no score crosses a paragraph boundary.", "--paragraphs")
]
NoFilter = Annotated[bool, _in(_METHOD, "lesk: all parts of speech compete.", "--no-filter")]
Window = Annotated[
    int | None, _in(_METHOD, "lesk: the classic form, over a window of N words.", metavar="N")
]
EncoderName = Annotated[
    str | None,
    _in(_METHOD, "neural: a Hub name, a folder, or 'small'.", "--encoder", metavar="NAME"),
]

_WORKERS = "Workers"
Jobs = Annotated[
    int, _in(_WORKERS, "Spread documents over N processes.", "--jobs", "-j", metavar="N")
]
Scheduler = Annotated[
    str | None, _in(_WORKERS, "Spread documents over a Dask cluster.", "--dask", metavar="ADDRESS")
]


def chosen_method(given: dict[str, Any]) -> Method:
    """The method that a command's parsed options describe."""
    relations = given.get("relations")
    parameters = {
        **{name: given.get(name) for name in ("depth", "levels", "segment", "window", "encoder")},
        "relations": relations and relations.replace(",", " ").split(),
        "paragraphs": given.get("paragraphs") or None,
        "filter": False if given.get("no_filter") else None,
        "targets": given.get("target") or None,
    }
    return method_named(given["method"], **{k: v for k, v in parameters.items() if v is not None})


def chosen_scope(given: dict[str, Any]) -> Scope:
    named = {name: given.get(name) for name in ("corpus", "run", "document", "min_confidence")}
    return Scope(where=metadata_filter(given.get("where") or []), **named)


def metadata_filter(pairs: list[str]) -> dict[str, str]:
    wanted: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = map(str.strip, pair.partition("="))
        if not equals or wanted.setdefault(key, value) != value:
            raise InputError(
                f"Write KEY=VALUE with each key once, as in author=Austen, not '{pair}'."
            )
    return wanted


def word_or_offset(word: str) -> str | int:
    return int(word) if word.isdecimal() and len(word) < 12 else word
