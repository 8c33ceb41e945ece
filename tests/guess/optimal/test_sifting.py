"""Sifting against a plain count of each guess's buckets."""

import random
from itertools import product

import numpy as np
import pytest

from ludometry.guess.optimal.lanes import LANES
from ludometry.guess.optimal.problem import Problem
from ludometry.guess.optimal.searcher import Searcher
from ludometry.guess.optimal.sifting import MOST_SIFTED, sift
from tests.guess.optimal.test_search import word_game


@pytest.mark.kernel
@pytest.mark.parametrize(("letters", "length"), [("abcdefghijkl", 5), ("abcde", 6)])
def test_sifting_finds_the_guess_with_most_buckets(letters, length):
    searcher = Searcher(Problem.of(word_game(1, letters, length, 300, 500, "normal", 6).start()), 10**6)
    search, table = searcher._begin(), searcher.board.table
    for size in (20, 21, 64, 130, MOST_SIFTED):
        rows = np.array(random.Random(size).sample(range(300), size))
        repeats = [size - len(set(table[rows, column])) for column in range(500)]
        for first, limit in product(range(0, 500, LANES), (2 * size, min(repeats) + 1, min(repeats))):
            plain, extras = repeats[first : first + LANES], search.frames.extras[0]
            least, _ = sift(search.scanner, searcher._view, rows, first, limit, extras)
            assert least == min(limit, *plain)
            assert all(least <= extras[first + lane] <= each for lane, each in enumerate(plain))
