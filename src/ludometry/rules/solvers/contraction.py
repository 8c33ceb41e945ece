"""Shrinks a graph of chance for work in floats that goes over it many times.

Under a fixed play each choice is a node with one move. Leading past those lets many outcomes of a roll join.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ludometry.rules.graph.arrays import Chances, Graph
from ludometry.rules.routines import Bytes, Floats, Int32s, Words, routine
from ludometry.rules.solvers.denominators import denominator_of
from ludometry.rules.solvers.moves import Moves, run, zeros

_LONGEST_CHAIN = 64


class _Contraction(Moves):
    """`numbers` has each node's new number plus one, and `last_move` the latest new move that leads to it."""

    numbers: Int32s
    originals: Int32s
    last_move: Words
    new_movers: Bytes
    new_first: Words
    new_rows: Int32s
    new_targets: Int32s
    new_labels: Int32s
    new_chances: Floats


@routine
def _contract(work: _Contraction) -> int:
    """Gives the number of nodes that are left. A chain is followed as long as it has one label at most."""
    work.numbers[0], count, node, made = 1, 1, 0, 0
    while node < count:
        old = work.originals[node]
        offset = work.row_starts[work.rows[old]] - work.first[old]
        for move in range(work.first[old], work.first[old + 1]):
            target, label = work.targets[move], work.label_numbers[move]
            for _ in range(_LONGEST_CHAIN):
                only = work.first[target]
                if work.first[target + 1] != only + 1 or (label and work.label_numbers[only]):
                    break
                target, label = work.targets[only], label + work.label_numbers[only]
            if not work.numbers[target]:
                work.numbers[target], work.originals[count], work.last_move[count] = count + 1, target, -1
                count += 1
            target = work.numbers[target] - 1
            same = work.last_move[target]
            if same < work.new_first[node] or work.new_labels[same] != label:
                work.last_move[target] = same = made
                work.new_targets[made], work.new_labels[made] = target, label
                made += 1
            work.new_chances[same] += work.chances[move + offset]
        work.new_movers[node], work.new_rows[node], work.new_first[node + 1] = work.movers[old], node, made
        node += 1
    return count


class _Weights(Sequence[Sequence[int]]):
    """Each row of chances in whole numbers, for a loop that is left too slowly for floats."""

    def __init__(self, chances: Chances) -> None:
        self._starts, self._floats = chances

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, row: Any) -> Any:
        chances = list(map(Fraction, self._floats[self._starts[row] : self._starts[row + 1]]))
        scale = denominator_of(chances)
        return [int(each * scale) for each in chances]


def contracted(graph: Graph) -> tuple[Graph, dict[int, int]]:
    """A graph with labels and the same distributions, but rounded chances; and each end's new number."""
    nodes, moves = len(graph) + 1, len(graph.targets)
    sizes = dict.fromkeys(("new_targets", "new_labels", "new_chances"), moves)
    own = _Contraction.fields.keys() - Moves.fields.keys()
    made = {name: zeros(_Contraction.fields[name], sizes.get(name, nodes)) for name in own}
    count = run(_contract, _Contraction.with_chances(graph, **made))
    ends = {end: made["numbers"][end] - 1 for end in graph.endings}
    first = made["new_first"][: count + 1]
    chances = Chances(first, made["new_chances"])
    smaller = replace(
        graph,
        movers=made["new_movers"][:count],
        first=first,
        targets=made["new_targets"][: first[count]],
        rows=made["new_rows"][:count],
        weights=_Weights(chances),
        label_numbers=made["new_labels"][: first[count]],
        endings={ends[end]: ending for end, ending in graph.endings.items()},
        known_chances=chances,
    )
    return smaller, ends
