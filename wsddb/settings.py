"""The methods that a user can ask for, each with its parameters."""

import json
from collections.abc import Sequence
from dataclasses import Field, asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, ClassVar

from wsddb import relations
from wsddb.errors import InputError

DEEPEST_SEARCH = 6
LARGEST_SEGMENT = 3000


def parameter(
    default: Any, help: str, metavar: str = "N", limits: tuple[int, int] | None = None
) -> Any:
    """All that is said of a parameter anywhere. The command line makes its option from this."""
    return field(default=default, metadata={"help": help, "metavar": metavar, "limits": limits})


@dataclass(frozen=True, kw_only=True)
class Method:
    name: ClassVar[str]
    models: ClassVar[tuple[str, ...]] = ("lexicon", "tagger", "usage")  # the stored ones it uses
    part_characters: ClassVar[int] = 400_000  # analysed at once, which bounds the memory
    trained: ClassVar[bool] = False  # on SemCor, and so able to give confidences

    targets: Sequence[str] = ()  # only these words, if any are given

    def __post_init__(self) -> None:
        given = [self.targets] if isinstance(self.targets, str) else self.targets
        targets = {"_".join(target.lower().split()) for target in given}
        object.__setattr__(self, "targets", tuple(sorted(targets)))
        for each in own_parameters(type(self)):
            value, (low, high) = getattr(self, each.name), each.metadata["limits"] or (None, None)
            if low is not None and value is not None and not low <= value <= high:
                raise InputError(f"{each.name} must be from {low} to {high:,}, not {value}.")

    def parameters(self) -> dict[str, Any]:
        return asdict(self)

    def stored_parameters(self) -> str:
        return json.dumps(self.parameters(), sort_keys=True)

    def changed(self, **parameters: Any) -> Method:
        for name in parameters.keys() - self.parameters().keys():
            takers = [each for each, kind in METHODS.items() if name in kind().parameters()]
            owner = f"a parameter of {' and '.join(takers)}, not" if takers else "no parameter"
            raise InputError(f"'{name}' is {owner} of {self.name}.")
        return replace(self, **parameters)


def own_parameters(kind: type[Method]) -> list[Field[Any]]:
    return [each for each in fields(kind) if each.metadata]


@dataclass(frozen=True, kw_only=True)
class Compact(Method):
    """A small encoder that chooses part of speech, phrase, name and sense in one decision."""

    name = "compact"
    part_characters = 100_000
    trained = True

    weights: str | None = parameter(None, "a folder of weights that you trained.", "FOLDER")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.weights is not None:  # a run may be resumed from another folder
            object.__setattr__(self, "weights", str(Path(self.weights).expanduser().absolute()))


@dataclass(frozen=True, kw_only=True)
class First(Method):
    """WordNet's first sense, the baseline."""

    name = "first"


@dataclass(frozen=True, kw_only=True)
class Graph(Method):
    """Unny and Bhattacharyya's semantic DAG, for nouns."""

    name = "graph"

    depth: int = parameter(3, "links searched, 3 by default.", limits=(1, DEEPEST_SEARCH))
    relations: Sequence[str] = parameter(
        relations.KINDS, "only these relation types, such as hypernym,antonym.", "LIST"
    )
    levels: int | None = parameter(
        None, "cut the DAG off after this level.", limits=(0, LARGEST_SEGMENT)
    )
    segment: int = parameter(
        1000, "most nouns in one DAG, 1000 by default.", limits=(2, LARGEST_SEGMENT)
    )
    paragraphs: bool = parameter(False, "no score crosses a paragraph boundary.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.relations, str):
            object.__setattr__(self, "relations", self.relations.replace(",", " ").split())
        relations.mask(self.relations)
        object.__setattr__(self, "relations", tuple(self.relations))


@dataclass(frozen=True, kw_only=True)
class Lesk(Method):
    """Pal, Munshi and Saha's simplified Lesk behind a part-of-speech filter."""

    name = "lesk"
    models = (*Method.models, "glosses")

    filter: bool = parameter(True, "all parts of speech compete.")  # its option is --no-filter
    window: int | None = parameter(
        None, "the classic form, over a window of N words.", limits=(3, 21)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.window and self.window % 2 == 0:
            raise InputError("window must be odd, since the target is in its middle.")


@dataclass(frozen=True, kw_only=True)
class Ranker(Method):
    """One learned model over sense frequencies, collocations, glosses and links."""

    name = "ranker"
    models = (*Method.models, "ranker")
    trained = True


METHODS: dict[str, type[Method]] = {
    kind.name: kind for kind in (Compact, Ranker, Lesk, Graph, First)
}
DEFAULT_METHOD = Compact()


def method_named(method: str | Method, **parameters: Any) -> Method:
    if isinstance(method, Method):
        return method
    if method not in METHODS:
        raise InputError(f"There is no method '{method}'. Choose from: {', '.join(METHODS)}.")
    return METHODS[method]().changed(**parameters)


def stored_method(name: str, parameters: str) -> Method:
    return method_named(name, **json.loads(parameters))


def gives_confidences(method: str) -> bool:
    """A stored run may be by `neural`, which gave them."""
    return method not in METHODS or METHODS[method].trained


def require_confidences(method: str) -> None:
    """A threshold would silently drop every word of a method that has none."""
    if not gives_confidences(method):
        raise InputError(
            f"{method} gives no confidences to set a threshold on. Use a run of compact or ranker."
        )
