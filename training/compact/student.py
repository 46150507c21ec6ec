"""The network that `compact` runs, in the form in which it is trained."""

from pathlib import Path

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from training.compact.teacher.signals import Profiles
from wsddb.arrays import Array
from wsddb.methods.compact.options import Head
from wsddb.wordnet.lexicon import Lexicon

DIMENSIONS = 256
SHARPNESS = 20.0  # a logit is this many times the product of a span's unit vector and a row
_BIAS_SCALE = 5.0  # a row's last value is its bias, which this lets move about as fast as the rest


class Layer(nn.Module):
    """BERT's layer. On a processor this attention trains 1.6 times as fast as PyTorch's own."""

    def __init__(self, source: nn.Module) -> None:
        super().__init__()
        attention = source.attention.self
        parts = (attention.query, attention.key, attention.value)
        self.heads, width = attention.num_attention_heads, attention.query.in_features
        self.attend = nn.Linear(width, 3 * width)
        self.attend.weight.data = torch.cat([each.weight.data for each in parts])
        self.attend.bias.data = torch.cat([each.bias.data for each in parts])
        self.merge, self.merged = source.attention.output.dense, source.attention.output.LayerNorm
        self.widen, self.narrow = source.intermediate.dense, source.output.dense
        self.narrowed = source.output.LayerNorm

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        passages, length, width = states.shape
        projected = self.attend(states).view(passages, length, 3, self.heads, -1)
        query, key, value = projected.permute(2, 0, 3, 1, 4)
        scores = (query * (width / self.heads) ** -0.5) @ key.transpose(-1, -2) + padding
        attended = (scores.softmax(-1) @ value).transpose(1, 2).reshape(passages, length, width)
        states = self.merged(states + self.merge(attended))
        return self.narrowed(states + self.narrow(functional.gelu(self.widen(states))))


class Table(nn.Module):
    """A row for each sense: a learned blend of the teacher's profiles, and a free part."""

    def __init__(self, profiles: Profiles, lexicon: Lexicon) -> None:
        super().__init__()
        sample = np.random.default_rng(0).permutation(lexicon.ambiguous)[:40_000]
        spread = (profiles.vectors[sample] * profiles.scales[sample, :, None])[:, 2:]
        spread = spread.reshape(-1, spread.shape[-1])
        self.axes = torch.linalg.eigh(torch.tensor(spread.T @ spread))[1][:, -DIMENSIONS:]
        self.register_buffer(
            "profiles",
            torch.cat(
                [
                    (
                        torch.tensor(profiles.vectors[part] * profiles.scales[part, :, None])
                        @ self.axes
                    ).half()
                    for part in np.array_split(np.arange(len(profiles.scales)), 20)
                ]
            ),
            persistent=False,
        )
        self.register_buffer("priors", torch.tensor(_priors(profiles, lexicon)), persistent=False)
        self.blend = nn.Parameter(torch.tensor([0.1, 0.2, 0.3, 0.5]))
        self.prior = nn.Parameter(torch.tensor([0.4, 0.0, -0.3, 0.0, 0.0, 0.0, -1.0, -1.0]))
        self.free = nn.Embedding(len(self.priors), self.axes.shape[1] + 1, sparse=True)
        nn.init.zeros_(self.free.weight)

    def forward(self, senses: Tensor) -> tuple[Tensor, Tensor]:
        """The rows and their biases."""
        free = self.free(senses)
        blended = (self.blend[:, None] * self.profiles[senses].float()).sum(1)
        return blended + free[:, :-1], self.priors[senses] @ self.prior + _BIAS_SCALE * free[:, -1]


def _priors(profiles: Profiles, lexicon: Lexicon) -> Array:
    entry, count = lexicon.entry_of_sense, lexicon.tag_count
    number = np.arange(len(entry)) - lexicon.first_sense[entry] + 1
    known = [np.log1p(count), count > 0, np.log(number), np.log1p(np.bincount(entry, count))[entry]]
    return np.column_stack([*known, 5 * profiles.usual]).astype(np.float32)


class Student(nn.Module):
    def __init__(self, start: Path, table: Table) -> None:
        super().__init__()
        source = transformers.AutoModel.from_pretrained(start, use_safetensors=True)
        embeddings, width = source.embeddings, source.config.hidden_size
        self.pieces = nn.Embedding.from_pretrained(
            embeddings.word_embeddings.weight.data, freeze=False, sparse=True
        )
        self.places = nn.Parameter(
            embeddings.position_embeddings.weight.data
            + embeddings.token_type_embeddings.weight.data[0]
        )
        self.shapes = nn.Parameter(torch.zeros(4, width))  # the pieces are all in lower case
        self.embedded = embeddings.LayerNorm
        self.layers = nn.ModuleList(map(Layer, source.encoder.layer))
        self.imitate = nn.Linear(width, len(table.axes))  # the teacher's vector
        self.query = nn.Parameter(table.axes.clone())
        self.heads = nn.Linear(width, Head.COUNT)
        nn.init.zeros_(self.heads.weight)
        nn.init.zeros_(self.heads.bias)
        self.heads.bias.data[Head.SPELLING : Head.UNLISTED] = -8  # about what a row's product adds
        self.table = table

    def forward(self, pieces: Tensor, shapes: Tensor) -> Tensor:
        """Each piece's state. Padding is -1."""
        states = self.pieces(pieces.clamp(0)) + functional.embedding(shapes, self.shapes)
        states = self.embedded(states + self.places[: pieces.shape[1]])
        if torch.is_autocast_enabled(states.device.type):
            states = states.bfloat16()
        padding = torch.where(pieces < 0, -1e4, 0)[:, None, None].to(states.dtype)
        for layer in self.layers:
            states = layer(states, padding)
        return states.float()
