"""Lean kernels against the same functions as Python runs them."""

import pickle
from math import log2
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ludometry.core.lean import lean_kernel, pinned

pytestmark = pytest.mark.kernel

WORDS = st.integers(-(2**63) + 1, 2**63 - 1)
SMALL = st.integers(-9, 9)
LISTS = st.lists(st.integers(0, 99), max_size=12)
ENTRY = np.dtype([("small", np.int8), ("size", np.uint16), ("share", np.float64), ("is_odd", np.bool_)])
STEP, HALF = 3, 0.5


class Span(NamedTuple):
    items: np.ndarray
    scale: float
    is_negated: bool


class Shelf(NamedTuple):
    number: int
    span: Span
    table: np.ndarray


def wrapped(number):
    return (number + 2**63) % 2**64 - 2**63


@lean_kernel
def on_words(a, b):
    return a + b, a - b, a * b, a & b, a | b, a ^ b, -a, ~a, a << (b & 63), a >> (b & 63), a * 0xF << 60


@lean_kernel
def divisions(a, b):
    return a // b, a % b, a // 8, a % 8, a // 1, a % 1, a // STEP, a % -STEP


@lean_kernel
def on_mixed(a, x):
    is_less = a < x
    return a + x, x - a, -x * HALF, min(x, a, 2), max(a, 0), is_less + is_less, is_less ^ True, int(is_less)


@lean_kernel
def conditions(a, b, c):
    chained, either = a < b <= c != 0, a == 1 or not (b and c) or (a > b and b >= c)
    return chained, either, a in (b, c, 5), bool(a), b if a or c else a > 0


@lean_kernel
def logarithm(x):
    return log2(x)


@given(WORDS, WORDS)
def test_whole_numbers_wrap_at_64_bits(a, b):
    assert on_words(a, b) == tuple(map(wrapped, on_words.__wrapped__(a, b)))


@given(WORDS | SMALL, (WORDS | SMALL).filter(bool))
def test_division_rounds_down(a, b):
    assert divisions(a, b) == divisions.__wrapped__(a, b)


@given(SMALL, st.floats(-9, 9))
def test_bools_and_whole_numbers_widen(a, x):
    assert on_mixed(a, x) == on_mixed.__wrapped__(a, x)


@given(SMALL, SMALL, SMALL)
def test_conditions(a, b, c):
    assert conditions(a, b, c) == conditions.__wrapped__(a, b, c)


def test_a_kernel_is_compiled_for_the_kinds_of_each_call():
    assert [logarithm(x) for x in (8, 0.25, True, np.uint8(32), np.float64(2))] == [3, -2, 0, 5, 1]


@lean_kernel
def counted(counts, place):
    counts[place] += 1
    return place % 2 == 1


@lean_kernel
def count_lazily(counts):
    if counted(counts, 0) and counted(counts, 1):
        return
    if counted(counts, 3) or counted(counts, 2):
        counts[4 + counted(counts, 5)] += 0 if 1 < counted(counts, 6) < counted(counts, 7) else 10


def test_an_operand_is_evaluated_once_and_only_if_it_is_needed():
    assert count_lazily(counts := np.zeros(8, np.int64)) is None
    assert counts.tolist() == [1, 0, 0, 1, 0, 11, 1, 0]


@lean_kernel
def loops(items, start, stop, step):
    trace = last = 0
    for last in range(start, stop, step):
        trace = (trace * 31 + last) % 1009
        stop -= 1
    for at, item in enumerate(items):
        if item % 2:
            continue
        while True:
            at, item = item // 2, at // 3
            trace = (trace * 31 + at) % 1009
            if not item:
                break
    for item in reversed(items):
        if item > 50:
            trace += 1
        elif item == 7:
            break
        else:
            trace = (trace * 31 + item) % 1009
    return trace, last


@given(LISTS, SMALL, SMALL, SMALL.filter(bool))
def test_loops(items, start, stop, step):
    assert loops(np.array(items, np.uint8), start, stop, step) == loops.__wrapped__(items, start, stop, step)


@lean_kernel
def weighted(items):
    if not len(items):
        return 0
    return items[-1] + STEP * weighted(items[:-1])


@lean_kernel
def slices(table, start, stop):
    rows = table[start:stop]
    return len(rows), weighted(table[1, start:stop]), weighted(table[-1][start:]), weighted(table[0, :stop])


@given(st.integers(0, 9), st.integers(0, 9))
def test_slices_end_with_their_array(start, stop):
    table = np.arange(28).reshape(4, 7)
    assert slices(table, start, stop) == slices.__wrapped__(table, start, stop)


@lean_kernel
def add_to_all(cube, amount):
    total, (height, width, _) = 0, cube.shape
    for row in range(height):
        for column in range(width):
            for at, item in enumerate(cube[row, column]):
                total += item
                cube[row, column, at] += amount
    return total


