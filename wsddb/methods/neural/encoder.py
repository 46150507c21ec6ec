"""A frozen pretrained encoder that gives a vector for any span of a text."""

import hashlib
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from wsddb.arrays import Array, offsets, ranges
from wsddb.errors import DataError, missing_extra

try:
    import torch
    import transformers
    from huggingface_hub import snapshot_download

    from wsddb.methods.neural.precision import quicken
except ImportError:
    raise missing_extra("neural", "The neural method") from None

DEFAULT_ENCODER = "FacebookAI/roberta-base"
_ALIASES = {"small": "sentence-transformers/all-MiniLM-L6-v2"}

_WINDOW, _MARGIN = 192, 24  # word pieces; a longer text is read in windows that overlap
_BATCH_PIECES = 1024
_TEXTS_AT_ONCE = 256
_SETTINGS = ["config.json", "tokenizer*.json", "special_tokens_map.json", "vocab.*", "merges.txt"]
_ONNX = ("model.onnx", "onnx/model_quantized.onnx", "onnx/model.onnx")
_SAMPLE = (
    ' The old man, who had never seen a bank, asked: "What is it for?" Nobody knew. In 1990 prices'
    " rose by 5% (or so they said), and the water was cold; we left at once."
)

Forward = Callable[[Array, Array], Array]  # from piece ids and their mask to the pieces' vectors


class Encoder:
    def __init__(self, name: str, revision: str | None = None) -> None:
        """`name` is a folder, a model on the Hugging Face Hub, or "small"."""
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        self.name = name = (
            str(Path(name).absolute()) if Path(name).is_dir() else _ALIASES.get(name, name)
        )
        folder, self.revision = _fetch(name, revision)
        weights = _weights(folder)
        self.digest = _digest(weights)
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False
            )
            onnx = weights[0].suffix == ".onnx"
            self._forward = (
                _onnx(weights[0]) if onnx else _torch(folder, self._tokenizer.encode(_SAMPLE))
            )
        except (OSError, ValueError) as error:
            raise DataError(f"Cannot use the encoder {name}: {_first_line(error)}") from None
        if self._tokenizer.cls_token_id is None or self._tokenizer.sep_token_id is None:
            raise DataError(f"{name} is not an encoder of BERT's kind. Choose another model.")
        self._lock = threading.Lock()  # the tokenizer cannot be shared between threads

    def encode(self, texts: Sequence[str], text: Array, start: Array, end: Array) -> Array:
        """The mean vector of the pieces in each span. The spans are in order of their `text`."""
        vectors = []
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            chosen = slice(*np.searchsorted(text, [first, first + _TEXTS_AT_ONCE]))
            group = texts[first : first + _TEXTS_AT_ONCE]
            vectors.append(self._encode(group, text[chosen] - first, start[chosen], end[chosen]))
        return np.concatenate(vectors)

    def _encode(self, texts: Sequence[str], text: Array, start: Array, end: Array) -> Array:
        with self._lock:
            cut = self._tokenizer(
                list(texts), add_special_tokens=False, return_offsets_mapping=True
            )
        lengths = [len(each) for each in cut["input_ids"]]
        ids = np.array([piece for each in cut["input_ids"] for piece in each], np.int64)
        spans = np.array([span for each in cut["offset_mapping"] for span in each], np.int64)
        spans += np.repeat(np.arange(len(texts)), lengths)[:, None] << 32
        states = self._states(ids, offsets(lengths).tolist())
        first = np.searchsorted(spans[:, 1], (text << 32) + start, "right").clip(max=len(ids) - 1)
        last = np.maximum(np.searchsorted(spans[:, 0], (text << 32) + end), first + 1)
        sums = np.add.reduceat(states[ranges(first, last)[1]], offsets(last - first)[:-1])
        means: Array = sums / (last - first)[:, None].astype(np.float32)
        return means

    def _states(self, ids: Array, bounds: list[int]) -> Array:
        tokenizer = self._tokenizer
        windows = sorted(_windows(bounds), key=lambda window: window[0] - window[1])
        found: list[tuple[int, Array]] = []
        while windows:  # longest first, so that a batch has little padding
            width = windows[0][1] - windows[0][0] + 2
            batch, windows = windows[: _BATCH_PIECES // width], windows[_BATCH_PIECES // width :]
            padded = np.full((len(batch), width), tokenizer.pad_token_id, np.int64)
            mask = np.zeros_like(padded)
            for row, (low, high, _, _) in enumerate(batch):
                pieces = [tokenizer.cls_token_id, *ids[low:high], tokenizer.sep_token_id]
                padded[row, : len(pieces)], mask[row, : len(pieces)] = pieces, 1
            for states, (low, _, keep, until) in zip(
                self._forward(padded, mask), batch, strict=True
            ):
                found.append((keep, states[1 + keep - low : 1 + until - low]))
        return np.concatenate([states for _, states in sorted(found, key=lambda each: each[0])])


def _windows(bounds: list[int]) -> Iterator[tuple[int, int, int, int]]:
    """The pieces to read together, and those among them whose vectors are kept."""
    for start, end in pairwise(bounds):
        step = _WINDOW if end - start <= _WINDOW else _WINDOW - 2 * _MARGIN
        for keep in range(start, end, step):
            until = min(keep + step, end)
            yield max(keep - _MARGIN, start), min(until + _MARGIN, end), keep, until


def _fetch(name: str, revision: str | None) -> tuple[Path, str]:
    if Path(name).is_dir():
        return Path(name), "local"
    try:
        for patterns in (["model*.safetensors", "model.safetensors.index.json"], *zip(_ONNX)):
            wanted = [*_SETTINGS, *patterns]
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=wanted))
            if any(folder.glob(patterns[0])):
                break
    except Exception as error:  # the Hub's client raises its HTTP library's errors too
        raise DataError(
            f"Cannot get the encoder {name}: {_first_line(error)} "
            "Check the name and the network, or give a folder that holds the model."
        ) from None
    return folder, folder.name


