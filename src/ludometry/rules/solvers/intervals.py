"""Routines that enclose the value of every node between two floats.

Each sum is widened by the most that rounding can have cost it. In a loop, sweeps first close in on the
values. That proves nothing, however small the last change. So the bounds are then moved apart, and accepted
only if further sweeps move none of them outwards, which no wrong bound can do where play must end.
"""

from math import inf

from ludometry.rules.game import CHANCE, END
from ludometry.rules.routines import Bytes, Floats, Int32s, routine
from ludometry.rules.routines.intrinsics import expect
from ludometry.rules.solvers.ordering import Ordered
from ludometry.rules.solvers.valuation import BEST, MAYBE_BEST

ROUNDING = 1.12e-16
LARGEST = 1e250
_ORDINARY = 1e180
"""Only a loop that gains without bound is worth more."""
_UNDERFLOW = 1e-280
_STEADY, _FIRST_MARGIN, _LAST_MARGIN = 2e-15, 8e-15, 4e-10
_AIM, _TOLERATED, _SHORTEST_SECANT, _STEEPEST = 1e-15, 4, 1e4, 0.999
_MOST_SWEEPS, _MOST_SECANTS = 30_000, 16
_AHEAD = 8
_UNSEEN, _READ_EARLY, _PASSED = 0, 1, 2


class Sweep(Ordered):
    """`bounds` has a lower and an upper one for each node, and `gains` a float for each label.

    The loop at hand is `order[start:end]`. Its `early` nodes are those that a sweep reads before it writes
    them, and each has three `notes`: its bounds before the sweep, and its last change.
    """

    bounds: Floats
    gains: Floats
    has_gains: int
    are_gains_exact: int
    most_nodes_swept: int
    is_thorough: int
    side: int
    start: int
    end: int
    states: Bytes
    early: Int32s
    early_count: int
    notes: Floats
    scale: float
    last_value: float
    last_slope: float
    marks: Bytes


@routine(inline=True)
def _worth(sweep: Sweep, move: int, side: int) -> float:
    """A move's lower bound for side 0, and its upper for side 1."""
    value = sweep.bounds[2 * sweep.targets[move] + side]
    if not sweep.has_gains:
        return value
    gain = sweep.gains[sweep.label_numbers[move]]
    total = value + gain
    if not gain or (sweep.are_gains_exact and total - value == gain and total - gain == value):
        return total
    return total + (2 * side - 1) * 4 * ROUNDING * (abs(value) + abs(gain))


@routine(inline=True)
def _enclose(sweep: Sweep, node: int) -> float:
    """Bound a node by its moves. Gives the size of what was summed, to which rounding is in proportion."""
    start, end, mover = sweep.first[node], sweep.first[node + 1], sweep.movers[node]
    low, high, size = 0.0, 0.0, 0.0
    if mover == CHANCE:
        offset, least, most = sweep.row_starts[sweep.rows[node]] - start, inf, -inf
        for move in range(start, end):
            chance, below, above = (
                sweep.chances[move + offset],
                _worth(sweep, move, 0),
                _worth(sweep, move, 1),
            )
            low, high = low + chance * below, high + chance * above
            size += chance * max(abs(below), abs(above))
            least, most = min(least, below), max(most, above)
        pad = (end - start + 3) * ROUNDING * size + _UNDERFLOW * max(1.0, -least, most)
        low, high = max(low - pad, least), min(high + pad, most)
    else:
        low, high = _worth(sweep, start, 0), _worth(sweep, start, 1)
        for move in range(start + 1, end):
            below, above = _worth(sweep, move, 0), _worth(sweep, move, 1)
            low = min(low, below) if mover else max(low, below)
            high = min(high, above) if mover else max(high, above)
    sweep.bounds[2 * node], sweep.bounds[2 * node + 1] = low, high
    return size


@routine
def _enclose_repeat(sweep: Sweep, node: int) -> bool:
    """A node of chance that leads back to itself, as a geometric series."""
    start, end, leaving = sweep.first[node], sweep.first[node + 1], 0.0
    for move in range(start, end):
        if sweep.targets[move] != node:
            leaving += sweep.chances[sweep.row_starts[sweep.rows[node]] + move - start]
    if leaving < 1e-40:
        return False
    _enclose(sweep, node)
    for side in range(2):
        bound = sweep.bounds[2 * node + side] / leaving
        sweep.bounds[2 * node + side] = bound + (2 * side - 1) * (end - start + 3) * ROUNDING * abs(bound)
    return True


