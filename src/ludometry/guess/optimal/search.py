"""The least total of guesses, by branch and bound.

Each function takes a bound. It returns the exact total if that is below it, and otherwise a lower bound
that is not. What it returns once the search `is_stopped` means nothing.
"""

from typing import Any

from numpy.typing import NDArray

from ludometry.core.lean import lean_kernel
from ludometry.guess.listed.words import Patterns
from ludometry.guess.optimal.bounds import RECALL, SCAN, estimate, is_worth_trying
from ludometry.guess.optimal.cache import key_of, recall, remember
from ludometry.guess.optimal.dominance import narrowed
from ludometry.guess.optimal.moves import enter, is_stopped, only_move, queue_moves, rate_moves, split
from ludometry.guess.optimal.state import (
    ANY_GUESS,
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


@lean_kernel
def _bound_buckets(
    search: Search, node: Node, view: View, column: int, bound: int
) -> tuple[int, NDArray[Any]]:
    """Split by a guess, and raise its bound in every way short of a search. Most guesses end here."""
    total, buckets = split(search, node, column, bound)
    for way in range(RECALL, SCAN + 1):
        for at in range(len(buckets)):  # A scan of a small one gains most for its cost.
            bucket = buckets[len(buckets) - 1 - at if way == SCAN else at]
            if total >= bound or is_stopped(search):
                return total, buckets
            if is_worth_trying(way, bucket.size, bucket.quality):
                others, child = total - bucket.lower, enter(search, node, column, bucket)
                bucket.lower, bucket.quality = estimate(
                    search, child, view, way, bucket.lower, bound - others
                )
                total = others + bucket.lower
    return total, buckets


@lean_kernel
def _is_time_to_narrow(search: Search, node: Node, view: View, work_before: int) -> bool:
    """Narrowing pays only in a long search, so it waits until the search has cost as much as it will."""
    guesses, work = len(view.columns), search.counters[WORK] - work_before
    return search.demands.kind == FREE and work > guesses * (guesses // 16 + len(node.rows))


@lean_kernel
def least_total(
    search: Search, node: Node, view: View, room: Patterns, floor: int, bound: int, opener: int
) -> tuple[int, int]:
    """The total and the first guess that reaches it, or -1. The total is known to be at least `floor`.

    Only the opener is tried, unless it is ANY_GUESS. Narrower views are kept in `room`.
    """
    counters, most = search.counters, len(node.rows) * node.left
    width, work_before = counters[WIDTH], counters[WORK]
    key = key_of(search.board.keys, node, width + ((opener + 1) << 16))
    known, quality = recall(search.cache, key)
    if known >= bound:
        return known, -1
    floor, best, best_column = max(floor, known), min(bound, most + 1), -1
    if quality == EXACT and not width:
        best = known + 1  # Only the guess is wanted.
    moves = rate_moves(search, node, view, best) if opener == ANY_GUESS else only_move(search, node, opener)
    node, level, tries = moves.node, moves.least, width if opener == ANY_GUESS else 1
    may_narrow = opener == ANY_GUESS
    while max(level, floor) < best:
        for column in search.frames.queue[node.depth, : queue_moves(search, moves, level)]:
            total, buckets = _bound_buckets(search, node, view, column, best)
            for bucket in reversed(buckets):  # Small ones are cheap, and leave the large ones less slack.
                if total < best and bucket.quality != EXACT and not is_stopped(search):
                    others, child = total - bucket.lower, enter(search, node, column, bucket)
                    slack = best - others
                    total = others + least_total(search, child, view, room, bucket.lower, slack, ANY_GUESS)[0]
            if is_stopped(search):
                return floor, -1
            if total < best:
                best, best_column = total, column
            tries -= 1
            if tries == 0:
                floor = best
            if max(level, floor) >= best:
                break
        level += 1
        if may_narrow and max(level, floor) < best and _is_time_to_narrow(search, node, view, work_before):
            (view, room), may_narrow = narrowed(search, node, view, room), False
    if best > most:
        best = IMPOSSIBLE
    quality = EXACT if best_column >= 0 or best == IMPOSSIBLE else SCANNED
    remember(search.cache, key, best, quality, counters[WORK] - work_before)
    return best, best_column
