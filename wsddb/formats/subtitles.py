"""SubRip, WebVTT and SBV captions, as running text.

This is read here since pysubs2 takes a line with two of YouTube's word timings for a cue's own, and
leaves WebVTT's notes and cue names in the text.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from wsddb.documents import Document
from wsddb.errors import InputError
from wsddb.formats.prose import PARAGRAPH, SPACE, Prose
from wsddb.formats.source import Source, lines_of
from wsddb.formats.transcripts import NAME

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,3}))?"
_TIMING = re.compile(rf"\s*{_TIME}(?: *--?> *|,){_TIME}")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)\b")
_WORD_TIMING = re.compile(r"<\d[\d:.]{4,12}>")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)? +([^<>]{1,200})>")
_MARKUP = re.compile(r"</?[A-Za-z][^<>]{0,200}>|<\d[\d:.]{4,12}>|\{[\\Yy][^{}]{0,200}\}")
# Sounds are described in square brackets, in capitals in round ones, or in a line of their own.
_SOUND = re.compile(
    r"\[[^\[\]]{0,100}\]|\([^a-z()]{1,100}\)|^[- ]*\([^()]{0,100}\) *$", re.MULTILINE
)
_TURN = re.compile(rf"\s*(?P<change>>>+|-(?!-))?\s*(?:(?P<name>{NAME}) ?:(?:\s+|$))?")
_PAUSE = 2  # seconds; automatic captions have no punctuation to end a sentence


class _Cue(NamedTuple):
    start: float
    end: float
    lines: list[str]


def read(source: Source) -> list[Document]:
    text = source.text()
    cues = list(_cues(text))
    if not cues and not text.lstrip().startswith("WEBVTT"):
        raise InputError("it has no line such as 00:00:01,000 --> 00:00:03,000. Read it as text.")
    spoken = [cue._replace(lines=_spoken(cue.lines)) for cue in cues]
    spoken = _unrolled([cue for cue in spoken if cue.lines], bool(_WORD_TIMING.search(text)))
    turns = [_TURN.match(line) for cue in spoken for line in cue.lines]
    labels = Counter(turn["name"] for turn in turns if turn and turn["name"])
    voices = {html.unescape(voice).strip() for voice in _VOICE.findall(text)}
    all_labelled = not voices and labels.total() > len(spoken) / 2  # as Zoom writes them
    speakers = {name for name, n in labels.items() if all_labelled or name.isupper() or n > 2}
    prose, speaker, reached = Prose(), "", 0.0
    for cue in spoken:
        prose.gap(PARAGRAPH if cue.start - reached > _PAUSE else SPACE)
        reached = cue.end
        for line in cue.lines:
            name, line = _speaker(line, speakers)
            if name is not None and (name != speaker or not name):
                prose.gap(PARAGRAPH)
                prose.speaker(speaker := name)
            prose.write(html.unescape(line) + " ")
    return [prose.document(source.name)]


def _cues(text: str) -> Iterator[_Cue]:
    lines = [line.rstrip("\r\n") for line in lines_of(text)]
    cue, in_note = _Cue(0, 0, []), True
    for above, line, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if timing := _TIMING.match(line):
            if cue.lines:
                yield cue
            times = timing.groups("0")
            cue, in_note = _Cue(_seconds(*times[:4]), _seconds(*times[4:]), []), False
        elif not above and _NOT_A_CUE.match(line):
            in_note = True
        elif not in_note and not (_TIMING.match(below) and (not above or line.strip().isdigit())):
            cue.lines.append(line)
    if cue.lines:
        yield cue


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return 3600 * int(hours) + 60 * int(minutes) + float(f"{seconds}.{fraction}")


def _spoken(lines: list[str]) -> list[str]:
    """The lines without markup or sounds. A voice tag is kept, and begins a line."""
    text = _MARKUP.sub(_voice_only, "\n".join(lines)).replace("&gt;", ">").replace("\\N", "\n")
    return [line for each in _SOUND.sub(" ", text).split("\n") if (line := " ".join(each.split()))]


def _voice_only(tag: re.Match[str]) -> str:
    return f"\n{tag[0]}" if _VOICE.match(tag[0]) else "\n" * tag[0].lower().startswith("<br")


def _unrolled(cues: list[_Cue], word_timings: bool) -> list[_Cue]:
    """Rolling captions show each line again above the next. Elsewhere a repeat was spoken."""
    repeats = [
        next((n for n in (4, 3, 2, 1) if len(b.lines) >= n and b.lines[:n] == a.lines[-n:]), 0)
        for a, b in pairwise(cues)
    ]
    rolled = sum(0 < n < len(cue.lines) for n, cue in zip(repeats, cues[1:], strict=True))
    if not word_timings and rolled <= len(cues) / 5:
        return cues
    return [cue._replace(lines=cue.lines[n:]) for n, cue in zip([0, *repeats], cues, strict=False)]


def _speaker(line: str, speakers: set[str]) -> tuple[str | None, str]:
    """Who begins to speak (empty if unnamed, None if no one does), and the words."""
    if voice := _VOICE.match(line):
        return html.unescape(voice[1]).strip(), line[voice.end() :]
    turn = _TURN.match(line)
    if turn and turn["name"] in speakers:
        return turn["name"], line[turn.end() :]
    if turn and turn["change"]:
        return "", line[turn.end("change") :]
    return None, line
