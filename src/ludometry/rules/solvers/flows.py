"""Passes the chance of each node forward in floats, for visits and distributions in a graph of chance."""

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import inf
from typing import Any

from ludometry.odds.model.distribution import Number, whole_if_possible
from ludometry.rules.game import END
from ludometry.rules.routines import Bytes, Floats, Int32s, Words, address, is_available, routine
from ludometry.rules.routines.intrinsics import clear_bytes, scratch
from ludometry.rules.solvers.earlier_gains import in_units, least_gained
from ludometry.rules.solvers.moves import is_large, run, zeros
from ludometry.rules.solvers.ordering import Ordered, Ordering
from ludometry.rules.solvers.solved import Law

_LEFT_OVER, _DRAINED, _NEGLIGIBLE = 5e-13, 1e-17, 1e-200
"""What is not followed: of all games if a counter is unbounded, of those in a loop, and anywhere."""
_STEADY, _SLOWEST_SERIES = 4e-15, 0.999
_MOST_WORK, _MOST_WORK_IN_PYTHON = 4_000_000_000, 20_000_000
MOST_OUTCOMES = 2_000_000
_WHOLE = 2**800
_HIGHEST_RISE = 2**31 - 1
_BAND = 16
_WORK_OF_A_BAND = 4


class _Flow(Ordered):
    """A game's level is how far its counter is above the `least` that it can be at the node, in whole units.

    No move lowers that. `ring` has a row of shares for each of the `reach` levels that one move can span.
    Each end that a level reaches is listed in `ends`, with the level and the share.
    """

    gains: Floats
    has_gains: int
    least: Floats
    reach: int
    is_unbounded: int
    ring: Floats
    waited: Floats
    is_row_used: Bytes
    rows_used: int
    counts_visits: int
    visits: Floats
    work_left: int
    ends: Int32s
    end_levels: Words
    end_shares: Floats
    end_count: int
    left: float
    rises: Int32s


@routine
def _measure_rises(flow: _Flow) -> None:
    for node in range(flow.size):
        for move in range(flow.first[node], flow.first[node + 1]):
            rise = int(
                flow.least[node] + flow.gains[flow.label_numbers[move]] - flow.least[flow.targets[move]]
            )
            flow.reach = max(flow.reach, rise + 1)
            flow.rises[move] = min(rise, _HIGHEST_RISE)
            if flow.gains[flow.label_numbers[move]] and flow.groups[flow.targets[move]] == flow.groups[node]:
                flow.is_unbounded = 1


@routine(inline=True)
def _pass_on(flow: _Flow, node: int, row: int, share: float) -> None:
    start, end = flow.first[node], flow.first[node + 1]
    offset = flow.row_starts[flow.rows[node]] - start
    for move in range(start, end):
        to_row = row + flow.rises[move] if flow.has_gains else row
        to_row -= flow.reach if to_row >= flow.reach else 0
        if not flow.is_row_used[to_row]:
            flow.is_row_used[to_row] = 1
            flow.rows_used += 1
        flow.ring[to_row * flow.size + flow.targets[move]] += share * flow.chances[move + offset]
    flow.work_left -= end - start


@routine(inline=True)
def _note_end(flow: _Flow, node: int, level: int, share: float) -> None:
    if flow.end_count < MOST_OUTCOMES:
        at, flow.left = flow.end_count, flow.left - share
        flow.ends[at], flow.end_levels[at], flow.end_shares[at] = node, level, share
        flow.end_count += 1
    else:
        flow.work_left = 0


@routine(inline=True)
def _sweep(flow: _Flow, start: int, end: int, row: int) -> None:
    """Pass on what waits at each node of a component."""
    for rank in range(end - 1, start - 1, -1):
        node = flow.order[rank]
        share = flow.ring[row * flow.size + node]
        if not share:
            continue
        flow.ring[row * flow.size + node] = 0.0
        if share < _NEGLIGIBLE:
            continue
        if flow.counts_visits:
            flow.visits[node] += share
        if flow.movers[node] != END:
            _pass_on(flow, node, row, share)
        else:
            _note_end(flow, node, flow.done, share)
    flow.work_left -= end - start


