"""What threads need to solve a game stage by stage.

A stage is any stop but those within a subgame, and the choices that directly follow one. An arrival is a next
stage, with the label of the way there.
"""

from ludometry.rules.backends.native.asking import GIVEN_UP
from ludometry.rules.backends.native.interning import find, hash_of, intern
from ludometry.rules.backends.native.layout import ASK_MOVE, Context, Interned
from ludometry.rules.routines import Bytes, Floats, Gap, Int32s, Struct, Words, address, routine
from ludometry.rules.routines.intrinsics import call_address, place_of, publish, scratch, swap_if

OF_SHAPE, OF_END, OF_LABEL = range(3)
"""What Python is asked about. It gives the address of a shape, and writes the other numbers in place."""
BY_CHANCE, FOR_MOST, FOR_LEAST = range(3)
WIDEST = 1 << 20
"""The most nodes of a shape, and the most moves of a stage."""
STACK = 1 << 27
DEEPEST = 5_000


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
    """What the threads share. The `lock` is for adding to a table. A stage has `roundings` once it is solved.

    The best play leads from a stage by `count` moves, from its `first` on.
    Stages that differ only in their bystanders have one of the `outlines`, and share a listing among the
    `listed` numbers: how many options and arrivals, the options, and an exit and an option for each arrival.
    """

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
    outlines: Interned
    listing_of: Words
    listed: Int32s
    most_listed: int
    gap: Gap
    lock: int
    moves: int
    listed_count: int


class Searcher(Struct):
    """One thread. Each stage that is open has two lists, each on a stack of its own.

    `options` has for each exit how many there are, negated if the least is wanted, then the arrival of each.
    `arrivals` has each one's stage and label, and `ways`, while they are listed, an exit and an option.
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
    ways: Int32s
    can_share: int
    shape_keys: Interned
    shapes: Words
    taken: Words
    earlier_log: Words
    worths: Floats
    values: Floats
    best: Int32s
    flows: Floats


@routine
def asked(context: Context, subject: int, number: int) -> int:
    """Python's answer, or 0 if it has none."""
    question = scratch(3)
    question[0], question[1], question[2] = ASK_MOVE, subject, number
    call_address(context.host, address(context), address(question), 24)
    return 0 if context.reply[0] == GIVEN_UP else Words(address(context.reply))[1]


@routine
def number_in(stages: Stages, table: Interned, text: Bytes, size: int) -> int:
    """`intern`, for a table that the threads share."""
    if (number := find(table, text, size, hash_of(text, size))) < 0:
        while not swap_if(place_of(stages.lock), 0, 1):
            pass
        number = intern(table, text, size)
        publish(place_of(stages.lock), 0)
    return number
