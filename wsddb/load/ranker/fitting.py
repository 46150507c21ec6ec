"""Fitting the network on signals that were computed without each document's own labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from wsddb.arrays import Array, changes, ranges, run_numbers, softmax
from wsddb.load.labelled import Labelled
from wsddb.methods.protocol import Candidates, candidates
from wsddb.methods.ranker.network import Network, with_gaps
from wsddb.methods.ranker.scorer import PASSAGE_WORDS, ambiguous, measure_all
from wsddb.methods.ranker.signals import Signals
from wsddb.methods.segments import segments
from wsddb.progress import Progress
from wsddb.text.lexicon import Lexicon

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
        signals, word, sense, np.isin((word << 32) + sense, (semcor.word << 32) + semcor.sense)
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
        return with_gaps(np.ascontiguousarray(rows[at].T, np.float32), owner), owner, at

    sample = batch(random.permutation(usable)[:20_000])[0]
    mean, scale = sample.mean(1, keepdims=True), 1 / (sample.std(1, keepdims=True) + 0.01)
    sizes = (len(sample), *_HIDDEN, 1)
    first, second, output = (
        (random.standard_normal((after, before)) / before**0.5).astype(np.float32)
        for before, after in pairwise(sizes)
    )
    parameters = [first, np.zeros_like(first[:, 0]), second, np.zeros_like(second[:, 0]), output[0]]
    network = Network(*[*parameters, np.ones(1), np.ones(1)])
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in parameters]
    per_epoch = -(-len(usable) // _BATCH_WORDS)
    batches = [
        each
        for _ in range(max(_EPOCHS, _FEWEST_STEPS // per_epoch))
        for each in np.array_split(random.permutation(usable), per_epoch)
    ]
    for step, words in enumerate(batches, 1):
        inputs, owner, at = batch(words)
        inputs -= mean
        inputs *= scale
        gradients = _gradients(
            network, inputs, owner, examples.right[at], weight[examples.word[at]]
        )
        rate = _LEARNING_RATE * min(step / 50, 1) * (1 - (step - 1) / len(batches))
        for value, gradient, (average, square) in zip(parameters, gradients, moments, strict=True):
            average += 0.1 * (gradient - average)
            square += 0.01 * (gradient**2 - square)
            value -= rate * (
                average / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + _WEIGHT_DECAY * value
            )
    # Fold the standardisation into the first layer, so that scoring need not repeat it.
    first = first * scale.T
    bias = network.first_bias - (first @ mean)[:, 0]
    return replace(network, first=first, first_bias=bias, output=network.output / _TEMPERATURE)


def _gradients(
    network: Network, inputs: Array, word: Array, right: Array, weight: Array
) -> list[Array]:
    first, second = network.hidden(inputs)
    logits = network.output @ second
    # Where two senses are right, their summed probability is what counts.
    error = (
        softmax(logits, word) - softmax(np.where(right, logits, np.float32(-1e4)), word)
    ) * weight
    error = (error / _BATCH_WORDS).astype(np.float32)
    second_error = network.output[:, None] * error * (second > 0)
    first_error = (network.second.T @ second_error) * (first > 0)
    return [
        first_error @ inputs.T,
        first_error.sum(1),
        second_error @ first.T,
        second_error.sum(1),
        second @ error,
    ]
