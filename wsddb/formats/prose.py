"""Building a document's text and sections from markup."""

import re
from collections.abc import Mapping

from wsddb.documents import Document, Section
from wsddb.formats.headings import Heading, heading_sections
from wsddb.formats.structure import structured

SPACE, LINE, PARAGRAPH = " ", "\n", "\n\n"

_STRENGTH = ["", SPACE, LINE, PARAGRAPH]
_BLANKS = re.compile(r"[ \t\n\r\f]+")
_NUMBERS = re.compile(r"[\d,–\s]*\d\s*")


def is_mark(superscript: str) -> bool:
    """Whether it numbers a note or a verse, and so is no part of the word that it touches."""
    return bool(_NUMBERS.fullmatch(superscript))


class Prose:
    """White space is collapsed as a browser does it. Of gaps that meet, the widest is kept."""

    def __init__(self) -> None:
        self.length = 0
        self.headings: list[Heading] = []
        self._pieces: list[str] = []
        self._gap = ""
        self._joined = False
        self._turns: list[tuple[str, int]] = []

    def write(self, text: str | None) -> None:
        if not text:
            return
        text = _BLANKS.sub(" ", text)
        if text[0] == " " and not self._joined:
            self.gap(SPACE)
        if words := text.strip(" "):
            gap = self._gap if self.length else ""
            self._pieces.append(gap + words)
            self.length += len(gap) + len(words)
            self._gap, self._joined = SPACE if text[-1] == " " else "", False

    def gap(self, gap: str) -> None:
        self._gap = max(self._gap, gap, key=_STRENGTH.index)

    def line_break(self) -> None:
        """Two in a row make a paragraph."""
        self.gap(PARAGRAPH if self._gap == LINE else LINE)

    def join(self) -> None:
        """The word goes on, whatever spaces come before and after."""
        self._gap, self._joined = "" if self._gap == SPACE else self._gap, True

    def mark(self) -> tuple[int, int]:
        return len(self._pieces), self.length

    def since(self, mark: tuple[int, int]) -> str:
        return "".join(self._pieces[mark[0] :]).lstrip(" \n")

    def heading(self, depth: int, mark: tuple[int, int]) -> None:
        """What was written since the mark is a heading."""
        if name := " ".join(self.since(mark).split()):
            self.headings.append(Heading(depth, name, mark[1]))

    def speaker(self, name: str) -> None:
        """Who speaks from here on; empty for no one."""
        self._turns.append((name, self.length))

    def document(self, name: str, metadata: Mapping[str, str] | None = None) -> Document:
        text = "".join(self._pieces)
        ends = [*(start for _, start in self._turns[1:]), len(text)]
        turns = [
            Section("speaker", speaker, start, end)
            for (speaker, start), end in zip(self._turns, ends, strict=False)
            if speaker and start < end
        ]
        sections = [*heading_sections(self.headings, len(text)), *turns]
        described = {key: value for key, value in (metadata or {}).items() if value}
        return structured(Document(name, text, described or None, sections=sections))
