"""Disambiguating with the encoder."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wsddb.analysis.analyser import Reader
from wsddb.analysis.phrases import PhraseIndex
from wsddb.arrays import Array, softmax
from wsddb.methods.compact.choosing import choose_words, scored
from wsddb.methods.compact.evidence import weigh_senses
from wsddb.methods.compact.model import Encoded, Model
from wsddb.methods.compact.options import NAME, NONE, UNLISTED, OptionFinder, Options, Spans
from wsddb.methods.compact.topic import topic_odds
from wsddb.methods.protocol import Evidence, Scores, candidates
from wsddb.text.given import with_given
from wsddb.text.grammar import miswritten
from wsddb.text.parts import Part, stretch
from wsddb.text.tokens import Tokens
from wsddb.text.words import Analysis
from wsddb.wordnet.lexicon import lemma_of

_TEMPERATURE = 1.09  # the topic repeats some of what the encoder saw; fitted with its strength


class _Weighed(NamedTuple):
    spans: Spans
    options: Options
    probability: Array  # by option
    topic: Array  # the log odds that the probability owes to the other words' senses


class CompactEncoder:
    def __init__(self, folder: Path, reader: Reader, phrases: PhraseIndex) -> None:
        self.model = Model(folder, reader.lexicon)
        self._reader, self._lexicon = reader, reader.lexicon
        self._finder = OptionFinder(reader.morphology, phrases)

    def decide(self, parts: Sequence[Part], targets: Sequence[str]) -> tuple[Analysis, Scores]:
        analysis, scores, _ = self._decide(parts, targets)
        return analysis, scores

    def _decide(
        self, parts: Sequence[Part], targets: Sequence[str]
    ) -> tuple[Analysis, Scores, _Weighed]:
        tokens = self._reader.tokens(parts)
        spans, options = self._finder.find(tokens)
        wanted = self._near_targets(tokens, spans, options, targets) if targets else None
        encoded = self.model.encode(tokens, _group(parts, tokens), wanted)
        weighed = self._weigh(encoded, spans, options, self._ruled_out(tokens, spans, options))
        words, scores = choose_words(self._lexicon, tokens, spans, options, weighed.probability)
        analysis = with_given(parts, tokens, words, self._reader.morphology)
        if analysis.given:
            scores, weighed = self._score_given(analysis, encoded)
        return analysis, scores, weighed

    def _weigh(
        self, encoded: Encoded, spans: Spans, options: Options, ruled_out: Array
    ) -> _Weighed:
        encoded = encoded.of(spans)
        logits = self.model.logits(encoded, options)
        logits[ruled_out] = -1e4
        probability = softmax(logits / _TEMPERATURE, options.span)
        topic = topic_odds(self.model, self._lexicon, options, probability, encoded.passage)
        return _Weighed(spans, options, probability * np.exp(topic), topic)

    def _ruled_out(self, tokens: Tokens, spans: Spans, options: Options) -> Array:
        """The options that are abbreviations which their word is not written as."""
        at = np.flatnonzero((spans.first == spans.last)[options.span] & (options.sense >= 0))
        at = at[self._lexicon.capitalised[options.sense[at]]]
        # The encoder can tell "gps" in small letters from a slip, but not two letters.
        token, sense = spans.first[options.span[at]], options.sense[at]
        found: Array = at[miswritten(self._lexicon, tokens, token, sense, letters=2)]
        return found

    def _near_targets(
        self, tokens: Tokens, spans: Spans, options: Options, targets: Sequence[str]
    ) -> Array:
        """By token: it could turn out to be a target, so its passage must be read."""
        lexicon, listed = self._lexicon, options.sense >= 0
        lemmas = [lexicon.lemma_ids.get(target, -1) for target in targets]
        could = np.isin(lemma_of(lexicon.entry_of_sense[options.sense[listed]]), lemmas)
        wanted = tokens.among(targets)
        wanted[spans.first[options.span[listed][could]]] = True
        return wanted

    def _score_given(self, analysis: Analysis, encoded: Encoded) -> tuple[Scores, _Weighed]:
        words = analysis.words
        found = candidates(self._lexicon, analysis, np.ones(len(analysis), bool))
        options = self._finder.of_entries(analysis.tokens, words, *found)
        spans = Spans(words.first, words.last, np.zeros(len(analysis), bool))
        weighed = self._weigh(encoded, spans, options, np.zeros(0, int))
        probability = weighed.probability[options.sense >= 0]
        return scored(found, probability, probability * words.certainty[found.word]), weighed

    def vectors(self, texts: Sequence[str], start: Array, end: Array) -> Array:
        """The unit vector of one span in each text."""
        tokens = self._reader.tokens([Part(0, text, None) for text in texts])
        first, last = tokens.covering(np.arange(len(texts)), start, end)
        first = np.minimum(first, len(tokens) - 1)
        spans = Spans(first, np.maximum(first, last), np.zeros(len(texts), bool))
        return self.model.encode(tokens, tokens.text).of(spans).vectors

    def explain(self, part: Part, start: int) -> Evidence:
        """What each sense owes to the context, the topic and its frequency, and to which words."""
        passage = self._passage_around(part, start)
        analysis, scores, weighed = self._decide([passage], ())
        found = np.flatnonzero(analysis.words.start == start + part.offset - passage.offset)
        if not len(found):
            return Evidence()
        word, options = int(found[0]), weighed.options
        token = int(analysis.words.first[word])
        senses = scores.candidates.sense[scores.candidates.word == word]
        here = (weighed.spans.first == token)[options.span]
        topic = dict(zip(options.sense[here].tolist(), weighed.topic[here].tolist(), strict=True))
        alone = not analysis.given and analysis.words.last[word] == token
        return Evidence(
            weigh_senses(
                self.model, analysis, word, {each: topic[each] for each in senses.tolist()}
            ),
            remark=_other_options(weighed, token) if alone else "",
        )

    def _passage_around(self, part: Part, start: int) -> Part:
        """All that the encoder saw of the text when it read the word there."""
        if not part.annotation:  # no passage crosses a blank line, so the rest need not be cut up
            before, after = part.text.rfind("\n\n", 0, start), part.text.find("\n\n", start)
            start -= max(before, 0)
            part = stretch(part, max(before, 0), after if after >= 0 else len(part.text))
        tokens = self._reader.tokens([part])
        edges = self.model.passages(tokens, _group([part], tokens))
        bounds = [0, *tokens.start[edges[1:-1]].tolist(), len(part.text)]
        at = bisect_right(bounds, start)
        return stretch(part, bounds[at - 1], bounds[at])


def _other_options(weighed: _Weighed, token: int) -> str:
    spans, options = weighed.spans, weighed.options
    odds = weighed.probability * ((spans.first == token) & (spans.last == token))[options.span]
    kinds = {
        "a name": options.sense == NAME,
        "no word with a sense": options.sense == NONE,
        "a use that WordNet lacks": options.sense <= UNLISTED,
    }
    shown = ", ".join(f"{kind} {odds[chosen].sum():.3f}" for kind, chosen in kinds.items())
    return f"Other probabilities for this word alone: {shown}." * bool(odds.any())


def _group(parts: Sequence[Part], tokens: Tokens) -> Array:
    """No passage crosses a paragraph, so a paragraph is read alike wherever it stands.

    A file of given sentences has a line for each, and those are no paragraphs.
    """
    return tokens.text if any(part.annotation for part in parts) else tokens.paragraph
