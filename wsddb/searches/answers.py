"""What the searches hand back. A field's name is also its column's in CSV and JSON Lines."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from wsddb.records import Listing


class Sense(NamedTuple):
    sense: str  # as in "bank.n.02"
    sense_key: str
    synset: str
    offset: str | None
    supersense: str
    synonyms: str
    gloss: str
    examples: str  # WordNet's, with " | " between them
    occurrences: int


class SenseCount(NamedTuple):
    group: str | None
    sense: str  # in a total, what was asked for
    occurrences: int
    share: float  # of the group's occurrences of all that was asked for
    documents: int  # that have it
    sense_key: str | None
    synset: str | None
    gloss: str | None
    tokens: int
    per_million: float
    low: float  # the 95% interval of `per_million`
    high: float
    dp: float | None  # Gries's deviation of proportions: 0 is even, and near 1 is all in one place
    units: int  # the documents that `tokens` come from


class Group(NamedTuple):
    name: str | None  # None for the text that has no value
    values: tuple[str | None, ...]  # one for each key
    order: tuple[Any, ...]  # for each key, something that sorts its values
    tokens: int
    units: int


class Counts(Listing[SenseCount]):
    """With all the `groups`, also those that have no row. A key that is `ordered` makes a trend."""

    def __init__(
        self,
        rows: Callable[[], Iterable[SenseCount]],
        by: Sequence[str],
        ordered: Sequence[bool],
        groups: Sequence[Group],
        limit: int | None,
    ) -> None:
        super().__init__(SenseCount._fields, rows)
        self.by, self.ordered, self.groups, self.limit = by, ordered, groups, limit


class Line(NamedTuple):
    """A concordance line, which is also a row of a sheet of corrections."""

    document: str
    start: int
    left: str
    text: str
    right: str
    sense: str  # or "name" or "none"
    confidence: float | None
    corpus: str
    run: int
    end: int
    lemma: str
    synset: str | None
    gloss: str
    decided_by: str
    sentence: str
    metadata: str  # JSON: the document's, and the sections that the word is in
    correction: str
    note: str
    sheet: int  # the latest correction when the line was read


class Concordance(Listing[Line]):
    def __init__(self, rows: Callable[[], Iterable[Line]], count: Callable[[], int]) -> None:
        super().__init__(Line._fields, rows)
        self._count = count

    @cached_property
    def total(self) -> int:
        """How many lines there are without `limit` and `offset`."""
        return self._count()


class Spot(NamedTuple):
    """Where in its document an occurrence lies."""

    corpus: str
    document: str
    sense: str
    start: int
    position: int  # among the document's tokens, from 1
    tokens: int


class Collocate(NamedTuple):
    sense: str  # of the word searched for
    collocate: str  # a lemma, or a sense
    occurrences: int  # of the collocate inside the windows
    log_dice: float
    log_likelihood: float
    mutual_information: float
    lines: int  # that have it in their window
    sense_occurrences: int
    collocate_occurrences: int  # anywhere in the scope
    near: str  # what `find` takes to show those lines
    sense_gloss: str | None
    gloss: str | None  # of a collocate that is a sense


class KeyConcept(NamedTuple):
    concept: str
    occurrences: int
    reference_occurrences: int
    log_ratio: float
    log_likelihood: float
    gloss: str | None
    per_million: float
    reference_per_million: float
    documents: int  # of the focus that have it
    robust_likelihood: float  # the least that is left when any one of those is taken away
    senses: str  # the synset's that occur in the focus, commonest first


class Field(NamedTuple):
    """A semantic field that a user has defined."""

    field: str  # as searches take it: "field:weather", or "field:ana/weather"
    name: str
    owner: str
    senses: int
    made_at: datetime


class FieldItem(NamedTuple):
    """A row of a field's definition, as `field --file` reads it."""

    sense: str
    include: str  # "sense", "synonyms" or "kinds"
    exclude: bool
    gloss: str
