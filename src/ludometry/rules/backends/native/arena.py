"""Makes values, and tells what a word is."""

from ludometry.rules import limits
from ludometry.rules.backends.native.layout import (
    BAG,
    BAIL,
    DICT,
    FAILED,
    FALSE,
    FLOAT,
    FROZENSET,
    HEADER,
    IS_VALUE,
    LIST,
    MARK,
    RANGE,
    RECORD,
    SET,
    TRUE,
    TUPLE,
    WHOLE,
    Context,
    Value,
)
from ludometry.rules.routines import Words, address, routine
from ludometry.rules.routines.intrinsics import shift_right
from ludometry.rules.values.meter import ITEMS_IN_A_STEP

MOST_ITEMS = limits.ITEMS.most
BITS_OF_A_SIZE = 12


@routine(inline=True)
def at(word: int) -> Value:
    return Value(word - 1)


@routine(inline=True)
def word_of(value: Value) -> int:
    return address(value) + 1


@routine(inline=True)
def kind_of(word: int) -> int:
    if word & 7 == 1:
        return Value(word - 1).kind
    return MARK if word & 1 else WHOLE


@routine(inline=True)
def as_truth(holds: bool) -> int:
    return TRUE if holds else FALSE


@routine(inline=True)
def as_whole(word: int) -> int:
    """A truth as the number that it counts as, and any other word as it is."""
    return (word >> 3) << 1 if word | 8 == TRUE else word


@routine(inline=True)
def is_sequence(word: int) -> bool:
    return kind_of(word) <= LIST


@routine
def bail(context: Context) -> int:
    context.error = BAIL
    return FAILED


@routine(inline=True)
def afford(context: Context, items: int) -> bool:
    """Pay for making or going through so many items. If that cannot be done, the caller has to fail."""
    context.steps -= items // ITEMS_IN_A_STEP
    if items > MOST_ITEMS or context.steps < 0 or context.top > context.end:
        context.error = BAIL
        return False
    return True


@routine(inline=True)
def allocate(context: Context, words: int) -> Words:
    place = context.top
    context.top = place + 8 * words
    return Words(place)


@routine(inline=True)
def new(context: Context, kind: int, size: int, words: int) -> int:
    """A value with so many words of items, which are yet to be filled."""
    value = Value(context.top)
    context.top += HEADER + 8 * words
    value.kind, value.mark, value.owner, value.size = kind, 0, 0, size
    value.items, value.room, value.extra, value.index = Words(address(value) + HEADER), words, 0, 0
    return address(value) + 1


@routine(inline=True)
def copy_words(to: Words, source: Words, count: int) -> None:
    for place in range(count):
        to[place] = source[place]


@routine
def new_of(context: Context, kind: int, items: Words, count: int) -> int:
    if not afford(context, count):
        return FAILED
    made = new(context, kind, count, count)
    copy_words(at(made).items, items, count)
    return made


@routine(inline=True)
def pair(context: Context, first: int, second: int) -> int:
    made = new(context, TUPLE, 2, 2)
    at(made).items[0], at(made).items[1] = first, second
    return made


@routine
def make_room(context: Context, value: Value, used: int, needed: int) -> bool:
    """See that a list or a dict has room for so many words."""
    if needed > value.room:
        if needed > 2 * MOST_ITEMS or not afford(context, 0):
            context.error = BAIL
            return False
        value.room = max(2 * needed, 8)
        items = allocate(context, value.room)
        copy_words(items, value.items, used)
        value.items = items
    return True


@routine(inline=True)
def can_change(value: Value) -> bool:
    return value.kind in (LIST, DICT, SET) or (value.kind == RECORD and not at(value.owner).extra & IS_VALUE)


@routine(inline=True)
def words_in(value: Value) -> int:
    """How many of its items are values."""
    if value.kind in (DICT, SET, FROZENSET):
        return 2 * value.size
    if value.kind >= FLOAT:
        return 0
    return 2 * value.room if value.kind == BAG else 3 if value.kind == RANGE else value.size


@routine(inline=True)
def size_of_own_text(word: int) -> int:
    """That of a value that knows what it freezes to, or else 0."""
    return at(word).index & ((1 << BITS_OF_A_SIZE) - 1) if at(word).kind <= BAG else 0


@routine(inline=True)
def own_text(word: int) -> Words:
    return Words(shift_right(at(word).index, BITS_OF_A_SIZE))
