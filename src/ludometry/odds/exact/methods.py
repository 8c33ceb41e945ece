"""Chooses a method by the shape of a problem: the most special one that fits and stays within the budget."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from ludometry.odds.exact import independent
from ludometry.odds.exact.budget import Budget, TooLargeError
from ludometry.odds.exact.fixed import Fixed
from ludometry.odds.exact.general import by_card, by_kind
from ludometry.odds.exact.laws import keep_best, matches, poker, streaks, sums
from ludometry.odds.exact.stops import to_any, to_repeat, to_total
from ludometry.odds.exact.stops.shape import Stop
from ludometry.odds.exact.tally import Endings
from ludometry.odds.problem import Problem

FOR_FIXED_DRAWS = (sums, keep_best, poker, matches, streaks, by_kind)
FOR_STOPS = (to_total, to_repeat, to_any)
_SHARE_OF_A_METHOD = 0.75
"""Of the budget that is left, so that going card by card still has a chance afterwards."""

_Attempt: TypeAlias = Callable[[Budget], Endings | None]


class Counting:
    """`how` collects the sentences of the methods that succeed."""

    def __init__(self, budget: Budget, tolerance: Fraction) -> None:
        self.budget, self.tolerance = budget, tolerance
        self.how: dict[str, None] = {}

    def endings(self, problem: Problem, share_of_tolerance: int = 1) -> Endings:
        budget, reserve, said = self.budget, self.budget.reserve, self.how
        for how, attempt in self._attempts(problem):
            self.how = said | dict.fromkeys(how)
            budget.reserve = budget.left - (budget.left - reserve) * _SHARE_OF_A_METHOD
            try:
                if endings := attempt(budget):
                    return endings
            except TooLargeError:
                continue
            finally:
                budget.reserve = reserve
        self.how = said | dict.fromkeys(by_card.HOW)
        return by_card.solve(problem, budget, self.tolerance / share_of_tolerance)

    def _attempts(self, problem: Problem) -> Iterator[tuple[tuple[str, ...], _Attempt]]:
        if len(problem.steps) > 1:
            solve_part = partial(self.endings, share_of_tolerance=len(problem.steps))
            yield independent.HOW, partial(independent.solve, problem, solve_part=solve_part)
        if fixed := Fixed.of(problem):
            for method in FOR_FIXED_DRAWS:
                if method is not by_kind or not _has_many_alike_values(fixed):
                    yield method.HOW, partial(method.solve, fixed)
        elif stop := Stop.of(problem):
            for method in FOR_STOPS:
                yield method.HOW, partial(method.solve, stop)


def _has_many_alike_values(fixed: Fixed) -> bool:
    """Going card by card treats the faces of a fair die as one, if only their repeats are asked about."""
    hand = fixed.lone_hand("same", "kinds")
    if not hand or len({statistic.values for statistic in fixed.problem.statistics}) > 1:
        return False
    pile = hand.source.pile
    is_quick = hand.size < 25 or all(statistic.measure == "kinds" for statistic in fixed.problem.statistics)
    return hand.source.replaces and len({copies for _, copies in pile}) == 1 and is_quick
