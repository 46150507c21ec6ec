"""A lesson cut into passages of varied length and case, and those into batches."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from training.compact.lessons import Lesson
from wsddb.arrays import Array, offsets, ranges
from wsddb.methods.compact.options import UNLISTED, Head
from wsddb.methods.compact.pieces import PASSAGE_PIECES, Vocabulary, passages
from wsddb.text.spelling import CAPITAL, LOWER, UNCASED, UPPER

_BATCH_PIECES = 2400
# People bring single sentences and short paragraphs too, and type in any case.
_LIMITS = {1: 0.15, 70: 0.2, PASSAGE_PIECES: 0.65}
_CASES = {-1: 0.92, LOWER: 0.04, UPPER: 0.02, CAPITAL: 0.02}
# How often the right sense is hidden, to teach what a use that WordNet lacks is like.
_HIDDEN = 0.025


class Batch(NamedTuple):
    pieces: Array  # by passage and place; padding is -1
    shapes: Array
    piece_at: Array  # the places of all spans' first and last tokens' pieces, in the flat batch
    piece_span: Array
    piece_share: Array
    weight: Array  # by span
    has_vector: Array
    vectors: Array
    span: Array  # by option
    sense: Array
    heads: Array
    allowed: Array
    competes: Array
    taught: Array


def _choose(shares: dict[int, float], count: int, random: np.random.Generator) -> Array:
    return random.choice(list(shares), count, p=list(shares.values()))


def batches(lesson: Lesson, vocabulary: Vocabulary, random: np.random.Generator) -> Iterator[Batch]:
    first_piece, spans = lesson.pieces.first, lesson.spans
    limit = _choose(_LIMITS, lesson.sentence[-1] // 8 + 1, random)[lesson.sentence // 8]
    edges = passages(first_piece, lesson.sentence, lesson.text, limit)
    passage = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
    case = _choose(_CASES, len(edges), random)[passage]
    shape = np.where((case < 0) | (lesson.shape == UNCASED), lesson.shape, case)
    shape = np.repeat(shape, np.diff(first_piece))

    start, length = first_piece[edges[:-1]], np.diff(first_piece[edges])
    useful = (lesson.weight > 0) | (lesson.vector_row >= 0)
    useful = np.flatnonzero(useful & (passage[spans.first] == passage[spans.last]))
    useful = useful[np.argsort(passage[spans.first[useful]], kind="stable")]
    first_span = offsets(np.bincount(passage[spans.first[useful]], minlength=len(start)))
    first_option = offsets(np.bincount(lesson.options.span, minlength=len(spans.first)))

    order = np.lexsort((random.random(len(length)), -length))
    order = order[np.diff(first_span)[order] > 0]
    while len(order):
        width = length[order[0]] + 2
        chosen, order = np.split(order, [max(_BATCH_PIECES // width, 1)])
        pieces, shapes = np.full((len(chosen), width), -1), np.full((len(chosen), width), UNCASED)
        row, at = ranges(start[chosen], start[chosen] + length[chosen])
        place = at - start[chosen][row] + 1
        pieces[row, place], shapes[row, place] = lesson.pieces.id[at], shape[at]
        pieces[:, 0] = vocabulary.opening
        pieces[np.arange(len(chosen)), length[chosen] + 1] = vocabulary.closing

        row, at = ranges(first_span[chosen], first_span[chosen + 1])
        span = useful[at]
        ends = np.stack([spans.first[span], spans.last[span]], 1).ravel()
        end, piece = ranges(first_piece[ends], first_piece[ends + 1])
        moved = (row * width + 1 - start[chosen][row])[end // 2]
        share = 0.5 / np.diff(first_piece)[ends][end]

        owner, option = ranges(first_option[span], first_option[span + 1])
        sense, heads = lesson.options.sense[option], lesson.options.heads[option]
        allowed, competes = lesson.allowed[option], lesson.competes[option]
        single = spans.first[span] == spans.last[span]
        hide = (lesson.exact[span] & single & (random.random(len(span)) < _HIDDEN))[owner]
        pos = np.zeros(len(span), np.int64)
        pos[owner[allowed]] = heads[allowed, 0] - Head.WORD
        competes = competes & ~(hide & allowed)
        allowed = np.where(hide, sense == UNLISTED - pos[owner], allowed)
        vector_row = lesson.vector_row[span]
        yield Batch(
            pieces,
            shapes,
            piece + moved,
            end // 2,
            share.astype(np.float32),
            lesson.weight[span],
            vector_row >= 0,
            lesson.vectors[vector_row[vector_row >= 0]],
            owner,
            sense.astype(np.int64),
            heads.astype(np.int64),
            allowed,
            competes,
            lesson.taught[option].astype(np.float32),
        )
