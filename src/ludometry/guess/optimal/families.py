"""Families: answers that differ in one slot only, such as the words in -ills.

A guess tells few members of a family apart. So a family is often lost on its own, and then so is every
position that holds it, which is far quicker to show than by a search of the position.
"""

import numpy as np

from ludometry.core.lean import lean_kernel
from ludometry.guess.listed.words import Codes
from ludometry.guess.optimal.state import Ints, Node, Search

_FEWEST_MEMBERS = 4


def families_of(codes: Codes) -> Ints:
    """For each answer and slot, the number of the family that differs there, or -1 if that is small."""
    families = np.full(codes.shape, -1, np.int64)
    for slot in range(codes.shape[1]):
        rest = codes.copy()
        rest[:, slot] = 0
        stems = rest.view(f"V{rest.shape[1] * rest.itemsize}").ravel()
        _, numbers, sizes = np.unique(stems, return_inverse=True, return_counts=True)
        families[:, slot] = np.where(sizes[numbers] >= _FEWEST_MEMBERS, slot * len(codes) + numbers, -1)
    return families


@lean_kernel
def list_families(search: Search, node: Node, found: Ints) -> int:
    """The families with more members here than can be guessed one by one, largest first."""
    members, count = search.members, 0
    for row in node.rows:
        for family in search.board.families[row]:
            if family >= 0:
                members[family] += 1
                if members[family] == node.left + 1:
                    found[count] = family
                    count += 1
    for at in range(1, count):
        while at and members[found[at - 1]] < members[found[at]]:
            found[at - 1], found[at] = found[at], found[at - 1]
            at -= 1
    while count and 2 * members[found[count - 1]] < members[found[0]]:  # These are hardly ever the trouble.
        count -= 1
    for row in node.rows:
        for family in search.board.families[row]:
            if family >= 0:
                members[family] = 0
    return count


@lean_kernel
def only_family(search: Search, node: Node, family: int) -> Node:
    """The position with none but the members of a family."""
    rows, count = search.frames.family[node.depth], 0
    slot = family // len(search.board.families)
    for row in node.rows:
        if search.board.families[row, slot] == family:
            rows[count] = row
            count += 1
    return Node(rows[:count], node.left, node.depth, node.restriction, node.branching, node.most_wins)
