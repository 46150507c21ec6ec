"""SGML, and XML that is not well-formed: tags are taken as they come, with no DTD."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from lxml import etree

from wsddb.documents import Document
from wsddb.formats.source import Source
from wsddb.formats.trees import Element
from wsddb.formats.xml_files import tree_documents

_EMPTY = frozenset("br cb gap hr img lb milestone pb ptr".split())
_END_TAG = re.compile(r"</([\w.:-]+)")
_DOCTYPE = re.compile(r"<!DOCTYPE[^\[>]{0,500}\[.{0,100000}?\]\s*>", re.DOTALL | re.IGNORECASE)
_MARKED_SECTION = re.compile(r"<!\[ ?(?:[A-Za-z]+ ?\[)?|\]\]>")
_NO_TAG = re.compile(r"<(?!!--|[^<>]*+>)")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DEEPEST = 200


def read(source: Source) -> Iterator[Document]:
    text = _MARKED_SECTION.sub(" ", _DOCTYPE.sub("", source.text(declared=True), 1))
    parser = _Parser({name.lower() for name in _END_TAG.findall(text)})
    parser.feed(_NO_TAG.sub("&lt;", text))
    parser.close()
    return tree_documents(source, parser.tree())


class _Parser(HTMLParser):
    CDATA_CONTENT_ELEMENTS = RCDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc]

    def __init__(self, ever_closed: set[str]) -> None:
        super().__init__()
        self._ever_closed = ever_closed
        self._builder = etree.TreeBuilder()
        self._builder.start("sgml", {})
        self._open: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in self._ever_closed or self._open[-1:] == [tag] == ["p"]:
            self.handle_endtag(tag)  # the end tag may be left out, as in <p>one<p>two
        values = {_name(key): _NOT_XML.sub(" ", value or "") for key, value in attrs}
        self._builder.start(_name(tag), values)
        self._open.append(tag)
        if tag in _EMPTY or len(self._open) > _DEEPEST:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._open:
            while (closed := self._open.pop()) != tag:
                self._builder.end(_name(closed))
            self._builder.end(_name(tag))

    def handle_data(self, data: str) -> None:
        self._builder.data(_NOT_XML.sub(" ", data))

    def tree(self) -> Element:
        while self._open:
            self.handle_endtag(self._open[-1])
        return self._builder.end("sgml")


def _name(written: str) -> str:
    """A name that lxml accepts."""
    name = re.sub(r"[^a-z\d._-]", "_", written.rpartition(":")[2], flags=re.ASCII)
    return name if name[:1].isalpha() else f"_{name}"
