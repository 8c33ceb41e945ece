"""Solves a game with subgames in native code. Only its stages are stored. Python tells their shapes."""

import struct
from array import array
from collections.abc import Mapping, Sequence
from functools import partial
from math import inf, nextafter
from typing import Any

from ludometry.rules.backends.native import backing_up, interning, searching
from ludometry.rules.backends.native.asking import ANSWERED
from ludometry.rules.backends.native.codec import decoded
from ludometry.rules.backends.native.engine import Engine
from ludometry.rules.backends.native.interning import interned, text_of
from ludometry.rules.backends.native.layout import BROKEN, BUFFER, FINE, MOST_LOGGED, OUT_OF_ROOM, Interned
from ludometry.rules.backends.native.runtime import linked
from ludometry.rules.backends.native.searching import STACK, WIDEST, Searcher, Shape, Stages
from ludometry.rules.backends.native.sizing import sized_up
from ludometry.rules.backends.python.game import PythonGame
from ludometry.rules.backends.python.machine import State
from ludometry.rules.backends.python.subgames import Subgame
from ludometry.rules.compiler.plan import ReplanError
from ludometry.rules.game import CHANCE, END, Column, Ending, Position
from ludometry.rules.graph.arrays import Chances, Graph, Label
from ludometry.rules.graph.explorer import OutgrownError, with_way
from ludometry.rules.language.source import PlayError
from ludometry.rules.routines import Bytes, Floats, Int32s, Words, address, watched
from ludometry.rules.values.numbers import NUMBERS
from ludometry.rules.values.tables import Table

_ROUNDING = 2.0**-52
"""Twice the most that one rounding costs, which also covers what roundings do to each other."""
_LARGEST, _UNDERFLOW = 1e150, 1e-300
_BYTES_OF_A_STAGE, _BYTES_OF_A_MOVE, _BYTES_OF_A_SHAPE = 100, 16, 4_000
_MOST_MOVES = 2**31 - 1
_MOVES_TO_SIZE_UP = 150_000
_DOUBT = 2
"""How many times too high an estimate of the stages may be."""

_Node = tuple[int, Sequence[int], Sequence[int]]
"""Of a shape: its kind, its successors, and their weights."""


def unfit() -> ReplanError:
    return ReplanError(has_subgames=False, may_have_subgames=False)


def _shape(exits: int, nodes: Sequence[_Node], *, is_subgame: bool) -> Shape:
    first, targets, chances = array("q", [0] * (exits + 1)), array("i"), array("d")
    roundings = [0] * exits
    for kind, successors, weights in nodes:
        targets.extend(successors)
        total = sum(weights)
        chances.extend([weight / total for weight in weights] or [0] * len(successors))
        first.append(len(targets))
        own = len(successors) + 1 if kind == searching.BY_CHANCE else 0
        roundings.append(own + max(roundings[each] for each in successors))
    return Shape.new(
        exits=exits,
        nodes=exits + len(nodes),
        is_subgame=is_subgame,
        roundings=roundings[-1],
        kinds=Bytes.of(bytes(exits) + bytes(kind for kind, _, _ in nodes)),
        first=Words.of(first),
        targets=Int32s.of(targets),
        chances=Floats.of(chances),
    )


def _kind(mover: int, is_for_least: bool) -> int:
    return (
        searching.BY_CHANCE
        if mover == CHANCE
        else searching.FOR_LEAST
        if is_for_least
        else searching.FOR_MOST
    )


def _shape_of_subgame(subgame: Subgame) -> Shape:
    graph, exits, nodes = subgame.graph, len(subgame.exits), []
    for node in subgame.order[exits:]:
        kind = _kind(graph.movers[node], subgame.game.turn(graph.position(node)).least)
        successors = [subgame.places[each] for each in graph.successors(node)]
        nodes.append((kind, successors, graph.weights[graph.rows[node]]))
    return _shape(exits, nodes, is_subgame=True)


