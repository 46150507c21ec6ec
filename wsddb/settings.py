"""The methods that a user can ask for, each with its parameters."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from wsddb import relations
from wsddb.errors import InputError

DEEPEST_SEARCH = 6
LARGEST_SEGMENT = 3000


@dataclass(frozen=True, kw_only=True)
class Method:
    name: ClassVar[str]
    trained: ClassVar[bool] = False  # on SemCor, and so able to give confidences

    targets: Sequence[str] = ()  # only these words, if any are given

    def __post_init__(self) -> None:
        given = [self.targets] if isinstance(self.targets, str) else self.targets
        targets = {"_".join(target.lower().split()) for target in given}
        object.__setattr__(self, "targets", tuple(sorted(targets)))

    def parameters(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    def _check(self, parameter: str, low: int, high: int) -> None:
        value = getattr(self, parameter)
        if value is not None and not low <= value <= high:
            raise InputError(f"{parameter} must be from {low} to {high:,}, not {value}.")


@dataclass(frozen=True, kw_only=True)
class First(Method):
    """WordNet's first sense, the baseline."""

    name = "first"


@dataclass(frozen=True, kw_only=True)
class Graph(Method):
    """Unny and Bhattacharyya's semantic DAG, for nouns."""

    name = "graph"

    depth: int = 3  # links searched from a parent to a child
    relations: Sequence[str] = relations.KINDS
    levels: int | None = None  # the last level of the DAG
    segment: int = 1000  # at most this many nouns make one DAG
    paragraphs: bool = False  # no score crosses a paragraph boundary

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check("depth", 1, DEEPEST_SEARCH)
        self._check("levels", 0, LARGEST_SEGMENT)
        self._check("segment", 2, LARGEST_SEGMENT)
        relations.mask(self.relations)
        object.__setattr__(self, "relations", tuple(self.relations))


@dataclass(frozen=True, kw_only=True)
class Lesk(Method):
    """Pal, Munshi and Saha's simplified Lesk behind a part-of-speech filter."""

    name = "lesk"

    filter: bool = True  # only senses of the tagged part of speech compete
    window: int | None = None  # classic Lesk, over this many words with the target in the middle

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check("window", 3, 21)
        if self.window and self.window % 2 == 0:
            raise InputError("window must be odd, since the target is in its middle.")


@dataclass(frozen=True, kw_only=True)
class Ranker(Method):
    """One learned model over sense frequencies, collocations, glosses and links."""

    name = "ranker"
    trained = True


@dataclass(frozen=True, kw_only=True)
class Neural(Method):
    """The ranker with signals from a pretrained encoder."""

    name = "neural"
    trained = True

    encoder: str | None = None  # a Hub name or a folder; by default the database's own


METHODS: dict[str, type[Method]] = {
    kind.name: kind for kind in (Ranker, Neural, Lesk, Graph, First)
}


def method_named(method: str | Method, **parameters: Any) -> Method:
    if isinstance(method, Method):
        return method
    if method not in METHODS:
        raise InputError(f"There is no method '{method}'. Choose from: {', '.join(METHODS)}.")
    for parameter in parameters:
        takers = [name for name, kind in METHODS.items() if parameter in kind().parameters()]
        if method not in takers:
            raise InputError(
                f"'{parameter}' is a parameter of {' and '.join(takers)}, not of {method}."
            )
    return METHODS[method](**parameters)


def require_confidences(method: str) -> None:
    """A threshold would silently drop every word of a method that has none."""
    if not METHODS[method].trained:
        raise InputError(
            f"{method} gives no confidences to set a threshold on. Use a run of ranker."
        )
