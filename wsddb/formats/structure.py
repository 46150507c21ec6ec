"""The structure that a text shows in its own lines, whatever file it came in."""

from dataclasses import replace

from wsddb.documents import Document, Section
from wsddb.formats import chapters, gutenberg, transcripts
from wsddb.formats.headings import heading_sections


def structured(document: Document) -> Document:
    """The document with spans to skip, and with the sections and metadata that it lacked."""
    text, sections = document.text.replace("\xa0", " "), list(document.sections)
    keys = {each.key for each in sections}
    skipped, described = gutenberg.boilerplate(text)
    start = max((high for low, high in skipped if low == 0), default=0)
    end = max(start, min((low for low, high in skipped if high == len(text)), default=len(text)))
    body = " " * (start - 1) + "\n" * bool(start) + text[start:end]
    headings, contents = chapters.outline(body)
    if "chapter" not in keys:
        sections += heading_sections(headings, end)
    if "speaker" not in keys:
        turns, labels = transcripts.turns(body)
        sections, skipped = sections + turns, skipped + labels
    inside = (_trimmed(each, text, start, end) for each in sections)
    return replace(
        document,
        metadata={**(document.metadata or {}), **described} or None,
        sections=sorted((each for each in inside if each.start < each.end), key=lambda s: s.start),
        skipped=sorted(skipped + contents),
    )


def _trimmed(section: Section, text: str, low: int, high: int) -> Section:
    start, end = max(section.start, low), min(section.end, high)
    while start < end and text[start].isspace():
        start += 1
    return section._replace(start=start, end=end)