@pytest.mark.parametrize("dtype", [np.bool_, np.int8, np.uint8, np.int16, np.uint16, np.uint32, np.int64])
def test_items_are_read_whole_and_stored_cut_to_size(dtype):
    cube = (np.arange(-12, 12) * 77).astype(dtype).reshape(2, 3, 4)
    before = cube.astype(np.int64)
    assert add_to_all(cube, 200) == before.sum()
    assert np.array_equal(cube, (before + 200).astype(dtype))


def test_an_array_need_not_be_contiguous():
    cube = np.arange(24).reshape(2, 3, 4)
    assert add_to_all(cube[:, :, ::2].T, 1) == sum(range(0, 24, 2))
    assert cube.ravel().tolist() == [number | 1 for number in range(24)]
    assert weighted(np.broadcast_to(1, 3)) == 13


@lean_kernel
def insert_entry(entries, size):
    entries[1] = entries[0]
    entry = entries[0]
    entry.small, entry.size, entry.share, entry.is_odd = -size, size, size, size % 2
    entry.share *= HALF
    return entries[1].small + entry.small


def test_a_record_is_a_view_and_is_copied_by_assignment():
    entries = np.zeros(2, ENTRY)
    assert [insert_entry(entries, size) for size in (5, 2)] == [-5, -7]
    assert entries.tolist() == [(-2, 2, 1.0, False), (-5, 5, 2.5, True)]


@lean_kernel
def shortened(span):
    items, scale, is_negated = span.items, span.scale, span.is_negated
    return Span(items[1:], scale, not is_negated)


@lean_kernel
def read_shelf(shelf):
    span = shortened(shelf.span)
    shelf.table[1, 2] = shelf.number
    return (span[0][0] * span.scale, span.is_negated), shelf.table.shape


@pytest.mark.parametrize("passed", [Shelf._make, pinned])
def test_named_tuples_by_value_and_by_address(passed):
    shelf = passed(Shelf(7, Span(np.array([1, 3], np.uint16), 1.5, False), np.zeros((2, 3), np.int64)))
    assert read_shelf(shelf) == ((4.5, True), (2, 3))
    assert shelf.table.tolist() == [[0, 0, 0], [0, 0, 7]]


def test_a_pinned_array_must_be_contiguous():
    with pytest.raises(TypeError, match="contiguous"):
        pinned(Span(np.arange(4)[::2], 1.0, False))


def test_a_kernel_is_pickled_by_its_name():
    assert pickle.loads(pickle.dumps(weighted)) is weighted


@lean_kernel
def cell(table, row, column):
    return table[row, column]


def mark_after_cell(table, row, column, start):
    table[0, start:][0] = cell(table, row, column) + 1


@pytest.mark.parametrize("places", [(2, 0, 0), (0, 3, 0), (-1, 0, 0), (0, 0, -1), (0, 0, 3)])
def test_bounds_are_checked_on_request(monkeypatch, places):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    checked, table = lean_kernel(mark_after_cell), np.zeros((2, 3), np.int64)
    with pytest.raises(IndexError, match="mark_after_cell"):
        checked(table, *places)
    assert not table.any()
    checked(table, 1, 2, 2)
    assert table.tolist() == [[0, 0, 1], [0, 0, 0]]


def changes_its_kind(items):
    total = 0
    total += HALF


def takes_a_number_for_its_truth(items):
    return len(items) or 1


def allocates(items):
    return np.zeros(3)


def calls_plain_python(items):
    return wrapped(1)


def steps_through_a_slice(items):
    return items[::2][0]


def fills_a_slice(items):
    items[:] = 0


def returns_an_array(items):
    return items


@lean_kernel
def calls_itself_first(items):
    return calls_itself_first(items)


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (changes_its_kind, r"(?s)expected .*i64.*double.*changes_its_kind, line \d+"),
        (takes_a_number_for_its_truth, "expected .*i1.*i64"),
        (allocates, "cannot call .*zeros"),
        (calls_plain_python, "cannot call .*wrapped"),
        (steps_through_a_slice, "cannot have `::2`"),
        (fills_a_slice, "only one item"),
        (returns_an_array, "only numbers"),
        (calls_itself_first.__wrapped__, "needs a `return` before"),
        (lambda items: 0, "not at the top level"),
    ],
)
def test_what_lies_outside_the_language_is_refused(function, reason):
    with pytest.raises(TypeError, match=reason):
        lean_kernel(function)(np.arange(3))


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("abc",), "cannot take a str"),
        ((np.zeros(1, np.float32),), "array of float32"),
        ((np.arange(3), 1), "expected 1 values, not 2"),
    ],
)
def test_unfit_arguments_are_refused(arguments, reason):
    with pytest.raises(TypeError, match=reason):
        weighted(*arguments)
