"""Explores a game. Python begins, since most games are small, and native code takes over the others."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ludometry.core.budget import TooLargeError
from ludometry.core.progress import task
from ludometry.core.workers import job_count
from ludometry.rules import limits
from ludometry.rules.backends.python.game import WORK_OF_A_MOVE, PythonGame
from ludometry.rules.backends.python.summaries import Summaries
from ludometry.rules.compiler.effects import CHOICE
from ludometry.rules.compiler.lazy_pools import with_lazy_pools
from ludometry.rules.compiler.linker import has_order_to_forget, has_subgames
from ludometry.rules.compiler.plan import BEST, Plan, ReplanError
from ludometry.rules.compiler.rules import Rules
from ludometry.rules.compiler.usage import Usage
from ludometry.rules.game import Position
from ludometry.rules.graph.arrays import Graph
from ludometry.rules.graph.explorer import Explorer, OutgrownError
from ludometry.rules.graph.growth import Growth, growth, passes_a_limit
from ludometry.rules.language.source import PlayError
from ludometry.rules.language.trees import walk
from ludometry.rules.loading import game_for
from ludometry.rules.options import Options
from ludometry.rules.routines import is_available, is_loaded
from ludometry.rules.solving.banking import grows_without_end, option_worth_following
from ludometry.rules.solving.stories import events_along, spreads, told

WORK_IN_PYTHON = 5_000
_MOST_LOOKS, _FEW_WAITING = 24, 500
_LOOKS_WITH_A_POT = 5
"""It may well grow without end, and then `banking` makes the game small."""
_MOVES_OF_A_LONG_WAY = 100
"""A limit that is passed only after so many is no fault of the rules: a simulated game may never see it."""
_WORK_TO_SEE_GROWTH = 30_000
POSITIONS_OF_A_LARGE_GAME = 300_000
_WORK_BETWEEN_REPORTS = 100_000
_WORK_FOR_A_MEGABYTE = 15_000
_SECONDS_BEFORE_SIZING_UP = 0.7
_VARIABLES_NAMED = 3


@dataclass(frozen=True)
class Explored:
    """`directions` has each player who chooses, with whether that is for the least."""

    game: PythonGame
    summaries: Summaries
    graph: Graph
    directions: set[tuple[int, bool]]


class GrowthError(TooLargeError):
    """A game has no end of positions."""


@contextmanager
def collector_at_rest() -> Iterator[None]:
    """It would only scan the growing graph."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def explored(rules: Rules, plan: Plan, options: Options) -> Explored:
    """Raises `TooLargeError`, `PlayError`, or `ReplanError` if a short cut of the plan turns out wrong."""
    game, summaries = game_for(rules, plan)
    with game.machine.running(), collector_at_rest():
        try:
            explorer = _finished(game, options)
            return Explored(game, summaries, explorer.graph(), explorer.directions)
        except OutgrownError as error:
            raise with_causes(error, game) from None
        except PlayError as error:
            if passes_a_limit(error) and len(error.way) > _MOVES_OF_A_LONG_WAY:
                raise _growth_error(game, Growth(_laps_of(game, error.way))) from None
            raise _with_story(error, game) if plan.is_plain and error.is_in_a_move else error from None


def _finished(game: PythonGame, options: Options) -> Any:
    explorer = Explorer(game)
    try:
        if _is_small(explorer):
            return explorer
    except TooLargeError:
        _try_lazy_pools(game)
        raise
    _try_lazy_pools(game)
    _try_lifting_counters(game)
    if banking := _banking(explorer):
        return _in_python(banking, options)
    # Only Python checks that no choice is made while a random() is still needed.
    if not is_available() or (game.machine.has_uniform and game.traits.has_choices):
        _check_growth(explorer)
        return _in_python(explorer, options)
    from ludometry.rules.backends.native.exploring import NativeExplorer

    native = NativeExplorer(game, options.memory, job_count(options.jobs))
    if replan := _plan_if_large(game, options):
        native.run(positions=POSITIONS_OF_A_LARGE_GAME)
        if native.found > POSITIONS_OF_A_LARGE_GAME:
            raise replan
    if not native.run(_SECONDS_BEFORE_SIZING_UP):
        native.check_size()
        _check_growth(explorer)
        if not native.run(10 * _SECONDS_BEFORE_SIZING_UP):
            native.check_size()
            native.run()
    return native


def _is_small(explorer: Explorer) -> bool:
    """Whether Python finds it all before native code would have started. The graph is the same either way."""
    assert isinstance(explorer.game, PythonGame)
    looks = 1 if is_loaded() else _LOOKS_WITH_A_POT if explorer.game.machine.program.pots else _MOST_LOOKS
    widest = 4 * WORK_IN_PYTHON // WORK_OF_A_MOVE
    for look in range(1, looks + 1):
        if explorer.run(look * WORK_IN_PYTHON, widest, (looks - look) * WORK_IN_PYTHON):
            return True
        if len(explorer.positions) - len(explorer.built.movers) > _FEW_WAITING:
            break
    return False


