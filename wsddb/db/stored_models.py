"""Stored models: dataclasses of arrays, each array a `.npy` file in a row."""

import dataclasses
import hashlib
import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib import format as npy
from scipy.sparse import csr_array
from sqlalchemy import Connection, delete, insert

from wsddb.arrays import Array
from wsddb.db import dialects
from wsddb.db.datasets import FORMATS
from wsddb.db.schema import model_arrays, models


def write_model(connection: Connection, kind: str, model: Any) -> None:
    """Store a dataclass whose fields are arrays, CSR matrices, lists of lines, or dataclasses."""
    connection.execute(delete(model_arrays).where(model_arrays.c.model == kind))
    connection.execute(delete(models).where(models.c.kind == kind))
    digest = hashlib.sha256()
    for path, array in sorted(_flatten(model, ""), key=lambda each: each[0]):
        digest.update(array.tobytes())
        file = io.BytesIO()
        np.save(file, array, allow_pickle=False)
        row = (kind, path, file.getvalue())
        dialects.insert_rows(connection, model_arrays, "model, name, data", [row])
    connection.execute(insert(models).values((kind, FORMATS[kind], digest.hexdigest()[:16])))


def read_model[Model](connection: Connection, kind: str, shape: type[Model]) -> Model:
    files = dialects.read_arrays(connection, kind)
    arrays = {path: _view(data) for path, data in files}
    model: Model = _assemble(shape, "", arrays)
    return model


def _view(data: bytes) -> Array:
    """As `np.load`, but without its copy, which costs a run of `ranker` 4% of its time."""
    file = io.BytesIO(data)
    npy.read_magic(file)
    shape, by_columns, dtype = npy.read_array_header_1_0(file)
    return np.ndarray(shape, dtype, data, file.tell(), order="F" if by_columns else "C")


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
