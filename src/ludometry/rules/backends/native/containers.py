"""The primitives that make, join and sum whole containers."""

from ludometry.rules.backends.native import bags, dicts
from ludometry.rules.backends.native.arena import (
    MOST_ITEMS,
    afford,
    as_whole,
    at,
    bail,
    copy_words,
    is_sequence,
    kind_of,
    make_room,
    new,
    new_of,
    pair,
    words_in,
)
from ludometry.rules.backends.native.freezing import length_of_range
from ludometry.rules.backends.native.layout import (
    BAG,
    DICT,
    FAILED,
    FROZENSET,
    LIST,
    NONE,
    RANGE,
    SET,
    TRUE,
    TUPLE,
    UNHANDLED,
    VIEW,
    WORD,
    Context,
)
from ludometry.rules.backends.native.numbers import MINUS, PLUS, TIMES, calculate, is_range
from ludometry.rules.routines import routine
from ludometry.rules.routines.intrinsics import is_below
from ludometry.rules.values.containers import ITEMS, KEYS


@routine(inline=True)
def is_missed(word: int) -> bool:
    return word in (FAILED, UNHANDLED)


@routine
def listed(context: Context, items: int) -> int:
    """A list or a tuple as it is, and a new tuple of the items of anything else."""
    kind = kind_of(items)
    if kind <= LIST:
        return items
    if kind == BAG:
        return bags.expanded(context, at(items), TUPLE)
    if kind in (DICT, SET, FROZENSET):
        return dicts.column(context, at(items), KEYS) if kind == DICT else dicts.in_order(context, at(items))
    if kind not in (VIEW, RANGE):
        return UNHANDLED
    parts = at(items).items
    if kind == VIEW and parts[1] >> 1 != ITEMS:
        return dicts.column(context, at(parts[0]), parts[1] >> 1)
    if not afford(context, count := at(parts[0] if kind == VIEW else items).size):
        return FAILED
    made = new(context, TUPLE, count, count)
    for place in range(count):
        if kind == RANGE:
            at(made).items[place] = parts[0] + place * parts[2]
        else:
            at(made).items[place] = pair(
                context, at(parts[0]).items[2 * place], at(parts[0]).items[2 * place + 1]
            )
    return made


@routine
def list_of(context: Context, items: int) -> int:
    if is_missed(found := listed(context, items)):
        return found
    if found == items:
        return new_of(context, LIST, at(items).items, at(items).size)
    at(found).kind = LIST
    return found


@routine
def unordered_list_of(context: Context, items: int) -> int:
    return list_of(context, items)


@routine
def tuple_of(context: Context, items: int) -> int:
    found = listed(context, items)
    is_done = is_missed(found) or (at(found).kind == TUPLE and not at(found).owner)
    return found if is_done else new_of(context, TUPLE, at(found).items, at(found).size)


@routine
def set_of(context: Context, items: int, is_frozen: int) -> int:
    found = listed(context, items)
    return (
        found
        if is_missed(found)
        else dicts.set_from(context, at(found), FROZENSET if is_frozen == TRUE else SET)
    )


@routine
def make_bag(context: Context, items: int) -> int:
    if kind_of(items) == BAG:
        return items
    found = items if kind_of(items) == DICT else listed(context, items)
    if is_missed(found):
        return found
    empty = at(new(context, BAG, 0, 0))
    return bags.joined(context, empty, at(found).items, at(found).size, kind_of(items) == DICT)


@routine
def make_range(context: Context, start: int, stop: int, step: int) -> int:
    if not is_range(start, stop, step):
        return UNHANDLED
    made = new(context, RANGE, length_of_range(start >> 1, stop >> 1, step >> 1), 3)
    at(made).items[0], at(made).items[1], at(made).items[2] = start, stop, step
    return made


@routine
def range_length(context: Context, start: int, stop: int, step: int) -> int:
    return (
        length_of_range(start >> 1, stop >> 1, step >> 1) << 1 if is_range(start, stop, step) else UNHANDLED
    )


@routine
def view_of(context: Context, mapping: int, part: int) -> int:
    if kind_of(mapping) != DICT:
        return UNHANDLED
    made = new(context, VIEW, 3, 3)
    at(made).items[0], at(made).items[1], at(made).items[2] = mapping, part, NONE
    return made


