"""A web page's main text, without its menus, banners and teasers."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wsddb.documents import Document
from wsddb.formats.html_text import parse_html, write_html
from wsddb.formats.prose import Prose
from wsddb.formats.source import Source

_NAMED = "nav navbar navigation menu sidebar footer breadcrumb breadcrumbs toc advert ads".split()
_FURNITURE = ", ".join(
    [
        "nav, aside, footer, dialog, button, body > header",
        *(
            f"[role={role}]"
            for role in "navigation banner contentinfo complementary dialog".split()
        ),
        *(f"#{name}, .{name}" for name in _NAMED),
        "[class*=cookie], [id*=cookie]",
    ]
)
_CONTENT = "body, main, [role=main], h1"
_METADATA = {
    "title": 'meta[property="og:title"], meta[name="dc.title" i]',
    "author": 'meta[name="author" i], meta[name="dc.creator" i]',
    "date": 'meta[property="article:published_time"], meta[name="date" i], meta[name="dc.date" i]',
}
_LONGEST_NOTICE = 400  # characters; more, if it is most of the page, is the text itself
_PLAIN_LINKS = 0.02  # a page with less than this share of its text in links has no menus left


def read(source: Source) -> list[Document]:
    page = parse_html(source.text(declared=True))
    metadata = _described(page)
    prose = _prose(page) if source.reading.whole_page else _main_text(page)
    return [prose.document(source.name, metadata)]


def _prose(page: LexborHTMLParser, without: list[LexborNode] | None = None) -> Prose:
    prose = Prose()
    write_html(prose, page, without or [])
    return prose


def _main_text(page: LexborHTMLParser) -> Prose:
    # A wrapper of the whole page may have a class such as "sidebar" or "cookies-accepted".
    holders = {each.mem_id for node in page.css(_CONTENT) for each in _lineage(node)}
    most = max(_paragraph_text(page) / 2, _LONGEST_NOTICE)
    furniture = [
        node
        for node in page.css(_FURNITURE)
        if node.mem_id not in holders and _paragraph_text(node) <= most
    ]
    prose = _prose(page, furniture)
    if not prose.length:
        return _prose(page)
    dropped = {node.mem_id for node in furniture}
    links = [
        link
        for link in page.css('a[href]:not([href^="#"])')
        if dropped.isdisjoint(each.mem_id for each in _lineage(link))
    ]
    if sum(len(link.text(strip=True)) for link in links) <= _PLAIN_LINKS * prose.length:
        return prose
    from wsddb.formats.main_text import letters, main_text  # slow to import

    for node in furniture:
        node.attrs["data-furniture"] = ""
    if main := main_text(page.html or "", prose, {letters(link.text()) for link in links}):
        return main
    # Too little to judge by, so only blocks that are nothing but links go.
    short = _prose(page, furniture + [link for link in links if _stands_alone(link)])
    return short if short.length else prose


def _paragraph_text(within: LexborHTMLParser | LexborNode) -> int:
    return sum(len(each.text(strip=True)) for each in within.css("p"))


def _lineage(node: LexborNode | None) -> list[LexborNode]:
    found: list[LexborNode] = []
    while node is not None and len(found) < 200:
        found.append(node)
        node = node.parent
    return found


def _stands_alone(link: LexborNode) -> bool:
    """Whether it is in a list of links rather than in a sentence or heading."""
    parent = link.parent
    if parent is None or parent.tag in {"p", "h1", "h2", "b", "i", "em", "strong"}:
        return False
    return not any(map(str.isalpha, parent.text(deep=False)))


def _described(page: LexborHTMLParser) -> dict[str, str]:
    title = page.css_first("head > title")
    found = {"title": " ".join(title.text().split()) if title else ""}
    for key, selector in _METADATA.items():
        if (meta := page.css_first(selector)) and (value := meta.attributes.get("content")):
            found[key] = value.partition("T")[0] if key == "date" and value[0].isdigit() else value
    return found
