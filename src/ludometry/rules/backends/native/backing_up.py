"""Solves a game stage by stage, depth first. Threads go their own ways, and share the stages and values.

A stage is any stop but those within a subgame, and the choices that directly follow one. An arrival is a next
stage, with the label of the way there.
"""

from ludometry.rules.backends.native import freezing
from ludometry.rules.backends.native.arena import at, copy_words
from ludometry.rules.backends.native.asking import GIVEN_UP
from ludometry.rules.backends.native.chance import is_halted, mixed
from ludometry.rules.backends.native.hands import fill_hand, next_hand
from ludometry.rules.backends.native.interning import FULL, add, clear, find, hash_of, intern
from ludometry.rules.backends.native.layout import (
    ASK_MOVE,
    BROKEN,
    DEAL,
    DECIDE,
    FAILED,
    FINE,
    HALTED,
    OUT_OF_ROOM,
    SUSPENDED,
    TOO_WIDE,
    TRUE,
    TUPLE,
    Context,
    Interned,
)
from ludometry.rules.backends.native.playing import (
    dealt,
    freeze_state,
    operand,
    resume,
    site_of,
    start,
    state_now,
    stop_at,
)
from ludometry.rules.compiler.ir import ENDED, START
from ludometry.rules.routines import Bytes, Floats, Int32s, Struct, Words, address, routine
from ludometry.rules.routines.intrinsics import add_atomically, call_address, read_afresh, scratch, swap_if

OF_SHAPE, OF_END, OF_LABEL = range(3)
"""What Python is asked about. It gives the address of a shape, and writes the other numbers in place."""
BY_CHANCE, FOR_MOST, FOR_LEAST = range(3)
WIDEST = 1 << 20
"""The most nodes of a shape, and the most moves of a stage."""
STACK = 1 << 27
DEEPEST = 5_000
_ROUNDINGS_OF_AN_ARRIVAL = 2
"""The roundings of a gain, and of its sum with a value."""


class Shape(Struct):
    """The graph from a stage to its exits, which are its first nodes. Other nodes follow their successors.

    A plain roll or choice has just one more node. `roundings` is the most that a value meets on its way back.
    """

    exits: int
    nodes: int
    is_subgame: int
    roundings: int
    kinds: Bytes
    first: Words
    targets: Int32s
    chances: Floats


class Stages(Struct):
    """What the threads share. The `lock` guards both tables, and a stage has `roundings` once it is solved.

    The best play leads from a stage by `count` moves, from its `first` on.
    """

    lock: int
    moves: int
    most_moves: int
    positions: Interned
    values: Floats
    roundings: Words
    labels: Interned
    gains: Floats
    is_label_known: Bytes
    first: Words
    count: Int32s
    targets: Int32s
    label_numbers: Int32s
    chances: Floats


class Searcher(Struct):
    """One thread. Each stage that is open has two lists, each on a stack of its own.

    `options` has for each exit how many there are, negated if the least is wanted, then the arrival of each.
    `arrivals` has each one's stage and label.
    """

    context: Context
    stages: Stages
    seed: int
    stage: int
    for_most: int
    for_least: int
    largest: float
    is_open: Bytes
    options: Int32s
    option_count: int
    arrivals: Int32s
    arrival_count: int
    arrival_keys: Interned
    shape_keys: Interned
    shapes: Words
    taken: Words
    earlier_log: Words
    worths: Floats
    values: Floats
    best: Int32s
    flows: Floats


@routine
def _asked(context: Context, subject: int, number: int) -> int:
    """Python's answer, or 0 if it has none."""
    question = scratch(3)
    question[0], question[1], question[2] = ASK_MOVE, subject, number
    call_address(context.host, address(context), address(question), 24)
    return 0 if context.reply[0] == GIVEN_UP else Words(address(context.reply))[1]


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
        searcher.shapes[number] = _asked(context, OF_SHAPE, stage)
    return searcher.shapes[number]


@routine(inline=False)
def _add_arrival(searcher: Searcher, text: Bytes, size: int) -> int:
    """Number the state in `text`, and the label of the move that has just been made."""
    context, stages, lock = searcher.context, searcher.stages, Words(address(searcher.stages))
    begins = context.out_size
    freezing.begin(context)
    freezing.put_head(context, TUPLE, context.log_size)
    if not freezing.freeze(context, context.log, context.log_size):
        return BROKEN
    while not swap_if(lock, 0, 1):
        pass
    stage = intern(stages.positions, text, size)
    label = intern(stages.labels, context.out + begins, context.out_size - begins)
    add_atomically(lock, -1)
    if stage == FULL or label == FULL:
        return OUT_OF_ROOM
    if not (stages.is_label_known[label] or _asked(context, OF_LABEL, label)):
        return BROKEN
    searcher.arrivals[searcher.arrival_count], searcher.arrivals[searcher.arrival_count + 1] = stage, label
    searcher.arrival_count += 2
    return FINE


