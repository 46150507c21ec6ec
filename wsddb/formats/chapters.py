"""A plain text's chapter lines, told apart from its table of contents."""

import re
from itertools import pairwise
from typing import NamedTuple

from wsddb.formats.gutenberg import Span
from wsddb.formats.headings import LABEL, LEVELS, NUMBER, Heading, level_of

# All patterns here see line ends as "\n". What follows a label is a title, never a lower-case word.
_CHAPTER = re.compile(
    rf"^[ \t]*+(?=[A-Z])(?i:{LABEL})(?:[ \t]*[.:—–-]+.{{0,200}}|[ \t]+[^\sa-z].{{0,120}})?[ \t]*$",
    re.MULTILINE,
)
_NUMERAL = re.compile(
    r"^[ \t]*+(?P<number>[IVXLC]{1,9})(?:\.(?: +[^a-z\n]{3,80}| +[A-Z].{2,60}(?=\n *\n))?)? *$",
    re.MULTILINE,
)
_CONTENTS = re.compile(r"^[ \t]*+(?:table of )?contents[.:]?[ \t]*$", re.MULTILINE | re.IGNORECASE)
_LINE = re.compile(r"\S.*")
_NUMBERING = re.compile(rf"{LABEL}\W*|[\d.]+ |{NUMBER}(?:[.)]|  )\W*", re.IGNORECASE)
_SENTENCE = re.compile(r"[a-z] [a-z]+[.!?]")
_LONGEST_ENTRY = 400  # characters from one entry of a table of contents to the next
_STRANGERS = 3  # lines in a row that head nothing, and so end the table


class _Line(NamedTuple):
    id: tuple[str, str]  # level and number
    start: int
    end: int


def outline(text: str) -> tuple[list[Heading], list[Span]]:
    """The headings, and the spans of tables of contents."""
    text = text.replace("\r\n", " \n").replace("\r", "\n")
    titled, tables = _listed_titles(text)
    lines = [_Line((level_of(m), m["number"].lower()), *m.span()) for m in _CHAPTER.finditer(text)]
    if not lines:
        lines = [_Line(("chapter", m["number"]), *m.span()) for m in _NUMERAL.finditer(text)]
        if not {"I", "II", "III"} <= {line.id[1] for line in lines}:
            lines = []
    tables += _listed_numbers(text, lines)
    headings = [
        Heading(LEVELS.index(level), " ".join(text[start:end].split()), start, level)
        for (level, _), start, end in lines
        if _stands_apart(text, start) and not any(low <= start < high for low, high in tables)
    ]
    return _without_insets(headings) or titled, tables


def _without_insets(headings: list[Heading]) -> list[Heading]:
    """A "BOOK I" that comes only after several chapters is part of one of them."""
    chapters = [each for each in headings if each.level == "chapter"]
    if len(chapters) < 3:
        return headings
    real = {each.level for each in headings if each.start <= chapters[2].start} | {"volume"}
    return [each for each in headings if each.level in real]


def _stands_apart(text: str, start: int) -> bool:
    """Not so the last line of "as is shown in\\nChapter 3."."""
    above = text[max(start - 200, 0) : max(start - 1, 0)].rpartition("\n")[2].strip()
    return not (above[-1:].islower() or above.endswith(",")) or len(above) < 30


def _listed_numbers(text: str, lines: list[_Line]) -> list[Span]:
    """Runs of chapter lines that have no prose between them, and that all come again."""
    last = {line.id: line.start for line in lines}
    runs: list[list[_Line]] = [lines[:1]]
    for before, line in pairwise(lines):
        between = text[before.end : min(line.start, before.end + _LONGEST_ENTRY)]
        prose = len(between) == _LONGEST_ENTRY or _SENTENCE.search(between)
        if prose or line.id == runs[-1][0].id:
            runs.append([])
        runs[-1].append(line)
    spans = []
    for run in runs:
        while run and last[run[-1].id] == run[-1].start:  # the first true heading may follow
            run.pop()
        levels = [line.id[0] for line in run]
        if len(set(levels)) < len(levels):  # "BOOK II" over "CHAPTER I" is no list
            spans.append((run[0].start, run[-1].end))
    return spans


def _listed_titles(text: str) -> tuple[list[Heading], list[Span]]:
    """The lines under "Contents" that come again as lines, and the places where they do."""
    opening = _CONTENTS.search(text)
    if not opening:
        return [], []
    lines = [(_title(line[0]), line) for line in _LINE.finditer(text, opening.end())]
    last = {title: number for number, (title, _) in enumerate(lines)}
    listed: dict[str, None] = {}
    reached = -1
    for number, (title, _) in enumerate(lines):
        if title == next(iter(listed), None) or number - reached > _STRANGERS:
            break
        if title and last[title] > number:
            listed[title], reached = None, number
    if len(listed) < 2:
        return [], []
    headings = []
    for title, line in lines[reached + 1 :]:
        if title in listed:
            del listed[title]
            headings.append(Heading(0, " ".join(line[0].split()), line.start()))
    return headings, [(opening.start(), lines[reached][1].end())]


def _title(line: str) -> str:
    """What an entry and its heading have in common: no numbering, page number or punctuation."""
    numbering = _NUMBERING.match(line)
    title = line[numbering.end() if numbering else 0 :].rstrip(" \t.0123456789")
    return "".join(filter(str.isalnum, title or line)).lower()
