"""Solves a game stage by stage, depth first. Threads go their own ways, and share the stages and values."""

from ludometry.rules.backends.native import freezing
from ludometry.rules.backends.native.arena import at
from ludometry.rules.backends.native.chance import mixed
from ludometry.rules.backends.native.interning import FULL, intern
from ludometry.rules.backends.native.layout import BROKEN, DEAL, DECIDE, FAILED, FINE, OUT_OF_ROOM, TOO_WIDE
from ludometry.rules.backends.native.listing import list_options
from ludometry.rules.backends.native.playing import operand, site_of, stop_at
from ludometry.rules.backends.native.searching import (
    BY_CHANCE,
    DEEPEST,
    FOR_MOST,
    OF_END,
    OF_SHAPE,
    Searcher,
    Shape,
    Stages,
    asked,
)
from ludometry.rules.compiler.ir import ENDED, START
from ludometry.rules.routines import Floats, Int32s, address, routine
from ludometry.rules.routines.intrinsics import add_atomically, place_of, read_afresh, scratch, swap_if

_ROUNDINGS_OF_AN_ARRIVAL = 2
"""The roundings of a gain, and of its sum with a value."""


@routine
def _shape_of(searcher: Searcher, stage: int, frame: int) -> int:
    """Its address, or 0. Stops that pick from the same have the same shape."""
    context, key = searcher.context, scratch(4)
    stop = key[0] = 0
    if site_of(frame) != START:
        stop = stop_at(context, frame)
        key[0], key[1], key[2] = stop << 1, operand(context, frame, 0), 0
        key[3] = operand(context, frame, 1) if stop in (DEAL, DECIDE) else 0
    if stop == DECIDE:
        key[1], key[2] = at(key[1]).size << 1, operand(context, frame, 2)
    context.out_size = 0
    freezing.begin(context)
    if not freezing.freeze(context, key, 4 if stop else 1):
        return 0
    if (number := intern(searcher.shape_keys, context.out, context.out_size)) == FULL:
        return 0
    if not searcher.shapes[number]:
        searcher.shapes[number] = asked(context, OF_SHAPE, stage)
    return searcher.shapes[number]


@routine(inline=True)
def _take_best(
    searcher: Searcher, node: int, worths: Floats, options: Int32s, count: int, sign: float
) -> None:
    """The first of the best."""
    best = options[0]
    most = sign * worths[best]
    for place in range(1, count):
        option = options[place]
        worth = sign * worths[option]
        best, most = option if worth > most else best, max(most, worth)
    searcher.values[node], searcher.best[node] = sign * most, best


@routine(may_reorder=True)
def _mean(values: Floats, targets: Int32s, chances: Floats, count: int) -> float:
    total = 0.0
    for move in range(count):
        total += chances[move] * values[targets[move]]
    return total


@routine
def _back_up(searcher: Searcher, shape: Shape, options: Int32s, arrivals: Int32s, count: int) -> int:
    """Find the value of each node of a shape. Gives the most roundings that the last one has met."""
    stages, roundings, largest = searcher.stages, 0, searcher.largest
    for arrival in range(count):
        stage, gain = arrivals[2 * arrival], stages.gains[arrivals[2 * arrival + 1]]
        searcher.worths[arrival] = gain + stages.values[stage]
        largest = max(largest, abs(gain) + abs(stages.values[stage]))
        roundings = max(roundings, stages.roundings[stage])
    searcher.largest = largest
    for node in range(shape.exits):
        _take_best(
            searcher, node, searcher.worths, options + 1, abs(options[0]), -1.0 if options[0] < 0 else 1.0
        )
        options += 1 + abs(options[0])
    for node in range(shape.exits, shape.nodes):
        first, width = shape.first[node], shape.first[node + 1] - shape.first[node]
        if shape.kinds[node] == BY_CHANCE:
            searcher.values[node] = _mean(
                searcher.values, shape.targets + first, shape.chances + first, width
            )
        elif shape.kinds[node] == FOR_MOST:
            _take_best(searcher, node, searcher.values, shape.targets + first, width, 1.0)
        else:
            _take_best(searcher, node, searcher.values, shape.targets + first, width, -1.0)
    return roundings + _ROUNDINGS_OF_AN_ARRIVAL + shape.roundings


