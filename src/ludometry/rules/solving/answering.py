"""Picks how a game is answered: solved if it can be, and else simulated or left to bots."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from math import fsum, inf
from time import monotonic
from typing import TYPE_CHECKING

from ludometry.core.budget import TooLargeError
from ludometry.core.errors import InputError
from ludometry.core.progress import note
from ludometry.rules.clock import OutOfTimeError, alarm, time_limit
from ludometry.rules.compiler.effects import CHOICE
from ludometry.rules.compiler.plan import BEST, BOT, RANDOM, Plan
from ludometry.rules.loading import Variant
from ludometry.rules.options import Options
from ludometry.rules.routines import is_available
from ludometry.rules.solving.exploration import GrowthError
from ludometry.rules.solving.routes import solved_game
from ludometry.rules.solving.simulation import Simulated, simulated
from ludometry.rules.solving.solved_game import SolvedGame
from ludometry.rules.values.endings import is_number

if TYPE_CHECKING:
    from ludometry.rules.solving.bots.tournament import Bots

_NO_BOTS = "bots need native code, which only the installed command has"
_SECONDS_OF_BOTS, _SECONDS_OF_LATE_BOTS, _SECONDS_IN_ALL = 45, 20, 55
_SECONDS_TO_EXPLORE = 40
_SECONDS_WITHOUT_CHOICES = 45
_SECONDS_IN_A_HURRY, _SECONDS_OF_HURRIED_GAMES = 8, 4
_SECONDS_FOR_CHOICES_IN_A_HURRY = 20
"""Without native code. It is longer, since no simulation can stand in for the best play."""
_SHARE_FOR_SOLVING = 0.7
_SECONDS_BEFORE_AN_ESTIMATE, _SECONDS_OF_AN_ESTIMATE, _SECONDS_OF_RANDOM_PLAY = 3, 0.3, 0.025
_PATIENCE_FOR_AN_ESTIMATE = 1.5


class HurryError(TooLargeError):
    """There may be an answer for one who is in no hurry."""


@dataclass(frozen=True)
class Answered:
    """It has at least one of the two. With both, the solved game's play was simulated."""

    solved: SolvedGame | None = None
    simulated: Simulated | None = None
    bots: "Bots | None" = None
    """Those who played the simulated games, if any did."""
    was_cut_short: bool = False
    """Whether solving was given up only because of a hurry."""


def leaves_choices(variant: Variant, plan: Plan) -> bool:
    """Whether a solver or a bot may have to choose. A strategy can leave a choice open by returning None."""
    rules = variant.rules
    strategies = [rules.strategies[name] for name in plan.seats if name in rules.strategies]
    is_open = BEST in plan.seats or BOT in plan.seats or any(each.may_return_none for each in strategies)
    return is_open and CHOICE in rules.effects.of(rules.game)


def answered(variant: Variant, plan: Plan, options: Options) -> Answered:
    if options.exact and options.games is not None:
        raise InputError("an answer cannot be both exact and simulated; ask for a check to get both")
    with time_limit(options.time_limit or inf):
        return _by_any_route(variant, plan, options)


def _by_any_route(variant: Variant, plan: Plan, options: Options) -> Answered:
    if leaves_choices(variant, plan):
        return _with_choices(variant, plan, options)
    was_cut_short = False
    try:
        if options.games is None and (solved := _without_choices(variant, plan, options)):
            return Answered(solved)
    except HurryError as error:
        if options.exact:
            raise
        note(f"{error.message}, so it is simulated")
        was_cut_short = True
    with time_limit(_SECONDS_OF_HURRIED_GAMES if options.is_hurried and options.games is None else inf):
        return Answered(simulated=simulated(variant, plan, options), was_cut_short=was_cut_short)


@contextmanager
def _hurrying(is_hurried: bool, seconds: float) -> Iterator[None]:
    try:
        with time_limit(seconds if is_hurried else inf):
            yield
    except OutOfTimeError:
        if not is_hurried:
            raise
        place = "" if is_available() else " in a browser (the installed command is far quicker)"
        raise HurryError(f"solving this game takes over {seconds} seconds{place}") from None


def _solved(variant: Variant, plan: Plan, options: Options, seconds: float) -> SolvedGame:
    """`seconds` is the usual limit on all of it."""
    is_timed = options.time_limit is not None
    if options.exact:
        solved = solved_game(variant.rules, plan, options)
        if solved.method != "exact":
            raise TooLargeError(
                "this game cannot be solved in fractions; without --exact it gets close bounds"
            )
        return solved
    with time_limit(_SHARE_FOR_SOLVING * (options.time_limit or 0) if is_timed else seconds):
        return solved_game(variant.rules, plan, options, inf if is_timed else _SECONDS_TO_EXPLORE)


