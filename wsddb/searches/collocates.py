"""The words and senses that keep a sense company."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from wsddb.db import hits, searches
from wsddb.db.scope import Selection
from wsddb.db.searches import Item
from wsddb.searches import statistics
from wsddb.searches.answers import Collocate
from wsddb.searches.targets import ANY, Target, described


@dataclass(frozen=True, kw_only=True)
class Company:
    """What counts as a collocate."""

    window: int | None
    senses: bool
    pos: str | None
    min_count: int


@dataclass
class _Windows:
    """Those around one sense. A word that lies in two of them counts once."""

    words: set[tuple[int, int]] = field(default_factory=set)
    occurrences: Counter[Item] = field(default_factory=Counter)
    lines: set[tuple[Item, int, int]] = field(default_factory=set)


def collocates(
    selection: Selection, target: Target, company: Company, by_sense: bool, limit: int | None
) -> Iterator[Collocate]:
    """For each sense, commonest first, at most `limit` by logDice."""
    sizes: Counter[Item] = Counter()
    for item, *_, n in searches.tallies(selection, target.wanted, not by_sense):
        sizes[item if by_sense else target.name] += n
    windows = _windows(selection, target, company, None if by_sense else target.name)
    frequent = {
        node: {item: n for item, n in each.occurrences.items() if n >= company.min_count}
        for node, each in windows.items()
    }
    everywhere = _frequencies(selection, {e for own in frequent.values() for e in own}, company)
    total = searches.word_count(selection)
    best = {
        node: sorted(
            own, key=lambda e: (-statistics.log_dice(own[e], sizes[node], everywhere[e]), e)
        )[:limit]
        for node, own in frequent.items()
    }
    facts = described(selection, [*best, *(item for own in best.values() for item in own)])
    for node in sorted(best, key=lambda each: (-sizes[each], isinstance(each, str), each)):
        lines = Counter(item for item, *_ in windows[node].lines)
        for item in best[node]:
            n, (name, *_, gloss) = frequent[node][item], facts[item]
            table = n, len(windows[node].words), everywhere[item], total
            yield Collocate(
                facts[node].sense,
                name,
                n,
                round(statistics.log_dice(n, sizes[node], everywhere[item]), 2),
                round(statistics.association(*table), 2),
                round(statistics.mutual_information(*table), 2),
                lines[item],
                sizes[node],
                everywhere[item],
                name if company.senses else f"{name}.{company.pos or ANY}",
                facts[node].gloss,
                gloss,
            )


def _windows(
    selection: Selection, target: Target, company: Company, merged: str | None
) -> dict[Item, _Windows]:
    found: dict[Item, _Windows] = defaultdict(_Windows)
    senses, only = company.senses, company.pos
    for result, hit, hit_sense, hit_name, start, sense, lemma, pos in hits.neighbours(
        selection, target.wanted, company.window
    ):
        windows = found[merged or hit_name or hit_sense]
        new = (result, start) not in windows.words
        windows.words.add((result, start))
        if not (senses or only) or (sense is not None and only in {None, pos}):
            item = sense if senses else lemma
            windows.occurrences[item] += new
            windows.lines.add((item, result, hit))
    return found


def _frequencies(selection: Selection, items: set[Item], company: Company) -> Counter[Item]:
    found: Counter[Item] = Counter()
    if company.senses:
        found.update(searches.sense_totals(selection, (e for e in items if isinstance(e, int))))
    else:
        found.update(searches.lemma_totals(selection, map(str, items), company.pos))
    return found
