"""Finds all positions of a game in native code, on threads. The graph is the same for any number of them."""

import re
import struct
from array import array
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import inf
from typing import Any

from ludometry.core.errors import InputError
from ludometry.core.progress import task
from ludometry.rules import limits
from ludometry.rules.backends.native import expanding, interning
from ludometry.rules.backends.native.asking import ANSWERED
from ludometry.rules.backends.native.codec import decoded, encoded
from ludometry.rules.backends.native.engine import Engine
from ludometry.rules.backends.native.interning import text_of
from ludometry.rules.backends.native.layout import BROKEN, FINE, TOO_WIDE, WIDEST, Interned
from ludometry.rules.backends.native.runtime import linked
from ludometry.rules.backends.native.sizing import sized_up
from ludometry.rules.backends.native.team import Team, new_relay
from ludometry.rules.backends.python.game import PythonGame
from ludometry.rules.clock import stopwatch, tick
from ludometry.rules.game import END, Ending, Event, Position
from ludometry.rules.graph.arrays import Block, Graph, Label
from ludometry.rules.graph.explorer import OutgrownError, way_to, with_way
from ludometry.rules.routines import Bytes
from ludometry.rules.values import tables
from ludometry.rules.values.bags import bag_of
from ludometry.rules.values.endings import as_told
from ludometry.rules.values.meter import meter

_SECONDS_FOR_ANY_GAME, _SECONDS_FOR_A_STATEMENT = 0.2, 0.0015
"""Optimising saves up to a third, so after so long it would have paid for itself."""
_MOST_MOVES = 2**31 - 1
_WALKED = 1_000_000
_BYTES_OF_A_NODE, _BYTES_OF_A_MOVE = 110, 12
"""With what a solver will need."""


def _interned(table: Interned, text: bytes | bytearray, look: Any = interning.intern) -> int:
    number: int = linked(look)(table, Bytes.of(text + bytes(8)), len(text))
    return number


