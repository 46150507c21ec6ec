"""Markdown's readable text."""

import re
from collections.abc import Iterable

from markdown_it import MarkdownIt

from wsddb.documents import Document
from wsddb.errors import InputError
from wsddb.formats.html_text import parse_html, write_html
from wsddb.formats.prose import Prose
from wsddb.formats.source import Source

_NESTING = 200  # the parser drops what is deeper; a level of a list counts twice
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n[\w-]+ ?[:=].*?\n(\1|\.\.\.)[ \t]*\n", re.DOTALL)
_FIELD = re.compile(r"""^(title|author|date) ?[:=] *["']?(.*?)["']? *$""", re.MULTILINE)
# HTML hides all that follows one of these, up to a closing tag that a mere mention does not have.
_SWALLOWING = re.compile(
    r"<(/?)(title|textarea|iframe|xmp|plaintext|script|style|select|template|noscript|noembed"
    r"|noframes|svg|math)\b",
    re.IGNORECASE,
)


def read(source: Source) -> list[Document]:
    text = re.sub(r"\r\n?", "\n", source.text())
    front = _FRONT_MATTER.match(text)
    parser = MarkdownIt("commonmark", {"maxNesting": _NESTING}).enable(["table", "strikethrough"])
    tokens = parser.parse(_without_open_blocks(text[front.end() :] if front else text))
    if any(token.level >= _NESTING - 1 for token in tokens):
        raise InputError(f"its lists or quotations nest about {_NESTING // 2} deep. Flatten them.")
    closed = _closed(token.content for token in tokens if token.type == "html_block")
    for token in tokens:
        if token.type == "html_block":
            token.content = _SWALLOWING.sub(
                lambda tag: tag[0] if tag[2].lower() in closed else "&lt;" + tag[0][1:],
                token.content,
            )
        for child in token.children or ():
            if child.type == "html_inline" and _SWALLOWING.match(child.content):
                child.type = "text"
    prose = Prose()
    write_html(prose, parse_html(parser.renderer.render(tokens, parser.options, {})))
    return [prose.document(source.name, dict(_FIELD.findall(front[0] if front else "")))]


def _closed(texts: Iterable[str]) -> set[str]:
    return {tag[2].lower() for text in texts for tag in _SWALLOWING.finditer(text) if tag[1]}


def _without_open_blocks(text: str) -> str:
    """Escapes a mention that starts a line, which would begin a block of HTML with no end."""
    ends = {tag[2].lower(): tag.start() for tag in _SWALLOWING.finditer(text) if tag[1]}

    def escaped(tag: re.Match[str]) -> str:
        starts_line = text[tag.start() - 1 : tag.start()] in {"", "\n"}
        return "\\" * (starts_line and ends.get(tag[2].lower(), -1) < tag.start()) + tag[0]

    return _SWALLOWING.sub(escaped, text)
