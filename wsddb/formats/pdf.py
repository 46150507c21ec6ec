"""A PDF's text layer, without running heads and page numbers."""

import re
from bisect import bisect_left
from collections import defaultdict
from contextlib import closing
from statistics import quantiles
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from wsddb.documents import Document
from wsddb.errors import InputError
from wsddb.formats.headings import Heading, labelled
from wsddb.formats.prose import LINE, PARAGRAPH, Prose
from wsddb.formats.source import Source

Bookmarks = dict[int, list[tuple[int, str]]]  # by page: depth and title

_PAGE_NUMBER = re.compile(r"\W*(?:[Pp]age )?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?[^\w.]*")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){5} *[\divx]+$")  # dots that lead to a page number
_ENDED = re.compile(r"[.!?:][\"'”’)]*$")
_MARGIN = 2  # lines at the top and bottom of a page
_NUMBER = re.compile(r"(\d+(?:[,–]\d+)*)\s*")
_WIDE = re.compile("[\U00010000-\U0010ffff]")


class _Box(NamedTuple):
    """The height of a character's font, at its place on the page."""

    bottom: float
    top: float

    def is_raised_from(self, other: _Box) -> bool:
        """Smaller, and starting in the other's height: so on its line, and not the one above."""
        height = other.top - other.bottom
        rise = self.bottom - other.bottom
        return self.top - self.bottom < 0.95 * height and 0.15 * height < rise < 0.75 * height


def read(source: Source) -> list[Document]:
    try:
        with closing(pypdfium2.PdfDocument(source.data)) as pdf:
            pages = [_lines(page, source) for page in pdf]
            bookmarks, properties = _bookmarks(pdf), pdf.get_metadata_dict()
    except pypdfium2.PdfiumError as error:
        if error.err_code in {raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY}:
            raise InputError("it is encrypted. Save a copy without a password.") from None
        raise InputError(f"it is not a whole PDF ({error}). Save or download it again.") from None
    if not any(pages):
        raise InputError("it has no text layer, as a scan has none. Put it through OCR first.")
    for number, lines in enumerate(pages, 1):
        if not lines:
            source.pass_over("pages with no text layer", f"page {number}")
    prose = _prose(_without_margins(pages), bookmarks)
    metadata = {key.lower(): properties.get(key, "") for key in ("Title", "Author")}
    return [prose.document(source.name, metadata)]


def _lines(page: pypdfium2.PdfPage, source: Source) -> list[str]:
    with closing(page):
        text = _with_marks_apart(page.get_textpage())
    source.allowance.spend(len(text))
    # PDFium joins a line that ends in a hyphen to the next, with one of these for the hyphen.
    text = re.sub("[\x02\ufffe]", "-\n", text)
    return [line for each in text.splitlines() if (line := " ".join(each.split()))]


def _with_marks_apart(page: pypdfium2.PdfTextPage) -> str:
    """PDFium runs a raised number into its word, and may take the step down for a new line."""
    text: str = page.get_text_range()
    # PDFium counts in UTF-16, where these characters take two places.
    wide = [found.start() for found in _WIDE.finditer(text)]

    def box(at: int) -> _Box | None:
        index = raw.FPDFText_GetCharIndexFromTextIndex(page, at + bisect_left(wide, at))
        if index < 0 or not 0 <= at < len(text) or text[at].isspace():
            return None
        _, bottom, _, top = page.get_charbox(index, loose=True)
        return _Box(bottom, top)

    def apart(found: re.Match[str]) -> str:
        mark, before, after = box(found.start()), box(found.start() - 1), box(found.end())
        if mark and after and mark.is_raised_from(after):
            return f" {found[1]} "
        return f" {found[0]}" if mark and before and mark.is_raised_from(before) else found[0]

    return _NUMBER.sub(apart, text)


def _bookmarks(pdf: pypdfium2.PdfDocument) -> Bookmarks:
    found: Bookmarks = defaultdict(list)
    for bookmark in pdf.get_toc():
        target = bookmark.get_dest()
        title = " ".join(bookmark.get_title().split())
        if target and title and (page := target.get_index()) is not None:
            found[page].append((bookmark.level, title))
    return found


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """A running head is a line at a page's edge that nearby pages repeat, but for its numbers."""

    def shape(line: str) -> str:  # a chapter's number matters: "Chapter 1" is not "Chapter 2"
        return (
            line if labelled(line) and len(line.split()) == 2 else re.sub(r"\d+", "", line).strip()
        )

    seen: dict[str, set[int]] = defaultdict(set)
    for number, lines in enumerate(pages):
        for line in lines[:_MARGIN] + lines[-_MARGIN:]:
            seen[shape(line)].add(number)

    def runs(line: str, page: int) -> bool:
        found = seen[shape(line)]
        often = len(found) >= (2 if len(pages) < 5 and not _ENDED.search(line) else 3)
        near = not found.isdisjoint({page - 2, page - 1, page + 1, page + 2})
        opens = labelled(line) and page == min(found, default=page)
        return bool(_PAGE_NUMBER.fullmatch(line)) or (often and near and not opens)

    kept = []
    numbered = _numbered_heads(pages)
    for number, lines in enumerate(pages):
        low, high = int(number in numbered), len(lines)
        while low < min(_MARGIN, high) and runs(lines[low], number):
            low += 1
        while high > max(len(lines) - _MARGIN, low) and runs(lines[high - 1], number):
            high -= 1
        kept.append([line for line in lines[low:high] if not _CONTENTS_ENTRY.search(line)])
    return kept if any(kept) else pages


def _numbered_heads(pages: list[list[str]]) -> set[int]:
    """The pages whose first line holds their number, if most do. Such a head need not repeat."""
    by_offset: dict[int, set[int]] = defaultdict(set)
    for page, lines in enumerate(pages):
        words = lines[0].split() if lines else []
        for word in words[:1] + words[-1:]:
            if word.isdecimal() and len(word) < 5 and not (len(words) == 2 and labelled(lines[0])):
                by_offset[int(word) - page].add(page)
    found = max(by_offset.values(), key=len, default=set())
    return found if len(found) > max(2, len(pages) / 2) else set()


def _prose(pages: list[list[str]], bookmarks: Bookmarks) -> Prose:
    """A PDF marks no paragraphs, so a line that stops short is taken to end one."""
    full = quantiles([0, *(len(line) for lines in pages for line in lines)], n=4)[-1]
    prose, before = Prose(), ""
    for number, lines in enumerate(pages):
        starts = []
        for line in lines:
            short = len(before) < (0.85 if _ENDED.search(before) else 0.5) * full
            prose.gap(PARAGRAPH if short and not line[0].islower() else LINE)
            starts.append(prose.length)
            prose.write(before := line)
        at = 0
        for depth, title in bookmarks.get(number, ()) if lines else ():
            opening = title[:30].lower()
            at = next((n for n in range(at, len(lines)) if opening in lines[n].lower()), at)
            prose.headings.append(Heading(depth, title, starts[at]))
    return prose
