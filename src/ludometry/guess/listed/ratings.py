"""How each guess splits the candidates, exactly."""

from math import log2
from typing import NamedTuple

import numpy as np

from ludometry.core.lean import lean_kernel
from ludometry.guess.listed.words import Floats, Patterns

_FEW_COLUMNS = 8


class Ratings(NamedTuple):
    """An array for each figure, with a place for each guess."""

    bits: Floats
    win_chance: Floats
    worst_bucket: Floats
    """The most candidates that can be left."""
    buckets: Floats
    """The number of different feedbacks."""


def rate(table: Patterns, chances: Floats, pattern_count: int, win: int) -> Floats:
    """The rows of `Ratings` for a table's columns. `chances` has one for each of its rows, and sums to 1."""
    if table.shape[1] <= _FEW_COLUMNS:
        return np.array([_rate_one(patterns, chances, win) for patterns in table.T]).T
    ratings = np.empty((len(Ratings._fields), table.shape[1]))
    _rate(ratings, table, chances, win, np.zeros(pattern_count), np.zeros(pattern_count))
    return ratings


def _rate_one(patterns: Patterns, chances: Floats, win: int) -> tuple[float, float, int, int]:
    """A few suggestions are not worth the wait for a kernel."""
    sizes, chance_of = np.bincount(patterns), np.bincount(patterns, chances)
    buckets = np.flatnonzero(sizes)
    of_bucket = chance_of[buckets]
    worst = sizes[buckets[buckets != win]].max(initial=0)
    return -float(of_bucket @ np.log2(of_bucket)), of_bucket[buckets == win].sum(), worst, len(buckets)


@lean_kernel
def _rate(
    ratings: Floats, table: Patterns, chances: Floats, win: int, chance_of: Floats, size_of: Floats
) -> None:
    rows, pattern_count = len(table), len(chance_of)
    for column in range(table.shape[1]):
        for row in range(rows):
            pattern = table[row, column]
            chance_of[pattern] += chances[row]
            size_of[pattern] += 1
        ratings[1, column], size_of[win] = chance_of[win], 0
        bits = worst = buckets = chance = information = 0.0
        for at in range(rows if rows < pattern_count else pattern_count):
            bucket = table[at, column] if rows < pattern_count else at
            if chance_of[bucket]:
                # Lone answers are often equally likely, and logarithms are slow.
                if chance_of[bucket] != chance:
                    chance = chance_of[bucket]
                    information = -chance * log2(chance)
                bits, buckets = bits + information, buckets + 1
                worst = size_of[bucket] if size_of[bucket] > worst else worst
                chance_of[bucket] = size_of[bucket] = 0
        ratings[0, column], ratings[2, column], ratings[3, column] = bits, worst, buckets
