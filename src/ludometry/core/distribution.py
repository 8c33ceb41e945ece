"""Exact probability distributions over finitely many outcomes."""

from collections.abc import Iterator, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from ludometry.core.errors import InputError
from ludometry.core.text import fraction_text

Number: TypeAlias = int | Fraction
Outcome: TypeAlias = Any
"""A number, a truth, a word such as "full_house", or a tuple of these."""


def outcome_text(outcome: Outcome) -> str:
    """An outcome as it is shown, and as a key in JSON: `12`, `1.5`, `true`, `3,flush`."""
    if isinstance(outcome, bool):
        return str(outcome).lower()
    if isinstance(outcome, tuple):
        return ",".join(map(outcome_text, outcome))
    if not isinstance(outcome, int | Fraction):
        return str(outcome)
    decimal = Context(prec=50).divide(Decimal(outcome.numerator), Decimal(outcome.denominator))
    return f"{decimal:f}" if decimal == outcome else fraction_text(outcome)


class Distribution(Mapping[Outcome, Fraction]):
    """A mapping from each possible outcome to its chance, made from whole-number weights in display order.

    `total` may exceed the sum of the weights, if some chance is left unresolved.
    """

    def __init__(self, weights: Mapping[Outcome, int], total: int | None = None) -> None:
        self._weights = {outcome: weight for outcome, weight in weights.items() if weight}
        self._resolved = sum(self._weights.values())
        self._total = self._resolved if total is None else total

    def __getitem__(self, outcome: Outcome) -> Fraction:
        return Fraction(self._weights[outcome], self._total)

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __repr__(self) -> str:
        entries = ", ".join(f"{outcome!r}: {fraction_text(chance)}" for outcome, chance in self.items())
        return f"{type(self).__name__}({{{entries}}})"

    @property
    def unresolved(self) -> Fraction:
        """The chance that belongs to no outcome, as of a roll that was not followed to its end."""
        return 1 - Fraction(self._resolved, self._total)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the outcomes are numbers, rather than truths, words or tuples."""
        return all(type(outcome) in (int, Fraction) for outcome in self)

    def _moment(self, power: int) -> Fraction:
        if not all(isinstance(outcome, int | Fraction) for outcome in self):
            raise InputError("these outcomes are not numbers, so they have no mean or variance")
        return Fraction(sum(x**power * weight for x, weight in self._weights.items()), self._resolved)

    @cached_property
    def mean(self) -> Fraction:
        return self._moment(1)

    @cached_property
    def variance(self) -> Fraction:
        return self._moment(2) - self.mean**2

    @property
    def standard_deviation(self) -> float:
        return float(self.variance) ** 0.5  # type: ignore[no-any-return]

    def quantile(self, share: Fraction | float) -> Outcome:
        """The first outcome at which the chance of at most that much reaches `share`."""
        if not 0 <= share <= 1:
            raise InputError(f"a quantile must lie between 0 and 1, not {share}")
        needed = Fraction(str(share)) * self._resolved  # Through `str`, so that 0.05 is 1/20.
        for outcome, weight in self._weights.items():
            needed -= weight
            if needed <= 0:
                return outcome
        raise InputError("an empty distribution has no quantiles")

    @property
    def median(self) -> Outcome:
        return self.quantile(0.5)

    def _cumulative(self) -> Iterator[tuple[Outcome, Fraction, Fraction]]:
        """Each outcome with the chances of at most and of at least that much."""
        below = 0
        for outcome, weight in self._weights.items():
            yield outcome, Fraction(below + weight, self._total), 1 - Fraction(below, self._total)
            below += weight
