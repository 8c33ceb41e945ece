"""Writes values out as bytes that are equal if no rules could tell the values apart, and reads them back.

Each value starts with a number of seven bits to a byte. If that ends in binary 0 it holds a whole number,
in 01 the number of a static value, and in 11 a kind and a count of the values that follow.
"""

from ludometry.rules.backends.native import bags, dicts
from ludometry.rules.backends.native.arena import (
    BITS_OF_A_SIZE,
    at,
    can_change,
    kind_of,
    new,
    own_text,
    size_of_own_text,
    words_in,
)
from ludometry.rules.backends.native.layout import (
    BAG,
    BUFFER,
    DEEPEST_VALUE,
    DICT,
    FAILED,
    FLOAT,
    FROZENSET,
    FUNCTION,
    LIST,
    MOST_THAWED,
    NONE,
    RANGE,
    RECORD,
    SEEN_BEFORE,
    SET,
    TUPLE,
    UNSET,
    WITH_CLASS,
    Context,
)
from ludometry.rules.routines import Bytes, Words, address, routine
from ludometry.rules.routines.intrinsics import is_below, scratch, shift_right

_LONGEST_NUMBER = 10
_DEEPEST_LOOK = 4
_ANYWHERE = (1 << 63) - 1


@routine(inline=True)
def _put(out: Bytes, size: int, number: int) -> int:
    while not is_below(number, 128):
        out[size], number = number | 128, shift_right(number, 7)
        size += 1
    out[size] = number
    return size + 1


@routine(inline=True)
def put(context: Context, number: int) -> None:
    context.out_size = _put(context.out, context.out_size, number)


@routine(inline=True)
def put_head(context: Context, kind: int, count: int) -> None:
    put(context, count << 6 | kind << 2 | 3)


@routine(inline=True)
def begin(context: Context) -> None:
    """What is frozen from here on shares nothing with what was before."""
    context.stamp += context.met + 1
    context.met = 0


@routine(inline=True)
def freeze_word(context: Context, place: Words) -> bool:
    """As `freeze` does for one value, but without a call for a number or a mark."""
    word = place[0]
    if word & 7 == 1 or context.out_size > BUFFER // 4:
        return freeze(context, place, 1)
    put(context, (word >> 3) << 2 | 1 if word & 1 else (word ^ word >> 63) << 1)
    return True


@routine
def freeze(context: Context, words: Words, count: int) -> bool:
    """Add some values to `out`. It fails if they are too large."""
    out, size = context.out, context.out_size
    if size + _LONGEST_NUMBER * count > BUFFER // 2:
        return False
    for place in range(count):
        word = words[place]
        if word & 1 == 0:
            size = _put(out, size, (word ^ word >> 63) << 1)  # The sign goes to the second lowest bit.
        elif word & 2:
            size = _put(out, size, (word >> 3) << 2 | 1)
        elif at(word).mark > 0:
            size = _put(out, size, at(word).mark << 2 | 1)
        elif (length := size_of_own_text(word)) and size + length < BUFFER // 4:
            for part in range((length + 7) >> 3):
                Words(address(out + size))[part] = own_text(word)[part]
            size += length
        else:
            context.out_size = size
            context.depth += 1
            is_done = context.depth < DEEPEST_VALUE and _freeze_value(context, word)
            context.depth -= 1
            size = context.out_size
            if not is_done or size + _LONGEST_NUMBER * (count - place) > BUFFER // 2:
                return False
    context.out_size = size
    return True


@routine(inline=True)
def _freeze_value(context: Context, word: int) -> bool:
    value = at(word)
    if value.kind == TUPLE and not value.owner:
        put_head(context, TUPLE, value.size)
        return freeze(context, value.items, value.size)
    if can_change(value):
        if -value.mark >= context.stamp:
            put_head(context, SEEN_BEFORE, -value.mark - context.stamp)
            return True
        value.mark = -context.stamp - context.met
        context.met += 1
    if value.owner:
        put_head(context, WITH_CLASS, at(value.owner).mark)
    items, count = value.items, words_in(value)
    if value.kind in (SET, FROZENSET):
        if (members := dicts.in_order(context, value)) == FAILED:
            return False
        items, count = at(members).items, value.size
    put_head(context, value.kind, count)
    if value.kind == FLOAT:
        put(context, value.size)
    has_extra = value.owner != 0 and value.kind in (LIST, DICT)
    return freeze(context, items, count) and (not has_extra or freeze(context, Words(address(value)) + 6, 1))


