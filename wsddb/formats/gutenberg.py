"""What Project Gutenberg puts around a book."""

import re

Span = tuple[int, int]

_NAME = r"project\s+gutenberg"
_MARKER = re.compile(
    rf"""(?<![^\r\n])[ \t]*(?:
        (?P<start>\*{{3}}\ ?start\ of\ (?:the\ |this\ )?(?:copyrighted\ )?{_NAME}
            (?:[^*]{{0,300}}\*{{3}}|[^\r\n]*))
      | (?P<small_print>(?:\*end\*?\ ?the\ small\ print|\["small\ print"\ v)[^\r\n]*)
      | (?:\*{{3}}\ ?)?end\ of\ (?:the\ |this\ )?(?:copyrighted\ )?{_NAME})""",
    re.VERBOSE | re.IGNORECASE,
)
_PARAGRAPH = r"(?:[^\r\n]|(?:\r\n|\r(?!\n)|\n)(?![ \t]*[\r\n]))*+"
_CREDITS = re.compile(
    rf"""\s*+(?:\[?(?:produced\ by|transcribed\ (?:from|by)|scanned\ (?:and|by)|credits:
        | (?:this\ )?(?:e-?text|e-?book|file)\ (?:was\ )?(?:prepared|produced|created|scanned)
        | transcriber['’]?s?['’]?\ note | note:\ {_NAME})){_PARAGRAPH}""",
    re.VERBOSE | re.IGNORECASE,
)
_INSERTION = re.compile(
    r"\[(?:Illustration\]?|Footnote[ \w]{0,5}:|Sidenote:"
    r"|(?i:transcriber['’]?s note)[^\]]{0,2000}\])"
    r"|<<THIS ELECTRONIC VERSION[^>]{0,1000}>>"
)
_FIELD = r"(?m)^[ \t]*{}s?:[ \t]*(\S.*(?:\n[ \t]{{2,}}[^\s:][^\n:]*$)*)"  # it may run on, indented
_FIRST_LINE = re.compile(
    rf"{_NAME}(?:['’]s| e-?(?:book|text)(?: of|,)?) ([^\r\n*]+?)(?:,? by ([^\r\n*]+))?[\r\n*]",
    re.IGNORECASE,
)
_HEADER_CHARACTERS = 30_000


def boilerplate(text: str) -> tuple[list[Span], dict[str, str]]:
    """The spans of header, credits and licence, and the header's title and author."""
    spans: list[Span] = []
    if "Gutenberg" not in text and "GUTENBERG" not in text:
        return spans, {}
    opened: int | None = 0  # where the boilerplate began, while in it; several books may be joined
    header = ""
    for marker in _MARKER.finditer(text):
        in_header = not spans and marker.start() < _HEADER_CHARACTERS
        if marker["start"] or (marker["small_print"] and in_header and opened == 0):
            end = marker.end()
            while credits := _CREDITS.match(text, end):
                end = credits.end()
            spans.append((marker.start() if opened is None else opened, end))
            header, opened = header or text[: marker.start()], None
        elif not marker["small_print"] and not opened:
            opened = marker.start()
    if opened:
        spans.append((opened, len(text)))
    if spans:
        spans += (each.span() for each in _INSERTION.finditer(text))
    return spans, _described(re.sub(r"\r\n?", "\n", header))


def _described(header: str) -> dict[str, str]:
    first = _FIRST_LINE.search(header)
    found = {}
    for number, key in enumerate(("title", "author"), 1):
        field = re.search(_FIELD.format(key.title()), header)
        if value := field[1] if field else first and first[number]:
            found[key] = " ".join(value.split())
    return found
