"""Reading and writing arrays, their records, and the words of pinned tuples."""

import ast
from typing import Any

import numpy as np

from ludometry.core.lean.kinds import WORD_BYTES, Array
from ludometry.core.llvm.arithmetic import ZERO, combined, compared, extreme, truth, widened
from ludometry.core.llvm.code import Code
from ludometry.core.llvm.kinds import BOOL, FLOAT, INT, Kind, Number, Value

FAULT = "fault"
"""The label to which a failed check of bounds jumps."""


def array_kind(value: Value) -> Array:
    if not isinstance(value.kind, Array):
        raise TypeError(f"{value.kind} is not an array")
    return value.kind


def shape_of(array: Value) -> list[Value]:
    if not array_kind(array).axes:
        raise TypeError("an item has no axes")
    return [Value(INT, (part,)) for part in array.parts[1:]]


def _address(code: Code, array: Value, index: Value) -> str:
    steps = index.operand
    for length in shape_of(array)[1:]:
        steps = code.operand(f"mul nsw i64 {steps}, {length.operand}")
    size = array_kind(array).dtype.itemsize
    return code.operand(f"getelementptr inbounds [{size} x i8], ptr {array.operand}, i64 {steps}")


def check_index(code: Code, array: Value, index: Value) -> None:
    if code.checks_bounds:
        code.go_on_if(code.value(BOOL, f"icmp ult {index}, {shape_of(array)[0].operand}"), FAULT)


def indexed(code: Code, array: Value, index: Value) -> Value:
    """`array[index]`, as a row or the place of an item."""
    kind = array_kind(array)
    check_index(code, array, index)
    return Value(Array(kind.dtype, kind.axes - 1), (_address(code, array, index), *array.parts[2:]))


def sliced(code: Code, array: Value, start: Value | None, stop: Value | None) -> Value:
    """`array[start:stop]`."""
    for bound in (start, stop):
        if bound and code.checks_bounds:
            code.go_on_if(compared(code, ast.GtE, bound, ZERO), FAULT)
    length = shape_of(array)[0]
    stop = extreme(code, ast.Lt, stop, length) if stop else length
    start = extreme(code, ast.Lt, start, stop) if start else ZERO
    length = combined(code, ast.Sub, stop, start)
    return Value(array.kind, (_address(code, array, start), length.operand, *array.parts[2:]))


def field_of(code: Code, record: Value, name: str) -> Value:
    """The place of one field."""
    kind = array_kind(record)
    if kind.axes or not kind.dtype.fields or name not in kind.dtype.fields:
        raise TypeError(f"{kind} has no {name}")
    dtype, offset, *_ = kind.dtype.fields[name]
    return code.value(Array(dtype, 0), f"getelementptr inbounds i8, ptr {record.operand}, i64 {offset}")


def _stored_kind(dtype: np.dtype[Any]) -> Number:
    if dtype == np.float64:
        return FLOAT
    if dtype.kind not in "biu" or not dtype.isnative:
        raise TypeError(f"a lean kernel cannot use an array of {dtype}")
    return Number(f"i{8 * dtype.itemsize}")


def loaded(code: Code, place: Value) -> Value:
    """The number in a place. Anything else stays as it is, so rows and records are views, as in numpy."""
    kind = place.kind
    if not isinstance(kind, Array) or kind.axes or kind.dtype.names:
        return place
    stored = _stored_kind(kind.dtype)
    number = code.value(stored, f"load {stored.type}, {place}")
    if kind.dtype.kind == "b":
        return code.value(BOOL, f"icmp ne {number}, 0")
    if stored in (INT, FLOAT):
        return number
    return code.value(INT, f"{'zext' if kind.dtype.kind == 'u' else 'sext'} {number} to i64")


def store(code: Code, place: Value, value: Value) -> None:
    kind = array_kind(place)
    if kind.axes:
        raise TypeError("only one item of an array can be assigned at a time")
    if kind.dtype.names:
        for name in kind.dtype.names:
            store(code, field_of(code, place, name), loaded(code, field_of(code, value, name)))
        return
    stored = _stored_kind(kind.dtype)
    number = truth(code, value) if kind.dtype.kind == "b" else value
    number = widened(code, number, FLOAT if stored == FLOAT else INT)
    if number.kind != stored:
        number = code.value(stored, f"trunc {number} to {stored.type}")
    code.do(f"store {number}, {place}")


def _word(code: Code, words: str, place: int) -> str:
    return code.operand(f"getelementptr inbounds i8, ptr {words}, i64 {place * WORD_BYTES}")


def read_words(code: Code, words: str, first: int, kind: Kind) -> Value:
    """A value whose parts Python has laid out. They never change, so LLVM may keep them across stores."""
    parts = []
    for place, part_type in enumerate(kind.types, first):
        is_bool, address = part_type == BOOL.type, _word(code, words, place)
        part = code.operand(f"load {'i8' if is_bool else part_type}, ptr {address}, !invariant.load !{{}}")
        parts.append(code.operand(f"icmp ne i8 {part}, 0") if is_bool else part)
    return Value(kind, tuple(parts))


def write_words(code: Code, words: str, value: Value) -> None:
    """Lay out numbers for Python."""
    dtypes = {INT.type: np.int64, FLOAT.type: np.float64, BOOL.type: np.bool_}
    for place, (part_type, part) in enumerate(zip(value.kind.types, value.parts, strict=True)):
        if part_type not in dtypes:
            raise TypeError("Python can be given only numbers, and tuples of them")
        target = Value(Array(np.dtype(dtypes[part_type]), 0), (_word(code, words, place),))
        store(code, target, Value(Number(part_type), (part,)))
