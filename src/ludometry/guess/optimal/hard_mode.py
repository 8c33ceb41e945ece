"""The guesses that stay allowed after a clue, as sets of bits."""

from ludometry.core.lean import lean_kernel
from ludometry.guess.listed.words import Patterns
from ludometry.guess.optimal.cache import scrambled
from ludometry.guess.optimal.lanes import LANES, lowest_bit
from ludometry.guess.optimal.state import FIT_CLUES, REUSE_LAST_HINTS, Bits, Demands, Ints, Node

RIGHT_MARK, ELSEWHERE_MARK = 2, 1


@lean_kernel
def _intersect(allowed: Bits, others: Bits) -> None:
    for word in range(len(allowed)):
        allowed[word] &= others[word]


@lean_kernel
def _keep_reusing(demands: Demands, column: int, pattern: int, allowed: Bits) -> None:
    symbols, marks = demands.codes[column], demands.marks[pattern]
    for slot in range(len(symbols)):
        if marks[slot] == RIGHT_MARK:
            _intersect(allowed, demands.in_slot[slot, symbols[slot]])
        if marks[slot]:
            earlier_copies = 0
            for earlier in range(slot):
                earlier_copies += marks[earlier] != 0 and symbols[earlier] == symbols[slot]
            _intersect(allowed, demands.with_copies[earlier_copies, symbols[slot]])


@lean_kernel
def _keep_fitting(table: Patterns, column: int, pattern: int, allowed: Bits) -> None:
    for word in range(len(allowed)):
        waiting = allowed[word]
        while waiting:
            lane = lowest_bit(waiting)
            waiting &= waiting - 1
            if table[word * LANES + lane, column] != pattern:
                allowed[word] ^= 1 << lane


@lean_kernel
def restrict(demands: Demands, table: Patterns, clue: tuple[int, int], allowed: Bits, node: Node) -> int:
    """Fill the set of the next depth from the node's. Returns its hash, or 0 if it has every guess."""
    forgets = demands.kind == REUSE_LAST_HINTS
    before, after = allowed[-1] if forgets else allowed[node.depth], allowed[node.depth + 1]
    for word in range(len(after)):
        after[word] = before[word]
    if demands.kind == FIT_CLUES:
        _keep_fitting(table, clue[0], clue[1], after)
    else:
        _keep_reusing(demands, clue[0], clue[1], after)
    restriction, lost = 0, 0
    for word in range(len(after)):
        lost |= after[word] ^ allowed[0, word]
        if after[word]:
            restriction += scrambled(after[word] ^ scrambled(word + 1))
    if forgets:  # A key must then tell apart positions with more guesses left than rows.
        return (restriction + scrambled(node.left)) | 1
    return restriction | 1 if lost else 0


@lean_kernel
def is_allowed(allowed: Bits, column: int) -> bool:
    return bool(allowed[column // LANES] >> (column % LANES) & 1)


@lean_kernel
def list_allowed(allowed: Bits, columns: Ints) -> int:
    count = 0
    for word in range(len(allowed)):
        waiting = allowed[word]
        while waiting:
            columns[count] = word * LANES + lowest_bit(waiting)
            waiting &= waiting - 1
            count += 1
    return count
