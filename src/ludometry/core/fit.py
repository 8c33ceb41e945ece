"""The test of whether simulated games agree with an exact answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile
from math import erfc, exp, fsum, inf, lgamma, log, log1p, sqrt
from typing import TypeVar

from ludometry.core.results import Result

Key = TypeVar("Key")

SIGNIFICANCE = 1e-4
# The usual 5 is too few: the chi-squared law must hold as far out as the significance level.
_LEAST_EXPECTED = 25
_Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Check(Result):
    """How well `games` simulated games fit an exact answer. They disagree below a p-value of 1e-4."""

    games: int
    p_value: float
    agrees: bool


def agreement(check: Check, tried: str = "simulated games") -> str:
    """The sentence that every front shows."""
    return f"{check.games:,} {tried} {'agree' if check.agrees else 'DISAGREE'} (p = {check.p_value:.3g})."


def goodness_of_fit(chances: Mapping[Key, Fraction | float], counts: Mapping[Key, int]) -> Check:
    """Pearson's test, with rare outcomes pooled. One game with an impossible outcome refutes the answer."""
    games = sum(counts.values())
    cells = [(float(chance) * games, counts.get(key, 0)) for key, chance in chances.items() if chance]
    # What was seen must not order equal chances, or the pools would gather the low and the high counts.
    cells.sort(key=lambda cell: cell[0])
    p_value = _p_value(cells, games) if sum(seen for _, seen in cells) == games else 0.0
    return Check(games, p_value, p_value >= SIGNIFICANCE)


def _p_value(cells: list[tuple[float, int]], games: int) -> float:
    pools = _pooled(cells)
    if len(pools) > 1:
        statistic = sum((seen - expected) ** 2 / expected for expected, seen in pools)
        return chi_squared_tail(statistic, len(pools) - 1)
    # All but the likeliest outcome are too rare for Pearson's test, so their count gets the exact one.
    chance = sum(expected for expected, _ in cells[:-1]) / games
    seen = games - cells[-1][1]
    return min(1.0, 2 * binomial_tail(seen, games, chance))


# SciPy has these two tails, but the static site has no SciPy.
def chi_squared_tail(statistic: float, freedom: int) -> float:
    """The chance of so large a statistic. For whole degrees of freedom it is a finite sum."""
    half = statistic / 2
    if half in (0, inf):
        return float(half == 0)
    powers = (count / 2 for count in range(freedom % 2, freedom, 2))
    terms = (exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(1.0, fsum(terms) + (erfc(sqrt(half)) if freedom % 2 else 0))


def binomial_tail(hits: int, games: int, chance: float) -> float:
    """The chance of at most so many hits, or that of at least so many if it is smaller."""
    if chance == 0:
        return float(hits == 0)

    def exactly(count: int) -> float:
        ways = lgamma(games + 1) - lgamma(count + 1) - lgamma(games - count + 1)
        return exp(ways + count * log(chance) + (games - count) * log1p(-chance))

    # The side away from the mean falls quickly to 0, and the other side follows from it.
    counts = range(hits, games + 1) if hits > games * chance else range(hits, -1, -1)
    outer = fsum(takewhile(bool, map(exactly, counts)))
    return min(outer, 1 - outer + exactly(hits))


def _pooled(cells: list[tuple[float, int]]) -> list[tuple[float, int]]:
    """Cells of (expected, seen), rarest first, joined until each expects enough."""
    pools: list[tuple[float, int]] = []
    expected, seen = 0.0, 0
    for more_expected, more_seen in cells:
        expected, seen = expected + more_expected, seen + more_seen
        if expected >= _LEAST_EXPECTED:
            pools.append((expected, seen))
            expected, seen = 0.0, 0
    if pools:
        pools[-1] = (pools[-1][0] + expected, pools[-1][1] + seen)
    return pools


def interval(hits: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for a chance that was met so often."""
    centre = (hits + _Z_95**2 / 2) / (games + _Z_95**2)
    radius = _Z_95 * sqrt(hits * (games - hits) / games + _Z_95**2 / 4) / (games + _Z_95**2)
    return max(0.0, centre - radius), min(1.0, centre + radius)


def mean_radius(standard_deviation: float, games: int) -> float:
    """Half the width of the 95% interval for the mean of so many games."""
    return _Z_95 * standard_deviation / sqrt(games)
