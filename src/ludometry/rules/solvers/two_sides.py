"""Solves a game of one player, or of two whose payoffs have a constant sum, with nothing hidden.

A small game is solved in fractions. A large one is solved in floats first. Their bounds rule out most
options, so that fractions are then needed only where the best play may go.
"""

from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial

from ludometry.core.budget import TooLargeError
from ludometry.odds.model.distribution import Number
from ludometry.rules.game import CHANCE, Worth
from ludometry.rules.graph.arrays import Payoff
from ludometry.rules.routines import is_available
from ludometry.rules.solvers import bounded, induction, stalling
from ludometry.rules.solvers.best_response import Guess, gain, unit_of
from ludometry.rules.solvers.bounded import BoundedValues
from ludometry.rules.solvers.denominators import denominator_of
from ludometry.rules.solvers.induction import ExactValues, best_options, budget_for, exact_values
from ludometry.rules.solvers.moves import is_large
from ludometry.rules.solvers.ordering import Ordering
from ludometry.rules.solvers.play import PositionalPlay
from ludometry.rules.solvers.solved import Problem, Solved
from ludometry.rules.solvers.stalling import Stalling
from ludometry.rules.solvers.subgraphs import first_options, reachable, restricted
from ludometry.rules.solvers.valuation import largest

_HOW_WITHOUT_CHANCE = "The best play is found by backward induction, in whole numbers."
_HOW_PRUNED = "Bounds in floats rule out the options that are surely worse."
_MOST_BITS_OF_A_GUESS = 1_000


def applies(problem: Problem) -> bool:
    players = len(problem.payoffs)
    return not problem.has_secrets and (players == 1 or (players == 2 and problem.sum_of_payoffs is not None))


def solve(problem: Problem) -> Solved:
    game = _TwoSides(problem)
    if not (is_large(problem.graph) and is_available()):
        with suppress(TooLargeError):
            return game.in_fractions()
        return game.in_floats()[0]
    if whole := game.in_whole_numbers():
        return whole
    try:
        in_floats, bounds, taken = game.in_floats()
    except TooLargeError as error:
        with suppress(TooLargeError):
            return game.in_fractions()
        raise error from None
    with suppress(TooLargeError):
        refinement = _Refinement(game, bounds, taken)
        return refinement.solved(in_floats) if refinement.must_end else game.in_fractions((bounds, taken))
    return in_floats


def _exact(number: Number | float) -> Number:
    return Fraction(number) if isinstance(number, float) else number


