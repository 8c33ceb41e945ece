"""The primitives that find, put and take single items of a container, and slices."""

from ludometry.rules.backends.native import bags, dicts
from ludometry.rules.backends.native.arena import (
    MOST_ITEMS,
    afford,
    as_truth,
    as_whole,
    at,
    copy_words,
    kind_of,
    make_room,
    new,
)
from ludometry.rules.backends.native.comparing import is_alike
from ludometry.rules.backends.native.containers import listed, make_bag
from ludometry.rules.backends.native.freezing import length_of_range
from ludometry.rules.backends.native.layout import (
    BAG,
    DICT,
    FAILED,
    FROZENSET,
    LIST,
    NONE,
    RANGE,
    TRUE,
    UNHANDLED,
    VIEW,
    Context,
    Value,
)
from ludometry.rules.routines import routine
from ludometry.rules.routines.intrinsics import is_below
from ludometry.rules.values.containers import KEYS


@routine(inline=True)
def _is_own_list(items: int) -> bool:
    return kind_of(items) == LIST and at(items).mark <= 0


@routine(inline=True)
def _place(index: int, size: int) -> int:
    """Where an index points, or -1."""
    place = as_whole(index) >> 1
    place += size if place < 0 else 0
    return place if as_whole(index) & 1 == 0 and is_below(place, size) else -1


@routine
def item(context: Context, items: int, key: int) -> int:
    if (kind := kind_of(items)) == DICT:
        return dicts.lookup(context, items, key, UNHANDLED)
    if (kind > BAG and kind != RANGE) or (place := _place(key, at(items).size)) < 0:
        return UNHANDLED
    parts = at(items).items
    if kind == RANGE:
        return parts[0] + place * parts[2]
    return parts[2 * bags.kind_at(at(items), place) if kind == BAG else place]


@routine(inline=True)
def _bound(given: int, size: int, step: int, default: int) -> int:
    if given == NONE:
        return default
    place = (given >> 1) + (size if given < 0 else 0)
    return min(max(place, 0), size) if step > 0 else min(max(place, -1), size - 1)


@routine
def slice_of(context: Context, items: int, start: int, stop: int, step: int) -> int:
    kind, stride = kind_of(items), 1 if step == NONE else step >> 1
    is_odd = (
        (start & 1 == 1 and start != NONE)
        or (stop & 1 == 1 and stop != NONE)
        or (step & 1 == 1 and step != NONE)
    )
    if kind > BAG or is_odd or stride == 0 or (kind == BAG and stride < 0):
        return UNHANDLED
    if (source := listed(context, items)) == FAILED:
        return FAILED
    size = at(source).size
    first = _bound(start, size, stride, 0 if stride > 0 else size - 1)
    count = length_of_range(first, _bound(stop, size, stride, size if stride > 0 else -1), stride)
    if not afford(context, count):
        return FAILED
    made = new(context, at(source).kind, count, count)
    for place in range(count):
        at(made).items[place] = at(source).items[first + place * stride]
    return make_bag(context, made) if kind == BAG else made


@routine
def set_item(context: Context, items: int, key: int, value: int) -> int:
    if kind_of(items) == DICT:
        return dicts.put(context, at(items), key, value)
    if not _is_own_list(items) or (place := _place(key, at(items).size)) < 0:
        return UNHANDLED
    at(items).items[place] = value
    return NONE


@routine
def take_item(context: Context, items: int, key: int) -> int:
    if kind_of(items) == DICT and at(items).mark <= 0:
        place = dicts.place_of(context, at(items), key)
        return dicts.remove_at(context, at(items), place) if place >= 0 else UNHANDLED
    if not _is_own_list(items) or (place := _place(key, at(items).size)) < 0:
        return UNHANDLED
    value = at(items)
    taken = value.items[place]
    value.size -= 1
    context.steps -= value.size // 64
    copy_words(value.items + place, value.items + (place + 1), value.size - place)
    return taken


@routine
def append(context: Context, items: int, added: int) -> int:
    if not _is_own_list(items) or (size := at(items).size) == MOST_ITEMS:
        return UNHANDLED
    if not make_room(context, at(items), size, size + 1):
        return FAILED
    at(items).items[size], at(items).size = added, size + 1
    return NONE


@routine
def insert(context: Context, items: int, index: int, added: int) -> int:
    if (done := UNHANDLED if index & 1 else append(context, items, added)) != NONE:
        return done
    value = at(items)
    place = _bound(index, value.size - 1, 1, 0)
    context.steps -= value.size // 64
    for later in range(value.size - 1, place, -1):
        value.items[later] = value.items[later - 1]
    value.items[place] = added
    return NONE


@routine(inline=True)
def _matches(context: Context, items: Value, sought: int, is_counting: bool) -> int:
    """How many items equal one, or else the place of the first or -1. It is -2 on a failure."""
    is_bag, entry, count = items.kind == BAG, 0, 0
    if not afford(context, items.room if is_bag else items.size):
        return -2
    while entry < (items.room if is_bag else items.size):
        copies = items.items[2 * entry + 1] >> 1 if is_bag else 1
        found = is_alike(context, items.items[2 * entry if is_bag else entry], sought)
        if found == FAILED or (found == TRUE and not is_counting):
            return -2 if found == FAILED else count
        count += copies if found == TRUE or not is_counting else 0
        entry += 1
    return count if is_counting else -1


@routine
def contains(context: Context, container: int, sought: int) -> int:
    if kind_of(container) == VIEW:
        is_keys = at(container).items[1] >> 1 == KEYS
        if (container := at(container).items[0] if is_keys else listed(context, container)) == FAILED:
            return FAILED
    kind = kind_of(container)
    if kind <= BAG:
        place = _matches(context, at(container), sought, False)
        return FAILED if place == -2 else as_truth(place >= 0)
    if kind == RANGE and sought & 1 == 0:
        offset, step = (sought >> 1) - (at(container).items[0] >> 1), at(container).items[2] >> 1
        return as_truth(offset % step == 0 and is_below(offset // step, at(container).size))
    place = dicts.place_of(context, at(container), sought) if kind <= FROZENSET else dicts.UNFIT
    return UNHANDLED if place == dicts.UNFIT else as_truth(place >= 0)


@routine
def count_of(context: Context, items: int, sought: int) -> int:
    if kind_of(items) > BAG:
        return UNHANDLED
    count = _matches(context, at(items), sought, True)
    return FAILED if count < 0 else count << 1


@routine
def index_of(context: Context, items: int, sought: int) -> int:
    place = _matches(context, at(items), sought, False) if kind_of(items) <= BAG else -1
    return place << 1 if place >= 0 else UNHANDLED if place == -1 else FAILED
