"""A game's positions and moves, in arrays that Python and routines both read."""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from ludometry.odds.model.distribution import Number
from ludometry.rules.game import Column, Ending, Event, Position


class Label(NamedTuple):
    """What a move gains for each counted result, and what happens during it."""

    gains: tuple[Number, ...] = ()
    events: tuple[Event, ...] = ()


class Payoff(NamedTuple):
    """One number that games are scored by: what each end is worth, and what a move with each label gains."""

    ends: Mapping[int, Number]
    gains: Sequence[Number] | None = None

    def negated(self) -> "Payoff":
        gains = None if self.gains is None else [-gain for gain in self.gains]
        return Payoff({end: -value for end, value in self.ends.items()}, gains)


class Chances(NamedTuple):
    """The rows of weights as floats, each within one rounding of the truth. Row r begins at `starts[r]`."""

    starts: Sequence[int]
    floats: Sequence[float]


@dataclass(frozen=True)
class Block:
    """Nodes whose positions differ only in whole numbers.

    `pattern` is such a position with a mark for each number, and `columns` has each mark's values, as arrays.
    """

    FIRST_MARK: ClassVar[int] = 1 << 40

    nodes: Any
    pattern: Position
    columns: Mapping[int, Any]


@dataclass(frozen=True)
class Graph:
    """Nodes are numbered from the start, which is 0. Each array is an `array` or a writable memoryview.

    The moves of a node are `first[node]` up to `first[node + 1]`, in the order of its options or outcomes.
    """

    movers: Sequence[int]
    """For each node, in 8 bits: a player, `CHANCE` or `END`."""
    first: Sequence[int]
    """In 64 bits."""
    targets: Sequence[int]
    """For each move, in 32 bits: the node that it leads to."""
    rows: Sequence[int]
    """For each node of chance, in 32 bits: which of the `weights` its moves have."""
    weights: Sequence[Sequence[int]]
    label_numbers: Sequence[int]
    """For each move, in 32 bits: which of the `labels` it has. Empty if the game has no gains or events."""
    labels: Sequence[Label]
    endings: Mapping[int, Ending]
    counted: tuple[Column, ...] = ()
    position: Callable[[int], Position] = field(default=int, repr=False)
    node: Callable[[Position], int | None] = field(default=lambda _: None, repr=False)
    known_chances: Chances | None = field(default=None, repr=False)
    blocks: Callable[[Sequence[int]], list[Block] | None] = field(default=lambda _: None, repr=False)
    """Some nodes in blocks, if their positions allow."""

    def __len__(self) -> int:
        return len(self.movers)

    def moves(self, node: int) -> range:
        return range(self.first[node], self.first[node + 1])

    def successors(self, node: int) -> Sequence[int]:
        return self.targets[self.first[node] : self.first[node + 1]]

    def label(self, move: int) -> Label:
        return self.labels[self.label_numbers[move]] if self.label_numbers else Label()

    @cached_property
    def chances(self) -> Chances:
        if self.known_chances:
            return self.known_chances
        starts, floats = array("q"), array("d")
        for row in self.weights:
            starts.append(len(floats))
            total = sum(row)
            floats.extend(weight / total for weight in row)
        return Chances(starts, floats)

    def gains(self, column: Column) -> list[Number] | None:
        """What each label adds to a result, if counters add to it at all."""
        if column not in self.counted:
            return None
        place = self.counted.index(column)
        gains = [label.gains[place] if label.gains else 0 for label in self.labels]
        return gains if any(gains) else None


class GraphBuilder:
    """Makes a graph node by node, in the order of their numbers."""

    def __init__(self) -> None:
        self.movers, self.first = array("B"), array("q", [0])
        self.targets, self.rows, self.label_numbers = array("i"), array("i"), array("i")
        self.endings: dict[int, Ending] = {}
        self._rows: dict[tuple[int, ...], int] = {(): 0}
        self._labels: dict[Label, int] = {Label(): 0}

    def add(
        self, mover: int, targets: Iterable[int], weights: Sequence[int] = (), labels: Sequence[Label] = ()
    ) -> None:
        """The next node. Either all moves of a graph have labels, or none has."""
        self.movers.append(mover)
        self.targets.extend(targets)
        self.first.append(len(self.targets))
        self.rows.append(self._rows.setdefault(tuple(weights), len(self._rows)))
        if labels:
            known = self._labels
            self.label_numbers.extend([known.setdefault(label, len(known)) for label in labels])

    def graph(self, counted: tuple[Column, ...] = ()) -> Graph:
        weights, labels = list(self._rows), list(self._labels)
        return Graph(
            self.movers,
            self.first,
            self.targets,
            self.rows,
            weights,
            self.label_numbers,
            labels,
            self.endings,
            counted,
        )
