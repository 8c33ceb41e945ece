"""A cache for questions whose words all stay as they are, such as numbers and the faces of a pool.

Those can be compared as they stand, which is much quicker than freezing them. So can a value
whose text is known and fits in a word.
"""

from ludometry.rules.backends.native.arena import at, copy_words, own_text, size_of_own_text
from ludometry.rules.backends.native.layout import ARENA, SLACK, TUPLE, Context
from ludometry.rules.routines import Int32s, Words, address, routine
from ludometry.rules.routines.intrinsics import clear_bytes, is_below, scratch, shift_right

_BITS, _LONGEST_KEY = 15, 8
_SLOTS = 1 << _BITS
_FIRST_ENTRY = _SLOTS // 2
WORDS_OF_THE_CACHE = _FIRST_ENTRY + _SLOTS + _LONGEST_KEY + 1
"""Slots of 32 bits come first. Each has the place of an entry, which is a key followed by its answer."""
_AS_TEXT = 7
"""No word ends in these bits."""
_ODD = 0x9E3779B97F4A7C15


@routine(inline=True)
def is_lasting(context: Context, word: int) -> bool:
    """Whether a word means the same in every move, as all do but the addresses within the arena."""
    return word & 1 == 0 or not is_below(word - context.base, ARENA + SLACK)


@routine(inline=True)
def _write_key(context: Context, key: Words, subject: int, operands: Words, count: int) -> int:
    """Its size, or 0 if a question has none. A new tuple at the end stands for its items."""
    size, more, others = 1, 0, operands
    last = operands[count - 1] if count else 0
    if not is_lasting(context, last) and at(last).kind == TUPLE and not at(last).owner:
        count, more, others = count - 1, at(last).size, at(last).items
        key[0] = subject << 8 | count << 5 | more << 2 | 3
    else:
        key[0] = subject << 8 | count << 5 | 1
    if count + more >= _LONGEST_KEY:
        return 0
    for place in range(count + more):
        key[size] = word = operands[place] if place < count else others[place - count]
        if not is_lasting(context, word):
            if not 0 < (length := size_of_own_text(word)) < 8:
                return 0
            key[size] = (own_text(word)[0] & ((1 << 8 * length) - 1)) << 8 | length << 3 | _AS_TEXT
        size += 1
    return size


@routine(inline=True)
def _slot_for(context: Context, key: Words, size: int) -> Int32s:
    """The one with this key, or else an empty one."""
    slots, mixed = Int32s(address(context.cache)), 0
    for place in range(size):
        mixed = (mixed ^ shift_right(mixed, 32) ^ key[place]) * _ODD
    slot = shift_right(mixed, 64 - _BITS)
    while slots[slot]:
        entry, place = context.cache + slots[slot], 0
        while place < size and entry[place] == key[place]:
            place += 1
        if place == size:
            break
        slot = (slot + 1) & (_SLOTS - 1)
    return slots + slot


@routine(inline=True)
def cached(context: Context, subject: int, operands: Words, count: int, default: int) -> int:
    key = scratch(8)
    if not (size := _write_key(context, key, subject, operands, count)):
        return default
    entry = _slot_for(context, key, size)[0]
    return context.cache[entry + size] if entry else default


@routine(inline=False)
def cache(context: Context, subject: int, operands: Words, count: int, answer: int) -> None:
    key = scratch(8)
    if is_lasting(context, answer) and (size := _write_key(context, key, subject, operands, count)):
        if context.cache_size >= _SLOTS:
            clear_bytes(address(context.cache), 8 * _FIRST_ENTRY)
            context.cache_size = 0
        entry = _slot_for(context, key, size)[0] = _FIRST_ENTRY + context.cache_size
        copy_words(context.cache + entry, key, size)
        context.cache[entry + size] = answer
        context.cache_size += size + 1
