"""Nerdle's rules."""

from functools import cache

from ludometry.core.files import AnyPath
from ludometry.guess.colouring import ELSEWHERE, SPELLINGS, read_colours
from ludometry.guess.games.nerdle.answers import all_answers
from ludometry.guess.games.nerdle.commuting import mark_wins
from ludometry.guess.games.nerdle.equations import commuted_form, read_equation
from ludometry.guess.listed.game import ListedGame, mode_of
from ludometry.guess.listed.rules import Rules
from ludometry.guess.listed.words import Codes, Patterns
from ludometry.guess.word_files import lexicon_with

_SPELLINGS = SPELLINGS | {ELSEWHERE: SPELLINGS[ELSEWHERE] + "p🟪"}
_answers = cache(all_answers)


class NerdleRules(Rules):
    def __init__(self, length: int, commutative: bool) -> None:
        super().__init__(length)
        self.commutative = commutative

    def read_guess(self, text: str) -> str:
        return read_equation(text, self.length)

    def read_feedback(self, text: str) -> str:
        return read_colours(text, self.length, _SPELLINGS)

    def score(self, guess: str, answer: str) -> str:
        might_commute = self.commutative and sorted(guess) == sorted(answer)
        if might_commute and commuted_form(guess) == commuted_form(answer):
            return self.win
        return super().score(guess, answer)

    def table(self, answers: Codes, guesses: Codes) -> Patterns:
        table = super().table(answers, guesses)
        if self.commutative:
            mark_wins(table, answers, guesses, self.pattern(self.win))
        return table


def nerdle_of(
    name: str,
    length: int,
    *,
    commutative: bool = True,
    answers: AnyPath | None = None,
    guesses: AnyPath | None = None,
    hard: bool = False,
    ultra_hard: bool = False,
    max_guesses: int = 6,
) -> ListedGame:
    rules = NerdleRules(length, commutative)
    lexicon = lexicon_with(_answers(length), rules.read_guess, answers, guesses)
    return ListedGame(name, rules, lexicon, mode_of(hard, ultra_hard), max_guesses)