@routine(inline=True)
def _arrive(searcher: Searcher, result: int) -> int:
    """List the move that has just been made as an option. Most arrivals of a stage come many times over."""
    context, keys = searcher.context, searcher.arrival_keys
    text, begins = context.out + context.out_size, context.out_size
    if not freeze_state(context, result):
        return BROKEN
    size = context.out_size - begins
    for entry in range(0, context.log_size, 2):
        if not freezing.freeze_word(context, context.log + (entry + 1)):
            return BROKEN
        # The shares are a constant, so their address tells them apart.
        Words(address(context.out + context.out_size))[0] = context.log[entry]
        context.out_size += 8
    whole = context.out_size - begins
    if (arrival := find(keys, text, whole, hashed := hash_of(text, whole))) < 0:
        if (arrival := add(keys, text, whole, hashed)) == FULL:
            return TOO_WIDE
        if status := _add_arrival(searcher, text, size):
            return status
    context.out_size = begins
    searcher.options[searcher.option_count] = arrival
    searcher.option_count += 1
    return FINE


@routine
def _list_choice(searcher: Searcher) -> int:
    """Make the moves of the choice that the game has just stopped at, which is not stored."""
    context, frame = searcher.context, searcher.context.frames[0]
    count, logged = at(operand(context, frame, 0)).size, context.log_size
    if count > WIDEST:
        return TOO_WIDE
    if operand(context, frame, 2) == TRUE:
        searcher.for_least |= 1 << (operand(context, frame, 1) >> 1)
        searcher.options[searcher.option_count - 1] = -count
    else:
        searcher.for_most |= 1 << (operand(context, frame, 1) >> 1)
        searcher.options[searcher.option_count - 1] = count
    copy_words(searcher.earlier_log, context.log, logged)
    state = state_now(context)
    can_change = not freezing.is_changeless(state, 0)
    if can_change and not freeze_state(context, SUSPENDED):
        return BROKEN
    top = context.top
    for number in range(count):
        context.top = top
        if can_change and (state := freezing.thaw(context, context.out)) == FAILED:
            return OUT_OF_ROOM
        result = resume(context, at(state), number << 1)
        copy_words(context.log + context.log_size, searcher.earlier_log, logged)
        context.log_size += logged
        if status := _arrive(searcher, result):
            return status
    return FINE


@routine
def _list_exits(searcher: Searcher, text: Bytes, shape: Shape) -> int:
    """Make all moves from a stage to the next ones."""
    context = searcher.context
    context.top = context.base
    state = freezing.thaw(context, text)
    can_change, frame, top = context.thawed_count > 0, at(state).items[1], context.top
    is_start, is_deal = site_of(frame) == START, stop_at(context, frame) == DEAL
    if is_deal:
        fill_hand(at(operand(context, frame, 0)), searcher.taken, 0, operand(context, frame, 1) >> 1)
    clear(searcher.arrival_keys)
    for number in range(shape.exits):
        if searcher.option_count + 2 * WIDEST > STACK or searcher.arrival_count + 4 * WIDEST > STACK:
            return TOO_WIDE
        context.top, context.out_size, sent = top, 0, number << 1
        if can_change:  # It is made at the same addresses as before.
            context.top = context.base
            freezing.thaw(context, text)
        if is_deal:
            context.steps = STACK
            sent = dealt(context, at(operand(context, frame, 0)), searcher.taken)
            next_hand(at(operand(context, frame, 0)), searcher.taken)
        result = start(context) if is_start else resume(context, at(state), sent)
        searcher.options[searcher.option_count] = 1
        searcher.option_count += 1
        is_choice = shape.is_subgame and result == SUSPENDED and stop_at(context, context.frames[0]) == DECIDE
        if status := _list_choice(searcher) if is_choice else _arrive(searcher, result):
            return status
        if is_halted(context):
            return HALTED
    return FINE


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
    move = add_atomically(Words(address(stages)) + 1, kept)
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
        return FINE if _asked(context, OF_END, stage) else BROKEN
    if not address(shape := Shape(_shape_of(searcher, stage, at(state).items[1]))):
        return BROKEN
    first_option, first_arrival = searcher.option_count, searcher.arrival_count
    if status := _list_exits(searcher, text, shape):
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
            add_atomically(Words(address(context.control)) + 1, 1)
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
