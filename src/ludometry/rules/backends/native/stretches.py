"""How threads build one graph. Each claims a stretch of nodes, makes their moves, and adds them in its turn.

Turns go by the order of the nodes, so all is numbered as one thread would. A thread that has to wait for its
turn looks up what the graph has already, and then goes on with another stretch.
"""

from ludometry.rules.backends.native.chance import is_halted
from ludometry.rules.backends.native.interning import FULL, add, find, prepare
from ludometry.rules.backends.native.layout import HALTED, OUT_OF_ROOM, Context, Interned
from ludometry.rules.routines import Bytes, Gap, Int32s, Struct, Words, address, routine
from ludometry.rules.routines.intrinsics import (
    call_address,
    copy_bytes,
    place_of,
    publish,
    read_afresh,
    swap_if,
)

STRETCHES = 4
"""How many a thread can have waiting."""
MOST_NODES, MOST_MOVES = 256, 1 << 16
"""Of a stretch. One with more moves is added in parts."""
WORDS_OF_A_WISH = 5
MOVES_WORTH_SHARING = 64
_USUAL_MOVES = 768


class Arrays(Struct):
    """Nodes and their moves, as in a `Graph`."""

    movers: Bytes
    first: Words
    rows: Int32s
    targets: Int32s
    label_numbers: Int32s
    gap: Gap
    nodes: int
    moves: int


class Relay(Struct):
    """What the threads share. They claim nodes below `end`, of those `found` when the last `turn` ended.

    `give_way` is the address of a function that lets other threads run.
    """

    graph: Arrays
    most_moves: int
    has_labels: int
    positions: Interned
    labels: Interned
    weights: Interned
    give_way: int
    threads: int
    end: int
    status: int
    gap: Gap
    claimed: int
    found: int
    turn: int


class Stretch(Arrays):
    """Some nodes from `start` on. If `status` is not `FINE`, that is what has stopped the one after them.

    A wish is for the number of a string: its table, where the number goes, its address, size and hash.
    The strings lie in `text` and `row_words`.
    """

    start: int
    status: int
    wishes: Words
    wish_count: int
    text: Bytes
    row_words: Words
    row_words_used: int


class Runner(Struct):
    """One thread. Of its `stretches`, which it uses in a ring, it has `begun` and `added` so many."""

    context: Context
    relay: Relay
    thread: int
    stretches: Words
    begun: int
    added: int
    pace: int
    """How many nodes have the usual number of moves."""


@routine(inline=True)
def wish(stretch: Stretch, table: Interned, place: Int32s, text: Bytes, size: int, hashed: int) -> None:
    each = stretch.wishes + WORDS_OF_A_WISH * stretch.wish_count
    each[0], each[1], each[2], each[3], each[4] = address(table), address(place), address(text), size, hashed
    stretch.wish_count += 1
    prepare(table, hashed)


@routine
def _grant_known(stretch: Stretch) -> None:
    """Only the wishes for new strings are left."""
    left = 0
    for number in range(stretch.wish_count):
        each, kept = stretch.wishes + WORDS_OF_A_WISH * number, stretch.wishes + WORDS_OF_A_WISH * left
        Int32s(each[1])[0] = found = find(Interned(each[0]), Bytes(each[2]), each[3], each[4])
        for word in range(WORDS_OF_A_WISH):
            kept[word] = each[word]
        left += found < 0
    stretch.wish_count = left


@routine(inline=True)
def _grant_all(stretch: Stretch) -> bool:
    for number in range(stretch.wish_count):
        each = stretch.wishes + WORDS_OF_A_WISH * number
        table, text = Interned(each[0]), Bytes(each[2])
        found = find(table, text, each[3], each[4])
        if found < 0 and (found := add(table, text, each[3], each[4])) == FULL:
            return False
        Int32s(each[1])[0] = found
    return True