@routine
def add(context: Context, left: int, right: int) -> int:
    kind, its = kind_of(left), kind_of(right)
    if kind == BAG and its <= BAG:
        return bags.joined(
            context, at(left), at(right).items, at(right).room if its == BAG else at(right).size, its == BAG
        )
    if kind > LIST or kind != its:
        return calculate(context, PLUS, left, right)
    if not afford(context, count := at(left).size + at(right).size):
        return FAILED
    made = new(context, kind, count, count)
    copy_words(at(made).items, at(left).items, at(left).size)
    copy_words(at(made).items + at(left).size, at(right).items, at(right).size)
    return made


@routine
def add_in_place(context: Context, left: int, right: int) -> int:
    if kind_of(left) != LIST:
        return add(context, left, right)
    if is_missed(more := listed(context, right)) or at(left).mark > 0:
        return bail(context) if kind_of(right) == WORD or at(left).mark > 0 else more
    size, count = at(left).size, at(more).size
    if size + count > MOST_ITEMS or not (
        afford(context, count) and make_room(context, at(left), size, size + count)
    ):
        return bail(context)
    copy_words(at(left).items + size, at(more).items, count)
    at(left).size += count
    return left


@routine
def subtract(context: Context, left: int, right: int) -> int:
    kind, its = kind_of(left), kind_of(right)
    if kind == BAG and its <= BAG:
        return bags.without(
            context, at(left), at(right).items, at(right).room if its == BAG else at(right).size, its == BAG
        )
    if kind not in (SET, FROZENSET) or its not in (SET, FROZENSET):
        return calculate(context, MINUS, left, right)
    if not afford(context, at(left).size):
        return FAILED
    made, entry = new(context, kind, 0, 0), 0
    while entry < at(left).size:
        place = dicts.place_of(context, at(right), item := at(left).items[2 * entry])
        if place == dicts.UNFIT or (
            place == dicts.ABSENT and dicts.put(context, at(made), item, NONE) != NONE
        ):
            return bail(context)
        entry += 1
    return made


@routine
def subtract_in_place(context: Context, left: int, right: int) -> int:
    found = subtract(context, left, right)
    return found if is_missed(found) else overwrite(context, left, found)


@routine
def overwrite(context: Context, old: int, changed: int) -> int:
    if kind_of(old) not in (LIST, DICT, SET) or kind_of(old) != kind_of(changed):
        return changed
    value, count = at(old), words_in(at(changed))
    if value.mark > 0 or not (
        afford(context, at(changed).size) and make_room(context, value, words_in(value), count)
    ):
        return bail(context)
    copy_words(value.items, at(changed).items, count)
    value.size, value.index = at(changed).size, 0
    return old


@routine
def multiply(context: Context, left: int, right: int) -> int:
    items, times = right if is_sequence(right) else left, as_whole(left if is_sequence(right) else right)
    if not is_sequence(items) or times & 1 or times > 2 * MOST_ITEMS:
        return calculate(context, TIMES, left, right)
    size, times = at(items).size, max(times >> 1, 0)
    if not afford(context, size * times):
        return FAILED
    made = new(context, at(items).kind, size * times, size * times)
    for copy in range(times if size else 0):
        copy_words(at(made).items + copy * size, at(items).items, size)
    return made


@routine
def length(context: Context, items: int) -> int:
    if (kind := kind_of(items)) == VIEW:
        return at(at(items).items[0]).size << 1
    return at(items).size << 1 if kind <= FROZENSET or kind in (RANGE, WORD) else UNHANDLED


@routine
def total_of(context: Context, items: int) -> int:
    is_bag = kind_of(items) == BAG
    if is_missed(found := items if is_bag else listed(context, items)):
        return found
    if not afford(context, count := at(found).room if is_bag else at(found).size):
        return FAILED
    total, parts = 0, at(found).items
    for place in range(count):
        more = parts[2 * place] if is_bag else parts[place]
        copies = parts[2 * place + 1] >> 1 if is_bag else 1
        if (total | more) & 1 == 0 and is_below(more + (1 << 32), 1 << 33) and abs(total) < 1 << 60:
            total += more * copies
        else:
            more = calculate(context, TIMES, more, copies << 1)
            if (total := calculate(context, PLUS, total, more)) == UNHANDLED or not afford(context, 0):
                return UNHANDLED
    return total
