"""EPUB books, in the order of their spine, with the chapters that their navigation names."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from wsddb.documents import Document
from wsddb.errors import InputError
from wsddb.formats.archives import Archive
from wsddb.formats.decoding import decoded
from wsddb.formats.headings import Heading
from wsddb.formats.html_text import parse_html, write_html
from wsddb.formats.prose import PARAGRAPH, Prose
from wsddb.formats.source import Source
from wsddb.formats.trees import Element, dublin_core, parse_xml, words_in

_PUBLISHERS = "toc cover copyright-page colophon imprint landmarks loi index".split()
_APPARATUS = ", ".join(["nav, .toc, #toc", *(f"[epub\\:type~={each}]" for each in _PUBLISHERS)])


def read(source: Source) -> list[Document]:
    archive = Archive(source, "EPUB book")
    rootfile = archive.xml("META-INF/container.xml").find(".//{*}rootfile")
    opf = "content.opf" if rootfile is None else rootfile.get("full-path", "")
    package = archive.xml(opf)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    left_out = {
        _resolve(opf, each.get("href"))
        for each in package.iterfind("{*}guide/{*}reference")
        if each.get("type") in _PUBLISHERS
    }
    locked = _locked(archive)
    prose = Prose()
    places: dict[str, int] = {}
    for entry in package.iterfind("{*}spine/{*}itemref"):
        item = items.get(entry.get("idref"))
        if item is None or "nav" in item.get("properties", "").split():
            continue
        path = _resolve(opf, item.get("href"))
        if path in locked:
            raise InputError("it is encrypted (DRM). Use a copy that is not.")
        if path in left_out or path in places or item.get("media-type", "").startswith("image"):
            continue
        page = parse_html(decoded(archive.read(path), declared=True))
        places[path] = prose.length
        anchors = write_html(prose, page, page.css(_APPARATUS))
        places |= {f"{path}#{id}": at for id, at in anchors.items()}
        prose.gap(PARAGRAPH)
    listed = [
        Heading(depth, name, places[target])
        for depth, name, target in _navigation(archive, opf, list(items.values()))
        if name and target in places
    ]
    if len(listed) > 1 or not prose.headings:
        prose.headings = listed
    return [prose.document(source.name, dublin_core(package))]


def _resolve(base: str, href: str | None) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(href or "")))


def _locked(archive: Archive) -> set[str]:
    """Books that are free to read may still list their fonts here."""
    if "META-INF/encryption.xml" not in archive.names:
        return set()
    root = archive.xml("META-INF/encryption.xml")
    return {_resolve("", each.get("URI")) for each in root.iter("{*}CipherReference")}


def _navigation(archive: Archive, opf: str, items: list[Element]) -> Iterator[tuple[int, str, str]]:
    """Each entry's depth, name and target, from EPUB 3's page or else EPUB 2's NCX."""
    pages = [item for item in items if "nav" in item.get("properties", "").split()]
    lists = [item for item in items if item.get("media-type") == "application/x-dtbncx+xml"]
    for item in (pages + lists)[:1]:
        path = _resolve(opf, item.get("href"))
        if path not in archive.names:
            return
        try:
            root = parse_xml(decoded(archive.read(path), declared=True))
        except InputError:  # the text is whole without it, and has headings of its own
            return
        for nav in root.findall(".//{*}nav")[:1]:
            for link in nav.iter("{*}a"):
                depth = len(list(link.iterancestors("{*}li")))
                yield depth, words_in(link), _resolve(path, link.get("href"))
        for point in root.iter("{*}navPoint"):
            for content in point.findall("{*}content"):
                depth = len(list(point.iterancestors("{*}navPoint")))
                yield depth, words_in(point.find("{*}navLabel")), _resolve(path, content.get("src"))
