"""What a listed game has to say about itself. The defaults are Wordle's."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from ludometry.core.errors import InputError, quoted
from ludometry.core.text import counted
from ludometry.guess.listed.colour_table import colour_column, colour_table
from ludometry.guess.listed.words import Codes, Indices, Patterns, Words
from ludometry.guess.model.colouring import ABSENT, ELSEWHERE, RIGHT, Constraints, colour, read_colours
from ludometry.guess.model.protocol import Clue, Mode
from ludometry.guess.model.spelling import letters


class Demand(Enum):
    """What a mode asks of each guess."""

    NOTHING = auto()
    REUSE_HINTS = auto()
    """Greens stay in place, and revealed symbols are used again."""
    REUSE_LAST_HINTS = auto()
    """The same, but only for what the previous guess revealed."""
    FIT_CLUES = auto()
    """The guess could be the answer."""


class Rules:
    """How a listed game reads and scores guesses, and the traits by which general code tells games apart."""

    marks = ABSENT + ELSEWHERE + RIGHT
    """The feedback letters as the digits of a pattern; none if the feedback marks no single tile."""
    has_twins = False
    """Whether a guess can win an answer other than itself."""
    has_word_list = False
    """Whether the game refuses well-formed guesses that it does not know."""
    hard_mode_demand = Demand.REUSE_HINTS
    is_symmetric = False
    """Whether feedback stays the same when slots change places, and when symbols do. Proofs use that."""
    tile_noun = ("symbol", "symbols")

    def __init__(self, length: int) -> None:
        self.length = length

    def read_tiles(self, text: str) -> str:
        """A typed run of symbols, of any length, in the game's own spelling."""
        raise NotImplementedError

    def read_guess(self, text: str) -> str:
        word = self.read_tiles(text)
        if (tiles := len(letters(word))) != self.length:
            raise InputError(
                f"{quoted(text)} has {counted(tiles, *self.tile_noun)}, but it needs {self.length}"
            )
        return word

    def accepts(self, guess: str) -> bool:
        """Whether the game takes a guess that can be read and scored, its word list aside."""
        return True

    def with_hints(self, hints: bool) -> "Rules":
        """The rules with or without further colours, in a game that has that choice."""
        return self

    def read_feedback(self, text: str) -> str:
        return read_colours(text, self.length)

    def score(self, guess: str, answer: str) -> str:
        return colour(letters(guess), letters(answer))

    @property
    def win(self) -> str:
        return RIGHT * self.length

    @property
    def pattern_count(self) -> int:
        """Every pattern is below this."""
        return int(len(self.marks) ** self.length)

    @property
    def feedback_count(self) -> int:
        """About how many of the patterns can occur."""
        return self.pattern_count

    @property
    def cell_cost(self) -> int:
        """Roughly how long a cell of the table takes to fill and to read, where Wordle's takes 1."""
        return np.min_scalar_type(self.pattern_count).itemsize

    def pattern(self, feedback: str) -> int:
        return sum(self.marks.index(mark) * len(self.marks) ** slot for slot, mark in enumerate(feedback))

    def table(self, answers: Codes, guesses: Codes) -> Patterns:
        """The pattern of `score` for each answer (row) and guess (column)."""
        return colour_table(answers, guesses)

    def column(self, answers: Codes, guess: Codes) -> Patterns:
        """The column of `table` for one guess. It calls no kernel, so applying a clue compiles nothing."""
        return colour_column(answers, guess)

    def classes(self, answers: Codes) -> Indices:
        """A number for each answer, shared by those that the same guess wins."""
        return np.arange(len(answers))

    def facts(self, words: Words, candidates: Indices) -> list[str]:
        """What a player should know about these candidates."""
        return []

    def conflict(self, clues: Sequence[Clue]) -> str | None:
        return _constraints(clues).conflict()

    def demand(self, mode: Mode) -> Demand:
        return {"normal": Demand.NOTHING, "hard": self.hard_mode_demand, "ultra-hard": Demand.FIT_CLUES}[mode]

    def hard_mode_breach(self, clues: Sequence[Clue], guess: str) -> str | None:
        return _constraints(clues).hard_mode_breach(letters(guess))

    def reuses_hints(self, clue: Clue, words: Words, guesses: Codes) -> NDArray[np.bool_]:
        """Which guesses have no `hard_mode_breach` after this clue."""
        known, tiles = _constraints([clue]), letters(clue.guess)
        code_of = dict(zip(tiles, words.encode([clue.guess])[0], strict=True))
        slots = np.ascontiguousarray(guesses.T)
        allowed = np.ones(len(guesses), np.bool_)
        for slot in known.fixed:
            allowed &= slots[slot] == code_of[tiles[slot]]
        for symbol, least in (+known.least).items():
            allowed &= (slots == code_of[symbol]).sum(axis=0, dtype=np.uint8) >= least
        return allowed


def _constraints(clues: Sequence[Clue]) -> Constraints:
    return Constraints([(letters(guess), feedback) for guess, feedback in clues])


def check_symbols(tiles: str, symbols: str, text: str) -> str:
    """Refuse tiles, as read from a text, that the game does not have."""
    if foreign := [tile for tile in tiles if tile not in symbols]:
        raise InputError(f"{quoted(foreign[0])} in {quoted(text)} is not one of {symbols}")
    return tiles
