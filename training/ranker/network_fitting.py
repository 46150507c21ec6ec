"""Fitting the network on signals that were computed without each document's own labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch

from training.losses import log_total
from wsddb.arrays import Array, changes, paired, ranges, run_numbers
from wsddb.methods.protocol import Candidates, candidates
from wsddb.methods.ranker.labelled import Labelled
from wsddb.methods.ranker.network import Network, best_signals
from wsddb.methods.ranker.scorer import PASSAGE_WORDS, ambiguous, measure_all
from wsddb.methods.ranker.signals import Signals
from wsddb.methods.segments import segments
from wsddb.progress import Progress
from wsddb.wordnet.lexicon import Lexicon

_FOLDS = 8
_HIDDEN = (48, 24)
_EPOCHS = 4
_FEWEST_STEPS = 300  # so that a small corpus is learned too
_BATCH_WORDS = 256
_LEARNING_RATE = 0.004
_WEIGHT_DECAY = 0.3
# A network that is calibrated on SemCor is too sure of other text. Chosen on semeval2007.
_TEMPERATURE = 1.2


@dataclass(frozen=True)
class Examples:
    """Candidates in columns, by word."""

    signals: Array
    word: Array
    sense: Array
    right: Array


def cross_validated(
    lexicon: Lexicon,
    semcor: Labelled,
    sources: Callable[[Labelled], Sequence[Signals]],
    progress: Progress,
) -> Examples:
    """Each fold's signals, from `sources` that are built on the other folds."""
    analysis = semcor.analysis
    fold = np.arange(len(analysis.texts)) % _FOLDS
    labelled = np.isin(np.arange(len(analysis)), semcor.word)
    passage = _varied_passages(semcor)
    parts = []
    for held_out in range(_FOLDS):
        progress.step("Measuring held-out documents", held_out, _FOLDS)
        found = candidates(lexicon, analysis, labelled & (fold[analysis.text] == held_out))
        found = Candidates(*(column[ambiguous(found)] for column in found))
        if len(found.word):
            rest = semcor.in_texts(fold != held_out)
            for block, signals in measure_all(sources(rest), analysis, found, passage):
                parts.append((signals.astype(np.float16), found.word[block], found.sense[block]))
    signals, word, sense = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    return Examples(
        signals, word, sense, np.isin(paired(word, sense), paired(semcor.word, semcor.sense))
    )


def _varied_passages(semcor: Labelled) -> Array:
    """Users bring single sentences and short texts too, so some documents are cut into those."""
    analysis = semcor.analysis
    every = np.arange(len(analysis))
    style = np.random.default_rng(0).choice(3, len(analysis.texts), p=[0.7, 0.15, 0.15])
    cuts = [
        segments(analysis, every, PASSAGE_WORDS),
        segments(analysis, every, 120),
        analysis.sentence,
    ]
    return run_numbers(np.choose(style[analysis.text], list(map(changes, cuts))))


def fit(examples: Examples, weight: Array, seed: int = 0) -> Network:
    """Minimise cross-entropy with AdamW. `weight` says how much each word counts."""
    random = np.random.default_rng(seed)
    starts = np.flatnonzero(changes(examples.word))
    ends = np.append(starts[1:], len(examples.word))
    usable = np.flatnonzero(
        (np.add.reduceat(examples.right, starts) > 0) & (weight[examples.word[starts]] > 0)
    )
    rows = np.ascontiguousarray(examples.signals.T)

    def batch(words: Array) -> tuple[Array, Array, Array]:
        owner, at = ranges(starts[words], ends[words])
        signals = np.ascontiguousarray(rows[at].T, np.float32)
        return np.vstack([signals, signals - best_signals(signals, owner)[:, owner]]), owner, at

    sample = batch(random.permutation(usable)[:20_000])[0]
    mean, scale = sample.mean(1, keepdims=True), 1 / (sample.std(1, keepdims=True) + 0.01)
    torch.manual_seed(seed)
    first, second, output = (
        torch.nn.Linear(*each) for each in pairwise((len(sample), *_HIDDEN, 1))
    )
    layers = torch.nn.Sequential(first, torch.nn.ReLU(), second, torch.nn.ReLU(), output)
    per_epoch = -(-len(usable) // _BATCH_WORDS)
    batches = [
        each
        for _ in range(max(_EPOCHS, _FEWEST_STEPS // per_epoch))
        for each in np.array_split(random.permutation(usable), per_epoch)
    ]
    optimiser = torch.optim.AdamW(
        layers.parameters(), _LEARNING_RATE, (0.9, 0.99), weight_decay=_WEIGHT_DECAY
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 50, 1) * (1 - step / len(batches))
    )
    for words in batches:
        inputs, owner, at = batch(words)
        logits = layers(torch.from_numpy((inputs - mean) * scale).T)[:, 0]
        # Where two senses are right, their summed probability is what counts.
        every, right = (
            log_total(logits, torch.from_numpy(chosen), torch.from_numpy(owner), len(words))
            for chosen in (np.ones(len(at), bool), examples.right[at])
        )
        counted = torch.from_numpy(weight[examples.word[starts[words]]])
        ((counted * (every - right)).sum() / _BATCH_WORDS).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    weights, bias, *middle, last, _ = (each.detach().numpy() for each in layers.parameters())
    # Fold the standardisation into the first layer, so that scoring need not repeat it.
    weights = weights * scale.T
    return Network(
        weights,
        bias - (weights @ mean)[:, 0],
        *middle,
        last[0] / _TEMPERATURE,
        np.ones(1),
        np.ones(1),
    )
