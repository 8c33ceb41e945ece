"""Whether a position can be won in time, whatever the total.

Fewer answers are never harder to win. So a position is lost as soon as a part of it is, which is called a
*core*; and once a guess has failed on a core, every guess that leaves that core in one bucket fails too.
"""

from typing import NamedTuple

from ludometry.core.lean import lean_kernel
from ludometry.guess.optimal.bounds import allowed_view, list_winners
from ludometry.guess.optimal.cache import key_of, recall, remember
from ludometry.guess.optimal.dominance import sort_by
from ludometry.guess.optimal.families import list_families, only_family
from ludometry.guess.optimal.hard_mode import is_allowed
from ludometry.guess.optimal.lanes import (
    LANES,
    count_equal,
    equal_bits,
    filled,
    load,
    lowest_bit,
)
from ludometry.guess.optimal.moves import enter, is_stopped, list_symmetries, mark_tried, split
from ludometry.guess.optimal.scan import scan
from ludometry.guess.optimal.state import (
    ANY_GUESS,
    IMPOSSIBLE,
    REUSE_LAST_HINTS,
    WORK,
    Bits,
    Ints,
    Node,
    Search,
    View,
)

OPEN, LOST, WON = range(3)
"""A position stays open if some guesses were not tried."""

EVERY_GUESS, NO_GUESS = IMPOSSIBLE, 0
"""Widths of a search. With no guess it still consults the cache and the families."""

_VARIANT = -1  # Sets these entries of the cache apart from totals.
_MOST_RATED = 64
_FAIR_BUCKET = 4


class Decision(NamedTuple):
    """What a search has found out about a position."""

    outcome: int
    column: int
    """If it is won, a guess that does it."""
    core: Ints
    """If it is not won, the rows that are to blame."""


@lean_kernel
def _allowed(search: Search, node: Node) -> Bits:
    allowed: Bits = search.frames.allowed[node.depth if node.restriction else 0]
    return allowed


@lean_kernel
def _win_at_once(search: Search, node: Node) -> int:
    """A guess that wins every row, or -1."""
    board = search.board
    for column in board.winners[node.rows[0]]:
        wins_all = column >= 0 and is_allowed(_allowed(search, node), column)
        for row in node.rows:
            wins_all = wins_all and board.table[row, column] == board.win
        if wins_all:
            return int(column)
    return -1


@lean_kernel
def _parting_guesses(view: View, rows: Ints, first: int, lanes: int) -> tuple[int, int]:
    """Of a block's guesses in `lanes`, those that part all rows. And how many rows it took to see that."""
    zero, seen = filled(view.cells, 0), 1
    while lanes and seen < len(rows):
        patterns, equals = load(view.cells, view.starts[rows[seen]] + first), zero
        for earlier in rows[:seen]:
            equals = count_equal(equals, patterns, load(view.cells, view.starts[earlier] + first))
        lanes &= equal_bits(equals, zero)
        seen += 1
    return lanes, seen


