"""Finds the equal values of two arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludometry.guess.listed.words import Indices


def equal_pairs(one: NDArray[Any], other: NDArray[Any]) -> tuple[Indices, Indices]:
    """The places in both arrays of every equal pair. Only the shorter array is sorted."""
    if len(one) > len(other):
        in_other, in_one = equal_pairs(other, one)
        return in_one, in_other
    order = np.argsort(one)
    if not len(order):
        return order, order
    ordered = one[order]
    near = np.flatnonzero((other >= ordered[0]) & (other <= ordered[-1]))
    firsts = ordered.searchsorted(other[near])
    is_match = ordered[firsts] == other[near]
    matched, firsts = near[is_match], firsts[is_match]
    counts = ordered.searchsorted(other[matched], "right") - firsts
    steps = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    return order[np.repeat(firsts, counts) + steps], np.repeat(matched, counts)
