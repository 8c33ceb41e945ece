"""Turns an explored game into what a solver takes: who plays, and what each of them wants."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ludometry.core.errors import InputError
from ludometry.core.workers import job_count
from ludometry.rules.game import CHANCE, Column, Ending
from ludometry.rules.graph.arrays import Graph, Payoff
from ludometry.rules.options import Options
from ludometry.rules.solvers.solved import Problem
from ludometry.rules.solving.exploration import Explored
from ludometry.rules.values.endings import is_number
from ludometry.rules.values.numbers import kind_of


def columns_of(endings: Iterable[Ending], *, may_differ: bool) -> list[Column]:
    """The results of a game, the goal first. Only in a script may some games lack some of them."""
    shapes = list(dict.fromkeys(map(tuple, endings)))
    for shape in () if may_differ else shapes:
        if set(shape) != set(shapes[0]) or shape[0] != shapes[0][0]:
            told = [_listed(each) for each in (shapes[0], shape)]
            raise InputError(
                f"every return must give the same results, but one gives {told[0]} and one {told[1]}"
            )
    if not any(shapes):
        raise InputError("no game has a result; return a number, a truth, a word or a tuple")
    return list(dict.fromkeys(column for shape in sorted(shapes, key=len, reverse=True) for column in shape))


def _listed(columns: Sequence[Column]) -> str:
    players = f" for {count} players" if (count := len({each.player for each in columns} - {None})) else ""
    return (
        ", ".join(dict.fromkeys(each.name for each in columns if each.name)) or "one without a name"
    ) + players


def goals_of(columns: Sequence[Column]) -> list[Column]:
    """What each player aims at. Two players may share one."""
    return [each for each in columns if each.name == columns[0].name]


def signs_of(directions: set[tuple[int, bool]], goals: Sequence[Column], *, names_players: bool) -> list[int]:
    """For each player, 1 if they want their goal high, and -1 if low."""
    choosers = {player for player, _ in directions}
    if len(choosers) < len(directions):
        raise InputError(
            "a player chooses with least in one place and without it in another; each has one direction"
        )
    is_shared = goals[0].player is None
    if max(choosers, default=0) >= (2 if is_shared else len(goals)):
        advice = "return a number for each, as in `return wins(scores)`"
        raise InputError(f"player {max(choosers)} chooses, but has no result of their own; {advice}")
    if not is_shared:
        return [-1 if (player, True) in directions else 1 for player in range(len(goals))]
    if names_players and any(least for _, least in directions) and choosers != {0}:
        raise InputError("least does not go with one shared number, which player 1 wants low anyway")
    return [1, -1] if 1 in choosers else [-1 if (0, True) in directions else 1]


def _payoff(graph: Graph, goal: Column, sign: int) -> Payoff:
    ends = {end: ending.get(goal) for end, ending in graph.endings.items()}
    for value in ends.values():
        if not is_number(value):
            advice = 'return that first, as in {"won": won, "how": how}'
            raise InputError(
                f"choose needs a number or a truth to aim at, and the result is {kind_of(value)}; {advice}"
            )
    payoff = Payoff({end: value + 0 for end, value in ends.items()}, graph.gains(goal))  # type: ignore[operator]
    return payoff if sign > 0 else payoff.negated()


def _constant_sum(payoffs: Sequence[Payoff]) -> Any:
    sums = {sum(each.ends[end] for each in payoffs) for end in payoffs[0].ends}
    gains = zip(*(each.gains for each in payoffs if each.gains), strict=True)
    return sums.pop() if len(sums) == 1 and not any(map(sum, gains)) else None


def problem_of(
    explored: Explored, graph: Graph, goals: Sequence[Column], signs: Sequence[int], options: Options
) -> tuple[Problem, list[int]]:
    """Also gives which player each of the problem's is. One who chooses alone becomes its player 0."""
    has_secrets, choosers = explored.game.traits.has_secrets, {player for player, _ in explored.directions}
    players = list(choosers) if len(choosers) == 1 and not has_secrets else list(range(len(signs)))
    payoffs = [_payoff(graph, goals[min(player, len(goals) - 1)], signs[player]) for player in players]
    if players[0]:
        renumbering = bytes(mover if mover >= CHANCE else 0 for mover in range(256))
        graph = replace(graph, movers=bytearray(graph.movers).translate(renumbering))
    total = _constant_sum(payoffs) if len(payoffs) > 1 else None
    jobs, tells_gain = job_count(options.jobs), has_secrets or explored.game.traits.names_players
    return Problem(graph, payoffs, total, has_secrets, options.memory, jobs, tells_gain), players
