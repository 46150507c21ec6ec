"""`python -m training`, in a checkout, on the loaded database that WSDDB_URL names."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from training.compact.train import ROUNDS, Training
from training.ranker.train import train_ranker
from wsddb.cli import shared_options as o
from wsddb.cli.output import progress
from wsddb.db.store import Address, Store
from wsddb.methods.compact import model
from wsddb.methods.ranker import weights

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def compact(
    corpora: Annotated[Path, Argument(exists=True, help="The corpora folder of NLTK's data.")],
    work: Annotated[Path, Argument(help="A folder for lessons and checkpoints; it needs 6 GB.")],
    sources: Annotated[
        Path | None, Option(exists=True, help="Holds ud-ewt, masc-noad and glosstag.")
    ] = None,
    into: Annotated[Path, Option(help="Where the weights go.")] = model.SHIPPED,
    rounds: int = ROUNDS,
    seed: int = 0,
    teacher: Annotated[str, Option(help="A Hub name or a folder.")] = "FacebookAI/roberta-base",
    student: Annotated[str, Option(help="Likewise.")] = "sentence-transformers/all-MiniLM-L6-v2",
    only_label: Annotated[
        bool, Option("--only-label", help="Make the lessons, beside a second process that trains.")
    ] = False,
    db: o.Db = None,
) -> None:
    """Train compact's weights. Run again, it carries on where it stopped."""
    training = Training(
        Store(Address.parse(db)), corpora, sources, work, teacher, student, seed, progress
    )
    if only_label:
        training.label(rounds)
    else:
        training.train(rounds, into)


@app.command()
def ranker(
    into: Annotated[Path, Option(help="Where the weights go.")] = weights.SHIPPED,
    source: o.Source = None,
    db: o.Db = None,
) -> None:
    """Train the ranker's network."""
    train_ranker(Store(Address.parse(db)), progress, source, into)


app()
