"""The Brown bigram tagger: a hidden Markov model, decoded for all sentences at once."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from wsddb.arrays import Array, changes, find, mix, nearest, offsets, pick, rank_in_run
from wsddb.tagger.tags import FINITE
from wsddb.text.spelling import CAPITAL, LOWER, UPPER
from wsddb.text.tokens import Tokens
from wsddb.wordnet.morphology import CACHED_WORDS, Morphology

BOUNDARY = "<s>"  # the tag and word before a sentence; it is tag and state 0
CHOICES = 5  # tags considered for a token
CASES = 3  # a known word has a row of choices for lower case, a capital, and either
# The share of a word pair's own tag counts is count / (count + this). Chosen on held-out Brown.
PAIR_SMOOTHING = 10.0
# A sentence with no finite verb gets one if that costs less log probability than this.
VERB_MARGIN = 4.0
VERB_EXPECTED = np.float32(4)  # log odds


@dataclass(frozen=True)
class TaggerModel:
    """A state is a tag, or a tag on one of the commonest words, whose neighbours differ."""

    tags: list[str]
    tag_of_state: Array
    log_prior: Array  # by state
    log_transition: Array  # by state and next state
    words: list[str]
    signatures: list[str]
    states: Array  # CHOICES states for each of a word's CASES, then for each signature
    probabilities: Array  # of those states, given the word or signature
    pair_keys: Array  # sorted checksums of (previous word, word)
    pair_tags: Array  # the pair's two commonest tags for the word
    pair_counts: Array


@dataclass(frozen=True)
class Tagging:
    names: list[str]
    tag: Array  # by token: its index in `names`
    rivals: Array  # by choice and token: the tags considered
    shares: Array  # their probabilities, judged by the best path through each

    def among(self, tags: Collection[str]) -> Array:
        chosen: Array = np.array([name in tags for name in self.names]).take(self.tag)
        return chosen


def signatures(word: str, capital: bool, morphology: Morphology) -> list[str]:
    """Ever finer descriptions of a rare word: its capitals, WordNet's readings, its ending."""
    kind = "0" if any(map(str.isdigit, word)) else "-" if "-" in word else "a"
    kind += "C" if capital else "c"
    lexicon, readings = morphology.lexicon, morphology.base_forms(word)
    weights = [lexicon.frequency(entry) * 2 + lexicon.sense_counts[entry] for entry, _ in readings]
    marks = {
        # A capital letter marks a reading that is not much rarer than the others.
        ("NVAR" if 4 * weight >= max(weights) else "nvar")[reading.pos] + str(reading.inflection)
        for reading, weight in zip(readings, weights, strict=True)
    }
    if any(lexicon.capitalised[lexicon.first_sense[entry]] for entry, _ in readings):
        marks.add("!")
    known = f"{kind} {''.join(sorted(marks))}"
    return [kind, known, *(f"{known} {word[-length:]}" for length in (1, 2, 3))]


