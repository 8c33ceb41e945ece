"""The strongly connected components of a graph, and the places in them where play need never end."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property

from ludometry.rules.game import CHANCE, END
from ludometry.rules.graph.arrays import Graph
from ludometry.rules.routines import Bytes, Int32s, routine
from ludometry.rules.solvers.moves import Moves, run, zeros

_FINISHED = 2**31 - 1
_QUICK_PASSES = 4
_EARLY_NODES, _MANY_NODES = 256, 50_000


class Ordered(Moves):
    """Component c of `count` is `order[starts[c]:starts[c + 1]]`. Its nodes share a number in `groups`."""

    order: Int32s
    starts: Int32s
    groups: Int32s
    count: int
    has_loops: int


class _Search(Ordered):
    path: Int32s
    waiting: Int32s
    ordered: int


class _Survey(Ordered):
    found: Int32s
    stays: Bytes


@routine
def _search_from(search: _Search, root: int) -> None:
    """Tarjan's algorithm. A step of the path is a node, its next move, its number, and how many waited."""
    first, targets, lowest = search.first, search.targets, search.groups
    path, waiting, order = search.path, search.waiting, search.order
    path[0], path[1], path[2], path[3], lowest[root] = root, 0, 1, 0, 1
    step, numbered, unassigned = 0, 1, 0
    while step >= 0 and not search.halt:
        node, target = path[step], 0
        move, end, low = first[node] + path[step + 1], first[node + 1], lowest[node]
        while move < end:
            target = targets[move]
            if not lowest[target]:
                break
            if target == node:
                search.has_loops = 1
            if lowest[target] < low:
                low = lowest[target]
            move += 1
        lowest[node] = low
        if move < end:
            path[step + 1] = move - first[node]
            step, numbered = step + 4, numbered + 1
            path[step], path[step + 1], path[step + 2], path[step + 3] = target, 0, numbered, unassigned
            lowest[target] = numbered
            continue
        waiting[unassigned] = node
        unassigned += 1
        if low == path[step + 2]:
            ordered = search.ordered
            for at in range(path[step + 3], unassigned):
                order[ordered], lowest[waiting[at]] = waiting[at], _FINISHED - search.count
                ordered += 1
            unassigned, search.ordered = path[step + 3], ordered
            search.count += 1
            search.starts[search.count] = ordered
        step -= 4


@routine
def _peel(search: _Search) -> bool:
    """Kahn's algorithm, which fails at a loop of several nodes. Its order is kinder to the cache."""
    first, targets, order, unpeeled = search.first, search.targets, search.order, search.waiting
    for node in range(search.size):
        for move in range(first[node], first[node + 1]):
            if targets[move] == node:
                search.has_loops = 1
            else:
                unpeeled[targets[move]] += 1
    rank = free = search.size
    for node in range(search.size):
        if not unpeeled[node]:
            free -= 1
            order[free] = node
    while rank > free and not search.halt:
        rank -= 1
        for move in range(first[order[rank]], first[order[rank] + 1]):
            unpeeled[targets[move]] -= 1
            if not unpeeled[targets[move]]:
                free -= 1
                order[free] = targets[move]
    if rank:
        return False
    for node in range(search.size):
        search.starts[node + 1], search.groups[node] = node + 1, node
    search.count = search.size
    return True


@routine
def _has_early_loop(search: _Search) -> bool:
    """Whether some of the first nodes lie on a loop among themselves, so that peeling would be in vain."""
    count, is_left, has_dropped = min(search.size, _EARLY_NODES), search.path, True
    for node in range(count):
        is_left[node] = 1
    left = count
    while has_dropped:
        has_dropped = False
        for node in range(count - 1, -1, -1):
            leads_on = False
            for move in range(search.first[node], search.first[node + 1] if is_left[node] else 0):
                target = search.targets[move]
                leads_on = leads_on or (target != node and target < count and is_left[target] != 0)
            if is_left[node] and not leads_on:
                is_left[node], has_dropped, left = 0, True, left - 1
    return left > 0