@routine
def _drain(flow: _Flow, start: int, end: int, row: int) -> None:
    """Sweep a loop until it is empty. Once each lap only scales what waits, they are a geometric series."""
    here, most, before = row * flow.size, 0.0, inf
    while flow.work_left > 0 and not flow.halt:
        waiting = 0.0
        for rank in range(start, end):
            waiting += flow.ring[here + flow.order[rank]]
        if waiting <= _DRAINED * most:
            break
        rate, most, before = waiting / before, max(most, waiting), waiting
        is_steady = 0 < rate < _SLOWEST_SERIES
        for rank in range(start, end):
            share = flow.ring[here + flow.order[rank]]
            is_steady = is_steady and abs(share - rate * flow.waited[rank - start]) <= _STEADY * share
            flow.waited[rank - start] = share
        for rank in range(start, end if is_steady else start):
            flow.ring[here + flow.order[rank]] /= 1 - rate
        _sweep(flow, start, end, row)
        if is_steady:
            break
    for rank in range(start, end):
        flow.ring[here + flow.order[rank]] = 0.0


@routine
def _follow(flow: _Flow) -> bool:
    """Whether the work has sufficed. `done` is the level."""
    flow.ring[0], flow.is_row_used[0], flow.rows_used, flow.left = 1.0, 1, 1, 1.0
    while flow.rows_used and (flow.left > _LEFT_OVER or not flow.is_unbounded):
        row = flow.done % flow.reach
        if flow.is_row_used[row]:
            for component in range(flow.count - 1, -1, -1):
                start, end = flow.starts[component], flow.starts[component + 1]
                _sweep(flow, start, end, row)
                if end - start > 1 or flow.ring[row * flow.size + flow.order[start]]:
                    _drain(flow, start, end, row)
            flow.is_row_used[row] = 0
            flow.rows_used -= 1
        flow.done, flow.work_left = flow.done + 1, flow.work_left - 1
        if flow.work_left <= 0 or flow.halt:
            return False
    return True


@routine(inline=True)
def _pass_band_on(flow: _Flow, node: int, row: int, padded: Floats) -> None:
    """The shares lie between two bands of zeros, as a rise spreads them over two bands of the target."""
    start, end = flow.first[node], flow.first[node + 1]
    offset = flow.row_starts[flow.rows[node]] - start
    for move in range(start, end):
        rise, chance = flow.rises[move], flow.chances[move + offset]
        for part in range(2 if rise % _BAND else 1):
            to_row = row + rise // _BAND + part
            to_row -= flow.reach if to_row >= flow.reach else 0
            flow.rows_used += 1 - flow.is_row_used[to_row]
            flow.is_row_used[to_row] = 1
            shares = padded + ((1 + part) * _BAND - rise % _BAND)
            band = flow.ring + (to_row * flow.size + flow.targets[move]) * _BAND
            for level in range(_BAND):
                band[level] += chance * shares[level]
    flow.work_left -= _WORK_OF_A_BAND * (end - start)


@routine
def _follow_in_bands(flow: _Flow) -> bool:
    """As `_follow`, without loops. Each row has a band of levels, which the processor moves at once."""
    padded = Floats(address(scratch(48)))
    clear_bytes(address(padded), 8 * 3 * _BAND)
    flow.ring[0], flow.is_row_used[0], flow.rows_used = 1.0, 1, 1
    while flow.rows_used:
        row = flow.done // _BAND % flow.reach
        for rank in range(flow.size - 1, -1 if flow.is_row_used[row] else flow.size, -1):
            node, is_any = flow.order[rank], False
            band = flow.ring + (row * flow.size + node) * _BAND
            for level in range(_BAND):
                padded[_BAND + level] = band[level] if band[level] >= _NEGLIGIBLE else 0.0
                is_any |= band[level] > 0
            if is_any:
                clear_bytes(address(band), 8 * _BAND)
                _pass_band_on(flow, node, row, padded)
                for level in range(_BAND if flow.movers[node] == END else 0):
                    if padded[_BAND + level]:
                        _note_end(flow, node, flow.done + level, padded[_BAND + level])
        flow.rows_used -= flow.is_row_used[row]
        flow.is_row_used[row] = 0
        flow.done, flow.work_left = flow.done + _BAND, flow.work_left - _WORK_OF_A_BAND * flow.size
        if flow.work_left <= 0 or flow.halt:
            return False
    return True


