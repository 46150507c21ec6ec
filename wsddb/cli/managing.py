"""Commands that set up, list, correct, share and delete."""

import sys
from typing import Annotated, Literal

import typer
from typer import Argument, Context, Option

from wsddb.cli import options as o
from wsddb.cli.output import opened, progress, show
from wsddb.errors import InputError
from wsddb.reports.listings import printable


def load(
    source: o.Source = None,
    neural: Annotated[
        bool, Option("--neural", help="Also build the sense vectors for the neural method.")
    ] = False,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME", help="Build them with this Hub model or folder, or 'small'."),
    ] = None,
    db: o.Db = None,
) -> None:
    """Create or upgrade a database, and load WordNet, Brown and the models into it."""
    with opened(db) as database:
        changed = database.load(source, neural=encoder or neural)
        progress.note(f"{database.location} {'is ready' if changed else 'was already loaded'}.")


def list_(
    what: Annotated[
        Literal["runs", "corpora", "documents", "data", "corrections", "disputes"],
        Argument(help="What to list."),
    ] = "runs",
    corpus: Annotated[str | None, Option(metavar="NAME", help="Only this corpus.")] = None,
    limit: o.Limit = None,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """List the runs, corpora, documents, loaded data or corrections, and who made them.

    Example: wsddb list documents --corpus novels
    """
    with opened(db) as database:
        if what == "runs":
            columns = "id corpus method status documents documents_done words owner started_at"
            show(database.runs(corpus), format, columns.split(), limit)
        elif what == "documents":
            columns = "corpus name version characters english owner added_at metadata"
            show(database.documents(corpus), format, columns.split(), limit)
        elif what in {"corpora", "data"}:
            show(database.data() if what == "data" else database.corpora(), format, limit=limit)
        else:
            show(database.corrections(corpus, disputed=what == "disputes"), format, limit=limit)


def review(
    context: Context,
    limit: Annotated[
        int, Option("--limit", "-n", min=1, max=2**31 - 1, metavar="N", help="How many words.")
    ] = 100,
    format: o.Format = "csv",
    output: o.Output = None,
    corpus: o.InCorpus = None,
    run: o.InRun = None,
    document: o.InDocument = None,
    where: o.Where = None,
    db: o.Db = None,
) -> None:
    """Write the least confident words as a sheet to correct in a spreadsheet.

    Example: wsddb review --output doubts.xlsx

    Fill in its 'correction' column, then run: wsddb correct --file doubts.xlsx
    """
    with opened(db) as database:
        doubts = database.review(o.chosen_scope(context.params), limit=limit)
        show(doubts, format, ["document", "start", "sense", "confidence", "sentence"])


def correct(
    document: Annotated[str | None, Argument(help="The document's name.")] = None,
    word: Annotated[
        str | None, Argument(help="The word's offset or, if it occurs once, the word.")
    ] = None,
    sense: Annotated[
        str | None,
        Argument(help="As in bank.n.02; a key, offset or sense number; 'ok'; or 'none'."),
    ] = None,
    file: Annotated[
        str | None, Option(metavar="SHEET", help="An edited CSV or XLSX file from wsddb review.")
    ] = None,
    note: Annotated[str | None, Option(help="Why.")] = None,
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="Needed if several corpora have the document.")
    ] = None,
    db: o.Db = None,
) -> None:
    """Record the right sense of a word. What the method said is kept.

    Example: wsddb correct notes.txt 4 bank.n.01
    """
    with opened(db) as database:
        if file and not document:
            progress.note(f"New corrections stored: {database.correct_from(file):,}.")
        elif document and word and sense and not file:
            database.correct(document, o.word_or_offset(word), sense, corpus=corpus, note=note)
            progress.note("The correction is stored.")
        else:
            raise InputError("Give either DOCUMENT WORD SENSE or --file.")


def delete(
    what: Annotated[Literal["run", "corpus"], Argument(help="What to delete.")],
    name: Annotated[str, Argument(help="The run's id or the corpus's name.")],
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
    db: o.Db = None,
) -> None:
    """Delete a run, or a corpus with its documents, runs and corrections.

    Example: wsddb delete run 3
    """
    with opened(db) as database:
        if what == "corpus":
            runs = sum(1 for _ in database.runs(name))
            corrections = sum(1 for _ in database.corrections(name))
            _confirm(
                f"the corpus '{name}', its documents, {runs:,} runs and {corrections:,} "
                "corrections",
                yes,
            )
            database.delete_corpus(name)
        elif isinstance(id := o.word_or_offset(name), int):
            run = database.get_run(id)
            _confirm(
                f"{run.owner}'s run {run.id} ({run.method}, corpus {run.corpus}, "
                f"{run.words:,} words)",
                yes,
            )
            database.delete_run(run)
        else:
            raise InputError(f"A run's id is a number, not '{name}'. See: wsddb list runs")
    progress.note(f"Deleted the {what}.")


def _confirm(what: str, yes: bool) -> None:
    if yes:
        return
    try:
        typer.confirm(printable(f"Delete {what}?"), abort=True, err=True)
    except typer.Abort:
        hint = "" if sys.stdin.isatty() else " To delete without being asked, add --yes."
        raise InputError(f"Nothing was deleted.{hint}") from None


def grant(
    role: Annotated[str, Argument(help="An existing PostgreSQL role.")],
    access: Annotated[
        Literal["reader", "member", "none"],
        Argument(help="Readers only read; members add their own work."),
    ],
    db: o.Db = None,
) -> None:
    """Give a colleague access to a PostgreSQL database, or take it away.

    Example: wsddb grant ana member
    """
    with opened(db) as database:
        database.grant(role, access)
    progress.note(
        f"{role} now has no access." if access == "none" else f"{role} is now a {access}."
    )


def copy(
    target: Annotated[
        str, Argument(help="A new SQLite file, or the URL of an empty PostgreSQL database.")
    ],
    db: o.Db = None,
) -> None:
    """Copy the whole database, from SQLite to PostgreSQL or back.

    Example: wsddb copy postgresql://me@server/lab --db corpus.db
    """
    with opened(db) as database:
        database.copy_to(target)
    progress.note("Copied.")