@routine
def _search(search: _Search) -> None:
    if not (search.size > _MANY_NODES and _has_early_loop(search)) and _peel(search):
        return
    for root in range(search.size):
        if search.ordered == search.size or search.halt:
            return
        if not search.groups[root]:
            _search_from(search, root)


@routine(inline=True)
def _can_stay(survey: _Survey, node: int) -> bool:
    is_chance = survey.movers[node] == CHANCE
    for move in range(survey.first[node], survey.first[node + 1]):
        target = survey.targets[move]
        stays = survey.groups[target] == survey.groups[node] and survey.stays[target] != 0
        if stays != is_chance:
            return stays
    return is_chance


@routine
def _find_stalls(survey: _Survey) -> int:
    # Passes in the order of memory are much quicker, and mostly leave nothing to do.
    for _ in range(_QUICK_PASSES):
        left = 0
        for node in range(survey.size - 1, -1, -1):
            if survey.stays[node]:
                survey.stays[node] = _can_stay(survey, node)
                left += survey.stays[node]
        if not left:
            return 0
    found = 0
    for component in range(survey.count):
        start, end = survey.starts[component], survey.starts[component + 1]
        left, before, is_forwards = 0, 0, True
        for rank in range(start, end):
            left += survey.stays[survey.order[rank]]
        while left and left != before and not survey.halt:
            before = left
            for rank in range(start, end):
                node = survey.order[rank if is_forwards else start + end - 1 - rank]
                if survey.stays[node] and not _can_stay(survey, node):
                    survey.stays[node] = 0
                    left -= 1
            is_forwards = not is_forwards
        for rank in range(start, end if left else start):
            if survey.stays[survey.order[rank]]:
                survey.found[found] = survey.order[rank]
                found += 1
    return found


@routine
def _is_closed(survey: _Survey, component: int) -> bool:
    for rank in range(survey.starts[component], survey.starts[component + 1]):
        node = survey.order[rank]
        if survey.movers[node] == END:
            return False
        for move in range(survey.first[node], survey.first[node + 1]):
            if survey.groups[survey.targets[move]] != survey.groups[node]:
                return False
    return True


@routine
def _find_traps(survey: _Survey) -> int:
    found = 0
    for component in range(survey.count):
        if _is_closed(survey, component):
            survey.found[found] = component
            found += 1
    return found


class Ordering:
    """All nodes by component, each component after all that it leads to."""

    def __init__(self, graph: Graph) -> None:
        size = len(graph)
        self.graph = graph
        self.order, self.starts, self.groups = (zeros(Int32s, size + extra) for extra in (0, 1, 0))
        search = _Search.over(
            graph,
            order=self.order,
            starts=self.starts,
            groups=self.groups,
            path=zeros(Int32s, 4 * size),
            waiting=zeros(Int32s, size),
        )
        run(_search, search, "Ordering positions")
        self.count, self.has_loops = search.count, bool(search.has_loops) or search.count < size

    def of_alike(self, graph: Graph) -> "Ordering":
        """The same order for a graph with the same nodes, and the same moves or fewer."""
        alike = copy(self)
        alike.graph = graph
        return alike

    @property
    def fields(self) -> dict[str, object]:
        """Those of an `Ordered`."""
        return {name: getattr(self, name) for name in ("order", "starts", "groups", "count", "has_loops")}

    def component(self, number: int) -> Sequence[int]:
        nodes: Sequence[int] = self.order[self.starts[number] : self.starts[number + 1]]
        return nodes

    def _survey(self) -> tuple[_Survey, Sequence[int]]:
        found, stays = zeros(Int32s, len(self.graph)), bytearray([1]) * len(self.graph)
        return _Survey.over(self.graph, None, found=found, stays=stays, **self.fields), found

    @cached_property
    def stalls(self) -> Sequence[int]:
        """The nodes from which the players together can keep play in its component, whatever the dice do."""
        if not self.has_loops:
            return ()
        survey, found = self._survey()
        return found[: run(_find_stalls, survey)]

    @cached_property
    def traps(self) -> list[Sequence[int]]:
        """The loops that have no way out."""
        if not self.has_loops:
            return []
        survey, found = self._survey()
        return [self.component(number) for number in found[: run(_find_traps, survey)]]
