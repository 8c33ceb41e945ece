"""What is left in the deck, kept so that interchangeable cards give the same state.

`same(rank)` cares how often each rank was seen, but not which rank is which. So cards are grouped by that
column, and a state is a multiset of groups: 365 birthdays make a few states instead of 2**365.
"""

from collections import Counter, defaultdict
from typing import Any, NamedTuple, TypeAlias

from ludometry.odds.problem import Pile, Problem


class Slot(NamedTuple):
    """Cards of a group from one source. `kind` stands for all that differ only in the grouping column."""

    source: int
    kind: int


class Group(NamedTuple):
    """The cards that share a value. `seen` has a count for each statistic of the grouping column."""

    layout: int
    left: tuple[int, ...]
    seen: tuple[int, ...]


Groups: TypeAlias = tuple[tuple[Group, int], ...]
"""Sorted groups, each with the number of values that are in that state."""


class Grouping:
    def __init__(self, problem: Problem, sources: list[Pile]) -> None:
        repeats = {
            i: each.values for i, each in enumerate(problem.statistics) if each.measure in ("same", "kinds")
        }
        column = max(repeats.values(), key=lambda values: len(set(values)), default=None)
        self.statistics = [index for index, values in repeats.items() if values == column]
        others = [each.values for i, each in enumerate(problem.statistics) if i not in self.statistics]

        stand_ins: dict[tuple[Any, ...], int] = {}
        members: dict[Any, Counter[Slot]] = defaultdict(Counter)
        for source, pile in enumerate(sources):
            for kind, copies in pile:
                value = column[kind] if column else None
                looks = (value is None, *(values[kind] for values in others))
                members[value][Slot(source, stand_ins.setdefault(looks, kind))] += copies

        layouts: dict[tuple[Slot, ...], int] = {}
        groups: Counter[Group] = Counter()
        for counts in members.values():
            slots, left = zip(*sorted(counts.items()), strict=True)
            groups[Group(layouts.setdefault(slots, len(layouts)), left, (0,) * len(self.statistics))] += 1
        self.layouts = list(layouts)
        self.start = frozen(groups)


def frozen(groups: dict[Group, int]) -> Groups:
    return tuple(sorted(groups.items()))


def with_one_changed(groups: Groups, old: Group, new: Group) -> Groups:
    if new == old:
        return groups
    counts = dict(groups)
    counts[old] -= 1
    if not counts[old]:
        del counts[old]
    counts[new] = counts.get(new, 0) + 1
    return frozen(counts)
