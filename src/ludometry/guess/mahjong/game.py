"""Mahjong Handle behind the protocol of the guessing games."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ludometry.core.errors import InputError
from ludometry.core.progress import note
from ludometry.guess import limits
from ludometry.guess.colouring import RIGHT, Constraints, colour, read_colours
from ludometry.guess.looks import BLUE, GREY, Look, Paint
from ludometry.guess.mahjong.position import MahjongPosition
from ludometry.guess.mahjong.rules import is_legal, names_its_variant, read_hand, read_line
from ludometry.guess.mahjong.tiles import HAND, HONOUR_SIGNS, NAMES, as_answer, read_tiles, spell_hand
from ludometry.guess.mahjong.variant import Variant
from ludometry.guess.mahjong.weights import Weights
from ludometry.guess.protocol import Clue, Mode, Target

_DEFAULT_GAMES = 200
_INKS = {"m": "#ffc9c2", "p": "#c4f1ff", "s": "#c8ffb0", "z": "#fff3a0"}
_DARK_ORANGE = "#ab4b00"  # The usual one is too light behind those inks.
_FEEDBACK = {"g": "g🟩🟦", "y": "y🟨🟧", "b": "b.-⬛⬜"}
"""On this game's screen blue is right and orange is elsewhere, the other way round from Wordle's."""
_LOOK = Look(
    "Mahjong Handle",
    paints={"g": Paint("🟩", BLUE.colour), "y": Paint("🟨", _DARK_ORANGE), "b": Paint("⬜", GREY.colour)},
    high_contrast={},
    labels=dict(zip(NAMES[-len(HONOUR_SIGNS) :], HONOUR_SIGNS, strict=True)),
    inks={name: _INKS[name[1]] for name in NAMES},
)


@dataclass(frozen=True, eq=False)
class MahjongGame:
    """`unsaid` holds what was assumed of the variant, until that first matters and the user is told."""

    variant: Variant
    prior: str
    weights: Weights
    strategies: Sequence[str]
    mode: Mode
    max_guesses: int
    unsaid: list[str] = field(default_factory=list)
    _variants: dict[Variant, "MahjongGame"] = field(default_factory=dict)

    name = "mahjong"
    symbols = NAMES
    length = HAND
    look = _LOOK

    def __post_init__(self) -> None:
        if self.max_guesses < 1:
            raise InputError(f"a game must allow at least one guess, not {self.max_guesses}")
        limits.GUESSES.check(self.max_guesses)

    def _say_assumptions(self) -> None:
        while self.unsaid:
            note(self.unsaid.pop())

    def tiles(self, word: str) -> Sequence[str]:
        return [NAMES[tile] for tile in read_tiles(word)]

    read_tiles = tiles

    def read_guess(self, text: str) -> str:
        if names_its_variant(text):
            return spell_hand(read_hand(text.rpartition("+")[0], self.variant))
        self._say_assumptions()
        return spell_hand(read_hand(text, self.variant))

    def read_target(self, text: str) -> Target:
        if not names_its_variant(text):
            self._say_assumptions()
            return Target(self, spell_hand(as_answer(read_hand(text, self.variant))))
        variant, answer = read_line(text)
        if variant not in self._variants:
            self._variants.setdefault(variant, replace(self, variant=variant, unsaid=[]))
        return Target(self._variants[variant], spell_hand(answer))

    def read_feedback(self, text: str) -> str:
        return read_colours(text, HAND, _FEEDBACK)

    def score(self, guess: str, answer: str) -> str:
        return colour(self.tiles(guess), self.tiles(answer))

    def is_win(self, feedback: str) -> bool:
        return feedback == RIGHT * HAND

    def accepts(self, guess: str) -> bool:
        return is_legal(read_tiles(guess), self.variant)

    def knows(self, word: str) -> bool:
        tiles = read_tiles(word)
        return tiles == as_answer(tiles) and is_legal(tiles, self.variant)

    def answers(self) -> Sequence[str]:
        note(f"playing {_DEFAULT_GAMES} hands drawn under the {self.prior} prior, out of millions")
        return self.start().sample(_DEFAULT_GAMES, np.random.default_rng(0))

    def constraints(self, clues: Sequence[Clue]) -> Constraints:
        return Constraints([(self.tiles(clue.guess), clue.feedback) for clue in clues])

    def conflict(self, clues: Sequence[Clue]) -> str | None:
        return self.constraints(clues).conflict()

    def start(self) -> MahjongPosition:
        self._say_assumptions()
        return MahjongPosition(self)
