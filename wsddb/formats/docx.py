"""Word documents, as they read with tracked changes accepted.

python-docx leaves out tracked insertions, content controls, text boxes and footnotes, so the XML is
read here.
"""

import re
from collections.abc import Iterator

from wsddb.documents import Document
from wsddb.formats.archives import Archive
from wsddb.formats.prose import PARAGRAPH, SPACE, Prose, is_mark
from wsddb.formats.source import Source
from wsddb.formats.trees import Element, attribute, dublin_core, name_of

# Text that is deleted or moved away, formulas, and a drawing's second copy for older programs.
_UNREAD = frozenset({"del", "movefrom", "fallback", "omath", "ppr", "rpr"})
_HEADING_STYLE = re.compile(r"heading ?(\d)")
_CONTENTS_STYLE = re.compile(r"toc ?(?:\d|heading)|table ?of ?figures")
_BODY_TEXT = 9  # as an outline level


def read(source: Source) -> list[Document]:
    archive = Archive(source, "Word document")

    def part(name: str) -> list[Element]:
        return [archive.xml(name)] if name in archive.names else []

    links = {
        link.get("Type", "").rpartition("/")[2]: link.get("Target", "").lstrip("/")
        for root in part("_rels/.rels")
        for link in root
    }
    body = archive.xml(links.get("officeDocument", "word/document.xml"))
    styles = {
        attribute(style, "styleid"): style
        for root in part("word/styles.xml")
        for style in root.iterfind("{*}style")
    }
    prose = Prose()
    for root in (body, *part("word/footnotes.xml"), *part("word/endnotes.xml")):
        for paragraph in _paragraphs(root):
            _write_paragraph(prose, paragraph, styles)
    properties = part(links.get("core-properties", "docProps/core.xml"))
    return [prose.document(source.name, dublin_core(properties[0]) if properties else None)]


def _paragraphs(element: Element) -> Iterator[Element]:
    """In order; a text box's come after the paragraph that holds it."""
    for child in element:
        name = name_of(child)
        if name == "p":
            yield child
        if name not in _UNREAD and not (name == "sdt" and _is_contents(child)):
            yield from _paragraphs(child)


def _is_contents(control: Element) -> bool:
    return _value(control, "{*}sdtPr//{*}docPartGallery") == "Table of Contents"


def _value(element: Element | None, path: str) -> str:
    found = None if element is None else element.find(path)
    return "" if found is None else attribute(found, "val")


def _write_paragraph(prose: Prose, paragraph: Element, styles: dict[str, Element]) -> None:
    id = _value(paragraph, "{*}pPr/{*}pStyle")
    name = (_value(styles.get(id), "{*}name") or id).lower()  # ids are translated, and names not
    if _CONTENTS_STYLE.fullmatch(name):
        return
    mark = prose.mark()
    _write_runs(prose, paragraph)
    levels = (_value(each, "{*}pPr/{*}outlineLvl") for each in (paragraph, styles.get(id)))
    if heading := _HEADING_STYLE.fullmatch(name):
        prose.heading(int(heading[1]), mark)
    elif (level := int(next(filter(str.isdecimal, levels), _BODY_TEXT))) < _BODY_TEXT:
        prose.heading(level + 1, mark)
    if paragraph.find("{*}pPr/{*}rPr/{*}del") is None:  # else its end is deleted, and it runs on
        prose.gap(PARAGRAPH)


def _write_runs(prose: Prose, element: Element) -> None:
    for child in element:
        name = name_of(child)
        if name == "t":
            apart = is_mark(child.text or "") and _is_raised(element)
            prose.write(f" {child.text} " if apart else child.text)
        elif name in {"br", "cr"}:
            prose.line_break()
        elif name in {"tab", "ptab"}:
            prose.gap(SPACE)
        elif name == "nobreakhyphen":
            prose.write("-")
        elif name not in _UNREAD and name != "p" and not _is_hidden(child):
            _write_runs(prose, child)


def _is_raised(run: Element) -> bool:
    return _value(run, "{*}rPr/{*}vertAlign") == "superscript"


def _is_hidden(run: Element) -> bool:
    vanish = run.find("{*}rPr/{*}vanish")
    return vanish is not None and attribute(vanish, "val") not in {"0", "false", "off"}
