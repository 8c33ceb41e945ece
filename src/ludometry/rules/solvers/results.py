"""The means and distributions of all results of a game that has only chance."""

from array import array
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from ludometry.core.budget import TooLargeError
from ludometry.odds.chains.ratios import summed
from ludometry.odds.model.distribution import Number
from ludometry.rules.game import Column, Worth
from ludometry.rules.graph.arrays import Graph, Payoff
from ludometry.rules.routines import Floats, Int32s, is_available, routine
from ludometry.rules.solvers import bounded, long_run
from ludometry.rules.solvers.bounded import BoundedValues, as_float, check_width, enclosed
from ludometry.rules.solvers.contraction import contracted
from ludometry.rules.solvers.denominators import denominator_of
from ludometry.rules.solvers.exact_results import ExactResults
from ludometry.rules.solvers.flows import MOST_OUTCOMES, law_of_shares, law_with_gains, visits_in_floats
from ludometry.rules.solvers.moves import Moves, is_large, run, zeros
from ludometry.rules.solvers.ordering import Ordering
from ludometry.rules.solvers.solved import Advice, EndlessError, Law
from ludometry.rules.solvers.valuation import largest

Found = TypeVar("Found")

_HOW_FORWARD = "The chance of each position is passed forward from the start, in whole numbers."
_HOW_BACKWARD = "Means are passed back from the ends, in fractions."
_HOW_IN_LOOPS = "Each loop of positions is solved by elimination."
_MOST_MOVES_TIMES_LEVELS = 40_000_000
"""Even if each move came at only a tenth of a counter's values, fractions would use up their budget."""
_LARGEST_TO_SQUARE, _LARGEST_IN_A_LAW = 1e120, 1e60


class Estimate(NamedTuple):
    """A fraction is exact. A float has `bounds` that surely enclose the truth, where any are proven."""

    value: Fraction | float
    bounds: tuple[float, float] | None = None


class _Surprise(Moves):
    bounds: Floats
    gains: Floats
    squares: Floats
    numbers: Int32s


@routine
def _square_surprises(work: _Surprise) -> None:
    """For each move, the square of what it changes in the mean of the total."""
    for node in range(work.size):
        for move in range(work.first[node], work.first[node + 1]):
            ahead = work.gains[work.label_numbers[move]] + work.bounds[2 * work.targets[move]]
            surprise = ahead - work.bounds[2 * node]
            work.squares[move], work.numbers[move] = surprise * surprise, move


def _weighted_mean(values: Mapping[int, Number], weights: Mapping[int, int]) -> Fraction:
    counted = [(value, weights[end]) for end, value in values.items() if end in weights]
    above, below = summed((value.numerator * weight, value.denominator) for value, weight in counted)
    return Fraction(above, below * sum(weight for _, weight in counted))


def _variance_of(weights: Mapping[Number, int]) -> Fraction:
    scale, total = denominator_of(weights), sum(weights.values())
    terms = [(int(outcome * scale), weight) for outcome, weight in weights.items()]
    first, second = (sum(outcome**power * weight for outcome, weight in terms) for power in (1, 2))
    return Fraction(second * total - first**2, (total * scale) ** 2)