@routine
def _note_early_nodes(sweep: Sweep) -> None:
    count = 0
    for rank in range(sweep.start, sweep.end):
        node = sweep.order[rank]
        if rank + 2 * _AHEAD < sweep.size:  # The nodes of a loop lie far apart.
            soon, later = sweep.order[rank + _AHEAD], sweep.order[rank + 2 * _AHEAD]
            expect(sweep.first[later])
            expect(sweep.movers[later])
            expect(sweep.rows[later])
            expect(sweep.bounds[2 * later])
            expect(sweep.targets[max(sweep.first[soon + 1] - 1, 0)])
        for move in range(sweep.first[node], sweep.first[node + 1]):
            target = sweep.targets[move]
            if sweep.states[target] == _UNSEEN:
                sweep.states[target], sweep.early[count] = _READ_EARLY, target
                count += 1
        sweep.states[node] = _PASSED
    sweep.early_count = count


@routine(inline=False)
def _sweep_loop(sweep: Sweep) -> None:
    scale = _UNDERFLOW
    for rank in range(sweep.start, sweep.end):
        size = _enclose(sweep, sweep.order[rank])
        scale = max(scale, size if size < _ORDINARY else 0.0)
    sweep.scale = scale


@routine
def _note_bounds(sweep: Sweep) -> None:
    for at in range(sweep.early_count):
        for side in range(2):
            sweep.notes[3 * at + side] = sweep.bounds[2 * sweep.early[at] + side]


