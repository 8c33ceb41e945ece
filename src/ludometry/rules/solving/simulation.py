"""Plays a game many times, with chance left to a generator. A seed gives the same games on either backend."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from operator import call
from random import Random
from time import perf_counter
from typing import Any, TypeAlias

from ludometry.core.errors import InputError
from ludometry.core.progress import task
from ludometry.core.workers import job_count, spread
from ludometry.rules.backends.python.machine import GOLDEN, Machine, mixed
from ludometry.rules.clock import seconds_left, tick, time_limit
from ludometry.rules.compiler.ir import ENDED
from ludometry.rules.compiler.plan import Plan
from ludometry.rules.game import Column
from ludometry.rules.language.source import PlayError
from ludometry.rules.loading import Variant, machine_for
from ludometry.rules.options import Options
from ludometry.rules.routines import is_available
from ludometry.rules.solving.replanning import replanned
from ludometry.rules.solving.stories import told
from ludometry.rules.values.endings import ending

Outcome: TypeAlias = tuple[tuple[Column, Any], ...]
"""The results of one game."""

USUAL_GAMES = 200_000
USUAL_ROLLS = 40_000_000
"""Long games settle for fewer, once they have taken so many rolls."""
_FEWEST_GAMES, _SECONDS_OF_GRACE = 30, 1
"""Fewer would tell little of their own error, so these may take a little longer than is allowed."""
_USUAL_SECONDS = 15
_SECONDS_IN_PYTHON = 0.03
_SECONDS_IN_A_BROWSER = 3
_SECONDS_FOR_A_STATEMENT = 0.0005
_GAMES_IN_A_JOB = 1_000_000
_YIELDS_IN_ALL, _FEWEST_YIELDS, _MOST_YIELDS = 40_000_000, 10_000, 200_000
_YIELDS_IN_A_BROWSER = 1_000


@dataclass
class Simulated:
    """How often each outcome came. An endless game is looked at once, after about so many `yields`."""

    counts: Counter[Outcome] = field(default_factory=Counter)
    yields: int = 0
    readings: dict[str, str] = field(default_factory=dict)


def simulated(
    variant: Variant, plan: Plan, options: Options, yields: int = 0, *, patience: float = inf
) -> Simulated:
    """No choice may be left open by the plan's seats. It stops when time is up and its games are over.

    If those take more than `patience` seconds in all, it raises `OutOfTimeError`.
    An endless game is looked at in the second half of so many `yields`, or of all that can be afforded.
    """
    seed, plan = Random(options.seed).getrandbits(63), replace(plan, samples=True)
    games = options.games
    if variant.rules.game.is_generator and not yields:
        games = games or _YIELDS_IN_ALL // _FEWEST_YIELDS
        yields = min(max(_YIELDS_IN_ALL // games, _FEWEST_YIELDS), _MOST_YIELDS)
        yields = yields if is_available() else _YIELDS_IN_A_BROWSER
    if not (options.scheduler and games):
        return _played(variant, plan, seed, yields, options.jobs, range(games) if games else None, patience)
    size = min(_GAMES_IN_A_JOB, max(games // 16, 1))
    stretches = (range(first, min(first + size, games)) for first in range(0, games, size))
    jobs = [partial(_played, variant, plan, seed, yields, 1, each) for each in stretches]
    found = Simulated(yields=yields)
    with task("Playing", games) as advance:
        for some in spread(call, jobs, 1, scheduler=options.scheduler):
            found.counts += some.counts
            found.readings |= some.readings
            advance(some.counts.total())
    return found


def _played(
    variant: Variant,
    plan: Plan,
    seed: int,
    yields: int,
    jobs: int | None,
    games: range | None,
    patience: float = inf,
) -> Simulated:
    def attempt(plan: Plan) -> Simulated:
        simulator = Simulator(machine_for(variant.rules, plan), seed, yields)
        seconds = min(
            seconds_left(),
            (_USUAL_SECONDS if is_available() else _SECONDS_IN_A_BROWSER) if games is None else 1e9,
        )
        with simulator.machine.running(), time_limit(None), time_limit(patience):
            simulator.play(games, seconds, job_count(jobs))
        return Simulated(simulator.counts, yields, variant.rules.notations.readings())

    return replanned(variant.rules, plan, attempt)


class Simulator:
    def __init__(self, machine: Machine, seed: int, yields: int = 0) -> None:
        self.machine, self._seed, self._yields = machine, seed, yields
        self.counts: Counter[Outcome] = Counter()
        self._rolls, machine.tick = 0, tick

    def play(self, games: range | None, seconds: float, jobs: int) -> None:
        """The batches depend on nothing but the games, so that a seed repeats its result."""
        began, native, native_rolls = perf_counter(), None, 0
        asked, done = games or range(USUAL_GAMES), 0
        with task("Playing", len(games) if games else None) as advance:
            while done < len(asked) and (games or self._rolls + native_rolls < USUAL_ROLLS):
                taken = perf_counter() - began
                size = max(done // 2, 1)
                if done >= _FEWEST_GAMES or (done and taken > max(seconds, 0) + _SECONDS_OF_GRACE):
                    size = min(size, int(done * (seconds - taken) / taken))
                if size < 1:
                    break
                batch = asked[done : done + size]
                is_slow = taken > _SECONDS_IN_PYTHON * max(1, 10 * done / len(asked))
                if not native and is_available() and (self._yields or is_slow):
                    from ludometry.rules.backends.native.engine import Engine
                    from ludometry.rules.backends.native.simulating import NativeSimulator

                    native, native_since = NativeSimulator(Engine(self.machine), jobs), (perf_counter(), done)
                if not native:
                    for game in batch:
                        self._play_in_python(game)
                else:
                    pace = (perf_counter() - native_since[0]) / max(done - native_since[1], 1)
                    to_come = min(pace * (len(asked) - done), seconds - taken)
                    is_long = to_come > 2 * _SECONDS_FOR_A_STATEMENT * native.engine.assembly.size
                    if is_long and perf_counter() - native_since[0] > _SECONDS_IN_PYTHON / 2:
                        native.engine.optimise()
                    native_rolls = native.play(batch, self._seed, self._yields, self._play_in_python)
                done += len(batch)
                advance(len(batch))
        for result, count in native.results() if native else ():
            self._count(result, count)

    def _play_in_python(self, game: int) -> None:
        self.machine.events = None
        try:
            self._count(self.result_of(game), 1)
        except PlayError as error:
            self.machine.events = []
            with suppress(PlayError):
                self.result_of(game)
            raise error.after(told(self.machine.events)) from None

    def result_of(self, game: int) -> Any:
        machine = self.machine
        machine.seed, machine.rolls = mixed(self._seed + game * GOLDEN & 2**64 - 1), 0
        if self._yields:
            count = self._yields // 2 + machine.sample(self._yields - self._yields // 2)
        state = machine.start()
        for _ in range(count if self._yields else 0):
            if state.frames[0][0] != ENDED:
                self._rolls, machine.rolls = self._rolls + machine.rolls, 0
                state = machine.resume(state, None)
        self._rolls += machine.rolls
        if self._yields and state.frames[0][0] == ENDED:
            raise machine.located(
                InputError("a game that yields must never end; return its result instead"), ()
            )
        return machine.operands(state.frames[0])[0] if self._yields else state.frames[0][1]

    def _count(self, result: Any, count: int) -> None:
        self.counts[outcome_of(self.machine, result)] += count


def outcome_of(machine: Machine, result: Any) -> Outcome:
    rules = machine.rules
    try:
        found = ending(result, names_players=rules.names_players, may_be_empty=rules.is_script)
    except Exception as error:
        raise machine.located(error, (), rules.place_of_result(result)) from None
    return tuple(found.items())