class Results:
    """In fractions where that is affordable, and else in floats. Every node must be within reach.

    A result that some endings lack is taken among the games that have it. The results of an endless game are
    those at a yield, in the long run. `known` has means that need not be found again, such as a solver's.
    Raises `EndlessError` if a game that should end can go on for ever.
    """

    def __init__(
        self,
        graph: Graph,
        *,
        is_endless: bool = False,
        megabytes: int = 4_000,
        jobs: int = 1,
        known: Mapping[Column, Estimate] | None = None,
    ) -> None:
        self.graph, self._is_endless, self._megabytes = graph, is_endless, megabytes
        self.how: list[str] = []
        self._means: dict[Column, Estimate | None] = dict(known or {})
        self._laws: dict[Column, Law | None] = {}
        self._are_fractions_too_long = any(mean and mean.bounds for mean in self._means.values())
        if not known:  # Whoever found a mean has made sure that the game ends.
            _ = self._ordering

    @cached_property
    def _ordering(self) -> Ordering:
        ordering = Ordering(self.graph)
        for trap in ordering.traps:
            if not self._is_endless or self.graph.endings.keys().isdisjoint(trap):
                raise EndlessError(list(trap))
        return ordering

    def _say(self, how: str, in_loops: str) -> None:
        self.how += [each for each in [how, in_loops][: 1 + self._ordering.has_loops] if each not in self.how]

    @cached_property
    def _exact(self) -> ExactResults:
        return ExactResults(self._ordering, self._megabytes)

    def _exactly(self, find: Callable[[ExactResults], Found]) -> Found | None:
        if not self._are_fractions_too_long:
            with suppress(TooLargeError):
                return find(self._exact)
        return None

    @cached_property
    def _weights(self) -> dict[int, int] | None:
        """In proportion to the exact chance of each ending."""
        if self._is_endless:
            weights: dict[int, int] | None = long_run.yield_weights(self._exact.chain, self.graph.endings)
        elif (weights := self._exactly(lambda exact: exact.ending_weights)) is None:
            self._are_fractions_too_long = True
            return None
        self._say(_HOW_FORWARD, _HOW_IN_LOOPS)
        return weights

    def _outcomes(self, column: Column) -> dict[int, Any]:
        """A truth among numbers counts as a number, and so does one that a counter adds to."""
        outcomes = {end: ending[column] for end, ending in self.graph.endings.items() if column in ending}
        if self._is_endless:
            outcomes = {node: outcome for node, outcome in outcomes.items() if node in (self._weights or ())}
        if set(map(type, outcomes.values())) == {bool} and not self.graph.gains(column):
            return outcomes
        return {
            end: int(outcome) if isinstance(outcome, bool) else outcome for end, outcome in outcomes.items()
        }

    def _payoff(self, column: Column) -> Payoff | None:
        outcomes = self._outcomes(column)
        if not outcomes or not all(isinstance(each, int | Fraction | float) for each in outcomes.values()):
            return None
        ends = {end: Fraction(x) if isinstance(x, float) else x for end, x in outcomes.items()}
        return Payoff(ends, None if self._is_endless else self.graph.gains(column))

    def _has_floats(self, column: Column) -> bool:
        """Such results were rounded when the game made them, so nothing about them is exact."""
        return any(isinstance(ending.get(column), float) for ending in self.graph.endings.values())

    def _bounded(self, payoff: Payoff) -> BoundedValues:
        self._say(bounded.HOW, bounded.HOW_IN_LOOPS)
        return BoundedValues(self._ordering, payoff, self._megabytes)

    def _mean(self, payoff: Payoff) -> Estimate:
        """Among the games that reach the payoff's ends."""
        if payoff.gains:
            if (mean := self._exactly(lambda exact: exact.mean(payoff))) is not None:
                self._say(_HOW_BACKWARD, _HOW_IN_LOOPS)
                return Estimate(mean)
            self._are_fractions_too_long = True
        elif self._weights:
            return Estimate(_weighted_mean(payoff.ends, self._weights))
        low, high = self._bounded(payoff).bounds(0)
        if len(payoff.ends) < len(self.graph.endings):
            shares = self._bounded(Payoff(dict.fromkeys(payoff.ends, 1))).bounds(0)
            if shares[0] <= 0:
                raise TooLargeError("a result of this game is too rare for floats")
            quotients = [Fraction(bound) / Fraction(share) for bound in (low, high) for share in shares]
            low, high = enclosed(min(quotients))[0], enclosed(max(quotients))[1]
        return Estimate(0.0 if low <= 0 <= high else (low + high) / 2, (low, high))

    def mean(self, column: Column) -> Estimate | None:
        """None if the results are no numbers."""
        if column not in self._means:
            mean = self._mean(payoff) if (payoff := self._payoff(column)) else None
            if mean and mean.bounds:
                check_width(*mean.bounds)
            self._means[column] = mean
        mean = self._means[column]
        return Estimate(as_float(mean.value)) if mean and self._has_floats(column) else mean

    def share(self, column: Column) -> Estimate:
        """The chance that a game has this result at all."""
        has_it = {end: int(column in ending) for end, ending in self.graph.endings.items()}
        if len(either := set(has_it.values())) == 1:
            return Estimate(Fraction(*either))
        return self._mean(Payoff(has_it))

    def variance(self, column: Column) -> Estimate | None:
        """None if the results are no numbers, or too large to square. A float has no bounds."""
        if not (mean := self.mean(column)) or not (payoff := self._payoff(column)):
            return None
        with suppress(TooLargeError):
            variance = self._variance(column, payoff)
            return Estimate(variance if isinstance(mean.value, Fraction) else as_float(variance))
        return None

    def _variance(self, column: Column, payoff: Payoff) -> Worth:
        values = set(payoff.ends.values())
        if (
            not payoff.gains
            and not self._has_floats(column)
            and (law := self._law_from_the_mean(column, values))
        ):
            return _variance_of(law.weights)
        if len(values) == 1 and not payoff.gains:
            return Fraction(0)
        if (law := self._complete_law(column, payoff)) and (law.are_exact or not payoff.gains):
            return _variance_of(law.weights) if law.are_exact else as_float(_variance_of(law.weights))
        if payoff.gains:
            return self._variance_with_gains(payoff)
        # The mean of a result that lies far from 0 has too few digits for the distances from it.
        least = min(values)
        offset = Fraction(self._mean(Payoff({end: x - least for end, x in payoff.ends.items()})).value)
        squares = {value: (value - least - offset) ** 2 for value in values}
        return self._mean(Payoff({end: squares[x] for end, x in payoff.ends.items()})).value

    def _complete_law(self, column: Column, payoff: Payoff) -> Law | None:
        """The distribution, if it leaves out nothing that could tell in a variance."""
        if self._ordering.has_loops or self._has_floats(column) or largest(payoff) > _LARGEST_IN_A_LAW:
            return None
        return self.law(column)

    def _variance_with_gains(self, payoff: Payoff) -> Worth:
        """In floats, it adds up the variance of the mean at each move, in which nothing cancels."""
        if (exact := self._exactly(lambda exact: exact.variance(payoff))) is not None:
            return exact
        ordering, gains = self._ordering, array("d", map(as_float, payoff.gains or ()))
        if largest(payoff) > _LARGEST_TO_SQUARE:
            raise TooLargeError("the results of this game are too large for floats")
        if self._is_worth_contracting:
            ordering, payoff = self._contracted(payoff)
        graph = ordering.graph
        squares, numbers = zeros(Floats, len(graph.targets)), zeros(Int32s, len(graph.targets))
        bounds = BoundedValues(ordering, payoff, self._megabytes).both_bounds
        run(
            _square_surprises,
            _Surprise.over(graph, bounds=bounds, gains=gains, squares=squares, numbers=numbers),
        )
        by_move = ordering.of_alike(replace(graph, label_numbers=numbers, known_chances=graph.chances))
        return BoundedValues(by_move, Payoff({}, squares), self._megabytes).middle(0)

    def law(self, column: Column) -> Law | None:
        """None if it is too costly, or if no game has the result."""
        if column not in self._laws:
            self._laws[column] = self._law(column)
        return self._laws[column]

    def _law(self, column: Column) -> Law | None:
        payoff = self._payoff(column)
        if payoff and payoff.gains:
            if self._has_too_many_laps(column, payoff):
                return None
            law = self._law_with_gains(payoff)
            if law and self._has_floats(column):
                return law._replace(weights=_grouped({x: float(x) for x in law.weights}, law.weights))
            return law
        if not (outcomes := self._outcomes(column)):
            return None
        from_the_mean = self._law_from_the_mean(column, set(outcomes.values()))
        if from_the_mean and from_the_mean.are_exact:
            return from_the_mean
        if self._weights:
            weights = _grouped(outcomes, self._weights)
            return Law(weights, sum(weights.values()), True)
        if from_the_mean:
            return from_the_mean
        visits = self._visits_in_floats
        if visits is None:
            return None
        return law_of_shares(_grouped(outcomes, {end: visits[end] for end in outcomes}))

    def _law_with_gains(self, payoff: Payoff) -> Law | None:
        """With many moves and loops, floats go first, since they show whether fractions are worth a try."""
        (ends, gains), megabytes = payoff, self._megabytes
        assert gains
        if not self._is_worth_contracting:
            in_fractions = self._exactly(lambda exact: exact.law(payoff))
            return in_fractions or law_with_gains(self._ordering, ends, gains, megabytes)
        smaller, renumbered = self._contracted(payoff)
        law = law_with_gains(smaller, renumbered.ends, gains, megabytes)
        if law and len(law.weights) / len(ends) * len(self.graph.targets) > _MOST_MOVES_TIMES_LEVELS:
            return law
        return self._exactly(lambda exact: exact.law(payoff)) or law

    @property
    def _is_worth_contracting(self) -> bool:
        return is_large(self.graph) and self._ordering.has_loops and is_available()

    @cached_property
    def _contraction(self) -> tuple[Ordering, dict[int, int]]:
        smaller, numbers = contracted(self.graph)
        return Ordering(smaller), numbers

    def _contracted(self, payoff: Payoff) -> tuple[Ordering, Payoff]:
        ordering, numbers = self._contraction
        return ordering, payoff._replace(ends={numbers[end]: x for end, x in payoff.ends.items()})

    def _has_too_many_laps(self, column: Column, payoff: Payoff) -> bool:
        """Whether the mean shows that a counter has more values than a distribution can list."""
        mean = self.mean(column) if self._ordering.has_loops else None
        reach = (MOST_OUTCOMES + len(self.graph)) * max(max(x, -x) for x in payoff.gains or [0])
        reach += max(max(x, -x) for x in payoff.ends.values())
        return bool(mean and not -reach <= mean.value <= reach)

    def _law_from_the_mean(self, column: Column, outcomes: set[Any]) -> Law | None:
        """That of two numbers, unless one is so rare that its chance would lose its digits."""
        if len(outcomes) != 2 or not (mean := self.mean(column)):
            return None
        low, high = sorted(outcomes)
        span = Fraction(high) - Fraction(low)
        chance, (least, most) = (Fraction(mean.value) - Fraction(low)) / span, mean.bounds or (0, 0)
        if min(chance, 1 - chance) * span <= 10**8 * (Fraction(most) - Fraction(least)):
            return None
        weights = {low: chance.denominator - chance.numerator, high: chance.numerator}
        return Law(weights, chance.denominator, isinstance(mean.value, Fraction))

    @cached_property
    def _visits_in_floats(self) -> Sequence[float] | None:
        return visits_in_floats(self._ordering)

    @cached_property
    def _visits(self) -> Sequence[float]:
        if self._is_endless:
            return long_run.visits_per_yield(self._exact.chain, self.graph.endings)
        is_for_floats = not self._ordering.has_loops or (is_large(self.graph) and is_available())
        visits = self._visits_in_floats if is_for_floats else None
        visits = visits or self._exactly(ExactResults.visits) or self._visits_in_floats
        if visits is None:
            raise TooLargeError("a loop of this game is left too slowly to count its laps")
        return visits

    def visits(self) -> Sequence[float]:
        """The mean visits of a game to each node. For an endless game, those from one yield to the next."""
        return self._visits

    def with_reach(self, advice: Advice, graph: Graph) -> Advice:
        """Advice at a node of the game's own graph, with the mean visits there under the play."""
        node = self.graph.node(graph.position(advice.node))
        return advice._replace(reach=0.0 if node is None else self._visits[node])

    def early_laws(self, yields: int) -> dict[Column, Law]:
        """For an endless game, the law of each result at a yield picked at random among the first few."""
        endings = self.graph.endings
        seen = long_run.early_weights(self._exact.chain, endings, yields)
        laws = {}
        for column in dict.fromkeys(column for ending in endings.values() for column in ending):
            weights = _grouped({node: x[column] for node, x in endings.items() if column in x}, seen)
            laws[column] = Law(weights, sum(weights.values()), False)
        return laws

    def is_in_balance(self) -> bool:
        """Whether as much flows into each position of an endless game as out of it."""
        return long_run.is_in_balance(self._exact.chain)


def _grouped(outcomes: Mapping[Any, Any], weights: Mapping[Any, Any]) -> dict[Any, Any]:
    """The weight of each outcome, from the outcome and the weight of each ending."""
    grouped: dict[Any, Any] = Counter()
    for end, outcome in outcomes.items():
        if weight := weights.get(end):
            grouped[outcome] += weight
    return grouped
