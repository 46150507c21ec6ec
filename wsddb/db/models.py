"""Stored models: dataclasses of arrays, stored without pickles."""

import dataclasses
import json
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array
from sqlalchemy import Connection, delete, select

from wsddb.arrays import Array
from wsddb.db import dialects
from wsddb.db.schema import model_arrays
from wsddb.errors import DataError

Model = TypeVar("Model")


def stored_models(connection: Connection) -> set[str]:
    return set(connection.scalars(select(model_arrays.c.model).distinct()))


def drop_model(connection: Connection, name: str) -> None:
    connection.execute(delete(model_arrays).where(model_arrays.c.model == name))


def write_model(connection: Connection, name: str, model: Any) -> None:
    """Store a dataclass whose fields are arrays, CSR matrices, lists of lines, or dataclasses."""
    drop_model(connection, name)
    for path, array in _flatten(model, ""):
        row = (name, path, array.dtype.str, json.dumps(array.shape), array.tobytes())
        dialects.insert_rows(connection, model_arrays, "model, name, dtype, shape, data", [row])


def read_model(connection: Connection, name: str, kind: type[Model]) -> Model:
    arrays = {
        path: np.frombuffer(data, dtype).reshape(json.loads(shape))
        for path, dtype, shape, data in dialects.read_arrays(connection, name)
    }
    if not arrays:
        raise DataError(f"This database has no {name} model yet. Its owner must run: wsddb load")
    model: Model = _assemble(kind, "", arrays)
    return model


def _flatten(value: Any, path: str) -> Iterator[tuple[str, Array]]:
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from _flatten(getattr(value, field.name), f"{path}/{field.name}")
    elif isinstance(value, csr_array):
        yield f"{path}/data", value.data
        yield f"{path}/indices", value.indices.astype(np.int32)
        yield f"{path}/indptr", value.indptr.astype(np.int32)
        yield f"{path}/shape", np.array(value.shape)
    elif isinstance(value, list):
        yield path, np.frombuffer("".join(f"{line}\n" for line in value).encode(), np.uint8)
    else:
        yield path, value


def _assemble(kind: Any, path: str, arrays: dict[str, Array]) -> Any:
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = dataclasses.fields(kind)
        return kind(*(_assemble(field.type, f"{path}/{field.name}", arrays) for field in fields))
    if kind is csr_array:
        parts = tuple(arrays[f"{path}/{part}"] for part in ("data", "indices", "indptr"))
        return csr_array(parts, shape=tuple(arrays[f"{path}/shape"]))
    if kind == list[str]:
        return arrays[path].tobytes().decode().split("\n")[:-1]
    return arrays[path]
