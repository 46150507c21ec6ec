"""What wsddb hands back. A field's name is also its column's in CSV and JSON Lines."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from html import escape
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from wsddb.errors import InputError, missing_extra
from wsddb.filters import Where

if TYPE_CHECKING:
    import pandas


_ROWS_SHOWN = 25


class Listing[Row: tuple[Any, ...]]:
    """Rows that are read from the database afresh, and a few at a time, on each iteration."""

    def __init__(self, columns: Sequence[str], rows: Callable[[], Iterable[Row]]) -> None:
        self.columns = tuple(columns)
        self._rows = rows

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows())

    def __repr__(self) -> str:
        return f"<wsddb.Listing of {', '.join(self.columns)}>"

    def _repr_html_(self) -> str:
        """The first rows, which is how Jupyter shows a listing."""
        rows = list(islice(self, _ROWS_SHOWN + 1))

        def line(tag: str, cells: Iterable[Any]) -> str:
            texts = (escape("" if each is None else str(each)) for each in cells)
            return f"<tr>{''.join(f'<{tag}>{each}</{tag}>' for each in texts)}</tr>"

        body = "".join(line("td", row) for row in rows[:_ROWS_SHOWN])
        more = f"<p>The first {_ROWS_SHOWN} rows. For all, use frame().</p>" * (
            len(rows) > _ROWS_SHOWN
        )
        # The class keeps Jupyter from reading a text's dollar signs as mathematics.
        return f'<table class="tex2jax_ignore">{line("th", self.columns)}{body}</table>{more}'

    def frame(self) -> "pandas.DataFrame":  # noqa: UP037 - for `inspect.signature`
        try:
            import pandas
        except ImportError:
            raise missing_extra("pandas", "A data frame") from None
        return pandas.DataFrame(list(self), columns=list(self.columns))


@dataclass(frozen=True, kw_only=True)
class Scope:
    """Which stored words a question is about. By default, all that count."""

    corpus: str | None = None
    run: int | None = None
    document: str | None = None
    where: Where = ()  # metadata and sections
    min_confidence: float | None = None
    uncorrected: bool = False  # what the method said, without corrections and rules

    def __post_init__(self) -> None:
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise InputError(f"A confidence is from 0 to 1, not {self.min_confidence:g}.")


class Word(NamedTuple):
    document: str
    start: int
    end: int
    text: str
    lemma: str
    pos: str
    sense_key: str | None
    synset: str | None
    gloss: str | None
    supersense: str | None
    score: float | None
    confidence: float | None
    reason: str | None  # why there is no sense
    sentence_number: int
    instance_id: str | None
    alternatives: str | None  # the next best sense keys, if more than the top one was asked for
    sense: str | None  # as in "bank.n.02"
    decided_by: str  # "method", "learned", "rule" or "correction"


class Difference(NamedTuple):
    document: str
    start: int
    text: str
    first: str | None
    second: str | None
    first_gloss: str | None
    second_gloss: str | None
    sentence: str


class Verdict(NamedTuple):
    """One sense for all of a word's occurrences in a document."""

    document: str
    lemma: str
    sense: str
    score: float
    occurrences: int
    sense_key: str
    synset: str
    gloss: str


class Candidate(NamedTuple):
    rank: int
    sense: str
    score: float
    sense_key: str
    gloss: str
    evidence: str


@dataclass(frozen=True)
class Explanation:
    method: str
    word: Word
    sentence: str
    candidates: Sequence[Candidate]
    picture: str | None  # for `graph`, the word's part of the DAG as SVG
    remarks: Sequence[str] = ()  # such as who overruled the method
    at: int = 0  # where the word starts in the sentence


class Run(NamedTuple):
    id: int
    corpus: str
    method: str
    status: str  # "finished" or "unfinished"
    documents: int
    documents_done: int
    words: int
    with_sense: int
    not_english: int  # documents
    owner: str
    started_at: datetime
    finished_at: datetime | None
    parameters: str  # JSON
    versions: str  # JSON

    @property
    def targets(self) -> list[str]:
        """The words that the run was restricted to, if any."""
        return list(json.loads(self.parameters)["targets"])


class Corpus(NamedTuple):
    name: str
    documents: int
    runs: int
    owner: str
    created_at: datetime
    method: str
    parameters: str  # JSON


class StoredDocument(NamedTuple):
    id: int
    corpus: str
    name: str
    version: int
    characters: int
    english: bool | None
    metadata: str  # JSON
    owner: str
    added_at: datetime
    tokens: int
    removed: bool  # its file no longer has it


class Dataset(NamedTuple):
    name: str
    version: str
    details: str
    loaded_by: str | None
    loaded_at: datetime | None
    licence: str


class Doubt(NamedTuple):
    """A row of the sheet on which corrections are made."""

    text: str
    sentence: str
    sense: str | None
    gloss: str | None
    confidence: float | None
    correction: str
    note: str
    choices: str
    document: str
    start: int
    run: int
    document_id: int
    corpus: str
    decided_by: str
    sheet: int  # the latest correction when the sheet was made
    sample: str | None  # names the random sample, if the row was drawn for one


class Suspect(NamedTuple):
    """A word that probably holds errors."""

    word: str
    pos: str
    occurrences: int
    likely_errors: int
    doubt: float  # 1 less the mean confidence
    poor_fit: float  # the mean probability that no sense of it is meant
    times_commoner: float | None  # than in general text
    sense: str | None  # the commonest, or why there is none
    gloss: str | None


class Rule(NamedTuple):
    id: int
    corpus: str
    kind: str  # "rule" or "learned"
    word: str
    says: str
    words: int  # that it decides now
    author: str
    made_at: datetime


class OwnSense(NamedTuple):
    sense: str
    sense_key: str
    synset: str
    kind_of: str
    gloss: str
    owner: str
    made_at: datetime


class Relabelling(NamedTuple):
    """Uses of a word that have one label now, and would have another or the same."""

    before: str
    after: str
    occurrences: int
    gloss: str | None  # of the one after
    example: str


@dataclass(frozen=True)
class Lesson:
    """What learning a word does. The accuracies are percentages, each line left out in turn."""

    word: str
    corpus: str
    lines: int  # corrected or confirmed
    accuracy_before: float
    accuracy_after: float
    uses: int  # that it decides
    changed: int
    changes: Listing[Relabelling]
    rule: int | None  # its id, once it is applied


class Correction(NamedTuple):
    corpus: str
    document: str
    start: int
    text: str
    sense_key: str | None
    synset: str | None
    author: str
    made_at: datetime
    note: str | None
    superseded: bool
    sense: str | None
    reason: str | None  # "name" or "none"
    end: int


class Accuracy(NamedTuple):
    """Percentages, except for `items` and `calibration_error`."""

    system: str
    pos: str
    items: int
    precision: float
    recall: float
    coverage: float
    f1: float
    f1_low: float
    f1_high: float
    top_two: float
    supersense: float
    calibration_error: float | None


class Claim(NamedTuple):
    """A word's accuracy on a random sample, as percentages with the 95% interval."""

    word: str
    system: str
    lines: int
    right: int
    accuracy: float
    low: float
    high: float


class Finding(NamedTuple):
    table: str
    row: str
    measure: str
    published: float | None
    measured: float | None


class Threshold(NamedTuple):
    min_confidence: float
    precision: float | None
    coverage: float


@dataclass(frozen=True)
class Evaluation:
    accuracy: Listing[Accuracy]
    thresholds: Listing[Threshold]
