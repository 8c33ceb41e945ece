"""Passes numerators over a common denominator through a graph: natively if it is large, else in Python."""

from collections.abc import Iterable, Iterator, Sequence
from operator import add, mul
from typing import Any, NamedTuple

from ludometry.core.budget import Budget, TooLargeError
from ludometry.rules.clock import tick
from ludometry.rules.game import CHANCE
from ludometry.rules.graph.arrays import Graph, Payoff
from ludometry.rules.routines import Int32s, Words, is_available
from ludometry.rules.solvers.denominators import MOST_WORDS_IF_VERY_LARGE, Common, denominator_of
from ludometry.rules.solvers.limbs import Pass, pass_backward, pass_forward
from ludometry.rules.solvers.moves import is_large, is_very_large, run, zeros
from ludometry.rules.solvers.ordering import Ordering
from ludometry.rules.solvers.valuation import BEST, TOO_LONG, largest

_NODES_BETWEEN_TICKS = 1_024
_MOST_PRODUCTS = 400_000_000
"""Of two words in a native pass, which is about a second."""
_SHARE_OF_THE_MEMORY = 1 / 4


class Numerators(NamedTuple):
    """One for each node, and the `marks` of a `Valuation` if they were found on the way."""

    numerators: Sequence[int]
    denominator: int
    marks: bytearray | None = None


class _LongNumbers(Sequence[int]):
    """Room for so many numbers of `width` words, as routines have them."""

    def __init__(self, count: int, width: int) -> None:
        self.words, self._count, self._size = zeros(Words, count * width), count, 8 * width
        self._bytes = memoryview(self.words).cast("B")

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, at: Any) -> Any:
        if at >= self._count:
            raise IndexError(at)
        return int.from_bytes(self._bytes[at * self._size : (at + 1) * self._size], "little", signed=True)

    def fill(self, numbers: Iterable[tuple[int, int]]) -> "_LongNumbers":
        for at, number in numbers:
            packed = number.to_bytes(self._size, "little", signed=True)
            self._bytes[at * self._size : (at + 1) * self._size] = packed
        return self


def cost_in_python(graph: Graph, bits: int) -> float:
    """Of one pass with numbers of this length, in units of about a microsecond."""
    return len(graph) * (1 + bits / 4_000) + len(graph.targets) * (0.15 + bits / 10_000)


def check_own_denominators(graph: Graph, common: Common | None, budget: Budget) -> None:
    """Raises `TooLargeError` if a denominator for each node is hopeless too, since it costs at least this."""
    least_bits = common.least_bits if common else 0
    if len(graph) + len(graph.targets) * (0.3 + least_bits / 10_000) > budget.left:
        raise TooLargeError(TOO_LONG)


def _native_width(graph: Graph, common: Common, bits: int, megabytes: int) -> int | None:
    """The words for so many bits and a sign, if a native pass can afford them."""
    width = bits // 64 + 1
    if common.words is None or not (is_large(graph) and is_available()):
        return None
    products = width * (len(graph.targets) + 2 * len(graph))
    is_quick = width <= MOST_WORDS_IF_VERY_LARGE or (products <= _MOST_PRODUCTS and not is_very_large(graph))
    return width if is_quick and 8 * width * len(graph) <= _SHARE_OF_THE_MEMORY * megabytes * 10**6 else None


def _native_pass(ordering: Ordering, common: Common, **fields: Any) -> Pass:
    rows = {"word_starts": common.word_starts, "words": common.words}
    return Pass.over(ordering.graph, True, **rows, **ordering.fields, **fields)


def _ticking(nodes: Sequence[int]) -> Iterator[int]:
    for batch in range(0, len(nodes), _NODES_BETWEEN_TICKS):
        tick()
        yield from nodes[batch : batch + _NODES_BETWEEN_TICKS]


