"""Where in a document the occurrences lie."""

from collections.abc import Iterable

from wsddb.searches.answers import Spot
from wsddb.searches.charts import svg
from wsddb.searches.charts.svg import COLOURS, MARGIN, WIDTH, Canvas, Chart, Link

_MOST = 30  # strips
_STEP, _TOP = 30, 56


def strip_chart(spots: Iterable[Spot], link: Link = None) -> Chart:
    """A strip for each sense in each document, with a stroke wherever it occurs."""
    strips: dict[tuple[str, str, str], list[Spot]] = {}
    for spot in spots:
        strips.setdefault((spot.corpus, spot.document, spot.sense), []).append(spot)
    documents = {key[:2] for key in strips}
    alone = len(documents) == 1
    canvas = Canvas(f"Occurrences in {next(iter(documents))[1]}" if alone else "Occurrences")
    if not strips:
        return canvas.nothing()
    shown = sorted(strips.values(), key=len, reverse=True)[:_MOST]
    rest = f" The {_MOST} commonest of {len(strips):,}." * (len(strips) > _MOST)
    canvas.text(MARGIN, 42, f"From the first token to the last.{rest}")
    names = [own[0].sense if alone else f"{own[0].sense}, {own[0].document}" for own in shown]
    left = MARGIN + min(max(map(svg.text_width, names)) + 12, 260)
    width = WIDTH - MARGIN - 50 - left
    for n, (name, own) in enumerate(zip(names, shown, strict=True)):
        y = _TOP + _STEP * n
        canvas.add(
            svg.label(MARGIN, y + 16, svg.fitted(name, left - MARGIN - 8)),
            svg.label(WIDTH - MARGIN, y + 16, f"{len(own):,}", text_anchor="end"),
            svg.block(left, y, width, 22, svg.INK, 0.06),
        )
        columns: dict[int, list[Spot]] = {}  # those that fall on one pixel share a stroke
        for spot in own:
            columns.setdefault(int((width - 1) * spot.position / (spot.tokens or 1)), []).append(
                spot
            )
        fullest = max(map(len, columns.values()))
        for x, (first, *more) in columns.items():
            opacity = 0.45 + 0.55 * (1 + len(more)) / fullest
            stroke = svg.block(int(left) + x, y, 1, 22, COLOURS[0], opacity)
            tip = f"Token {first.position:,}" + f" and {len(more):,} more" * bool(more)
            canvas.add(svg.mark(stroke, tip, first, link))
    bottom = _TOP + _STEP * len(shown)
    for percent in range(0, 101, 25):
        at = left + width * percent / 100
        canvas.add(svg.faint(at, bottom + 8, f"{percent}%", text_anchor="middle"))
    return canvas.chart(bottom + 20)
