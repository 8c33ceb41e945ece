"""Any question at all: follow the deal card by card, joining deals that have the same future."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from ludometry.core.errors import InputError
from ludometry.odds.exact.budget import Budget, cost_of_arithmetic
from ludometry.odds.exact.groups import Group, Grouping, Groups, frozen, with_one_changed
from ludometry.odds.exact.measures import trackers_for
from ludometry.odds.exact.tally import Ending, State, Tally, added, with_mulligans
from ludometry.odds.exact.trackers import Repeats
from ludometry.odds.expressions import Expression, is_open, readings, substitute
from ludometry.odds.problem import Problem, division_by_zero, size_of

States: TypeAlias = tuple[State, ...]


class Deal(NamedTuple):
    """A game between steps, or at the end of a try."""

    groups: Groups
    states: States
    drawn: int
    ran_out: bool


def solve(problem: Problem, budget: Budget, tolerance: Fraction) -> Tally:
    """An open roll is followed until less than `tolerance` is left."""
    game = _Game(problem, budget)
    starts = tuple(0 if i in game.grouping.statistics else each.start for i, each in enumerate(game.trackers))
    tally = Tally({Deal(game.grouping.start, starts, 0, False): 1}, 1)
    for index in range(len(problem.steps)):
        tally = _Step(game, index, tolerance / len(problem.steps)).play(tally)
    return tally.mapped(
        lambda deal: Ending(
            tuple(game.evaluate(result, deal.states) for result in problem.results), deal.ran_out
        )
    )


class _Game:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.budget = problem, budget
        self.trackers = trackers_for(problem)
        self.sources = [*problem.piles, *dict.fromkeys(step.die for step in problem.steps if step.die)]
        self.grouping = Grouping(problem, self.sources)
        self._readings = cache(lambda expression: sorted(readings([expression])))
        self._value = cache(self._work_out)

    def evaluate(self, expression: Expression, states: States) -> Expression:
        if not is_open(expression):
            return expression
        return self._value(expression, tuple([states[index] for index in self._readings(expression)]))

    def _work_out(self, expression: Expression, states: States) -> Expression:
        self.budget.spend(5 + 3 * len(states))
        values = {}
        for index, state in zip(self._readings(expression), states, strict=True):
            values[index] = state if index in self.grouping.statistics else self.trackers[index].read(state)
            self.budget.spend(60 * (self.problem.statistics[index].measure == "poker"))
        return substitute(expression, values)

    def holds(self, condition: Expression, states: States) -> bool:
        if (value := self.evaluate(condition, states)) is None:
            raise division_by_zero()
        return bool(value)


class _Step:
    def __init__(self, game: _Game, index: int, tolerance: Fraction) -> None:
        self.game, self.index = game, index
        problem = game.problem
        self.step = problem.steps[index]
        self.tolerance = tolerance / self.step.tries
        self.watching = [i for i, statistic in enumerate(problem.statistics) if statistic.sees(index)]
        later = problem.steps[index + 1 :]
        self.read_later = readings([*problem.results, *(part for s in later for part in (s.until, s.keep))])
        self.deck_is_used_later = any(step.die is None for step in later)
        self.is_last = not later

    def play(self, tally: Tally) -> Tally:
        """Deals with as many cards left go together, but the odds of a mulligan are each deal's own."""
        batches: dict[Any, dict[Deal, int]] = defaultdict(dict)
        for deal, weight in tally.weights.items():
            batches[deal if self.step.tries > 1 else (deal.drawn, deal.ran_out)][deal] = weight
        ends = []
        for batch in batches.values():
            ends.append(
                self.all_tries(Tally(batch, sum(batch.values()))).times(
                    Tally(batch, tally.denominator).chance
                )
            )
            self.game.budget.spend(30 + len(ends[-1].weights) * (1 + ends[-1].denominator.bit_length() / 500))
        return added(ends)

    def all_tries(self, start: Tally) -> Tally:
        ends = added(self.one_try(start))
        if self.step.tries > 1:
            kept = ends.where(lambda deal: self.game.holds(self.step.keep, deal.states))
            ends = with_mulligans(kept, ends.where(lambda deal: deal not in kept.weights), self.step.tries)
        return ends.mapped(self.forgetting)

    def one_try(self, start: Tally) -> Iterator[Tally]:
        """The deals that end after each card."""
        _, _, drawn, ran_out = next(iter(start.weights))
        going = {(deal.groups, deal.states): weight for deal, weight in start.weights.items()}
        denominator = start.denominator

        def ended(weights: dict[tuple[Groups, States], int], ran_out: bool) -> Tally:
            return Tally({Deal(*key, drawn, ran_out): weight for key, weight in weights.items()}, denominator)

        for taken in count():
            source, size = self.source(drawn)
            if taken == self.step.most or not size or not going:
                yield ended(going, ran_out or taken != self.step.most)
                return
            before = going
            going, stopped = self.take_card(going, source, cost_of_arithmetic(denominator.bit_length()))
            denominator *= size
            drawn += not self.step.replaces
            self.game.budget.spend(10 + len(stopped) * (1 + (denominator.bit_length() / 2000) ** 2))
            yield ended(stopped, ran_out)
            if self.step.replaces and self.step.most is None:
                if going and not stopped and going.keys() == before.keys():
                    raise InputError("this roll may never end: its 'until' can no longer come true")
                if sum(going.values()) * self.tolerance.denominator < denominator * self.tolerance.numerator:
                    return

    def source(self, drawn: int) -> tuple[int, int]:
        """Where the next card comes from, and how many cards are there."""
        if self.step.die:
            return self.game.sources.index(self.step.die, len(self.game.problem.piles)), size_of(
                self.step.die
            )
        for place, pile in enumerate(self.game.problem.piles):
            if (drawn := drawn - size_of(pile)) < 0:
                return place, -drawn
        return 0, 0

    def take_card(
        self, going: dict[tuple[Groups, States], int], source: int, arithmetic: float
    ) -> tuple[dict[tuple[Groups, States], int], dict[tuple[Groups, States], int]]:
        """The deals that go on after one more card, and those that stop."""
        following: tuple[dict[Any, int], dict[Any, int]] = (defaultdict(int), defaultdict(int))
        seeing, choices = cache(self.seeing), cache(self.choices)
        for (groups, states), weight in going.items():
            options = choices(groups, source)
            self.game.budget.spend(len(options) * (1 + arithmetic + len(groups) / 10), len(following[0]))
            for kind, seen, ways, after in options:
                new_states, stops = seeing(states, kind, seen)
                following[stops][() if stops and self.is_last else after, new_states] += weight * ways
        return following

    def choices(self, groups: Groups, source: int) -> list[tuple[int, tuple[int, ...], int, Groups]]:
        """Each card that can come: its kind, how often its value was seen, its copies, the new groups."""
        options = []
        for group, values in groups:
            for at, slot in enumerate(self.game.grouping.layouts[group.layout]):
                if slot.source == source and (copies := group.left[at]):
                    left = (
                        group.left
                        if self.step.replaces
                        else (*group.left[:at], copies - 1, *group.left[at + 1 :])
                    )
                    after = with_one_changed(
                        groups, group, Group(group.layout, left, self.counted(group, slot.kind))
                    )
                    options.append((slot.kind, group.seen, copies * values, after))
        self.game.budget.spend(len(options) * (3 + len(groups) / 4 + len(groups[0][0].left) / 30))
        return options

    def counted(self, group: Group, kind: int) -> tuple[int, ...]:
        return tuple(
            self.repeats(index).grown(0, seen, 1)[1] if self.is_counted(index, kind) else seen
            for index, seen in zip(self.game.grouping.statistics, group.seen, strict=True)
        )

    def is_counted(self, index: int, kind: int) -> bool:
        return index in self.watching and self.game.problem.statistics[index].values[kind] is not None

    def repeats(self, index: int) -> Repeats:
        tracker = self.game.trackers[index]
        assert isinstance(tracker, Repeats)
        return tracker

    def seeing(self, states: States, kind: int, seen: tuple[int, ...]) -> tuple[States, bool]:
        """The statistics after a card, and whether it ends the step."""
        game, changed = self.game, list(states)
        grouped = game.grouping.statistics
        for index in self.watching:
            if index not in grouped:
                tracker = game.trackers[index]
                changed[index] = tracker.add(states[index], tracker.statistic.values[kind], 1)
                game.budget.spend(
                    1 + tracker.settles * (1 + len(changed[index][-1]) / 5 if tracker.settles else 0)
                )
            elif self.is_counted(index, kind):
                changed[index] = self.repeats(index).grown(states[index], seen[grouped.index(index)], 1)[0]
        return tuple(changed), game.holds(self.step.until, tuple(changed))

    def forgetting(self, deal: Deal) -> Deal:
        """A deal without what no later step needs."""
        game, grouped = self.game, self.game.grouping.statistics
        game.budget.spend(4 + len(deal.states) + 2 * len(deal.groups))
        states = list(deal.states)
        for index, tracker in enumerate(game.trackers):
            is_over = tracker.statistic.step is not None and tracker.statistic.step <= self.index
            if is_over and index not in self.read_later:
                states[index] = None
            elif (is_over or self.is_last) and index not in grouped:
                states[index] = tracker.settle(states[index], frozenset(), 0)
        groups: Counter[Group] = Counter()
        goes_on = [game.problem.statistics[index].step is None for index in grouped]
        for group, values in () if self.is_last else deal.groups:
            slots = zip(game.grouping.layouts[group.layout], group.left, strict=True)
            kept_sources = 0 if self.deck_is_used_later else len(game.problem.piles)
            left = tuple(copies if slot.source >= kept_sources else 0 for slot, copies in slots)
            seen = tuple(seen * keep for seen, keep in zip(group.seen, goes_on, strict=True))
            groups[Group(group.layout, left, seen)] += values
        return Deal(frozen(groups), tuple(states), deal.drawn if self.deck_is_used_later else 0, deal.ran_out)
