"""Vectors of 64 patterns or counts that stay in registers, for use in lean kernels.

LLVM's own vectoriser keeps running counts in memory and cannot leave a loop early. These are plain LLVM
vectors, which it splits into whatever the processor has.
"""

import ast

from ludometry.core.lean.memory import array_kind, check_index, indexed
from ludometry.core.llvm.arithmetic import combined
from ludometry.core.llvm.code import Code, operation
from ludometry.core.llvm.kinds import INT, NONE, Number, Value, constant

LANES = 64
LINE_BYTES = 64
"""A line of the processor's cache."""

_VECTORS = {bits: Number(f"<{LANES} x i{bits}>") for bits in (1, 8, 16, 32)}
_TO_READ_AND_KEEP_DATA = [Value(Number("i32"), (flag,)) for flag in "031"]


def _item_bits(array: Value) -> int:
    return 8 * array_kind(array).dtype.itemsize


def _lane_bits(lanes: Value) -> int:
    return next(bits for bits, kind in _VECTORS.items() if kind == lanes.kind)


def _place(code: Code, array: Value, at: Value) -> Value:
    check_index(code, array, combined(code, ast.Add, at, constant(LANES - 1)))
    return indexed(code, array, at)


def _tested(code: Code, test: str, left: Value, right: Value) -> Value:
    return code.value(_VECTORS[1], f"icmp {test} {left}, {right.operand}")


def _counted(code: Code, counts: Value, flags: Value) -> Value:
    minus_ones = code.operand(f"sext {flags} to {counts.kind.types[0]}")
    return code.value(counts.kind, f"sub {counts}, {minus_ones}")


@operation
def load(code: Code, array: Value, at: Value) -> Value:
    """`array[at : at + LANES]`."""
    kind = _VECTORS[_item_bits(array)]
    return code.value(kind, f"load {kind.type}, {_place(code, array, at)}, align 1")


@operation
def store(code: Code, array: Value, at: Value, lanes: Value) -> Value:
    """`array[at : at + LANES] = lanes`."""
    bits, own_bits = _item_bits(array), _lane_bits(lanes)
    if bits != own_bits:
        kind = _VECTORS[bits]
        lanes = code.value(kind, f"{'zext' if own_bits < bits else 'trunc'} {lanes} to {kind.type}")
    code.do(f"store {lanes}, {_place(code, array, at)}, align 1")
    return NONE


@operation
def prefetch(code: Code, array: Value, at: Value) -> Value:
    """Start to bring `array[at : at + LANES]` into the processor's cache. It may lie past the end."""
    bits = _item_bits(array)
    first = code.operand(f"getelementptr i{bits}, ptr {array.operand}, {at}")
    for offset in range(0, LANES * bits // 8, LINE_BYTES):
        line = code.value(Number("ptr"), f"getelementptr i8, ptr {first}, i64 {offset}")
        code.intrinsic("prefetch.p0", None, line, *_TO_READ_AND_KEEP_DATA)
    return NONE


@operation
def filled(code: Code, like: Value, value: Value) -> Value:
    """A value in every lane, of the type of the array `like`."""
    bits = _item_bits(like)
    kind, lane = _VECTORS[bits], code.operand(f"trunc {value} to i{bits}")
    first = code.value(kind, f"insertelement {kind.type} poison, i{bits} {lane}, i32 0")
    return code.value(kind, f"shufflevector {first}, {first}, {_VECTORS[32].type} zeroinitializer")


@operation
def count_equal(code: Code, counts: Value, left: Value, right: Value) -> Value:
    """`counts + (left == right)`."""
    return _counted(code, counts, _tested(code, "eq", left, right))


@operation
def count_at_least(code: Code, counts: Value, left: Value, right: Value) -> Value:
    """`counts + (left >= right)`."""
    return _counted(code, counts, _tested(code, "uge", left, right))


@operation
def add_surplus(code: Code, counts: Value, left: Value, right: Value) -> Value:
    """`counts + max(left - right, 0)`."""
    bits = _lane_bits(left)
    surplus = code.intrinsic(f"usub.sat.v{LANES}i{bits}", _VECTORS[bits], left, right)
    return code.value(counts.kind, f"add {counts}, {surplus.operand}")


@operation
def smallest(code: Code, lanes: Value) -> Value:
    bits = _lane_bits(lanes)
    least = code.intrinsic(f"vector.reduce.umin.v{LANES}i{bits}", Number(f"i{bits}"), lanes)
    return code.value(INT, f"zext {least} to i64")


@operation
def equal_bits(code: Code, left: Value, right: Value) -> Value:
    """A bit for each lane in which both agree, the first lane lowest."""
    return code.value(INT, f"bitcast {_tested(code, 'eq', left, right)} to i64")


@operation
def lowest_bit(code: Code, bits: Value) -> Value:
    """The place of the lowest bit that is set."""
    return code.intrinsic("cttz.i64", INT, bits, constant(False))
