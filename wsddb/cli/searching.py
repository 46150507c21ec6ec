"""Commands that count, show and compare senses."""

import re
import shutil
import sys
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from wsddb.cli import destination
from wsddb.cli import shared_options as o
from wsddb.cli.output import opened, progress, show, write
from wsddb.errors import InputError
from wsddb.records import Listing, Scope
from wsddb.reports import screens
from wsddb.searches import charts
from wsddb.searches.answers import Line
from wsddb.searches.api import WINDOW
from wsddb.searches.charts.svg import suffix_of

_SENSES = (
    "Words, patterns such as whal*, senses such as bank.n.02, bank%1:14:00:: or 08420278-n, "
    "supersenses, or field:NAME."
)
_WIDE = 130  # a screen that has room for all of a table's columns
_COLLOCATES_SHOWN = 15


def _chart_file(given: Path | None) -> Path | None:
    if given:
        suffix_of(given)
    return given


Senses = Annotated[list[str], Argument(metavar="SENSE...", help=_SENSES)]
By = Annotated[
    list[str] | None,
    Option(
        metavar="KEY",
        help="Group by document, corpus, metadata or a section; in bins, as in year:decade, "
        "chapter:10 or date:month. May be repeated.",
    ),
]
Plot = Annotated[
    Path | None, Option(metavar="FILE", help="Also draw a .svg or .png.", callback=_chart_file)
]
Window = Annotated[
    int, Option(min=1, metavar="N", help="Near is within N tokens, in the same sentence.")
]
Sentence = Annotated[bool, Option("--sentence", help="Near is anywhere in the sentence.")]
Pos = Annotated[Literal["n", "v", "a", "r"] | None, Option(help="Only this part of speech.")]


def _screen_width() -> int | None:
    on_screen = sys.stdout.isatty() and not destination.file
    return shutil.get_terminal_size().columns if on_screen else None


def _fitting(columns: str) -> list[str]:
    """A narrow screen does without the columns in brackets."""
    narrow = (_screen_width() or _WIDE) < _WIDE
    return [each.strip("()") for each in columns.split() if not (narrow and each[0] == "(")]


def _save(chart: charts.Chart, path: Path) -> None:
    content = chart.as_file(path)
    with destination.replacing(path) as file:
        file.write(content)


