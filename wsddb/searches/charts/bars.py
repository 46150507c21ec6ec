"""Bars: rates with their intervals, key concepts and collocates."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wsddb.searches.answers import Collocate, KeyConcept, SenseCount
from wsddb.searches.charts import svg
from wsddb.searches.charts.svg import COLOURS, MARGIN, WIDTH, Canvas, Chart, Link, element

RATE = "Occurrences per million tokens"

_MOST = 60  # bars
_STEP, _TOP = 22, 62
_FURTHEST = 1.6  # times the longest bar; an interval that goes further ends in an arrow


class _Bar(NamedTuple):
    heading: str  # that it stands under
    name: str
    gloss: str | None
    value: float
    tip: str
    row: object
    interval: tuple[float, float] | None = None


def rate_tip(row: SenseCount) -> str:
    return (
        f"{', '.join(filter(None, (row.group, row.sense)))}: {row.occurrences:,} in "
        f"{row.tokens:,} tokens, {svg.number(row.per_million)} per million "
        f"({svg.number(row.low)} to {svg.number(row.high)})"
    )


def intervals(rows: Iterable[SenseCount]) -> str:
    alone = any(row.units == 1 for row in rows)
    return "95% intervals" + ", which within one document take its words as independent" * alone


def bar_chart(counts: Iterable[SenseCount], link: Link = None) -> Chart:
    """A bar for each row of `senses`, under its group."""
    rows = list(counts)
    grouped, names = any(row.group for row in rows), {row.sense for row in rows}
    by_group = grouped and len(names) == 1
    bars = [
        _Bar(
            (row.group or "(none)") if grouped and not by_group else "",
            (row.group or "(none)") if by_group else row.sense,
            None if by_group else row.gloss,
            row.per_million,
            rate_tip(row),
            row,
            (row.low, row.high),
        )
        for row in rows
    ]
    title = f"{rows[0].sense}: {RATE.lower()}" if by_group else RATE
    return _drawn(title, f"Lines show {intervals(rows)}.", bars, link)


def keyness_chart(concepts: Iterable[KeyConcept], link: Link = None) -> Chart:
    bars = [
        _Bar(
            "",
            row.concept,
            row.gloss,
            row.log_ratio,
            f"{row.concept}: {svg.number(row.per_million)} per million against "
            f"{svg.number(row.reference_per_million)}",
            row,
        )
        for row in concepts
    ]
    return _drawn("Key concepts", "Log ratio: each step of 1 doubles the rate.", bars, link)


def collocates_chart(collocates: Iterable[Collocate], link: Link = None) -> Chart:
    bars = [
        _Bar(
            ": ".join(filter(None, (row.sense, row.sense_gloss))),
            row.collocate,
            row.gloss,
            row.log_dice,
            f"{row.collocate} near {row.sense}: {row.occurrences:,} times",
            row,
        )
        for row in collocates
    ]
    return _drawn("Collocates", "logDice, which is at most 14.", bars, link)


def _drawn(title: str, caption: str, every: Sequence[_Bar], link: Link) -> Chart:
    canvas, bars = Canvas(title), every[:_MOST]
    if not bars:
        return canvas.nothing()
    canvas.text(MARGIN, 42, caption + f" The first {_MOST} of {len(every):,}." * (bars != every))
    names = min(max(svg.text_width(bar.name) for bar in bars) + 12, 220)
    glosses = (350 - names) * any(bar.gloss for bar in bars)
    left, right = MARGIN + names + glosses, WIDTH - MARGIN - 56
    longest = max(bar.value for bar in bars)
    reach = max((bar.interval or (0, bar.value))[1] for bar in bars)
    ticks = svg.ticks(0, max(min(reach, _FURTHEST * longest) or reach, 0))

    def x(value: float) -> float:
        return left + (right - left) * min(max(value / ticks[-1], 0), 1)

    y, heading = _TOP, ""
    rows: list[str] = []
    for bar in bars:
        if bar.heading != heading:
            heading, y = bar.heading, y + 8 * bool(rows)
            rows.append(svg.label(MARGIN, y + 15, svg.fitted(heading, right), font_weight=600))
            y += _STEP
        shapes = [
            svg.label(MARGIN, y + 15, svg.fitted(bar.name, names - 8)),
            svg.faint(MARGIN + names, y + 15, svg.fitted(bar.gloss, glosses)) if bar.gloss else "",
            svg.block(left, y + 4, x(bar.value) - left, 14, COLOURS[0], 0.75),
            svg.label(WIDTH - MARGIN, y + 15, svg.number(bar.value), text_anchor="end"),
        ]
        if bar.interval:
            low, high = map(x, bar.interval)
            end = "m-5 -4l5 4l-5 4" if bar.interval[1] > ticks[-1] else "m0 -3v6"
            path = f"M{low:.1f} {y + 8}v6m0 -3H{high:.1f}{end}"
            shapes.append(element("path", d=path, stroke=svg.INK, fill="none"))
        rows.append(svg.mark("".join(shapes), bar.tip, bar.row, link))
        y += _STEP
    for tick in ticks:
        canvas.add(svg.rule(x(tick), _TOP, x(tick), y + 4))
        canvas.add(svg.faint(x(tick), y + 18, svg.number(tick), text_anchor="middle"))
    canvas.add(*rows)
    return canvas.chart(y + 30)
