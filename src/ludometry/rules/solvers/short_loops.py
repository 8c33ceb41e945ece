"""Takes the short loops out of a graph, so that its fractions can have one denominator.

Such a loop has one head, which every lap passes. The moves back to it lead to a new node instead, which
stands for all further laps at once. That keeps the value of each node and the chance of each end.
"""

from array import array
from collections.abc import Sequence
from dataclasses import replace
from math import gcd, prod

from ludometry.rules.clock import tick
from ludometry.rules.game import CHANCE
from ludometry.rules.graph.arrays import Graph
from ludometry.rules.solvers.moves import is_very_large
from ludometry.rules.solvers.ordering import Ordering

_LONGEST = 64
_MOST_NODES, _MOST_NODES_IF_VERY_LARGE = 400_000, 20_000

_Lap = dict[tuple[int, int], int]
"""The weight of each target and label."""


def without_short_loops(ordering: Ordering) -> Ordering:
    """That of a graph with new nodes and moves at its end; or the same, if some loop would be left."""
    graph, starts = ordering.graph, ordering.starts
    most_nodes = _MOST_NODES_IF_VERY_LARGE if is_very_large(graph) else _MOST_NODES
    if not 0 < len(graph) - ordering.count <= most_nodes:
        return ordering
    loops = [ordering.component(x) for x in range(ordering.count) if starts[x + 1] - starts[x] > 1]
    if max(map(len, loops)) > _LONGEST:
        return ordering
    movers, first = array("B", graph.movers), array("q", graph.first[: len(graph) + 1])
    rows, moves = array("i", graph.rows[: len(graph)]), first[-1]
    targets, labels = array("i", graph.targets[:moves]), array("i", graph.label_numbers[:moves])
    new_rows: dict[tuple[int, ...], int] = {}
    for loop in loops:
        tick()
        if not (lap := _lap(graph, loop, again := len(movers))):
            return ordering
        for node in loop:
            for move in graph.moves(node):
                targets[move] = again if targets[move] == loop[-1] else targets[move]
        movers.append(CHANCE)
        targets.extend(target for target, _ in lap)
        labels.extend(label for _, label in lap if graph.label_numbers)
        first.append(len(targets))
        common = gcd(*lap.values())
        row = tuple(weight // common for weight in lap.values())
        rows.append(len(graph.weights) + new_rows.setdefault(row, len(new_rows)))
    longer = replace(graph, movers=movers, first=first, targets=targets, rows=rows, label_numbers=labels)
    return Ordering(replace(longer, weights=[*graph.weights, *new_rows], known_chances=None))


def _lap(graph: Graph, loop: Sequence[int], again: int) -> _Lap | None:
    """One lap from the loop's last node, as a single roll. What is gained on the way leads to `again`.

    None if the loop has a choice or an inner loop, or is never left.
    """
    rows = {x: graph.weights[graph.rows[x]] if graph.movers[x] == CHANCE else (1,) for x in loop}
    flows, head, lap = dict.fromkeys(loop, 0), loop[-1], _Lap()
    flows[head] = prod(map(sum, rows.values()))
    for node in reversed(loop):
        if len(moves := graph.moves(node)) != len(rows[node]):
            return None
        share = flows.pop(node) // sum(rows[node])
        for move, weight in zip(moves, rows[node], strict=True):
            target, label = graph.targets[move], graph.label_numbers[move] if graph.label_numbers else 0
            if target in flows:
                flows[target] += share * weight
            elif target in rows and target != head:
                return None
            if label or target not in rows:
                key = again if target in rows else target, label
                lap[key] = lap.get(key, 0) + share * weight
    return lap if any(target != again for target, _ in lap) else None