@lean_kernel
def _win_in_two(search: Search, node: Node, view: View) -> Decision:
    """Where a guess wins one row at most, it takes a guess that parts them all."""
    allowed, rows, needed = _allowed(search, node), node.rows, 1
    for word in range(len(allowed)):
        lanes, seen = _parting_guesses(view, rows, word * LANES, allowed[word])
        search.counters[WORK] += seen * seen
        if lanes:
            for row in rows:  # One that may win saves a guess.
                if _parting_guesses(view, rows, row // LANES * LANES, 1 << row % LANES)[0]:
                    return Decision(WON, row, rows)
            return Decision(WON, word * LANES + lowest_bit(lanes), rows)
        needed = max(needed, seen)
    return Decision(LOST, -1, rows[:needed])


@lean_kernel
def _drop_keeping_together(view: View, core: Ints, waiting: Bits) -> None:
    """Take out of `waiting` the guesses that leave all of a core in one bucket."""
    for word in range(len(waiting)):
        together, first = waiting[word], word * LANES
        if together:
            patterns = load(view.cells, view.starts[core[0]] + first)
            for row in reversed(core[1:]):
                together &= equal_bits(patterns, load(view.cells, view.starts[row] + first))
                if not together:
                    break
            waiting[word] ^= together


@lean_kernel
def _queue_guesses(search: Search, node: Node, view: View, width: int) -> int:
    """List the allowed guesses, those that split best first, and let all wait that tell something."""
    frames, depth = search.frames, node.depth
    allowed, waiting, tried = _allowed(search, node), frames.waiting[depth], frames.tried[depth]
    for word in range(len(waiting)):
        waiting[word] = allowed[word]
    for column in range(len(tried)):
        tried[column] = False
    if search.demands.kind != REUSE_LAST_HINTS:
        _drop_keeping_together(view, node.rows, waiting)
    # A search of every guess most likely fails, and then their order matters little.
    rows = node.rows[:_MOST_RATED] if width == EVERY_GUESS else node.rows
    rated = Node(rows, node.left, depth, node.restriction, _FAIR_BUCKET, 1)
    view, extras = allowed_view(search, node, view, frames.view_columns[depth]), frames.extras[depth]
    search.counters[WORK] += scan(search.scanner, view, rated, 2 * len(rows), False, extras).work
    winners = frames.winners[depth, : list_winners(search, node, frames.winners[depth])]
    for column in winners:
        search.marked[column] = True
    for at, column in enumerate(view.columns):
        extras[at] += not search.marked[column]
    for column in winners:
        search.marked[column] = False
    queue = frames.queue[depth, : len(view.columns)]
    sort_by(extras[: len(queue)], frames.winner_bounds[depth, : 2 * len(rows) + 3], queue)
    for at, index in enumerate(queue):
        queue[at] = view.columns[index]
    return len(queue)


@lean_kernel
def _decide(search: Search, node: Node, view: View, width: int, opener: int) -> Decision:
    """Try at most `width` guesses in each position, and here only the opener unless that is ANY_GUESS.

    The rows of all positions must follow one order, since the cache keeps a core as a number of first rows.
    What it returns once the search `is_stopped` means nothing.
    """
    frames, rows, depth, work_before = search.frames, node.rows, node.depth, search.counters[WORK]
    key = key_of(search.board.keys, node, _VARIANT)
    found = Decision(LOST, -1, rows)
    if node.left < 1:
        return found
    if opener == ANY_GUESS:
        column = _win_at_once(search, node) if len(rows) <= node.most_wins else -1
        if column >= 0 or node.left == 1:
            return Decision(WON if column >= 0 else LOST, column, rows)
        known, outcome = recall(search.cache, key)
        if outcome != OPEN:
            return Decision(outcome, known, rows[:known] if outcome == LOST else rows)
        if node.left == 2 and node.most_wins == 1:
            found = _win_in_two(search, node, view)
            _keep(search, key, found, width, work_before)
            return found
        if not known:
            families = frames.families[depth]
            for family in families[: list_families(search, node, families)]:
                members = only_family(search, node, family)
                if len(members.rows) == len(rows):
                    break
                part = _decide(search, members, view, 1 if width == 1 else EVERY_GUESS, ANY_GUESS)
                if part.outcome == LOST:
                    return part
        if known >= width:
            return Decision(OPEN, -1, rows)
        queue = frames.queue[depth, : _queue_guesses(search, node, view, width)]
        symmetries = frames.symmetries[depth, : list_symmetries(search, node, frames.symmetries[depth])]
    else:
        queue, symmetries = frames.queue[depth, :1], rows[:0]
        queue[0], frames.tried[depth, opener] = opener, False
    tries = 0
    for column in queue:
        if frames.tried[depth, column] or (
            opener == ANY_GUESS and not is_allowed(frames.waiting[depth], column)
        ):
            continue
        if tries == width:
            found = Decision(OPEN, -1, rows)
            break
        tries += 1
        mark_tried(search, depth, symmetries, column)
        total, buckets = split(search, node, column, IMPOSSIBLE)
        if total >= IMPOSSIBLE:
            continue
        part, is_general = Decision(WON, column, rows), False
        for turn in range(0 if node.left > 3 else len(buckets), 2 * len(buckets)):  # A glance at each, first.
            bucket, is_glance = buckets[turn % len(buckets)], turn < len(buckets)
            if bucket.size >= node.left:  # Or else each row is guessed in turn.
                child = enter(search, node, column, bucket)
                later = _decide(search, child, view, NO_GUESS if is_glance else width, ANY_GUESS)
                if is_stopped(search):
                    return Decision(OPEN, -1, rows)
                if later.outcome == LOST or (later.outcome == OPEN and not is_glance):
                    part, is_general = later, child.restriction == node.restriction
                    break
        if part.outcome == WON:
            found = part
            break
        if opener != ANY_GUESS:
            return Decision(part.outcome, part.column, part.core if is_general else rows)
        if part.outcome == OPEN:
            found = Decision(OPEN, -1, rows)
        if is_general:  # In hard mode a core may be lost only for what this clue forbids.
            _drop_keeping_together(view, part.core, frames.waiting[depth])
    if opener == ANY_GUESS and not is_stopped(search):
        _keep(search, key, found, width, work_before)
    return found


@lean_kernel
def _keep(search: Search, key: tuple[int, int], found: Decision, width: int, work_before: int) -> None:
    known = found.column if found.outcome == WON else len(found.core) if found.outcome == LOST else width
    remember(search.cache, key, known, found.outcome, search.counters[WORK] - work_before)


@lean_kernel
def decide(
    search: Search, node: Node, view: View, width: int, opener: int, core: Ints
) -> tuple[int, int, int]:
    """The decision for Python: its outcome, its guess, and the size of its core, which is copied out."""
    found = _decide(search, node, view, width, opener)
    for at, row in enumerate(found.core):
        core[at] = row
    return found.outcome, found.column, len(found.core)
