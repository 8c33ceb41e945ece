"""What a listed game has to say about itself. The defaults are Wordle's."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ludometry.guess.colouring import ABSENT, ELSEWHERE, RIGHT, Constraints, colour, read_colours
from ludometry.guess.listed.colour_table import colour_table
from ludometry.guess.listed.words import Codes, Patterns, Words
from ludometry.guess.protocol import Clue


class Rules:
    marks = ABSENT + ELSEWHERE + RIGHT
    """The feedback letters as the digits of a pattern."""

    def __init__(self, length: int) -> None:
        self.length = length

    def read_guess(self, text: str) -> str:
        raise NotImplementedError

    def read_feedback(self, text: str) -> str:
        return read_colours(text, self.length)

    def score(self, guess: str, answer: str) -> str:
        return colour(guess, answer)

    @property
    def win(self) -> str:
        return RIGHT * self.length

    @property
    def pattern_count(self) -> int:
        """Every pattern is below this."""
        return int(len(self.marks) ** self.length)

    def pattern(self, feedback: str) -> int:
        return sum(self.marks.index(mark) * len(self.marks) ** slot for slot, mark in enumerate(feedback))

    def table(self, answers: Codes, guesses: Codes) -> Patterns:
        """The pattern of `score` for each answer (row) and guess (column)."""
        return colour_table(answers, guesses)

    def conflict(self, clues: Sequence[Clue]) -> str | None:
        return Constraints(clues).conflict()

    def hard_mode_breach(self, clues: Sequence[Clue], guess: str) -> str | None:
        return Constraints(clues).hard_mode_breach(guess)

    def hard_mode_allows(self, clue: Clue, words: Words, guesses: Codes) -> NDArray[np.bool_]:
        """Which guesses have no `hard_mode_breach` after this clue."""
        known = Constraints([clue])
        code_of = dict(zip(clue.guess, words.encode([clue.guess])[0], strict=True))
        allowed = np.ones(len(guesses), np.bool_)
        for slot in known.fixed:
            allowed &= guesses[:, slot] == code_of[clue.guess[slot]]
        for symbol, least in known.least.items():
            allowed &= (guesses == code_of[symbol]).sum(axis=1) >= least
        return allowed
