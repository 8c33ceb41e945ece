"""Writes LLVM's instructions for one routine, with the meaning that Python gives each operator."""

import ast
import struct
from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

from ludometry.rules.routines.memory import Bytes, Floats, Int32s, Pointer, Singles, Struct, Words

ITEMS = {Words: "i64", Int32s: "i32", Bytes: "i8", Floats: "double", Singles: "float"}
_ON_INTS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.BitAnd: "and", ast.BitOr: "or"} | {
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "ashr",
}
_ON_FLOATS = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_COMPARISONS = {
    ast.Eq: ("eq", "oeq"),
    ast.NotEq: ("ne", "une"),
    ast.Lt: ("slt", "olt"),
    ast.LtE: ("sle", "ole"),
    ast.Gt: ("sgt", "ogt"),
    ast.GtE: ("sge", "oge"),
}


class Value(NamedTuple):
    """An LLVM operand, and its type in Python."""

    text: str
    kind: Any


def symbol(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__name__}"


def llvm_type(kind: Any) -> str:
    return {int: "i64", float: "double", bool: "i1", None: "void"}.get(kind, "ptr")


def constant(value: object) -> Value:
    if isinstance(value, bool):
        return Value(str(value).lower(), bool)
    if isinstance(value, int):
        return Value(str((value + 2**63) % 2**64 - 2**63), int)
    assert isinstance(value, float), f"a routine cannot use {value!r}"
    return Value(f"0x{struct.pack('>d', value).hex()}", float)


class Instructions:
    _at: ast.stmt
    """The statement at hand."""

    def __init__(self, routine: Any) -> None:
        self.routine, self.source = routine, routine.function
        self._slots: list[str] = []
        self._lines: list[str] = []
        self._numbers = count()

    def _fail(self, node: ast.AST, reason: str) -> TypeError:
        return TypeError(f"{symbol(self.source)}, line {getattr(node, 'lineno', '?')}: {reason}")

    def _emit(self, text: str, kind: Any) -> Value:
        self._lines.append(f"%v{(number := next(self._numbers))} = {text}")
        return Value(f"%v{number}", kind)

    def _slot(self, kind: Any, count: int = 1) -> Value:
        self._slots.append(f"%s{(number := next(self._numbers))} = alloca {llvm_type(kind)}, i64 {count}")
        return Value(f"%s{number}", kind)

    def _labels(self, count: int) -> list[str]:
        return [f"b{next(self._numbers)}" for _ in range(count)]

    def _jump(self, to: str, then: str) -> None:
        self._lines += [f"br label %{to}", f"{then}:"]

    def _branch(self, test: Value, yes: str, no: str, then: str) -> None:
        self._lines += [f"br i1 {self._as(test, bool).text}, label %{yes}, label %{no}", f"{then}:"]

    def _as(self, value: Value, kind: Any) -> Value:
        text, has = value
        if has is kind or (isinstance(has, type) and issubclass(has, Struct) and issubclass(has, kind)):
            return value
        conversions = {
            (bool, int): f"zext i1 {text} to i64",
            (bool, float): f"uitofp i1 {text} to double",
            (int, float): f"sitofp i64 {text} to double",
            (int, bool): f"icmp ne i64 {text}, 0",
            (float, bool): f"fcmp une double {text}, 0.0",
        }
        if (has, kind) not in conversions:
            raise self._fail(self._at, f"{kind} is needed, not {has}")
        return self._emit(conversions[has, kind], kind)

    def _load(self, place: Value) -> Value:
        return self._emit(f"load {llvm_type(place.kind)}, ptr {place.text}, align 1", place.kind)

    def _store(self, place: Value, value: Value) -> None:
        text = self._as(value, place.kind).text
        self._lines.append(f"store {llvm_type(place.kind)} {text}, ptr {place.text}, align 1")

    def _item(self, pointer: Value, index: Value) -> str:
        offset = self._as(index, int).text
        return self._emit(f"getelementptr {ITEMS[pointer.kind]}, ptr {pointer.text}, i64 {offset}", None).text

    def _alike(self, left: Value, right: Value) -> tuple[str, str, Any]:
        kind = float if float in (left.kind, right.kind) else int
        return self._as(left, kind).text, self._as(right, kind).text, kind

    def _compare(self, left: Value, relation: ast.cmpop, right: Value) -> Value:
        one, other, kind = self._alike(left, right)
        on_ints, on_floats = _COMPARISONS[type(relation)]
        instruction = f"icmp {on_ints}" if kind is int else f"fcmp {on_floats}"
        return self._emit(f"{instruction} {llvm_type(kind)} {one}, {other}", bool)

    def _arithmetic(self, left: Value, operator: ast.operator, right: Value) -> Value:
        sign = type(operator)
        if issubclass(left.kind, Pointer) and sign is ast.Add:
            return Value(self._item(left, right), left.kind)
        if left.kind is right.kind is bool and sign in (ast.BitAnd, ast.BitOr, ast.BitXor):
            return self._emit(f"{_ON_INTS[sign]} i1 {left.text}, {right.text}", bool)
        one, other, kind = self._alike(self._as(left, float) if sign is ast.Div else left, right)
        if kind is float:
            fast = "reassoc contract" * self.routine.may_reorder
            return self._emit(f"{_ON_FLOATS[sign]} {fast} double {one}, {other}", float)
        if sign in _ON_INTS:
            return self._emit(f"{_ON_INTS[sign]} i64 {one}, {other}", int)
        # The processor rounds a quotient towards zero, and Python rounds it down.
        rest = self._emit(f"srem i64 {one}, {other}", int).text
        differ = self._emit(f"icmp slt i64 {self._emit(f'xor i64 {rest}, {other}', int).text}, 0", bool).text
        is_off = self._emit(f"and i1 {differ}, {self._emit(f'icmp ne i64 {rest}, 0', bool).text}", bool).text
        near, fix = (
            (rest, other) if sign is ast.Mod else (self._emit(f"sdiv i64 {one}, {other}", int).text, -1)
        )
        return self._emit(
            f"add i64 {near}, {self._emit(f'select i1 {is_off}, i64 {fix}, i64 0', int).text}", int
        )
