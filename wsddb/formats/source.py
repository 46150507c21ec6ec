"""What every reader is given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wsddb.formats.decoding import Allowance, decoded, storable
from wsddb.formats.file_options import Reading

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@dataclass(frozen=True)
class Source:
    """A file, or a member of an archive."""

    name: str
    data: bytes
    reading: Reading
    allowance: Allowance = field(default_factory=Allowance)
    # What was left out, by what it is: the place of the first, and how many.
    passed_over: dict[str, tuple[str, int]] = field(default_factory=dict)

    def text(self, *, declared: bool = False) -> str:
        return storable(decoded(self.data, self.reading.encoding, declared=declared))

    def pass_over(self, what: str, place: str) -> None:
        first, count = self.passed_over.get(what, (f"{self.name}, {place}", 0))
        self.passed_over[what] = (first, count + 1)


def lines_of(text: str) -> Iterator[str]:
    """Each line with its end. Unlike `splitlines` and `StringIO`, this makes no second copy."""
    return (line[0] for line in _LINE.finditer(text))
