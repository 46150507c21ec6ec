"""The command for semantic fields of one's own."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from wsddb.cli import shared_options as o
from wsddb.cli.output import confirm, opened, progress, show
from wsddb.errors import InputError


def _senses(name: str, help: str) -> Any:
    return Option(name, metavar="SENSE", help=f"{help} May be repeated.")


def field(
    name: Annotated[str | None, Argument(help="Without it, the fields are listed.")] = None,
    senses: Annotated[
        list[str] | None, Argument(metavar="[SENSE]...", help="Senses, or words with all theirs.")
    ] = None,
    synonyms: Annotated[list[str] | None, _senses("--synonyms", "With its synonyms.")] = None,
    kinds: Annotated[list[str] | None, _senses("--kinds", "With all its kinds.")] = None,
    without: Annotated[list[str] | None, _senses("--without", "Leave it out.")] = None,
    without_kinds: Annotated[
        list[str] | None, _senses("--without-kinds", "Leave it and all its kinds out.")
    ] = None,
    file: Annotated[
        Path | None,
        Option(metavar="SHEET", help="A CSV or XLSX with the columns sense, include and exclude."),
    ] = None,
    delete: Annotated[bool, Option("--delete", help="Delete the field.")] = False,
    yes: o.Yes = False,
    format: o.Format = "table",
    output: o.Output = None,
    db: o.Db = None,
) -> None:
    """Make, replace, show or delete a semantic field. Searches take it as field:NAME.

    Example: wsddb field weather --kinds weather.n.01 --kinds storm.n.01 --without air.n.05
    """
    defining = any((senses, synonyms, kinds, without, without_kinds, file))
    if (name is None and (defining or delete)) or (defining and delete):
        raise InputError("Name the field, and then give either its senses or --delete.")
    with opened(db) as database:
        if name is None:
            show(database.fields(), format, ["field", "owner", "senses", "made_at"])
        elif delete:
            database.field_items(name)  # no question about a field that is not there
            confirm(f"Delete the field '{name}'?", yes)
            database.delete_field(name)
            progress.note("Deleted the field.")
        else:
            if defining:
                made = database.define_field(
                    name,
                    senses or (),
                    synonyms=synonyms or (),
                    kinds=kinds or (),
                    without=without or (),
                    without_kinds=without_kinds or (),
                    sheet=file,
                )
                progress.note(f"{made.field} has {made.senses:,} senses.")
            show(database.field_items(name), format)
