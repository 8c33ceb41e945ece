"""How well every guess splits a set of rows, for a block of guesses at a time.

The *rank* of a row is the number of earlier rows in its bucket. After a guess that does not win, each row
needs a second guess. That one wins at most `most_wins` rows of a bucket, so those of a higher rank need a
third. The second and third together win at most `branching` times as many, so still higher ranks need a
fourth. A guess's *extra* counts these third and fourth guesses: it costs at least 2 * rows + extra.

Few rows are compared in pairs, which tells more: the second guess wins one set of twins, so each other set in
the bucket needs a third.
"""

from typing import NamedTuple

from ludometry.core.lean import lean_kernel
from ludometry.guess.optimal.lanes import (
    LANES,
    add_surplus,
    count_at_least,
    count_equal,
    filled,
    load,
    prefetch,
    smallest,
    store,
)
from ludometry.guess.optimal.sifting import is_worth_sifting, sift
from ludometry.guess.optimal.state import Counts, Ints, Node, Scanner, View

_LARGEST_COUNT = 0xFFFF


def most_paired(pattern_bytes: int) -> int:
    """The rows that are compared in pairs. An extra must fit a pattern's type; and wide tallies are slow."""
    return 127 if pattern_bytes == 1 else 384


class Scan(NamedTuple):
    """What a scan of all guesses has found."""

    extra: int
    """The least of any guess, or the limit if that is less."""
    column: int
    """A guess that has it, or -1."""
    branching: int
    """No guess has more buckets."""
    work: int


@lean_kernel
def _gather(view: View, row: int, first: int, scanner: Scanner, at: int) -> None:
    start, last = view.starts[row], len(view.columns) - 1
    for lane in range(LANES):
        scanner.block[at + lane] = view.cells[start + view.columns[min(first + lane, last)]]


@lean_kernel
def _compare_pairs(
    scanner: Scanner, view: View, rows: Ints, first: int, ranks: tuple[int, int], limit: int, extras: Counts
) -> tuple[int, int]:
    """For few rows. It stops once every extra has reached the limit. Returns the least, and the rows seen."""
    block, seen = scanner.block, 0
    zero, one = filled(block, 0), filled(block, 1)
    fourth, first_twins = filled(block, min(ranks[1], len(rows))), scanner.first_twins
    repeats = with_twin = fourths = extra = zero
    for row in rows:
        if view.is_scattered:
            _gather(view, row, first, scanner, seen * LANES)
            patterns = load(block, seen * LANES)
        else:
            patterns = load(view.cells, view.starts[row] + first)
            prefetch(view.cells, view.starts[row] + first + 2 * LANES)
            store(block, seen * LANES, patterns)
        rank = zero
        for earlier in range(seen):
            rank = count_equal(rank, patterns, load(block, earlier * LANES))
        if ranks[0] > 1:
            twins, twin = zero, seen - 1
            while twin >= 0 and first_twins[rows[twin]] == first_twins[row]:
                twins = count_equal(twins, patterns, load(block, twin * LANES))
                twin -= 1
            with_twin = count_at_least(with_twin, twins, one)
        repeats, fourths = count_at_least(repeats, rank, one), count_at_least(fourths, rank, fourth)
        extra = add_surplus(fourths, repeats, with_twin)
        seen += 1
        if seen > limit and smallest(extra) >= limit:
            break
    store(scanner.repeats, first, repeats)
    store(extras, first, extra)
    return smallest(extra), seen


@lean_kernel
def _tally_buckets(
    scanner: Scanner, view: View, rows: Ints, first: int, ranks: tuple[int, int], extras: Counts
) -> int:
    """For many rows. Returns the least extra."""
    block, tally = scanner.block, scanner.tally
    for row in rows:
        if view.is_scattered:
            _gather(view, row, first, scanner, 0)
        else:
            store(block, 0, load(view.cells, view.starts[row] + first))
            prefetch(view.cells, view.starts[row] + first + LANES)
        for lane in range(LANES):
            tally[block[lane] * LANES + lane] += 1
    zero, one = filled(tally, 0), filled(tally, 1)
    third, fourth = filled(tally, min(ranks[0], _LARGEST_COUNT)), filled(tally, min(ranks[1], _LARGEST_COUNT))
    repeats = extra = zero
    for at in range(0, len(tally), LANES):
        sizes = load(tally, at)
        repeats = add_surplus(repeats, sizes, one)
        extra = add_surplus(add_surplus(extra, sizes, third), sizes, fourth)
        store(tally, at, zero)
    store(scanner.repeats, first, repeats)
    store(extras, first, extra)
    return int(smallest(extra))


@lean_kernel
def scan(scanner: Scanner, view: View, node: Node, limit: int, only_least: bool, extras: Counts) -> Scan:
    """Find the extra of each guess. One that reaches the limit may be understated, but not below it.

    With `only_least`, the limit falls to the least extra so far.
    """
    rows, size = node.rows, len(node.rows)
    ranks = (node.most_wins, node.most_wins * node.branching)
    least, column, fewest_repeats, work = limit, -1, size, 0
    paired, blocks = len(scanner.block) // LANES, (len(view.columns) + LANES - 1) // LANES
    # The guess that was best last time is often good again, and a low limit shortens all other blocks.
    start = scanner.best_block[0] if only_least and scanner.best_block[0] < blocks else 0
    for turn in range(start, start + blocks):
        first = (turn - blocks if turn >= blocks else turn) * LANES
        if only_least and len(view.branchings):
            branching = view.branchings[first // LANES]
            if size - node.most_wins * branching >= limit:  # Fewer rows cannot make more buckets.
                fewest_repeats = min(fewest_repeats, size - branching)
                continue
        extra, is_settled = 0, only_least and is_worth_sifting(view, node, limit)
        if is_settled:
            extra, spent = sift(scanner, view, rows, first, limit, extras)
            work += spent
        elif size <= paired or 3 * limit <= 2 * paired:
            extra, seen = _compare_pairs(scanner, view, rows[:paired], first, ranks, limit, extras)
            is_settled = size <= paired or extra >= limit
            work += seen * (seen // 2 + (LANES if view.is_scattered else 10))
        if not is_settled:
            extra = _tally_buckets(scanner, view, rows, first, ranks, extras)
            work += size * LANES + len(scanner.tally) // 8
        fewest_repeats = min(fewest_repeats, smallest(load(scanner.repeats, first)))
        if extra < least:
            least, at = extra, first
            while extras[at] != extra:
                at += 1
            column = view.columns[min(at, len(view.columns) - 1)]
            if only_least:
                limit, scanner.best_block[0] = least, first // LANES
                if least == 0:
                    return Scan(least, column, size, work)
    return Scan(least, column, size - fewest_repeats, work)


@lean_kernel
def find_extras(scanner: Scanner, view: View, node: Node, extras: Counts) -> int:
    """Returns the most buckets that a guess may make."""
    return scan(scanner, view, node, 2 * len(node.rows), False, extras).branching
