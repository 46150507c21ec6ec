"""Which of a page's paragraphs are its main text, by trafilatura's judgement.

Its own output is not used, as that now and then repeats a passage or drops headings and list items.
"""

import warnings
from collections.abc import Set

from wsddb.formats.prose import LINE, PARAGRAPH, Prose

with warnings.catch_warnings(
    action="ignore"
):  # that its downloader, which is not used, lacks SOCKS
    from trafilatura import extract

_KEY = 30  # letters that identify a paragraph
_LONG = 80  # letters; inside the main text, a paragraph of this length is never furniture
_LEAST = 200  # letters; a shorter main text is a guess


def letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def main_text(html: str, whole: Prose, links: Set[str]) -> Prose | None:
    """`links` has the `letters` of each link. None if the page has too little text to tell."""
    found = extract(html, include_comments=False, prune_xpath="//*[@data-furniture]") or ""
    lines, joined = set(map(letters, found.splitlines())), letters(found)
    paragraphs = whole.since((0, 0)).split(PARAGRAPH)
    keys = list(map(letters, paragraphs))
    # A teaser may repeat the article's opening, so only a paragraph's first copy marks the extent.
    chosen = {
        key: number
        for number, key in reversed(list(enumerate(keys)))
        if len(key) >= _KEY and key not in links and (key[:_KEY] in joined or key[-_KEY:] in joined)
    }
    if sum(map(len, chosen)) < _LEAST:
        return None
    first, last = min(chosen.values()), max(chosen.values())
    while first and keys[first - 1] in lines:
        first -= 1
    while last + 1 < len(keys) and keys[last + 1] in lines and keys[last + 1] not in links:
        last += 1
    depths = {heading.name: heading.depth for heading in whole.headings}
    names = [" ".join(paragraph.split()) for paragraph in paragraphs]
    headline = max((n for n in range(first) if depths.get(names[n]) == 1), default=first)
    main = Prose()
    for number in sorted({headline, *range(first, last + 1)}):
        key, depth = keys[number], depths.get(names[number])
        likely = key in lines or key in chosen or depth or len(key) >= _LONG
        likely = likely or names[number].endswith((".", "?", "!", ".”", '."'))
        if number == headline or (likely and key not in links):
            mark = main.mark()
            for line in paragraphs[number].split(LINE):
                main.write(line)
                main.gap(LINE)
            if depth:
                main.heading(depth, mark)
            main.gap(PARAGRAPH)
    return main
