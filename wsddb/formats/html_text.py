"""The readable text of HTML. lexbor builds a browser's tree, however bad the markup."""

import re
from collections.abc import Collection

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wsddb.formats.prose import PARAGRAPH, Prose, is_mark

_UNREAD = """head, script, style, template, noscript, svg, math, iframe, select, [hidden],
    pre > code, [style*="display:none"], [style*="display: none"], .pagenum, .headerlink,
    [role=doc-pagebreak], [role=doc-noteref], [epub\\:type~=pagebreak], [epub\\:type~=noteref],
    [role=doc-backlink], .footnote-ref, .footnote-back,
    sup > a[href*="#"], a[href*="#"] > sup"""
_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section
    summary table td th tr ul""".split()
)
_HEADINGS = {f"h{depth}": depth for depth in range(1, 7)}
# HTML takes XHTML's <title/> or <span/> for an opening tag, which then holds all that follows.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-z][\w:]*)((?:\s[^<>]{0,2000})?)/>", re.IGNORECASE)


def parse_html(html: str) -> LexborHTMLParser:
    return LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", html))


def write_html(
    prose: Prose, page: LexborHTMLParser, without: Collection[LexborNode] = ()
) -> dict[str, int]:
    """Add a paragraph for each block. Returns where in the text each `id` is."""
    unread = {node.mem_id for node in (*page.css(_UNREAD), *without)}
    ids = {
        node.mem_id: node.id or node.attributes.get("name") for node in page.css("[id], a[name]")
    }
    anchors: dict[str, int] = {}
    # A stack, since pages can nest deeper than Python recurses. A mark means that a block ends.
    pending: list[tuple[LexborNode, bool, tuple[int, int] | None]] = []
    pending += [(page.root, False, None)] if page.root else []
    while pending:
        node, preformatted, mark = pending.pop()
        tag = node.tag
        if mark:
            if tag in _HEADINGS:
                prose.heading(_HEADINGS[tag], mark)
            prose.gap(PARAGRAPH)
        elif tag == "-text":
            text = node.text_content or ""
            for number, line in enumerate(text.split("\n") if preformatted else [text]):
                if number:
                    prose.line_break()
                prose.write(line)
        elif tag == "br":
            prose.line_break()
        else:
            if id := ids.get(node.mem_id):
                anchors.setdefault(id, prose.length)
            if tag in _BLOCKS:
                prose.gap(PARAGRAPH)
                pending.append((node, False, prose.mark()))
            if node.mem_id in unread:
                continue
            if tag == "sup" and is_mark(node.text()) and not node.css_first("a"):
                prose.write(f" {node.text()} ")
            else:
                children = reversed(list(node.iter(include_text=True)))
                pending += ((child, preformatted or tag == "pre", None) for child in children)
    return anchors
