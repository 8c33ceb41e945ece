"""What a player asks in the middle of a game."""

from collections.abc import Iterable
from dataclasses import dataclass

from ludometry.core.errors import InputError
from ludometry.core.results import Method, Result, Table
from ludometry.guess.clues import position_after
from ludometry.guess.protocol import Candidate, Clue, Game, Suggestion

_LIKELIEST_SHOWN = 8


@dataclass(frozen=True)
class Advice(Result):
    method: Method
    remaining: int
    suggestions: tuple[Suggestion, ...]
    likeliest: tuple[Candidate, ...]
    facts: tuple[str, ...]

    def table(self) -> Table:
        rows = [(each.guess, each.bits, each.win_chance, each.expected_guesses) for each in self.suggestions]
        return Table(("guess", "bits", "win_chance", "expected_guesses"), rows)


@dataclass(frozen=True)
class Candidates(Result):
    """The likeliest of the `remaining` answers, with their `chances`."""

    method: Method
    remaining: int
    candidates: tuple[str, ...]
    chances: tuple[float, ...]

    def table(self) -> Table:
        return Table(("answer", "chance"), zip(self.candidates, self.chances, strict=True))


@dataclass(frozen=True)
class Score(Result):
    method: Method
    guess: str
    answer: str
    feedback: str


def _check_limit(limit: int) -> None:
    if limit < 1:
        raise InputError(f"the limit must be at least 1, not {limit}")


def suggest(
    game: Game, clues: Iterable[str | Clue] = (), *, strategy: str | None = None, limit: int = 5
) -> Advice:
    """The best next guesses."""
    _check_limit(limit)
    position = position_after(game, clues)
    suggestions, likeliest = position.suggest(limit, strategy), position.likeliest(_LIKELIEST_SHOWN)
    return Advice("heuristic", position.count, tuple(suggestions), tuple(likeliest), tuple(position.facts()))


def candidates(game: Game, clues: Iterable[str | Clue] = (), *, limit: int | None = None) -> Candidates:
    """The answers that still fit, likeliest first."""
    position = position_after(game, clues)
    if limit is not None:
        _check_limit(limit)
    found = position.likeliest(limit or position.count)
    return Candidates("exact", position.count, tuple(c.answer for c in found), tuple(c.chance for c in found))


def score(game: Game, guess: str, answer: str) -> Score:
    """The feedback that a guess gets."""
    guess, answer = game.read_guess(guess), game.read_guess(answer)
    return Score("exact", guess, answer, game.score(guess, answer))