def backward(
    ordering: Ordering, common: Common, payoff: Payoff, budget: Budget, megabytes: int
) -> Numerators | None:
    """The value of every node. None if that is too costly."""
    graph = ordering.graph
    denominator = common.denominator * denominator_of([*payoff.ends.values(), *(payoff.gains or ())])
    ends = ((end, x.numerator * (denominator // x.denominator)) for end, x in payoff.ends.items())
    gains = (gain.numerator * (denominator // gain.denominator) for gain in payoff.gains or ())
    # A sum is divided only once it is complete, and a roll repeats fewer times on average than its total.
    most_weight = max((total for _, total in common.rows.values()), default=1)
    most_terms = 1 + len(graph) * most_weight if payoff.gains else 1
    bits = (denominator * (int(largest(payoff)) + 1) * most_terms * most_weight).bit_length()
    if width := _native_width(graph, common, bits, megabytes):
        numbers, marks = _LongNumbers(len(graph), width).fill(ends), bytearray([BEST]) * len(graph.targets)
        by_label = _LongNumbers(len(payoff.gains or ()), width).fill(enumerate(gains))
        fields = {"numbers": numbers.words, "gains": by_label.words, "has_gains": len(by_label)}
        run(
            pass_backward,
            _native_pass(ordering, common, width=width, marks=marks, spare=zeros(Words, width), **fields),
        )
        return Numerators(numbers, denominator, marks)
    if (cost := cost_in_python(graph, denominator.bit_length())) > budget.left:
        return None
    budget.spend(cost)
    return Numerators(_backward_in_python(ordering, common, ends, list(gains)), denominator)


def _backward_in_python(
    ordering: Ordering, common: Common, ends: Iterable[tuple[int, int]], gains: Sequence[int]
) -> list[int]:
    graph, values = ordering.graph, [0] * len(ordering.graph)
    movers, first, targets, labels = graph.movers, graph.first, graph.targets, graph.label_numbers
    for end, value in ends:
        values[end] = value
    value_at, gain_of, rows, staying = values.__getitem__, gains.__getitem__, graph.rows, common.staying
    for node in _ticking(ordering.order):
        start, end = first[node], first[node + 1]
        if end - start == 1:
            value = values[targets[start]]
            values[node] = value + gains[labels[start]] if gains else value
        elif start < end:
            worths = map(value_at, targets[start:end])
            if gains:
                worths = map(add, worths, map(gain_of, labels[start:end]))
            if (mover := movers[node]) == CHANCE:
                row, total = common.rows[rows[node]]
                values[node] = sum(map(mul, row, worths)) // (total - staying[node])
            else:
                values[node] = min(worths) if mover else max(worths)
    return values


def forward(ordering: Ordering, common: Common, budget: Budget, megabytes: int) -> dict[int, int] | None:
    """In a graph of chance, the chance of each end over the denominator. None if that is too costly."""
    graph, bits = ordering.graph, common.denominator.bit_length()
    if width := _native_width(graph, common, bits, megabytes):
        numbers = _LongNumbers(len(graph) + 1, width).fill([(1, common.denominator)])
        slots, free_slots = zeros(Int32s, len(graph)), zeros(Int32s, len(graph))
        fields = {"numbers": numbers.words, "slots": slots, "free_slots": free_slots}
        run(pass_forward, _native_pass(ordering, common, width=width, **fields))
        return {end: share for end in graph.endings if (share := numbers[slots[end]])}
    if (cost := cost_in_python(graph, bits)) > budget.left:
        return None
    budget.spend(cost)
    shares = forward_in_python(ordering, common)
    return {end: shares[end] for end in graph.endings if shares[end]}


def forward_in_python(ordering: Ordering, common: Common, shifts: Sequence[int] = ()) -> list[int]:
    """A move shifts what it passes on by so many bits. Only the shares of ends are kept."""
    graph, shares = ordering.graph, [0] * len(ordering.graph)
    first, targets, rows, staying = graph.first, graph.targets, graph.rows, common.staying
    shares[0] = common.denominator
    for node in _ticking(ordering.order[::-1]):
        if (start := first[node]) == (end := first[node + 1]):
            continue
        weights, total = common.rows[rows[node]]
        share = shares[node] // (total - staying[node])
        if shifts:
            for target, weight, shift in zip(targets[start:end], weights, shifts[start:end], strict=True):
                shares[target] += share * weight << shift
        else:
            for target, weight in zip(targets[start:end], weights, strict=True):
                shares[target] += share * weight
        shares[node] = 0
    return shares