def _weights(folder: Path) -> list[Path]:
    onnx = [folder / name for name in _ONNX if (folder / name).exists()]
    if weights := sorted(folder.glob("model*.safetensors")) or onnx[:1]:
        return weights
    raise DataError(
        f"{folder} has no model.safetensors or model.onnx. Pickled weights are never loaded."
    )


def _digest(files: list[Path]) -> str:
    digests = b""
    for path in files:
        with path.open("rb") as file:
            digests += hashlib.file_digest(file, "sha256").digest()
    return hashlib.sha256(digests).hexdigest()[:16]


def _first_line(error: Exception) -> str:
    return str(error).strip().split("\n")[0][:200]


def _torch(folder: Path, sample: list[int]) -> Forward:
    config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if config.model_type == "roberta":
        # On held-out SemCor, each further layer adds a tenth of a point or less.
        config.num_hidden_layers = config.num_hidden_layers // 2 + 1
    model = transformers.AutoModel.from_pretrained(
        folder, config=config, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
    ).eval()
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    model = model.to(device) if device.type != "cpu" else quicken(model, sample)

    def forward(ids: Array, mask: Array) -> Array:
        with torch.inference_mode():
            given = (torch.from_numpy(each).to(device) for each in (ids, mask))
            states: Array = model(*given).last_hidden_state.float().cpu().numpy()
        return states

    return forward


def _onnx(path: Path) -> Forward:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    usable = {"CUDAExecutionProvider", "CPUExecutionProvider"}
    providers = [each for each in onnxruntime.get_available_providers() if each in usable]
    session = onnxruntime.InferenceSession(path, options, providers=providers)

    def forward(ids: Array, mask: Array) -> Array:
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        inputs = {each.name: given[each.name] for each in session.get_inputs()}
        states: Array = session.run(None, inputs)[0]
        return states

    return forward
