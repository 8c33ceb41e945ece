"""Plays a guess out against every answer, choosing the later guesses from a pool by their estimates.

This finds what an estimate cannot see: a bucket that no allowed guess splits well, such as `.atch`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludometry.core.lean import lean_kernel
from ludometry.guess.listed.estimates import FAR, GUESS, LOSS, Counters, Integers, estimate
from ludometry.guess.listed.words import Codes, Indices, Patterns

NEVER = 1 << 61
NO_LIMIT = -1
LONGEST_ODDS = 10
"""A doubtful word, which the game may refuse, is not played at longer odds against the likeliest."""
_SEARCHED_WELL, _ENOUGH_GUESSES = 30, 5
_CELLS_FOR_A_CHECK, _CELLS_FOR_A_TRY = 3, 100  # Other work, counted as the cells that take as long.
_RESCUE_WIDTH = 24
_DEEPEST = 40
ODDS_THAT_MATTER = 10_000
"""A loss at longer odds is not worth a further search."""
_YELLOW, _GREEN = 1, 2


class Playout(NamedTuple):
    """What the kernel needs to play guesses out.

    The table's rows are the answers, likeliest first. Its first columns are the same words as guesses.
    """

    table: Patterns
    guesses: Codes
    weights: Integers
    is_doubtful: NDArray[np.bool_]
    by_rank: Integers
    counters: Counters
    win: int
    hard_mode_base: int
    """The number of feedback letters, if probes must reuse what a pattern reveals; otherwise 0."""
    width: int
    """The most guesses to try in a bucket, unless they lose."""
    patience: int
    """Only one is tried once the work, which is counted in `counters`, is past this."""
    was_lost: NDArray[np.bool_]
    """The rows that some try has lost. Their buckets come first, as they tend to refute the next too."""


@lean_kernel
def _keep_allowed(allowed: Indices, guesses: Codes, played: int, pattern: int, base: int) -> int:
    """Move the probes that reuse what a pattern reveals to the front, and count them."""
    length, count = guesses.shape[1], len(allowed)
    revealed = 0  # The slots so far that are green or yellow, as bits.
    for slot in range(length):
        pattern, mark, symbol = pattern // base, pattern % base, guesses[played, slot]
        if mark != _GREEN and mark != _YELLOW:
            continue
        revealed |= 1 << slot
        needed = kept = 0
        for other in range(length):
            needed += revealed >> other & (guesses[played, other] == symbol)
        for at in range(count):
            probe, copies = allowed[at], 0
            for other in range(length):
                copies += guesses[probe, other] == symbol
            allowed[kept] = probe
            kept += copies >= needed and (mark == _YELLOW or guesses[probe, slot] == symbol)
        count = kept
    return count


def stack_for(rows: int, probes: int) -> Integers:
    """Scratch space for `play_out`. Only the part that is used takes memory."""
    return np.empty(_DEEPEST * (3 * rows + 2 * probes), np.int64)


@lean_kernel
def _place_of_least(costs: Integers, count: int) -> int:
    least = 0
    for at in range(count):
        if costs[at] < costs[least]:
            least = at
    return least


@lean_kernel
def _take_bucket(
    playout: Playout, bucket: Indices, waiting: Indices, column: int, is_lost: bool
) -> tuple[int, int]:
    """Move one bucket out of the waiting rows, first any that was lost before. Give its size and weight."""
    table, was_lost = playout.table, playout.was_lost
    suspect = size = weight = 0
    while suspect < len(waiting) and not was_lost[waiting[suspect]]:
        suspect += 1
    pattern = table[waiting[suspect if suspect < len(waiting) else 0], column]
    for at in range(len(waiting)):
        row = waiting[at]
        if table[row, column] == pattern:
            bucket[size] = row
            size, weight = size + 1, weight + playout.weights[row]
            was_lost[row] |= is_lost
        else:
            waiting[at - size] = row
    return size, weight


@lean_kernel
def _rate_options(
    playout: Playout,
    options: Indices,
    estimates: Integers,
    size: int,
    probes: Indices,
    column: int,
    left: int,
) -> tuple[int, int]:
    """Put the allowed probes behind a bucket's answers in `options`, and estimate the guesses to consider.

    It counts those guesses, and the allowed probes.
    """
    table, weights, by_rank = playout.table, playout.weights, playout.by_rank[left if 0 < left < FAR else 0]
    bucket, allowed = options[:size], len(probes)
    for at in range(allowed):
        options[size + at] = probes[at]
    if playout.hard_mode_base and size > 2:
        pattern, base = table[bucket[0], column], playout.hard_mode_base
        allowed = _keep_allowed(options[size : size + allowed], playout.guesses, column, pattern, base)
        playout.counters.seen[-1] += _CELLS_FOR_A_CHECK * len(probes)
    estimate(estimates, table, bucket, bucket, weights, by_rank, playout.win, playout.counters)
    least_for_probe = 0  # It leaves every answer to a later guess.
    for at in range(size):
        least_for_probe += weights[bucket[at]] * by_rank[0]
        if playout.is_doubtful[bucket[at]] and weights[bucket[at]] * LONGEST_ODDS < weights[bucket[0]]:
            estimates[at] = NEVER
    if estimates[_place_of_least(estimates, size)] <= least_for_probe:
        return size, allowed
    columns = options[size : size + allowed]
    estimate(estimates[size:], table, bucket, columns, weights, by_rank, playout.win, playout.counters)
    return size + allowed, allowed


@lean_kernel
def play_out(
    playout: Playout, stack: Integers, rows: Indices, probes: Indices, column: int, left: int, most_lost: int
) -> tuple[int, int]:
    """The cost after the guess of a column, and the weight it loses; `NEVER` if that is over `most_lost`.

    The guesses that are `left` include that one.
    """
    most_options, work = len(rows) + len(probes), playout.counters.seen
    if len(stack) < len(rows) + 2 * most_options:
        return NEVER, NEVER
    options, estimates, waiting = stack, stack[most_options:], stack[2 * most_options :]
    unsolved = cost = lost = 0
    for at in range(len(rows)):
        waiting[unsolved] = rows[at]
        unsolved += playout.table[rows[at], column] != playout.win
    left -= 1
    while unsolved:
        size, weight = _take_bucket(playout, options, waiting[:unsolved], column, left == 0)
        unsolved -= size
        cost += weight * (GUESS + LOSS * (left == 0))
        lost += weight * (left == 0)
        is_idle_probe = size == len(rows) > 1 and column >= len(playout.table)  # It could be played for ever.
        if lost > most_lost or is_idle_probe:
            return NEVER, NEVER
        if size == 1:
            continue

        # In a large bucket with guesses to spare, a loss only shows that this search is narrow.
        later = NO_LIMIT if size > _SEARCHED_WELL and left >= _ENOUGH_GUESSES else left
        count, probe_count = _rate_options(playout, options, estimates, size, probes, column, later)
        bucket, allowed = options[:size], options[size : size + probe_count]
        best, best_lost, previous, tries = NEVER, NEVER, -1, 0
        while tries < _RESCUE_WIDTH:
            at, is_rescue = _place_of_least(estimates, count), tries >= playout.width
            estimated, estimates[at] = estimates[at], NEVER
            work[-1] += _CELLS_FOR_A_TRY + count
            if estimated >= best or (tries and work[-1] > playout.patience):
                break
            if is_rescue and best_lost <= weight // ODDS_THAT_MATTER:
                break
            if is_rescue and estimated == previous:
                continue  # In a family such as .atch, one member fails as the other did.
            may_lose = best_lost - is_rescue if best_lost - is_rescue < most_lost - lost else most_lost - lost
            played, played_lost = play_out(
                playout, waiting[len(rows) :], bucket, allowed, options[at], later, may_lose
            )
            if played < best:
                best, best_lost = played, played_lost
            previous, tries = estimated, tries + 1
        if best == NEVER:
            return NEVER, NEVER
        cost, lost = cost + best, lost + best_lost
    return cost, lost
