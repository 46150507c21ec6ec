"""XML of any kind: which documents it holds, and what describes each."""

from collections import Counter
from collections.abc import Iterator, Set

from wsddb.documents import Document
from wsddb.formats.rows import column_name
from wsddb.formats.sense_xml import labelled_documents
from wsddb.formats.source import Source
from wsddb.formats.trees import Element, attribute, name_of, parse_xml, words_in
from wsddb.formats.xml_text import xml_document

_TEI = frozenset({"tei", "tei.2", "bncdoc"})
_RECORDS = frozenset("doc document reuters record row item entry post review message tweet".split())
_TEXTS = frozenset("text body content description".split())
_TITLES = frozenset("title headline hl".split())
_IDS = ["id", "docno", "docid", "newid"]
_LONGEST_FIELD = 200  # characters


def read(source: Source) -> list[Document]:
    root = parse_xml(source.text(declared=True))
    if name_of(root) == "html":
        from wsddb.formats import web_pages

        return web_pages.read(source)
    return labelled_documents(source.name, root) or list(tree_documents(source, root))


def tree_documents(source: Source, root: Element) -> Iterator[Document]:
    if works := _outermost(root, _TEI):
        for number, work in enumerate(works, 1):
            name = f"{source.name}#{attribute(work, 'id') or number}" if works[1:] else source.name
            texts = _outermost(work, {"body"}) or _outermost(work, {"text", "wtext", "stext"})
            yield xml_document(name, texts, _header(work))
        return
    column = column_name(source.reading.text_column)
    wanted = _TEXTS if column == "text" else {column}
    records = _outermost(root, _RECORDS, below=True)
    if len(records) < 2 or not _holds_all_text(root, records):
        yield xml_document(source.name, [root], {"title": words_in(_first(root, "title"))})
        return
    has_texts = any(_outermost(record, wanted) for record in records)
    found = [(_fields(record, wanted), record) for record in records]
    keys = [column_name(source.reading.id_column)] if source.reading.id_column else _IDS
    ids = [next((fields[key] for key in keys if fields.get(key)), "") for fields, _ in found]
    counts = Counter(ids)
    for number, ((fields, record), id) in enumerate(zip(found, ids, strict=True), 1):
        texts = _outermost(record, wanted | _TITLES) if has_texts else [record]
        document = xml_document(
            f"{source.name}#{id if id and counts[id] == 1 else number}", texts, fields
        )
        if document.text:
            yield document
        else:
            source.pass_over("records with no text", f"record {number}")


def _outermost(element: Element, names: Set[str], *, below: bool = False) -> list[Element]:
    if name_of(element) in names and not below:
        return [element]
    return [found for child in element for found in _outermost(child, names)]


def _first(element: Element | None, *path: str) -> Element | None:
    for name in path:
        if element is not None:
            element = next((each for each in element.iter() if name_of(each) == name), None)
    return element


def _holds_all_text(root: Element, records: list[Element]) -> bool:
    """Not so the items of a list in a longer text."""
    return sum(len(words_in(each)) + 1 for each in records) > 0.9 * len(words_in(root))


def _fields(record: Element, texts: Set[str]) -> dict[str, str]:
    """A record's attributes, and its short children beside the text."""
    fields = {key.rpartition("}")[2].lower(): value for key, value in record.items()}
    for child in record:
        value = words_in(child)
        if name_of(child) not in {*texts, "p", "s"} and len(value) <= _LONGEST_FIELD:
            fields.setdefault(name_of(child), value)
    return fields


def _header(work: Element) -> dict[str, str]:
    header = _first(work, "teiheader")
    statement = _first(header, "titlestmt")
    # The date of the work, rather than that of its digital edition.
    places = ("creation", "sourcedesc", "publicationstmt")
    dates = (_first(header, place, "date") for place in places)
    date = next((each for each in dates if each is not None), None)
    author = _first(statement, "author")
    return {
        "title": words_in(_first(statement, "title")),
        "author": "" if author is None else _person(author),
        "date": "" if date is None else attribute(date, "when") or words_in(date),
    }


def _person(author: Element) -> str:
    """The name, whose parts may be elements with no space between them."""
    pieces = author.xpath(".//text()[not(parent::*[local-name() = 'idno'])]")
    return " ".join(" ".join(pieces).split()).replace(" ,", ",")
