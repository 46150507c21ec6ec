"""How often senses occur: counts, rates with their intervals, and dispersion."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice

from wsddb.batching import batched
from wsddb.db import hits, layout, searches
from wsddb.db.scope import Selection
from wsddb.db.searches import Item, Tally, Wanted
from wsddb.searches.answers import Group, SenseCount, Spot
from wsddb.searches.groups import Partition, Values
from wsddb.searches.statistics import Units
from wsddb.searches.targets import Described, Target, described

MILLION = 1_000_000
ALL = "all senses"

_PARTS = 10  # of a document that is searched alone, for its dispersion
_TOKENS_AT_ONCE = 100_000

# Occurrences by group, item and result.
_Table = dict[Values, dict[Item, dict[int, int]]]


def sense_counts(
    selection: Selection,
    partition: Partition,
    targets: Sequence[Target] | None,
    total: bool,
    limit: int | None,
) -> Iterator[SenseCount]:
    """In a `total`, each target has a row in each group. Without targets, all senses count."""
    if targets is not None or total or partition.divided:
        batches = iter([partition.groups])
    else:
        # Every sense of every group is too much to hold, and the first page needs few of them.
        batches = batched(partition.groups, lambda group: group.tokens, _TOKENS_AT_ONCE)
    rows = (_rows(selection, partition, each, targets, total, limit) for each in batches)
    return islice(chain.from_iterable(rows), limit)


def _rows(
    selection: Selection,
    partition: Partition,
    groups: Sequence[Group],
    targets: Sequence[Target] | None,
    total: bool,
    limit: int | None,
) -> Iterator[SenseCount]:
    if len(groups) < len(partition.groups):
        selection = selection.among(sorted(r for e in groups for r in partition.sizes[e.values]))
    asked: dict[str, Wanted | None] = {e.name: e.wanted for e in targets or ()} or {ALL: None}
    if targets is None and not (total or partition.divided) and len(groups) == 1 and limit:
        tallies, occurrences = searches.commonest(selection, limit)
        table = _table(partition, tallies)
    else:
        table, occurrences = _table(partition, _tallies(selection, partition, asked, total)), 0
    ranked = (
        (group, item)
        for group in groups
        for item in (asked if total else _commonest_first(table[group.values]))
    )
    page = list(islice(ranked, limit))
    facts = described(selection, (item for _, item in page))
    alone = not partition.by and len(partition.sizes.get((), ())) == 1
    if targets is None and not total and alone:
        asked = {ALL: Wanted(frozenset(item for _, item in page if isinstance(item, int)))}
    parts = _parts(selection, asked, total) if alone and not selection.in_sections else None
    last = None
    for group, item in page:
        if group is not last:
            last, sizes, counted = group, partition.sizes[group.values], table[group.values]
            units = Units(sizes.values())
            whole = occurrences or sum(sum(each.values()) for each in counted.values())
        found = [(n, sizes[result]) for result, n in counted.get(item, {}).items()]
        dp = parts[item] if parts and found else units.deviation_of_proportions(found)
        yield _row(group, facts[item], found, whole, units, dp)


def _tallies(
    selection: Selection, partition: Partition, asked: dict[str, Wanted | None], merged: bool
) -> Iterator[Tally]:
    whole = selection.among([id for id in selection.result_ids if id not in partition.divided])
    divided = selection.among([id for id in selection.result_ids if id in partition.divided])
    for name, wanted in asked.items():
        found = searches.tallies(whole, wanted, merged) if whole.result_ids else iter(())
        if divided.result_ids:
            found = chain(
                found, searches.tallies_by_section(divided, wanted, partition.section_keys)
            )
        yield from (Tally(name, *each[1:]) for each in found) if merged else found


def _table(partition: Partition, tallies: Iterable[Tally]) -> _Table:
    table: _Table = defaultdict(lambda: defaultdict(dict))
    group_of = cache(partition.group_of)
    for item, result, sections, n in tallies:
        group = group_of(result, sections)
        if result in partition.sizes.get(group, ()):  # a part with no tokens has no rate
            counted = table[group][item]
            counted[result] = counted.get(result, 0) + n
    return table


def _commonest_first(counted: dict[Item, dict[int, int]]) -> list[Item]:
    return sorted(counted, key=lambda e: (-sum(counted[e].values()), isinstance(e, str), e))


def _row(
    group: Group,
    facts: Described,
    found: list[tuple[int, int]],
    whole: int,
    units: Units,
    dp: float | None,
) -> SenseCount:
    n, (low, high) = sum(n for n, _ in found), units.interval(found)
    return SenseCount(
        group.name,
        facts.sense,
        n,
        round(n / whole, 4) if whole else 0.0,
        len(found),
        *facts[1:],
        group.tokens,
        per_million(n, group.tokens),
        round(MILLION * low, 2),
        round(MILLION * high, 2),
        None if dp is None else round(dp, 3),
        units.count,
    )


def absent(group: Group, sense: str) -> SenseCount:
    """The row of a sense that a group lacks. Without hits, only the sum of the sizes matters."""
    row = _row(group, Described(sense), [], 0, Units([group.tokens]), None)
    return row._replace(units=group.units)


def per_million(n: int, tokens: int) -> float:
    return round(MILLION * n / tokens, 2)


def _parts(
    selection: Selection, asked: dict[str, Wanted | None], merged: bool
) -> dict[Item, float | None]:
    """DP over equal parts of the selection's one document."""
    tokens = sum(layout.tokens_of(selection).values())
    count = min(_PARTS, tokens)
    # Part k has the positions p, from 0, for which p × count // tokens is k.
    edges = [-(-k * tokens // count) for k in range(count + 1)]
    sizes = [edges[k + 1] - edges[k] for k in range(count)]
    found: dict[Item, Counter[int]] = defaultdict(Counter)
    for name, wanted in asked.items():
        for item, part, n in searches.tallies_by_part(selection, wanted, count, tokens):
            found[name if merged else item][min(max(part, 0), count - 1)] += n
    units = Units(sizes)
    return {
        item: units.deviation_of_proportions([(n, sizes[part]) for part, n in parts.items()])
        for item, parts in found.items()
    }


def spots(selection: Selection, targets: Sequence[Target], total: bool) -> Iterator[Spot]:
    names, tokens = layout.names_of(selection), layout.tokens_of(selection)
    for target in targets:
        found = list(hits.positions(selection, target.wanted))
        facts = {} if total else described(selection, (item for *_, item in found))
        for result, start, position, item in found:
            sense = target.name if total else facts[item].sense
            yield Spot(*names[result], sense, start, position, tokens[result])
