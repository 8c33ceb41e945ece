"""Lower bounds on the total of a position, from cheap to dear, short of a search."""

from ludometry.core.lean import lean_kernel
from ludometry.guess.optimal.cache import key_of, recall, remember
from ludometry.guess.optimal.hard_mode import is_allowed, list_allowed
from ludometry.guess.optimal.landmarks import add_landmark, branching_from_landmarks
from ludometry.guess.optimal.scan import Scan, scan
from ludometry.guess.optimal.state import (
    EXACT,
    IMPOSSIBLE,
    REUSE_LAST_HINTS,
    ROUGH,
    SCANNED,
    WIDTH,
    WORK,
    Ints,
    Node,
    Search,
    View,
)

RECALL, GLANCE, SCAN = range(3)
"""Ways to a bound: look it up; try the guesses that can win; try all guesses."""

_FEWEST_RECALLED = 5
_MOST_GLANCED = 14
_FEWEST_IN_LANDMARK = 10
_MOST_WINNERS_TRIED = 100


@lean_kernel
def fewest_guesses(size: int, left: int, branching: int, most_wins: int) -> int:
    """A lower bound: each further guess multiplies the rows that can be won by at most `branching`."""
    total, winnable = size, most_wins
    for _ in range(left):
        if size <= winnable:
            return total
        total += size - winnable
        winnable *= branching
    return IMPOSSIBLE


@lean_kernel
def is_plain(size: int, wins: int) -> bool:
    """Whether `fewest_guesses` is the total, where some guess wins so many: play it, then any other row."""
    return size <= wins + 1


@lean_kernel
def count_buckets(search: Search, node: Node, column: int) -> int:
    """List the patterns that occur, and count them.

    Each bucket gets its size in `sizes`. In `twins` it gets the most of its rows that a guess wins, less one.
    """
    table, first_twins, rows = search.board.table, search.board.first_twins, node.rows
    sizes, patterns, count = search.sizes, search.patterns, 0
    for row in rows:
        pattern = table[row, column]
        patterns[count] = pattern
        count += sizes[pattern] == 0
        sizes[pattern] += 1
    for at in range(1, len(rows) if node.most_wins > 1 else 0):
        pattern, earlier, twins = table[rows[at], column], at - 1, 0
        while earlier >= 0 and first_twins[rows[earlier]] == first_twins[rows[at]]:
            twins += table[rows[earlier], column] == pattern
            earlier -= 1
        search.twins[pattern] = max(search.twins[pattern], twins)
    return count


@lean_kernel
def bound_by_sizes(search: Search, node: Node, column: int) -> tuple[int, bool, int]:
    """A bound on the total with this guess first, whether it is exact, and the rows that the guess wins."""
    sizes, twins = search.sizes, search.twins
    total, is_exact, won = len(node.rows), True, 0
    for pattern in search.patterns[: count_buckets(search, node, column)]:
        size, wins = sizes[pattern], twins[pattern] + 1
        sizes[pattern] = twins[pattern] = 0
        if pattern == search.board.win:
            won = size
        else:
            total += fewest_guesses(size, node.left - 1, node.branching, wins)
            is_exact &= is_plain(size, wins)
    return min(total, IMPOSSIBLE), is_exact, won


@lean_kernel
def list_winners(search: Search, node: Node, columns: Ints) -> int:
    """The allowed guesses that win some row."""
    allowed, count = search.frames.allowed[node.depth if node.restriction else 0], 0
    for row in node.rows:
        for column in search.board.winners[row]:
            if column >= 0 and not search.marked[column] and is_allowed(allowed, column):
                search.marked[column] = True
                columns[count] = column
                count += 1
    for column in columns[:count]:
        search.marked[column] = False
    return count


@lean_kernel
def allowed_view(search: Search, node: Node, view: View, columns: Ints) -> View:
    if not node.restriction:
        return view
    allowed = columns[: list_allowed(search.frames.allowed[node.depth], columns)]
    return View(view.cells, view.starts, allowed, True, view.branchings[:0])