class NativeExplorer:
    def __init__(self, game: PythonGame, megabytes: int, jobs: int) -> None:
        self.game, self.engine, self._bytes, self._jobs = game, Engine(game.machine), megabytes << 20, jobs
        self.engine.make_move = self._move_in_python
        self._has_labels = bool(game.traits.counted) or game.traits.has_secrets
        self._relay = relay = new_relay(
            min(self._bytes // 64, _MOST_MOVES),
            min(self._bytes // 8, _MOST_MOVES),
            self._bytes,
            has_labels=self._has_labels,
        )
        _interned(relay.positions, self.engine.text(game.state(game.start)))
        _interned(relay.labels, b"")
        _interned(relay.weights, bytes(8))
        self.arrays, self._team, self._seconds = relay.graph, Team(self.engine, relay, jobs), 0.0

    @property
    def found(self) -> int:
        return self._relay.positions.count

    @property
    def directions(self) -> set[tuple[int, bool]]:
        masks = [(each.for_most, False) for each in self._team.workers] + [
            (each.for_least, True) for each in self._team.workers
        ]
        return {
            (player, least)
            for mask, least in masks
            for player in range(mask.bit_length())
            if mask >> player & 1
        }

    def position(self, node: int) -> Position:
        with self.engine.statics.lock, self.game.machine.running():
            return self._position(node)

    def _position(self, node: int) -> Position:
        return self.game.position_of(self.engine.state(text_of(self._relay.positions, node)))

    def node(self, position: Position) -> int | None:
        with self.game.machine.running():
            text = self.engine.text(self.game.state(position))
        return number if (number := _interned(self._relay.positions, text, interning.look_up)) >= 0 else None

    def blocks(self, nodes: Sequence[int]) -> list[Block] | None:
        from ludometry.rules.backends.native.blocks import blocks_of

        engine, table = self.engine, self._relay.positions
        with engine.statics.lock, self.game.machine.running():
            return blocks_of(table, nodes, engine.statics, lambda x: self.game.position_of(engine.state(x)))

    def way_to(self, node: int) -> list[Position]:
        """It is empty where it would take long to find."""
        arrays = self.arrays
        first, targets = arrays.first.view(arrays.nodes + 1), arrays.targets.view(arrays.moves)
        return list(map(self.position, way_to(node, first, targets))) if node < _WALKED else []

    def _move_in_python(self, node: int, number: int) -> bytes:
        move = self.game.move(self.position(node), number)
        state = self.engine.text(self.game.state(move.position))
        label = (
            encoded(_Known(Label(move.gains, move.events)), self.engine.statics)
            if move.gains or move.events
            else b""
        )
        return struct.pack("qq", ANSWERED, len(state)) + state + label

    def run(self, seconds: float = inf, positions: float = inf) -> bool:
        """Whether all has been found within about so many seconds in all, or so many positions."""
        arrays, engine = self.arrays, self.engine
        with ThreadPoolExecutor(self._jobs) as threads, task("Exploring positions") as advance:
            try:
                while (nodes := arrays.nodes) < self.found <= positions and self._seconds < seconds:
                    self._run_shift(threads, int(min(positions, _MOST_MOVES)))
                    advance(arrays.nodes - nodes)
                    self._check_memory()
            except BaseException:
                engine.control.halt = 1
                raise
        self.game.machine.has_floats = engine.has_floats
        return arrays.nodes == self.found

    def _run_shift(self, threads: ThreadPoolExecutor, end: int) -> None:
        elapsed = stopwatch()

        def attend() -> None:
            tick()
            due = _SECONDS_FOR_ANY_GAME + _SECONDS_FOR_A_STATEMENT * self.engine.assembly.size
            if self._seconds + elapsed() > due:
                self.engine.optimise()

        self._team.work(threads, end, attend)  # One draw can have millions of outcomes.
        taken = elapsed()
        if self._relay.status == FINE and self.arrays.nodes < self.found:
            attend()
        self._seconds += taken
        if status := self._relay.status:
            self._fail(status, self.arrays.nodes)

    def _fail(self, status: int, node: int) -> None:
        if status == TOO_WIDE:
            line = self.game.line(self.position(node))
            raise OutgrownError(f"the roll or draw on line {line} has over {WIDEST:,} outcomes")
        if status == BROKEN:
            position = self.position(node)
            try:
                with self.game.machine.running():
                    for number in range(len(self.game.turn(position).options)):
                        self._move_in_python(node, number)
                        tick()
            except InputError as error:
                raise with_way(error, self.way_to(node)) from None
        raise self.outgrown()

    def outgrown(self, reason: str = "") -> OutgrownError:
        sample = [self.position(node) for node in range(self.found - 1, 0, -max(self.found // 2_000, 1))]
        memory = f"this game has over {self.found:,} positions, which need more than {self._bytes >> 20:,} MB"
        return OutgrownError(reason or memory, sample)

    def _check_memory(self) -> None:
        arrays = self.arrays
        texts = sum(
            each.starts[each.count]
            for each in (self._relay.positions, self._relay.labels, self._relay.weights)
        )
        if texts + _BYTES_OF_A_NODE * self.found + _BYTES_OF_A_MOVE * arrays.moves > self._bytes:
            raise self.outgrown()

    def check_size(self) -> None:
        """Give up at once if random games show that the positions will never fit."""
        estimate, _ = sized_up(self.engine, min(_WALKED, self.arrays.moves // 10 + 1))
        text = self._relay.positions.starts[self.found] / self.found
        if estimate * (text + _BYTES_OF_A_NODE) > self._bytes:
            raise self.outgrown(
                f"this game has far too many positions: random games suggest {estimate:.0e} or more"
            )

    def graph(self) -> Graph:
        arrays, nodes = self.arrays, self.arrays.nodes
        with self.game.machine.running():
            labels = [
                Label(),
                *(self._label(text_of(self._relay.labels, n)) for n in range(1, self._relay.labels.count)),
            ]
            weights = [
                self._weights(text_of(self._relay.weights, row)) for row in range(self._relay.weights.count)
            ]
            endings = dict(self._endings())
        return Graph(
            arrays.movers.view(nodes),
            arrays.first.view(nodes + 1),
            arrays.targets.view(arrays.moves),
            arrays.rows.view(nodes),
            weights,
            arrays.label_numbers.view(arrays.moves * self._has_labels),
            labels,
            endings,
            self.game.traits.counted,
            self.position,
            self.node,
            blocks=self.blocks,
        )

    def _endings(self) -> Iterator[tuple[int, Ending]]:
        movers, is_endless = bytes(self.arrays.movers.view(self.arrays.nodes)), self.game.traits.is_endless
        ends = (found.start() for found in re.finditer(bytes([END]), movers))
        for count, node in enumerate(range(len(movers)) if is_endless else ends):
            if (ending := self._checked_ending(node) if is_endless else self._ending(node)) is not None:
                yield node, ending
            if not count % 1024:
                tick()

    def _ending(self, node: int) -> Ending | None:
        """It needs no position, unless there is an error to tell."""
        meter.steps = limits.STEPS.most
        with suppress(Exception):
            _, (_, result) = decoded(text_of(self._relay.positions, node), self.engine.statics)
            return self.game.ending_with(result)
        return self._checked_ending(node)

    def _checked_ending(self, node: int) -> Ending | None:
        try:
            return self.game.ending(self._position(node))
        except InputError as error:
            raise with_way(error, self.way_to(node)) from None

    def _label(self, text: bytes) -> Label:
        if isinstance(log := decoded(text, self.engine.statics), _Known):
            return log.label
        emptied, events, entries = [], [], iter(log)
        for first in entries:
            if isinstance(first, str):
                events.append(Event(first, 0, as_told(next(entries)), next(entries), next(entries)))
            else:
                emptied.append((next(entries), first))
        return Label(self.game.gains(emptied), tuple(events))

    def _weights(self, text: bytes) -> Sequence[int]:
        row = array("q", text)
        if row[0] == expanding.WEIGHTS:
            return tuple(row[1:])
        if row[0] == expanding.OF_DEAL:
            return [ways for _, ways in tables.hands(bag_of(dict(enumerate(row[2:]))), row[1])]
        return tables.weights_of(
            array("d", text)[1] if row[0] == expanding.OF_FLOAT else self.engine.statics.values[row[1]]
        )


class _Known:
    """The label of a move that Python has made."""

    def __init__(self, label: Label) -> None:
        self.label = label

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Known) and repr(self.label) == repr(other.label)

    def __hash__(self) -> int:
        return hash(repr(self.label))
