"""What the ranker's sources of signals have in common."""

from collections.abc import Callable, Sequence
from typing import Protocol

from wsddb.analysis.analyser import TaggedAnalysis
from wsddb.arrays import Array
from wsddb.methods.protocol import Candidates

# From the candidates of some whole passages to a row of values for each signal.
Measure = Callable[[Candidates], Array]


class Signals(Protocol):
    @property
    def names(self) -> Sequence[str]:
        """What each signal measures, in words that an explanation can show."""

    def prepare(self, analysis: TaggedAnalysis, found: Candidates, passage: Array) -> Measure:
        """Get ready to measure `found`. `passage` numbers each word's wider context."""
