"""A game made of rules and a lexicon."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ludometry.core.errors import InputError
from ludometry.guess import limits
from ludometry.guess.listed.position import ListedPosition
from ludometry.guess.listed.rules import Rules
from ludometry.guess.listed.strategies import STRATEGIES
from ludometry.guess.listed.words import Lexicon
from ludometry.guess.protocol import Clue, Mode


def mode_of(hard: bool, ultra_hard: bool) -> Mode:
    return "ultra-hard" if ultra_hard else "hard" if hard else "normal"


@dataclass(frozen=True, eq=False)
class ListedGame:
    name: str
    rules: Rules
    lexicon: Lexicon
    mode: Mode
    max_guesses: int | None

    def __post_init__(self) -> None:
        if self.max_guesses is not None:
            if self.max_guesses < 1:
                raise InputError(f"a game must allow at least one guess, not {self.max_guesses}")
            limits.GUESSES.check(self.max_guesses)

    @property
    def strategies(self) -> Sequence[str]:
        return tuple(STRATEGIES)

    @property
    def symbols(self) -> Sequence[str]:
        return self.lexicon.words.alphabet

    def tiles(self, word: str) -> Sequence[str]:
        return word

    def read_guess(self, text: str) -> str:
        return self.rules.read_guess(text)

    def read_feedback(self, text: str) -> str:
        return self.rules.read_feedback(text)

    def score(self, guess: str, answer: str) -> str:
        return self.rules.score(guess, answer)

    def is_win(self, feedback: str) -> bool:
        return feedback == self.rules.win

    def knows(self, word: str) -> bool:
        return self.lexicon.words.find(word) is not None

    def answers(self) -> Sequence[str]:
        return self.lexicon.words.spell(np.flatnonzero(self.lexicon.weights))

    def conflict(self, clues: Sequence[Clue]) -> str | None:
        return self.rules.conflict(clues)

    def start(self) -> ListedPosition:
        return ListedPosition(
            self, (), np.arange(len(self.lexicon.words)), np.flatnonzero(self.lexicon.probes)
        )
