"""The tokens of a batch of texts, as parallel arrays, with their sentences and paragraphs."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from wsddb.arrays import (
    Array,
    changes,
    checksums,
    distinct,
    mix,
    offsets,
    paired,
    ranges,
    rank_in_run,
    shifted,
)
from wsddb.text import damage, informal, spelling
from wsddb.text.spelling import CAPITAL, LOWER, UNCASED, UPPER, Piece

NEUTRAL = UNCASED  # as a token's case: its capitals, if any, say nothing
LONGEST_SENTENCE = 500  # tokens; text with no sentence end is cut, to keep all work linear
_UNWRAPPED_LINE = 160  # characters; a longer line was not hard-wrapped, so it is a paragraph

# Non-blank characters, carried over white space where a word may have been hyphenated there.
_CHUNK = re.compile(r"(\S+(?:(?<=[^\W\d_][-‐\xad¬])[ \t\r\n]{1,20}[a-z]\S*)*)")
_LINE_END = re.compile(r"\r\n?|[\n\x85\u2028]")
_BULLET = re.compile(r"[-*•◦▪·#>|]+|\(?\d{1,3}[.)]")
_OPENERS = frozenset(
    """the a an he she it they we you this that these those there his her their our my but however
    in if when as what how why after""".split()
)


@dataclass(frozen=True)
class Tokens:
    words: list[str]  # the distinct lower-case spellings
    word: Array  # by token from here on: its index in `words`
    shape: Array
    start: Array
    end: Array
    text: Array  # which of the batch's texts
    sentence: Array  # numbered through the whole batch, as paragraphs are
    paragraph: Array

    def __len__(self) -> int:
        return len(self.word)

    def each(self, function: Callable[[str], Any], dtype: type = np.int64) -> Array:
        """A function of the spelling for every token, called once for each distinct word."""
        values: Array = np.fromiter(map(function, self.words), dtype, len(self.words))[self.word]
        return values

    def among(self, words: Collection[str]) -> Array:
        chosen = np.zeros(len(self.words), bool)
        chosen[[self.word_ids[each] for each in words if each in self.word_ids]] = True
        found: Array = chosen.take(self.word)
        return found

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def beside(self, values: Array, by: int, fill: Any = False) -> Array:
        """The value for the token `by` places further on in the same sentence."""
        return shifted(values, by, self.sentence, fill)

    def covering(self, text: Array, start: Array, end: Array) -> tuple[Array, Array]:
        """The first and last token in each span of a text; last < first if it has none."""
        first = np.searchsorted(paired(self.text, self.end), paired(text, start), "right")
        return first, np.searchsorted(paired(self.text, self.start), paired(text, end)) - 1

    @cached_property
    def checksum(self) -> Array:
        sums: Array = checksums(self.words)[self.word]
        return sums

    def cases(self, stop_words: Collection[str]) -> Array:
        """Each token's shape, or NEUTRAL where its place explains its capitals."""
        lettered, upper = self.shape != UNCASED, self.shape == UPPER
        opens = self.beside(self.among({"``", ":", ".", "!", "?"}), -1, True)
        letters_before = np.cumsum(lettered) - lettered
        first_word = letters_before == letters_before[np.searchsorted(self.sentence, self.sentence)]
        content = lettered & ~self.among(stop_words)
        headline = (
            (np.bincount(self.sentence, content & (self.shape == LOWER)) == 0)
            & (np.bincount(self.sentence, content) >= 3)
            & (np.bincount(self.sentence, self.among({".", "?", "!", ","})) == 0)
        )[self.sentence]
        shouted = upper & (self.beside(upper, -1) | self.beside(upper, 1))
        all_upper = (np.bincount(self.sentence, lettered & ~upper) == 0)[self.sentence]
        placed = (opens | first_word | self.among({"i"})) & (self.shape == CAPITAL)
        neutral = ((placed | headline) & (self.shape != LOWER)) | shouted | all_upper
        return np.where(neutral, NEUTRAL, self.shape)

    def usually_capitalised(self, case: Array) -> Array:
        """Whether the token's text capitalises its word more often than not, where that tells."""
        _, group = np.unique(mix(self.text, self.word), return_inverse=True)
        usually: Array = np.bincount(group, case == CAPITAL) > np.bincount(group, case == LOWER)
        return usually[group]


def from_pieces(sentences: Sequence[Sequence[Piece]]) -> Tokens:
    """Tokens for sentences that are already cut, as Brown's are. They have no offsets."""
    pieces = list(chain.from_iterable(sentences))
    words, word = distinct([piece.word for piece in pieces])
    sentence = np.repeat(np.arange(len(sentences)), [len(each) for each in sentences])
    shape, zero = np.array([piece.shape for piece in pieces]), np.zeros_like(word)
    return Tokens(words, word, shape, zero, zero, zero, sentence, sentence)