@routine
def _add(relay: Relay, stretch: Stretch) -> None:
    """Move what a stretch has to the graph."""
    graph = relay.graph
    nodes, moves, size = graph.nodes, graph.moves, 4 * stretch.moves
    if moves + stretch.moves > relay.most_moves or not _grant_all(stretch):
        publish(place_of(relay.status), OUT_OF_ROOM)
        return
    copy_bytes(address(graph.targets + moves), address(stretch.targets), size)
    copy_bytes(address(graph.label_numbers + moves), address(stretch.label_numbers), size * relay.has_labels)
    copy_bytes(address(graph.movers + nodes), address(stretch.movers), stretch.nodes)
    copy_bytes(address(graph.rows + nodes), address(stretch.rows), 4 * stretch.nodes)
    for node in range(1, stretch.nodes + 1):
        graph.first[nodes + node] = moves + stretch.first[node]
    graph.nodes, graph.moves = nodes + stretch.nodes, moves + stretch.moves
    stretch.start, stretch.nodes, stretch.moves, stretch.wish_count = graph.nodes, 0, 0, 0
    if stretch.status:
        publish(place_of(relay.status), stretch.status)
        return
    publish(place_of(relay.found), relay.positions.count)
    publish(place_of(relay.turn), stretch.start)


@routine(inline=True)
def status_of(runner: Runner) -> int:
    return HALTED if is_halted(runner.context) else read_afresh(place_of(runner.relay.status))


@routine(inline=True)
def _has_turn(runner: Runner, stretch: Stretch) -> bool:
    return read_afresh(place_of(runner.relay.turn)) == stretch.start and not status_of(runner)


@routine
def add_due(runner: Runner) -> None:
    """Add the finished stretches whose turn it is."""
    while runner.added < runner.begun:
        if not _has_turn(runner, stretch := Stretch(runner.stretches[runner.added % STRETCHES])):
            return
        _add(runner.relay, stretch)
        runner.added += 1


@routine(inline=True)
def give_way(runner: Runner) -> None:
    call_address(runner.relay.give_way, 0, 0, 0)


@routine(inline=False)
def add_part(runner: Runner, stretch: Stretch) -> int:
    """Wait for the turn of an unfinished stretch, and add what it has so far. It keeps the turn."""
    _grant_known(stretch)
    while not _has_turn(runner, stretch):
        if status := status_of(runner):
            return status
        add_due(runner)
        give_way(runner)
    _add(runner.relay, stretch)
    runner.context.out_size = 0
    return status_of(runner)


@routine(inline=True)
def claim(runner: Runner, stretch: Stretch) -> int:
    """Gives how many nodes the stretch gets. Where few are waiting, they are left to the first thread."""
    relay, least = runner.relay, max(runner.pace * MOVES_WORTH_SHARING // _USUAL_MOVES, 1)
    start = read_afresh(place_of(relay.claimed))
    waiting = min(read_afresh(place_of(relay.found)), read_afresh(place_of(relay.end))) - start
    count = min(runner.pace, max(waiting // relay.threads, least), waiting)
    if count < (least if runner.thread else 1) or not swap_if(place_of(relay.claimed), start, start + count):
        return 0
    stretch.start, stretch.row_words_used = start, 0
    runner.context.out, runner.context.out_size = stretch.text, 0
    return count


@routine(inline=True)
def finish(runner: Runner, stretch: Stretch, nodes: int) -> None:
    """Of a stretch that has been given so many nodes. It may have been added in parts."""
    pace = 1 if stretch.nodes < nodes else _USUAL_MOVES * nodes // (stretch.moves + 1)
    runner.pace = max(min(pace, 2 * runner.pace, MOST_NODES), 1)
    add_due(runner)
    if not _has_turn(runner, stretch):
        _grant_known(stretch)
    runner.begun += 1


@routine(inline=True)
def is_over(runner: Runner) -> bool:
    """Whether nothing is left for a thread to add, nor ever will be."""
    relay = runner.relay
    if runner.added < runner.begun:
        return False
    is_all_found = read_afresh(place_of(relay.turn)) == read_afresh(place_of(relay.found))
    return is_all_found or read_afresh(place_of(relay.claimed)) >= read_afresh(place_of(relay.end))
