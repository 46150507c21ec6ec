"""The shipped weights: an encoder that ONNX Runtime runs, and a row for each sense."""

import hashlib
import json
import os
from bisect import bisect_left
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wsddb.arrays import Array, offsets, paired_products, pick, unit_rows
from wsddb.errors import DataError
from wsddb.methods.compact.options import Head, Options, Spans
from wsddb.methods.compact.pieces import Vocabulary, passages
from wsddb.records import Dataset
from wsddb.text.spelling import UNCASED
from wsddb.text.tokens import Tokens
from wsddb.wordnet.lexicon import Lexicon, entry_of, pos_of

SHIPPED = Path(__file__).with_name("weights")
KIND = "compact 1"  # which says what the files hold, and in what order the heads come
LEVELS = np.arange(16, dtype=np.float32) - 7.5  # a value in the table has four bits

_BYTE_VALUES = np.stack([np.repeat(LEVELS, 16), np.tile(LEVELS, 16)], 1)


class Encoded(NamedTuple):
    """By token or by span."""

    vectors: Array
    heads: Array
    passage: Array

    def of(self, spans: Spans) -> Encoded:
        vectors, heads = self.vectors[spans.first], self.heads[spans.first]
        phrase = np.flatnonzero(spans.first != spans.last)
        for own, every in ((vectors, self.vectors), (heads, self.heads)):
            own[phrase] = (own[phrase] + every[spans.last[phrase]]) / 2
        return Encoded(unit_rows(vectors), heads, self.passage[spans.first])


def digest_of(folder: Path) -> str:
    files = sorted(each for each in folder.iterdir() if each.name != "model.json")
    return hashlib.sha256(b"".join(each.read_bytes() for each in files)).hexdigest()[:16]


def identity(folder: Path) -> str:
    """The digest that the weights were given when they were made, which is quicker to read."""
    try:
        described = json.loads((folder / "model.json").read_bytes())
    except OSError, ValueError:
        raise DataError(f"{folder} holds no weights for compact. Check the path.") from None
    if described["kind"] != KIND:
        raise DataError(f"The weights in {folder} are for another release. Train them again.")
    return str(described["digest"])


def shipped_weights() -> Dataset:
    details = "the default method's weights, in the package"
    return Dataset(
        "compact",
        identity(SHIPPED),
        details,
        None,
        None,
        "Trained partly on text for non-commercial use",
    )


def usable_cores() -> int:
    """A worker process is told to keep to one, as NumPy and PyTorch are."""
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(wanted), 1) if wanted.isdecimal() else os.process_cpu_count() or 1


@lru_cache(2)  # handles on several databases share it
def _open_encoder(file: Path, _digest: str) -> Any:
    import onnxruntime

    settings = onnxruntime.SessionOptions()
    # Passages are spread over threads instead, which keeps more of each core busy.
    settings.intra_op_num_threads = settings.inter_op_num_threads = 1
    settings.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    settings.log_severity_level = 3
    return onnxruntime.InferenceSession(file, settings, ["CPUExecutionProvider"])


