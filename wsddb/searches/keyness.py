"""The concepts that mark one group of texts out from another."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from wsddb.db import searches, senses
from wsddb.db.scope import Selection
from wsddb.db.searches import Wanted
from wsddb.db.senses import SenseFacts
from wsddb.errors import InputError
from wsddb.progress import Progress
from wsddb.searches import statistics
from wsddb.searches.answers import KeyConcept
from wsddb.searches.counts import per_million
from wsddb.searches.groups import Partition

_FIRST_BATCH = 100  # concepts whose documents are looked at; each later batch is larger


class Concepts(NamedTuple):
    """What is compared."""

    supersenses: bool
    pos: str | None
    among: frozenset[int] | None  # senses


class Side:
    def __init__(self, selection: Selection, concepts: Concepts) -> None:
        self.selection, self._concepts = selection, concepts
        self.sizes = Partition(selection).sizes.get((), {})
        self.tokens = sum(self.sizes.values())
        self.counts: Counter[Any] = Counter(
            searches.concept_totals(selection, concepts.supersenses, concepts.pos, concepts.among)
        )

    def take_away(self, part: Side) -> None:
        ours, theirs = self.selection, part.selection
        inside = (
            set(theirs.result_ids) <= set(ours.result_ids)
            and all(each in theirs.in_sections for each in ours.in_sections)
            and ours.scope.min_confidence == theirs.scope.min_confidence
            and ours.scope.uncorrected == theirs.scope.uncorrected
        )
        if not inside:
            raise InputError(
                "To be compared with the rest of a whole, the focus must be part of it."
            )
        self.tokens -= part.tokens
        self.counts -= part.counts


def key_concepts(
    focus: Side,
    reference: Side,
    concepts: Concepts,
    robust: bool,
    limit: int | None,
    progress: Progress,
) -> list[KeyConcept]:
    for side, name in ((focus, "focus"), (reference, "reference")):
        if not side.tokens:
            raise InputError(f"The {name} has no analysed text.", "See: wsddb list documents")
    if robust and len(focus.sizes) == 1:
        progress.note("The focus is one document, so every key concept rests on that one.")
    scored = (
        (statistics.keyness(n, focus.tokens, reference.counts[concept], reference.tokens), concept)
        for concept, n in focus.counts.items()
    )
    waiting = sorted((each for each in scored if each[0] > 0), key=lambda e: (-e[0], e[1]))

    def score(row: KeyConcept) -> float:
        return row.robust_likelihood if robust else row.log_likelihood

    # A concept's score can only fall, so the search ends once no other could reach the page.
    found: list[KeyConcept] = []
    size = len(waiting) if limit is None else max(_FIRST_BATCH, 2 * limit)
    while waiting and limit != 0:
        rows = _rows(focus, reference, concepts, {c: value for value, c in waiting[:size]})
        found += (row for row in rows if score(row) > 0 or not robust)
        found = sorted(found, key=lambda row: -score(row))[:limit]
        waiting, size = waiting[size:], 4 * size
        if waiting and len(found) == limit and score(found[-1]) >= round(waiting[0][0], 2):
            break
    return found


def _rows(
    focus: Side, reference: Side, concepts: Concepts, scores: dict[Any, float]
) -> list[KeyConcept]:
    documents, words = _spread(focus.selection, concepts, scores)
    rows = []
    for concept, likelihood in scores.items():
        n, other, own = focus.counts[concept], reference.counts[concept], words[concept]
        parts = {
            (count, focus.sizes.get(result, 0)) for result, count in documents[concept].items()
        }
        least = _least(n, focus.tokens, parts, other, reference.tokens, likelihood)
        rows.append(
            KeyConcept(
                own[0].synset if own else concept,
                n,
                other,
                round(statistics.log_ratio(n, focus.tokens, other, reference.tokens), 2),
                round(likelihood, 2),
                own[0].gloss if own else None,
                per_million(n, focus.tokens),
                per_million(other, reference.tokens),
                len(documents[concept]),
                round(least, 2),
                ", ".join(each.name for each in own),
            )
        )
    return rows


def _spread(
    selection: Selection, concepts: Concepts, chosen: Collection[Any]
) -> tuple[dict[Any, Counter[int]], dict[Any, list[SenseFacts]]]:
    """By concept: its occurrences in each result, and a synset's senses, commonest first."""
    documents: dict[Any, Counter[int]] = defaultdict(Counter)
    words: dict[Any, list[SenseFacts]] = defaultdict(list)
    if concepts.supersenses:
        for name, result, _, n in searches.supersense_tallies(selection, *concepts[1:]):
            documents[name][result] = n
        return documents, words
    members: dict[Any, SenseFacts] = {
        each.id: each
        for each in senses.senses_of_synsets(selection.connection, chosen)
        if concepts.among is None or each.id in concepts.among
    }
    uses: Counter[Any] = Counter()
    for sense, result, _, n in searches.tallies(selection, Wanted(frozenset(members)), False):
        documents[members[sense].synset_id][result] += n
        uses[sense] += n
    for sense in sorted(uses, key=lambda each: (-uses[each], each)):
        words[members[sense].synset_id].append(members[sense])
    return documents, words


def _least(
    n: int, tokens: int, parts: Collection[tuple[int, int]], other: int, size: int, whole: float
) -> float:
    """The lowest log-likelihood of the whole focus, and of the focus less any one of its parts."""
    left = (statistics.keyness(n - k, tokens - t, other, size) for k, t in parts if t < tokens)
    return min([whole, *left]) + 0.0  # never "-0.0"