def _plan_if_large(game: PythonGame, options: Options) -> ReplanError | None:
    """A short cut that a smaller game does without, so that its best play is told just as it was written."""
    plan = game.machine.plan
    may_forget = game.traits.has_choices and plan.seats == (BEST,) and not plan.forgets_order
    if may_forget and has_order_to_forget(game.machine.rules, plan):
        return ReplanError(forgets_order=True)
    return ReplanError(has_subgames=True) if _may_be_staged(game, options) else None


def _may_be_staged(game: PythonGame, options: Options) -> bool:
    plan, traits = game.machine.plan, game.traits
    if options.exact or not plan.may_have_subgames or plan.seats != (BEST,) or traits.has_secrets:
        return False
    return not (traits.names_players or traits.is_endless) and has_subgames(game.machine.rules, plan)


def _in_python(explorer: Explorer, options: Options) -> Explorer:
    game = explorer.game
    with task("Exploring positions") as advance:
        while not explorer.run(game.work + _WORK_BETWEEN_REPORTS):
            advance(1)
            if game.work > options.memory * _WORK_FOR_A_MEGABYTE:
                count = len(explorer.positions)
                reason = f"this game has over {count:,} positions, which need more than {options.memory:,} MB"
                raise OutgrownError(reason, explorer.positions[:: max(count // 2_000, 1)])
    return explorer


def _try_lazy_pools(game: PythonGame) -> None:
    plan, functions = game.machine.plan, [each.node for each in game.machine.rules.module.definitions()]
    if plan.has_lazy_pools or plan.is_plain or game.traits.has_choices or game.traits.has_secrets:
        return
    if any(len(walk(with_lazy_pools(each))) != len(walk(each)) for each in functions):
        raise ReplanError(has_lazy_pools=True) from None


def _try_lifting_counters(game: PythonGame) -> None:
    plan, rules = game.machine.plan, game.machine.rules
    if plan.has_lifted_counters or plan.is_plain or not plan.may_lift_counters:
        return
    if CHOICE not in rules.effects.of(rules.game) and not game.traits.is_endless and Usage(rules).counters:
        raise ReplanError(has_lifted_counters=True)


def _look_further(explorer: Explorer) -> bool:
    return explorer.run(_WORK_TO_SEE_GROWTH, _WORK_TO_SEE_GROWTH // WORK_OF_A_MOVE)


def _banking(explorer: Explorer) -> Explorer | None:
    game = explorer.game
    assert isinstance(game, PythonGame)
    if not game.machine.program.pots:
        return None
    _look_further(explorer)
    if len(explorer.directions) != 1 or game.traits.has_secrets:
        return None
    ((_, is_for_least),) = explorer.directions
    pots = sorted(game.machine.program.pots, key=lambda each: each.line)
    growing = [each for each in pots if grows_without_end(explorer, game, each)]
    option = (
        option_worth_following(game, growing[0], -1 if is_for_least else 1) if len(growing) == 1 else None
    )
    return option and Explorer(game, followed=option)


def _check_growth(explorer: Explorer) -> None:
    game = explorer.game
    assert isinstance(game, PythonGame)
    if not _look_further(explorer) and (found := growth(explorer, limits.GROWTH.most)):
        raise _growth_error(game, found)


def _growth_error(game: PythonGame, found: Growth) -> GrowthError:
    return GrowthError(f"{_what_grows(game, found)} without end, so the positions do too")


def _what_grows(game: PythonGame, found: Growth) -> str:
    for name, line, count in spreads(game, found.positions):
        if count == len(found.positions):
            return f"line {line}: {name} grows"
    is_nesting = (
        len({len(game.state(each).frames) for each in found.positions}) > 1 or len(set(found.positions)) == 1
    )
    return f"line {game.line(found.positions[0])}: {'the calls nest' if is_nesting else 'a value grows'}"


def _laps_of(game: PythonGame, way: Sequence[Position]) -> list[Position]:
    return [each for each in way if game.place(each) == game.place(way[-1])][-3:]


def _with_story(error: PlayError, game: PythonGame) -> PlayError:
    return error.after(
        told(events_along(game, error.way)) if error.way else "the way to it is too long to find"
    )


def with_causes(error: OutgrownError, game: PythonGame) -> TooLargeError:
    taken = spreads(game, error.sample)[:_VARIABLES_NAMED]
    listed = ", ".join(f"{name} (line {line}, at least {count:,} values)" for name, line, count in taken)
    return TooLargeError(f"{error.message}; they are made by {listed}" if taken else error.message)
