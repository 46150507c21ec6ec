"""Rates over years, months or chapters, as lines in the bands of their intervals."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from wsddb.searches.answers import Counts, Group, SenseCount
from wsddb.searches.bins import Key, place
from wsddb.searches.charts import svg
from wsddb.searches.charts.bars import RATE, bar_chart, intervals, rate_tip
from wsddb.searches.charts.svg import COLOURS, MARGIN, WIDTH, Canvas, Chart, Link, element
from wsddb.searches.counts import absent

_HEIGHT = 270
_LEFT, _RIGHT = MARGIN + 48, WIDTH - MARGIN - 16
_HEADROOM = 1.3  # times the highest rate; a band that goes higher is cut off
_ALWAYS, _RARE = 3, 0.05  # after so many lines, one this much rarer only clutters the axis
_MARKED = 200  # the most points on a line that each get a mark
# Student's t is 12.7 and 4.3 for so many documents, and their bands would paint over the chart.
_TOO_FEW = (2, 3)
_HOLLOW = "Hollow marks rest on 2 or 3 documents, too few for a band. Wider steps have more."
# Each line has its own dashes and mark, as well as its colour.
_DASHES = ("none", "7 3", "2 3", "9 3 2 3", "4 4")
_MARKS = (
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0 -6 0",
    "m-3 -3h6v6h-6z",
    "m0 -4l4 7h-8z",
    "m0 -4l4 4l-4 4l-4 -4z",
    "m0 4l4 -7h-8z",
)


class _Step(NamedTuple):
    """A group as a place on the axis, and the line that it belongs to."""

    group: Group
    label: str
    line: str


def counts_chart(counts: Counts, link: Link = None) -> Chart:
    """A trend if `senses` was grouped by something that has an order, and otherwise bars."""
    trend = len({step.label for step in _steps(counts)}) > 1
    return (trend_chart if trend else bar_chart)(counts, link)


def _steps(counts: Counts) -> list[_Step]:
    along = [n for n, ordered in enumerate(counts.ordered) if ordered]
    placed = (e for e in counts.groups if along and all(e.values[n] is not None for n in along))
    return [
        _Step(
            group,
            " / ".join(group.values[n] or "" for n in along),
            " / ".join(e or "(none)" for n, e in enumerate(group.values) if n not in along),
        )
        for group in sorted(placed, key=lambda group: [group.order[n] for n in along])
    ]


def trend_chart(counts: Counts, link: Link = None) -> Chart:
    """A line for each of the commonest senses, and for each value of any key without an order."""
    rows, steps = list(counts), _steps(counts)
    canvas = Canvas(f"{RATE}, by {' and '.join(Key.parse(e).name for e in counts.by)}")
    if rows and len(rows) == counts.limit:  # what the limit cut off is unknown, and not zero
        last = next(group.order for group in counts.groups if group.name == rows[-1].group)
        steps = [step for step in steps if step.group.order <= last]
    # A stray "unknown" has no place among years.
    scaled = [step for step in steps if place(step.label) is not None]
    steps = scaled if 2 * len(scaled) > len(steps) else steps
    lines, sizes = {step.group.name: step.line for step in steps}, Counter[tuple[str, str]]()
    for row in rows:
        if row.group in lines:
            sizes[row.sense, lines[row.group]] += row.occurrences
    if not sizes:
        return canvas.nothing()
    shown = [
        series
        for rank, (series, n) in enumerate(sizes.most_common(len(COLOURS)))
        if rank < _ALWAYS or n >= _RARE * max(sizes.values())
    ]
    found = {(row.group, row.sense): row for row in rows}
    points = [
        [
            (step.label, found.get((step.group.name, sense)) or absent(step.group, sense))
            for step in steps
            if step.line == line
        ]
        for sense, line in shown
    ]
    rest = f" The {len(shown)} commonest of {len(sizes):,}." * (len(sizes) > len(shown))
    every = [row for own in points for _, row in own]
    banded = list(filter(_has_band, every))
    notes = [f"Bands show {intervals(banded)}."] * bool(banded)
    notes += [_HOLLOW] * (len(banded) < len(every))
    for n, note in enumerate(notes):
        canvas.text(MARGIN, 42 + 16 * n, note + rest * (n == 0))
    top = 46 + 16 * len(notes)
    glosses = {row.sense: row.gloss for row in rows}
    for n, (sense, line) in enumerate(shown):
        name = ", ".join(filter(None, (sense, line)))
        canvas.add(*_legend(n, top + 18 * n, name, glosses[sense]))

    top += 8 + 18 * len(shown)
    reach = max((row.high if _has_band(row) else row.per_million) for row in every)
    ticks = svg.ticks(0, min(reach, _HEADROOM * max(row.per_million for row in every)) or reach, 6)

    def y(rate: float) -> float:
        return top + _HEIGHT * (1 - min(rate / ticks[-1], 1))

    for tick in ticks:
        canvas.add(svg.rule(_LEFT, y(tick), _RIGHT, y(tick), 0.14 if tick else 0.5))
        canvas.add(svg.faint(_LEFT - 8, y(tick) + 4, svg.number(tick), text_anchor="end"))
    x = _axis(list(dict.fromkeys(step.label for step in steps)))
    canvas.add(*_axis_labels(x, y(0)))
    placed = [[(x[label], row) for label, row in own] for own in points]
    for n, own in enumerate(placed):
        stretches = groupby(own, lambda point: _has_band(point[1]))
        canvas.add(*(_band(n, list(each), y, ticks[-1]) for drawn, each in stretches if drawn))
    for n in reversed(range(len(placed))):  # the commonest on top
        canvas.add(*_line(n, placed[n], y, link))
    return canvas.chart(top + _HEIGHT + 34)


def _has_band(row: SenseCount) -> bool:
    return row.units not in _TOO_FEW


def _axis(labels: Sequence[str]) -> dict[str, float]:
    """Numbers and dates keep their distances; anything else is spaced evenly."""
    at = [each for each in map(place, labels) if each is not None]
    if len(at) < len(labels) or at != sorted(set(at)):
        at = list(range(len(labels)))
    scale = (_RIGHT - _LEFT - 24) / (at[-1] - at[0] or 1)
    return {label: _LEFT + 12 + (n - at[0]) * scale for label, n in zip(labels, at, strict=True)}


def _axis_labels(x: dict[str, float], y: float) -> Iterator[str]:
    free = 0.0
    room = min(max(map(svg.text_width, x)), 130)
    for label, at in x.items():
        if at - room / 2 >= free and at + room / 2 <= WIDTH:
            free = at + room / 2 + 14
            yield svg.rule(at, y, at, y + 5, 0.5)
            yield svg.faint(at, y + 19, svg.fitted(label, room), text_anchor="middle")


def _stroke(n: int, path: str) -> str:
    look = {"stroke": COLOURS[n], "stroke_dasharray": _DASHES[n], "stroke_linejoin": "round"}
    return element("path", d=path, fill="none", stroke_width=1.8, **look)


def _mark(n: int, x: float, y: float, size: float = 1, hollow: bool = False) -> str:
    moved = f"translate({x:.1f} {y:.1f}) scale({size})"
    # A clear fill, unlike none, still takes a click.
    look = {"fill_opacity": "0", "stroke": COLOURS[n], "stroke_width": "1.2"} if hollow else {}
    return element("path", d=_MARKS[n], transform=moved, fill=COLOURS[n], **look)


def _legend(n: int, y: float, name: str, gloss: str | None) -> Iterator[str]:
    name = svg.fitted(name, 400 if gloss else 680)
    yield _stroke(n, f"M{MARGIN} {y - 4}h32") + _mark(n, MARGIN + 16, y - 4)
    yield svg.label(MARGIN + 40, y, name)
    if gloss:
        x = MARGIN + 50 + max(svg.text_width(name), 80)
        yield svg.faint(x, y, svg.fitted(gloss, WIDTH - x))


_Points = Sequence[tuple[float, SenseCount]]


def _through(points: list[tuple[float, float]]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def _band(n: int, points: _Points, y: Callable[[float], float], ceiling: float) -> str:
    """Cut off where it crosses the ceiling, so that its slopes stay true."""
    if len(points) == 1:
        points = [(x + side, row) for x, row in points for side in (-4, 4)]
    edge = [(x, row.high) for x, row in points] + [(x, row.low) for x, row in points[::-1]]
    outline = []
    for (x, rate), (next_x, next_rate) in pairwise([*edge, edge[0]]):
        outline.append((x, y(rate)))
        if (rate > ceiling) != (next_rate > ceiling):
            outline.append((x + (next_x - x) * (ceiling - rate) / (next_rate - rate), y(ceiling)))
    return element("path", d=_through(outline) + "z", fill=COLOURS[n], fill_opacity=0.13)


def _line(n: int, points: _Points, y: Callable[[float], float], link: Link) -> Iterator[str]:
    yield _stroke(n, _through([(x, y(row.per_million)) for x, row in points]))
    for x, row in points if len(points) <= _MARKED else ():
        size, hollow = 1 if len(points) < 50 else 0.7, not _has_band(row)
        shape = _mark(n, x, y(row.per_million), size * (1.3 if hollow else 1), hollow)
        yield svg.mark(shape, rate_tip(row), row if row.occurrences else None, link)
