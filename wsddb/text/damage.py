"""Seeing through what exports do to text: tags, entities and garbled UTF-8. Offsets hold."""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from itertools import accumulate

_BLOCKS = "blockquote|br|div|h[1-6]|hr|li|ol|p|pre|table|td|th|tr|ul"
_INLINE = "a|b|big|body|center|code|em|font|html|i|img|s|small|span|strike|strong|sub|sup|tt|u"
_ATTRIBUTE = r"""\s{1,9}[\w:-]{1,40}=(?:"[^"<>]{0,2000}"|'[^'<>]{0,2000}'|[^\s"'<>]{1,2000}+)"""
# Only what cannot be prose: "a<b and c>d" and "<enter your name>" keep their words.
_TAG = re.compile(
    rf"""(?:<|&lt;)(?:
        /?(?P<block>{_BLOCKS})(?:{_ATTRIBUTE}){{0,20}}+ | {_INLINE}
        | /[a-z][\w:-]{{0,40}} | [a-z][\w:-]{{0,40}}(?:(?:{_ATTRIBUTE}){{1,20}}+|(?=\ ?/))
    )\s{{0,3}}/?(?:>|&gt;)""",
    re.VERBOSE | re.IGNORECASE,
)
_SPACE = re.compile(r"&(?:amp;)?(?:nbsp|#160|#x[aA]0);|Â\xa0")
_ENTITY = re.compile(
    r"&(?:amp;){0,3}(?:(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,31};)|(amp|lt|gt|quot)\b)"
)
# How UTF-8's first two bytes look when read as Windows-1252, Latin-1 or Mac Roman.
_GARBLED = re.compile(r"[Â-Åâãïð√¬‚][^\0-\x7f]")
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
# Windows-1252 lacks the last byte of a closing quote, and some of an emoji's, so they get lost.
_REMNANT = re.compile("â€\ufffd?|ðŸ.{0,2}")

Change = tuple[int, int, str]  # a span, and what it stands for


def without_tags(text: str) -> str:
    """The text with white space of the same length for each tag and escaped space."""
    if "<" in text or "&lt;" in text:
        text = _TAG.sub(lambda tag: ("\n" if tag["block"] else "").ljust(len(tag[0])), text)
    if "&" in text or "Â" in text:
        text = _SPACE.sub(lambda space: " " * len(space[0]), text)
    return text


def mended(chunk: str) -> tuple[str, list[int]] | None:
    """What a damaged chunk should say, and where in it each character and the end lie."""
    changes = [*_entities(chunk), *_garbles(chunk)]
    if not changes:
        return None
    characters: list[str] = []
    places: list[int] = []
    at = 0
    for start, end, meant in sorted(changes):
        characters += (chunk[at:start], meant)
        places += range(at, start)
        # A garbled character is as long as its UTF-8, or a multiple if it was garbled twice.
        sizes = [len(each.encode()) for each in meant]
        *before, total = accumulate(
            sizes if sum(sizes) <= end - start else [1] * len(sizes), initial=0
        )
        places += (start + (end - start) * each // total for each in before)
        at = end
    return "".join(characters) + chunk[at:], [*places, *range(at, len(chunk) + 1)]


def _entities(chunk: str) -> Iterator[Change]:
    for entity in _ENTITY.finditer(chunk):
        name = entity[1] or entity[2]
        if name in html5 or name[0] == "#":
            yield *entity.span(), html.unescape("&" + name)[:1] or " "


def _garbles(chunk: str) -> Iterator[Change]:
    if not _GARBLED.search(chunk):
        return
    from ftfy import fix_encoding  # slow to import, and few texts need it

    for run in _NOT_ASCII.finditer(chunk):
        start, end = run.span()
        if remnant := _REMNANT.fullmatch(run[0]):
            yield start, end, "”" if remnant[0][0] == "â" else "\ufffd"
            continue
        # ftfy judges by the neighbours too, and leaves ASCII ones as they are.
        before, after = chunk[start - 1 : start], chunk[end : end + 1]
        meant = fix_encoding(before + run[0] + after).removeprefix(before).removesuffix(after)
        if 0 < len(meant) < end - start:
            yield start, end, meant