def tokenise(
    texts: Sequence[str],
    cut: Callable[[str], Sequence[Piece]],
    sentence_starts: Sequence[Sequence[int]] | None = None,
) -> Tokens:
    """Cut the texts into tokens, and into sentences unless their starts are given."""
    splits = [
        _CHUNK.split(informal.with_rare_words_marked(damage.without_tags(text))) for text in texts
    ]
    chunks = list(chain.from_iterable(split[1::2] for split in splits))
    gaps = list(chain.from_iterable(split[:-1:2] for split in splits))
    chunk_text = np.repeat(np.arange(len(texts)), [len(split) // 2 for split in splits])
    kinds, kind = distinct(chunks)
    gap_kinds, gap_kind = distinct(gaps)

    length = np.fromiter(map(len, kinds), np.int64)[kind]
    reach = offsets(length + np.fromiter(map(len, gap_kinds), np.int64)[gap_kind])
    chunk_start = reach[1:] - length - reach[np.searchsorted(chunk_text, chunk_text)]

    cuts = list(map(cut, kinds))
    pieces = list(chain.from_iterable(cuts))
    first_piece = offsets(list(map(len, cuts)))
    chunk, piece = ranges(first_piece[kind], first_piece[kind + 1])
    starts, ends, spellings, shapes = zip(*pieces, strict=True) if pieces else ((), (), (), ())
    words, word = distinct(spellings)
    start, end = (chunk_start[chunk] + np.array(edge, np.int64)[piece] for edge in (starts, ends))
    text, shape = chunk_text[chunk], np.array(shapes, np.int64)[piece]
    tokens = Tokens(words, word[piece], shape, start, end, text, text, text)

    line_ends = np.fromiter(map(_count_line_ends, gap_kinds), np.int64)[gap_kind]
    line = np.cumsum((line_ends > 0) | changes(chunk_text)) - 1
    long_line = np.bincount(line, length + 1)[line - 1] > _UNWRAPPED_LINE
    new_paragraph = changes(np.cumsum((line_ends > 1) | ((line_ends > 0) & long_line))[chunk])
    new_paragraph |= changes(text)
    if sentence_starts is None:
        bullet = np.fromiter(map(bool, map(_BULLET.fullmatch, kinds)), bool)[kind]
        new_item = changes(np.cumsum(bullet & (line_ends > 0))[chunk])
        new_sentence = new_paragraph | new_item | _after_sentence_end(tokens, chunk, line[chunk])
    else:
        given = [paired(n, at) for n, each in enumerate(sentence_starts) for at in each]
        new_sentence = changes(np.searchsorted(given, paired(text, start), "right"))
        new_sentence |= changes(text)
        new_paragraph &= new_sentence
    new_sentence = rank_in_run(new_sentence) % LONGEST_SENTENCE == 0
    sentence, paragraph = np.cumsum(new_sentence) - 1, np.cumsum(new_paragraph) - 1
    return Tokens(words, tokens.word, shape, start, end, text, sentence, paragraph)


def _count_line_ends(gap: str) -> int:
    return len(_LINE_END.findall(gap)) + 2 * ("\u2029" in gap)


def _after_sentence_end(tokens: Tokens, chunk: Array, line: Array) -> Array:
    """Which tokens begin a sentence. `tokens` still has each text as one sentence."""
    index = np.arange(len(tokens))
    # What came before, looking past closing quotes and brackets; what comes now, past opening ones.
    closer, opener = tokens.among({"''", "'", ")"}), tokens.among({"``", "("})
    before = np.maximum(tokens.beside(np.maximum.accumulate(np.where(closer, 0, index)), -1, 0), 0)
    now = np.minimum(index + opener, len(tokens) - 1)
    lower = tokens.shape[now] == LOWER
    common_opener = (tokens.shape[now] == CAPITAL) & tokens.among(_OPENERS)[now]

    numbered = tokens.beside(tokens.among(spelling.BEFORE_NUMBERS), -1)[before]
    numbered &= tokens.each(str.isdigit, bool)[now]
    quoted = tokens.beside(closer, -1) & lower
    full_stop = tokens.among({"."})[before] & ~numbered & ~quoted
    other_stop = tokens.among({"?", "!", "..."})[before] & ~lower
    abbreviation = tokens.each(_may_end_sentence, bool)[before] & common_opener
    # A line with no final punctuation is a heading if the next one plainly starts afresh.
    leaves_capitals = (np.bincount(line, np.isin(tokens.shape, (LOWER, CAPITAL))) == 0)[
        line[before]
    ]
    leaves_capitals &= (tokens.shape[before] == UPPER) & (tokens.shape[now] == CAPITAL)
    heading = changes(line) & (tokens.shape[before] != UNCASED) & (common_opener | leaves_capitals)
    begins: Array = changes(chunk) & ~closer & (full_stop | other_stop | abbreviation | heading)
    return begins


def _may_end_sentence(word: str) -> bool:
    return word.endswith(".") and len(word) > 1 and word[:-1] not in spelling.TITLES
