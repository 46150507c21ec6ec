"""The author's words in a tree of elements. The names are TEI's, and others that mean the same."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from wsddb.documents import FUNCTION_WORD, UNTAGGED, Annotation, Document, Token
from wsddb.formats.headings import LEVELS, Heading
from wsddb.formats.prose import LINE, PARAGRAPH, SPACE, Prose
from wsddb.formats.tagsets import meaning, part_of_speech
from wsddb.formats.trees import Element, attribute, name_of, words_in


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_UNREAD = _names(
    """teiheader header metadata meta fm docno docid doctype date_time script style fw del figdesc
    desc gap index interp surplus formula witdetail facsimile standoff personae castlist
    binarydata"""
)
_INLINE = _names(
    """a abbr add app b c choice corr damage date em emph expan font foreign g hi i it italic bold
    lem mentioned mw name num orgname orig pc persname placename q ref reg rs s said seg sic
    socalled span strong sub subst sup supplied term u unclear underline w"""
)
_BLOCKS = _names(
    """ab argument body byline cell closer dateline epigraph figure head headline item label lg list
    opener p para paragraph row salute signed sp speech stage stagedir table text trailer"""
)
_LINES = _names("l line")
_DIVISIONS = _names("div div0 div1 div2 div3 div4 div5 section") | frozenset(LEVELS)
_APPARATUS = _names("contents toc index titlepage title_page title-page colophon")
_PREFERRED = ("corr", "reg", "expan", "lem")


def xml_document(name: str, elements: Iterable[Element], metadata: Mapping[str, str]) -> Document:
    writer = _Writer()
    for element in elements:
        writer.write(element, 0, mixed=False)
        writer.prose.gap(PARAGRAPH)
    for note in writer.notes:  # after the text, so that they split no sentence
        writer.prose.gap(PARAGRAPH)
        writer.content(note, 0)
    document = writer.prose.document(name, metadata)
    return replace(document, annotation=writer.annotation(document.text))


class _Writer:
    def __init__(self) -> None:
        self.prose = Prose()
        self.notes: list[Element] = []
        self._tokens: list[Token] = []
        self._sentences: list[int] = []
        self._divisions: Counter[str] = Counter()

    def write(self, element: Element, depth: int, *, mixed: bool) -> None:
        """`mixed`: the parent has words of its own, so an unknown element is part of them."""
        name, prose = name_of(element), self.prose
        if name in _UNREAD or (name in _DIVISIONS and _kind(element) in _APPARATUS):
            prose.gap(SPACE if name == "gap" else "")
        elif name in {"note", "footnote"} and element.getparent() is not None:
            self.notes += [element] * _is_the_authors(element)
        elif name in {"lb", "pb", "cb", "br", "milestone"}:
            if attribute(element, "break") == "no":
                prose.join()
            else:
                prose.gap(LINE if name in {"lb", "br"} else SPACE)
        elif name in {"choice", "app"} and len(element):
            preferred = (each for each in element if name_of(each) in _PREFERRED)
            self.content(next(preferred, element[0]), depth)
        elif name in {"w", "c", "pc"}:
            self._token(element, depth)
        elif name != "speaker" or not _speaker(element.getparent()):
            self._container(element, name, depth, mixed)

    def _container(self, element: Element, name: str, depth: int, mixed: bool) -> None:
        prose = self.prose
        speaker = _speaker(element)
        gap = "" if mixed and not speaker and name not in _BLOCKS else PARAGRAPH
        if name in _LINES or name == "s":
            gap = SPACE if name == "s" else LINE
        elif name in _INLINE and name not in {"u", "date", "name"}:
            gap = "" if mixed else SPACE
        prose.gap(gap)
        if name == "s" or gap == PARAGRAPH:
            self._sentences.append(prose.length)
        if name in _DIVISIONS:
            depth += 1
            self._division(element, depth)
        if speaker:
            prose.speaker(speaker)
        self.content(element, depth)
        if speaker:
            prose.speaker("")
        prose.gap(gap)

    def content(self, element: Element, depth: int) -> None:
        name = name_of(element)
        pieces = [element.text, *(child.tail for child in element)]
        mixed = name in {"p", "l", "head", *_INLINE} or any(p and p.strip() for p in pieces)
        self.prose.write(element.text)
        for child in element:
            self.write(child, depth, mixed=mixed)
            self.prose.write(child.tail)

    def _division(self, element: Element, depth: int) -> None:
        kind, number = _kind(element), attribute(element, "n")
        self._divisions[kind] += 1
        title = _Writer()
        for head in _first_child(element, "head") or _first_child(element, "title"):
            title.content(head, depth)
        name = " ".join(title.prose.since((0, 0)).split())
        name = name or f"{kind} {number or self._divisions[kind]}"
        level = kind if kind in LEVELS else None
        self.prose.headings.append(Heading(depth, name, self.prose.length, level))

    def _token(self, element: Element, depth: int) -> None:
        prose, is_word = self.prose, name_of(element) == "w"
        if is_word and self._tokens and self._tokens[-1].end == prose.length:
            prose.gap("" if words_in(element).startswith(("'", "’", "n't", "n’t")) else SPACE)
        mark, before = prose.mark(), len(self._tokens)
        self.content(element, depth)
        if (form := prose.since(mark)) and len(self._tokens) == before:  # else it has parts
            tags = (attribute(element, key).lstrip("#") for key in ("c5", "pos", "type", "ana"))
            pos = part_of_speech(form, next(filter(meaning, tags), None))
            lemma = attribute(element, "lemma") or attribute(element, "hw") or None
            span = (prose.length - len(form), prose.length)
            self._tokens.append(Token(*span, lemma, pos if is_word else FUNCTION_WORD))

    def annotation(self, text: str) -> Annotation | None:
        """The file's own tokens, if they have tags or lemmas and cover nearly all its words."""
        tokens = self._tokens
        told = sum(t.end - t.start for t in tokens if t.lemma or t.pos != UNTAGGED)
        if not told or told < 0.8 * len("".join(text.split())):
            return None
        starts = [token.start for token in tokens]
        firsts = {bisect_left(starts, at) for at in (0, *self._sentences)}
        return Annotation([starts[first] for first in sorted(firsts - {len(starts)})], tokens)


def _first_child(element: Element, name: str) -> list[Element]:
    return [child for child in element if name_of(child) == name][:1]


def _kind(division: Element) -> str:
    return attribute(division, "type").lower() or name_of(division)


def _speaker(speech: Element | None) -> str:
    if speech is None or name_of(speech) not in {"sp", "speech", "u", "turn", "utterance"}:
        return ""
    labels = [words_in(child).rstrip(".:") for child in speech if name_of(child) == "speaker"]
    named = attribute(speech, "who") or attribute(speech, "speaker")
    # Labels vary from line to line ("Ham.", "Hamlet."), so a reference to the cast comes first.
    return named.replace("#", "") or ", ".join(labels)


def _is_the_authors(note: Element) -> bool:
    said = f"{attribute(note, 'resp')} {attribute(note, 'type')}".strip().lower()
    printed = attribute(note, "place") in {"foot", "bottom", "end", "margin"}
    return "auth" in said or (not said and (printed or name_of(note) == "footnote"))
