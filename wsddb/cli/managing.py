"""Commands that set up, list, share and delete."""

from typing import Annotated, Literal

from typer import Argument, Option

from wsddb.cli import shared_options as o
from wsddb.cli.output import confirm, opened, progress, show
from wsddb.errors import InputError


def load(
    source: o.Source = None,
    db: o.Db = None,
) -> None:
    """Create or upgrade a database, and load WordNet, Brown and the models into it."""
    with opened(db) as database:
        changed = database.load(source)
        progress.note(f"{database.location} {'is ready' if changed else 'was already loaded'}.")


def list_(
    what: Annotated[
        Literal[
            "runs", "corpora", "documents", "data", "corrections", "disputes", "rules", "senses"
        ],
        Argument(help="What to list."),
    ] = "runs",
    corpus: Annotated[str | None, Option(metavar="NAME", help="Only this corpus.")] = None,
    limit: o.Limit = None,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """List the runs, corpora, documents, data, corrections, rules or own senses, and who made them.

    Example: wsddb list documents --corpus novels
    """
    with opened(db) as database:
        if what == "runs":
            columns = "id corpus method status documents documents_done words owner started_at"
            show(database.runs(corpus), format, columns.split(), limit)
        elif what == "documents":
            columns = "corpus name version tokens english owner added_at metadata"
            show(database.documents(corpus), format, columns.split(), limit)
        elif what == "corpora":
            columns = "name documents runs method owner created_at"
            show(database.corpora(), format, columns.split(), limit)
        elif what == "data":
            show(database.data(), format, ["name", "version", "licence", "details"], limit)
        elif what in {"rules", "senses"}:
            show(
                database.rules(corpus) if what == "rules" else database.own_senses(),
                format,
                limit=limit,
            )
        else:
            columns = "corpus document start text sense reason author made_at note superseded"
            found = database.corrections(corpus, disputed=what == "disputes")
            show(found, format, columns.split(), limit)


def delete(
    what: Annotated[Literal["run", "document", "corpus", "rule"], Argument(help="What to delete.")],
    name: Annotated[str, Argument(help="Its name, or the id of a run or rule.")],
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="Needed if several corpora have the document.")
    ] = None,
    yes: o.Yes = False,
    db: o.Db = None,
) -> None:
    """Delete a run, a document or a corpus, or undo a rule.

    Example: wsddb delete run 3
    """
    with opened(db) as database:
        if what == "corpus":
            runs = sum(1 for _ in database.runs(name))
            corrections = sum(1 for _ in database.corrections(name))
            contents = f"its documents, {runs:,} runs and {corrections:,} corrections"
            confirm(f"Delete the corpus '{name}', {contents}?", yes)
            database.delete_corpus(name)
        elif what == "document":
            confirm(f"Delete '{name}', with all its results and corrections?", yes)
            database.delete_document(name, corpus)
        elif not isinstance(id := o.word_or_offset(name), int):
            raise InputError(f"A {what}'s id is a number, not '{name}'. See: wsddb list {what}s")
        elif what == "rule":
            confirm(f"Undo rule {id}?", yes)
            database.delete_rule(id)
        else:
            run = database.get_run(id)
            contents = f"{run.method}, corpus {run.corpus}, {run.words:,} words"
            confirm(f"Delete {run.owner}'s run {run.id} ({contents})?", yes)
            database.delete_run(run)
    progress.note(f"Deleted the {what}.")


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
