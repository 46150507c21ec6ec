"""Disambiguating with the encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wsddb.arrays import Array, softmax
from wsddb.methods.compact.choosing import choose_words, scored
from wsddb.methods.compact.model import Encoded, Model
from wsddb.methods.compact.options import NAME, NONE, UNLISTED, OptionFinder, Options, Spans
from wsddb.methods.protocol import Evidence, Scores, candidates
from wsddb.text.analysis import Reader
from wsddb.text.given import with_given
from wsddb.text.parts import Part
from wsddb.text.phrases import PhraseIndex
from wsddb.text.tokens import Tokens
from wsddb.text.words import Analysis

_WORDS_SHOWN = 3
_WORDS_TRIED = 12  # on each side


class CompactEncoder:
    def __init__(self, folder: Path, reader: Reader, phrases: PhraseIndex) -> None:
        self.model = Model(folder, reader.lexicon)
        self._reader, self._lexicon = reader, reader.lexicon
        self._finder = OptionFinder(reader.morphology, phrases)

    def decide(self, parts: Sequence[Part], targets: Sequence[str]) -> tuple[Analysis, Scores]:
        tokens = self._reader.tokens(parts)
        spans, options = self._finder.find(tokens)
        wanted = self._near_targets(tokens, spans, options, targets) if targets else None
        encoded = self.model.encode(tokens, _group(parts, tokens), wanted)
        probability = softmax(self.model.logits(encoded.of(spans), options), options.span)
        words, scores = choose_words(self._lexicon, tokens, spans, options, probability)
        analysis = with_given(parts, tokens, words, self._reader.morphology)
        return analysis, self._score_given(analysis, encoded) if analysis.given else scores

    def _near_targets(
        self, tokens: Tokens, spans: Spans, options: Options, targets: Sequence[str]
    ) -> Array:
        """By token: it could turn out to be a target, so its passage must be read."""
        lexicon, listed = self._lexicon, options.sense >= 0
        lemmas = [lexicon.lemma_ids.get(target, -1) for target in targets]
        could = np.isin(lexicon.entry_of_sense[options.sense[listed]] // 4, lemmas)
        wanted = tokens.among(targets)
        wanted[spans.first[options.span[listed][could]]] = True
        return wanted

    def _score_given(self, analysis: Analysis, encoded: Encoded) -> Scores:
        words = analysis.words
        found = candidates(self._lexicon, analysis, np.ones(len(analysis), bool))
        options = self._finder.of_entries(analysis.tokens, words, *found)
        spans = Spans(words.first, words.last, np.zeros(len(analysis), bool))
        probability = softmax(self.model.logits(encoded.of(spans), options), options.span)
        probability = probability[options.sense >= 0]
        return scored(found, probability, probability * words.certainty[found.word])

    def vectors(self, texts: Sequence[str], start: Array, end: Array) -> Array:
        """The unit vector of one span in each text."""
        tokens = self._reader.tokens([Part(0, text, None) for text in texts])
        first, last = tokens.covering(np.arange(len(texts)), start, end)
        first = np.minimum(first, len(tokens) - 1)
        spans = Spans(first, np.maximum(first, last), np.zeros(len(texts), bool))
        return self.model.encode(tokens, tokens.text).of(spans).vectors

    def explain(self, part: Part, start: int) -> Evidence:
        """What each sense owes to the context and to its frequency, and to which words."""
        analysis, scores = self.decide([part], ())
        tokens, found = analysis.tokens, np.flatnonzero(analysis.words.start == start)
        if not len(found):
            return Evidence()
        first, last = int(analysis.words.first[found[0]]), int(analysis.words.last[found[0]])
        senses = scores.candidates.sense[scores.candidates.word == found[0]]
        span = Spans(np.array([first]), np.array([last]), np.zeros(1, bool))
        group, wanted = _group([part], tokens), np.arange(len(tokens)) == first
        encoded = self.model.encode(tokens, group, wanted)
        remark = self._other_options(tokens, encoded, first) if not analysis.given else ""
        if len(senses) < 2:
            return Evidence(dict.fromkeys(senses.tolist(), "the only sense"), remark=remark)

        def standing(states: Encoded) -> tuple[Array, Array]:
            fit, bias = self.model.fit(states.of(span).vectors, np.zeros_like(senses), senses)
            return fit - fit.mean(), bias - bias.mean()

        fit, bias = standing(encoded)
        near = analysis.words.first[np.abs(np.arange(len(analysis)) - found[0]) <= _WORDS_TRIED]
        near = near[(near != first) & encoded.vectors[near].any(1)]
        without = [
            standing(self.model.encode(tokens, group, wanted, hidden=token))[0] for token in near
        ]
        support = fit - np.array(without).reshape(len(near), len(senses))
        described = {}
        for column, sense in enumerate(senses.tolist()):
            strongest = np.argsort(-support[:, column])[:_WORDS_SHOWN]
            words = (
                tokens.words[tokens.word[near[n]]] for n in strongest if support[n, column] > 0.1
            )
            backing = ", ".join(words)
            described[sense] = f"{fit[column]:+.2f} context; {bias[column]:+.2f} frequency" + (
                f"; backed by {backing}" if backing else ""
            )
        return Evidence(described, remark=remark)

    def _other_options(self, tokens: Tokens, encoded: Encoded, token: int) -> str:
        spans, options = self._finder.find(tokens)
        own = (spans.first == token) & (spans.last == token)
        options = Options(*(column[own[options.span]] for column in options))
        if not len(options.span):
            return ""
        odds = softmax(self.model.logits(encoded.of(spans), options), options.span)
        kinds = {
            "a name": options.sense == NAME,
            "no word with a sense": options.sense == NONE,
            "a use that WordNet lacks": options.sense <= UNLISTED,
        }
        shown = ", ".join(f"{kind} {odds[chosen].sum():.3f}" for kind, chosen in kinds.items())
        return f"Other probabilities for this word alone: {shown}."


def _group(parts: Sequence[Part], tokens: Tokens) -> Array:
    """No passage crosses a paragraph, so a paragraph is read alike wherever it stands.

    A file of given sentences has a line for each, and those are no paragraphs.
    """
    return tokens.text if any(part.annotation for part in parts) else tokens.paragraph