def _without_choices(variant: Variant, plan: Plan, options: Options) -> SolvedGame | None:
    try:
        with (
            alarm(_SECONDS_BEFORE_AN_ESTIMATE, lambda: _note_an_estimate(variant, plan, options)),
            _hurrying(options.is_hurried, _SECONDS_IN_A_HURRY),
        ):
            return _solved(variant, plan, options, _SECONDS_WITHOUT_CHOICES)
    except TooLargeError as error:
        if options.exact or isinstance(error, HurryError):
            raise
        note(f"{error.message}, so it is simulated")
        return None


def _by_bots(
    variant: Variant, plan: Plan, options: Options, seconds: float, against: SolvedGame | None = None
) -> Answered:
    from ludometry.rules.solving.bots.answering import played_against, played_by_bots

    seconds = options.time_limit or seconds
    if against:
        bots = played_against(against, variant, plan, options, seconds)
    else:
        bots = played_by_bots(variant, plan, options, seconds)
    return Answered(simulated=Simulated(bots.seen.outcomes), bots=bots if bots.own else None)


def _with_choices(variant: Variant, plan: Plan, options: Options) -> Answered:
    if BOT in plan.seats:
        if options.exact:
            raise InputError("the games of bots are simulated, so their answer cannot be exact")
        if not is_available():
            raise InputError(_NO_BOTS)
        if options.is_hurried:
            raise HurryError("bots have to learn this game first")
        if BEST not in plan.seats:
            return _by_bots(variant, plan, options, _SECONDS_OF_BOTS)
    began = monotonic()
    try:
        seats = tuple(BEST if each == BOT else each for each in plan.seats)
        with (
            alarm(_SECONDS_BEFORE_AN_ESTIMATE, lambda: _note_the_wait(variant, options)),
            _hurrying(options.is_hurried and not is_available(), _SECONDS_FOR_CHOICES_IN_A_HURRY),
        ):
            solved = _solved(
                variant, replace(plan, seats=seats[:1] if len(set(seats)) == 1 else seats), options, inf
            )
    except TooLargeError as error:
        if options.exact or isinstance(error, HurryError):
            raise
        if not is_available():
            advice = "give it a limit" if isinstance(error, GrowthError) else "make it smaller"
            raise TooLargeError(f"{error.message}; {advice}, or use --play random; {_NO_BOTS}") from None
        if options.is_hurried:
            raise HurryError(f"{error.message}, but bots can learn to play it") from None
        note(f"{error.message}, so bots play it")
        seconds: float = _SECONDS_OF_LATE_BOTS if isinstance(error, OutOfTimeError) else _SECONDS_OF_BOTS
        if options.seed is None:
            seconds = min(seconds, max(_SECONDS_IN_ALL - (monotonic() - began), _SECONDS_OF_LATE_BOTS))
    else:
        if any(plan.seats[player % len(plan.seats)] == BOT for player in solved.choosers):
            return _by_bots(variant, plan, options, _SECONDS_OF_BOTS, solved)
        return _of_solved(solved, options)
    return _by_bots(variant, plan, options, seconds)


def _of_solved(solved: SolvedGame, options: Options) -> Answered:
    if options.games is None:
        return Answered(solved)
    from ludometry.rules.solving.replaying import walked

    return Answered(solved, Simulated(walked(solved.played, options.games, options.seed)))


def _estimate(variant: Variant, plan: Plan, options: Options, seconds: float, kind: str) -> str:
    """What so many seconds of simulation tell of the goal, if anything."""
    quick = replace(options, scheduler=None, jobs=1, games=None)
    with suppress(InputError), time_limit(seconds):
        counts = simulated(variant, plan, quick, patience=_PATIENCE_FOR_AN_ESTIMATE).counts
        goals = [(outcome[0][1], count) for outcome, count in counts.items() if outcome]
        if goals and all(is_number(value) and abs(value) < 1e300 for value, _ in goals):
            mean = fsum(value * count for value, count in goals) / (games := sum(count for _, count in goals))
            return f"; meanwhile, {games:,} {kind} give about {mean:.3g}"
    return ""


def _note_an_estimate(variant: Variant, plan: Plan, options: Options) -> None:
    note(f"still solving{_estimate(variant, plan, options, _SECONDS_OF_AN_ESTIMATE, 'simulated games')}")


def _note_the_wait(variant: Variant, options: Options) -> None:
    """No game can be played well before the best play is known, so the estimate is of random play."""
    plan, kind = Plan((RANDOM,)), "simulated games of random play"
    is_open = not (options.time_limit or options.exact or options.is_hurried)
    advice = "; with --time-limit SECONDS, bots play a game that is not solved by then" * is_open
    note(f"still solving{_estimate(variant, plan, options, _SECONDS_OF_RANDOM_PLAY, kind)}{advice}")
