"""Counting the Brown corpus's bigrams."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources.abc import Traversable

import numpy as np
from sqlalchemy import Connection

from wsddb.arrays import Array
from wsddb.db import schema
from wsddb.db.dialects import insert_rows
from wsddb.db.lexicon import Bigrams
from wsddb.tagger import tags
from wsddb.tagger.viterbi import BOUNDARY
from wsddb.text import spelling
from wsddb.text.spelling import CAPITAL, UPPER, Piece
from wsddb.text.tokens import Tokens, from_pieces

VERSION = "NLTK"

Sentence = list[str]  # of "word/tag"


@dataclass(frozen=True)
class TaggedText:
    tokens: Tokens
    tags: list[str]
    brown_token: Array  # which of Brown's tokens each came from; a contraction gives two


def read_brown(folder: Traversable) -> dict[str, list[Sentence]]:
    """The sentences of each file."""
    return {
        file.name: list(filter(None, map(str.split, file.read_text(encoding="utf-8").splitlines())))
        for file in sorted(folder.iterdir(), key=lambda file: file.name)
        if re.fullmatch(r"c[a-z]\d\d", file.name)
    }


def _split(token: str) -> list[tuple[Piece, str]]:
    """Brown's token as wsddb cuts it: "didn't/dod*" → did/dod n't/*, "Tom's/np$" → Tom/np 's/$."""
    word, _, tag = token.rpartition("/")
    tag = "fw" if tag.startswith("fw-") else re.sub(r"-(tl|hl|nc|t|n)\b", "", tag)
    own = tag in {"pp$", "pp$$", "wp$"}  # "his" and "whose" have no ending to split off
    parts = [tag] if own else re.findall(r"[^+*$]+|[*$]", tag)
    pieces = spelling.split_clitic(word)
    if parts[1:] == ["$"] and word.endswith("'") and len(word) > 1:
        pieces = [*spelling.split_clitic(word[:-1]), Piece(0, 0, "'", spelling.UNCASED)]
    if len(pieces) != len(parts):
        return [(Piece(0, 0, spelling.plain(word), spelling.shape_of(word)), parts[0])]
    quotes = {"``": "``", "''": "''"}  # which `plain` would make alike
    return [
        (piece._replace(word=quotes.get(word, piece.word)), part)
        for piece, part in zip(pieces, parts, strict=True)
    ]


def tagged_text(sentences: Iterable[Sentence]) -> TaggedText:
    split = cache(_split)
    cut = [list(map(split, sentence)) for sentence in sentences]
    tokens = from_pieces([[piece for token in each for piece, _ in token] for each in cut])
    lengths = [len(token) for each in cut for token in each]
    gold = [tag for each in cut for token in each for _, tag in token]
    return TaggedText(tokens, gold, np.repeat(np.arange(len(lengths)), lengths))


def count_bigrams(sentences: Iterable[Sentence], stop_words: Collection[str]) -> Bigrams:
    """A word in `word_tags` has a capital if that was its own, not just its sentence's."""
    text = tagged_text(sentences)
    tokens = text.tokens
    proper = np.array([tag in tags.PROPER_NOUNS for tag in text.tags])
    capital = np.isin(tokens.cases(stop_words), (CAPITAL, UPPER))
    capital |= proper & np.isin(tokens.shape, (CAPITAL, UPPER))
    words, gold = np.array(tokens.words, object)[tokens.word], np.array(text.tags, object)
    cased = np.where(
        capital, np.array([w.capitalize() for w in tokens.words], object)[tokens.word], words
    )
    before, tag_before = (tokens.beside(each, -1, BOUNDARY).tolist() for each in (words, gold))
    counted = (
        Counter(zip(*columns, strict=True))
        for columns in (
            (cased.tolist(), text.tags),
            (tag_before, text.tags),
            (before, words.tolist(), text.tags, tag_before),
        )
    )
    return Bigrams(*([(*key, count) for key, count in sorted(each.items())] for each in counted))


def load_brown(connection: Connection, folder: Traversable, stop_words: Collection[str]) -> str:
    sentences = [sentence for file in read_brown(folder).values() for sentence in file]
    bigrams = count_bigrams(sentences, stop_words)
    insert_rows(connection, schema.word_tags, "word, tag, count", bigrams.word_tags)
    insert_rows(connection, schema.tag_pairs, "previous, tag, count", bigrams.tag_pairs)
    columns = "previous, word, tag, previous_tag, count"
    insert_rows(connection, schema.word_pairs, columns, bigrams.word_pairs)
    return f"{len(sentences):,} sentences, {sum(map(len, sentences)):,} tokens"
