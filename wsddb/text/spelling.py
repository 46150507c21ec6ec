"""Cutting a run of non-blank characters into tokens, each under the spelling that Brown uses."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from wsddb.text import damage, informal

LOWER, CAPITAL, UPPER, UNCASED = range(4)  # the shapes of a token
ADDRESS = "<address>"  # stands for a URL, e-mail address, path, handle or endless string
LONGEST_WORD = 64

TITLES = frozenset(
    """mr mrs ms mx dr prof rev hon sr jr st gen col maj capt cpt lt sgt adm gov sen rep pres
    messrs mme mlle fr""".split()
)
_ABBREVIATIONS = TITLES | frozenset(
    """mt ft etc vs cf viz inc corp co ltd bros dept univ ave blvd rd vol vols pp ch approx est
    jan feb apr jun jul aug sep sept oct nov dec tues thurs fri calif fla oz lb lbs al eq ibid
    esq""".split()
)
# Also ordinary words, so the full stop is theirs only if a number follows: "No. 5", "fig. 2".
BEFORE_NUMBERS = frozenset("no nos fig figs art sec chap mar p".split())

# Accents, invisible characters, and the sign that OCR writes for a soft hyphen.
_HIDDEN = "\u0300-\u036f\xad\u200b-\u200d\u2060\ufeff¬"
_LETTERS = rf"[^\W_]+(?:[{_HIDDEN}]+[^\W_]*)*"
_HYPHEN = r"[-‐‑]\s*|(?<=[\xad¬])\s+"
# A hyphen before a space or a blank line, which may be a dash or stand for a word's second half.
_LOOSE_HYPHEN = re.compile(
    r"(?<![^\W\d_])([^\W\d_]+)[-‐](?:[ \t]+|(?:[ \t]*(?:\r\n|\r(?!\n)|\n)){2,}[ \t]*)(?=([a-z]+))"
)
_JOINERS = frozenset("and or nor but to as at in on is it an a".split())
_PIECE = re.compile(
    rf"""(?P<address>
        (?:[a-z]{{2,9}}://|www\.|mailto:|@(?=[^\W\d])|(?<![\w/])~?/(?=\w+/))[^\s<>"”]*[\w/]
        | [\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+
        | [\w.-]{{1,64}}\.(?:com|org|net|edu|gov|io|uk|html?|txt|pdf|csv|py|json)\b(?:/\S*\w)?
        | \#(?=[a-f]{{0,5}}\d)[\da-f]{{6}}\b)
      | (?P<hashtag>\#[^\W\d]\w*)
      | (?P<word>
        (?:[^\W\d_]{{1,2}}\.){{2,}}(?![^\W_]) | (?:[^\W\d_]\.)+[^\W\d_](?![^\W_])
        | \d+(?:[.,:/]\d+)+
        | (?<![^\W_])['’](?:s|re|ve|ll|d|m)(?![^\W_])
        | {_LETTERS}(?:(?:{_HYPHEN}|['’`´&]){_LETTERS})*)
      | (?P<colour>\x1b\[[\d;]{{0,20}}m)
      | (?P<mark>\.{{2,}}|[-–—―]+|``|''|[.,;:!?…"“”„«»'‘’`()\[\]{{}}%&])""",
    re.VERBOSE | re.IGNORECASE,
)
_CLITIC = re.compile(r"(?<=.)(?:n['’ʼ`´]t|['’ʼ`´](?:s|re|ve|ll|d|m)|(?<=^can)not)$", re.IGNORECASE)
_PART = re.compile(rf"{_LETTERS}(?:['’`´&]{_LETTERS})*")
_CLIPPED = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}  # before "n't"
_PREFIXES = frozenset("anti co de ex mid multi non pre pro re semi sub un".split())
_PLAIN = str.maketrans(
    {"’": "'", "ʼ": "'", "`": "'", "´": "'", "‐": "-", "‑": "-", "æ": "ae", "œ": "oe", "ß": "ss"}
    | {"¬": ""}
)
_MARKS = {"…": "...", "[": "(", "{": "(", "]": ")", "}": ")", "%": "percent", "&": "and"}
_QUOTES = frozenset(["``", "''", *"\"“”„«»'‘’`"])


class Piece(NamedTuple):
    start: int
    end: int
    word: str  # lower case, without accents or ligatures
    shape: int


def plain(spelling: str) -> str:
    """The word as a dictionary would list it: "Naïve" → "naive", "ofﬁce" → "office"."""
    word = spelling.lower()
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word.translate(_PLAIN)).lower()
        word = "".join(c for c in letters if unicodedata.category(c) not in {"Mn", "Cf"})
    return word if word.isalnum() else "".join(word.split()).replace("`", "'")


def lemma_form(written: str) -> str:
    """A word or phrase spelled as WordNet's index would: "New\\nYork" → "new_york"."""
    return "_".join(map(plain, written[:200].replace("_", " ").split()))


def shape_of(spelling: str) -> int:
    if spelling[0].isupper():
        return UPPER if spelling.isupper() and len(spelling.rstrip(".")) > 1 else CAPITAL
    return LOWER if spelling[0].isalpha() else UNCASED


def split_clitic(spelling: str) -> list[Piece]:
    """A word, with a contraction or possessive as a token of its own: "won't" → will, n't."""
    clitic = _CLITIC.search(spelling)
    if not clitic:
        return [Piece(0, len(spelling), plain(spelling), shape_of(spelling))]
    *others, host = split_clitic(spelling[: clitic.start()])
    ending = plain(clitic.group())
    if ending == "n't":
        host = host._replace(word=_CLIPPED.get(host.word, host.word))
    return [*others, host, Piece(*clitic.span(), ending, UNCASED)]


def cut(chunk: str, known: Callable[[str], bool]) -> list[Piece]:
    """The tokens in a chunk. Symbols and emoji make none, so the tagger sees ordinary prose."""
    size = len(chunk)
    stem = chunk[:-1] if chunk[-1] in ",;:!?." else chunk
    if size <= LONGEST_WORD and stem.isascii() and stem.isalpha():
        word = informal.BY_EAR.get(stem) or stem.lower()
        if word not in informal.CONTRACTIONS and word != "cannot" and not word.endswith("in"):
            piece = Piece(0, len(stem), word, shape_of(stem))  # most chunks are no more than this
            if stem is chunk:
                return [piece]
            if chunk[-1] != "." or not _takes_full_stop(piece, size - 1):
                return [piece, Piece(size - 1, size, chunk[-1], UNCASED)]
    if ("&" in chunk or not chunk.isascii()) and (mended := damage.mended(chunk)):
        meant, places = mended
        pieces = _cut_sound(meant, known)
        return [each._replace(start=places[each.start], end=places[each.end]) for each in pieces]
    return _cut_sound(chunk, known)


def _matches(chunk: str, known: Callable[[str], bool]) -> Iterator[re.Match[str]]:
    """Matches that cross a loose hyphen only where it breaks a word: "govern- ment"."""
    start = 0
    for loose in _LOOSE_HYPHEN.finditer(chunk):
        head, tail = plain(loose[1]), loose[2]
        whole = known(head + tail) or known(f"{head}-{tail}")
        if not whole or (tail in _JOINERS and known(head)):
            yield from _PIECE.finditer(chunk, start, loose.start(2))
            start = loose.start(2)
    yield from _PIECE.finditer(chunk, start)


def _cut_sound(chunk: str, known: Callable[[str], bool]) -> list[Piece]:
    pieces: list[Piece] = []
    for match in _matches(chunk, known) if "-" in chunk or "‐" in chunk else _PIECE.finditer(chunk):
        start, end = match.span()
        if match.lastgroup == "colour":  # left in text that was saved from a terminal
            continue
        if pieces and start < pieces[-1].end:  # the apostrophe of "walkin'"
            continue
        if match.lastgroup == "address" or end - start > LONGEST_WORD:
            pieces.append(Piece(start, end, ADDRESS, UNCASED))
        elif match.lastgroup == "word":
            for low, high, word, shape in _cut_word(match.group(), known):
                pieces.append(Piece(start + low, start + high, word, shape))
            if pieces[-1].word.endswith("in"):
                pieces[-1] = _with_dropped_g(pieces[-1], chunk, known)
        elif match.lastgroup == "hashtag":
            pieces += _cut_hashtag(match, known)
        elif match.group() == "." and pieces and _takes_full_stop(pieces[-1], start):
            pieces[-1] = pieces[-1]._replace(end=end, word=pieces[-1].word + ".")
        else:
            pieces.append(Piece(start, end, _mark(chunk, start, end), UNCASED))
    return pieces


def _with_dropped_g(piece: Piece, chunk: str, known: Callable[[str], bool]) -> Piece:
    marked = chunk[piece.end : piece.end + 1] in {"'", "’"} and chunk[0] not in "'‘"
    marked &= chunk[piece.end + 1 : piece.end + 2] != "'"
    if informal.drops_g(piece.word, marked or piece.shape != CAPITAL, known):
        return piece._replace(end=piece.end + marked, word=piece.word + "g")
    return piece


def _cut_hashtag(tag: re.Match[str], known: Callable[[str], bool]) -> list[Piece]:
    spans = informal.hashtag_words(tag[0][1:], known)
    pieces = []
    for low, high in spans:
        written = tag[0][low + 1 : high + 1]
        # Between several words, capitals stand for spaces and mark no name.
        shape = LOWER if len(spans) > 1 and written.istitle() else shape_of(written)
        pieces.append(Piece(tag.start() + low + 1, tag.start() + high + 1, plain(written), shape))
    return pieces or [Piece(*tag.span(), ADDRESS, UNCASED)]


def _cut_word(spelling: str, known: Callable[[str], bool]) -> list[Piece]:
    if meant := informal.BY_EAR.get(spelling):
        return [Piece(0, len(spelling), meant, LOWER)]
    if spelling != "IM" and (meant := informal.CONTRACTIONS.get(spelling.lower())):
        host, clitic = split_clitic(meant)
        shape = shape_of(spelling[: host.end])
        return [host._replace(shape=shape), clitic._replace(end=len(spelling))]
    host, *clitics = split_clitic(spelling)
    if clitics and clitics[0].word == "'d" and not known(host.word):  # "compell'd", "lov'd"
        return [host._replace(end=len(spelling), word=host.word + "ed")]
    if "-" not in host.word or known(host.word):
        return [host, *clitics]
    broken = any(map(str.isspace, spelling))  # across two lines
    if broken and known(host.word.replace("-", "")):
        return [host._replace(word=host.word.replace("-", "")), *clitics]
    parts = [
        Piece(*part.span(), plain(part.group()), shape_of(part.group()))
        for part in _PART.finditer(spelling, 0, host.end)
    ]
    return [part for part in parts[:-1] if part.word not in _PREFIXES] + parts[-1:] + clitics


def _takes_full_stop(piece: Piece, position: int) -> bool:
    initial = len(piece.word) == 1 and piece.shape == CAPITAL and piece.word != "i"
    return piece.end == position and (initial or piece.word in _ABBREVIATIONS)


def _mark(chunk: str, start: int, end: int) -> str:
    mark = chunk[start:end]
    if mark in _QUOTES:
        if mark in "'’" and chunk[start - 1 : start] in {"s", "S"}:
            return "'"  # perhaps a plural's possessive; the tagger decides
        opens = mark in {"``", "“", "„", "«", "‘"} or chunk[end : end + 1].isalnum()
        return "``" if opens else "''"
    if mark[0] in "-–—―":
        return "--"
    return "..." if mark.startswith("..") else _MARKS.get(mark, mark)
