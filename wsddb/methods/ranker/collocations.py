"""Signals from a word's neighbours: how they went with the sense, and with its supersense."""

from dataclasses import dataclass

import numpy as np

from wsddb.analysis.analyser import TaggedAnalysis
from wsddb.arrays import Array, find, mix, nearest, pick, ranges
from wsddb.methods.protocol import Candidates
from wsddb.methods.ranker.signals import Measure
from wsddb.tagger import tags
from wsddb.wordnet.lexicon import NOUN, VERB, Lexicon

BUCKETS = 1 << 13  # values share the rows of a pooled table by their remainder
_PRONOUNS = tags.SUBJECT_PRONOUNS | tags.OBJECT_PRONOUNS
_PERSONAL = frozenset("i me you he him she her we us they them who".split())
_REACH = 6  # tokens within which a noun or verb is taken to belong with the word

SLOTS = (
    "form of the word",
    "word before",
    "word after",
    "second word before",
    "second word after",
    "words on both sides",
    "two words before",
    "two words after",
    "tags before",
    "tags after",
    "tag after",
    "next noun",
    "previous noun",
    "kind of the next noun",
    "kind of the previous noun",
    "previous verb",
    "next verb",
    "next preposition",
)
POOLED = tuple(
    map(
        SLOTS.index,
        (
            "word before",
            "word after",
            "tags before",
            "tags after",
            "next noun",
            "previous noun",
            "kind of the next noun",
            "kind of the previous noun",
            "previous verb",
            "next verb",
        ),
    )
)


@dataclass(frozen=True)
class Collocations:
    """For each slot in turn, a sorted run of (key of entry and value, sense, weight)."""

    bounds: Array
    keys: Array
    senses: Array  # as the sense's place in its entry
    weights: Array
    pooled: Array  # by pooled slot, bucket and supersense: a log ratio, in 32nds
    frames: Array  # by a verb's set of frames and the tag after it: likewise
    frame_set: Array  # by ambiguous sense


def slot_values(lexicon: Lexicon, analysis: TaggedAnalysis) -> Array:
    """By slot and word, a number for what fills the slot; 0 if nothing does."""
    tokens, tagging, words = analysis.tokens, analysis.tagging, analysis.words

    def at(values: Array, by: int) -> Array:
        return tokens.beside(values, by, 1)[words.first if by < 0 else words.last]

    # What each token stands for: a word's lemma and commonest supersense, or a pronoun.
    known = words.entry >= 0
    lemma, kind, pos = tokens.checksum.copy(), np.zeros(len(tokens), int), np.full(len(tokens), -1)
    pronoun = tagging.among(_PRONOUNS)
    pos[pronoun] = NOUN
    kind[pronoun] = 1 + tokens.among(_PERSONAL)[pronoun]
    pos[words.first] = words.pos
    lemma[words.first] = np.where(known, words.entry + 8, 2 + words.name)
    kind[words.first] = np.where(known, 4 + lexicon.usual_supersense[words.entry], 3 - words.name)
    noun = pos == NOUN
    head = noun & (pronoun | ~tokens.beside(noun & ~pronoun, 1))  # the last noun of a compound
    clause = np.cumsum(tagging.among({".", ":", "--", "cs"})) + tokens.sentence

    def near(values: Array, wanted: Array, by: int) -> Array:
        edge = words.first if by < 0 else words.last
        found = nearest(wanted, by, clause)[edge]
        return pick(values, np.where(np.abs(found - edge) <= _REACH, found, -1), 0)

    word, tag = tokens.checksum, tagging.tag.astype(np.int64) + 2
    before, after = at(word, -1), at(word, 1)
    return np.stack(
        [
            mix(word[words.first], tag[words.first]),
            before,
            after,
            at(word, -2),
            at(word, 2),
            mix(before, after),
            mix(at(word, -2), before),
            mix(after, at(word, 2)),
            mix(at(tag, -1), tag[words.first]),
            mix(at(tag, 1), at(tag, 2)),
            at(tag, 1),
            near(lemma, head, 1),
            near(lemma, noun, -1),
            near(kind, head, 1),
            near(kind, noun, -1),
            near(lemma, pos == VERB, -1),
            near(lemma, pos == VERB, 1),
            near(word, tagging.among({"in", "rp", "to"}), 1),
        ]
    )


def slot_keys(entry: Array, values: Array) -> Array:
    """32 bits are enough: a slot has under half a million keys, and a clash must fit the entry."""
    return (mix(entry, values, 0) >> 32).astype(np.int32)


class CollocationSignals:
    names = (*SLOTS, *(f"{SLOTS[slot]}, for its supersense" for slot in POOLED), "verb frames")

    def __init__(self, model: Collocations, lexicon: Lexicon) -> None:
        self._model, self._lexicon = model, lexicon

    def prepare(self, analysis: TaggedAnalysis, found: Candidates, passage: Array) -> Measure:
        model, lexicon = self._model, self._lexicon
        values = slot_values(lexicon, analysis)
        buckets = {slot: values[slot] % BUCKETS * model.pooled.shape[2] for slot in POOLED}

        weights = self._weights(found, analysis.words.entry, values)

        def measure(block: Candidates) -> Array:
            start, word = np.searchsorted(found.word, block.word[0]), block.word
            signals = np.empty((len(self.names), len(word)), np.float32)
            signals[: len(SLOTS)] = weights[:, start : start + len(word)]
            supersense = lexicon.supersense[lexicon.synset[block.sense]]
            for row, (table, slot) in enumerate(zip(model.pooled, POOLED, strict=True), len(SLOTS)):
                signals[row] = table.take(buckets[slot][word] + supersense)
            frame_set = model.frame_set[lexicon.ambiguous_row[block.sense]]
            signals[-1] = model.frames[frame_set, values[SLOTS.index("tag after")][word]]
            signals /= 32
            return signals

        return measure

    def _weights(self, found: Candidates, entry: Array, values: Array) -> Array:
        """By slot and candidate. All at once and in order, since the keys outgrow the cache."""
        model = self._model
        words, word = np.unique(found.word, return_inverse=True)
        place = found.sense - self._lexicon.first_sense[entry[found.word]]
        column = np.full((len(words), place.max(initial=0) + 2), -1, np.int32)
        column[word, place] = np.arange(len(word))
        weights = np.zeros((len(SLOTS), len(word)), model.weights.dtype)
        for slot, key in enumerate(slot_keys(entry[words], values[:, words])):
            start, end = model.bounds[slot : slot + 2]
            keys, order = model.keys[start:end], np.argsort(key)
            first = find(keys, key[order])
            order, first = order[first >= 0], first[first >= 0]
            owner, at = ranges(first, np.searchsorted(keys, key[order], "right"))
            target = column[order[owner], np.minimum(model.senses[start + at], column.shape[1] - 1)]
            weights[slot, target[target >= 0]] = model.weights[start + at[target >= 0]]
        return weights