class Model:
    def __init__(self, folder: Path, lexicon: Lexicon) -> None:
        self.digest, self._lexicon = identity(folder), lexicon
        self._encoder = _open_encoder(folder / "encoder.onnx", self.digest)
        self._table = np.load(folder / "table.npy", "r")
        with np.load(folder / "senses.npz") as stored:
            self._scale, self._bias = stored["scale"], stored["bias"]
            self._first_row = offsets(stored["counts"])
        self._lemmas = (folder / "lemmas.txt").read_text("utf-8").split()
        self._vocabulary = Vocabulary((folder / "pieces.txt").read_text("utf-8").split("\n"))

    def passages(self, tokens: Tokens, group: Array) -> Array:
        return passages(self._vocabulary.cut(tokens).first, tokens.sentence, group)

    def encode(
        self, tokens: Tokens, group: Array, wanted: Array | None = None, hidden: int | None = None
    ) -> Encoded:
        """A passage lies in one `group`. One without a `wanted` token is left as zeros.

        The encoder takes one passage at a time, since the scales of its int8 inputs would
        otherwise depend on the others in the batch.
        """
        pieces = self._vocabulary.cut(tokens)
        if hidden is not None:
            pieces.id[pieces.first[hidden] : pieces.first[hidden + 1]] = self._vocabulary.unknown
        edges = passages(pieces.first, tokens.sentence, group).tolist()
        lengths = np.diff(pieces.first)
        shapes = np.repeat(tokens.shape, lengths)
        width = self._table.shape[1] * 2
        states = np.zeros((len(tokens), width + Head.COUNT), np.float32)
        opening, closing, plain = [self._vocabulary.opening], [self._vocabulary.closing], [UNCASED]

        def read(bounds: tuple[int, int]) -> None:
            low, high = bounds
            start, end = pieces.first[low], pieces.first[high]
            given = {
                "pieces": np.concatenate([opening, pieces.id[start:end], closing])[None],
                "shapes": np.concatenate([plain, shapes[start:end], plain])[None],
            }
            outputs = self._encoder.run(None, given)[0][0, 1:-1]
            first, length = pieces.first[low:high] - start, lengths[low:high]
            states[low:high] = outputs[first]
            for token in np.flatnonzero(length > 1).tolist():  # few have several pieces
                states[low + token] = (
                    outputs[first[token] :][: length[token]].sum(0) / length[token]
                )

        needed = [
            (low, high)
            for low, high in pairwise(edges)
            if low < high and (wanted is None or wanted[low:high].any())
        ]
        if (threads := min(usable_cores(), len(needed) // 2)) > 1:
            with ThreadPoolExecutor(threads) as pool:
                list(pool.map(read, needed))
        else:
            list(map(read, needed))
        passage = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
        return Encoded(states[:, :width], states[:, width:], passage)

    def logits(self, spans: Encoded, options: Options) -> Array:
        logits: Array = spans.heads[options.span[:, None], options.heads].sum(1)
        listed = np.flatnonzero(options.sense >= 0)
        logits[listed] += np.add(
            *self.fit(spans.vectors, options.span[listed], options.sense[listed])
        )
        return logits

    def fit(self, vectors: Array, vector: Array, sense: Array) -> tuple[Array, Array]:
        """For pairs of a vector and a sense: how well the two agree, and the sense's own bias."""
        senses, kind = np.unique(sense, return_inverse=True)
        fit = paired_products(self.rows(senses), kind, vectors, vector)[0]
        return fit, pick(self._bias, self._places(senses), 0)[kind]

    def rows(self, senses: Array) -> Array:
        """Each sense's vector; zeros for one that the weights lack."""
        place = self._places(senses)
        pairs = _BYTE_VALUES.take(self._table[place], 0)
        rows: Array = pairs.reshape(len(place), self._table.shape[1] * 2)
        rows *= pick(self._scale, place, 0).astype(np.float32)[:, None]
        return rows

    def _places(self, senses: Array) -> Array:
        """By lemma, part of speech and number, since a database has sense ids of its own."""
        lexicon, lemmas = self._lexicon, self._lemmas
        entry = lexicon.entry_of_sense[senses]
        entries, kind = np.unique(entry, return_inverse=True)
        written = list(map(lexicon.lemma, entries.tolist()))
        at = [min(bisect_left(lemmas, each), len(lemmas) - 1) for each in written]
        known = np.array([lemmas[n] == each for n, each in zip(at, written, strict=True)], bool)
        own = entry_of(np.array(at, np.int64), pos_of(entries))[kind]
        row: Array = self._first_row[own] + senses - lexicon.first_sense[entry]
        return np.where(known[kind] & (row < self._first_row[own + 1]), row, -1)