class StageSolver:
    """`game` stops at the call of each subgame. Values are those of the game's first result, in floats."""

    def __init__(
        self, game: PythonGame, subgames: Mapping[Table, Subgame], megabytes: int, jobs: int
    ) -> None:
        self.game, self._subgames, self._bytes = game, subgames, megabytes << 20
        self.goal = self._any_goal()
        self.endings: dict[int, Ending] = {}
        self.labels: dict[int, Label] = {}
        self._directions: set[tuple[int, bool]] = set()
        self._signs: set[bool] = set()
        self._shapes: dict[Any, Shape] = {}
        self._failure: BaseException | None = None
        self._room_for_shapes = self._bytes // 8
        self.engine = Engine(game.machine)
        self.engine.make_move = self._answer
        self.engine.optimise()
        # A quarter of the memory is for the stages, and most of the rest for the moves of the best play.
        most, moves = (
            self._bytes // 8 // _BYTES_OF_A_STAGE,
            min(self._bytes // 2 // _BYTES_OF_A_MOVE, _MOST_MOVES),
        )
        self._stages = Stages.new(
            most_moves=moves,
            positions=interned(most, self._bytes // 8),
            values=Floats.new(most),
            roundings=Words.new(most),
            labels=interned(most, self._bytes // 8),
            gains=Floats.new(most),
            is_label_known=Bytes.new(most),
            first=Words.new(most),
            count=Int32s.new(most),
            targets=Int32s.new(moves),
            label_numbers=Int32s.new(moves),
            chances=Floats.new(moves),
            outlines=interned(most, self._bytes // 16),
            listing_of=Words.new(most),
            listed=Int32s.new(self._bytes // 32),
            most_listed=self._bytes // 32,
        )
        self._look_up(game.state(game.start), interning.intern)
        self._searchers = [self._searcher(thread, most) for thread in range(jobs)]

    def _any_goal(self) -> Column:
        """That of a game in which the first option or outcome always comes. All must have the same."""
        game, position, met = self.game, self.game.start, set[Position]()
        while (ending := game.ending(position)) is None:
            if position in met or len(met) > searching.DEEPEST:
                raise unfit()
            met.add(position)
            position = game.move(position, 0).position
        goal = next(iter(ending), None)
        if goal is None or goal.player is not None:
            raise unfit()
        return goal

    def _searcher(self, thread: int, most: int) -> Searcher:
        return Searcher.new(
            context=self.engine.context(thread),
            stages=self._stages,
            seed=thread << 32,
            is_open=Bytes.new(most),
            options=Int32s.new(STACK),
            arrivals=Int32s.new(STACK),
            arrival_keys=interned(WIDEST, BUFFER),
            ways=Int32s.new(2 * WIDEST),
            shape_keys=interned(WIDEST, BUFFER),
            shapes=Words.new(WIDEST),
            taken=Words.new(WIDEST),
            earlier_log=Words.new(MOST_LOGGED + 8),
            worths=Floats.new(WIDEST),
            values=Floats.new(WIDEST),
            best=Int32s.new(WIDEST),
            flows=Floats.new(WIDEST),
        )

    def __len__(self) -> int:
        return self._stages.positions.count

    @property
    def directions(self) -> set[tuple[int, bool]]:
        """Each player who chooses, with whether that is for the least."""
        masks = [entry for x in self._searchers for entry in ((x.for_most, False), (x.for_least, True))]
        return self._directions | {(at, least) for mask, least in masks for at in range(2) if mask >> at & 1}

    def state(self, stage: int) -> State:
        return self.engine.state(text_of(self._stages.positions, stage))

    def position(self, stage: int) -> Position:
        with self.engine.statics.lock, self.game.machine.running():
            return self.game.position_of(self.state(stage))

    def _look_up(self, state: State, look: Any = interning.look_up) -> int:
        text = self.engine.text(state)
        number: int = linked(look)(self._stages.positions, Bytes.of(text + bytes(8)), len(text))
        return number

    def stage_of(self, state: State) -> int | None:
        return number if (number := self._look_up(state)) >= 0 else None

    def subgame_at(self, position: Position) -> Subgame | None:
        source = self.game.source(position)
        return self._subgames.get(source) if isinstance(source, Table) else None

    def _answer(self, subject: int, number: int) -> bytes:
        try:
            answer = (self._shape_address, self._value_end, self._value_label)[subject](number)
        except BaseException as error:
            self._failure = self._failure or error
            raise
        return struct.pack("qq", ANSWERED, answer)

    def _shape_address(self, stage: int) -> int:
        position = self.position(stage)
        if (exits := self.game.width(position)) >= WIDEST:
            raise unfit()
        turn, subgame = self.game.turn(position), self.subgame_at(position)
        key = self.game.source(position) if subgame else (_kind(turn.mover, turn.least), exits, *turn.weights)
        if key not in self._shapes:
            self._room_for_shapes -= _BYTES_OF_A_SHAPE + 3 * _BYTES_OF_A_MOVE * exits
            if self._room_for_shapes < 0:
                raise unfit()
            self._shapes[key] = (
                _shape_of_subgame(subgame)
                if subgame
                else _shape(
                    exits, [(_kind(turn.mover, turn.least), range(exits), turn.weights)], is_subgame=False
                )
            )
        self._directions |= subgame.directions if subgame else {(turn.mover, turn.least)} - {(CHANCE, False)}
        return address(self._shapes[key])

    def _float(self, number: Any) -> float:
        if type(number) not in (*NUMBERS, bool) or not abs(number) < _LARGEST:
            raise unfit()
        self._signs |= {number > 0} if number else set()
        return float(number)

    def _value_end(self, stage: int) -> int:
        ending = self.game.ending(self.position(stage))
        if not ending or next(iter(ending)) != self.goal:
            raise unfit()
        self.endings[stage], self._stages.values[stage] = ending, self._float(ending[self.goal])
        self._stages.roundings[stage] = 1
        return 1

    def _value_label(self, number: int) -> int:
        log = decoded(text_of(self._stages.labels, number), self.engine.statics)
        gains = self.game.gains(list(zip(log[1::2], log[::2], strict=True)))
        if any(type(each) not in NUMBERS for each in gains):
            raise unfit()
        self.labels[number], self._stages.gains[number] = Label(gains), self.gain_of(gains)
        self._stages.is_label_known[number] = 1
        return 1

    def gain_of(self, gains: Sequence[Any]) -> float:
        """What a move with these gains adds to the goal."""
        return self._float(dict(zip(self.game.traits.counted, gains, strict=False)).get(self.goal, 0))

    def run(self) -> None:
        """Raises `ReplanError` if the game turns out unfit, as with a loop among its stages."""
        control = self.engine.control
        estimate, seen = sized_up(self.engine, _MOVES_TO_SIZE_UP, counts_choices=False)
        if estimate > _DOUBT * self._stages.positions.most:
            raise self._outgrown(f"random games suggest that this game has {estimate:.0e} turns", seen)

        def search(searcher: Searcher) -> int:
            status: int = linked(backing_up.solve)(searcher, 0, 0)
            control.halt = 1
            return status

        statuses = watched("Solving turns", control, [partial(search, each) for each in self._searchers])
        control.halt, self.game.machine.has_floats = 0, self.engine.has_floats
        if self._failure:
            raise self._failure
        if FINE in statuses:
            self._searchers.insert(0, self._searchers.pop(statuses.index(FINE)))  # The others were cut off.
            return
        if OUT_OF_ROOM in statuses:
            raise self._outgrown(f"this game has over {len(self):,} turns", self._stages.positions)
        if BROKEN in statuses:
            self._play_in_python(self._searchers[statuses.index(BROKEN)].stage)
        raise unfit()

    def _outgrown(self, size: str, seen: Interned) -> OutgrownError:
        texts = (text_of(seen, each) for each in range(seen.count - 1, 0, -max(seen.count // 2_000, 1)))
        with self.game.machine.running():
            sample = [self.game.position_of(self.engine.state(each)) for each in texts]
        return OutgrownError(f"{size}, which need more than {self._bytes >> 20:,} MB", sample)

    def _play_in_python(self, stage: int) -> None:
        """Raises what went wrong with the moves of a stage."""
        game, position = self.game, self.position(stage)
        try:
            for number in range(game.width(position)):
                later = game.move(position, number).position
                for option in range(game.width(later) if game.turn(later).mover < CHANCE else 0):
                    game.move(later, option)
        except PlayError as error:
            raise with_way(error, ()) from None

    def value(self, stage: int) -> float:
        return self._stages.values[stage]

    def values_within(self, stage: int) -> list[float]:
        """Those of the nodes of a stage's subgame, in its order. They are worked out again."""
        searcher, subgame = self._searchers[0], self.subgame_at(self.position(stage))
        status = linked(backing_up.solve)(searcher, stage, 0)
        assert subgame
        assert status == FINE
        return list(searcher.values.view(len(subgame.order)))

    def bounds(self) -> tuple[float, float]:
        """Each rounding costs a share of the largest number met, or of the value if nothing can cancel."""
        value, largest = self.value(0), max(each.largest for each in self._searchers)
        cost = _ROUNDING * (largest if len(self._signs) > 1 else abs(value))
        error = self._stages.roundings[0] * (cost + _UNDERFLOW * WIDEST * max(largest, 1))
        return nextafter(value - error, -inf), nextafter(value + error, inf)

    def played(self) -> Graph:
        """The stages under the best play. It has no weights, and its chances have met many roundings."""
        moves, found, nodes = self._stages.moves, Int32s.new(len(self)), Int32s.new(len(self))
        made = Stages.new(
            first=Words.new(len(self) + 1),
            targets=Int32s.new(moves),
            label_numbers=Int32s.new(moves),
            chances=Floats.new(moves),
        )
        size = linked(backing_up.gather)(self._stages, made, found, nodes)
        endings = {nodes[stage]: ending for stage, ending in sorted(self.endings.items()) if nodes[stage]}
        movers = bytearray([CHANCE]) * size
        for node in endings:
            movers[node] = END
        return Graph(
            movers,
            made.first.view(size + 1),
            made.targets.view(made.moves),
            array("i", range(size)),
            (),
            made.label_numbers.view(made.moves),
            [self.labels[number] for number in range(len(self.labels))],
            endings,
            self.game.traits.counted,
            lambda node: self.position(found[node]),
            known_chances=Chances(made.first.view(size), made.chances.view(made.moves)),
        )
