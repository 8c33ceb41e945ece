"""The least total of guesses, by branch and bound.

Each function takes a bound. It returns the exact total if that is below it, and otherwise a lower bound
that is not. What it returns once the search `is_stopped` means nothing.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludometry.guess.listed.words import Patterns
from ludometry.guess.optimal.bounds import RECALL, SCAN, estimate, is_worth_trying
from ludometry.guess.optimal.cache import key_of, recall, remember
from ludometry.guess.optimal.dominance import narrowed
from ludometry.guess.optimal.lanes import bare_kernel, inner_kernel
from ludometry.guess.optimal.moves import Moves, enter, queue_moves, rate_moves, split
from ludometry.guess.optimal.state import (
    BUDGET,
    EXACT,
    FREE,
    IMPOSSIBLE,
    SCANNED,
    WIDTH,
    WORK,
    Node,
    Search,
    View,
)

ANY_GUESS = -1


@inner_kernel
def is_stopped(search: Search) -> bool:
    return bool(search.stop[0] or search.counters[WORK] > search.counters[BUDGET])


@inner_kernel
def _bound_buckets(
    search: Search, node: Node, view: View, column: int, bound: int
) -> tuple[int, NDArray[Any]]:
    """Split by a guess, and raise its bound in every way short of a search. Most guesses end here."""
    total, buckets = split(search, node, column, bound)
    for way in range(RECALL, SCAN + 1):
        for bucket in buckets:
            if total >= bound or is_stopped(search):
                return total, buckets
            if is_worth_trying(way, bucket.size, bucket.quality):
                others, child = total - bucket.lower, enter(search, node, column, bucket)
                bucket.lower, bucket.quality = estimate(
                    search, child, view, way, bucket.lower, bound - others
                )
                total = others + bucket.lower
    return total, buckets


@bare_kernel
def least_total(
    search: Search, node: Node, view: View, room: Patterns, floor: int, bound: int, opener: int
) -> tuple[int, int]:
    """The total and the first guess that reaches it, or -1. The total is known to be at least `floor`.

    Narrower views are kept in `room`.
    """
    counters, size = search.counters, len(node.rows)
    work_before, best_column, tried = counters[WORK], -1, 0
    best = min(bound, size * node.left + 1)
    key = key_of(search.board.keys, node, counters[WIDTH])
    if opener == ANY_GUESS:
        known, quality = recall(search.cache, key)
        if known >= best:
            return known, -1
        floor = max(floor, known)
        if quality == EXACT and not counters[WIDTH]:
            best = known + 1
        moves = rate_moves(search, node, view, best)
        node = moves.node
    else:
        search.frames.queue[node.depth, 0] = opener
        moves = Moves(node, node.rows[:0], node.rows[:0], node.rows[:0], 0)
    may_narrow = opener == ANY_GUESS and search.demands.kind == FREE
    level = moves.least
    while max(level, floor) < best:
        count = queue_moves(search, moves, level) if opener == ANY_GUESS else 1
        for column in search.frames.queue[node.depth, :count]:
            total, buckets = _bound_buckets(search, node, view, column, best)
            for bucket in buckets:
                if total < best and bucket.quality != EXACT and not is_stopped(search):
                    others, child = total - bucket.lower, enter(search, node, column, bucket)
                    lower, _ = least_total(
                        search, child, view, room, bucket.lower, best - others, np.int64(ANY_GUESS)
                    )
                    total = others + lower
            if is_stopped(search):
                return floor, -1
            if opener != ANY_GUESS:
                return IMPOSSIBLE if total > size * node.left else total, opener if total < best else -1
            if total < best:
                best, best_column = total, column
            tried += 1
            if tried == counters[WIDTH]:
                floor = best
            if best <= max(level, floor):
                break
        level += 1
        # Narrowing pays only in a long search, so it waits until the search has cost as much as it will.
        if (
            may_narrow
            and level < best
            and counters[WORK] - work_before > len(view.columns) * (len(view.columns) // 16 + size)
        ):
            view, room = narrowed(search, node, view, room)
            may_narrow = False
    if best > size * node.left:
        best = IMPOSSIBLE
    if opener == ANY_GUESS:
        quality = EXACT if best_column >= 0 or best == IMPOSSIBLE else SCANNED
        remember(search.cache, key, best, quality, counters[WORK] - work_before)
    return best, best_column
