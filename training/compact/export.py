"""Writing the student in the form that the package runs: int8 ONNX, and a table of four bits."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from training.compact.student import SHARPNESS, Layer, Student
from wsddb.arrays import Array, changes, run_numbers, unit_rows
from wsddb.methods.compact.model import KIND, LEVELS, digest_of
from wsddb.wordnet.lexicon import Lexicon

# Seven bits: on processors without VNNI, sums of products of eight overflow.
_WEIGHT_LEVELS = 63
_PIECE_LEVELS = 31  # which lose nothing, and compress to a smaller wheel
_STEP = 0.335  # standard deviations; the best for sixteen even steps on normal values
_IN_COMMON = 0.6  # the cosine of a use with its word's mean
# Other text uses SemCor's common senses less than SemCor does. Chosen with the temperature.
_RARE_SENSES = 0.25
_FUSED = "com.microsoft"


def _in_steps(weights: Array, levels: int) -> tuple[Array, Array]:
    """Each row as whole numbers, and their scale."""
    scale = np.abs(weights).max(1, initial=1e-9) / np.float32(levels)
    return np.round(weights / scale[:, None]).astype(np.int8), scale


class _Graph:
    """Written with ONNX Runtime's fused operators, so that opening it needs no optimising."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: Any, outputs: int = 1, **settings: Any) -> Any:
        names = [f"value{len(self.nodes)}.{each}" for each in range(outputs)]
        self.nodes.append(
            helper.make_node(operator, list(map(self._named, inputs)), names, **settings)
        )
        return names[0] if outputs == 1 else names

    def _named(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        array = value.detach().numpy() if isinstance(value, torch.Tensor) else value
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def linear(self, states: str, weight: torch.Tensor, bias: torch.Tensor | str) -> Any:
        steps, scale = _in_steps(weight.detach().numpy(), _WEIGHT_LEVELS)
        return self.add("DynamicQuantizeMatMul", states, steps.T, scale, "", bias, domain=_FUSED)

    def normalised(self, states: str, added: str, norm: torch.nn.LayerNorm) -> Any:
        # The operator that fuses these two takes five times as long on a processor.
        summed = self.add("Add", states, added)
        return self.add("LayerNormalization", summed, norm.weight, norm.bias, epsilon=norm.eps)

    def layer(self, states: str, layer: Layer) -> Any:
        projected = self.linear(states, layer.attend.weight, layer.attend.bias)
        parts = self.add("Split", projected, outputs=3, axis=-1, num_outputs=3)
        attended = self.add("MultiHeadAttention", *parts, num_heads=layer.heads, domain=_FUSED)
        merged = self.linear(attended, layer.merge.weight, layer.merge.bias)
        states = self.normalised(states, merged, layer.merged)
        wide = self.add("Gelu", self.linear(states, *layer.widen.parameters()), domain=_FUSED)
        return self.normalised(
            states, self.linear(wide, *layer.narrow.parameters()), layer.narrowed
        )


def _encoder(student: Student, temperature: float) -> onnx.ModelProto:
    graph = _Graph()
    steps, scale = _in_steps(student.pieces.weight.numpy(), _PIECE_LEVELS)
    whole = graph.add("Cast", graph.add("Gather", steps, "pieces"), to=TensorProto.FLOAT)
    pieces = graph.add("Mul", whole, graph.add("Gather", scale[:, None], "pieces"))
    length = graph.add("Shape", "pieces", start=1)
    places = graph.add("Slice", student.places, np.zeros(1, np.int64), length)
    marks = graph.add("Add", graph.add("Gather", student.shapes, "shapes"), places)
    states = graph.normalised(pieces, marks, student.embedded)
    for layer in student.layers:
        states = graph.layer(states, layer)
    weight, bias = (
        torch.cat([student.query.T @ imitate, heads / temperature])
        for imitate, heads in zip(
            student.imitate.parameters(), student.heads.parameters(), strict=True
        )
    )
    output = graph.linear(states, weight, bias)
    inputs = [
        helper.make_tensor_value_info(each, TensorProto.INT64, [1, "length"])
        for each in ("pieces", "shapes")
    ]
    outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, [1, "length", len(bias)])]
    return helper.make_model(
        helper.make_graph(graph.nodes, "compact", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(_FUSED, 1)],
        ir_version=9,
    )


def _commonness(lexicon: Lexicon) -> Array:
    """By sense, against its entry's mean, so that no entry as a whole gains or loses."""
    entry, uses = lexicon.entry_of_sense, lexicon.tag_count + 1.0
    mean = np.bincount(entry, uses * np.log(uses))[entry] / np.bincount(entry, uses)[entry]
    commonness: Array = np.log(uses) - mean
    return commonness


@torch.no_grad()
def export(
    student: Student, pieces: list[str], lexicon: Lexicon, temperature: float, folder: Path
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    student.requires_grad_(False)
    onnx.save(_encoder(student, temperature), folder / "encoder.onnx")
    parts = map(student.table, torch.arange(len(lexicon.synset)).split(10_000))
    rows, bias = (torch.cat(each).numpy() for each in zip(*parts, strict=True))
    step = _STEP * np.sqrt((rows**2).mean(1)) + 1e-9
    level = np.clip(np.round(rows / step[:, None] - LEVELS[0]), 0, 15).astype(np.uint8)
    # The scale that leaves a row's product with itself as it was.
    scale = (rows**2).sum(1) / np.maximum((rows * LEVELS[level]).sum(1), 1e-9)
    # A word's vectors have much in common. What rounding does to that part goes into the bias.
    typical = student.table.profiles[:, -1].float().numpy()
    usual = np.add.reduceat(typical, np.flatnonzero(changes(lexicon.entry_of_sense)))
    usual = unit_rows(usual)[run_numbers(changes(lexicon.entry_of_sense))]
    bias += SHARPNESS * _IN_COMMON * np.vecdot(rows - LEVELS[level] * scale[:, None], usual)
    bias -= _RARE_SENSES * _commonness(lexicon)
    np.save(folder / "table.npy", level[:, ::2] * 16 + level[:, 1::2])
    np.savez(
        folder / "senses.npz",
        scale=(SHARPNESS * scale / temperature).astype(np.float16),
        bias=(bias / temperature).astype(np.float16),
        counts=lexicon.sense_counts.astype(np.uint8),
    )
    for name, lines in (("lemmas", lexicon.lemmas), ("pieces", pieces)):
        (folder / f"{name}.txt").write_bytes("\n".join(lines).encode())
    described = {"kind": KIND, "digest": digest_of(folder)}
    (folder / "model.json").write_text(json.dumps(described) + "\n", "utf-8")
