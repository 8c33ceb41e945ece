"""A quick estimate of the guesses that a game will still take after a guess.

Within a bucket, the likeliest answer takes one more guess, the next takes two, and later ones a little more
the further down they rank. So the estimate needs only a counter for each pattern. Weights and costs are
whole numbers, so that equally good guesses tie exactly.
"""

from functools import lru_cache
from math import log
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludometry.core.jit import kernel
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


def counters(pattern_count: int) -> Integers:
    """Scratch space for `estimate`, which one thread may use again and again. Its last place counts work."""
    return np.zeros(pattern_count + 1, np.int64)


@kernel
def estimate(
    table: Patterns,
    rows: Indices,
    columns: Indices,
    weights: Integers,
    by_rank: Integers,
    win: int,
    seen: Integers,
) -> Integers:
    """The cost after the guess of each column, over the answers of some rows, which come likeliest first.

    The columns ascend. Those that lie side by side are rated together, which is over twice as quick.
    """
    costs, floor = np.zeros(len(columns), np.int64), seen[-1]
    seen[-1] += len(rows) * len(columns)
    is_run = len(columns) >= _ABREAST and columns[-1] - columns[0] == len(columns) - 1
    if is_run and len(rows) <= min(len(by_rank), _FEW_ROWS):
        _by_comparing_rows(costs, table, rows, columns[0], weights, by_rank, win)
    elif is_run and len(rows) <= min(len(by_rank), _MOST_RANKS) and len(seen) <= _FEW_PATTERNS:
        _by_counting_abreast(costs, table, rows, columns[0], weights, by_rank, win)
    else:
        for at in range(len(columns)):
            column, cost = np.uintp(columns[at]), 0
            for signed_row in rows:
                row = np.uintp(signed_row)  # An unsigned index needs no check for a negative one.
                pattern = table[row, column]
                if pattern != win:
                    count = max(seen[pattern], floor)
                    seen[pattern] = count + 1
                    cost += weights[row] * by_rank[np.uintp(min(count - floor, len(by_rank) - 1))]
            costs[at] = cost
            floor += len(rows)  # Counts are kept above a rising floor, so they never need clearing.
    return costs


@kernel
def _by_comparing_rows(
    costs: Integers,
    table: Patterns,
    rows: Indices,
    first: int,
    weights: Integers,
    by_rank: Integers,
    win: int,
) -> None:
    ranks = np.zeros(len(costs), np.uint8)
    for at, row in enumerate(rows):
        own, weight = table[row, first:], weights[row]
        for likelier in rows[:at]:
            other = table[likelier, first:]
            for column in range(len(costs)):
                ranks[column] += np.uint8(other[column] == own[column])
        for column in range(len(costs)):
            costs[column] += weight * by_rank[ranks[column]] * (own[column] != win)
            ranks[column] = 0


@kernel
def _by_counting_abreast(
    costs: Integers,
    table: Patterns,
    rows: Indices,
    first: int,
    weights: Integers,
    by_rank: Integers,
    win: int,
) -> None:
    for start in range(0, len(costs), _ABREAST):
        block, counts = costs[start : start + _ABREAST], np.zeros((_ABREAST, _FEW_PATTERNS), np.uint16)
        for row in rows:
            patterns, weight = table[row, first + start :], weights[row]
            for column in range(len(block)):
                pattern = patterns[column]
                if pattern != win:
                    block[column] += weight * by_rank[counts[column, pattern]]
                    counts[column, pattern] += 1
