"""Part of the semantic DAG, drawn like the paper's figures: roots on top, a row for each level."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from wsddb.methods.protocol import Arc, Node
from wsddb.reports.templates import template

_COLUMN, _ROW, _MARGIN = 190, 140, 70


def dag_picture(arcs: Sequence[Arc], names: Mapping[int, str], chosen: int | None) -> str:
    nodes = list(dict.fromkeys(node for arc in arcs for node in (arc.child, arc.parent)))
    levels: dict[int, list[Node]] = defaultdict(list)
    for node in nodes:
        levels[node.level].append(node)
    width = _COLUMN * max(map(len, levels.values()))
    place: dict[Node, tuple[float, float]] = {}
    for level in sorted(levels, reverse=True):
        # A parent goes above the middle of its children, which keeps most arcs from crossing.
        def middle(node: Node) -> float:
            below = [place[arc.child][0] for arc in arcs if arc.parent == node]
            return sum(below) / len(below) if below else 0

        row = sorted(levels[level], key=middle)
        for column, node in enumerate(row):
            place[node] = (_MARGIN + width * (column + 0.5) / len(row), _MARGIN + level * _ROW)
    return template("dag.svg").render(
        arcs=arcs,
        place=place,
        names=names,
        chosen=[node for node in levels[max(levels)] if node.sense == chosen],
        levels={level: _MARGIN + level * _ROW for level in levels},
        width=max(width + _MARGIN + 10, 620),
        height=_MARGIN + max(levels) * _ROW + 70,
    )
