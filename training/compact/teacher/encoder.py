"""A frozen pretrained encoder that gives a vector for any span of a text."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
import transformers
from huggingface_hub import constants, snapshot_download

from training.compact.teacher.precision import quicken
from wsddb.arrays import Array, offsets, paired, ranges

# On held-out SemCor, each further layer of RoBERTa adds a tenth of a point or less.
_LAYERS = {"FacebookAI/roberta-base": 7}
_WINDOW, _MARGIN = 192, 24  # word pieces; a longer text is read in windows that overlap
_BATCH_PIECES = 1024
_TEXTS_AT_ONCE = 1024
_FILES = [
    "config.json",
    "tokenizer*.json",
    "special_tokens_map.json",
    "vocab.*",
    "merges.txt",
    "model.safetensors",
]
_LONGEST_WAIT = 86_400  # seconds
_SAMPLE = (
    ' The old man, who had never seen a bank, asked: "What is it for?" Nobody knew. In 1990 prices'
    " rose by 5% (or so they said), and the water was cold; we left at once."
)


class Encoder:
    def __init__(self, name: str) -> None:
        """`name` is a folder, or a model of BERT's kind on the Hugging Face Hub."""
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        folder = fetch(name)
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        config = transformers.AutoConfig.from_pretrained(folder)
        config.num_hidden_layers = _LAYERS.get(name, config.num_hidden_layers)
        model = transformers.AutoModel.from_pretrained(
            folder, config=config, use_safetensors=True, dtype=torch.float32
        ).eval()
        gpu = torch.accelerator.current_accelerator(check_available=True)
        self._device = gpu or torch.device("cpu")
        self._model = model.to(gpu) if gpu else quicken(model, self._tokenizer.encode(_SAMPLE))

    def _forward(self, ids: Array, mask: Array) -> Array:
        with torch.inference_mode():
            given = (torch.from_numpy(each).to(self._device) for each in (ids, mask))
            states: Array = self._model(*given).last_hidden_state.float().cpu().numpy()
        return states

    def encode(self, texts: Sequence[str], text: Array, start: Array, end: Array) -> Array:
        """The mean vector of the pieces in each span. The spans are in order of their `text`."""
        vectors = []
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            chosen = slice(*np.searchsorted(text, [first, first + _TEXTS_AT_ONCE]))
            group = texts[first : first + _TEXTS_AT_ONCE]
            vectors.append(self._encode(group, text[chosen] - first, start[chosen], end[chosen]))
        return np.concatenate(vectors)

    def _encode(self, texts: Sequence[str], text: Array, start: Array, end: Array) -> Array:
        cut = self._tokenizer(list(texts), add_special_tokens=False, return_offsets_mapping=True)
        lengths = [len(each) for each in cut["input_ids"]]
        ids = np.array([piece for each in cut["input_ids"] for piece in each], np.int64)
        spans = np.array([span for each in cut["offset_mapping"] for span in each], np.int64)
        spans = paired(np.repeat(np.arange(len(texts)), lengths)[:, None], spans)
        states = self._states(ids, offsets(lengths).tolist())
        first = np.searchsorted(spans[:, 1], paired(text, start), "right").clip(max=len(ids) - 1)
        last = np.maximum(np.searchsorted(spans[:, 0], paired(text, end)), first + 1)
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


def fetch(name: str) -> Path:
    """The folder that is named, or that holds the Hub's model of that name."""
    if Path(name).is_dir():
        return Path(name)
    # Mirrors ask for a timeout of decades, which overflows in the client's `poll`. The variable
    # outranks the argument.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    return Path(snapshot_download(name, allow_patterns=_FILES))
