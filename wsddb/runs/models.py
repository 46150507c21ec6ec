"""The stored models, read once and shared by all methods."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from wsddb import settings
from wsddb.db.datasets import data_versions
from wsddb.db.models import read_model
from wsddb.db.store import Store
from wsddb.methods.protocol import Scorer
from wsddb.text.analysis import Analyser, Reader, Usage
from wsddb.text.lexicon import Lexicon
from wsddb.text.morphology import Morphology
from wsddb.text.tagger import TaggerModel

Made = TypeVar("Made")

_SCORERS_KEPT = 8


class Models:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._lock = threading.RLock()
        self._made: dict[Any, Any] = {}
        self._scorers: dict[settings.Method, Scorer] = {}

    def _once(self, key: Any, make: Callable[[], Made]) -> Made:
        with self._lock:
            if key not in self._made:
                self._made[key] = make()
            made: Made = self._made[key]
            return made

    def stored(self, name: str, kind: type[Made]) -> Made:
        def read() -> Made:
            with self.store.reading() as connection:
                return read_model(connection, name, kind)

        return self._once(name, read)

    @property
    def lexicon(self) -> Lexicon:
        return self.stored("lexicon", Lexicon)

    @property
    def morphology(self) -> Morphology:
        return self._once(Morphology, lambda: Morphology(self.lexicon))

    @property
    def analyser(self) -> Analyser:
        def make() -> Analyser:
            reader = Reader(self.lexicon, self.stored("tagger", TaggerModel))
            return Analyser(reader, self.stored("usage", Usage))

        return self._once(Analyser, make)

    def has_vectors(self) -> bool:
        if "neural" in self._made:
            return True
        with self.store.reading() as connection:
            return "neural" in data_versions(connection)

    def scorer(self, method: settings.Method) -> Scorer:
        with self._lock:
            if method not in self._scorers:
                if len(self._scorers) >= _SCORERS_KEPT:
                    del self._scorers[next(iter(self._scorers))]
                self._scorers[method] = self._make_scorer(method)
            return self._scorers[method]

    def _make_scorer(self, method: settings.Method) -> Scorer:
        from wsddb.methods import first, graph, lesk
        from wsddb.methods.ranker.scorer import RankerModel, SenseRanker

        match method:
            case settings.First():
                return first.FirstSense(self.lexicon)
            case settings.Graph():
                return graph.SemanticGraph(method, self.lexicon, self.store)
            case settings.Lesk():
                glosses = self.stored("glosses", lesk.Glosses)
                return lesk.GlossOverlap(method, self.analyser.reader, glosses)
            case settings.Neural():
                from wsddb.methods.neural.scorer import NeuralModel, neural_ranker  # slow import

                ranker, vectors = (
                    self.stored("ranker", RankerModel),
                    self.stored("neural", NeuralModel),
                )
                return neural_ranker(self.lexicon, ranker, vectors, method.encoder)
            case _:
                ranker = self.stored("ranker", RankerModel)
                return SenseRanker(self.lexicon, ranker.statistics, ranker.network)