@routine
def _keep_play(searcher: Searcher, stage: int, shape: Shape, arrivals: Int32s, count: int) -> bool:
    """Store the chance of each arrival under the best play."""
    stages, flows, shares = searcher.stages, searcher.flows, searcher.worths
    for node in range(shape.nodes):
        flows[node] = 0.0
    for arrival in range(count):
        shares[arrival] = 0.0
    flows[shape.nodes - 1] = 1.0
    for node in range(shape.nodes - 1, -1, -1):
        if node < shape.exits:
            shares[searcher.best[node]] += flows[node]
        elif shape.kinds[node] != BY_CHANCE:
            flows[searcher.best[node]] += flows[node]
        elif flow := flows[node]:
            for move in range(shape.first[node], shape.first[node + 1]):
                flows[shape.targets[move]] += flow * shape.chances[move]
    kept = 0
    for arrival in range(count):
        kept += shares[arrival] > 0
    move = add_atomically(place_of(stages.moves), kept)
    if move + kept > stages.most_moves:
        return False
    for arrival in range(count):
        if shares[arrival] > 0:
            stages.targets[move], stages.label_numbers[move] = (
                arrivals[2 * arrival],
                arrivals[2 * arrival + 1],
            )
            stages.chances[move] = shares[arrival]
            move += 1
    stages.first[stage], stages.count[stage] = move - kept, kept
    return True


@routine
def solve(searcher: Searcher, stage: int, depth: int) -> int:
    """Value a stage and all that follow it. The searcher is left with the values of the nodes of its shape.

    Two threads seldom solve the same stage at once, and then find the same.
    """
    context, stages = searcher.context, searcher.stages
    text = stages.positions.text + stages.positions.starts[stage]
    searcher.stage, context.top = stage, context.base
    if searcher.is_open[stage] or depth > DEEPEST or (state := freezing.thaw(context, text)) == FAILED:
        return TOO_WIDE
    if site_of(at(state).items[1]) == ENDED:
        return FINE if asked(context, OF_END, stage) else BROKEN
    if not address(shape := Shape(_shape_of(searcher, stage, at(state).items[1]))):
        return BROKEN
    first_option, first_arrival = searcher.option_count, searcher.arrival_count
    if status := list_options(searcher, text, at(state), shape):
        return status
    arrivals, count = searcher.arrivals + first_arrival, (searcher.arrival_count - first_arrival) >> 1
    searcher.is_open[stage], offset = 1, mixed(stage + searcher.seed) % count
    for step in range(count):
        later = arrivals[2 * (offset + step - (count if offset + step >= count else 0))]
        if not read_afresh(stages.roundings + later) and (status := solve(searcher, later, depth + 1)):
            return status
    searcher.is_open[stage], searcher.option_count, searcher.arrival_count = 0, first_option, first_arrival
    roundings = _back_up(searcher, shape, searcher.options + first_option, arrivals, count)
    if not read_afresh(stages.roundings + stage):
        if not _keep_play(searcher, stage, shape, arrivals, count):
            return OUT_OF_ROOM
        stages.values[stage] = searcher.values[shape.nodes - 1]
        if swap_if(stages.roundings + stage, 0, roundings):
            add_atomically(place_of(context.control.done), 1)
    return FINE


@routine
def gather(stages: Stages, played: Stages, found: Int32s, nodes: Int32s) -> int:
    """Copy the moves that the best play comes to, as a graph. Gives its size.

    `found` gets the stage of each node, and `nodes` the node of each stage.
    """
    size, node = 1, 0
    while node < size:
        stage = found[node]
        for move in range(stages.first[stage], stages.first[stage] + stages.count[stage]):
            if not nodes[target := stages.targets[move]]:
                nodes[target], found[size] = size, target
                size += 1
            played.targets[played.moves], played.chances[played.moves] = nodes[target], stages.chances[move]
            played.label_numbers[played.moves] = stages.label_numbers[move]
            played.moves += 1
        node += 1
        played.first[node] = played.moves
    return size
