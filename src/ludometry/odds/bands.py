"""Groups outcomes that are too many to show one by one."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from ludometry.core.distribution import Number, outcome_text
from ludometry.odds.answer import Odds

_THIN_TAIL = Fraction(1, 10_000)


class Band(NamedTuple):
    """The outcomes from `low` to `high`, both included."""

    low: Number
    high: Number

    def __str__(self) -> str:
        return "..".join(dict.fromkeys(map(outcome_text, self)))


def body(answers: Sequence[Odds]) -> Band:
    """The range outside which each of these numeric answers has only a thin tail."""
    return Band(
        min(odds.quantile(_THIN_TAIL) for odds in answers),
        max(odds.quantile(1 - _THIN_TAIL) for odds in answers),
    )


def bands(answers: Sequence[Odds], most: int) -> list[Band]:
    """About `most` bands at most: each outcome if there is room, or else the two tails and round widths."""
    outcomes = sorted({outcome for odds in answers for outcome in odds})
    if len(outcomes) <= most:
        return [Band(outcome, outcome) for outcome in outcomes]
    low, high = body(answers)
    width: Number | None = None
    if sum(low <= outcome <= high for outcome in outcomes) > most:
        finest = 0 if all(isinstance(outcome, int) for outcome in outcomes) else -15
        widths = (step * Fraction(10) ** power for power in count(finest) for step in (1, 2, 5))
        width = next(width for width in widths if width * most >= high - low)
    groups: dict[Number | str, list[Number]] = {}
    for outcome in outcomes:
        place, first, last = (x // width if width else x for x in (outcome, low, high))
        groups.setdefault("below" if place < first else "above" if place > last else place, []).append(
            outcome
        )
    return [Band(group[0], group[-1]) for group in groups.values()]


def banded(odds: Odds, among: Sequence[Band]) -> Odds:
    """The odds of each band, by its index."""
    highs = [band.high for band in among]
    weights: Counter[int] = Counter()
    for outcome, weight in odds._weights.items():
        weights[bisect_left(highs, outcome)] += weight
    return Odds(weights, odds._total, 0, odds.method, odds.names)
