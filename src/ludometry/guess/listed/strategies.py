"""Ways to rank guesses by their ratings."""

from collections.abc import Callable
from typing import TypeAlias

from ludometry.guess.listed.ratings import Ratings
from ludometry.guess.listed.words import Floats

Strategy: TypeAlias = Callable[[Ratings, int | None], list[Floats]]
"""Takes the ratings and the guesses left. Gives costs, of which each breaks the ties of the one before."""

_COST_OF_A_LOSS = 20


def entropy(ratings: Ratings, guesses_left: int | None) -> list[Floats]:
    """Most information."""
    return [-ratings.bits, -ratings.win_chance]


def expected(ratings: Ratings, guesses_left: int | None) -> list[Floats]:
    """Fewest guesses on average, where a loss that is in sight counts as many."""
    wins = {1: ratings.win_chance, 2: ratings.win_by_next}.get(guesses_left or 0, 1.0)
    return [ratings.expected_guesses + _COST_OF_A_LOSS * (1 - wins), -ratings.bits]


STRATEGIES: dict[str, Strategy] = {"expected": expected, "entropy": entropy}
