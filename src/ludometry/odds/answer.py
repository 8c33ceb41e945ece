"""What a question is answered with."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from ludometry.core.distribution import Distribution, Number, Outcome, outcome_text
from ludometry.core.fit import Check, interval
from ludometry.core.results import Result, Table
from ludometry.core.text import fraction_text
from ludometry.odds.problem import Problem

_Method = Literal["exact", "simulation"]


class Odds(Distribution):
    """A distribution that says how it was obtained.

    `names` are the results as the question spells them, and `ran_out` is the chance that the deck was empty
    when a step wanted another card. A simulation's chances are shares of its `games`.
    """

    def __init__(
        self,
        weights: Mapping[Outcome, int],
        total: int,
        ran_out: int,
        method: _Method,
        names: tuple[str, ...],
    ) -> None:
        super().__init__(weights, total)
        self.method, self.names = method, names
        self.ran_out = Fraction(ran_out, total)
        self.games = total if method == "simulation" else None

    @classmethod
    def of(
        cls,
        problem: Problem,
        weights: Mapping[tuple[Number, ...], int],
        total: int,
        ran_out: int,
        method: _Method,
    ) -> "Odds":
        outcomes = {problem.outcome(values): weights[values] for values in sorted(weights)}
        return cls(outcomes, total, ran_out, method, tuple(shown.text for shown in problem.shown))

    def interval(self, outcome: Outcome) -> tuple[float, float]:
        """The 95% interval of a simulated chance. That of an exact one is a point."""
        chance = self.get(outcome, Fraction(0))
        return (
            interval(int(chance * self.games), self.games) if self.games else (float(chance), float(chance))
        )


@dataclass(frozen=True)
class Answer(Result):
    """The odds, with their check if one was made."""

    odds: Odds
    check: Check | None = None

    def to_json(self) -> Mapping[str, Any]:
        odds = self.odds
        number = float if odds.games else fraction_text
        form: dict[str, Any] = {"method": odds.method}
        form["pmf"] = {outcome_text(outcome): number(chance) for outcome, chance in odds.items()}
        if odds.is_numeric:
            form |= {"mean": number(odds.mean), "variance": number(odds.variance)}
        if odds.games:
            form |= {
                "games": odds.games,
                "intervals": {outcome_text(x): list(odds.interval(x)) for x in odds},
            }
        rests = {"ran_out": odds.ran_out, "unresolved": odds.unresolved}
        form |= {key: number(chance) for key, chance in rests.items() if chance}
        return form | ({"check": self.check.to_json()} if self.check else {})

    def table(self) -> Table:
        odds = self.odds
        certainty = ("low", "high") if odds.games else ("fraction",)
        cumulative = ("at_most", "at_least") if odds.is_numeric else ()
        rows = [
            (
                *map(outcome_text, outcome if len(odds.names) > 1 else [outcome]),
                float(odds[outcome]),
                *(odds.interval(outcome) if odds.games else [fraction_text(odds[outcome])]),
                *(map(float, tails) if cumulative else ()),
            )
            for outcome, *tails in odds._cumulative()
        ]
        return Table((*odds.names, "probability", *certainty, *cumulative), rows)
