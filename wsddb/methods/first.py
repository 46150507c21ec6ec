"""WordNet's first sense, the baseline."""

from wsddb.analysis.analyser import TaggedAnalysis
from wsddb.arrays import Array, changes, rank_in_run
from wsddb.methods.protocol import Evidence, Scores, candidates, only
from wsddb.wordnet.lexicon import Lexicon


class FirstSense:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def score(self, analysis: TaggedAnalysis, wanted: Array) -> Scores:
        """The first sense scores 1, the second 1/2, and so on."""
        found = candidates(self._lexicon, analysis, wanted)
        return Scores(found, 1 / (1 + rank_in_run(changes(found.word))))

    def explain(self, analysis: TaggedAnalysis, word: int) -> Evidence:
        senses = candidates(self._lexicon, analysis, only(analysis, word)).sense.tolist()
        counts = self._lexicon.tag_count
        return Evidence({sense: f"WordNet's tag count is {counts[sense]}" for sense in senses})
