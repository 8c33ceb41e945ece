"""Dropping guesses that tell nothing that another does not.

If each bucket of one guess lies within a bucket of another, the first is at least as good, here and in all
later positions: whatever is played after the second can be played after it. Two things limit that. It fails
in hard mode, and a dropped guess may be the answer, which is why winners are always tried apart from a view.
"""

from ludometry.core.lean import lean_kernel
from ludometry.guess.listed.words import Patterns
from ludometry.guess.optimal.lanes import LANES, equal_bits, load
from ludometry.guess.optimal.scan import scan
from ludometry.guess.optimal.state import Bits, Counts, Ints, Node, Search, View

DROPPED = 0xFFFF
"""The extra of a dropped guess."""


@lean_kernel
def padded(count: int) -> int:
    return (count + LANES - 1) // LANES * LANES


@lean_kernel
def sort_by(keys: Counts, places: Ints, order: Ints) -> None:
    """A counting sort of keys that are below `len(places) - 1`."""
    for count in range(len(places)):
        places[count] = 0
    for count in keys:
        places[count + 1] += 1
    for count in range(1, len(places)):
        places[count] += places[count - 1]
    for index, count in enumerate(keys):
        order[places[count]] = index
        places[count] += 1


@lean_kernel
def _pair_up(search: Search, rows: Ints, view: View, index: int, pairs: Ints) -> int:
    """Pairs of rows that join up each bucket of a guess, by their starts in the view."""
    latest, count = search.sizes, 0
    for row in rows:
        start = view.starts[row]
        pattern = view.cells[start + index]
        if latest[pattern]:
            pairs[count], pairs[count + 1] = latest[pattern] - 1, start
            count += 2
        latest[pattern] = start + 1
    for row in rows:
        latest[view.cells[view.starts[row] + index]] = 0
    return count


@lean_kernel
def _drop_coarser(cells: Patterns, pairs: Ints, waiting: Bits) -> None:
    """Take out of `waiting` each guess that splits none of the pairs."""
    for word in range(len(waiting)):
        coarser, first = waiting[word], word * LANES
        for at in range(0, len(pairs), 2):
            if not coarser:
                break
            coarser &= equal_bits(load(cells, pairs[at] + first), load(cells, pairs[at + 1] + first))
        waiting[word] ^= coarser


@lean_kernel
def _keep_undominated(search: Search, node: Node, view: View, order: Ints) -> int:
    """List the indices in the view that are kept, best first. The others get an extra of DROPPED."""
    frames, below, count = search.frames, node.depth + 1, len(view.columns)
    extras, kept = frames.extras[node.depth], 0
    scan(search.scanner, view, node, 2 * len(node.rows), False, frames.extras[below])
    # Each guess comes before all that it dominates.
    sort_by(search.scanner.repeats[:count], frames.winner_bounds[below, : len(node.rows) + 1], order)
    waiting = frames.allowed[below, : padded(count) // LANES]
    for word in range(len(waiting)):
        waiting[word] = -1 if (word + 1) * LANES <= count else (1 << count % LANES) - 1
    for index in order:
        if search.stop[0]:
            break
        word, bit = index // LANES, 1 << index % LANES
        if waiting[word] & bit:
            waiting[word] ^= bit
            pairs = frames.winner_bounds[below]
            _drop_coarser(view.cells, pairs[: _pair_up(search, node.rows, view, index, pairs)], waiting)
            order[kept] = index
            kept += 1
        else:
            extras[index] = DROPPED
    return kept


@lean_kernel
def narrowed(search: Search, node: Node, view: View, room: Patterns) -> tuple[View, Patterns]:
    """A view of the node's rows without dominated guesses, if there is room for it, and the room left."""
    order = search.frames.queue[node.depth + 1, : len(view.columns)]
    kept = order[: _keep_undominated(search, node, view, order)]
    width = padded(len(kept))
    if len(node.rows) * width > len(room):
        return view, room
    starts, columns = (
        search.frames.view_starts[node.depth],
        search.frames.view_columns[node.depth, : len(kept)],
    )
    for at, index in enumerate(kept):
        columns[at] = view.columns[index]
    branchings = search.frames.view_branchings[node.depth, : width // LANES]
    for block in range(len(branchings)):
        branchings[block] = len(node.rows) - search.scanner.repeats[kept[block * LANES]]
    for place, row in enumerate(node.rows):
        starts[row] = place * width
        source, target = view.cells[view.starts[row] :], room[starts[row] :]
        for at, index in enumerate(kept):
            target[at] = source[index]
        for at in range(len(kept), width):
            target[at] = 0
    return View(room, starts, columns, view.is_scattered, branchings), room[len(node.rows) * width :]
