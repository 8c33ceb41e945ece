"""How values lie in memory. A word is a whole number times two, a mark, or a `Value`'s address plus one."""

from ludometry.rules.routines import Bytes, Control, Gap, Struct, Words

FALSE, TRUE, NONE, UNSET, DONE, HIDDEN, LIFTED, NOT_IMPLEMENTED = range(3, 67, 8)
FAILED, SUSPENDED, UNHANDLED, BAIL = range(67, 99, 8)
"""What a routine or a procedure gives in place of a value. `BAIL` is an error that only Python can tell."""

TUPLE, LIST, BAG, DICT, SET, FROZENSET, RECORD, FUNCTION, VIEW, RANGE, RATIO, FLOAT = range(12)
SEEN_BEFORE, WITH_CLASS = 12, 13
"""In frozen bytes: a value that has been written already, and one whose class comes first."""
WORD, CARD, TABLE, CLASS, TEMPLATE, BIG_NUMBER, OPAQUE = range(16, 23)
"""These kinds stand for one object of Python's each, so equal ones are the same word."""
WHOLE, MARK = 30, 31

SMALL = 1 << 62
SMALL_PART = 1 << 31
"""A fraction whose parts are this large is a `BIG_NUMBER`."""

IS_VALUE, IS_ENUM, HAS_EQ, IS_ATOM = 1, 2, 4, 8
"""The flags of a class."""
EQ, LT, LE, GT, GE, HASH = range(6)
"""The numbers of the first attributes."""
ASK_EQUAL, ASK_LESS, ASK_ORDER, ASK_DERIVES, ASK_ADD, ASK_MOVE = range(6)
"""The numbers of the first requests to Python."""


class Value(Struct):
    """A `mark` above 0 is the number of a static value. `owner` is the class, or the signature of a function.

    - A tuple, list, record or function has `size` items, and a list has `room` for more.
    - A Bag has `room` different items, each followed by its copies, and an `extra` if one is not plain.
    - A tuple or Bag that was thawed from lasting text may have in `index` the address and size of its own.
    - A dict has each key before its value, and a set likewise. `index` is their hash table, if they have one.
    - A class has `size` fields and its flags in `extra`. Its items are each attribute's slot and member.
    - A word has its UTF-8 as items, `extra` bytes long, and in `room` its number as an attribute.
    - A table has its faces, then as many thresholds, and then its weights if `extra` says that they fit.
    - A template has its frozen text as items; or in `extra` a tuple, for a list of what cannot change.
    - A signature has its plain arity as `size`, its code in `room`, and an `extra` if it is a bound method.
    """

    kind: int
    mark: int
    owner: int
    size: int
    items: Words
    room: int
    extra: int
    index: int


HEADER = 64


class Interned(Struct):
    """Byte strings, numbered as they come. String n lies from `starts[n]` to `starts[n + 1]`.

    One thread may add to it while others look strings up.
    """

    most: int
    starts: Words
    text: Bytes
    text_room: int
    first_slots: Words
    mask: int
    gap: Gap
    count: int


MET = -1


class Context(Control):
    """All that one thread needs to play. Values are made in its arena, from `base` up to `end`.

    While it thaws, what begins at or before the address `last_change` may hold something that can change.
    If a move comes to a `meet` of the site in `meeting`, its values are frozen and that becomes `MET`.
    """

    top: int
    end: int
    steps: int
    base: int
    depth: int
    shared: int
    sent: int
    error: int
    frames: Words
    frame_count: int
    log: Words
    log_size: int
    meeting: int
    seed: int
    rolls: int
    has_floats: int
    statics: Words
    sites: Words
    shared_count: int
    host: int
    out: Bytes
    out_size: int
    stamp: int
    met: int
    thawed: Words
    thawed_count: int
    cursor: Bytes
    last_change: int
    questions: Interned
    answers: Interned
    answer_of: Words
    cache: Words
    cache_size: int
    reply: Bytes
    reply_size: int
    trust: Words
    control: Control
    arena: Bytes


SITE_WORDS, BYSTANDERS = 11, 10
"""Each site has its code, its kind, for each of four operands a slot in the frame or a constant, and a bit
for the slot of each bystander."""
CALL, PICK, DEAL, DECIDE, SHOW = range(5)

FINE, BROKEN, OUT_OF_ROOM, TOO_WIDE, HALTED = range(5)
"""How the work of a thread ends."""
WIDEST = 40_000_000
"""The most moves of one position."""

ARENA = 1 << 28
SLACK = 1 << 27
"""What code may allocate between two checks of the arena."""
BUFFER = 1 << 26
MOST_FRAMES = MOST_LOGGED = 1 << 16
MOST_THAWED = 1 << 22
DEEPEST_VALUE = 1_500
"""For calls and nested values together."""
