"""Drawing with attributes alone, so that a page with a strict security policy can show it."""

import os
import re
from collections.abc import Callable
from html import escape
from math import ceil, floor, log10
from pathlib import Path
from typing import Any

from wsddb.errors import DataError, InputError

Link = Callable[[Any], str | None] | None

WIDTH, MARGIN = 760, 16
SUFFIXES = (".svg", ".png")
# Each has a contrast of at least 3 to 1 on white and on near-black.
COLOURS = ("#2b7bba", "#d1611a", "#1d9470", "#b561a0", "#8c7f1f")
INK = "currentColor"  # whatever the page writes in

_FONTS = "Helvetica, Arial, 'Liberation Sans', 'Noto Sans', 'DejaVu Sans', sans-serif"
_LETTER = 6.3  # the usual width of a character at the size of 12
_NOT_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


class Chart(str):
    """SVG text. Inside a page it has no background, and its text takes the page's colour."""

    def standalone(self) -> str:
        """Black on white, for a file."""
        return self.replace(
            ">", ' color="#1c1c1c"><rect width="100%" height="100%" fill="#fff"/>', 1
        )

    _repr_svg_ = standalone

    def png(self) -> bytes:
        from resvg_py import svg_to_bytes

        # Without a font, resvg leaves the text out and says nothing.
        blank, written = (Canvas("") for _ in range(2))
        written.text(0, 12, "x")
        if svg_to_bytes(blank.chart(20)) == svg_to_bytes(written.chart(20)):
            raise DataError(
                "A PNG needs a font, such as DejaVu Sans or Liberation Sans, and this machine has "
                "none. Install one, or ask for SVG."
            )
        return bytes(svg_to_bytes(self.standalone(), zoom=2))

    def as_file(self, path: str | os.PathLike[str]) -> bytes:
        """In the format that the path's suffix names."""
        return self.png() if suffix_of(path) == ".png" else self.standalone().encode()

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.as_file(path))


def suffix_of(path: str | os.PathLike[str]) -> str:
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise InputError(f"A chart is saved as .svg or .png, not as '{os.fspath(path)}'.")
    return suffix


def _escaped(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", " ".join(text.split())))


def element(name: str, inside: str = "", **attributes: float | str) -> str:
    """`inside` is markup. An attribute's underscores become hyphens."""
    listed = "".join(
        f' {key.replace("_", "-")}="{_escaped(v) if isinstance(v, str) else f"{round(v, 2):g}"}"'
        for key, v in attributes.items()
    )
    return f"<{name}{listed}>{inside}</{name}>" if inside else f"<{name}{listed}/>"


def label(x: float, y: float, text: str, **attributes: float | str) -> str:
    return element("text", _escaped(text), x=x, y=y, **attributes)


def faint(x: float, y: float, text: str, **attributes: float | str) -> str:
    return label(x, y, text, fill_opacity=0.7, **attributes)


def rule(x1: float, y1: float, x2: float, y2: float, opacity: float = 0.14) -> str:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=INK, stroke_opacity=opacity)


def block(x: float, y: float, width: float, height: float, fill: str, opacity: float) -> str:
    return element("rect", x=x, y=y, width=width, height=height, fill=fill, fill_opacity=opacity)


def mark(shapes: str, tip: str, row: object, link: Link) -> str:
    """Shapes that stand for a row, with a tooltip and perhaps a link."""
    inside = element("title", _escaped(tip)) + shapes
    url = link(row) if link and row is not None else None
    return element("a", inside, href=url) if url else element("g", inside)


class Canvas:
    def __init__(self, title: str) -> None:
        self._title = title
        self._parts = [label(MARGIN, 24, fitted(title, 0.8 * WIDTH), font_size=14, font_weight=600)]

    def add(self, *markup: str) -> None:
        self._parts += markup

    def text(self, x: float, y: float, text: str) -> None:
        self.add(faint(x, y, text))

    def nothing(self) -> Chart:
        self.text(MARGIN, 50, "Nothing found.")
        return self.chart(66)

    def chart(self, height: float) -> Chart:
        root = element(
            "svg",
            "\n".join(self._parts),
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {WIDTH} {height:g}",
            width=WIDTH,
            height=height,
            role="group",
            aria_label=self._title,
            font_family=_FONTS,
            font_size=12,
            fill=INK,
        )
        return Chart(root)


def text_width(text: str) -> float:
    return _LETTER * (len(text) + 0.35 * sum(map(str.isupper, text)))


def fitted(text: str, width: float) -> str:
    excess = text_width(text) / max(width, 1)
    return text if excess <= 1 else text[: max(int(len(text) / excess) - 1, 0)].rstrip() + "…"


def ticks(low: float, high: float, most: int = 5) -> list[float]:
    """Round numbers from at or below `low` to at or above `high`."""
    rough = (high - low or 1) / most
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * each for each in (1, 2, 5, 10) if unit * each >= rough)
    first = floor(low / step)
    return [n * step for n in range(first, max(ceil(high / step), first + 1) + 1)]


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