@routine
def _close_in(sweep: Sweep) -> int:
    """Sweep until nothing changes, and count the sweeps. A steady rate is carried to its limit at once."""
    bounds, notes, last_rate = sweep.bounds, sweep.notes, -1.0
    for count in range(min(_MOST_SWEEPS, sweep.most_nodes_swept // (sweep.end - sweep.start))):
        _note_bounds(sweep)
        _sweep_loop(sweep)
        along, before, is_steady = 0.0, 0.0, True
        for at in range(sweep.early_count):
            scale = max(sweep.scale, abs(bounds[2 * sweep.early[at]]))
            rise = bounds[2 * sweep.early[at] + 1] - notes[3 * at + 1]
            change, last = bounds[2 * sweep.early[at]] - notes[3 * at], notes[3 * at + 2] / scale
            along, before, notes[3 * at + 2] = along + change / scale * last, before + last * last, change
            is_steady = is_steady and max(abs(change), abs(rise)) <= _STEADY * scale
        if is_steady or sweep.halt:
            return count + 1
        rate = along / before if count and before else -1.0
        if 0 < rate < 1 and abs(rate - last_rate) < 0.02 * (1 - rate):
            for at in range(sweep.early_count):
                for side in range(2):
                    place = 2 * sweep.early[at] + side
                    bounds[place] += (bounds[place] - notes[3 * at + side]) * rate / (1 - rate)
                notes[3 * at + 2] = 0.0
            rate = -1.0
        last_rate = rate
    return 0


@routine
def _guess(sweep: Sweep, at: int, side: int, margin: float, scale: float) -> float:
    noted = sweep.notes[3 * at + side]
    return noted + (2 * side - 1) * margin * max(scale, abs(noted))


@routine
def _prove(sweep: Sweep, sweeps: int) -> bool:
    _note_bounds(sweep)
    bounds, margin, scale = sweep.bounds, _FIRST_MARGIN, sweep.scale
    while margin < _LAST_MARGIN:
        for at in range(sweep.early_count):
            for side in range(2):
                bounds[2 * sweep.early[at] + side] = _guess(sweep, at, side, margin, scale)
        for _ in range(1 + sweeps // 4):
            _sweep_loop(sweep)
            is_inside = True
            for at in range(sweep.early_count):
                is_inside = is_inside and bounds[2 * sweep.early[at]] >= _guess(sweep, at, 0, margin, scale)
                is_inside = is_inside and bounds[2 * sweep.early[at] + 1] <= _guess(
                    sweep, at, 1, margin, scale
                )
            if is_inside or sweep.halt:
                return is_inside
        margin *= 5
    return False


@routine
def _enclose_by_secants(sweep: Sweep) -> bool:
    """A loop with one early node, its head. Loops side by side are alike, so the last one gives a start.

    Each step aims at bounds that a sweep moves just a little inwards, which is then their proof.
    """
    bounds, head, slope = sweep.bounds, 2 * sweep.early[0], sweep.last_slope
    low, high, earlier, earlier_rise = sweep.last_value, sweep.last_value, 0.0, 0.0
    for count in range(_MOST_SECANTS):
        bounds[head], bounds[head + 1] = low, high
        _sweep_loop(sweep)
        rise, fall, aim = bounds[head] - low, high - bounds[head + 1], _AIM * max(sweep.scale, abs(low))
        if 0 <= rise <= _TOLERATED * aim and 0 <= fall <= _TOLERATED * aim:
            sweep.last_value, sweep.last_slope = low, slope
            return True
        if count and abs(low - earlier) > _SHORTEST_SECANT * aim:
            slope = max(1 + (rise - earlier_rise) / (low - earlier), 0.0)
        if sweep.halt or not (slope < _STEEPEST and abs(low) < _ORDINARY):
            break
        earlier, earlier_rise = low, rise
        low, high = low + (rise - aim) / (1 - slope), high - (fall - aim) / (1 - slope)
    bounds[head] = bounds[head + 1] = sweep.last_value = sweep.last_slope = 0.0
    return False


@routine
def _enclose_loop(sweep: Sweep) -> bool:
    if sweep.end - sweep.start == 1:
        return _enclose_repeat(sweep, sweep.order[sweep.start])
    if sweep.early_count == 1 and not sweep.is_thorough and _enclose_by_secants(sweep):
        return True
    sweeps = _close_in(sweep)
    if not sweeps or not _prove(sweep, sweeps):
        return False
    for _ in range(2 * sweeps * sweep.is_thorough):
        if not sweep.halt:
            _sweep_loop(sweep)
    return True


@routine
def enclose_all(sweep: Sweep) -> int:
    """Solve the components from number `done` on. Gives the first that has no proven bounds, or `count`."""
    for component in range(sweep.done, sweep.count):
        sweep.done, sweep.start, sweep.end = component, sweep.starts[component], sweep.starts[component + 1]
        if sweep.has_loops:
            _note_early_nodes(sweep)
        if sweep.halt or (sweep.early_count and not _enclose_loop(sweep)):
            return component
        if not sweep.early_count and sweep.movers[sweep.order[sweep.start]] != END:
            _enclose(sweep, sweep.order[sweep.start])
    return sweep.count


@routine
def widen_all(sweep: Sweep) -> bool:
    """Move the bounds of one `side` outwards until no move leads past them. False if that has no end."""
    bounds, side = sweep.bounds, sweep.side
    for component in range(sweep.count):
        start, end, has_moved, count = sweep.starts[component], sweep.starts[component + 1], True, 0
        while has_moved:
            if sweep.halt or count > min(_MOST_SWEEPS, sweep.most_nodes_swept // (end - start)):
                return False
            has_moved, count = False, count + 1
            for rank in range(start, end):
                node = sweep.order[rank]
                own, other = bounds[2 * node + side], bounds[2 * node + 1 - side]
                if sweep.movers[node] != END:
                    _enclose(sweep, node)
                    is_past = (2 * side - 1) * (bounds[2 * node + side] - own) > 0
                    bounds[2 * node + side] = bounds[2 * node + side] if is_past else own
                    bounds[2 * node + 1 - side], has_moved = other, has_moved or is_past
    return True


@routine
def mark_moves(sweep: Sweep) -> None:
    for node in range(sweep.size):
        start, end, mover = sweep.first[node], sweep.first[node + 1], sweep.movers[node]
        if sweep.halt:
            return
        if mover == CHANCE:
            continue
        sign, surely = -1.0 if mover else 1.0, -inf
        for move in range(start, end):
            surely = max(surely, sign * _worth(sweep, move, mover))
        for move in range(start, end):
            if sign * _worth(sweep, move, mover) < surely:
                sweep.marks[move] = MAYBE_BEST if sign * _worth(sweep, move, 1 - mover) >= surely else 0
            else:
                sweep.marks[move] = BEST
