"""Plays a guess out against every answer, choosing the later guesses from a pool by their estimates.

This finds what an estimate cannot see: a bucket that no allowed guess splits well, such as `.atch`.
"""

from typing import NamedTuple

import numpy as np

from ludometry.core.jit import kernel
from ludometry.guess.listed.estimates import FAR, GUESS, LOSS, Integers, estimate
from ludometry.guess.listed.words import Codes, Indices, Patterns

_NEVER = 1 << 61
_YELLOW, _GREEN = 1, 2


class Playout(NamedTuple):
    """The table's rows are the answers, likeliest first. Its first columns are the same words as guesses."""

    table: Patterns
    guesses: Codes
    weights: Integers
    by_rank: Integers
    seen: Integers
    win: int
    hard_mode_base: int
    """The number of feedback letters, if probes must reuse what a pattern reveals; otherwise 0."""
    width: int
    """The most guesses to try in a bucket."""


@kernel
def _still_allowed(guesses: Codes, probes: Indices, played: int, pattern: int, base: int) -> Indices:
    length = guesses.shape[1]
    allowed, count = np.empty(len(probes), np.intp), len(probes)
    for at in range(count):
        allowed[at] = probes[at]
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
    return allowed[:count]


@kernel
def _place_of_least(costs: Integers) -> int:
    least = 0
    for at in range(len(costs)):
        if costs[at] < costs[least]:
            least = at
    return least


@kernel
def play_out(playout: Playout, rows: Indices, probes: Indices, column: int, left: int) -> tuple[int, int]:
    """The cost after the guess of a column, and the weight that is lost. `left` counts that guess too."""
    table, weights, win = playout.table, playout.weights, playout.win
    waiting, bucket = np.empty(len(rows), np.intp), np.empty(len(rows), np.intp)
    unsolved = cost = lost = 0
    for row in rows:
        waiting[unsolved] = row
        unsolved += table[row, column] != win
    left -= 1
    by_rank = playout.by_rank[left if 0 < left < FAR else 0]
    while unsolved:
        pattern = int(table[waiting[0], column])
        size = others = weight = 0
        for row in waiting[:unsolved]:
            if table[row, column] == pattern:
                bucket[size] = row
                size, weight = size + 1, weight + weights[row]
            else:
                waiting[others] = row
                others += 1
        unsolved = others
        if size == len(rows) > 1 and column >= len(table):
            return _NEVER, 0  # A probe that tells nothing could be played for ever.
        cost += weight * (GUESS + LOSS * (left == 0))
        lost += weight * (left == 0)
        if size == 1:
            continue

        answers, allowed = bucket[:size], probes
        if playout.hard_mode_base and size > 2:
            allowed = _still_allowed(playout.guesses, probes, column, pattern, playout.hard_mode_base)
        of_answers = estimate(table, answers, answers, weights, by_rank, win, playout.seen)
        # A probe leaves every answer to a later guess, so it cannot beat this.
        needs_probe = of_answers[_place_of_least(of_answers)] > weight * by_rank[0]
        probing = allowed[: len(allowed) * needs_probe]
        of_probes = estimate(table, answers, probing, weights, by_rank, win, playout.seen)
        best, best_lost = _NEVER, 0
        for _ in range(playout.width):
            options, costs, at = answers, of_answers, _place_of_least(of_answers)
            probe = _place_of_least(of_probes)
            if len(probing) and of_probes[probe] < costs[at]:
                options, costs, at = probing, of_probes, probe
            if costs[at] >= best:
                break
            costs[at] = _NEVER
            played, played_lost = play_out(playout, answers, allowed, options[at], left)
            if played < best:
                best, best_lost = played, played_lost
        cost, lost = cost + best, lost + best_lost
    return cost, lost
