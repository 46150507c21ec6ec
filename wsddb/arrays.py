"""NumPy idioms for ragged data and lookups, which stand in for a Python loop per word."""

import zlib
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def offsets(lengths: Array | Sequence[int]) -> Array:
    """Where each of some consecutive runs starts, and where the last ends: [2, 3] → [0, 2, 5]."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Every index in the ranges, as (which range, index): [5, 1], [7, 2] → [0, 0, 1], [5, 6, 1]."""
    lengths = ends - starts
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (starts - offsets(lengths)[:-1])[owner]


def changes(values: Array) -> Array:
    """True wherever a run of equal values begins."""
    begins = np.ones(len(values), bool)
    begins[1:] = values[1:] != values[:-1]
    return begins


def run_numbers(begins: Array) -> Array:
    """Which run each item is in, given where runs begin: [T, F, F, T] → [0, 0, 0, 1]."""
    numbers: Array = np.cumsum(begins) - 1
    return numbers


def rank_in_run(begins: Array) -> Array:
    """Each item's place in its run, given where runs begin: [T, F, F, T] → [0, 1, 2, 0]."""
    index = np.arange(len(begins))
    place: Array = index - np.maximum.accumulate(np.where(begins, index, 0))
    return place


def shifted(values: Array, by: int, group: Array, fill: Any) -> Array:
    """The value `by` places further on, or `fill` where that leaves the item's group."""
    here, there = (
        slice(max(-by, 0), -by if by > 0 else None),
        slice(max(by, 0), by if by < 0 else None),
    )
    moved = np.full(len(values), fill, values.dtype)
    np.copyto(moved[here], values[there], where=group[here] == group[there])
    return moved


def nearest(wanted: Array, by: int, group: Array) -> Array:
    """The index of the next (`by` 1) or previous (-1) wanted item in the same group, or -1."""
    index = np.where(wanted, np.arange(len(wanted)), len(wanted) if by > 0 else -1)
    index = (np.minimum if by > 0 else np.maximum).accumulate(index[::-by])[::-by]
    index = shifted(np.where(index < len(wanted), index, -1), by, group, -1)
    return np.where(group[index] == group, index, -1)


def find(keys: Array, wanted: Array) -> Array:
    """The index of each wanted value in the sorted keys, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    index = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[index] == wanted, index, -1)


def pick(values: Array, index: Array, fill: Any) -> Array:
    """`values[index]`, with `fill` where the index is -1."""
    if not len(values):
        return np.full(len(index), fill, values.dtype)
    return np.where(index >= 0, values[index], fill)


def distinct[Item: Hashable](items: Sequence[Item]) -> tuple[list[Item], Array]:
    """The distinct items in order of appearance, and each item's index among them."""
    index: dict[Item, int] = defaultdict(count().__next__)
    kind = np.fromiter(map(index.__getitem__, items), np.int64, len(items))
    return list(index), kind


def checksums(strings: Iterable[str]) -> Array:
    """A number for each string. Unlike `hash`, it is the same in every process."""
    return np.fromiter(map(zlib.crc32, map(str.encode, strings)), np.int64)


def mix(first: Array, *others: Array | int) -> Array:
    """One 64-bit key for each combination of integers."""
    key: Array = first.astype(np.int64)
    for other in others:
        key = (key ^ (key >> 29)) * 0x2545F4914F6CDD1D + other + 1
    return key


def paired(major: Any, minor: Any) -> Any:
    """One number that sorts as the pair does, such as a text of a batch and an offset in it."""
    return (major << 32) + minor


def unit_rows(vectors: Array) -> Array:
    """The vectors scaled to length 1; a zero vector stays as it is."""
    length = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    scaled: Array = vectors / np.maximum(length, 1e-9)[:, None]
    return scaled


def paired_products(left: Array, left_rows: Array, right: Array, right_rows: Array) -> Array:
    """For pairs of rows: the dot product of each vector in the one with each in the other.

    A few hundred pairs at a time, so that the gathered rows stay in the processor's cache.
    """
    left, right = (each[:, None] if each.ndim == 2 else each for each in (left, right))
    products = np.empty((left.shape[1] * right.shape[1], len(left_rows)), np.float32)
    for start in range(0, len(left_rows), 256):
        chunk = slice(start, start + 256)
        pairs = (
            left.take(left_rows[chunk], 0)[:, :, None],
            right.take(right_rows[chunk], 0)[:, None],
        )
        products[:, chunk] = np.vecdot(*pairs).reshape(-1, len(products)).T
    return products


def sigmoid(logits: Array) -> Array:
    probability: Array = 0.5 + 0.5 * np.tanh(logits / 2)
    return probability


def softmax(logits: Array, group: Array) -> Array:
    """Probabilities that sum to 1 over each run of equal values in `group`."""
    begins = changes(group)
    starts, run = np.flatnonzero(begins), run_numbers(begins)
    odds = np.exp(logits - np.maximum.reduceat(logits, starts)[run])
    probability: Array = odds / np.add.reduceat(odds, starts)[run]
    return probability
