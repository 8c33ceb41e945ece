"""Makes all moves of some positions."""

from ludometry.rules.backends.native import freezing, hands, stretches
from ludometry.rules.backends.native.arena import at, kind_of
from ludometry.rules.backends.native.asking import GIVEN_UP
from ludometry.rules.backends.native.chance import MOST_STEPS, is_halted
from ludometry.rules.backends.native.interning import FULL, are_same, clear, hash_of, intern
from ludometry.rules.backends.native.layout import (
    ASK_MOVE,
    BAG,
    BROKEN,
    BUFFER,
    DEAL,
    DECIDE,
    FAILED,
    FINE,
    FLOAT,
    HALTED,
    NONE,
    OUT_OF_ROOM,
    PICK,
    RATIO,
    SHOW,
    TABLE,
    TOO_WIDE,
    TRUE,
    TUPLE,
    WHOLE,
    WIDEST,
    Context,
    Interned,
    Value,
)
from ludometry.rules.backends.native.numbers import above, below
from ludometry.rules.backends.native.playing import (
    dealt,
    freeze_state,
    operand,
    resume,
    site_of,
    start,
    stop_at,
)
from ludometry.rules.backends.native.stretches import MOST_MOVES, STRETCHES, Runner, Stretch, wish
from ludometry.rules.compiler.ir import ENDED, START
from ludometry.rules.game import CHANCE, END
from ludometry.rules.routines import Bytes, Words, address, routine
from ludometry.rules.routines.intrinsics import call_address, copy_bytes, scratch

WEIGHTS, OF_STATIC, OF_FLOAT, OF_DEAL = range(4)
"""The first word of a row. The rest are the weights themselves, or what Python can find them from."""
MOST_KINDS = 4_096
FEW = 16
_MOST_TEXT = BUFFER // 32
"""Of a node, and of the nodes before it in its stretch."""


class Worker(Runner):
    """A thread that explores. The node at hand has `kept` so many moves so far, written from `text_start` on.

    Outcomes that lead to the same place with the same label are joined. For that a node with `FEW` has the
    hash, address and size of each among the `earlier` ones, and any other interns them as `merged`.
    """

    for_most: int
    for_least: int
    taken: Words
    kept: int
    text_start: int
    earlier: Words
    merged: Interned


@routine(inline=False)
def _move_in_python(context: Context, node: int, number: int) -> int:
    """The reply has the size of the state in its second word, and then the state and the label."""
    question = scratch(3)
    question[0], question[1], question[2] = ASK_MOVE, node, number
    call_address(context.host, address(context), address(question), 24)
    size = context.reply_size - 16
    if context.reply[0] == GIVEN_UP or context.out_size + size > BUFFER // 2:
        return -1
    copy_bytes(address(context.out + context.out_size), address(context.reply) + 16, size)
    context.out_size += size
    return context.out_size - size + Words(address(context.reply))[1]


@routine(inline=True)
def _freeze_move(context: Context, result: int, node: int, number: int) -> int:
    """Add the state and the label of a move to `out`. Gives where the label begins, or -1."""
    begins = context.out_size
    is_frozen = freeze_state(context, result)
    middle = context.out_size
    if is_frozen and context.log_size:
        freezing.begin(context)
        freezing.put_head(context, TUPLE, context.log_size)
        is_frozen = freezing.freeze(context, context.log, context.log_size)
    if is_frozen:
        return middle
    context.out_size = begins
    return _move_in_python(context, node, number)


@routine(inline=True)
def _place_among_few(worker: Worker, text: Bytes, size: int, hashed: int) -> int:
    for place in range(worker.kept):
        each = worker.earlier + 3 * place
        if each[0] == hashed and each[2] == size and are_same(Bytes(each[1]), text, size):
            return place
    each = worker.earlier + 3 * worker.kept
    each[0], each[1], each[2] = hashed, address(text), size
    return worker.kept


@routine(inline=False)
def _make_room(worker: Worker, stretch: Stretch) -> int:
    for place in range(FEW):
        worker.earlier[3 * place] = -1  # Their text is given up. Only huge states fill the room with so few.
    worker.text_start = 0
    return stretches.add_part(worker, stretch)


@routine(inline=True)
def _note(worker: Worker, stretch: Stretch, begins: int, middle: int, weight: Words, count: int) -> int:
    """Keep the move that has just been frozen. It is one of `count` that can be joined, unless that is 0."""
    context, relay = worker.context, worker.relay
    text, size = context.out + begins, context.out_size - begins
    hashed = hash_of(text, middle - begins)
    if count:
        weights = stretch.row_words + (stretch.row_words_used + 1)
        place = (
            intern(worker.merged, text, size) if count > FEW else _place_among_few(worker, text, size, hashed)
        )
        if place == FULL:
            return OUT_OF_ROOM
        if place < worker.kept:
            weights[place] += weight[0]
            context.out_size = begins
            return HALTED if is_halted(context) else FINE
        weights[place] = weight[0]
    wish(stretch, relay.positions, stretch.targets + stretch.moves, text, middle - begins, hashed)
    stretch.label_numbers[stretch.moves] = 0
    if relay.has_labels and (size := context.out_size - middle):
        text = context.out + middle
        wish(stretch, relay.labels, stretch.label_numbers + stretch.moves, text, size, hash_of(text, size))
    stretch.moves, worker.kept = stretch.moves + 1, worker.kept + 1
    if stretch.moves == MOST_MOVES or context.out_size - worker.text_start > _MOST_TEXT:
        return _make_room(worker, stretch)
    return HALTED if is_halted(context) else FINE


