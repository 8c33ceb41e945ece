"""Bounds of positions, in a table of fixed size that threads share without locks.

An entry is two words: the first key xor the facts, and the facts. So one that two threads wrote at once
matches no key. The facts hold 32 bits of the second key, the bound, its quality and what it cost to find.
"""

from ludometry.core.lean import lean_kernel
from ludometry.guess.optimal.state import IMPOSSIBLE, ROUGH, Ints, Node

ENTRY_BYTES = 16

_WAYS = 4  # Entries that a key may lie in: one line of the processor's cache.
_QUALITY_SHIFT, _COST_SHIFT, _CHECK_SHIFT = 23, 25, 32
_COST_MASK = 63


@lean_kernel
def _folded(number: int, shift: int) -> int:
    """A number xor its high bits. The mask drops the copies of its sign."""
    return number ^ ((number >> shift) & ((1 << (64 - shift)) - 1))


@lean_kernel
def scrambled(number: int) -> int:
    """The finaliser of SplitMix64."""
    number = _folded(number, 30) * 0xBF58476D1CE4E5B9
    number = _folded(number, 27) * 0x94D049BB133111EB
    return _folded(number, 31)


@lean_kernel
def key_of(keys: Ints, node: Node, variant: int) -> tuple[int, int]:
    """`variant` is 0 for the true total, and sets apart those with some guesses left out."""
    # Good play rules out a row with each guess, so more guesses than rows make no difference.
    first = scrambled(min(node.left, len(node.rows)) + (variant << 16)) + node.restriction
    second = scrambled(first)
    for row in node.rows:
        first ^= keys[row, 0]
        second ^= keys[row, 1]
    return first, second >> _CHECK_SHIFT


@lean_kernel
def _first_way(cache: Ints, key: int) -> int:
    return ((key >> 1) & ((1 << 62) - 1)) % (len(cache) // _WAYS) * _WAYS


@lean_kernel
def recall(cache: Ints, key: tuple[int, int]) -> tuple[int, int]:
    """A lower bound and its quality."""
    first = _first_way(cache, key[0])
    for way in range(first, first + _WAYS):
        facts = cache[way, 1]
        if cache[way, 0] ^ facts == key[0] and facts >> _CHECK_SHIFT == key[1]:
            return facts & IMPOSSIBLE, (facts >> _QUALITY_SHIFT) & 3
    return 0, ROUGH


@lean_kernel
def _put(cache: Ints, key: int, facts: int) -> None:
    """Replace what is known of the key, or else the entry that cost least."""
    chosen = first = _first_way(cache, key)
    for way in range(first, first + _WAYS):
        if cache[way, 0] ^ cache[way, 1] == key:
            chosen = way
            break
        if (cache[way, 1] >> _COST_SHIFT) & _COST_MASK < (cache[chosen, 1] >> _COST_SHIFT) & _COST_MASK:
            chosen = way
    cache[chosen, 0], cache[chosen, 1] = key ^ facts, facts


@lean_kernel
def remember(cache: Ints, key: tuple[int, int], lower: int, quality: int, work: int) -> None:
    cost = 1
    while work >> cost:
        cost += 1
    _put(cache, key[0], key[1] << _CHECK_SHIFT | cost << _COST_SHIFT | quality << _QUALITY_SHIFT | lower)


@lean_kernel
def restore(cache: Ints, entries: Ints) -> None:
    """Add entries from a cache of any size."""
    for index in range(len(entries)):
        _put(cache, entries[index, 0] ^ entries[index, 1], entries[index, 1])


@lean_kernel
def copy_costly(cache: Ints, least_cost: int, entries: Ints) -> int:
    """Copy the entries that took at least 2**least_cost of work, as far as they fit, and count them all."""
    count = 0
    for index in range(len(cache)):
        if (cache[index, 1] >> _COST_SHIFT) & _COST_MASK > least_cost:
            if count < len(entries):
                entries[count, 0], entries[count, 1] = cache[index, 0], cache[index, 1]
            count += 1
    return count
