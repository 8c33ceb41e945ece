"""Finds all positions of a game, nearest first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf

from ludometry.core.budget import TooLargeError
from ludometry.core.errors import InputError
from ludometry.rules.clock import tick
from ludometry.rules.game import CHANCE, END, Game, Position
from ludometry.rules.graph.arrays import Graph, GraphBuilder, Label

_WORK_BETWEEN_TICKS = 10_000


class OutgrownError(TooLargeError):
    """A game has too many positions. `sample` has some of them."""

    def __init__(self, message: str, sample: Sequence[Position] = ()) -> None:
        super().__init__(message)
        self.sample = sample


def with_way(error: InputError, way: Sequence[Position]) -> InputError:
    """The error of a move, with the positions from the start to where that was made."""
    vars(error).update(is_in_a_move=True, way=way)
    return error


def parents_of(first: Sequence[int], targets: Sequence[int], count: int) -> list[int]:
    """For so many nodes of a graph that was explored nearest first, the node from which each was found."""
    parents = [0]
    for source in range(len(first) - 1):
        if len(parents) >= count:
            break
        for move in range(first[source], first[source + 1]):
            if targets[move] == len(parents):
                parents.append(source)
    return parents


def way_to(node: int, first: Sequence[int], targets: Sequence[int]) -> list[int]:
    """The nodes of a shortest way from the start."""
    way, parents = [node], parents_of(first, targets, node + 1)
    while way[-1]:
        way.append(parents[way[-1]])
    return way[::-1]


class Explorer:
    """`followed` may give the one option of a position that needs following, as it is surely the best."""

    def __init__(
        self,
        game: Game,
        *,
        has_endings: bool = True,
        followed: Callable[[Position], int | None] | None = None,
    ) -> None:
        self.game, self._has_endings, self._followed = game, has_endings, followed
        self.positions, self._nodes = [game.start], {game.start: 0}
        self.directions: set[tuple[int, bool]] = set()
        """Each player who chooses, with whether that is for the least."""
        self.built = GraphBuilder()
        self._has_labels = has_endings and (bool(game.traits.counted) or game.traits.has_secrets)

    def run(self, work: float, widest: float = inf, slack: float = 0) -> bool:
        """Whether all is found before the game has done so much work in all, or has a wider position.

        It finishes each position that it begins; but given a `widest`, only within `slack` more work.
        """
        built, game, last_tick = self.built, self.game, self.game.work
        while (node := len(built.movers)) < len(self.positions):
            if game.work > work or game.width(self.positions[node]) > widest:
                return False
            if game.work > last_tick + _WORK_BETWEEN_TICKS:
                last_tick = game.work
                tick()
            try:
                if not self._expand(node, work + slack if widest < inf else inf):
                    return False
            except InputError as error:
                raise with_way(error, self.way_to(node)) from None
        return True

    def way_to(self, node: int) -> list[Position]:
        return [self.positions[each] for each in way_to(node, self.built.first, self.built.targets)]

    def _expand(self, node: int, work: float) -> bool:
        game, position = self.game, self.positions[node]
        turn = game.turn(position)
        if self._has_endings and (ending := game.ending(position)) is not None:
            self.built.endings[node] = ending
        only = self._followed(position) if self._followed and turn.mover < CHANCE else None
        moves, nodes = [], self._nodes
        for number in range(len(turn.options)) if only is None else [only]:
            if game.work > work:
                return False
            moves.append(game.move(position, number))
        for reached, _, _ in moves:
            if reached not in nodes:
                nodes[reached] = len(nodes)
                self.positions.append(reached)
        if turn.mover not in (CHANCE, END):
            self.directions.add((turn.mover, turn.least))
        weights = turn.weights
        if turn.mover == CHANCE and len(joined := dict.fromkeys(moves, 0)) < len(moves):
            for move, weight in zip(moves, weights, strict=True):
                joined[move] += weight
            moves, weights = list(joined), list(joined.values())
        labels = [Label(gains, events) for _, gains, events in moves] if self._has_labels else ()
        self.built.add(turn.mover, [nodes[each.position] for each in moves], weights, labels)
        return True

    def graph(self) -> Graph:
        graph = self.built.graph(self.game.traits.counted)
        return replace(graph, position=self.positions.__getitem__, node=self._nodes.get)
