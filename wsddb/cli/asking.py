"""Commands that ask about stored senses."""

import sys
from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from wsddb.cli import options as o
from wsddb.cli.output import opened, show
from wsddb.records import Scope

_SENSE = "A word; a sense, as in bank.n.02, bank%1:14:00:: or 08420278-n; or a supersense."


def lookup(
    word: Annotated[str, Argument(help="A word, or a sense's name, key or offset.")],
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """List a word's senses in WordNet, with their names.

    Example: wsddb lookup bank
    """
    with opened(db) as database:
        show(database.lookup(word), format, ["sense", "sense_key", "offset", "synset", "gloss"])


@o.scoped()
def senses(
    scope: Scope,
    word: Annotated[str | None, Argument(help=f"{_SENSE} By default, all.")] = None,
    by: Annotated[
        str | None, Option(metavar="GROUP", help="Count by 'document', 'corpus' or a metadata key.")
    ] = None,
    synonyms: o.Synonyms = False,
    kinds: o.Kinds = False,
    limit: o.Limit = None,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """Count which senses occur, how often and where.

    Example: wsddb senses line --by author
    """
    with opened(db) as database:
        counts = database.senses(word, scope, by=by, synonyms=synonyms, kinds=kinds, limit=limit)
        show(
            counts,
            format,
            ["group"] * bool(by) + ["sense", "occurrences", "share", "documents", "gloss"],
        )


@o.scoped()
def find(
    scope: Scope,
    sense: Annotated[str, Argument(help=_SENSE)],
    synonyms: o.Synonyms = False,
    kinds: o.Kinds = False,
    limit: o.Limit = None,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """Show concordance lines for a sense, its synonyms, or any kind of it.

    Example: wsddb find animal.n.01 --kinds
    """
    with opened(db) as database:
        lines = database.find(sense, scope, synonyms=synonyms, kinds=kinds, limit=limit)
        show(lines, format, ["document", "start", "sense", "left", "text", "right"])


@o.scoped(without="run document")
def keyness(
    scope: Scope,
    focus: Annotated[str, Argument(help="A corpus, or the documents with KEY=VALUE.")],
    reference: Annotated[str, Argument(help="Another, to compare with.")],
    supersenses: Annotated[
        bool, Option("--supersenses", help="Compare supersenses, not synsets.")
    ] = False,
    limit: o.Limit = None,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """Show the concepts that mark one corpus or group of documents out from another.

    Example: wsddb keyness author=Melville author=Austen
    """

    def side(name: str) -> Scope:
        return (
            replace(scope, where=[*scope.where, name])
            if "=" in name
            else replace(scope, corpus=name)
        )

    with opened(db) as database:
        show(
            database.keyness(side(focus), side(reference), supersenses=supersenses, limit=limit),
            format,
        )


def diff(
    first: Annotated[int, Argument(help="A run.")],
    second: Annotated[int, Argument(help="Another, over some of the same texts.")],
    abstentions: Annotated[
        bool, Option("--abstentions", help="Also words to which only one gave a sense.")
    ] = False,
    limit: o.Limit = None,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """Show where two runs disagree.

    Example: wsddb diff 1 2
    """
    with opened(db) as database:
        differences = database.diff(first, second, abstentions=abstentions, limit=limit)
        show(differences, format, ["document", "start", "text", "first", "second", "sentence"])


def sql(
    query: Annotated[str, Argument(help="One SELECT, or - to read it from standard input.")],
    limit: o.Limit = None,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """Run a read-only query.

    The main views are current_senses, sense_assignments, sense_candidates, best_senses,
    document_metadata and lemma_senses.

    Example: wsddb sql "SELECT supersense, count(*) FROM current_senses GROUP BY 1"
    """
    with opened(db) as database:
        show(database.sql(sys.stdin.read() if query == "-" else query), format, limit=limit)
