"""Chances as whole-number weights over one denominator, so that nothing is divided until the end."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple, TypeAlias

from ludometry.odds.expressions import Expression


class Tally(NamedTuple):
    weights: dict[Any, int]
    denominator: int

    @property
    def chance(self) -> Fraction:
        return Fraction(sum(self.weights.values()), self.denominator)

    def times(self, factor: Fraction) -> "Tally":
        weights = {key: weight * factor.numerator for key, weight in self.weights.items() if factor}
        return Tally(weights, self.denominator * factor.denominator)

    def where(self, holds: Callable[[Any], object]) -> "Tally":
        return Tally({key: weight for key, weight in self.weights.items() if holds(key)}, self.denominator)

    def mapped(self, change: Callable[[Any], Any]) -> "Tally":
        weights: dict[Any, int] = defaultdict(int)
        for key, weight in self.weights.items():
            weights[change(key)] += weight
        return Tally(weights, self.denominator)


def added(tallies: Iterable[Tally]) -> Tally:
    tallies = [tally for tally in tallies if tally.weights]
    if len(tallies) == 1:
        return tallies[0]
    denominator = lcm(*(tally.denominator for tally in tallies))
    weights: dict[Any, int] = defaultdict(int)
    for tally in tallies:
        factor = denominator // tally.denominator
        for key, weight in tally.weights.items():
            weights[key] += weight * factor
    return Tally(weights, denominator)


def with_mulligans(kept: Tally, rejected: Tally, tries: int) -> Tally:
    """The ends of up to so many independent tries, from those of one. The last try is kept in any case."""
    again = rejected.chance
    reaches_a_try = sum((again**earlier for earlier in range(tries)), Fraction(0))
    return added([kept.times(reaches_a_try), rejected.times(again ** (tries - 1))])


class Ending(NamedTuple):
    """What every method tallies: the values of `Problem.results`, and whether the deck ran out."""

    results: tuple[Expression, ...]
    ran_out: bool = False


State: TypeAlias = Any
"""What a tracker remembers: any hashable value."""
