"""How well each guess splits the candidates."""

from typing import NamedTuple

import numpy as np

from ludometry.core.jit import kernel
from ludometry.guess.listed.words import Floats, Patterns

# Fitted to played games: what a bucket costs beyond two guesses, for each bit past the first.
_GUESSES_PER_BIT = 0.12
_COLUMNS_AT_ONCE = 8


class Ratings(NamedTuple):
    """An array for each figure, with a place for each guess."""

    bits: Floats
    win_chance: Floats
    win_by_next: Floats
    """The chance to win with this guess or the next."""
    expected_guesses: Floats


@kernel
def _guesses_to_finish(chance: float, likeliest: float, bits: float) -> float:
    """A bucket's cost: one guess for its likeliest answer, two for others, more if they are many.

    The result and `bits` are both weighted by the bucket's chance.
    """
    return 2 * chance - likeliest + _GUESSES_PER_BIT * max(bits - chance, 0)


@kernel
def rate(table: Patterns, chances: Floats, pattern_count: int, win: int) -> Floats:
    """The rows of `Ratings` for a table's columns. `chances` has one for each of its rows, and sums to 1."""
    ratings = np.zeros((4, table.shape[1]))
    surprises = -chances * np.log2(chances)
    # For each pattern: its chance, the sum of its surprises, and its likeliest answer's chance.
    buckets = np.zeros((_COLUMNS_AT_ONCE, pattern_count, 3))
    for first in range(0, table.shape[1], _COLUMNS_AT_ONCE):
        block = table[:, first : first + _COLUMNS_AT_ONCE]
        for row in range(len(block)):
            for column in range(block.shape[1]):
                pattern = block[row, column]
                buckets[column, pattern, 0] += chances[row]
                buckets[column, pattern, 1] += surprises[row]
                buckets[column, pattern, 2] = max(buckets[column, pattern, 2], chances[row])
        for column in range(block.shape[1]):
            bits, win_by_next, guesses = 0.0, 0.0, 1.0
            ratings[1, first + column] = buckets[column, win, 0]
            for at in range(min(len(block), pattern_count)):
                bucket = block[at, column] if len(block) < pattern_count else at
                chance, surprise, likeliest = (
                    buckets[column, bucket, 0],
                    buckets[column, bucket, 1],
                    buckets[column, bucket, 2],
                )
                if chance == 0:
                    continue
                buckets[column, bucket, 0] = buckets[column, bucket, 1] = buckets[column, bucket, 2] = 0
                information = surprise if chance == likeliest else -chance * np.log2(chance)
                bits += information
                win_by_next += likeliest if bucket != win else chance
                if bucket != win:
                    guesses += _guesses_to_finish(chance, likeliest, surprise - information)
            ratings[0, first + column] = bits
            ratings[2, first + column] = win_by_next
            ratings[3, first + column] = guesses
    return ratings
