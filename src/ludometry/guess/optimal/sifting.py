"""A quick way to the guess that makes most buckets of a middling set of rows.

Most guesses make few buckets, so a row nearly always shares its pattern with one of the rows just before it.
Counting those repeats alone rules these guesses out. The few that are left are counted in full.
"""

from ludometry.core.lean import lean_kernel
from ludometry.guess.optimal.lanes import (
    LANES,
    count_at_least,
    count_equal,
    equal_bits,
    filled,
    load,
    lowest_bit,
    prefetch,
    store,
)
from ludometry.guess.optimal.state import Counts, Ints, Node, Scanner, View

WINDOW = 12
"""How many earlier rows each row is compared with."""
MOST_SIFTED = 255
"""A count must fit a pattern's type."""

_FEWEST_SIFTED = 20
_ROWS_FOR_A_REPEAT = 6


@lean_kernel
def is_worth_sifting(view: View, node: Node, limit: int) -> bool:
    """Repeats are a poor bound where there are twins, or so few buckets that fourth guesses count.

    And a low limit is reached sooner by comparing the first rows in pairs.
    """
    size = len(node.rows)
    is_middling = _FEWEST_SIFTED <= size <= MOST_SIFTED and size <= min(
        2 * node.branching, _ROWS_FOR_A_REPEAT * limit
    )
    return is_middling and node.most_wins == 1 and not view.is_scattered


@lean_kernel
def sift(scanner: Scanner, view: View, rows: Ints, first: int, limit: int, extras: Counts) -> tuple[int, int]:
    """The fewest repeats of a block's guesses, or the limit if that is less; and the work that it took.

    Repeats stand for the extras too. Those that are not the fewest may be understated, but not below them.
    """
    recent, is_seen, size = scanner.recent, scanner.tally, len(rows)
    repeats = zero = filled(recent, 0)
    one, patterns = filled(recent, 1), load(view.cells, view.starts[rows[0]] + first)
    for at in range(WINDOW):
        store(recent, at * LANES, patterns)
    for at in range(1, size):
        start = view.starts[rows[at]] + first
        patterns, equals = load(view.cells, start), zero
        prefetch(view.cells, start + 2 * LANES)
        for earlier in range(WINDOW):
            equals = count_equal(equals, patterns, load(recent, (at - 1 + earlier) * LANES))
        store(recent, (at - 1 + WINDOW) * LANES, patterns)
        repeats = count_at_least(repeats, equals, one)
    store(scanner.repeats, first, repeats)
    waiting = equal_bits(count_at_least(zero, repeats, filled(recent, min(limit, size))), zero)
    work = size * (WINDOW + 10)
    while waiting:
        lane = lowest_bit(waiting)
        waiting &= waiting - 1
        if scanner.repeats[first + lane] < limit:
            start, buckets = (WINDOW - 1) * LANES + lane, 0
            for at in range(size):
                is_seen[recent[start + at * LANES]] = 1
            for at in range(size):
                pattern = recent[start + at * LANES]
                buckets += is_seen[pattern]
                is_seen[pattern] = 0
            scanner.repeats[first + lane] = size - buckets
            limit, work = min(limit, size - buckets), work + 3 * size
    store(extras, first, load(scanner.repeats, first))
    return limit, work
