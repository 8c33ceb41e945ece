"""The candidates of each board. The boards are taken to be independent."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from heapq import nlargest
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from ludometry.core.errors import InputError, choose, quoted
from ludometry.core.text import counted
from ludometry.guess.clues import is_won
from ludometry.guess.listed.position import ListedPosition
from ludometry.guess.listed.words import Codes, Floats
from ludometry.guess.looks import BETWEEN_BOARDS, SOLVED
from ludometry.guess.protocol import Candidate, Clue, Suggestion

if TYPE_CHECKING:
    from ludometry.guess.boards.game import Boards

BETWEEN_WORDS = "+"
_WORDS_NAMED = 6
_OPENERS_RATED = 20
_TIE_DIGITS = 10
# Misses on one board tell about the others too, so n boards need n to this power times the misses of one.
_SHARED_MISSES = 0.5


@dataclass(frozen=True, eq=False)
class BoardsPosition:
    """Each clue has a part for every board, which is `SOLVED` once an earlier guess has solved it."""

    game: "Boards"
    clues: tuple[Clue, ...]
    boards: tuple[ListedPosition, ...]

    @cached_property
    def _open(self) -> dict[int, ListedPosition]:
        """The boards that are still to solve, by their number from 0."""
        return {at: board for at, board in enumerate(self.boards) if not is_won(self.game.board, board)}

    @property
    def count(self) -> int:
        """A board that is solved has one answer, even if that is not a known word."""
        known = not self.game.conflict(self.clues) if len(self._open) < len(self.boards) else True
        return known * prod(board.count for board in self._open.values())

    @property
    def widened(self) -> bool:
        return any(board.widened for board in self._open.values())

    def _on_open_boards(self, clue: Clue) -> dict[int, Clue]:
        parts = clue.feedback.split(BETWEEN_BOARDS)
        if len(parts) == len(self.boards):
            parts = [parts[at] for at in self._open]
        if len(parts) != len(self._open) or SOLVED in parts:
            raise InputError(
                f"the clue {quoted(clue)} needs feedback for {counted(len(self._open), 'open board')}, "
                f"with {BETWEEN_BOARDS} between the boards"
            )
        return {at: Clue(clue.guess, part) for at, part in zip(self._open, parts, strict=True)}

    def after(self, clue: Clue) -> "BoardsPosition":
        own, places = self._on_open_boards(clue), range(len(self.boards))
        whole = Clue(
            clue.guess, BETWEEN_BOARDS.join(own[at].feedback if at in own else SOLVED for at in places)
        )
        boards = tuple(self.boards[at].after(own[at]) if at in own else self.boards[at] for at in places)
        return BoardsPosition(self.game, (*self.clues, whole), boards)

    def without(self, word: str) -> "BoardsPosition":
        return replace(self, boards=tuple(board.without(word) for board in self.boards))

    def narrowed(self, slots: Sequence[Collection[str]], required: Collection[str]) -> "BoardsPosition":
        raise InputError(
            f"symbols and patterns describe one word, and {self.game.name} has {len(self.boards)}"
        )

    def listing(self) -> None:
        return None

    def likeliest(self, limit: int) -> list[Candidate]:
        def joined(left: list[Candidate], right: list[Candidate]) -> list[Candidate]:
            # The pair of ranks i and j has i * j pairs that are at least as likely.
            pairs = (
                Candidate(first.answer + BETWEEN_WORDS + second.answer, first.chance * second.chance)
                for rank, first in enumerate(left, 1)
                for second in right[: limit // rank]
            )
            return nlargest(limit, pairs, key=lambda pair: pair.chance)

        each_board = [
            board.likeliest(limit) if at in self._open else [Candidate(board.clues[-1].guess, 1.0)]
            for at, board in enumerate(self.boards)
        ]
        return reduce(joined, each_board)

    def sample(self, count: int, random: np.random.Generator) -> list[str]:
        each_board = [
            board.sample(count, random) if at in self._open else [board.clues[-1].guess] * count
            for at, board in enumerate(self.boards)
        ]
        return [BETWEEN_WORDS.join(words) for words in zip(*each_board, strict=True)]

    def chance(self, clue: Clue) -> float:
        return prod(self.boards[at].chance(own) for at, own in self._on_open_boards(clue).items())

    def check_allowed(self, guess: str) -> None:
        """These games have no hard mode."""

    def rate(self, guess: str) -> Suggestion:
        """`win_chance` is the chance to solve at least one board."""
        return Suggestion(guess, *self._figures(self.game.board.lexicon.words.encode([guess]))[:, 0].tolist())

    def _figures(self, guesses: Codes) -> Floats:
        """The figures of a `Suggestion` (rows) for each guess (column).

        Each open board takes the guess that solves it, and besides there are the guesses that solve none.
        """
        rated = {board: board.ratings(guesses) for board in set(self._open.values())}
        bits, wins, to_go = np.array(
            [(rated[b].bits, rated[b].win_chance, rated[b].expected_guesses) for b in self._open.values()]
        ).transpose(1, 0, 2)
        boards = len(self._open)
        later_misses = (to_go - 2 + wins).sum(axis=0) * boards ** (_SHARED_MISSES - 1)
        solves = 1 - (1 - wins).prod(axis=0)
        return np.maximum([bits.sum(axis=0), solves, 1 + boards - solves + later_misses], 0)

    def suggest(self, count: int, strategy: str | None = None) -> list[Suggestion]:
        strategy = choose("strategy", strategy or self.game.strategies[0], self.game.strategies)
        boards, words = list(self._open.values()), self.game.board.lexicon.words
        if len(boards) == 1:
            return boards[0].suggest(count, strategy)
        if self.clues:
            guesses = reduce(np.union1d, [board.allowed for board in boards])
        else:  # The boards are still alike, and one board knows its best openers at once.
            guesses = words.indices(
                [each.guess for each in boards[0].suggest(max(count, _OPENERS_RATED), strategy)]
            )
        figures = self._figures(words.codes[guesses])
        bits, solves, to_go = figures.round(_TIE_DIGITS)
        # A word that is certain must be played anyway, and is best played while its clue is of use.
        urgent = solves if boards[0].guesses_left == len(boards) else solves == 1
        order = np.lexsort((-bits, to_go if strategy == "expected" else -bits, -urgent.astype(float)))
        best = order[(bits[order] > 0) | (solves[order] > 0)][:count]
        return [
            Suggestion(guess, *figures[:, at].tolist())
            for guess, at in zip(words.spell(guesses[best]), best, strict=True)
        ]

    def facts(self) -> list[str]:
        if not self.clues:
            return []
        return [f"Board {at + 1}: {self._state(at)}." for at in range(len(self.boards))]

    def _state(self, at: int) -> str:
        board = self.boards[at]
        if at not in self._open:
            return f"solved, {board.clues[-1].guess}"
        named = ", ".join(each.answer for each in board.likeliest(_WORDS_NAMED))
        return f"{counted(board.count, 'word')}, {'such as ' * (board.count > _WORDS_NAMED)}{named}"
