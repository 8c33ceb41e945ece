"""The search for a strategy that wins in time, as Python calls it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ludometry.core.lean import pinned
from ludometry.guess.optimal import tables
from ludometry.guess.optimal.decision import EVERY_GUESS, LOST, WON, Decision, decide
from ludometry.guess.optimal.families import families_of
from ludometry.guess.optimal.problem import Problem
from ludometry.guess.optimal.searcher import Lines, Searcher
from ludometry.guess.optimal.state import ANY_GUESS, Ints, Node, Search

WIDTHS = (1, 4, 16, 64, 256, EVERY_GUESS)
"""How many guesses a search tries in each position, from the first search to the last."""

_OWN_CACHE_BYTES = 4_000_000
_SAMPLED_GUESSES = 256
_ROWS_AT_ONCE = 32


class Attempt(NamedTuple):
    """The outcome of an opener, or of a bucket of an opening."""

    outcome: int
    lines: Lines | None = None
    also_lost: Sequence[int] = ()
    """Openers that fail for the same reason."""


class Decider(Searcher):
    """Decides whether every answer can be won within a limit."""

    def __init__(self, problem: Problem, cache_bytes: int) -> None:
        super().__init__(problem, cache_bytes)
        self.board = self.board._replace(families=families_of(problem.words.codes[: problem.answer_count]))
        self.root = self.root._replace(rows=self._hardest_first())
        # Any compiling is done here, where Ctrl-C can end it.
        self._decide(self._begin(), self.root._replace(left=0), 1)

    def _hardest_first(self) -> Ints:
        """Answers that guesses tend to leave in large buckets. A few of the first often make a core."""
        answers, guesses = self.problem.answer_count, self.problem.guess_count
        sample = self.board.table[:answers, : guesses : -(-guesses // _SAMPLED_GUESSES)]
        crowding = sum(np.bincount(patterns)[patterns] for patterns in sample.T.copy())
        first_twins = self.board.first_twins
        return np.lexsort((first_twins, -np.asarray(crowding)[first_twins])).astype(np.int64)

    def _decide(self, search: Search, node: Node, width: int, column: int = ANY_GUESS) -> Decision:
        core = np.empty_like(node.rows)
        outcome, column, size = decide(search, node, self._view, width, column, core)
        self._check_running(search)
        return Decision(outcome, column, core[:size])

    def _lines_from(self, search: Search, node: Node, guess: int, width: int) -> Lines:
        """The strategy of a guess that is known to win."""
        lines = {row: [guess] for row in node.rows.tolist()}
        for rows in self.buckets(guess, node.rows).values():
            if len(rows) == 1:
                lines[rows[0]] += rows
                continue
            child = self._child(search, node, guess, rows)
            found = self._decide(search, child, width)
            if found.outcome != WON:  # A wider search had won it, and the cache has forgotten.
                found = self._decide(search, child, EVERY_GUESS)
            for row, line in self._lines_from(search, child, found.column, width).items():
                lines[row] += line
        return lines

    def _begin_afresh(self, opener: int) -> Search:
        """A search with an empty cache of its own, so that no other can sway which strategy it finds."""
        own, shared = self._threads, self._begin(opener)
        if getattr(own, "twin", None) is not shared:
            board = self.board._replace(symmetries=shared.board.symmetries)
            cache = tables.cache_of(self.problem, _OWN_CACHE_BYTES)
            own.twin, own.afresh = shared, pinned(own.search._replace(board=board, cache=cache))
        search: Search = own.afresh
        search.cache.fill(0)
        return search

    def _try_bucket(
        self, search: Search, opening: Sequence[int], rows: list[int], limit: int, width: int
    ) -> Attempt:
        node = self._after(search, opening, rows, limit)
        outcome, column, _ = self._decide(search, node, width)
        return Attempt(
            outcome, self._lines_from(search, node, column, width or 1) if outcome == WON else None
        )

    def try_bucket(self, opening: Sequence[int], rows: list[int], limit: int, width: int) -> Attempt:
        """Only a search of every guess shares the cache, which a checkpoint keeps."""
        begin = self._begin if width == EVERY_GUESS else self._begin_afresh
        return self._try_bucket(begin(opening[0]), opening, rows, limit, width)

    def settle_bucket(self, opening: Sequence[int], rows: list[int], limit: int) -> Lines:
        """The strategy of the narrowest search that wins a bucket. It must be known that one does."""
        attempts = (
            self._try_bucket(self._begin_afresh(opening[0]), opening, rows, limit, width) for width in WIDTHS
        )
        return next(attempt.lines for attempt in attempts if attempt.lines)

    def try_opener(self, opener: int, limit: int, width: int) -> Attempt:
        search, node = self._begin(opener), self.root._replace(left=limit)
        outcome, _, core = self._decide(search, node, width, self._column(opener))
        if outcome == WON:
            return Attempt(WON, self._lines_from(search, node, opener, width))
        has_core = outcome == LOST and len(core) < len(node.rows)
        return Attempt(outcome, also_lost=self._keeping_together(core) if has_core else ())

    def settle_opener(self, opener: int, limit: int, width: int) -> Lines | None:
        """The strategy that a search of this width finds, the same for the same arguments."""
        search, node = self._begin_afresh(opener), self.root._replace(left=limit)
        outcome = self._decide(search, node, width, self._column(opener)).outcome
        return self._lines_from(search, node, opener, width) if outcome == WON else None

    def _keeping_together(self, rows: Ints) -> list[int]:
        """The guesses that leave all these rows in one bucket."""
        table = self.board.table
        last = table[rows[-_ROWS_AT_ONCE:], : self.problem.guess_count]
        columns = np.flatnonzero((last == last[0]).all(axis=0))
        cells = table[np.ix_(rows, columns)]
        guesses: list[int] = columns[(cells == cells[0]).all(axis=0)].tolist()
        return guesses
