"""The threads that explore a game, and how many of them are worth running."""

import ctypes
import sys
from array import array
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from time import monotonic, process_time

from ludometry.rules.backends.native import expanding
from ludometry.rules.backends.native.engine import Engine
from ludometry.rules.backends.native.expanding import Worker
from ludometry.rules.backends.native.interning import interned
from ludometry.rules.backends.native.layout import BUFFER, WIDEST
from ludometry.rules.backends.native.runtime import linked
from ludometry.rules.backends.native.stretches import (
    MOST_MOVES,
    MOST_NODES,
    MOVES_WORTH_SHARING,
    STRETCHES,
    WORDS_OF_A_WISH,
    Arrays,
    Relay,
    Stretch,
)
from ludometry.rules.routines import Bytes, Int32s, Words, address

_SHORTEST_SHIFT, _LONGEST_SHIFT = 0.002, 0.025
_SECONDS_BETWEEN_LOOKS = 0.1
_SHIFTS_BEFORE_ANOTHER_TRY = 8
_IDLE_CORES_ALLOWED = 0.4


def _arrays(nodes: int, moves: int) -> dict[str, object]:
    return {
        "movers": Bytes.new(nodes + 1),
        "first": Words.new(nodes + 2),
        "rows": Int32s.new(nodes + 1),
        "targets": Int32s.new(moves),
        "label_numbers": Int32s.new(moves),
    }


def new_relay(nodes: int, moves: int, text: int, *, has_labels: bool) -> Relay:
    """One with room for so much, whose first position is yet to be interned."""
    if sys.platform == "win32":
        give_way = ctypes.windll.kernel32.SwitchToThread
    else:
        give_way = ctypes.CDLL(None).sched_yield
    return Relay.new(
        graph=Arrays.new(**_arrays(nodes, moves)),
        most_moves=moves,
        has_labels=has_labels,
        positions=interned(nodes, text),
        labels=interned(nodes, text),
        weights=interned(nodes, text),
        give_way=ctypes.cast(give_way, ctypes.c_void_p).value,
        found=1,
    )


class Team:
    """Threads wait for each other's turns, so more of them than the machine has free cores only slow it."""

    def __init__(self, engine: Engine, relay: Relay, jobs: int) -> None:
        self._engine, self._relay, self._jobs = engine, relay, jobs
        self.workers: list[Worker] = []
        self._stretches: list[Stretch] = []
        self._size, self._shifts_at_this_size, self._seconds = jobs, 0, _SHORTEST_SHIFT

    def _new_worker(self) -> Worker:
        own = [
            Stretch.new(
                **_arrays(MOST_NODES, MOST_MOVES),
                wishes=Words.new(WORDS_OF_A_WISH * (2 * MOST_MOVES + MOST_NODES)),
                text=Bytes.new(BUFFER),
                row_words=Words.new(WIDEST + MOST_MOVES),
            )
            for _ in range(STRETCHES)
        ]
        self._stretches += own
        return Worker.new(
            context=self._engine.context(len(self.workers)),
            relay=self._relay,
            thread=len(self.workers),
            stretches=Words.of(array("q", map(address, own))),
            pace=1,
            taken=Words.new(expanding.MOST_KINDS),
            earlier=Words.new(3 * expanding.FEW),
            merged=interned(WIDEST, self._relay.positions.text_room),
        )

    def work(self, threads: ThreadPoolExecutor, end: int, meanwhile: Callable[[], None]) -> None:
        """Explore for a short while, and up to a node at most. `meanwhile` is called if that takes long."""
        relay, graph = self._relay, self._relay.graph
        moves_waiting = (relay.found - graph.nodes) * (graph.moves + 1) // (graph.nodes + 1)
        relay.end, relay.threads = end, max(min(self._size, moves_waiting // MOVES_WORTH_SHARING), 1)
        while len(self.workers) < relay.threads:
            self.workers.append(self._new_worker())
        began, used = monotonic(), process_time()
        running = [threads.submit(linked(expanding.explore), each) for each in self.workers[: relay.threads]]
        wait(running, self._seconds)
        relay.end = 0
        while wait(running, _SECONDS_BETWEEN_LOOKS).not_done:
            meanwhile()
        if self._seconds == _LONGEST_SHIFT:
            self._resize((process_time() - used) / (monotonic() - began))
        self._seconds = min(2 * self._seconds, _LONGEST_SHIFT)

    def _resize(self, cores_used: float) -> None:
        self._shifts_at_this_size += 1
        if cores_used + _IDLE_CORES_ALLOWED < self._relay.threads:
            self._size, self._shifts_at_this_size = max(int(cores_used + _IDLE_CORES_ALLOWED), 1), 0
        elif self._shifts_at_this_size >= _SHIFTS_BEFORE_ANOTHER_TRY:
            self._size, self._shifts_at_this_size = min(2 * self._size, self._jobs), 0
