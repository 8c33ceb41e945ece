"""The guesses of a node in the order of their bounds, and the buckets of each."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludometry.core.lean import lean_kernel
from ludometry.guess.optimal.bounds import (
    allowed_view,
    bound_by_sizes,
    count_buckets,
    fewest_guesses,
    is_plain,
    list_winners,
)
from ludometry.guess.optimal.hard_mode import is_allowed, list_allowed, restrict
from ludometry.guess.optimal.lanes import LANES, equal_bits, filled, load, lowest_bit
from ludometry.guess.optimal.scan import scan
from ludometry.guess.optimal.state import (
    BUDGET,
    FREE,
    REUSE_LAST_HINTS,
    ROUGH,
    WORK,
    Bits,
    Board,
    Ints,
    Node,
    Search,
    View,
)

_FEWEST_FOR_SYMMETRY = 8


class Moves(NamedTuple):
    """The guesses that a node has to try.

    The bounds of `winners` and the extras of `probes` are in the node's frame.
    """

    node: Node
    """With what rating the guesses has shown about it."""
    winners: Ints
    probes: Ints
    symmetries: Ints
    least: int


@lean_kernel
def is_stopped(search: Search) -> bool:
    return bool(search.stop[0] or search.counters[WORK] > search.counters[BUDGET])


@lean_kernel
def _keeps(image: Ints, rows: Ints, is_row: NDArray[np.bool_], columns: Ints, allowed: Bits) -> bool:
    for row in rows:
        if not is_row[image[row]]:
            return False
    for column in columns:  # noqa: SIM110 - kernels have no generator expressions
        if not is_allowed(allowed, image[column]):
            return False
    return True


@lean_kernel
def list_symmetries(search: Search, node: Node, kept: Ints) -> int:
    """Those that map the rows and the allowed guesses to themselves."""
    if len(node.rows) < _FEWEST_FOR_SYMMETRY or not len(search.board.symmetries):
        return 0
    allowed, columns, count = search.frames.allowed[node.depth], search.scanner.columns, 0
    columns = columns[: list_allowed(allowed, columns) if node.restriction else 0]
    for row in node.rows:
        search.marked[row] = True
    for index in range(len(search.board.symmetries)):
        image = search.board.symmetries[index]
        if _keeps(image, node.rows, search.marked, columns, allowed):
            kept[count] = index
            count += 1
    for row in node.rows:
        search.marked[row] = False
    return count


@lean_kernel
def rate_moves(search: Search, node: Node, view: View, bound: int) -> Moves:
    frames, size, depth = search.frames, len(node.rows), node.depth
    view = allowed_view(search, node, view, frames.view_columns[depth])
    found = scan(search.scanner, view, node, max(bound - 2 * size, 0), False, frames.extras[depth])
    forgets = search.demands.kind == REUSE_LAST_HINTS
    branching = node.branching if forgets else min(node.branching, found.branching)
    node = Node(node.rows, node.left, depth, node.restriction, branching, node.most_wins)
    winners = frames.winners[depth, : list_winners(search, node, frames.winners[depth])]
    symmetries = frames.symmetries[depth, : list_symmetries(search, node, frames.symmetries[depth])]
    least, most_wins = 2 * size + found.extra, 1
    for at, column in enumerate(winners):
        if search.stop[0]:
            break
        total, _, wins = bound_by_sizes(search, node, column)
        frames.winner_bounds[depth, at] = total
        least, most_wins = min(least, total), max(most_wins, wins)
    search.counters[WORK] += found.work + 8 * size * len(winners)
    for column in range(frames.tried.shape[1]):
        frames.tried[depth, column] = False
    node = Node(node.rows, node.left, depth, node.restriction, node.branching, most_wins)
    return Moves(node, winners, view.columns, symmetries, least)


@lean_kernel
def only_move(search: Search, node: Node, column: int) -> Moves:
    frames, depth = search.frames, node.depth
    frames.winners[depth, 0], frames.winner_bounds[depth, 0], frames.tried[depth, column] = column, 0, False
    return Moves(node, frames.winners[depth, :1], node.rows[:0], node.rows[:0], 0)


@lean_kernel
def mark_tried(search: Search, depth: int, symmetries: Ints, column: int) -> None:
    """The guess, and all that are the same but for a symmetry."""
    tried, waiting, count = search.frames.tried[depth], search.scanner.columns, 1
    tried[column], waiting[0] = True, column
    while count:
        count -= 1
        reached = waiting[count]
        for symmetry in symmetries:
            image = search.board.symmetries[symmetry, reached]
            if not tried[image]:
                tried[image], waiting[count] = True, image
                count += 1


@lean_kernel
def _tells_something(board: Board, rows: Ints, column: int) -> bool:
    first = board.table[rows[0], column]
    for row in rows:
        if board.table[row, column] != first:
            return True
    return bool(first == board.win)


@lean_kernel
def queue_moves(search: Search, moves: Moves, level: int) -> int:
    """List the guesses whose bound is `level`, but for those that need no trying."""
    frames, depth, count = search.frames, moves.node.depth, 0
    queue, extras = frames.queue[depth], frames.extras[depth]
    for at, column in enumerate(moves.winners):
        if frames.winner_bounds[depth, at] == level:
            queue[count] = column
            count += 1
    extra = level - 2 * len(moves.node.rows)
    if 0 <= extra <= 2 * len(moves.node.rows):
        for first in range(0, len(moves.probes), LANES):
            matches = equal_bits(load(extras, first), filled(extras, extra))
            while matches and first + lowest_bit(matches) < len(moves.probes):
                queue[count] = moves.probes[first + lowest_bit(matches)]
                matches &= matches - 1
                count += 1
    kept, wants_all = 0, not len(moves.probes) or search.demands.kind == REUSE_LAST_HINTS
    for column in queue[:count]:
        is_wanted = wants_all or _tells_something(search.board, moves.node.rows, column)
        if is_wanted and not frames.tried[depth, column]:
            mark_tried(search, depth, moves.symmetries, column)
            queue[kept] = column
            kept += 1
    return kept


@lean_kernel
def split(search: Search, node: Node, column: int, bound: int) -> tuple[int, NDArray[Any]]:
    """A bound on the total with this guess first, and the buckets that may raise it, largest first."""
    board, sizes, buckets = search.board, search.sizes, search.frames.buckets[node.depth]
    search.counters[WORK] += 100 + 10 * len(node.rows)
    patterns = search.patterns[: count_buckets(search, node, column)]
    total, count, start = len(node.rows), 0, 0
    for pattern in patterns:
        size, wins = sizes[pattern], search.twins[pattern] + 1
        sizes[pattern], search.twins[pattern] = start, 0
        if pattern != board.win:
            lower = fewest_guesses(size, node.left - 1, node.branching, wins)
            total += lower
            if not is_plain(size, wins):
                at, count = count, count + 1
                while at and buckets[at - 1].size < size:
                    buckets[at] = buckets[at - 1]
                    at -= 1
                bucket = buckets[at]
                bucket.pattern, bucket.start, bucket.size = pattern, start, size
                bucket.wins, bucket.lower, bucket.quality = wins, lower, ROUGH
        start += size
    if total < bound and count:
        rows = search.frames.rows[node.depth]
        for row in node.rows:
            pattern = board.table[row, column]
            rows[sizes[pattern]] = row
            sizes[pattern] += 1
    for pattern in patterns:
        sizes[pattern] = 0
    return total, buckets[:count]


@lean_kernel
def enter(search: Search, node: Node, column: int, bucket: Any) -> Node:
    """The position in one bucket of the latest split."""
    frames, depth, restriction = search.frames, node.depth, 0
    if search.demands.kind != FREE:
        search.counters[WORK] += 6 * frames.allowed.shape[1]
        clue = (column, bucket.pattern)
        restriction = restrict(search.demands, search.board.table, clue, frames.allowed, node)
    rows = frames.rows[depth, bucket.start : bucket.start + bucket.size]
    return Node(rows, node.left - 1, depth + 1, restriction, node.branching, bucket.wins)
