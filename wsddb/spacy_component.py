"""`nlp.add_pipe("wsddb")`: senses on a spaCy document's tokens, and its phrases in a span group."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from wsddb.database import Database, open
from wsddb.errors import InputError, without_passwords
from wsddb.records import Word
from wsddb.settings import DEFAULT_METHOD, method_named

GROUP = "wsddb"
ATTRIBUTES = ("sense", "sense_key", "synset", "supersense", "gloss", "confidence")


class SenseTagger:
    """It reads the text for itself, so it needs no other component. Nothing is stored."""

    def __init__(self, db: str | None, method: str) -> None:
        if db and without_passwords(db) != db:
            raise InputError(
                "spaCy would save this password with the pipeline. Put the URL in WSDDB_URL."
            )
        self._db, self._method = db, method_named(method)
        self._opened: Database | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_opened": None}

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        """Batches go by their length in characters, whatever `batch_size` is."""
        self._opened = self._opened or open(self._db)
        docs, again = tee(docs)
        found = self._opened.disambiguate((doc.text for doc in again), self._method)
        for doc, words in zip(docs, found, strict=True):
            _annotate(doc, words)
            yield doc


def _annotate(doc: Doc, words: list[Word]) -> None:
    phrases = []
    for word in words:
        span = doc.char_span(word.start, word.end, word.sense or "", alignment_mode="expand")
        if span is None or word.sense is None:
            continue
        for holder in (*span, *[span] * (len(span) > 1)):
            for name in ATTRIBUTES:
                holder._.set(name, getattr(word, name))
        phrases += [span] * (len(span) > 1)
    doc.spans[GROUP] = phrases


for _name in ATTRIBUTES:
    for _kind in (Token, Span):
        if not _kind.has_extension(_name):
            _kind.set_extension(_name, default=None)


@Language.factory(  # type: ignore[untyped-decorator]
    GROUP,
    default_config={"db": None, "method": DEFAULT_METHOD.name},
    assigns=["doc.spans", *(f"token._.{name}" for name in ATTRIBUTES)],
)
def make_component(nlp: Language, name: str, db: str | None, method: str) -> SenseTagger:
    return SenseTagger(db, method)