@routine
def _row_of(source: int, row: Words) -> int:
    """Write the row of what chance picks from, and give the number of its outcomes."""
    kind, value = kind_of(source), at(source)
    row[0] = WEIGHTS
    if kind == WHOLE:
        for place in range(source >> 1 if source >> 1 <= WIDEST else 0):
            row[1 + place] = 1
        return source >> 1
    if kind == BAG or (kind == TABLE and value.extra):
        for place in range(count := value.room if kind == BAG else value.size):
            row[1 + place] = (
                value.items[2 * place + 1] >> 1 if kind == BAG else value.items[2 * value.size + place]
            )
        return count
    if kind == RATIO:
        row[1], row[2] = above(source), below(source) - above(source)
    else:
        row[0], row[1] = OF_FLOAT if kind == FLOAT else OF_STATIC, value.size if kind == FLOAT else value.mark
    return value.size if kind == TABLE else 2


@routine
def _row_of_deal(worker: Worker, pile: Value, size: int, row: Words) -> int:
    """As `_row_of`, but weights are left for each hand to fill in. The first hand is `taken`."""
    if pile.room > MOST_KINDS or size * size * pile.room > WIDEST * FEW:
        return WIDEST + 1
    count = hands.count_hands(pile, size, row + 1)
    hands.fill_hand(pile, worker.taken, 0, size)
    row[0] = WEIGHTS if hands.ways_to_choose(pile.size, size) > 0 else OF_DEAL
    if row[0] == OF_DEAL:
        row[1] = size
        for kind in range(pile.room):
            row[2 + kind] = pile.items[2 * kind + 1] >> 1
    return count


@routine(inline=True)
def _make_moves(
    worker: Worker, stretch: Stretch, state: Value, row: Words, count: int, can_join: bool
) -> int:
    context, frame, node = worker.context, state.items[1], stretch.start + stretch.nodes
    site, stop, source = site_of(frame), stop_at(context, frame), at(operand(context, frame, 0))
    top, size_of_copy = context.top, context.top - context.base if context.thawed_count else 0
    if size_of_copy:  # The state can change, so a copy of it as it was lies right after it.
        if top + size_of_copy > context.end:
            return OUT_OF_ROOM
        copy_bytes(top, context.base, size_of_copy)
    if can_join and count > FEW:
        clear(worker.merged)
    worker.kept, worker.text_start = 0, context.out_size
    for number in range(count):
        context.top, sent = top + size_of_copy, NONE if stop == SHOW else number << 1
        if size_of_copy and number:
            copy_bytes(context.base, top, size_of_copy)
        if stop == DEAL:
            if can_join:
                row[1 + number] = hands.weight_of_hand(source, worker.taken)
            context.steps = MOST_STEPS
            sent = dealt(context, source, worker.taken)
            hands.next_hand(source, worker.taken)
        result = (
            start(context) if site == START else FAILED if sent == FAILED else resume(context, state, sent)
        )
        begins = context.out_size
        if (middle := _freeze_move(context, result, node, number)) < 0:
            return BROKEN
        if status := _note(worker, stretch, begins, middle, row + (1 + number), count if can_join else 0):
            return status
    return FINE


@routine(inline=True)
def _expand(worker: Worker, stretch: Stretch) -> int:
    """Give a stretch its next node."""
    context, relay = worker.context, worker.relay
    if context.out_size > _MOST_TEXT or 2 * max(stretch.moves, stretch.row_words_used) > MOST_MOVES:
        if status := stretches.add_part(worker, stretch):
            return status
        stretch.row_words_used = 0
    context.top, node = context.base, stretch.start + stretch.nodes
    if (
        state := freezing.thaw_lasting(context, relay.positions.text + relay.positions.starts[node])
    ) == FAILED:
        return OUT_OF_ROOM
    frame, row = at(state).items[1], stretch.row_words + stretch.row_words_used
    stop, source, mover, count = stop_at(context, frame), operand(context, frame, 0), CHANCE, 1
    row[0], row[1] = WEIGHTS, 1
    if site_of(frame) == ENDED:
        mover, count = END, 0
    elif stop == PICK:
        count = _row_of(source, row)
    elif stop == DEAL:
        count = _row_of_deal(worker, at(source), operand(context, frame, 1) >> 1, row)
    elif stop == DECIDE:
        mover, count = operand(context, frame, 1) >> 1, at(source).size
        if operand(context, frame, 2) == TRUE:
            worker.for_least |= 1 << mover
        else:
            worker.for_most |= 1 << mover
    if count > WIDEST:
        return TOO_WIDE
    if status := _make_moves(worker, stretch, at(state), row, count, mover == CHANCE and row[0] == WEIGHTS):
        return status
    stretch.movers[stretch.nodes], stretch.rows[stretch.nodes] = mover, 0
    if mover == CHANCE:
        words = 1 + worker.kept if row[0] == WEIGHTS else 2 + (at(source).room if row[0] == OF_DEAL else 0)
        text, size = Bytes(address(row)), 8 * words
        wish(stretch, relay.weights, stretch.rows + stretch.nodes, text, size, hash_of(text, size))
        stretch.row_words_used += words
    stretch.nodes += 1
    stretch.first[stretch.nodes] = stretch.moves
    return FINE


@routine
def explore(worker: Worker) -> None:
    """Take part until the relay's `end`, the end of the graph, or a `status`."""
    while not stretches.status_of(worker) and not stretches.is_over(worker):
        stretch = Stretch(worker.stretches[worker.begun % STRETCHES])
        if count := stretches.claim(worker, stretch) if worker.begun - worker.added < STRETCHES else 0:
            end = stretch.start + count
            while stretch.start + stretch.nodes < end and not stretch.status:
                stretch.status = _expand(worker, stretch)
            stretches.finish(worker, stretch, count)
        else:
            stretches.give_way(worker)
        stretches.add_due(worker)