class Tagger:
    def __init__(self, model: TaggerModel, morphology: Morphology) -> None:
        self.model = model
        self._morphology = morphology
        self.word_ids = dict(zip(model.words, range(len(model.words)), strict=True))
        self._row = lru_cache(CACHED_WORDS)(self._find_row)

    @cached_property
    def _signature_rows(self) -> dict[str, int]:
        first = CASES * len(self.model.words)
        return {name: row for row, name in enumerate(self.model.signatures, first)}

    def tag(self, tokens: Tokens, case: Array) -> Tagging:
        model = self.model
        kinds, kind = np.unique(tokens.word * 4 + case, return_inverse=True)
        rows = [self._row(tokens.words[each >> 2], each & 3) for each in kinds.tolist()]
        row = np.array(rows, np.int64)[kind]
        states = model.states[row].astype(np.int32)
        rivals = model.tag_of_state[states]
        probabilities = model.probabilities[row].astype(np.float32)

        pair = find(model.pair_keys, mix(tokens.beside(tokens.checksum, -1, 0), tokens.checksum))
        seen = np.flatnonzero((pair >= 0) & (case != CAPITAL))
        for tags, counts in zip(model.pair_tags.T, model.pair_counts.T, strict=True):
            matches = (rivals[seen] == tags[pair[seen], None]) & (probabilities[seen] > 0)
            probabilities[seen] += matches * counts[pair[seen], None] / PAIR_SMOOTHING

        log_emission = np.log(probabilities + 1e-30) - model.log_prior[states]
        log_emission += VERB_EXPECTED * self._expected_verbs(tokens, rivals)
        best = _best_paths(states.T, log_emission.T, model.log_transition, tokens.sentence)
        self._supply_verbs(tokens, states, log_emission, best)
        shares = np.exp(best - best.max(0))
        shares /= shares.sum(0)
        shares *= shares > 2**-25  # zero in 16 bits anyway, where each underflow is slow
        tag = rivals[np.arange(len(tokens)), best.argmax(0)]
        return Tagging(model.tags, tag, rivals.T, shares.astype(np.float16))

    def _expected_verbs(self, tokens: Tokens, rivals: Array) -> Array:
        """The choices that are a verb's base form, where "can still" or "please" calls for one."""
        names = self.model.tags
        adverb, modal, base = (np.isin(names, each) for each in (["rb", "*"], ["md"], ["vb"]))
        before = nearest(~adverb[rivals[:, 0]], -1, tokens.sentence)
        distant = pick(modal[rivals[:, 0]], before, False) & tokens.beside(adverb[rivals[:, 0]], -1)
        expected: Array = (
            base[rivals] & (distant | tokens.beside(tokens.among({"please"}), -1))[:, None]
        )
        return expected

    def _supply_verbs(
        self, tokens: Tokens, states: Array, log_emission: Array, best: Array
    ) -> None:
        """Bigrams cannot see that "Farmers plant rice." needs a verb, so insist on a likely one."""
        model = self.model
        finite = np.array([tag in FINITE for tag in model.tags])[model.tag_of_state][states]
        loss = np.where(finite.T, best.max(0) - best, np.inf).min(0)
        starts = np.flatnonzero(changes(tokens.sentence))
        least = np.minimum.reduceat(loss, starts)[tokens.sentence]
        stated = (np.bincount(tokens.sentence, tokens.among({".", "!", "?"})) > 0)[tokens.sentence]
        again = stated & (least > 0) & (least < VERB_MARGIN)
        allowed = finite[again] | (loss > least)[again, None]
        emission = np.where(allowed, log_emission[again], np.float32(-99))
        sentence = np.cumsum(changes(tokens.sentence[again])) - 1
        best[:, again] = _best_paths(states[again].T, emission.T, model.log_transition, sentence)

    def _find_row(self, word: str, case: int) -> int:
        morphology = self._morphology
        if case == UPPER:  # "NATO" is a name, but "NEVER" is only loud
            lexicon = morphology.lexicon
            senses = (lexicon.senses(reading.entry) for reading in morphology.base_forms(word))
            if any(lexicon.acronym[each].any() for each in senses):
                return self._row(word, CAPITAL)
        if word in self.word_ids:
            return CASES * self.word_ids[word] + min(case, CASES - 1)
        capital = case == CAPITAL or (case != LOWER and not morphology.base_forms(word))
        rows = self._signature_rows
        described = reversed(signatures(word, capital, morphology))
        return next((rows[each] for each in described if each in rows), rows[""])


def _best_paths(
    states: Array, log_emission: Array, log_transition: Array, sentence: Array
) -> Array:
    """Viterbi in both directions: the score of the best path through each choice of each token.

    Each token's best choice lies on the Viterbi path, and the others' scores say how close they
    came. Tokens are laid out by position, longest sentence first, so that a step is one slice.
    """
    place = rank_in_run(changes(sentence))
    order = np.lexsort((sentence, -np.bincount(sentence)[sentence], place))
    bounds = offsets(np.bincount(place)).tolist()
    states, emission = (np.take(each, order, axis=1) for each in (states, log_emission))
    forward, backward = emission.copy(), np.zeros_like(emission)
    beginning = slice(0, bounds[min(1, len(bounds) - 1)])
    forward[:, beginning] += log_transition[0, states[:, beginning]]
    steps = []
    for earlier, start, end in zip(bounds, bounds[1:], bounds[2:], strict=False):
        before, here = slice(earlier, earlier + end - start), slice(start, end)
        pairs = states[:, None, before] * len(log_transition) + states[None, :, here]
        move = log_transition.take(pairs)
        forward[:, here] += (forward[:, None, before] + move).max(0)
        steps.append((before, here, move))
    for before, here, move in reversed(steps):
        backward[:, before] = (move + (backward[:, here] + emission[:, here])[None]).max(1)
    best = np.empty_like(forward)
    best[:, order] = forward + backward
    return best
