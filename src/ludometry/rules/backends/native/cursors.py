"""The primitives with which a `for` loop goes through a container, or an assignment unpacks one."""

from ludometry.rules.backends.native import dicts
from ludometry.rules.backends.native.arena import (
    at,
    kind_of,
    new,
    pair,
)
from ludometry.rules.backends.native.containers import is_missed, listed, tuple_of, view_of
from ludometry.rules.backends.native.indexing import item
from ludometry.rules.backends.native.layout import (
    DICT,
    DONE,
    FAILED,
    LIST,
    RANGE,
    RECORD,
    TRUE,
    TUPLE,
    UNHANDLED,
    VIEW,
    WORD,
    Context,
)
from ludometry.rules.routines import routine
from ludometry.rules.routines.intrinsics import is_below
from ludometry.rules.values.containers import ITEMS, KEYS


@routine
def sequence_of(context: Context, items: int) -> int:
    kind = kind_of(items)
    if kind <= LIST or kind in (RANGE, WORD):
        return items
    if kind not in (DICT, VIEW):
        return listed(context, items)
    mapping = items if kind == DICT else at(items).items[0]
    if (keys := dicts.column(context, at(mapping), KEYS)) == FAILED:
        return FAILED
    made = view_of(context, mapping, KEYS << 1 if kind == DICT else at(items).items[1])
    at(made).items[2] = keys
    return made


@routine
def snapshot_of(context: Context, items: int) -> int:
    return tuple_of(context, items) if kind_of(items) == LIST else sequence_of(context, items)


@routine
def item_or_done(context: Context, sequence: int, place: int) -> int:
    if (kind := kind_of(sequence)) != VIEW:
        if kind > LIST and kind not in (RANGE, WORD):
            return UNHANDLED
        return item(context, sequence, place) if is_below(place >> 1, at(sequence).size) else DONE
    parts = at(sequence).items
    mapping, keys, part = at(parts[0]), at(parts[2]), parts[1] >> 1
    if keys.size != mapping.size or not is_below(place >> 1, keys.size):
        return UNHANDLED if keys.size != mapping.size else DONE
    key = keys.items[place >> 1]
    if part == KEYS:
        return key
    value = mapping.items[place + 1] if mapping.items[place] == key else item(context, parts[0], key)
    return pair(context, key, value) if part == ITEMS and not is_missed(value) else value


@routine
def rest_of(context: Context, sequence: int, place: int) -> int:
    if kind_of(sequence) != TUPLE:
        return sequence
    first = min(place >> 1, at(sequence).size)
    made = new(context, TUPLE, at(sequence).size - first, 0)
    at(made).items = at(sequence).items + first
    return made


@routine
def place_in_rest(context: Context, sequence: int, place: int) -> int:
    return 0 if kind_of(sequence) in (TUPLE, RECORD) else place


@routine
def unpacked(context: Context, items: int, count: int, has_star: int) -> int:
    if is_missed(found := listed(context, items)):
        return found
    surplus = at(found).size - (count >> 1)
    return found if surplus == 0 or (surplus > 0 and has_star == TRUE) else UNHANDLED