def _flow(ordering: Ordering, reach: int = 1, band: int = 1, **fields: Any) -> _Flow:
    most_ends = MOST_OUTCOMES if fields.get("has_gains") else len(ordering.graph)
    return _Flow.with_chances(
        ordering.graph,
        True if ordering.has_loops or reach > 1 else None,
        reach=reach,
        ring=zeros(Floats, reach * band * len(ordering.graph)),
        waited=zeros(Floats, len(ordering.graph)),
        is_row_used=zeros(Bytes, reach),
        work_left=_MOST_WORK if is_available() else _MOST_WORK_IN_PYTHON,
        ends=zeros(Int32s, most_ends),
        end_levels=zeros(Words, most_ends),
        end_shares=zeros(Floats, most_ends),
        **ordering.fields,
        **fields,
    )


def visits_in_floats(ordering: Ordering) -> Sequence[float] | None:
    """The mean visits to each node. None if a loop is left too slowly."""
    visits: Sequence[float] = zeros(Floats, len(ordering.graph))
    flow = _flow(ordering, counts_visits=1, visits=visits)
    return visits if run(_follow, flow, "Following the play") else None


def law_of_shares(shares: Mapping[Any, float], side_of_the_rest: int = 0) -> Law:
    weights = {outcome: weight for outcome, share in shares.items() if (weight := int(share * _WHOLE)) > 0}
    total = sum(weights.values())
    return Law(weights, max(total, _WHOLE) if side_of_the_rest else total, False, side_of_the_rest)


def law_with_gains(
    ordering: Ordering, results: Mapping[int, Number], gains: Sequence[Number], megabytes: int
) -> Law | None:
    """Of the gains and the end's result together. None if laps gain and lose, or the work is too great."""
    graph, (whole_gains, unit) = ordering.graph, in_units(gains)
    if max(map(abs, whole_gains)) * len(graph) >= 2**53:
        return None
    for sign in (1, -1):
        if min(least := least_gained(ordering, signed := [sign * gain for gain in whole_gains])) > -inf:
            break
    else:
        return None
    counter = {
        "gains": array("d", signed),
        "has_gains": 1,
        "least": least,
        "rises": zeros(Int32s, len(graph.targets)),
    }
    run(_measure_rises, measured := _Flow.over(graph, None, **counter, **ordering.fields))
    most_levels, bands = megabytes * 10**6 // 2 // (8 * len(graph)), measured.reach // _BAND + 2
    if measured.reach > min(most_levels, _HIGHEST_RISE):
        return None
    if is_large(graph) and is_available() and not ordering.has_loops and bands * _BAND <= most_levels:
        follow, flow = _follow_in_bands, _flow(ordering, bands, _BAND, **counter)
    else:
        follow, flow = _follow, _flow(ordering, measured.reach, is_unbounded=measured.is_unbounded, **counter)
    if not run(follow, flow, "Following the distribution"):
        return None
    shares: dict[Any, Any] = Counter()
    step = whole_if_possible(sign * unit)
    for at in range(flow.end_count):
        end = flow.ends[at]
        shares[results[end] + step * (int(least[end]) + flow.end_levels[at])] += flow.end_shares[at]
    outcomes = {whole_if_possible(x) if isinstance(x, Fraction) else x: share for x, share in shares.items()}
    if not flow.rows_used:
        return law_of_shares(outcomes)
    # A total is complete only if no game that was left can still end with it.
    least_left = min(sign * (results[end] + step * (int(least[end]) + flow.done)) for end in results)
    is_rest_apart = all(sign * outcome < least_left for outcome in outcomes)
    return law_of_shares(outcomes, sign)._replace(side_of_the_rest=sign * is_rest_apart)
