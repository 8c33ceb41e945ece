"""Bounds from sets of rows that were scanned before.

If no guess splits a landmark into more than k buckets, none splits another set into more than k and one for
each of its rows outside the landmark. Guesses at one position leave many sets that nearly agree, so this
spares most scans.
"""

from ludometry.core.lean import lean_kernel
from ludometry.guess.optimal.state import NEXT_LANDMARK, Ints, Landmarks, Node

LANDMARKS = 512


@lean_kernel
def branching_from_landmarks(landmarks: Landmarks, node: Node) -> int:
    overlaps, size = landmarks.overlaps, len(node.rows)
    for index in range(LANDMARKS):
        overlaps[index] = 0
    for row in node.rows:
        holds = landmarks.holds[row]
        for index in range(LANDMARKS):
            overlaps[index] += holds[index]
    least, best = min(size, node.branching), -1
    for index in range(LANDMARKS):
        branching = landmarks.branchings[index] + size - overlaps[index]
        if branching < least and landmarks.restrictions[index] in (0, node.restriction):
            least, best = branching, index
    if best >= 0:
        landmarks.is_useful[best] = True
    return least


@lean_kernel
def add_landmark(landmarks: Landmarks, counters: Ints, node: Node, branching: int) -> None:
    """It replaces the next one that was not useful since its last turn."""
    index = counters[NEXT_LANDMARK]
    while landmarks.is_useful[index]:
        landmarks.is_useful[index] = False
        index = (index + 1) % LANDMARKS
    counters[NEXT_LANDMARK] = (index + 1) % LANDMARKS
    for row in landmarks.rows[index, : landmarks.sizes[index]]:
        landmarks.holds[row, index] = 0
    for at, row in enumerate(node.rows):
        landmarks.holds[row, index] = 1
        landmarks.rows[index, at] = row
    landmarks.sizes[index] = len(node.rows)
    landmarks.branchings[index] = branching
    landmarks.restrictions[index] = node.restriction
