"""The least that must be remembered of the cards so far to know a statistic at the end."""

from collections.abc import Set
from math import inf
from typing import Any

from ludometry.core.distribution import Number
from ludometry.odds.exact.simplify import Ceiling
from ludometry.odds.exact.tally import State
from ludometry.odds.problem import Statistic


class Tracker:
    start: State = 0
    settles = False

    def __init__(self, statistic: Statistic, ceiling: Ceiling) -> None:
        self.statistic, self.ceiling = statistic, ceiling

    def add(self, state: State, value: Any, copies: int) -> State:
        """The state after one or more cards of one value."""
        raise NotImplementedError

    def settle(self, state: State, to_come: Set[Any], room: int) -> State:
        """A shorter state, given that at most `room` more cards come, and only with these values."""
        return state

    def read(self, state: State) -> Number:
        value: Number = state
        return value


class Total(Tracker):
    def __init__(self, statistic: Statistic, ceiling: Ceiling) -> None:
        super().__init__(statistic, ceiling if min(statistic.values, default=0) >= 0 else inf)

    def add(self, state: State, value: Any, copies: int) -> State:
        return min(state + value * copies, self.ceiling)


class Last(Tracker):
    def add(self, state: State, value: Any, copies: int) -> State:
        return min(value, self.ceiling)


class Streak(Tracker):
    """Remembers the longest run and the current one."""

    start = (0, 0)

    def add(self, state: State, value: Any, copies: int) -> State:
        run = state[1] + copies if value else 0
        longest = max(state[0], run)
        return (longest, run) if longest < self.ceiling else (self.ceiling, 0)

    def read(self, state: State) -> Number:
        return super().read(state[0])


class Repeats(Tracker):
    """`same` and `kinds`. Remembers the statistic, and the count of each value that may come again."""

    start = (0, ())
    settles = True

    def grown(self, statistic: Any, before: int, copies: int) -> tuple[Any, int]:
        """The statistic, and the count to remember for a value that was seen `before` times."""
        if self.statistic.measure == "kinds":
            return min(statistic + (not before), self.ceiling), 1
        count = before + copies
        return min(max(statistic, count), self.ceiling), count if count < self.ceiling else before

    def add(self, state: State, value: Any, copies: int) -> State:
        if value is None:
            return state
        counts = dict(state[1])
        statistic, counts[value] = self.grown(state[0], counts.get(value, 0), copies)
        return statistic, () if statistic == self.ceiling else tuple(sorted(counts.items()))

    def settle(self, state: State, to_come: Set[Any], room: int) -> State:
        return state[0], tuple(item for item in state[1] if room and item[0] in to_come)

    def read(self, state: State) -> Number:
        return super().read(state[0])


class Ranked(Tracker):
    """`top`, `bottom` and `nth`. Remembers the places left, the result so far and the contenders."""

    settles = True

    def __init__(self, statistic: Statistic, ceiling: Ceiling) -> None:
        super().__init__(statistic, ceiling)
        self.start = (statistic.k, 0, ())
        self.sign = -1 if statistic.measure == "bottom" else 1

    def add(self, state: State, value: Any, copies: int) -> State:
        places, result, running = state
        if value is None or not places:
            return state
        running = sorted(running + (self.sign * value,) * min(copies, places), reverse=True)
        return places, result, tuple(running[:places])

    def settle(self, state: State, to_come: Set[Any], room: int) -> State:
        places, result, running = state
        if not running:
            return state
        rival = max((self.sign * value for value in to_come if room), default=-inf)
        safe = [value for value in running if value >= rival]
        if self.statistic.measure != "nth":
            result += sum(safe)
        elif len(safe) == places:
            result = safe[-1]
        return places - len(safe), result, running[len(safe) :]

    def read(self, state: State) -> Number:
        return self.sign * super().read(self.settle(state, frozenset(), 0)[1])
