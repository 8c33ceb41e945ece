"""Hash tables that number byte strings."""

import struct
from ctypes import string_at

from ludometry.rules.backends.native.layout import Interned
from ludometry.rules.routines import Bytes, Words, address, routine
from ludometry.rules.routines.intrinsics import (
    clear_bytes,
    high_product,
    place_of,
    prefetch,
    publish,
    read_afresh,
    scratch,
    shift_right,
)

_FIRST_SLOTS = 1 << 10
_ODD = 0x9E3779B97F4A7C15
_LOW = 0xFFFFFFFF
FULL = -2


def interned(most: int, text_room: int) -> Interned:
    """The system backs its memory only as it is used. Each size of the slots lies after the one before."""
    return Interned.new(
        most=most,
        starts=Words.new(most + 2),
        text=Bytes.new(text_room + 16),
        text_room=text_room,
        first_slots=Words.new(8 * most + 2 * _FIRST_SLOTS),
        mask=_FIRST_SLOTS - 1,
    )


@routine(inline=True)
def _last_word(text: Bytes, size: int) -> int:
    """The bytes after the last full word. There is always room to read past the end."""
    return Words(address(text) + (size & -8))[0] & ((1 << 8 * (size & 7)) - 1)


@routine(inline=True)
def hash_of(text: Bytes, size: int) -> int:
    """32 bits."""
    mixed = size
    for place in range(size >> 3):
        mixed = (mixed ^ Words(address(text))[place]) * _ODD
        mixed ^= shift_right(mixed, 29)
    mixed ^= _last_word(text, size)
    return shift_right((high_product(mixed, _ODD) ^ mixed * _ODD) * _ODD, 32)


@routine(inline=True)
def are_same(one: Bytes, other: Bytes, size: int) -> bool:
    place = 0
    while place < size >> 3 and Words(address(one))[place] == Words(address(other))[place]:
        place += 1
    return place == size >> 3 and _last_word(one, size) == _last_word(other, size)


@routine(inline=True)
def _is_at(table: Interned, number: int, text: Bytes, size: int) -> bool:
    start = table.starts[number]
    return table.starts[number + 1] - start == size and are_same(table.text + start, text, size)


@routine(inline=True)
def _slots(table: Interned, mask: int) -> Words:
    return table.first_slots + (mask + 1 - _FIRST_SLOTS)


@routine(inline=True)
def prepare(table: Interned, hashed: int) -> None:
    """Have the processor fetch what `find` will need."""
    prefetch(address(_slots(table, table.mask) + (hashed & table.mask)))


@routine(inline=True)
def find(table: Interned, text: Bytes, size: int, hashed: int) -> int:
    """The number of a string, or -1."""
    mask = read_afresh(place_of(table.mask))
    slots, slot = _slots(table, mask), hashed & mask
    while entry := read_afresh(slots + slot):
        if shift_right(entry, 32) == hashed and _is_at(table, (entry & _LOW) - 1, text, size):
            return (entry & _LOW) - 1
        slot = (slot + 1) & mask
    return -1


@routine(inline=True)
def _place(slots: Words, mask: int, entry: int) -> None:
    slot = shift_right(entry, 32) & mask
    while slots[slot]:
        slot = (slot + 1) & mask
    publish(slots + slot, entry)


@routine(inline=False)
def _grow(table: Interned) -> None:
    old, count = _slots(table, table.mask), table.mask + 1
    clear_bytes(address(old + count), 16 * count)
    entries = scratch(256)
    for first in range(0, count, 256):
        # Which slots are taken cannot be foreseen, so they are gathered without a branch.
        taken = 0
        for slot in range(first, first + 256):
            entries[taken] = old[slot]
            taken += old[slot] != 0
        for entry in range(taken):
            _place(old + count, 2 * count - 1, entries[entry])
    publish(place_of(table.mask), 2 * count - 1)


@routine
def add(table: Interned, text: Bytes, size: int, hashed: int) -> int:
    """The number of a string that is new, or `FULL`."""
    number = table.count
    start = table.starts[number]
    if number >= table.most or start + size > table.text_room:
        return FULL
    for place in range((size + 7) >> 3):
        Words(address(table.text) + start)[place] = Words(address(text))[place]
    table.starts[number + 1], table.count = start + size, number + 1
    if 8 * number > 5 * table.mask:
        _grow(table)
    _place(_slots(table, table.mask), table.mask, hashed << 32 | number + 1)
    return number


@routine
def intern(table: Interned, text: Bytes, size: int) -> int:
    hashed = hash_of(text, size)
    number = find(table, text, size, hashed)
    return number if number >= 0 else add(table, text, size, hashed)


@routine
def clear(table: Interned) -> None:
    table.count, table.mask = 0, _FIRST_SLOTS - 1
    clear_bytes(address(table.first_slots), 8 * _FIRST_SLOTS)


def text_of(table: Interned, number: int) -> bytes:
    start, end = struct.unpack("qq", string_at(address(table.starts) + 8 * number, 16))
    return string_at(address(table.text) + start, end - start)


@routine
def look_up(table: Interned, text: Bytes, size: int) -> int:
    return find(table, text, size, hash_of(text, size))