@routine
def is_changeless(word: int, depth: int) -> bool:
    """Whether nothing within a value can change. What lies very deep is taken to."""
    value = at(word)
    if can_change(value) or depth > _DEEPEST_LOOK:
        return False
    for place in range(0 if value.kind == BAG else words_in(value)):
        item = value.items[place]
        if item & 7 == 1 and at(item).mark <= 0 and not is_changeless(item, depth + 1):
            return False
    return True


@routine(inline=True)
def _take(context: Context) -> int:
    cursor = context.cursor
    number, shift, size = cursor[0], 7, 1
    if number >= 128:
        number -= 128
        while True:
            number |= (cursor[size] & 127) << shift
            shift, size = shift + 7, size + 1
            if cursor[size - 1] < 128:
                break
    context.cursor = cursor + size
    return number


@routine(inline=True)
def _note_change(context: Context) -> None:
    context.last_change = max(context.last_change, address(context.cursor) - 1)


@routine
def _thaw_into(context: Context, words: Words, count: int, stride: int) -> bool:
    for place in range(count):
        begins, number = address(context.cursor), _take(context)
        if number & 1 == 0:
            words[stride * place] = shift_right(number, 1) ^ -(number >> 1 & 1)
        elif number & 2 == 0:
            words[stride * place] = context.statics[number >> 2]
        elif (made := _thaw_value(context, number)) != FAILED:
            words[stride * place], length = made, address(context.cursor) - begins
            if begins > context.last_change and length < 1 << BITS_OF_A_SIZE and kind_of(made) <= BAG:
                at(made).index = begins << BITS_OF_A_SIZE | length
        else:
            return False
    return True


@routine(inline=True)
def _thaw_value(context: Context, head: int) -> int:
    owner = 0
    if head >> 2 & 15 == WITH_CLASS:
        owner, head = context.statics[head >> 6], _take(context)
    kind, count = head >> 2 & 15, head >> 6
    if kind == SEEN_BEFORE:
        _note_change(context)
        return context.thawed[count]
    if context.top + 16 * count > context.end or context.thawed_count == MOST_THAWED:
        return FAILED
    stride = 2 if kind in (SET, FROZENSET) else 1
    made = new(context, kind, count // 2 if kind == DICT else count, stride * count)
    value = at(made)
    value.owner = owner
    if can_change(value):
        context.thawed[context.thawed_count] = made
        context.thawed_count += 1
        _note_change(context)
    if not _thaw_into(context, value.items, count, stride):
        return FAILED
    for place in range(count if kind == RECORD else 0):
        if value.items[place] == UNSET:  # Even a frozen record can change while it is being made.
            _note_change(context)
    if kind in (TUPLE, RECORD, FUNCTION):
        return made
    if kind == BAG:
        bags.count_items(value, count // 2)
    elif kind == FLOAT:
        value.size = _take(context)
    elif kind == RANGE:
        value.size = length_of_range(value.items[0] >> 1, value.items[1] >> 1, value.items[2] >> 1)
    elif stride == 2:
        for place in range(count):
            value.items[2 * place + 1] = NONE
    elif owner and not _thaw_into(context, Words(address(value)) + 6, 1, 1):
        return FAILED
    return made


@routine(inline=True)
def length_of_range(start: int, stop: int, step: int) -> int:
    return max(stop - start if step == 1 else -((start - stop) // step), 0)


@routine(inline=True)
def _thaw(context: Context, text: Bytes, last_change: int) -> int:
    context.cursor, context.thawed_count, context.last_change = text, 0, last_change
    place = scratch(1)
    return place[0] if _thaw_into(context, place, 1, 1) else FAILED


@routine
def thaw(context: Context, text: Bytes) -> int:
    """One value, or `FAILED` if the arena is too small for it."""
    return _thaw(context, text, _ANYWHERE)


@routine
def thaw_lasting(context: Context, text: Bytes) -> int:
    """The same, from text that outlasts the value. What cannot change is then frozen by copying that."""
    return _thaw(context, text, 0)
