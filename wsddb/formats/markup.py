"""The readable text of HTML and Markdown."""

import re

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNREAD = "head, script, style, template, noscript, svg, math, iframe, select, [hidden], pre > code"
_BLOCKS = frozenset(
    """address article aside blockquote button caption center dd details div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section
    summary table td th tr ul""".split()
)
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n[\w-]+ ?[:=].*?\n(\1|\.\.\.)[ \t]*\n", re.DOTALL)
# HTML takes all that follows one of these for its content, up to a closing tag that XHTML's
# <title/> and a mention in Markdown do not have.
_RAW_TEXT = "title|textarea|iframe|xmp|plaintext"
_SELF_CLOSED = re.compile(rf"<({_RAW_TEXT}|script|style)\b[^<>]{{0,2000}}/>", re.IGNORECASE)
_MENTIONED = re.compile(rf"<(?=(?:{_RAW_TEXT})>)", re.IGNORECASE)


def html_text(html: str) -> str:
    """One paragraph for each block, with white space collapsed as a browser does."""
    page = LexborHTMLParser(_SELF_CLOSED.sub(r"<\1></\1>", html))
    unread = {node.mem_id for node in page.css(_UNREAD)}
    pieces: list[str] = []
    # A stack, since pages can nest deeper than Python recurses.
    pending: list[tuple[LexborNode | None, bool]] = [(page.root, False)]
    while pending:
        node, preformatted = pending.pop()
        if node is None:
            pieces.append("\n\n")
        elif node.tag == "-text":
            text = node.text_content or ""
            pieces.append(text if preformatted else re.sub(r"[ \t\n\r\f]+", " ", text))
        elif node.tag == "br":
            pieces.append("\n")
        elif node.mem_id not in unread:
            if node.tag in _BLOCKS:
                pieces.append("\n\n")
                pending.append((None, False))
            children = reversed(list(node.iter(include_text=True)))
            pending += ((child, preformatted or node.tag == "pre") for child in children)
    lines = (" ".join(filter(None, line.split(" "))) for line in "".join(pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def markdown_text(markdown: str) -> str:
    body = _FRONT_MATTER.sub("", re.sub(r"\r\n?", "\n", markdown))
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(body)
    return html_text(_MENTIONED.sub("&lt;", html))
