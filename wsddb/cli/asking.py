"""Commands that compare runs, and that pass on a user's own SQL."""

import sys
from typing import Annotated

from typer import Argument, Option

from wsddb.cli import shared_options as o
from wsddb.cli.output import opened, show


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
