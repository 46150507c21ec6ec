"""Parsing XML, with nothing fetched from outside the file."""

import re
from html.entities import html5
from typing import Any

from lxml import etree

from wsddb.errors import InputError

Element = Any  # lxml has no types of its own

_NAMED_ENTITY = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos);)(\w+;)", re.DOTALL
)


def parse_xml(content: str | bytes) -> Element:
    encoding = None
    if isinstance(content, str):
        # Names such as &mdash; are usually declared in a DTD that does not come with the file.
        content, encoding = _NAMED_ENTITY.sub(_numbered, content.lstrip()).encode(), "utf-8"
    # libxml2 itself refuses entities that swell a file, and nesting deeper than 256.
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"it is not well-formed XML ({error.msg}).",
            "Mend it there, or read it leniently as SGML (--input-format sgml).",
        ) from None


def _numbered(entity: re.Match[str]) -> str:
    return "".join(f"&#{ord(each)};" for each in html5.get(entity[1] or "", "")) or entity[0]


def name_of(element: Element) -> str:
    """Its tag in lower case, without a namespace."""
    return str(element.tag).rpartition("}")[2].lower()


def attribute(element: Element, name: str) -> str:
    """Its value, in whatever namespace; empty if there is none."""
    return next((v for k, v in element.items() if k.rpartition("}")[2].lower() == name), "")


def words_in(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def dublin_core(root: Element) -> dict[str, str]:
    """Title, author and date from the properties of a DOCX or EPUB."""
    dates = [
        each for each in root.iterfind(".//{*}date") if attribute(each, "event") != "conversion"
    ]
    return {
        "title": words_in(root.find(".//{*}title")),
        "author": "; ".join(map(words_in, root.iterfind(".//{*}creator"))),
        "date": words_in(dates[0] if dates else root.find(".//{*}created")).partition("T")[0],
    }