class _TwoSides:
    """Player 0 wants `payoff` high. Player 1 gets the rest of the `total`, and so wants it low."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.graph, self.ordering = problem, problem.graph, Ordering(problem.graph)
        ends, gains = problem.payoffs[0]
        self.payoff = Payoff({end: _exact(x) for end, x in ends.items()}, gains and list(map(_exact, gains)))
        self.total = _exact(problem.sum_of_payoffs or 0) if len(problem.payoffs) > 1 else 0

    def in_fractions(self, in_floats: tuple[BoundedValues, bytearray] | None = None) -> Solved:
        """The bounds and moves that floats have found give it a start."""
        megabytes, budget = self.problem.megabytes, budget_for(self.graph)
        solve_ending = partial(exact_values, budget=budget, megabytes=megabytes)
        if self.ordering.stalls:
            budget.spend(len(self.graph.targets))
            game = Stalling(self.ordering, self.payoff, self.total, solve_ending, megabytes)
            values, taken = game.best_play(in_floats[1] if in_floats else None)
        else:
            values = solve_ending(self.ordering, self.payoff)
            taken = first_options(self.graph, values.marks(self.graph))
        guess = self._guess(in_floats[0]) if in_floats else self._guess_from_fractions(values)
        play = PositionalPlay(self.graph, taken, partial(self.exact_worths, values))
        return self._solved(values.value(0), play, self.how_in_fractions, guess)

    def _guess_from_fractions(self, values: ExactValues) -> Guess:
        unit, guesses = unit_of(self.problem), array("d")
        for above, below in values.values:
            is_ordinary = above.bit_length() - (below * unit).bit_length() < _MOST_BITS_OF_A_GUESS
            guesses.append(above / (below * unit) if is_ordinary else 1e300 if above > 0 else -1e300)
        return Guess(guesses)

    def in_floats(self) -> tuple[Solved, BoundedValues, bytearray]:
        values, taken = self._bounded(self.payoff, self.total)
        bounded.check_width(*values.bounds(0))
        play = PositionalPlay(self.graph, taken, partial(self.worths, values.middle))
        how = [bounded.HOW, *[bounded.HOW_IN_LOOPS] * self.ordering.has_loops]
        solved = self._solved(values.middle(0), play, how, self._guess(values))
        return replace(solved, method="bounded", bounds=values.bounds(0)), values, taken

    def in_whole_numbers(self) -> Solved | None:
        """Without chance, floats round nothing as long as all sums are whole and not too long."""
        ends, gains = self.payoff
        if min(self.graph.chances.floats, default=1) < 1:
            return None
        scale = denominator_of([*ends.values(), *(gains or ()), self.total])
        if largest(self.payoff) * scale * (len(self.graph) if gains else 1) >= 2**51:
            return None
        scaled = Payoff({end: x * scale for end, x in ends.items()}, gains and [x * scale for x in gains])
        values, taken = self._bounded(scaled, self.total * scale)
        if len(set(values.bounds(0))) > 1:
            return None

        def value(node: int) -> Fraction:
            return Fraction(values.middle(node)) / scale

        play = PositionalPlay(self.graph, taken, partial(self.worths, value))
        return self._solved(value(0), play, [_HOW_WITHOUT_CHANCE], self._guess(values, scale))

    def _bounded(self, payoff: Payoff, total: Number) -> tuple[BoundedValues, bytearray]:
        graph, megabytes = self.graph, self.problem.megabytes
        if not self.ordering.stalls:
            values = BoundedValues(self.ordering, payoff, megabytes)
            return values, first_options(graph, values.marks(graph))
        game = Stalling(self.ordering, payoff, total, partial(BoundedValues, megabytes=megabytes), megabytes)
        values, taken = game.best_play()
        # So far the bounds hold only for the choices that were fixed. Each must hold against any reply.
        for side in (0, 1):
            values.widen(side, self.ordering.of_alike(restricted(graph, game.fixed(taken, [side]))))
        return values, taken

    def _guess(self, values: BoundedValues, scale: int = 1) -> Guess:
        return Guess(values.both_bounds, 2, 1 / (scale * unit_of(self.problem)))

    @property
    def how_in_fractions(self) -> list[str]:
        return [induction.HOW, *[induction.HOW_IN_LOOPS] * self.ordering.has_loops]

    def for_mover(self, node: int, worths: Sequence[Worth]) -> Sequence[Worth]:
        return [self.total - worth for worth in worths] if self.graph.movers[node] else worths

    def exact_worths(self, values: ExactValues, node: int) -> Sequence[Worth]:
        return self.for_mover(node, [Fraction(*worth) for worth in values.worths(self.graph, node)])

    def worths(self, value: Callable[[int], Worth], node: int) -> Sequence[Worth]:
        graph, gains = self.graph, self.payoff.gains
        moves = ((graph.targets[x], gains[graph.label_numbers[x]] if gains else 0) for x in graph.moves(node))
        return self.for_mover(node, [value(target) + gained for target, gained in moves])

    def values(self, value: Worth) -> list[Worth]:
        return [value, self.total - value][: len(self.problem.payoffs)]

    def _solved(self, value: Worth, play: PositionalPlay, how: list[str], guess: Guess) -> Solved:
        opposite = guess._replace(factor=-guess.factor, shift=float(self.total / unit_of(self.problem)))
        how = [*how, *[stalling.HOW] * bool(self.ordering.stalls)]
        found = gain(self.problem, play, [guess, opposite]) if self.problem.tells_gain else None
        return Solved("exact", self.values(value), play, play.played, how, gain=found)


class _Refinement:
    """Fractions for a game that floats have solved: at once where play may go, and elsewhere on request."""

    def __init__(self, game: _TwoSides, bounds: BoundedValues, taken: bytearray) -> None:
        self._game, self._graph, self._bounds, self._taken = game, game.graph, bounds, taken
        self._budget = budget_for(self._graph)
        self._budget.spend(
            len(self._graph.targets) * (0.2 if game.ordering.count < len(self._graph) else 0.01)
        )
        self._candidates = bounds.marks(self._graph)
        self._part = reachable(self._graph, self._candidates)
        self._ordering = Ordering(self._part.graph)
        self.must_end = not (game.ordering.stalls and self._ordering.stalls)
        """Whether no play that floats leave open can stall. Only then is the game `solved` by that part."""

    def solved(self, in_floats: Solved) -> Solved:
        game, (graph, originals, _) = self._game, self._part
        payoff = game.payoff._replace(ends=self._part.renumbered(game.payoff.ends))
        values = exact_values(self._ordering, payoff, self._budget, game.problem.megabytes)
        best, first = first_options(graph, values.marks(graph)), graph.first
        # Unless they had to lead play out of loops, floats took the first of the options that are left.
        if game.ordering.stalls or best != first_options(graph, bytearray([1]) * len(best)):
            for node, mover in enumerate(graph.movers):
                if mover < CHANCE and first[node + 1] - first[node] > 1:
                    self._take(originals[node], best.index(1, first[node]) - first[node])
        play = PositionalPlay(self._graph, self._taken, self._worths, settle=self._settle)
        how = [_HOW_PRUNED, *game.how_in_fractions, *[stalling.HOW] * bool(game.ordering.stalls)]
        return Solved("exact", game.values(values.value(0)), play, play.played, how, gain=in_floats.gain)

    def _options(self, node: int) -> list[int]:
        return [move for move in self._graph.moves(node) if self._candidates[move]]

    def _take(self, node: int, candidate: int) -> None:
        for number, move in enumerate(self._options(node)):
            self._taken[move] = number == candidate

    @cached_property
    def _everywhere(self) -> ExactValues | None:
        ordering = Ordering(restricted(self._graph, self._candidates))
        with suppress(TooLargeError):
            if not ordering.stalls:
                return exact_values(
                    ordering, self._game.payoff, budget_for(self._graph), self._game.problem.megabytes
                )
        return None

    def _settle(self, node: int) -> None:
        if self._part.number(node) is None and len(self._options(node)) > 1 and (values := self._everywhere):
            self._take(node, best_options(values.worths(values.graph, node), self._graph.movers[node])[0])

    def _worths(self, node: int) -> Sequence[Worth]:
        if values := self._everywhere:
            return self._game.exact_worths(values, node)
        return self._game.worths(self._bounds.middle, node)
