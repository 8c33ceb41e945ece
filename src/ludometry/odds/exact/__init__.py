"""The exact engine. It picks a method by the shape of the problem."""

from contextlib import suppress
from fractions import Fraction

from ludometry.core.errors import InputError
from ludometry.odds.answer import Odds
from ludometry.odds.exact import by_card, by_kind
from ludometry.odds.exact.budget import WORK, Budget, TooLargeError, cost_of_reducing
from ludometry.odds.exact.simplify import with_totals_joined
from ludometry.odds.exact.tally import Tally
from ludometry.odds.problem import Problem, division_by_zero

TOLERANCE = Fraction(1, 10**12)
"""An open roll is followed until less than this is left."""


def solve(problem: Problem) -> Odds:
    """The exact answer, or `TooLargeError` within seconds."""
    problem = with_totals_joined(problem)
    if by_kind.applies(problem):
        with suppress(TooLargeError):
            return _odds(problem, by_kind.solve(problem, Budget()))
    budget = Budget(WORK / 2 if by_kind.applies(problem) else WORK)
    odds = _odds(problem, by_card.solve(problem, budget, TOLERANCE))
    if odds.unresolved >= TOLERANCE:  # A rare `given` has magnified the rest.
        odds = _odds(
            problem,
            by_card.solve(problem, budget, TOLERANCE**2 * (1 - odds.unresolved) / odds.unresolved / 2),
        )
    return odds


def _odds(problem: Problem, endings: Tally) -> Odds:
    if any(ending.results[0] is None for ending in endings.weights):
        raise division_by_zero()
    unresolved = endings.denominator - sum(endings.weights.values())
    given = endings.where(lambda ending: ending.results[0])
    if not given.weights:
        or_nearly = ", or has a chance below 1e-12" if unresolved else ""
        raise InputError(f"the 'given' cannot happen{or_nearly}")
    weights = given.mapped(lambda ending: ending.results[1:]).weights
    if any(None in values for values in weights):
        raise division_by_zero()
    total = sum(weights.values()) + unresolved
    Budget().spend(len(weights) * cost_of_reducing(total.bit_length()))
    ran_out = sum(weight for ending, weight in given.weights.items() if ending.ran_out)
    return Odds.of(problem, weights, total, ran_out, "exact")
