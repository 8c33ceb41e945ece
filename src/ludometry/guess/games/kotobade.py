"""Kotobade Asobou: four kana, with three further colours for a kana that is nearly right."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ludometry.core.errors import InputError, choose, quoted
from ludometry.core.files import AnyPath
from ludometry.core.jit import kernel
from ludometry.guess.colouring import (
    ABSENT,
    CLOSE,
    ELSEWHERE,
    RIGHT,
    SAME_ROW,
    SAME_VOWEL,
    SPELLINGS,
    read_colours,
)
from ludometry.guess.games.kana import KANA, PLAIN, ROW, VOWEL, hiragana
from ludometry.guess.listed.game import ListedGame, mode_of
from ludometry.guess.listed.rules import Rules
from ludometry.guess.listed.words import Codes, Lexicon, Patterns
from ludometry.guess.looks import BLUE, GREEN, GREY, ORANGE, YELLOW, Look, Paint
from ludometry.guess.protocol import Clue
from ludometry.guess.word_files import read_guesses

_LENGTH = 4
_COMMON = " P"
_UNCOMMON_WEIGHT = 0.1
_HINT_SPELLINGS = SPELLINGS | {CLOSE: "o🟢🟣", SAME_ROW: "c↕", SAME_VOWEL: "v↔"}
_LOOK = Look(
    "Kotobade Asobou",
    paints={
        RIGHT: GREEN,
        ELSEWHERE: YELLOW,
        ABSENT: GREY,
        CLOSE: Paint("🟢", "#6b8e12"),
        SAME_ROW: Paint("↕️", "#2f7f8f"),
        SAME_VOWEL: Paint("↔️", "#a14f6b"),
    },
    high_contrast={RIGHT: ORANGE, ELSEWHERE: BLUE, CLOSE: Paint("🟣", "#8e3b96")},
)
_MARKS = ABSENT + ELSEWHERE + RIGHT + CLOSE + SAME_ROW + SAME_VOWEL
_ELSEWHERE, _RIGHT, _CLOSE, _BASE = 1, 2, 3, len(_MARKS)


def _likeness(played: str, wanted: str) -> str:
    """The mark of a tile, unless its kana is found elsewhere."""
    if played == wanted:
        return RIGHT
    for mark, trait in ((CLOSE, PLAIN), (SAME_ROW, ROW), (SAME_VOWEL, VOWEL)):
        if played in trait and trait[played] == trait.get(wanted):
            return mark
    return ABSENT


@cache
def _likenesses() -> Codes:
    """The digit of `_likeness` for each kana wanted (row) and played (column)."""
    return np.array(
        [[_MARKS.index(_likeness(played, wanted)) for played in KANA] for wanted in KANA], np.uint8
    )


@kernel
def _fill(
    table: Patterns,
    answers: Codes,
    guesses: Codes,
    place_of: Codes,
    likenesses: Codes,
    spare: Codes,
    yellows: Codes,
) -> None:
    """Works on all guesses at once, so `guesses` and the scratch space `yellows` have a row for each slot.

    `place_of` says where `likenesses` has the digits of a wanted kana against all tiles played.
    """
    for row in range(len(answers)):
        for slot in range(_LENGTH):
            a, b, c, d = answers[row, 0], answers[row, 1], answers[row, 2], answers[row, 3]
            for column in range(len(spare)):  # The copies of the played kana that no green has used up.
                played = guesses[slot, column]
                spare[column] = (
                    ((played == a) & (guesses[0, column] != a))
                    + ((played == b) & (guesses[1, column] != b))
                    + ((played == c) & (guesses[2, column] != c))
                    + ((played == d) & (guesses[3, column] != d))
                )
            for earlier in range(slot):
                for column in range(len(spare)):
                    spare[column] -= (guesses[slot, column] == guesses[earlier, column]) & yellows[
                        earlier, column
                    ]
            wanted, place_value = place_of[answers[row, slot]], np.uint16(_BASE**slot)
            for column in range(len(spare)):
                digit = likenesses[wanted, slot, column]
                is_yellow = (spare[column] != 0) & (digit != _RIGHT) & (digit != _CLOSE)
                yellows[slot, column] = is_yellow
                table[row, column] += place_value * (np.uint8(_ELSEWHERE) if is_yellow else digit)


class KotobadeRules(Rules):
    """Without hints it is Wordle."""

    has_word_list = True
    tile_noun = ("kana", "kana")

    def read_tiles(self, text: str) -> str:
        word = hiragana(text)
        if foreign := [tile for tile in word if tile not in KANA]:
            raise InputError(f"{quoted(foreign[0])} in {quoted(text)} is not a kana")
        return word


class HintedRules(KotobadeRules):
    marks = _MARKS

    def read_feedback(self, text: str) -> str:
        return read_colours(text, self.length, _HINT_SPELLINGS)

    def score(self, guess: str, answer: str) -> str:
        unused = [wanted for played, wanted in zip(guess, answer, strict=True) if played != wanted]
        feedback = ""
        for played, wanted in zip(guess, answer, strict=True):
            mark = _likeness(played, wanted)
            if mark not in (RIGHT, CLOSE) and played in unused:
                unused.remove(played)
                mark = ELSEWHERE
            feedback += mark
        return feedback

    def table(self, answers: Codes, guesses: Codes) -> Patterns:
        table, slots = np.zeros((len(answers), len(guesses)), np.uint16), np.ascontiguousarray(guesses.T)
        is_wanted = np.bincount(answers.ravel(), minlength=len(KANA)) > 0
        likenesses, place_of = (
            _likenesses()[is_wanted].take(slots, axis=1),
            is_wanted.cumsum(dtype=np.uint8) - 1,
        )
        _fill(
            table,
            answers,
            slots,
            place_of,
            likenesses,
            np.empty(len(guesses), np.uint8),
            np.empty_like(slots),
        )
        return table

    def conflict(self, clues: Sequence[Clue]) -> str | None:
        for slot in range(self.length):
            seen = [(guess[slot], feedback[slot]) for guess, feedback in clues]
            if not any(all(_may_get(played, wanted, mark) for played, mark in seen) for wanted in KANA):
                return super().conflict(clues) or f"no kana fits slot {slot + 1}"
        return super().conflict(clues)


def _may_get(played: str, wanted: str, mark: str) -> bool:
    likeness = _likeness(played, wanted)
    return likeness not in (RIGHT, CLOSE) if mark == ELSEWHERE else likeness == mark


@cache
def _dictionary() -> dict[str, float]:
    """The bundled readings with their weights."""
    lines = (Path(__file__).parent.parent / "data" / "kotobade.txt").read_text("utf-8").splitlines()
    return {
        line[:_LENGTH]: 1 if line.endswith(_COMMON) else _UNCOMMON_WEIGHT for line in lines if line[0] != "#"
    }


def kotobade(
    *,
    hints: bool = True,
    answers: AnyPath | None = None,
    guesses: AnyPath | None = None,
    prior: str | None = None,
    hard: bool = False,
    ultra_hard: bool = False,
    max_guesses: int = 12,
) -> ListedGame:
    """The prior is uniform over a list of `answers`, and otherwise favours the dictionary's common words."""
    rules = (HintedRules if hints else KotobadeRules)(_LENGTH)
    prior = choose("prior", prior or ("uniform" if answers else "frequency"), ("frequency", "uniform"))
    dictionary = _dictionary()
    lists = [read_guesses(path, rules.read_guess) for path in (answers, guesses) if path is not None]
    possible, further = (lists[0], lists[-1]) if lists else (list(dictionary), [])
    lexicon = Lexicon.of(possible, further, dictionary if lists and guesses is None else (), KANA)
    if prior == "frequency":
        lexicon.weights[: len(possible)] = [dictionary.get(word, _UNCOMMON_WEIGHT) for word in possible]
    return ListedGame("kotobade", _LOOK, rules, lexicon, mode_of(hard, ultra_hard), max_guesses)
