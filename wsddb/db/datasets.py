"""The record of what has been loaded."""

from collections.abc import Iterator

from sqlalchemy import Connection, delete, insert, select

from wsddb.db import dialects
from wsddb.db.schema import datasets
from wsddb.records import Dataset

# Raise this when what `load` builds changes. The next load then builds the models again.
MODELS_VERSION = "1"


def all_datasets(connection: Connection) -> Iterator[Dataset]:
    return map(Dataset._make, connection.execute(select(datasets).order_by(datasets.c.name)))


def data_versions(connection: Connection) -> dict[str, str]:
    return {dataset.name: dataset.version for dataset in all_datasets(connection)}


def forget_dataset(connection: Connection, name: str) -> None:
    connection.execute(delete(datasets).where(datasets.c.name == name))


def record_dataset(connection: Connection, name: str, version: str, details: str) -> None:
    forget_dataset(connection, name)
    user = dialects.current_user(connection)
    connection.execute(
        insert(datasets).values(name=name, version=version, details=details, loaded_by=user)
    )
