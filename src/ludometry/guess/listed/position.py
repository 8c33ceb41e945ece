"""The candidates of a listed game."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ludometry.core import progress
from ludometry.core.errors import InputError, choose
from ludometry.guess.listed.ratings import Ratings, rate
from ludometry.guess.listed.strategies import STRATEGIES
from ludometry.guess.listed.words import Codes, Floats, Indices
from ludometry.guess.protocol import Candidate, Clue, Suggestion

if TYPE_CHECKING:
    from ludometry.guess.listed.game import ListedGame

_CELLS_AT_ONCE = 8_000_000
_TIE_DIGITS = 10  # Sums in another order differ in their last digits.


@dataclass(frozen=True, eq=False)
class ListedPosition:
    """`fitting` indexes the known words that fit the clues, and `probes` those that may be played besides."""

    game: "ListedGame"
    clues: tuple[Clue, ...]
    fitting: Indices
    probes: Indices

    @cached_property
    def widened(self) -> bool:
        return len(self.fitting) > 0 and not self.game.lexicon.weights[self.fitting].any()

    @cached_property
    def candidates(self) -> Indices:
        return self.fitting if self.widened else self.fitting[self.game.lexicon.weights[self.fitting] > 0]

    @cached_property
    def chances(self) -> Floats:
        weights = np.ones(self.count) if self.widened else self.game.lexicon.weights[self.candidates]
        return weights / float(weights.sum())

    @property
    def count(self) -> int:
        return len(self.candidates)

    @property
    def guesses_left(self) -> int | None:
        return self.game.max_guesses and self.game.max_guesses - len(self.clues)

    @cached_property
    def allowed(self) -> Indices:
        """The guesses to choose from."""
        return np.union1d(self.probes, self.candidates)

    def _fit(self, clue: Clue, words: Indices) -> np.ndarray:
        rules, known = self.game.rules, self.game.lexicon.words
        patterns = rules.table(known.codes[words], known.encode([clue.guess]))[:, 0]
        fits: np.ndarray = patterns == rules.pattern(clue.feedback)
        return fits

    def after(self, clue: Clue) -> "ListedPosition":
        words, probes = self.game.lexicon.words, self.probes
        if self.game.mode == "hard":
            probes = probes[self.game.rules.hard_mode_allows(clue, words, words.codes[probes])]
        elif self.game.mode == "ultra-hard":
            probes = probes[self._fit(clue, probes)]
        return ListedPosition(
            self.game, (*self.clues, clue), self.fitting[self._fit(clue, self.fitting)], probes
        )

    def without(self, word: str) -> "ListedPosition":
        index = self.game.lexicon.words.find(word)
        return replace(
            self, fitting=self.fitting[self.fitting != index], probes=self.probes[self.probes != index]
        )

    def likeliest(self, limit: int) -> list[Candidate]:
        order = np.argsort(-self.chances, kind="stable")[:limit]
        return list(
            map(
                Candidate, self.game.lexicon.words.spell(self.candidates[order]), self.chances[order].tolist()
            )
        )

    def sample(self, count: int, random: "np.random.Generator") -> list[str]:
        return self.game.lexicon.words.spell(random.choice(self.candidates, count, p=self.chances))

    def chance(self, clue: Clue) -> float:
        return float(self.chances[self._fit(clue, self.candidates)].sum())

    def check_allowed(self, guess: str) -> None:
        breach = self.game.rules.hard_mode_breach(self.clues, guess) if self.game.mode != "normal" else None
        if self.game.mode == "ultra-hard" and not breach:
            broken = (clue for clue in self.clues if self.game.score(clue.guess, guess) != clue.feedback)
            breach = next((f"it does not fit {clue}" for clue in broken), None)
        if breach:
            raise InputError(f"{self.game.mode} mode forbids {guess}: {breach}")

    def _ratings(self, guesses: Codes) -> Ratings:
        rules, answers = self.game.rules, self.game.lexicon.words.codes[self.candidates]
        width = max(_CELLS_AT_ONCE // len(answers), 8)
        blocks = []
        with progress.task("Rating guesses", len(guesses)) as advance:
            for first in range(0, len(guesses), width):
                table = rules.table(answers, guesses[first : first + width])
                blocks.append(rate(table, self.chances, rules.pattern_count, rules.pattern(rules.win)))
                advance(table.shape[1])
        return Ratings(*np.hstack(blocks))

    def rate(self, guess: str) -> Suggestion:
        return _suggestion(guess, self._ratings(self.game.lexicon.words.encode([guess])), 0)

    def suggest(self, count: int, strategy: str | None = None) -> list[Suggestion]:
        costs_of = STRATEGIES[choose("strategy", strategy or self.game.strategies[0], self.game.strategies)]
        words = self.game.lexicon.words
        guesses = self.candidates if self.count <= 2 else self.allowed  # Nothing beats trying one of two.
        ratings = self._ratings(words.codes[guesses])
        order = np.lexsort(
            [cost.round(_TIE_DIGITS) for cost in reversed(costs_of(ratings, self.guesses_left))]
        )
        best = order[(ratings.bits[order] > 0) | (ratings.win_chance[order] > 0)][:count]
        return [
            _suggestion(guess, ratings, at)
            for guess, at in zip(words.spell(guesses[best]), best, strict=True)
        ]

    def facts(self) -> list[str]:
        return []


def _suggestion(guess: str, ratings: Ratings, at: int) -> Suggestion:
    figures = (ratings.bits, ratings.win_chance, ratings.expected_guesses)
    return Suggestion(guess, *(max(0.0, float(figure[at])) for figure in figures))
