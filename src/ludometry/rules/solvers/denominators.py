"""One denominator for a whole graph, so that fractions are added as whole numbers.

The graph may have no loop, but for rolls that lead straight back to themselves. What comes back only makes
the other outcomes likelier, so such a node divides by the weight that leaves it.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from math import lcm, log2, prod
from typing import NamedTuple

from ludometry.odds.model.distribution import Number
from ludometry.rules.game import CHANCE
from ludometry.rules.graph.arrays import Graph
from ludometry.rules.routines import Bytes, Int32s, Words, routine
from ludometry.rules.solvers.moves import is_very_large, run, zeros
from ludometry.rules.solvers.ordering import Ordered, Ordering

MOST_WORDS_IF_VERY_LARGE = 32
"""At this width a pass costs as much as a few in floats."""
_MOST_BITS = 200_000
_LONGEST_TRIAL = 2_000
_REMEMBERED = 1 << 12


class Common(NamedTuple):
    """`denominator` is a multiple of that of every way's chance, and some way needs `least_bits`.

    `rows` has those in use, each with its total, and `staying` the weight with which each node repeats.
    If all weights fit in words, row r of `words` begins at `word_starts[r]`.
    """

    denominator: int
    least_bits: float
    rows: dict[int, tuple[Sequence[int], int]]
    staying: Sequence[int]
    word_starts: Sequence[int]
    words: Sequence[int] | None


class _Survey(Ordered):
    """A node's height is the most nodes of chance on a way from it."""

    is_row_used: Bytes
    word_starts: Words
    words: Words
    staying: Words
    heights: Int32s
    remembered: Int32s
    samples: Int32s


@routine
def _mark_rows(survey: _Survey) -> None:
    for node in range(survey.size):
        if survey.movers[node] == CHANCE:
            survey.is_row_used[survey.rows[node]] = 1


@routine
def _find_heights(survey: _Survey) -> int:
    """Counts the `samples`: at least one node of chance for each height, row and weight that stays."""
    first, targets, heights, rows, count = survey.first, survey.targets, survey.heights, survey.rows, 0
    for rank in range(survey.size):
        node, height, staying = survey.order[rank], 0, 0
        for move in range(first[node], first[node + 1]):
            height = max(height, heights[targets[move]])
            if targets[move] == node and survey.movers[node] == CHANCE:
                staying += survey.words[survey.word_starts[rows[node]] + move - first[node]]
                survey.staying[node] = staying
        heights[node] = height = height + (survey.movers[node] == CHANCE)
        if survey.movers[node] == CHANCE:
            place = (height * 61 + rows[node] * 7 + staying) & (_REMEMBERED - 1)
            other = survey.remembered[place] - 1
            is_alike = other >= 0 and heights[other] == height and rows[other] == rows[node]
            if not is_alike or (survey.has_loops and survey.staying[other] != staying):
                survey.remembered[place], survey.samples[count] = node + 1, node
                count += 1
    return count


def _rows_in_use(graph: Graph) -> dict[int, tuple[Sequence[int], int]]:
    run(_mark_rows, _Survey.over(graph, is_row_used=(is_used := bytearray(len(graph.weights)))))
    return {
        row: (weights := graph.weights[row], sum(weights)) for row in compress(range(len(is_used)), is_used)
    }


def _is_one_way_too_long(graph: Graph) -> bool:
    """Whether the chance of a single game shows that a very large graph is not worth a survey."""
    node, bits = 0, 0.0
    for _ in range(_LONGEST_TRIAL):
        if not (targets := graph.successors(node)) or node in targets:
            break
        if graph.movers[node] == CHANCE:
            bits += log2(sum(graph.weights[graph.rows[node]]))
        if bits > 64 * MOST_WORDS_IF_VERY_LARGE:
            return True
        node = targets[-1]
    return False


def common_denominator(ordering: Ordering) -> Common | None:
    """None if there is a longer loop, or if it is far too long. Play must end however it goes."""
    graph, size = ordering.graph, len(ordering.graph)
    if ordering.count < size or (is_very_large(graph) and _is_one_way_too_long(graph)):
        return None
    rows, word_starts, words = _rows_in_use(graph), zeros(Words, len(graph.weights)), array("q")
    are_words = all(total < 2**63 for _, total in rows.values())
    if ordering.has_loops and not are_words:
        return None
    for row, (weights, _) in rows.items() if are_words else ():
        word_starts[row] = len(words)
        words.extend(list(weights))
    staying, heights, samples = zeros(Words, size), zeros(Int32s, size), zeros(Int32s, size)
    survey = _Survey.over(
        graph,
        None,
        word_starts=word_starts,
        words=words,
        staying=staying,
        heights=heights,
        remembered=zeros(Int32s, _REMEMBERED),
        samples=samples,
        **ordering.fields,
    )
    # A game passes through at most one node of chance at each height.
    divisors: dict[int, set[int]] = defaultdict(set)
    for node in samples[: run(_find_heights, survey)]:
        divisors[heights[node]].add(rows[graph.rows[node]][1] - staying[node])
    factors, bits = [], 0.0
    for at_height in divisors.values():
        factor = 1
        for divisor in at_height:
            if bits + log2(factor := lcm(factor, divisor)) > _MOST_BITS:
                return None
        factors.append(factor)
        bits += log2(factor)
    least_bits = sum(log2(min(at_height)) for at_height in divisors.values())
    return Common(prod(factors), least_bits, rows, staying, word_starts, words if are_words else None)


def denominator_of(numbers: Iterable[Number]) -> int:
    return lcm(*{number.denominator for number in numbers})
