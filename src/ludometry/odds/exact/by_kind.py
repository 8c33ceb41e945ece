"""Fixed draws whose order does not matter: choose how many of each kind every hand gets, kind by kind.

A statistic is put into the question as soon as no later kind can change it. What is left of the question is
part of the state, so hands that differ only in what is already decided are counted together.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from math import comb
from typing import Any, NamedTuple, TypeAlias

from ludometry.odds.exact.budget import Budget, cost_of_arithmetic
from ludometry.odds.exact.measures import trackers_for
from ludometry.odds.exact.tally import Ending, State, Tally, with_mulligans
from ludometry.odds.expressions import Expression, readings, substitute
from ludometry.odds.problem import Pile, Problem, Stack, division_by_zero, size_of

Counts: TypeAlias = tuple[int, ...]
"""A number for each hand."""


class Source(NamedTuple):
    """A pile with its place in the deck, or a die or bag, which has none."""

    pile: Pile
    place: int | None


class Hand(NamedTuple):
    """Cards from one source that the same statistics see."""

    source: Source
    seen_by: frozenset[int]


class Knowledge(NamedTuple):
    """What is left of the question, and the state of each statistic that it still reads."""

    expressions: tuple[Expression, ...]
    states: tuple[State, ...]


def applies(problem: Problem) -> bool:
    has_drawn = False
    for index, step in enumerate(problem.steps):
        rolls_what_is_left = step.replaces and step.die is None and has_drawn
        if step.until != 0 or step.most is None or rolls_what_is_left or (step.tries > 1 and index):
            return False
        has_drawn |= not step.replaces
    drawn = sum(step.most or 0 for step in problem.steps if not step.replaces)
    return drawn <= problem.deck_size and all(each.measure != "streak" for each in problem.statistics)


def solve(problem: Problem, budget: Budget) -> Tally:
    first = problem.steps[0]
    tally = _Dealer(problem, budget).deal((first.keep if first.tries > 1 else 1, *problem.results))
    if any(values[0] is None for values in tally.weights):
        raise division_by_zero()
    kept, rejected = tally.where(lambda values: values[0]), tally.where(lambda values: not values[0])
    return with_mulligans(kept, rejected, first.tries).mapped(lambda values: Ending(values[1:]))


def _portions(problem: Problem) -> Iterator[tuple[int, Source, int]]:
    """How many cards each step takes from each source, in order."""
    left = [size_of(pile) for pile in problem.piles]
    for index, step in enumerate(problem.steps):
        wanted = step.most or 0
        if step.replaces:
            yield index, Source(step.die or problem.piles[0], None), wanted
            continue
        for place, pile in enumerate(problem.piles):
            taken = min(wanted, left[place])
            wanted, left[place] = wanted - taken, left[place] - taken
            yield index, Source(pile, place), taken


def _hands(problem: Problem) -> dict[Hand, int]:
    """The size of each hand. Cards that no statistic sees might as well stay in the deck."""
    portions = [portion for portion in _portions(problem) if portion[2]]
    sizes: Counter[Hand] = Counter()
    for at, (step, source, size) in enumerate(portions):
        seeing = {index: each for index, each in enumerate(problem.statistics) if each.sees(step)}
        of_all = frozenset(index for index, each in seeing.items() if each.measure != "last")
        ending = {i for i, each in seeing.items() if not any(each.sees(p[0]) for p in portions[at + 1 :])}
        sizes[Hand(source, of_all)] += size - 1
        sizes[Hand(source, of_all | ending)] += 1
    return {hand: size for hand, size in sizes.items() if size and hand.seen_by}


class _Dealer:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.statistics, self.budget = problem.statistics, budget
        self.trackers = trackers_for(problem)
        hands = _hands(problem)
        self.sizes = tuple(hands.values())
        self.sources = list(dict.fromkeys(hand.source for hand in hands))
        self.hands_from = [[at for at, hand in enumerate(hands) if hand.source == s] for s in self.sources]
        self.hands_seen_by = [
            [at for at, hand in enumerate(hands) if index in hand.seen_by]
            for index in range(len(self.trackers))
        ]

    def ordered_stacks(self) -> list[tuple[int, Stack]]:
        """Each stack with its source, in an order that lets statistics forget and finish early."""
        settling = [tracker.statistic for tracker in self.trackers if tracker.settles]
        leader = max(settling, key=lambda each: len(set(each.values)), default=None)
        across_sources = leader is not None and leader.step is None

        def key(item: tuple[int, Stack]) -> tuple[Any, ...]:
            source, stack = item
            value = leader.values[stack.kind] if leader else None
            rank = value[0] if isinstance(value, tuple) else value or 0
            lead = (value is None, rank if leader and leader.measure == "bottom" else -rank)
            idle = [not statistic.values[stack.kind] for statistic in self.statistics]
            return (lead, source, idle) if across_sources else (source, lead, idle)

        return sorted(
            ((at, stack) for at, source in enumerate(self.sources) for stack in source.pile), key=key
        )

    def changes(self, source: int, kind: int) -> dict[int, Any]:
        """The value that such a card brings to each statistic that it can change."""
        return {
            index: value
            for index, statistic in enumerate(self.statistics)
            if (value := statistic.values[kind]) is not None
            and (value or statistic.measure not in ("total", "last"))
            and not set(self.hands_from[source]).isdisjoint(self.hands_seen_by[index])
        }

    def deal(self, expressions: tuple[Expression, ...]) -> Tally:
        stacks = self.ordered_stacks()
        changes = [self.changes(source, stack.kind) for source, stack in stacks]
        to_come = [
            Counter(each[index] for each in changes if index in each) for index in range(len(self.trackers))
        ]
        cards_left = [size_of(source.pile) for source in self.sources]
        start = Knowledge(expressions, tuple(tracker.start for tracker in self.trackers))
        start = self.finish(start, tuple(index for index, values in enumerate(to_come) if not values))
        level = {self.sizes: {start: 1}}
        for (source, stack), changed in zip(stacks, changes, strict=True):
            cards_left[source] -= stack.copies
            for index, value in changed.items():
                to_come[index][value] -= 1
                if not to_come[index][value]:
                    del to_come[index][value]
            level = self.advance(level, source, stack.copies, cards_left[source], changed, to_come)
        (endings,) = level.values()
        return Tally(endings, sum(endings.values())).mapped(lambda knowledge: knowledge.expressions)

    def advance(
        self,
        level: dict[Counts, dict[Knowledge, int]],
        source: int,
        copies: int,
        cards_left: int,
        changed: dict[int, Any],
        to_come: list[Counter[Any]],
    ) -> dict[Counts, dict[Knowledge, int]]:
        """Share out one stack. States are grouped by how many cards each hand still needs."""
        finished = tuple(index for index in changed if not to_come[index])
        finish = cache(self.finish)

        @cache
        def moved(index: int, state: State, added: int, room: int) -> State:
            tracker = self.trackers[index]
            if added:
                state = tracker.add(state, changed[index], added)
            self.budget.spend(3 * tracker.settles)
            return tracker.settle(state, to_come[index].keys(), room)

        following: dict[Counts, dict[Knowledge, int]] = defaultdict(lambda: defaultdict(int))
        for needs, group in level.items():
            cost = 1 + len(changed) / 2 + cost_of_arithmetic(next(iter(group.values())).bit_length())
            for after, ways in self.shares(needs, source, copies, cards_left):
                target = following[after]
                self.budget.spend(4 + len(group) * cost, len(target))
                moves = [(index, *self.added_and_room(index, needs, after)) for index in changed]
                for knowledge, weight in group.items():
                    states = list(knowledge.states)
                    for index, added, room in moves:
                        if states[index] is not None:
                            states[index] = moved(index, states[index], added, room)
                    known = Knowledge(knowledge.expressions, tuple(states))
                    target[finish(known, finished) if finished else known] += weight * ways
            self.budget.spend(len(following) / 20, sum(map(len, following.values())))
        return following

    def added_and_room(self, index: int, needs: Counts, after: Counts) -> tuple[int, int]:
        room = sum(after[hand] for hand in self.hands_seen_by[index])
        added = sum(needs[hand] for hand in self.hands_seen_by[index]) - room
        return added, room if self.trackers[index].settles else 0

    def shares(self, needs: Counts, source: int, copies: int, cards_left: int) -> list[tuple[Counts, int]]:
        """Each way to give the hands cards from a stack such that the rest of the source can fill them."""
        hands, replaces = self.hands_from[source], self.sources[source].place is None
        spare = sum(needs) if replaces and cards_left else cards_left
        options = [(needs, 1, copies, spare)]
        for hand in hands:
            need = needs[hand]
            grown: list[tuple[Counts, int, int, int]] = []
            for after, ways, unused, spare in options:
                for taken in range(max(need - spare, 0), (need if replaces else min(need, unused)) + 1):
                    more = comb(need, taken) * copies**taken if replaces else comb(unused, taken)
                    self.budget.spend(1 + more.bit_length() / 100, len(grown))
                    rest = (*after[:hand], need - taken, *after[hand + 1 :])
                    grown.append((rest, ways * more, unused - taken, spare - need + taken))
            options = grown
        return [(after, ways) for after, ways, _, _ in options]

    def finish(self, knowledge: Knowledge, finished: tuple[int, ...]) -> Knowledge:
        """Put the values of statistics that are final into the question."""
        states = knowledge.states
        values = {i: self.trackers[i].read(states[i]) for i in finished if states[i] is not None}
        if not values:
            return knowledge
        expressions = tuple(substitute(expression, values) for expression in knowledge.expressions)
        read = readings(expressions)
        self.budget.spend(8 + 3 * len(read))
        return Knowledge(expressions, tuple(state if i in read else None for i, state in enumerate(states)))
