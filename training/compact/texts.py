"""A text to train on, with whatever is known of its words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from wsddb.documents import Token

_WORDS_TOGETHER = 1200  # as long as SemCor's passages, which the teacher was fitted on


@dataclass(frozen=True)
class Text:
    text: str
    labels: Sequence[Token] = ()  # in order; a word without one is not known
    phrases: str = ""  # the parts of speech in which a phrase that has no label is not meant
    particles: Sequence[tuple[int, int]] | None = None  # where each verb and its particle start
    coarse: bool = False  # labelled through a map, which knows only some of a word's senses
    taught: bool = True  # the teacher reads it


def pieces_of(lines: Iterable[str], gap: str = " ") -> Iterator[Text]:
    """Running text in stretches that can be shuffled."""
    kept: list[str] = []
    words = 0
    for line in lines:
        kept.append(" ".join(line.split()))
        words += kept[-1].count(" ") + 1
        if words >= _WORDS_TOGETHER:
            yield Text(gap.join(kept))
            kept, words = [], 0
    if any(kept):
        yield Text(gap.join(kept))
