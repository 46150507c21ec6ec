"""Which of each span's options are right, by the labels or else by the teacher's analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from training.compact.texts import Text
from wsddb.analysis.analyser import TaggedAnalysis
from wsddb.arrays import Array, find, mix, nearest, pick, ranges
from wsddb.documents import FUNCTION_WORD, PARTS_OF_SPEECH, PROPER_NOUN, UNTAGGED
from wsddb.methods.compact.options import NAME, NONE, UNLISTED, Options, Spans
from wsddb.text.spelling import LOWER
from wsddb.text.tokens import Tokens
from wsddb.wordnet.lexicon import ADJECTIVE, NOUN, VERB, Lexicon, lemma_of, pos_of

# The teacher's analysis is wrong about one word in thirty even where it is sure.
_ANALYSIS_WEIGHT = 0.25
_COARSE_WEIGHT = 0.5
_KINDS = [*PARTS_OF_SPEECH, FUNCTION_WORD, PROPER_NOUN, UNTAGGED]
_FUNCTION, _PROPER = 4, 5


@dataclass
class Targets:
    """Fills in a label for one span after another; a later one replaces an earlier."""

    lexicon: Lexicon
    tokens: Tokens
    spans: Spans
    options: Options
    person: int  # the supersense

    def __post_init__(self) -> None:
        self.allowed = np.zeros(len(self.options.span), bool)
        self.competes = np.ones(len(self.options.span), bool)
        self.weight = np.zeros(len(self.spans.first), np.float32)
        self.exact = np.zeros(len(self.spans.first), bool)  # the very sense is known

    @cached_property
    def _entry(self) -> Array:
        return pick(self.lexicon.entry_of_sense, self.options.sense, -1)

    @cached_property
    def _pos(self) -> Array:
        sense = self.options.sense
        return np.where(
            sense >= 0, pos_of(self._entry), np.where(sense < NAME, UNLISTED - sense, -1)
        )

    def _any(self, of_options: Array) -> Array:
        found: Array = np.bincount(self.options.span, of_options, len(self.weight)) > 0
        return found

    def _label(self, spans: Array, allowed: Array, weight: Array | float) -> Array:
        spans = spans & self._any(allowed)
        self.allowed = np.where(spans[self.options.span], allowed, self.allowed)
        self.weight = np.where(spans, weight, self.weight).astype(np.float32)
        return spans

    def _among(self, first: Array, last: Array) -> Array:
        """By span: the index of the pair of tokens that it is, or -1."""
        keys = mix(first, last)
        order = np.argsort(keys)
        spans = self.spans
        at = pick(order, find(keys[order], mix(spans.first, spans.last)), -1)
        return np.where(spans.split, -1, at)

    def words_of(self, analysis: TaggedAnalysis) -> Array:
        """By span: the analysis's word there, or -1."""
        words, spans = analysis.words, self.spans
        at_first = find(words.first, spans.first)
        same_entry = self._any(self._entry == pick(words.entry, at_first, -2)[self.options.span])
        alone = pick(words.first == words.last, at_first, False)
        found = np.where(spans.split & same_entry & alone, at_first, -1)
        word = self._among(words.first, words.last)
        return np.where(spans.split, found, np.where(np.isin(word, found), -1, word))

    def from_analysis(self, analysis: TaggedAnalysis, word: Array) -> None:
        """Only in plain statements: elsewhere the tagger's errors are what is to be unlearned."""
        tokens, spans, span, words = self.tokens, self.spans, self.options.span, analysis.words
        sense, lexicon = self.options.sense, self.lexicon
        stated = nearest(tokens.among({"."}), 1, tokens.sentence) >= 0
        inside = stated & tokens.beside(np.ones(len(tokens), bool), -1)
        entry, phrase = pick(words.entry, word, -1), spans.first != spans.last
        sure = inside[spans.first] & (entry >= 0) & (pick(words.certainty, word, 0) > 0.9)
        lower = (tokens.shape == LOWER) & (tokens.each(len) > 2)
        own = self._entry == entry[span]
        unlisted = sense == UNLISTED - pos_of(entry[span])
        self._label(sure & (lower[spans.first] | phrase), own | unlisted, _ANALYSIS_WEIGHT)

        # Names that WordNet has, if they are famous, or can be nothing else and are nobody's.
        capital = pick(lexicon.capitalised, sense, False)
        famous = self._any(own & capital & (pick(lexicon.tag_count, sense, 0) > 0))
        person = pick(lexicon.supersense[lexicon.synset], sense, -1) == self.person
        famous |= (
            ~self._any((sense >= 0) & (person | ~capital)) & (tokens.each(len) > 3)[spans.first]
        )
        self._label(pick(words.proper, word, False) & famous, own & capital, _ANALYSIS_WEIGHT)

        covered = np.zeros(len(tokens), bool)
        covered[ranges(words.first, words.last + 1)[1]] = True
        grammar = ~phrase & ~covered[spans.first] & tokens.among(lexicon.stop_words)[spans.first]
        in_phrase = np.zeros(len(tokens), bool)
        long = words.first < words.last
        in_phrase[ranges(words.first[long], words.last[long] + 1)[1]] = True
        declined = phrase & (word < 0) & ~in_phrase[spans.first] & ~in_phrase[spans.last]
        self._label(inside[spans.first] & (grammar | declined), sense == NONE, _ANALYSIS_WEIGHT / 2)

    def from_labels(
        self, texts: Sequence[Text], sense_ids: Mapping[str, int], mapped: Array
    ) -> None:
        """`mapped` says, by sense, whether a coarse label could have named it."""
        labels = [(n, label) for n, text in enumerate(texts) for label in text.labels]
        if not labels:
            return
        tokens, spans, span, sense = self.tokens, self.spans, self.options.span, self.options.sense
        lexicon = self.lexicon
        first, last = tokens.covering(*np.array([(n, *label[:2]) for n, label in labels]).T)
        kind = np.array([_KINDS.index(label.pos) for _, label in labels])
        keyed = np.array([bool(label.keys) for _, label in labels])
        lemma = np.array([lexicon.lemma_ids.get(label.lemma or "", -1) for _, label in labels])
        owner, covered = ranges(first, np.maximum(last + 1, first))
        label_of_token = np.full(len(tokens), -1)
        label_of_token[covered] = owner
        at, within = self._among(first, last), label_of_token[spans.first]
        text, word = tokens.text[spans.first], spans.first == spans.last

        # The analysis has no say about labelled words, nor about the phrases that they are in.
        self.weight[(within >= 0) | (label_of_token[spans.last] >= 0) & ~word] = 0

        kind_within, kind_at = pick(kind, within, -1), pick(kind, at, -1)
        self._label(word & (kind_within == _FUNCTION), sense == NONE, 1)
        capital = pick(lexicon.capitalised, sense, False)
        lower = tokens.shape[spans.first] == LOWER
        named = word & (kind_within == _PROPER) & ~(lower & (at < 0))
        only_name = pick(keyed, within, False)
        self._label(named, (sense == NAME) | capital & ~only_name[span], 1)
        self._label(~word & (kind_at == _PROPER), capital, 1)

        pos = kind_at[span]
        fits = (self._pos == pos) & (sense >= 0)
        same_lemma = fits & (lemma_of(self._entry) == pick(lemma, at, -1)[span])
        fits = np.where(self._any(same_lemma)[span], same_lemma, fits)
        # Treebanks and WordNet draw the line between nouns or participles and adjectives apart.
        inexact = ((pos == ADJECTIVE) & (self._pos == NOUN)) | (
            (pos == VERB) & (self._pos == ADJECTIVE)
        )
        stop_word = tokens.among(lexicon.stop_words)[spans.first]
        others = (sense == UNLISTED - pos) | inexact & (sense >= 0) & ~self._any(fits)[span]
        others |= (sense == NONE) & (stop_word & (kind_at != VERB))[span]
        self._label((kind_at >= 0) & (kind_at < _FUNCTION), fits | others, 1)

        pairs = [
            (n, sense_ids[key])
            for n, (_, label) in enumerate(labels)
            for key in label.keys
            if key in sense_ids and label.pos != PROPER_NOUN
        ]
        right = np.isin(mix(at[span], sense), mix(*np.array(pairs, np.int64).reshape(-1, 2).T))
        coarse = np.array([each.coarse for each in texts])[text]
        exact = self._label(at >= 0, right, np.where(coarse, _COARSE_WEIGHT, 1))
        self.competes &= ~(exact & coarse)[span] | pick(mapped, sense, False)
        self.exact = exact & ~coarse

        apart = ~word & (within >= 0) & (within != label_of_token[spans.last])
        judged = np.array([[each in t.phrases for each in PARTS_OF_SPEECH] for t in texts])
        unmarked = self._any((sense >= 0) & judged[text[span], self._pos]) & ~spans.split
        self._label(apart & unmarked & (kind_within != _PROPER), sense == NONE, 1)
        self._particles(texts, apart & self._any(self._pos == VERB), kind_within)

    def _particles(self, texts: Sequence[Text], verbal: Array, kind: Array) -> None:
        tokens, spans, sense = self.tokens, self.spans, self.options.sense
        text = tokens.text[spans.first]
        listed = [(n, *pair) for n, each in enumerate(texts) for pair in each.particles or ()]
        here = mix(text, tokens.start[spans.first], tokens.start[spans.last])
        marked = np.isin(here, mix(*np.array(listed, np.int64).reshape(-1, 3).T))
        parsed = np.array([each.particles is not None for each in texts])[text]
        self._label(marked, (sense >= 0) & (self._pos == VERB), 2)
        self._label(parsed & spans.split & ~marked, sense == NONE, 1)
        only_verbal = verbal & ~self._any((sense >= 0) & (self._pos != VERB))
        self._label(only_verbal & (kind == NOUN), sense == NONE, 1)
