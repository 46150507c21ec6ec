"""A selection's tokens divided into groups, and each group into its documents' parts."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from wsddb.db import layout
from wsddb.db.layout import Stretch
from wsddb.db.scope import Selection
from wsddb.errors import InputError
from wsddb.filters import natural_order
from wsddb.searches.answers import Group
from wsddb.searches.bins import Key, place

By = str | Iterable[str] | None
Values = tuple[str | None, ...]

_BUILT_IN = ("document", "corpus")
_RECURRING = {"speaker"}  # sections that take turns, and so make no trend
_NO_VALUE = "(none)"


class Partition:
    def __init__(self, selection: Selection, by: By = None) -> None:
        self._selection = selection
        self.by = list(dict.fromkeys([by] if isinstance(by, str) else by or ()))
        self._keys = list(map(Key.parse, self.by))
        self._labels = [cache(key.label) for key in self._keys]
        names = list(dict.fromkeys(key.name for key in self._keys))
        stored = [name for name in names if name not in _BUILT_IN]
        for name in stored:
            selection.require_key(name)
        # Metadata stands in for a section that a word is not in.
        cutting = {*stored, *(condition.key for condition, _ in selection.in_sections)}
        self._metadata = layout.metadata_of(selection, cutting) if cutting else {}
        self._sections = layout.sections_of(selection, cutting) if cutting else {}
        if set(names) & set(_BUILT_IN):
            self._add_names()
        found = {each.key for own in self._sections.values() for each in own}
        self.section_keys = [name for name in stored if name in found]
        # The results in which words may belong to different groups.
        self.divided = set(self._sections) if self.section_keys else set()
        self.sizes: dict[Values, dict[int, int]] = {}  # tokens by group and result
        self._raw: dict[Values, set[Values]] = {}  # the sections in each group
        self._measure()
        self.groups = self._in_order()

    def _add_names(self) -> None:
        names = layout.names_of(self._selection)
        corpora: dict[str, set[str]] = {}
        for corpus, name in names.values():
            corpora.setdefault(name, set()).add(corpus)
        for result, (corpus, name) in names.items():
            # The corpus is shown only where the name alone would not tell two documents apart.
            label = f"{corpus}: {name}" if len(corpora[name]) > 1 else name
            self._metadata.setdefault(result, {}).update(corpus=corpus, document=label)

    def group_of(self, result: int, sections: Values = ()) -> Values:
        """For a word in a result, given its values of the `section_keys` if that is `divided`."""
        known: dict[str, Any] = self._metadata.get(result, {})
        if sections:
            known = known | dict(zip(self.section_keys, sections, strict=True))
        return tuple(
            [label(known.get(k.name)) for k, label in zip(self._keys, self._labels, strict=True)]
        )

    def _measure(self) -> None:
        selection = self._selection
        whole = layout.tokens_of(selection)
        if not self._keys and not selection.in_sections:
            self.sizes[()] = {result: tokens for result, tokens in whole.items() if tokens}
            whole = {}
        for result, tokens in whole.items():
            metadata = self._metadata.get(result, {})
            for size, sections in _pieces(tokens, self._sections.get(result, ())):
                values = metadata | sections if sections else metadata
                if size and selection.admits(values):
                    raw = tuple([values.get(key) for key in self.section_keys])
                    group = self.group_of(result, raw)
                    sizes = self.sizes.setdefault(group, {})
                    sizes[result] = sizes.get(result, 0) + size
                    if raw:
                        self._raw.setdefault(group, set()).add(raw)

    def _in_order(self) -> list[Group]:
        ranks = []
        for n, key in enumerate(self._keys):
            values = list(dict.fromkeys(e[n] for e in self.sizes if e[n] is not None))
            if key.bin or key.name not in self.section_keys:
                values.sort(key=lambda each: _natural(each or ""))
            ranks.append({value: rank for rank, value in enumerate([*values, None])})
        groups = (
            Group(
                _name(values),
                values,
                tuple([rank[value] for rank, value in zip(ranks, values, strict=True)]),
                sum(sizes.values()),
                len(sizes),
            )
            for values, sizes in self.sizes.items()
            if sizes
        )
        return sorted(groups, key=lambda group: group.order)

    def ordered(self) -> list[bool]:
        """For each key, whether its values follow one another as dates and chapters do."""
        return [
            key.name not in _RECURRING
            if key.name in self.section_keys
            else key.name not in _BUILT_IN and _mostly_on_a_scale({e[n] for e in self.sizes})
            for n, key in enumerate(self._keys)
        ]

    def within(self, name: str | None) -> Selection:
        """The words of one group."""
        # A bin's name may be typed with a hyphen.
        named = {each.name and each.name.replace("–", "-"): each for each in self.groups}
        group = (named | {each.name: each for each in self.groups}).get(name)
        if group is None:
            shown = ", ".join(each.name or _NO_VALUE for each in self.groups[:12])
            raise InputError(f"There is no group '{name or _NO_VALUE}'. They begin: {shown}.")
        narrower = self._selection.among(sorted(self.sizes[group.values]))
        for n, key in enumerate(self.section_keys):
            narrower = narrower.inside(
                key, sorted({raw[n] or "" for raw in self._raw[group.values]})
            )
        return narrower


def _natural(value: str) -> tuple[Any, ...]:
    at = place(value)
    return (at is None, at or 0, natural_order(value), value)


def _mostly_on_a_scale(values: set[str | None]) -> bool:
    """A stray "unknown" among years leaves them years."""
    placed = [place(each) is not None for each in values if each is not None]
    return sum(placed) > 0.7 * len(placed)


def _name(values: Values) -> str | None:
    if len(values) < 2:
        return values[0] if values else None
    return " / ".join(_NO_VALUE if each is None else each for each in values)


def _pieces(tokens: int, sections: Sequence[Stretch]) -> Iterator[tuple[int, dict[str, str]]]:
    """A document cut wherever a section starts or ends: each piece's size and its sections."""
    if not sections:
        yield tokens, {}
        return
    edges = {1, tokens + 1}
    edges.update(edge for e in sections for edge in (e.position, e.position + e.tokens))
    cuts = sorted(edges)
    inside: list[dict[str, str]] = [{} for _ in cuts[1:]]
    for each in sections:
        first, end = (bisect_right(cuts, each.position + n) - 1 for n in (0, each.tokens))
        for piece in inside[first:end]:
            piece[each.key] = each.name
    yield from zip((high - low for low, high in pairwise(cuts)), inside, strict=True)