@lean_kernel
def _best_winner(search: Search, node: Node) -> tuple[int, bool]:
    """The least bound of a guess that can win, and whether it is exact."""
    least, is_exact = IMPOSSIBLE, False
    floor = fewest_guesses(len(node.rows), node.left, node.branching, node.most_wins)
    winners = search.frames.winners[node.depth]
    for column in winners[: list_winners(search, node, winners)]:
        search.counters[WORK] += 8 * len(node.rows)
        total, exact, _ = bound_by_sizes(search, node, column)
        if total < least or (total == least and exact):
            least, is_exact = total, exact
            if is_exact and least == floor:
                break
    return least, is_exact


@lean_kernel
def _look_up(search: Search, node: Node) -> tuple[int, int]:
    size = len(node.rows)
    lower, quality = recall(search.cache, key_of(search.board.keys, node, search.counters[WIDTH]))
    search.counters[WORK] += 200
    if quality == ROUGH and size >= _FEWEST_IN_LANDMARK:
        search.counters[WORK] += 1000 + 30 * size
        branching = branching_from_landmarks(search.landmarks, node)
        lower = max(lower, fewest_guesses(size, node.left, branching, node.most_wins))
    return lower, quality


@lean_kernel
def _scan_for_least(search: Search, node: Node, view: View, limit: int) -> Scan:
    view = allowed_view(search, node, view, search.scanner.columns)
    found = scan(search.scanner, view, node, limit, True, search.frames.extras[node.depth])
    search.counters[WORK] += found.work
    if search.demands.kind == REUSE_LAST_HINTS:
        return Scan(found.extra, found.column, node.branching, found.work)
    if len(node.rows) >= _FEWEST_IN_LANDMARK and found.branching < len(node.rows) - 1:
        add_landmark(search.landmarks, search.counters, node, found.branching)
    return found


@lean_kernel
def _try_guesses(search: Search, node: Node, view: View, way: int, bound: int) -> tuple[int, int]:
    size = len(node.rows)
    by_winner, is_exact, unseen_wins = IMPOSSIBLE, False, node.most_wins
    if size <= _MOST_WINNERS_TRIED:
        (by_winner, is_exact), unseen_wins = _best_winner(search, node), 0
    if by_winner <= 2 * size:  # No guess that cannot win does better.
        return by_winner, EXACT if is_exact else SCANNED
    if way == GLANCE:
        return 2 * size, ROUGH
    # The scan goes on past the bound, as the next guess will want to know a little more.
    wanted = 1 if node.left == 2 else 2 * max(bound - 2 * size, 0) + 2
    found = _scan_for_least(search, node, view, min(by_winner - 2 * size, wanted, 2 * size))
    lower = 2 * size + found.extra - unseen_wins
    if found.column >= 0:
        total, is_exact, _ = bound_by_sizes(search, node, found.column)
        is_exact &= total == lower
    elif lower < by_winner:
        return lower, ROUGH
    if is_exact:
        return lower, EXACT
    return max(lower, fewest_guesses(size, node.left, found.branching, node.most_wins)), SCANNED


@lean_kernel
def is_worth_trying(way: int, size: int, quality: int) -> bool:
    if way == RECALL:
        return quality != EXACT and size >= _FEWEST_RECALLED
    return quality == ROUGH and (way == SCAN or size <= _MOST_GLANCED)


@lean_kernel
def estimate(search: Search, node: Node, view: View, way: int, known: int, bound: int) -> tuple[int, int]:
    """A lower bound of at least `known`, and its quality. There is no need to go past `bound`."""
    work_before = search.counters[WORK]
    lower, quality = _look_up(search, node) if way == RECALL else _try_guesses(search, node, view, way, bound)
    if quality != EXACT:
        lower = max(lower, known)
    if lower > len(node.rows) * node.left:
        lower, quality = IMPOSSIBLE, EXACT
    if way != RECALL and (way == SCAN or quality == EXACT) and len(node.rows) >= _FEWEST_RECALLED:
        key = key_of(search.board.keys, node, search.counters[WIDTH])
        remember(search.cache, key, lower, quality, search.counters[WORK] - work_before)
    return lower, quality
