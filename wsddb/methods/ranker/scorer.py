"""Scoring with the ranker, whichever signals it is given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import ThreadpoolController

from wsddb.analysis.analyser import TaggedAnalysis
from wsddb.arrays import Array, softmax
from wsddb.methods.protocol import Candidates, Evidence, Scores, candidates, only
from wsddb.methods.ranker.collocations import Collocations, CollocationSignals
from wsddb.methods.ranker.discourse import STRENGTH, discourse_odds
from wsddb.methods.ranker.network import Network
from wsddb.methods.ranker.priors import Priors, PriorSignals
from wsddb.methods.ranker.signals import Signals
from wsddb.methods.ranker.topics import Topics, TopicSignals
from wsddb.methods.segments import blocks, segments
from wsddb.wordnet.lexicon import Lexicon

PASSAGE_WORDS = 1300  # content words; SemCor's documents are this long at most
_BLOCK_CANDIDATES = 6000
_NEGLIGIBLE = 0.001  # a smaller probability is stored as none
_SIGNALS_SHOWN = 3


@dataclass(frozen=True)
class Statistics:
    priors: Priors
    collocations: Collocations
    topics: Topics

    def signals(self, lexicon: Lexicon) -> list[Signals]:
        return [
            PriorSignals(self.priors, lexicon),
            CollocationSignals(self.collocations, lexicon),
            TopicSignals(self.topics, lexicon),
        ]

    def names(self, lexicon: Lexicon) -> list[str]:
        return [name for source in self.signals(lexicon) for name in source.names]


@dataclass(frozen=True)
class RankerModel:
    statistics: Statistics
    network: Network


def ambiguous(found: Candidates) -> Array:
    """Which candidates have a rival."""
    several: Array = np.bincount(found.word)[found.word] > 1
    return several


def measure_all(
    sources: Sequence[Signals], analysis: TaggedAnalysis, found: Candidates, passage: Array
) -> Iterator[tuple[slice, Array]]:
    """The candidates' signals, a block of whole passages at a time."""
    measures = [source.prepare(analysis, found, passage) for source in sources]
    for block in blocks(passage[found.word], _BLOCK_CANDIDATES):
        chosen = Candidates(found.word[block], found.sense[block])
        yield block, np.concatenate([measure(chosen) for measure in measures])


class SenseRanker:
    def __init__(
        self,
        lexicon: Lexicon,
        statistics: Statistics,
        network: Network,
        more: Sequence[Signals] = (),
        discourse: float = STRENGTH,
    ) -> None:
        self._lexicon, self._priors, self._network = lexicon, statistics.priors, network
        self._sources = [*statistics.signals(lexicon), *more]
        self._discourse = discourse
        self._threads = ThreadpoolController()

    def score(self, analysis: TaggedAnalysis, wanted: Array) -> Scores:
        """The score is the probability given the entry; the confidence allows for a wrong entry."""
        network, found = self._network, candidates(self._lexicon, analysis, wanted)
        rivalled = ambiguous(found)
        rivals = Candidates(found.word[rivalled], found.sense[rivalled])
        probability = np.ones(len(found.word))
        probability[rivalled] = softmax(np.add(*self._log_odds(analysis, rivals)), rivals.word)
        reliability = np.interp(analysis.words.certainty, network.certainty, network.reliability)
        confidence = probability * reliability[found.word]
        return Scores(found, np.where(probability < _NEGLIGIBLE, 0, probability), confidence)

    def _log_odds(self, analysis: TaggedAnalysis, found: Candidates) -> tuple[Array, Array]:
        """The network's, and what the word's other uses in the text add to them."""
        logits = np.zeros(len(found.word), np.float32)
        # More threads would only spin on matrices this small.
        with self._threads.limit(limits=1, user_api="blas"):
            for block, signals in self._measure(analysis, found):
                logits[block] = self._network.logits(signals, found.word[block])
        share = self._priors.shares(self._lexicon.ambiguous_row[found.sense])
        return logits, discourse_odds(
            logits, found, analysis.text[found.word], share, self._discourse
        )

    def _measure(
        self, analysis: TaggedAnalysis, found: Candidates
    ) -> Iterator[tuple[slice, Array]]:
        passage = segments(analysis, np.arange(len(analysis)), PASSAGE_WORDS)
        return measure_all(self._sources, analysis, found, passage)

    def explain(self, analysis: TaggedAnalysis, word: int) -> Evidence:
        """A signal's strength is the change in log odds if it were the same for all candidates."""
        found = candidates(self._lexicon, analysis, only(analysis, word))
        if len(found.word) < 2:
            return Evidence(dict.fromkeys(found.sense.tolist(), "the only candidate"))
        ((_, signals),) = self._measure(analysis, found)

        def standing(values: Array) -> Array:
            logits = self._network.logits(values, found.word)
            centred: Array = logits - logits.mean()
            return centred

        names = [name for source in self._sources for name in source.names]
        rows = np.arange(len(names))[:, None]
        levelled = (
            np.where(rows == row, signals[row].mean(), signals) for row in range(len(names))
        )
        strength = standing(signals) - np.array(list(map(standing, levelled)))
        entry = analysis.words.entry
        uses = candidates(self._lexicon, analysis, entry == entry[word])
        elsewhere = self._log_odds(analysis, uses)[1][uses.word == word]
        names.append("other uses in the text")
        strength = np.vstack([strength, elsewhere - elsewhere.mean()])
        described = (
            "; ".join(
                f"{column[n]:+.2f} {names[n]}" for n in np.argsort(-np.abs(column))[:_SIGNALS_SHOWN]
            )
            for column in strength.T
        )
        return Evidence(dict(zip(found.sense.tolist(), described, strict=True)))
