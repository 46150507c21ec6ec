"""Unlabelled English from NLTK's corpora, for the teacher to label.

The Wall Street Journal corpora and `senseval` stay out, since test sets were drawn from them.
"""

import html
import json
import random
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from training.compact.texts import Text, pieces_of

_TAG = re.compile(r"<[^>]*>")
_LOOSE = re.compile(r" (?=[,.;:?!)%]|n't|'(?:s|re|ve|ll|d|m)\b)|(?<=\() ")


def _read(file: Path) -> str:
    return file.read_text("utf-8", errors="ignore")


def _typed(tokenised: str) -> str:
    return _LOOSE.sub("", html.unescape(tokenised))


def _running(files: Iterable[Path]) -> Iterator[Text]:
    for file in sorted(files):
        yield from pieces_of(re.split(r"(?<=[.?!])\s+", _typed(_read(file))))


def _apart(lines: Iterable[str]) -> Iterator[Text]:
    return (Text(line) for line in dict.fromkeys(" ".join(each.split()) for each in lines) if line)


def _found(pattern: str, files: Iterable[Path]) -> Iterator[str]:
    for file in sorted(files):
        yield from re.findall(pattern, _read(file), re.MULTILINE)


def _framenet(folder: Path) -> Iterator[Text]:
    """The examples from the British National Corpus. Those with a corpID may be the Journal's."""
    pattern = r"<sentence (?!corpID)[^>]*>\s*<text>([^<]*)"
    return _apart(map(_typed, _found(pattern, folder.glob("lu/*.xml"))))


def _stories(folder: Path) -> Iterator[Text]:
    for story in re.split(r"\n\s*\n", "\n\n".join(map(_read, sorted(folder.glob("*.txt"))))):
        headline, *lines = story.strip().splitlines() or [""]
        yield from pieces_of([headline])
        yield from pieces_of(lines)


def _reuters(folder: Path) -> Iterator[Text]:
    for file in sorted(folder.glob("training/*")):
        body = _TAG.sub("", html.unescape(_read(file))).partition("\n")[2]
        if sum(map(str.isdigit, body)) < 0.04 * len(body):  # the rest are tables of figures
            yield from pieces_of([body])


def _leaflets(folder: Path) -> Iterator[Text]:
    return _apart(_TAG.sub(" ", each) for each in _found(r"<BLOCK>([^§]*?)</", folder.glob("*ml")))


def _tweets(folder: Path) -> Iterator[Text]:
    lines = _found(r"^.+$", folder.glob("*_tweets.json"))
    return _apart(html.unescape(json.loads(line)["text"]) for line in lines)


def _brown(folder: Path) -> Iterator[Text]:
    """The files that SemCor lacks."""
    labelled = {f"c{file.stem[-3:]}" for file in folder.parent.glob("semcor/*/tagfiles/*.xml")}
    for file in sorted(folder.glob("c???")):
        if file.name not in labelled:
            yield from pieces_of(
                map(_typed, re.sub(r"/[^\s/]+\s", " ", _read(file) + " ").split("\n"))
            )


def _books(folder: Path) -> Iterator[Text]:
    """Moby Dick is kept for trying the result on."""
    return _running(each for each in folder.glob("*.txt") if not re.match("mel|bib", each.name))


def _lines(pattern: str, files: str) -> Callable[[Path], Iterator[Text]]:
    return lambda folder: _apart(
        _typed(_TAG.sub("", each)) for each in _found(pattern, folder.glob(files))
    )


def _reviews(folder: Path) -> Iterator[Text]:
    return pieces_of(map(_typed, _found("##(.*)", folder.parent.glob("product_reviews_?/*.txt"))))


def _talk(folder: Path) -> Iterator[Text]:
    return pieces_of(_found(r"^[AB]\.\d+: (.*)", [folder / "transcript"]))


# How to read each corpus, and the most words to take from it, in thousands.
CORPORA: dict[str, tuple[Callable[[Path], Iterable[Text]], int]] = {
    "framenet_v17": (_framenet, 3000),
    "abc": (_stories, 700),
    "reuters": (_reuters, 450),
    "gutenberg": (_books, 400),
    "europarl_raw": (lambda folder: _running(folder.glob("english/*.en")), 400),
    "brown": (_brown, 300),
    "movie_reviews": (lambda folder: _running(folder.glob("*/*.txt")), 300),
    "state_union": (lambda folder: _running(folder.glob("*.txt")), 300),
    "webtext": (_lines(r"^.{20,}$", "*.txt"), 250),
    "rte": (_lines(r"<[th]>(.*)</", "*.xml"), 250),
    "pil": (_leaflets, 200),
    "biocreative_ppi": (_lines(r"^<sentence .*", "bc_sentences.xml"), 100),
    "twitter_samples": (_tweets, 100),
    "product_reviews_1": (_reviews, 150),
    "switchboard": (_talk, 60),
    "qc": (_lines(r"^\w+:\w+ (.*)", "*.txt"), 60),
}


def read_prose(corpora: Path, seed: int) -> Iterator[tuple[str, list[Text]]]:
    """A seeded sample of each of the corpora that the folder has."""
    for name, (read, thousands) in CORPORA.items():
        if (corpora / name).is_dir():
            texts = [each for each in read(corpora / name) if each.text]
            random.Random(seed).shuffle(texts)
            words, kept = 0, []
            while texts and words < 1000 * thousands:
                kept.append(texts.pop())
                words += kept[-1].text.count(" ") + 1
            yield name, kept
