"""Estimating the tagger's probabilities from the stored Brown counts."""

from collections import defaultdict

import numpy as np

from wsddb.arrays import Array, changes, checksums, distinct, mix, rank_in_run
from wsddb.db.lexicon import Bigrams
from wsddb.tagger.tags import INFLECTION, POS
from wsddb.tagger.viterbi import BOUNDARY, CASES, CHOICES, TaggerModel, signatures
from wsddb.wordnet.morphology import Inflection, Morphology

# All chosen on held-out Brown.
_LEXICALISED_WORDS = 200
_STATE_COUNT = 20  # a word's tag is a state of its own if Brown has it this often
_STATE_SMOOTHING = 200.0
_RARE = 10  # words up to this count teach the signatures
_SIGNATURE_SMOOTHING = 4.0
_WORD_SMOOTHING = 1.0
_UNSEEN_SHARE = 0.01

_OPEN_CLASS = ("nn", "nns", "vb", "vbz", "vbd", "vbn", "vbg", "jj")


def estimate(bigrams: Bigrams, morphology: Morphology) -> TaggerModel:
    spellings, word_tags, counts = zip(*bigrams.word_tags, strict=True)
    tags = [BOUNDARY, *sorted(set(word_tags))]
    tag_ids = {tag: number for number, tag in enumerate(tags)}
    words, word = distinct([spelling.lower() for spelling in spellings])
    capital = np.array([spelling != spelling.lower() for spelling in spellings], int)
    seen = np.zeros((2, len(words), len(tags)), np.float32)  # by case, word and tag
    np.add.at(seen, (capital, word, np.array([tag_ids[tag] for tag in word_tags])), counts)

    described, by_signature, guess = _signature_model(words, seen, morphology)
    lower = _smooth(seen[0], guess[0], _WORD_SMOOTHING)
    # A common word with a capital is a name or a word in a title, in about equal parts.
    guess[1] = np.where(seen[0].any(1, keepdims=True), (guess[1] + lower) / 2, guess[1])
    either = _smooth(
        seen.sum(0),
        np.where(seen[0].any(1, keepdims=True), guess[0], guess.mean(0)),
        _WORD_SMOOTHING,
    )
    by_word = np.stack([lower, _smooth(seen[1], guess[1], _WORD_SMOOTHING), either], 1)
    # However common "book" is in Brown, WordNet knows that it can be a verb too.
    content = by_word[..., [tag_ids[tag] for tag in tags if tag in _OPEN_CLASS]].sum(-1)
    by_word += _UNSEEN_SHARE * content[..., None] * _in_wordnet(words, tags, morphology)[:, None]
    rows = np.concatenate([by_word.reshape(-1, len(tags)), by_signature])
    choices = np.argsort(-rows, axis=1, kind="stable")[:, :CHOICES]

    # The state of each (word, tag); the last row serves the start of a sentence and unknown words.
    total = seen.sum(0)
    common = np.argsort(-total.sum(1), kind="stable")[:_LEXICALISED_WORDS]
    own_word, own_tag = np.nonzero(total[common] >= _STATE_COUNT)
    state_of = np.tile(np.arange(len(tags)), (len(words) + 1, 1))
    state_of[common[own_word], own_tag] = len(tags) + np.arange(len(own_tag))
    tag_of_state = np.concatenate([np.arange(len(tags)), own_tag])
    row_word = np.minimum(np.arange(len(rows)) // CASES, len(words))

    before, current, tag, tag_before, count = zip(*bigrams.word_pairs, strict=True)
    word_ids = {**{word: number for number, word in enumerate(words)}, BOUNDARY: len(words)}
    first, second = (np.array([word_ids[w] for w in each]) for each in (before, current))
    first_tag, second_tag = (np.array([tag_ids[t] for t in each]) for each in (tag_before, tag))
    state_pairs = np.zeros((len(tag_of_state),) * 2)
    np.add.at(state_pairs, (state_of[first, first_tag], state_of[second, second_tag]), count)
    tag_pairs = np.full((len(tags),) * 2, 0.05)
    for previous, following, together in bigrams.tag_pairs:
        tag_pairs[tag_ids[previous], tag_ids[following]] += together
    prior = state_pairs.sum(0) + 0.5
    within_tag = prior / np.bincount(tag_of_state, prior)[tag_of_state]
    by_tags = (tag_pairs / tag_pairs.sum(1, keepdims=True))[np.ix_(tag_of_state, tag_of_state)]

    sums = np.append(checksums(words), 0)
    ambiguous = (np.count_nonzero(total, 1) > 1)[second]
    key = mix(sums[first], sums[second])[ambiguous]
    return TaggerModel(
        tags,
        tag_of_state.astype(np.int16),
        np.log(prior / prior.sum()).astype(np.float32),
        np.log(_smooth(state_pairs, by_tags * within_tag, _STATE_SMOOTHING)).astype(np.float32),
        words,
        described,
        state_of[row_word[:, None], choices].astype(np.int16),
        np.take_along_axis(rows, choices, 1).astype(np.float16),
        *_commonest_tags(key, second_tag[ambiguous], np.array(count)[ambiguous]),
    )


def _in_wordnet(words: list[str], tags: list[str], morphology: Morphology) -> Array:
    """By word and tag: whether WordNet has the word as a noun, verb or adjective of that form."""
    columns = defaultdict(list)
    for column, tag in enumerate(tags):
        if tag in _OPEN_CLASS:
            columns[POS[tag], INFLECTION.get(tag, Inflection.BASE)].append(column)
    listed = np.zeros((len(words), len(tags)), np.float32)
    for row, word in enumerate(words):
        for reading in morphology.base_forms(word):
            listed[row, columns[reading.pos, reading.inflection]] = 1
    return listed


def _smooth(counts: Array, guess: Array, weight: float) -> Array:
    estimate: Array = (counts + weight * guess) / (counts.sum(-1, keepdims=True) + weight)
    return estimate


def _signature_model(
    words: list[str], seen: Array, morphology: Morphology
) -> tuple[list[str], Array, Array]:
    """The signatures of rare words, each one's tag probabilities, and those of each word's own."""
    chains = [
        ["", *signatures(word, capital, morphology)] for capital in (False, True) for word in words
    ]
    names, signature = distinct([name for chain in chains for name in chain])
    signature = signature.reshape(len(chains), -1)
    counts = seen.reshape(len(chains), -1)
    total = counts.sum(1)
    rare = np.flatnonzero((total > 0) & (np.tile(seen.sum((0, 2)), 2) <= _RARE))
    evidence = np.zeros((len(names), counts.shape[1]), np.float32)
    probabilities = np.zeros_like(evidence)
    coarser = np.full(counts.shape, 1 / counts.shape[1], np.float32)
    for level in signature.T:
        kinds, first = np.unique(level, return_index=True)
        evidence[kinds] = 0  # a short word's longer suffixes repeat its shorter ones
        np.add.at(evidence, level[rare], counts[rare] / np.sqrt(total[rare, None]))
        probabilities[kinds] = _smooth(evidence[kinds], coarser[first], _SIGNATURE_SMOOTHING)
        coarser = probabilities[level]
    attested = np.flatnonzero(evidence.any(1) | (np.arange(len(names)) == 0))
    return [names[each] for each in attested], probabilities[attested], coarser.reshape(seen.shape)


def _commonest_tags(key: Array, tag: Array, count: Array) -> tuple[Array, Array, Array]:
    """The distinct word pairs, with their two commonest tags and those tags' counts."""
    _, first, same = np.unique(mix(key, tag), return_index=True, return_inverse=True)
    key, tag, count = key[first], tag[first], np.bincount(same, count)
    order = np.lexsort((tag, -count, key))
    begins = changes(key[order])
    pair, rank = np.cumsum(begins) - 1, rank_in_run(begins)
    tags, counts = np.zeros((begins.sum(), 2), np.uint8), np.zeros((begins.sum(), 2), np.uint16)
    top = rank < 2
    tags[pair[top], rank[top]] = tag[order][top]
    counts[pair[top], rank[top]] = np.minimum(count[order][top], 60_000)
    return key[order][begins], tags, counts
