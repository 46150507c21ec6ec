"""From headings at several depths to sections."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wsddb.documents import Section

# The levels that texts name, from the widest to the narrowest.
LEVELS = ("volume", "book", "part", "act", "chapter", "canto", "stave", "letter", "scene")

_WORD = (
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|first|second|third|last"
    r"|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th"
    r"|(?:twen|thir|four|for|fif|six|seven|eigh|nine)t(?:een|eenth|y|ieth))\b"
)
NUMBER = rf"(?:\d{{1,3}}\b|[ivxlc]{{1,9}}\b|(?:the[ ])?{_WORD}(?:[- ]{_WORD})?)"
LABEL = rf"(?P<level>{'|'.join(LEVELS)}|chap\.|vol\.)[ \t\xa0]+(?P<number>{NUMBER})"
_LABEL = re.compile(LABEL, re.IGNORECASE)


class Heading(NamedTuple):
    depth: int  # a smaller one is wider
    name: str
    start: int
    level: str | None = None  # one of LEVELS, if the markup says so


def level_of(label: re.Match[str]) -> str:
    written = label["level"].lower()
    return {"chap.": "chapter", "vol.": "volume"}.get(written, written)


def labelled(name: str) -> str | None:
    """The level in a name such as "Act II"."""
    label = _LABEL.match(name)
    return label and level_of(label)


def heading_sections(headings: Sequence[Heading], end: int) -> list[Section]:
    """Chapters, and a key of its own for each other level that the text names."""
    if not headings:
        return []
    headings = [each._replace(level=each.level or labelled(each.name)) for each in headings]
    headings.sort(key=lambda each: each.start)
    depth = _chapter_depth(headings)
    # A wider heading is a chapter too if none lie under it, as with a preface beside the parts.
    below = [*(each.depth for each in headings[1:]), -1]
    chosen = [
        each.depth == depth or depth > each.depth >= following
        for each, following in zip(headings, below, strict=True)
    ]
    sections = _sections("chapter", headings, chosen, end)
    for level in dict.fromkeys(each.level for each in headings):
        if level and level != "chapter":
            chosen = [each.level == level for each in headings]
            sections += _sections(level, headings, chosen, end)
    return sections


def _chapter_depth(headings: Sequence[Heading]) -> int:
    """That of the chapters so named; else the widest that repeats, as a title comes once."""
    if named := [each.depth for each in headings if each.level == "chapter"]:
        return max(named)
    plain = Counter(each.depth for each in headings if each.level not in LEVELS[:3])
    repeated = [depth for depth, count in plain.items() if count > 1]
    return min(repeated) if repeated else max(each.depth for each in headings)


def _sections(key: str, headings: Sequence[Heading], chosen: list[bool], end: int) -> list[Section]:
    """Each chosen heading's runs to the next chosen one, or to the next that is as wide."""
    sections = []
    current: Heading | None = None
    for heading, wanted in zip(headings, chosen, strict=True):
        if current and (wanted or heading.depth <= current.depth):
            sections.append(Section(key, current.name, current.start, heading.start))
            current = None
        if wanted:
            current = heading
    if current:
        sections.append(Section(key, current.name, current.start, end))
    return [each for each in sections if each.start < each.end]