@o.scoped()
def lookup(
    scope: Scope,
    word: Annotated[str, Argument(help="A word, or a sense's name, key or offset.")],
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """List a word's senses in WordNet, with their names, examples and counts in your texts.

    Example: wsddb lookup bank
    """
    with opened(db) as database:
        found = database.lookup(word, scope)
        if format == "table":
            rows = [
                e._replace(gloss=f'{e.gloss}: "{e.examples.split(" | ")[0]}"') if e.examples else e
                for e in found
            ]
            found = Listing(found.columns, lambda: rows)
        show(found, format, _fitting("sense (sense_key) (offset) synset occurrences gloss"))


@o.scoped()
def senses(
    scope: Scope,
    words: Annotated[
        list[str] | None, Argument(metavar="[SENSE]...", help=f"{_SENSES} By default, all.")
    ] = None,
    by: By = None,
    total: Annotated[bool, Option("--total", help="One row for each group.")] = False,
    each: Annotated[bool, Option("--each", help="One row for each group and word.")] = False,
    synonyms: o.Synonyms = False,
    kinds: o.Kinds = False,
    plot: Plot = None,
    limit: o.Limit = None,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """Count senses, with rates per million tokens, their 95% intervals, and dispersion.

    Example: wsddb senses power --by year:decade --plot power.svg
    """
    asked = {"synonyms": synonyms, "kinds": kinds, "total": total, "each": each}
    with opened(db) as database:
        counts = database.senses(words or None, scope, by=by, limit=limit, **asked)
        if plot and words and not by and [group.units for group in counts.groups] == [1]:
            _save(charts.strip_chart(database.dispersion(words, scope, **asked)), plot)
        elif plot:
            _save(charts.counts_chart(counts), plot)
        columns = "sense (synset) occurrences (share) per_million low high (documents) (dp) gloss"
        if total or each:
            name = "sense" if each or not by else ""
            columns = f"{name} occurrences tokens per_million low high documents (units) (dp)"
        show(counts, format, ["group"] * bool(by) + _fitting(columns))


@o.scoped()
def find(
    scope: Scope,
    senses: Senses,
    synonyms: o.Synonyms = False,
    kinds: o.Kinds = False,
    near: Annotated[
        list[str] | None,
        Option(metavar="SENSE", help="Only near this word or sense, or any of several."),
    ] = None,
    window: Window = WINDOW,
    sentence: Sentence = False,
    by: By = None,
    group: Annotated[
        str | None, Option(metavar="NAME", help="With --by, the lines behind that row of senses.")
    ] = None,
    sample: Annotated[int | None, Option(min=0, metavar="N", help="N lines at random.")] = None,
    seed: Annotated[int, Option(metavar="S", help="The same seed draws the same sample.")] = 0,
    sort: Annotated[
        Literal["text", "left", "right", "confidence", "doubt"],
        Option(help="By place, by the words on one side, or the most or least confident first."),
    ] = "text",
    examples: Annotated[
        bool, Option("--examples", help="Sentences fit for a dictionary, best first.")
    ] = False,
    width: Annotated[
        int, Option(min=0, metavar="N", help="At most N characters of the sentence on each side.")
    ] = 50,
    offset: Annotated[int, Option(min=0, metavar="N", help="Pass over the first N lines.")] = 0,
    limit: o.Limit = None,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """Show concordance lines. As CSV or XLSX, they are a sheet for: wsddb correct --file

    Example: wsddb find animal.n.01 --kinds --sample 20 --sort right
    """
    if examples and sort != "text":
        raise InputError("--examples is an order of its own. Leave out --sort.")
    if by and group is None:
        raise InputError("Name the row's group too, with --group; or '' for the one with no name.")
    with opened(db) as database:
        lines = database.find(
            senses,
            scope,
            synonyms=synonyms,
            kinds=kinds,
            near=near or None,
            window=None if sentence else window,
            by=by,
            group=group or None,
            sample=sample,
            seed=seed,
            sort="examples" if examples else sort,
            width=width,
            offset=offset,
            limit=limit,
        )
        if format != "table" or examples:
            show(lines, format, _fitting("(document) (start) sense (confidence) sentence"))
        elif first := list(islice(rows := iter(lines), 1)):
            write(screens.concordance_lines(chain(first, rows), _screen_width()))
            if limit is not None and lines.total > limit:
                progress.note(f"There are {lines.total:,} lines in all.")
        else:
            show(Listing(Line._fields, list), format)


@o.scoped()
def collocates(
    scope: Scope,
    words: Senses,
    synonyms: o.Synonyms = False,
    kinds: o.Kinds = False,
    window: Window = WINDOW,
    sentence: Sentence = False,
    senses: Annotated[bool, Option("--senses", help="List senses, not lemmas.")] = False,
    pos: Pos = None,
    min_count: Annotated[int, Option(min=1, metavar="N", help="Only those seen N times.")] = 2,
    total: Annotated[bool, Option("--total", help="All of a word's senses together.")] = False,
    plot: Plot = None,
    limit: Annotated[
        int | None,
        Option("--limit", "-n", min=0, metavar="N", help="For each sense; in a table, 15."),
    ] = None,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """List the words that occur near a sense, or near each of a word's senses side by side.

    Example: wsddb collocates power
    """
    with opened(db) as database:
        found = database.collocates(
            words,
            scope,
            synonyms=synonyms,
            kinds=kinds,
            window=None if sentence else window,
            senses=senses,
            pos=pos,
            min_count=min_count,
            total=total,
            limit=_COLLOCATES_SHOWN if limit is None and format == "table" else limit,
        )
        if plot:
            _save(charts.collocates_chart(found), plot)
        if format == "table" and len({row.sense for row in found}) > 1:
            write(screens.sketch_lines(found, _screen_width()))
        else:
            columns = "(sense) collocate occurrences log_dice log_likelihood mutual_information"
            show(
                found, format, _fitting(f"{columns} (collocate_occurrences)" + " (gloss)" * senses)
            )


@o.scoped(without="run document")
def keyness(
    scope: Scope,
    focus: Annotated[
        str, Argument(help="A corpus, a condition such as author=Austen, or document=NAME.")
    ],
    reference: Annotated[
        str | None, Argument(help="Another, to compare with. By default, the rest.")
    ] = None,
    supersenses: Annotated[
        bool, Option("--supersenses", help="Compare supersenses, not synsets.")
    ] = False,
    pos: Pos = None,
    kinds: Annotated[
        list[str] | None, Option(metavar="SENSE", help="Only the kinds of this, or field:NAME.")
    ] = None,
    all: Annotated[bool, Option("--all", help="Also concepts that rest on one document.")] = False,
    plot: Plot = None,
    limit: o.Limit = None,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """Show the concepts that mark one corpus or group out from another, or from the rest.

    Example: wsddb keyness author=Austen --pos n --limit 20
    """

    def side(name: str) -> Scope:
        if name.startswith("document="):
            return replace(scope, document=name.partition("=")[2])
        if re.search("[<=>]", name):
            return replace(scope, where=[*scope.where, name])
        return replace(scope, corpus=name)

    with opened(db) as database:
        found = database.keyness(
            side(focus),
            scope if reference is None else side(reference),
            rest=reference is None,
            supersenses=supersenses,
            pos=pos,
            kinds=kinds or None,
            robust=not all,
            limit=limit,
        )
        if plot:
            _save(charts.keyness_chart(found), plot)
        score = "log_likelihood" if all else "robust_likelihood"
        columns = f"occurrences (per_million) (reference_per_million) log_ratio {score} (documents)"
        show(found, format, _fitting(f"concept {columns}" + " gloss" * (not supersenses)))
