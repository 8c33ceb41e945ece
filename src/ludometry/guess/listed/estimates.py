"""A quick estimate of the guesses that a game will still take after a guess.

Within a bucket, the likeliest answer takes one more guess, the next takes two, and later ones a little more
the further down they rank. So the estimate needs only a counter for each pattern. Weights and costs are
whole numbers, so that equally good guesses tie exactly.
"""

from functools import lru_cache
from math import log
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludometry.core.lean import lean_kernel
from ludometry.guess.listed.words import Floats, Indices, Patterns

Integers: TypeAlias = NDArray[np.int64]

GUESS = 1 << 10
"""The cost of one guess, for an answer of weight 1."""
LOSS = 300 * GUESS
"""What a lost game costs besides its guesses."""
FAR = 6
"""With this many guesses left, no loss is in sight."""

_HEAVIEST = 1 << 20
_MOST_RANKS = 1 << 15  # Later ones cost as much as the last.
_ABREAST, _FEW_ROWS, _FEW_PATTERNS = 32, 48, 256


def whole_weights(chances: Floats) -> Integers:
    return np.ceil(chances / float(chances.max()) * _HEAVIEST).astype(np.int64)


def costs_by_rank(pattern_count: int, answers: int) -> Integers:
    """For each number of guesses left (0 is no limit) and each rank: the cost after this guess."""
    return _costs_by_rank(pattern_count, min(1 << answers.bit_length(), _MOST_RANKS))


@lru_cache(maxsize=32)
def _costs_by_rank(pattern_count: int, ranks: int) -> Integers:
    guesses = np.ones(ranks)
    # Each further guess tells apart a number of answers that grows with the number of patterns.
    guesses[1:] = 2 + np.log(np.arange(1, ranks)) / log(pattern_count + 1)
    costs = np.empty((FAR, ranks), np.int64)
    for left in range(FAR):
        risk = np.clip(guesses - (left - 1), 0, 1) if left else 0
        costs[left] = np.rint(GUESS * guesses + LOSS * risk)
    return costs


class Counters(NamedTuple):
    """Scratch space for `estimate`, which one thread may use again and again."""

    seen: Integers
    """A count for each pattern. The last place counts work."""
    ranks: NDArray[np.uint8]
    abreast: NDArray[np.uint16]

    @classmethod
    def of(cls, pattern_count: int, columns: int) -> "Counters":
        seen = np.zeros(pattern_count + 1, np.int64)
        return cls(seen, np.zeros(columns, np.uint8), np.empty(_ABREAST * _FEW_PATTERNS, np.uint16))


@lean_kernel
def estimate(
    costs: Integers,
    table: Patterns,
    rows: Indices,
    columns: Indices,
    weights: Integers,
    by_rank: Integers,
    win: int,
    counters: Counters,
) -> None:
    """Fill in the cost after the guess of each column, over the answers of some rows, likeliest first.

    The columns ascend. Those that lie side by side are rated together, which is over twice as quick.
    """
    seen, ranks, counts = counters
    height, width, last_rank = len(rows), len(columns), len(by_rank) - 1
    floor = seen[-1]
    seen[-1] += height * width
    for at in range(width):
        costs[at] = 0
    is_run = width >= _ABREAST and columns[-1] - columns[0] == width - 1 and height <= len(by_rank)

    if is_run and height <= _FEW_ROWS:  # An answer's rank is the number of likelier rows that equal its own.
        for at in range(height):
            own, weight = table[rows[at], columns[0] :], weights[rows[at]]
            for likelier in range(at):
                other = table[rows[likelier], columns[0] :]
                for column in range(width):
                    ranks[column] += other[column] == own[column]
            for column in range(width):
                costs[column] += weight * by_rank[ranks[column]] * (own[column] != win)
                ranks[column] = 0

    elif is_run and len(seen) <= _FEW_PATTERNS:  # Several columns are counted abreast.
        for start in range(0, width, _ABREAST):
            block = costs[start : start + _ABREAST if start + _ABREAST < width else width]
            for at in range(len(counts)):
                counts[at] = 0
            for at in range(height):
                own, weight = table[rows[at], columns[0] + start :], weights[rows[at]]
                for column in range(len(block)):
                    if own[column] != win:
                        place = column * _FEW_PATTERNS + own[column]
                        block[column] += weight * by_rank[counts[place]]
                        counts[place] += 1

    else:  # Counts are kept above a rising floor, so they never need clearing.
        for at in range(width):
            column, cost = columns[at], 0
            for index in range(height):
                row = rows[index]
                pattern = table[row, column]
                if pattern != win:
                    rank = seen[pattern] - floor if seen[pattern] > floor else 0
                    seen[pattern] = floor + rank + 1
                    cost += weights[row] * by_rank[min(rank, last_rank)]
            costs[at] = cost
            floor += height
