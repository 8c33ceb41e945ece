"""What the searches for both aims have in common: the tables, and the arrays of each thread."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from ludometry.core.lean import pinned
from ludometry.guess.optimal import tables
from ludometry.guess.optimal.hard_mode import restrict
from ludometry.guess.optimal.lanes import LANES
from ludometry.guess.optimal.problem import Problem
from ludometry.guess.optimal.scan import find_extras
from ludometry.guess.optimal.state import (
    BUDGET,
    FREE,
    REUSE_LAST_HINTS,
    WIDTH,
    WORK,
    Counts,
    Ints,
    Node,
    Search,
    View,
)
from ludometry.guess.optimal.symmetry import symmetries

Lines: TypeAlias = dict[int, list[int]]
"""A strategy: for each answer the guesses that are played, all as indices of the problem's words."""

NO_BUDGET = 1 << 62

_CELLS_AT_ONCE = 30_000_000


class StoppedError(Exception):
    """The search was told to stop, or used up its budget."""


class Finding(NamedTuple):
    """A lower bound on what the aim counts, and the best strategy that is known."""

    bound: int
    lines: Lines | None = None


def total_of(lines: Lines) -> int:
    return sum(map(len, lines.values()))


def depth_of(lines: Lines) -> int:
    return max(map(len, lines.values()))


class Searcher:
    """The search of one problem. Any number of threads can use one, and share what it has learnt."""

    def __init__(self, problem: Problem, cache_bytes: int) -> None:
        self.problem = problem
        self.board = tables.board_of(problem)
        self.cache = tables.cache_of(problem, cache_bytes)
        self._demands = tables.demands_of(problem)
        self._stop = tables.aligned((LANES,), np.bool_)
        self._threads = threading.local()
        table = self.board.table
        starts = np.arange(len(table), dtype=np.int64) * table.shape[1]
        self._view = View(
            table.ravel(), starts, np.arange(problem.guess_count, dtype=np.int64), False, starts[:0]
        )
        rows = np.argsort(self.board.first_twins, kind="stable").astype(np.int64)
        winners = self.board.winners
        most_wins = int(np.bincount(winners[winners >= 0]).max())
        restriction, branching = (
            int(problem.demands == REUSE_LAST_HINTS),
            min(len(rows), problem.rules.pattern_count),
        )
        self.root = Node(rows, problem.left, 0, restriction, branching, most_wins)
        self.symmetries = lru_cache(8)(lambda opener: symmetries(problem, opener))

    def stop(self) -> None:
        """Make every search raise StoppedError, from now on."""
        self._stop[0] = True

    def _begin(self, opener: int | None = None, width: int = 0, budget: int = NO_BUDGET) -> Search:
        own = self._threads
        if not hasattr(own, "search"):
            own.search = tables.search_of(self.problem, self.board, self._demands, self.cache, self._stop)
            own.symmetries = None
        symmetries = self.symmetries(opener if self.problem.rules.is_symmetric else None)
        if symmetries is not own.symmetries:
            own.pinned = pinned(own.search._replace(board=self.board._replace(symmetries=symmetries)))
            own.symmetries = symmetries
        search: Search = own.pinned
        search.counters[[WORK, BUDGET, WIDTH]] = 0, budget, width
        return search

    def _check_running(self, search: Search) -> None:
        if self._stop[0] or search.counters[WORK] > search.counters[BUDGET]:
            raise StoppedError

    def _column(self, opener: int) -> int:
        return tables.opener_column(self.problem, opener)

    def buckets(self, guess: int, rows: Ints | Sequence[int]) -> dict[int, list[int]]:
        """The rows that a guess does not win, by their pattern."""
        buckets, rows = defaultdict(list), np.asarray(rows)
        for row, pattern in zip(
            rows.tolist(), self.board.table[rows, self._column(guess)].tolist(), strict=True
        ):
            if pattern != self.board.win:
                buckets[pattern].append(row)
        return buckets

    def played(self, opening: Sequence[int], row: int) -> list[int]:
        """The part of an opening that is played against an answer."""
        return list(opening[: self.problem.opening_lengths[row]])

    def buckets_after(self, opening: Sequence[int]) -> dict[int, list[int]]:
        """The rows that an opening does not win, by a number for their patterns."""
        buckets = self.buckets(opening[0], self.root.rows)
        for turn, guess in enumerate(opening[1:], 1):
            for number, rows in list(buckets.items()):
                if len(self.played(opening, rows[0])) > turn:
                    first = (number + 1) * self.problem.rules.pattern_count
                    parts = self.buckets(guess, buckets.pop(number))
                    buckets |= {first + pattern: part for pattern, part in parts.items()}
        return buckets

    def joined(self, opening: Sequence[int], parts: Iterable[Lines]) -> Lines:
        """The strategy that plays an opening, and then those of its buckets."""
        later = {row: line for part in parts for row, line in part.items()}
        return {row: self.played(opening, row) + later.get(row, []) for row in range(len(self.root.rows))}

    def _child(self, search: Search, node: Node, guess: int, rows: list[int]) -> Node:
        restriction = 0
        if self.problem.demands != FREE:
            clue = (self._column(guess), int(self.board.table[rows[0], self._column(guess)]))
            restriction = restrict(search.demands, self.board.table, clue, search.frames.allowed, node)
        rest = node.branching, node.most_wins
        return Node(np.array(rows, np.int64), node.left - 1, node.depth + 1, restriction, *rest)

    def _after(self, search: Search, opening: Sequence[int], rows: list[int], limit: int) -> Node:
        """The position in one bucket of an opening, in a game of `limit` guesses from the root."""
        node = self.root._replace(left=limit)
        for guess in self.played(opening, rows[0]):
            node = self._child(search, node, guess, rows)
        return node

    def blocks_of_guesses(self) -> list[range]:
        step = max(_CELLS_AT_ONCE // len(self.root.rows) // LANES, 1) * LANES
        count = self.problem.guess_count
        return [range(first, min(first + step, count)) for first in range(0, count, step)]

    def _scan(self, guesses: range, node: Node) -> tuple[Counts, int]:
        """The extra of each guess, and the most buckets that one may make."""
        search = self._begin()
        view = self._view._replace(starts=self._view.starts + guesses.start, columns=np.arange(len(guesses)))
        scanner, extras = search.scanner, search.frames.extras[0]
        if node is self.root and node.most_wins > 1:
            # A checkpoint relies on the order of the openers, which is by sizes alone. So pairs get no room.
            scanner = pinned(self._threads.search.scanner._replace(block=scanner.block[:LANES]))
        return extras[: len(guesses)], find_extras(scanner, view, node, extras)

    def bounds_by_sizes(self, guesses: range, rows: Ints | None = None) -> Ints:
        """A lower bound on the total for each guess, from the sizes of its buckets."""
        node = self.root if rows is None else self.root._replace(rows=rows)
        extras, size, winners = self._scan(guesses, node)[0], len(node.rows), self.board.winners[node.rows]
        wins = np.bincount(winners[winners >= 0], minlength=guesses.stop)[guesses.start : guesses.stop]
        bounds: Ints = 2 * size + extras.astype(np.int64) - wins
        return bounds
