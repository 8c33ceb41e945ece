"""Ways to rank the guesses of a position."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from ludometry.guess.listed.estimates import FAR, GUESS, LOSS, Integers, costs_by_rank, counters
from ludometry.guess.listed.field import Field
from ludometry.guess.listed.playout import Playout, play_out
from ludometry.guess.listed.ratings import Ratings
from ludometry.guess.listed.words import Codes, Floats, Indices

if TYPE_CHECKING:
    from ludometry.guess.listed.position import ListedPosition

_TIE_DIGITS = 10  # Sums in another order differ in their last digits.
_NO_LIMIT = -1
_FEW = 150
"""Up to this many answers, even the least likely is played out."""
_MOST_PLAYED_OUT = 3_300
_CHANCE_PLAYED_OUT = 0.995
_RARELY_TIED = 60
"""Past this many answers, guesses have the same estimate only if they are mirror images."""


class Ranking(NamedTuple):
    guesses: Indices
    """Words of the lexicon, best first."""
    played_out: Floats
    """The mean guesses to go, for as many of the first as were played out."""


class Strategy(Protocol):
    def rank(self, position: "ListedPosition", count: int) -> Ranking:
        """The best `count` guesses, of which the first does not depend on `count`."""


@dataclass(frozen=True)
class Greedy:
    """Ranks by costs, of which each breaks the ties of the one before."""

    costs: Callable[[Ratings], list[Floats]]
    cells: int = 10_000_000

    def rank(self, position: "ListedPosition", count: int) -> Ranking:
        guesses = position.shortlist(count, self.cells)
        ratings = position.field.ratings(position.codes(guesses))
        order = np.lexsort([cost.round(_TIE_DIGITS) for cost in reversed(self.costs(ratings))])
        return Ranking(guesses[order[:count]], np.empty(0))


@dataclass(frozen=True)
class FewestGuesses:
    """Ranks by the estimate, and then plays the best few out. A lost game counts as many guesses."""

    tries: int
    """The most guesses to play out."""
    width: int
    """The most guesses to try at each later step."""
    pool_cells: int
    """Later guesses come from as many of the best ones as make a table of this size."""
    cells: int = 5_000_000

    def rank(self, position: "ListedPosition", count: int) -> Ranking:
        if count == 1 and (perfect := _perfect_guess(position)) is not None:
            return Ranking(np.array([perfect]), np.empty(0))
        guesses, estimates = self._by_estimate(position, count)
        field = _worth_playing_out(position.field)
        if field is None:
            return Ranking(guesses[:count], np.empty(0))
        firsts = self._worth_trying(estimates, len(field))
        costs, lost = self._play_out(position, field, position.codes(guesses[firsts]), guesses, count)
        # A mirror image takes the figures of the guess that stood in for it.
        tried = (
            len(firsts)
            if len(field) <= _RARELY_TIED
            else estimates.searchsorted(estimates[firsts[-1]], "right")
        )
        stand_in = firsts.searchsorted(np.arange(tried), "right") - 1
        order = np.argsort(costs[stand_in], kind="stable")
        ranked = np.concatenate([guesses[order], guesses[tried:]])
        return Ranking(ranked[:count], field.guesses_for(costs - LOSS * lost)[stand_in[order[:count]]])

    def played_out(self, position: "ListedPosition", guess: Codes) -> Floats:
        """The figure that `rank` would give a guess, if the position is small enough to play out."""
        field = _worth_playing_out(position.field)
        if field is None:
            return np.empty(0)
        costs, lost = self._play_out(position, field, guess, self._by_estimate(position, 1)[0], 1)
        return field.guesses_for(costs - LOSS * lost)

    def _by_estimate(self, position: "ListedPosition", count: int) -> tuple[Indices, Integers]:
        guesses = position.shortlist(count, self.cells)
        estimates = position.field.estimates(position.codes(guesses), _by_rank(position))
        order = np.argsort(estimates, kind="stable")
        return guesses[order], estimates[order]

    def _worth_trying(self, estimates: Integers, answers: int) -> Indices:
        if answers <= _RARELY_TIED:
            return np.arange(min(self.tries, len(estimates)))
        tries = self.tries if answers <= 4 * _FEW else self.tries // 2
        return np.flatnonzero(np.diff(estimates, prepend=-1))[:tries]

    def _play_out(
        self, position: "ListedPosition", field: Field, tried: Codes, ranked: Indices, count: int
    ) -> tuple[Integers, Integers]:
        """The cost and lost weight of each guess; only a lower bound if it is not among the best `count`."""
        rules, mode = field.rules, position.game.mode
        may_probe = mode == "normal" or (mode == "hard" and bool(rules.marks))
        pool = position.codes(ranked[: self.pool_cells // len(field) if may_probe else 0])
        guesses = np.concatenate([field.answers, tried, pool])
        table = rules.table(field.answers, guesses)
        playout = Playout(
            table,
            guesses,
            field.weights,
            costs_by_rank(rules.pattern_count, len(field)),
            counters(rules.pattern_count),
            field.win,
            hard_mode_base=len(rules.marks) if mode == "hard" else 0,
            width=self.width,
        )
        rows, probes = np.arange(len(field)), np.arange(len(guesses) - len(pool), len(guesses))
        own = np.ascontiguousarray(table[:, len(field) : len(field) + len(tried)])
        costs, lost = field.estimates_in(own, _least_by_rank(field)), np.zeros(len(tried), np.int64)
        left = _guesses_left(position)
        for at in range(len(tried)):
            if at < count or costs[at] < np.sort(costs[:at])[count - 1]:
                costs[at], lost[at] = play_out(playout, rows, probes, len(field) + at, left)
        return costs, lost


def _guesses_left(position: "ListedPosition") -> int:
    left = position.guesses_left
    return left if left is not None and left > 0 else _NO_LIMIT


def _by_rank(position: "ListedPosition") -> Integers:
    left = _guesses_left(position)
    costs: Integers = costs_by_rank(position.field.rules.pattern_count, position.count)[
        left if 0 < left < FAR else 0
    ]
    return costs


def _least_by_rank(field: Field) -> Integers:
    """No play does better: one guess for a bucket's likeliest answer, and two for any that it does not win."""
    costs = np.full(len(field), GUESS if field.rules.has_twins else 2 * GUESS, np.int64)
    costs[0] = GUESS
    return costs


def _perfect_guess(position: "ListedPosition") -> int | None:
    """A candidate that is as likely to win as any, and tells all others apart. No need to look further."""
    field = position.field
    if len(field) > _RARELY_TIED:
        return None
    table, by_rank = field.rules.table(field.answers, field.answers), _by_rank(position)
    estimates = field.estimates_in(table, by_rank)
    least = (field.weights @ (table != field.win)).min() * by_rank[0]
    return int(position.by_chance[estimates.argmin()]) if estimates.min() == least else None


def _worth_playing_out(field: Field) -> Field | None:
    count = max(field.holding(_CHANCE_PLAYED_OUT), _FEW)
    return None if count > _MOST_PLAYED_OUT else field.likeliest(count) if count < len(field) else field


EXPECTED = FewestGuesses(tries=12, width=3, pool_cells=100_000)
STRATEGIES: dict[str, Strategy] = {
    "expected": EXPECTED,
    "lookahead": FewestGuesses(tries=30, width=5, pool_cells=200_000),
    "entropy": Greedy(lambda ratings: [-ratings.bits, -ratings.win_chance]),
    "minimax": Greedy(lambda ratings: [ratings.worst_bucket, -ratings.win_chance]),
}
