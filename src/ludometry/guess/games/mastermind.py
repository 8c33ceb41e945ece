"""Mastermind, and Bulls and Cows: the feedback counts the right symbols without saying which they are."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, permutations

import numpy as np

from ludometry.core.errors import InputError, quoted
from ludometry.core.files import AnyPath
from ludometry.core.lean import lean_kernel
from ludometry.core.text import tidy
from ludometry.guess import limits
from ludometry.guess.files.used import with_used_file
from ludometry.guess.files.word_lists import lexicon_with
from ludometry.guess.games.declaration import Declaration
from ludometry.guess.listed.game import ListedGame, mode_of
from ludometry.guess.listed.rules import Demand, Rules, check_symbols
from ludometry.guess.listed.words import Codes, Patterns, Words
from ludometry.guess.model.appearance import Appearance
from ludometry.guess.model.protocol import Clue

_COLOURS = "123456789abcdefghijklmnopqrstuvwxyz"
_DIGITS = "0123456789"
_PEGS_LOOK = Appearance(
    "Mastermind", paints={}, counts=("black", "white"), style="pegs", prompt="Type a code"
)
_DIGITS_LOOK = Appearance("Bulls and Cows", paints={}, counts=("bulls", "cows"), prompt="Type four digits")


@lean_kernel
def _fill(table: Patterns, answers: Codes, slots: Codes, copies: Codes) -> None:
    """`slots` has a row of the guesses' colours for each slot, and `copies` one of counts for each colour."""
    pegs = answers.shape[1]
    for index in range(len(answers)):
        answer, row = answers[index], table[index]
        for slot in range(pegs):
            colour, earlier = answer[slot], 0
            for before in range(slot):
                earlier += answer[before] == colour
            played, counts = slots[slot], copies[colour]
            # A peg is matched if the guess has more of its colour than the pegs before it have used up.
            for column in range(len(row)):
                row[column] += (played[column] == colour) * pegs + (counts[column] > earlier)


class MastermindRules(Rules):
    """The rules of Mastermind. Feedback is `black,white`, and its pattern is `black * (pegs + 1) + white`."""

    marks = ""
    mark_names = _PEGS_LOOK.counts
    hard_mode_demand = Demand.FIT_CLUES  # No single symbol is ever revealed, so there is no hint to reuse.
    is_symmetric = True

    def __init__(self, pegs: int, colours: str) -> None:
        super().__init__(pegs)
        self.colours = colours

    def read_tiles(self, text: str) -> str:
        code = "".join(unicodedata.normalize("NFKC", tidy(text)).lower().split())
        return check_symbols(code, self.colours, text)

    def read_feedback(self, text: str) -> str:
        typed = re.fullmatch(
            r"([0-9]{1,3})\s*[,\s]\s*([0-9]{1,3})", unicodedata.normalize("NFKC", text).strip()
        )
        if not typed:
            raise InputError(f"the feedback {quoted(text)} must be {','.join(self.mark_names)}, such as 1,0")
        black, white = map(int, typed.groups())
        if black + white > self.length:
            raise InputError(
                f"the feedback {quoted(text)} counts {black + white} of only {self.length} symbols"
            )
        return f"{black},{white}"

    def score(self, guess: str, answer: str) -> str:
        black = sum(played == wanted for played, wanted in zip(guess, answer, strict=True))
        return f"{black},{(Counter(guess) & Counter(answer)).total() - black}"

    @property
    def win(self) -> str:
        return f"{self.length},0"

    @property
    def pattern_count(self) -> int:
        return self.pattern(self.win) + 1

    @property
    def feedback_count(self) -> int:
        """Black and white add up to no more than the pegs, and one white never joins all others black."""
        return (self.length + 1) * (self.length + 2) // 2 - 1

    def pattern(self, feedback: str) -> int:
        black, white = map(int, feedback.split(","))
        return black * (self.length + 1) + white

    def table(self, answers: Codes, guesses: Codes) -> Patterns:
        table = np.zeros((len(answers), len(guesses)), np.uint8)
        slots = np.ascontiguousarray(guesses.T)
        copies = np.array(
            [(slots == code).sum(axis=0, dtype=np.uint8) for code in range(len(self.colours) + 1)]
        )
        _fill(table, answers, slots, copies)
        return table

    def column(self, answers: Codes, guess: Codes) -> Patterns:
        slots = np.ascontiguousarray(answers.T)
        patterns: Patterns = (slots == guess[:, None]).sum(axis=0, dtype=np.uint8) * np.uint8(self.length)
        for colour, copies in Counter(guess.tolist()).items():
            patterns += np.minimum((slots == colour).sum(axis=0, dtype=np.uint8), copies)
        return patterns

    def conflict(self, clues: Sequence[Clue]) -> str | None:
        if any(clue.feedback == f"{self.length - 1},1" for clue in clues):
            return "if all other symbols are in place, the last cannot be misplaced"
        if any(one.guess == other.guess and one != other for one, other in combinations(clues, 2)):
            return "a guess always gets the same feedback"
        return None


class BullsAndCowsRules(MastermindRules):
    """Mastermind with four different digits."""

    mark_names = _DIGITS_LOOK.counts

    def read_guess(self, text: str) -> str:
        code = super().read_guess(text)
        if len(set(code)) < len(code):
            raise InputError(
                f"{quoted(text)} repeats {max(code, key=code.count)}, but its digits must differ"
            )
        return code


def mastermind(
    *,
    pegs: int = 4,
    colours: int = 6,
    answers: AnyPath | None = None,
    guesses: AnyPath | None = None,
    used: AnyPath | None = None,
    used_weight: float | None = None,
    hard: bool = False,
    ultra_hard: bool = False,
    max_guesses: int = 10,
) -> ListedGame:
    """Colours are written 1 to 9, and then a to z."""
    if pegs < 1 or colours < 1:
        raise InputError(f"a code needs at least one peg and one colour, not {pegs} and {colours}")
    limits.PEGS.check(pegs)
    limits.COLOURS.check(colours)
    limits.CODES.check(colours**pegs, "use fewer pegs or colours")
    rules = MastermindRules(pegs, _COLOURS[:colours])
    codes = np.ascontiguousarray(np.indices((colours,) * pegs, np.uint8).reshape(pegs, -1).T)
    lexicon = lexicon_with(Words(rules.colours, codes), rules.read_guess, answers, guesses)
    game = ListedGame("mastermind", _PEGS_LOOK, rules, lexicon, mode_of(hard, ultra_hard), max_guesses)
    return with_used_file(game, used, used_weight)


def bulls_and_cows(
    *,
    answers: AnyPath | None = None,
    guesses: AnyPath | None = None,
    used: AnyPath | None = None,
    used_weight: float | None = None,
    hard: bool = False,
    ultra_hard: bool = False,
    max_guesses: int | None = None,
) -> ListedGame:
    rules = BullsAndCowsRules(4, _DIGITS)
    codes = np.array(list(permutations(range(len(_DIGITS)), rules.length)), np.uint8)
    lexicon = lexicon_with(Words(_DIGITS, codes), rules.read_guess, answers, guesses)
    game = ListedGame("bulls-and-cows", _DIGITS_LOOK, rules, lexicon, mode_of(hard, ultra_hard), max_guesses)
    return with_used_file(game, used, used_weight)


MASTERMIND = Declaration(_PEGS_LOOK.title, mastermind)
BULLS_AND_COWS = Declaration(_DIGITS_LOOK.title, bulls_and_cows)
