"""A question and its deck with every name resolved: what the exact engine and the simulator both start from.

Cards are reduced to numbered kinds, and text to numbered labels.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from ludometry.core.distribution import Number, Outcome
from ludometry.core.errors import InputError
from ludometry.odds import limits
from ludometry.odds.deck import Value
from ludometry.odds.expressions import Apply, Bounds, Expression, Reading, readings, substitute
from ludometry.odds.language.numbers import whole_if_possible

Measure: TypeAlias = Literal["total", "last", "streak", "same", "kinds", "top", "bottom", "nth", "poker"]

POKER_HANDS = (
    *("high_card", "pair", "two_pair", "trips", "straight"),
    *("flush", "full_house", "quads", "straight_flush"),
)
ACE = 14


class Stack(NamedTuple):
    kind: int
    copies: int


Pile: TypeAlias = tuple[Stack, ...]
"""Cards that are shuffled together, or the faces of a die."""


def size_of(pile: Pile) -> int:
    return sum(stack.copies for stack in pile)


class Statistic(NamedTuple):
    """One number that is kept about the cards of a step, or of all steps if `step` is None.

    `values` has what each kind of card brings to it: a number, a (rank, suit) for poker, or None for a card
    that is left out.
    """

    measure: Measure
    step: int | None
    values: tuple[Any, ...]
    k: int = 0

    def sees(self, step: int) -> bool:
        return self.step in (None, step)


class Step(NamedTuple):
    """Takes `most` cards, or fewer once `until` holds; a mulligan does so up to `tries` times."""

    replaces: bool
    die: Pile | None
    most: int | None
    until: Expression = 0
    keep: Expression = 1
    tries: int = 1


class Shown(NamedTuple):
    """One result. Its value is an index into `labels`, if it has those."""

    text: str
    expression: Expression
    labels: tuple[Value, ...] | None


def division_by_zero() -> InputError:
    return InputError("the question divides by zero in some games; rule them out with 'given' or max(x, 1)")


@dataclass(frozen=True)
class Problem:
    piles: tuple[Pile, ...]
    steps: tuple[Step, ...]
    statistics: tuple[Statistic, ...]
    given: Expression
    shown: tuple[Shown, ...]

    @cached_property
    def deck_size(self) -> int:
        return sum(map(size_of, self.piles))

    @property
    def results(self) -> tuple[Expression, ...]:
        """What is read when all steps are done: the `given`, then what is shown."""
        return self.given, *(shown.expression for shown in self.shown)

    @property
    def expressions(self) -> tuple[Expression, ...]:
        return *(condition for step in self.steps for condition in (step.until, step.keep)), *self.results

    def outcome(self, values: Sequence[Number]) -> Outcome:
        """The outcome that users see for these values of what is shown."""
        parts = [
            whole_if_possible(value) if shown.labels is None else shown.labels[int(value)]
            for shown, value in zip(self.shown, values, strict=True)
        ]
        return parts[0] if len(parts) == 1 else tuple(parts)

    def most_cards(self, step: Step) -> int:
        if step.replaces:
            return limits.OPEN_ROLLS.most if step.most is None else step.most
        return self.deck_size if step.most is None else min(step.most, self.deck_size)

    @cached_property
    def ranges(self) -> tuple[Bounds, ...]:
        """For each statistic, a range that holds all its values."""
        return tuple(map(self._range, self.statistics))

    def _range(self, statistic: Statistic) -> Bounds:
        if statistic.measure == "poker":
            return 0, len(POKER_HANDS) - 1
        cards = sum(self.most_cards(step) for index, step in enumerate(self.steps) if statistic.sees(index))
        if statistic.measure in ("streak", "same", "kinds"):
            return 0, cards
        values = [0, *(value for value in statistic.values if value is not None)]
        summed = {"total": cards, "top": statistic.k, "bottom": statistic.k}.get(statistic.measure, 1)
        return min(values) * summed, max(values) * summed

    def parts(self) -> Iterator[Expression]:
        """Every expression, and every part of one."""
        waiting = list(self.expressions)
        while waiting:
            yield (part := waiting.pop())
            if isinstance(part, Apply):
                waiting += part.operands

    @cached_property
    def is_whole(self) -> bool:
        """Whether no card and no expression has a fraction in it."""
        values = (value for statistic in self.statistics for value in statistic.values)
        return all(isinstance(x, int | tuple | None) for x in (*values, *self.parts()))

    def with_expressions(self, expressions: Sequence[Expression]) -> "Problem":
        """The same problem with others in place of its `expressions`."""
        new = iter(expressions)
        return replace(
            self,
            steps=tuple(step._replace(until=next(new), keep=next(new)) for step in self.steps),
            given=next(new),
            shown=tuple(shown._replace(expression=next(new)) for shown in self.shown),
        )

    def merged(self) -> "Problem":
        """The same problem without unread statistics, and with one kind for cards that look alike to it."""
        read = sorted(readings(self.expressions))
        statistics = [self.statistics[index] for index in read]
        kinds: dict[tuple[Any, ...], int] = {}

        def merge(pile: Pile) -> Pile:
            copies: Counter[int] = Counter()
            for stack in filter(lambda stack: stack.copies, pile):
                values = tuple(statistic.values[stack.kind] for statistic in statistics)
                copies[kinds.setdefault(values, len(kinds))] += stack.copies
            return tuple(Stack(*item) for item in copies.items())

        renumbered = {old: Reading(new) for new, old in enumerate(read)}
        problem = self.with_expressions([substitute(part, renumbered) for part in self.expressions])
        return replace(
            problem,
            piles=tuple(filter(None, map(merge, self.piles))),
            steps=tuple(step._replace(die=step.die and merge(step.die)) for step in problem.steps),
            statistics=tuple(
                statistic._replace(values=tuple(values[index] for values in kinds))
                for index, statistic in enumerate(statistics)
            ),
        )
