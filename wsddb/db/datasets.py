"""The record of what has been loaded."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from wsddb.db import dialects
from wsddb.db.schema import datasets, models
from wsddb.errors import DataError
from wsddb.records import Dataset

# Raise a model's format when this release can no longer use what an earlier one built. The next
# `load` then builds it again.
FORMATS = {"lexicon": 1, "tagger": 1, "usage": 1, "glosses": 1, "training": 1, "ranker": 1}

_LICENCES = {
    "wordnet": "Princeton's WordNet licence: copies carry its notice",
    "semcor": "Princeton's notice; its text is Brown's",
    "brown": "Non-commercial use",
}
_BUILT_LICENCE = "Built from the corpora above, under their terms"


class StoredModel(NamedTuple):
    format: int
    digest: str


def all_datasets(connection: Connection) -> Iterator[Dataset]:
    for row in connection.execute(select(datasets).order_by(datasets.c.name)).all():
        yield Dataset._make([*row, _LICENCES[row.name]])
    for kind, (format, digest) in sorted(stored_models(connection).items()):
        yield Dataset(kind, digest, f"a model, in format {format}", None, None, _BUILT_LICENCE)


def data_versions(connection: Connection) -> dict[str, str]:
    return {row.name: row.version for row in connection.execute(select(datasets))}


def record_dataset(connection: Connection, name: str, version: str, details: str) -> None:
    connection.execute(delete(datasets).where(datasets.c.name == name))
    user = dialects.current_user(connection)
    connection.execute(
        insert(datasets).values(name=name, version=version, details=details, loaded_by=user)
    )


def stored_models(connection: Connection) -> dict[str, StoredModel]:
    return {kind: StoredModel(*rest) for kind, *rest in connection.execute(select(models))}


def outdated_models(connection: Connection) -> list[str]:
    """Those that are missing, or older than this release needs. A newer one is not outdated."""
    stored = stored_models(connection)
    return [kind for kind, format in FORMATS.items() if stored.get(kind, (0,))[0] < format]


def require_usable(stored: dict[str, StoredModel], kinds: Iterable[str]) -> None:
    for kind in kinds:
        format = stored[kind].format if kind in stored else 0
        if format > FORMATS[kind]:
            raise DataError(
                f"This database's {kind} model is newer than this wsddb. Upgrade wsddb."
            )
        if format < FORMATS[kind]:
            raise DataError(
                f"This database lacks the {kind} model that this release needs. "
                "Its owner must load it again.",
                "They can run: wsddb load",
            )
