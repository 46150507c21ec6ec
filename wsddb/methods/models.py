"""The stored models, read once and shared by all methods."""

import json
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsddb import settings
from wsddb.analysis.analyser import Analyser, AnalysisModel, Reader
from wsddb.db.datasets import StoredModel, data_versions, require_usable, stored_models
from wsddb.db.store import Store
from wsddb.db.stored_models import read_model
from wsddb.errors import DataError
from wsddb.methods.protocol import AfterTagging, Disambiguator, Scorer
from wsddb.tagger.viterbi import TaggerModel
from wsddb.version import VERSION
from wsddb.wordnet.lexicon import Lexicon
from wsddb.wordnet.morphology import Morphology

if TYPE_CHECKING:
    from wsddb.methods.compact.method import CompactEncoder


_METHODS_KEPT = 8


class Models:
    """One state of the database's models. After a `load` has changed them, take another."""

    def __init__(
        self, store: Store, identities: dict[str, StoredModel], data: dict[str, str]
    ) -> None:
        self.store = store
        self._identities, self._data = identities, data
        self._lock = threading.RLock()
        self._made: dict[Any, Any] = {}
        self._methods: dict[settings.Method, Disambiguator] = {}

    @classmethod
    def current(cls, store: Store, earlier: Models | None = None) -> Models:
        """`earlier`, with all that it has read, if that is still what the database has."""
        with store.reading() as connection:
            identities = stored_models(connection)
            if earlier and earlier._identities == identities:
                return earlier
            return cls(store, identities, data_versions(connection))

    def versions(self, method: settings.Method) -> str:
        """What a run of the method with these models uses, as JSON."""
        require_usable(self._identities, method.models)
        used = {kind: self._identities[kind].digest for kind in method.models}
        if isinstance(method, settings.Compact):
            used[method.name] = self.compact(method).model.digest
        return json.dumps({"wsddb": VERSION, **self._data, "models": used}, sort_keys=True)

    def _once[Made](self, key: Any, make: Callable[[], Made]) -> Made:
        with self._lock:
            if key not in self._made:
                self._made[key] = make()
            made: Made = self._made[key]
            return made

    def stored[Made](self, kind: str, shape: type[Made]) -> Made:
        def read() -> Made:
            require_usable(self._identities, [kind])
            with self.store.reading() as connection:
                if stored_models(connection).get(kind) != self._identities[kind]:
                    raise DataError("The database's models have just been replaced. Try again.")
                return read_model(connection, kind, shape)

        return self._once(kind, read)

    @property
    def lexicon(self) -> Lexicon:
        return self.stored("lexicon", Lexicon)

    @property
    def morphology(self) -> Morphology:
        return self._once(Morphology, lambda: Morphology(self.lexicon))

    @property
    def reader(self) -> Reader:
        return self._once(Reader, lambda: Reader(self.lexicon, self.stored("tagger", TaggerModel)))

    @property
    def analyser(self) -> Analyser:
        return self._once(
            Analyser, lambda: Analyser(self.reader, self.stored("usage", AnalysisModel))
        )

    def compact(self, method: settings.Compact = settings.DEFAULT_METHOD) -> CompactEncoder:
        from wsddb.methods.compact.method import CompactEncoder
        from wsddb.methods.compact.model import SHIPPED

        folder = Path(method.weights or SHIPPED)
        phrases = self.stored("usage", AnalysisModel).phrase_index
        return self._once(folder, lambda: CompactEncoder(folder, self.reader, phrases))

    def disambiguator(self, method: settings.Method) -> Disambiguator:
        if isinstance(method, settings.Compact):
            return self.compact(method)
        with self._lock:
            if method not in self._methods:
                if len(self._methods) >= _METHODS_KEPT:
                    del self._methods[next(iter(self._methods))]
                self._methods[method] = AfterTagging(self.analyser, self.scorer(method))
            return self._methods[method]

    def scorer(self, method: settings.Method) -> Scorer:
        from wsddb.methods import first, graph, lesk
        from wsddb.methods.ranker.scorer import RankerModel, SenseRanker

        match method:
            case settings.First():
                return first.FirstSense(self.lexicon)
            case settings.Graph():
                return graph.SemanticGraph(method, self.lexicon, self.store)
            case settings.Lesk():
                return lesk.GlossOverlap(method, self.reader, self.stored("glosses", lesk.Glosses))
            case settings.Ranker():
                ranker = self.stored("ranker", RankerModel)
                return SenseRanker(self.lexicon, ranker.statistics, ranker.network)
        raise NotImplementedError(f"{method.name} is not constructed in {__name__}")
