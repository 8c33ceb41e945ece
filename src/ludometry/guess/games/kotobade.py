"""Kotobade Asobou: four kana, with three further colours for a kana that is nearly right."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ludometry.core.errors import InputError, choose, quoted
from ludometry.core.files import AnyPath
from ludometry.core.lean import lean_kernel
from ludometry.guess.files.used import with_used_file
from ludometry.guess.files.word_lists import read_guesses
from ludometry.guess.games.declaration import Declaration
from ludometry.guess.games.kana import KANA, PLAIN, ROW, VOWEL, hiragana
from ludometry.guess.listed.game import ListedGame, mode_of
from ludometry.guess.listed.rules import Demand, Rules
from ludometry.guess.listed.words import Codes, Lexicon, Patterns
from ludometry.guess.model.appearance import BLUE, GREEN, GREY, ORANGE, YELLOW, Appearance, Paint
from ludometry.guess.model.colouring import (
    ABSENT,
    CLOSE,
    ELSEWHERE,
    RIGHT,
    SAME_ROW,
    SAME_VOWEL,
    SPELLINGS,
    read_colours,
)
from ludometry.guess.model.protocol import Clue

_LENGTH = 4
_COMMON = " P"
_UNCOMMON_WEIGHT = 0.1
_HINT_SPELLINGS = SPELLINGS | {CLOSE: "o🟢🟣", SAME_ROW: "c↕", SAME_VOWEL: "v↔"}
_LOOK = Appearance(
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
    keys=None,
    prompt="Type four kana",
    language="ja",
    has_word_list=True,
)
_MARKS = ABSENT + ELSEWHERE + RIGHT + CLOSE + SAME_ROW + SAME_VOWEL
_ELSEWHERE, _RIGHT, _CLOSE, _SAME_ROW, _SAME_VOWEL, _BASE = range(1, len(_MARKS) + 1)


def _likeness(played: str, wanted: str) -> str:
    """The mark of a tile, unless its kana is found elsewhere."""
    if played == wanted:
        return RIGHT
    for mark, trait in ((CLOSE, PLAIN), (SAME_ROW, ROW), (SAME_VOWEL, VOWEL)):
        if played in trait and trait[played] == trait.get(wanted):
            return mark
    return ABSENT


def _numbered(trait: Mapping[str, str]) -> list[int]:
    """A number for each kana that those with the same trait share. One that lacks it is like no other."""
    values = [trait.get(kana) or (kana,) for kana in KANA]
    return [values.index(value) for value in values]


_TRAITS = np.array([_numbered(trait) for trait in (PLAIN, ROW, VOWEL)], np.uint8)
_LIKENESSES = np.select(
    [np.eye(len(KANA), dtype=np.bool_), *(trait[:, None] == trait for trait in _TRAITS)],
    [_RIGHT, _CLOSE, _SAME_ROW, _SAME_VOWEL],
).astype(np.uint16)
"""The digit of `_likeness` for each played kana (row) and wanted one."""


@lean_kernel
def _fill(
    table: Patterns,
    answers: Codes,
    guesses: Codes,
    of_kana: Codes,
    traits: Codes,
    spare: Codes,
    yellows: Codes,
) -> None:
    """All guesses are taken at once, so they, their `traits` and the scratch `yellows` go by slot.

    `of_kana` has the traits of every kana.
    """
    for row in range(len(answers)):
        place_value = 1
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
            wanted = answers[row, slot]
            plain, consonant, vowel = of_kana[0, wanted], of_kana[1, wanted], of_kana[2, wanted]
            for column in range(len(spare)):
                is_right, is_close = guesses[slot, column] == wanted, traits[0, slot, column] == plain
                is_yellow = (spare[column] != 0) & ~is_close
                digit = _SAME_VOWEL * (traits[2, slot, column] == vowel)
                digit = _SAME_ROW if traits[1, slot, column] == consonant else digit
                digit = _RIGHT if is_right else _CLOSE if is_close else _ELSEWHERE if is_yellow else digit
                yellows[slot, column] = is_yellow
                table[row, column] += place_value * digit
            place_value *= _BASE


class KotobadeRules(Rules):
    """The rules of Kotobade Asobou. Without hints it is Wordle."""

    has_word_list = True
    tile_noun = ("kana", "kana")

    def read_tiles(self, text: str) -> str:
        word = hiragana(text)
        if foreign := [tile for tile in word if tile not in KANA]:
            raise InputError(f"{quoted(foreign[0])} in {quoted(text)} is not a kana")
        return word

    def with_hints(self, hints: bool) -> Rules:
        wanted = HintedRules if hints else KotobadeRules
        return self if type(self) is wanted else wanted(self.length)


class HintedRules(KotobadeRules):
    """Kotobade's rules with the three colours for a kana that is nearly right."""

    marks = _MARKS
    # The game checks only the previous guess. Without hints that comes to the same as checking all, but a
    # yellow kana that next shows as close is forgotten.
    hard_mode_demand = Demand.REUSE_LAST_HINTS

    @property
    def cell_cost(self) -> int:
        return 3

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
        scratch = np.empty(len(guesses), np.uint8), np.empty_like(slots)
        _fill(table, answers, slots, _TRAITS, _TRAITS.take(slots, axis=1), *scratch)
        return table

    def column(self, answers: Codes, guess: Codes) -> Patterns:
        slots, digits = answers.T, _LIKENESSES[guess[:, None], answers.T]
        for symbol in set(guess.tolist()):
            unused = (slots[guess != symbol] == symbol).sum(axis=0)
            for slot in np.flatnonzero(guess == symbol):
                is_yellow = (unused > 0) & (digits[slot] != _RIGHT) & (digits[slot] != _CLOSE)
                digits[slot, is_yellow] = _ELSEWHERE
                unused -= is_yellow
        patterns: Patterns = _BASE ** np.arange(_LENGTH, dtype=np.uint16) @ digits
        return patterns

    def hard_mode_breach(self, clues: Sequence[Clue], guess: str) -> str | None:
        return super().hard_mode_breach(clues[-1:], guess)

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
    lines = (Path(__file__).parent / "data" / "kotobade.txt").read_text("utf-8").splitlines()
    return {
        line[:_LENGTH]: 1 if line.endswith(_COMMON) else _UNCOMMON_WEIGHT for line in lines if line[0] != "#"
    }


def kotobade(
    *,
    hints: bool = True,
    answers: AnyPath | None = None,
    guesses: AnyPath | None = None,
    used: AnyPath | None = None,
    used_weight: float | None = None,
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
    look = replace(_LOOK, flags="?") if hints else _LOOK
    game = ListedGame("kotobade", look, rules, lexicon, mode_of(hard, ultra_hard), max_guesses)
    return with_used_file(game, used, used_weight)


KOTOBADE = Declaration(_LOOK.title, kotobade)
