"""A game made of rules and a lexicon."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ludometry.core.errors import InputError, choose
from ludometry.core.progress import note
from ludometry.guess import limits
from ludometry.guess.listed.playing import Lines, Player
from ludometry.guess.listed.position import ListedPosition
from ludometry.guess.listed.rules import Rules
from ludometry.guess.listed.strategies import STRATEGIES, Strategy
from ludometry.guess.listed.words import Lexicon
from ludometry.guess.looks import Look
from ludometry.guess.protocol import Clue, Mode, Target

_MOST_PLAYED = 100_000
_SAMPLE_PLAYED = 200


def mode_of(hard: bool, ultra_hard: bool) -> Mode:
    return "ultra-hard" if ultra_hard else "hard" if hard else "normal"


@dataclass(frozen=True, eq=False)
class ListedGame:
    name: str
    look: Look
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

    def strategy(self, name: str | None) -> Strategy:
        return STRATEGIES[choose("strategy", name or self.strategies[0], STRATEGIES)]

    @property
    def length(self) -> int:
        return self.rules.length

    @property
    def symbols(self) -> Sequence[str]:
        return self.lexicon.words.alphabet

    def tiles(self, word: str) -> Sequence[str]:
        return word

    def read_guess(self, text: str) -> str:
        return self.rules.read_guess(text)

    def read_tiles(self, text: str) -> Sequence[str]:
        return self.rules.read_tiles(text)

    def read_target(self, text: str) -> Target:
        return Target(self, self.read_guess(text))

    def read_feedback(self, text: str) -> str:
        return self.rules.read_feedback(text)

    def score(self, guess: str, answer: str) -> str:
        return self.rules.score(guess, answer)

    def is_win(self, feedback: str) -> bool:
        return feedback == self.rules.win

    def accepts(self, guess: str) -> bool:
        return not self.rules.has_word_list or self.knows(guess)

    def knows(self, word: str) -> bool:
        return self.lexicon.words.find(word) is not None

    def answers(self) -> Sequence[str]:
        answers = np.flatnonzero(self.lexicon.weights)
        if len(answers) > _MOST_PLAYED:
            note(f"{self.name} has {len(answers):,} answers, so a fixed sample of {_SAMPLE_PLAYED} is played")
            answers = np.sort(np.random.default_rng(0).choice(answers, _SAMPLE_PLAYED, replace=False))
        return self.lexicon.words.spell(answers)

    def conflict(self, clues: Sequence[Clue]) -> str | None:
        return self.rules.conflict(clues)

    def start(self) -> ListedPosition:
        return ListedPosition(self, (), np.arange(len(self.lexicon.words)))

    def play_all(
        self, targets: Sequence[str], openers: Sequence[str], strategy: str | None, jobs: int | None
    ) -> Lines:
        player = Player(self.lexicon.words.marks(targets), openers, self.strategy(strategy))
        return player.play_all(self.start(), jobs)
