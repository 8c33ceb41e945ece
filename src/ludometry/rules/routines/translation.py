"""Translates routines to LLVM's text form. They add pointers and structs to what `core/llvm/` has."""

import ast
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ludometry.core.llvm.arithmetic import widened
from ludometry.core.llvm.code import Code
from ludometry.core.llvm.kinds import BOOL, FLOAT, INT, NONE, NOTHING, Kind, Number, Value, tuple_of
from ludometry.core.llvm.statements import Body
from ludometry.rules.routines import intrinsics
from ludometry.rules.routines.memory import Address, Bytes, Floats, Int32s, Pointer, Singles, Words, address

_BYTE, _INT32, _SINGLE = Number("i8"), Number("i32"), Number("float")
_ITEMS: dict[type, Number] = {Words: INT, Int32s: _INT32, Bytes: _BYTE, Floats: FLOAT, Singles: _SINGLE}
_NARROW: dict[Kind, tuple[Number, str, str]] = {
    _BYTE: (INT, "zext", "trunc"),
    _INT32: (INT, "sext", "trunc"),
    _SINGLE: (FLOAT, "fpext", "fptrunc"),
}
"""What each is read as, with the instructions that widen and narrow it."""


@dataclass(frozen=True)
class _Reference(Kind):
    """A pointer or a struct, of this class."""

    own: Any

    @property
    def types(self) -> tuple[str, ...]:
        return ("ptr",)

    def holds(self, other: Kind) -> bool:
        return isinstance(other, _Reference) and issubclass(other.own, self.own)


@dataclass(frozen=True)
class _Place(Kind):
    """Where a field or an item lies."""

    stored: Kind

    @property
    def types(self) -> tuple[str, ...]:
        return ("ptr",)


def _kind_of(annotation: Any) -> Kind:
    return {int: INT, float: FLOAT, bool: BOOL, None: NOTHING}.get(annotation) or _Reference(annotation)


def _signature(function: Callable[..., Any]) -> tuple[list[Kind], Kind]:
    *parameters, returns = map(_kind_of, inspect.get_annotations(function).values())
    return parameters, returns


def _head(function: Callable[..., Any], arguments: Sequence[Value], returns: Kind) -> str:
    """It begins a definition or a call. As in C, a truth fills its register."""
    listed = ", ".join(f"i1 zeroext {x.operand}" if x.kind == BOOL else str(x) for x in arguments)
    result = "zeroext i1" if returns == BOOL else "".join(returns.types) or "void"
    return f'{result} @"{function.__module__}.{function.__name__}"({listed})'


def module_text(exported: Iterable[Any]) -> str:
    """A module with these routines, and private copies of all that they call."""
    waiting, texts, declarations = list(exported), [intrinsics.DECLARATIONS], set[str]()
    public = len(waiting)
    for number, routine in enumerate(waiting):
        body = _RoutineBody(routine)
        texts.append(body.text("" if number < public else "internal"))
        declarations |= body.code.declarations
        waiting += [each for each in dict.fromkeys(body.callees) if each not in waiting]
    return "\n".join([*texts, *sorted(declarations)])


class _RoutineBody(Body):
    def __init__(self, routine: Any) -> None:
        super().__init__(Code(may_reorder=routine.may_reorder), routine.function)
        self._routine = routine
        self._parameters, self._returns = _signature(routine.function)
        self.callees: list[Any] = []

    def text(self, linkage: str) -> str:
        arguments = [Value(kind, (f"%p{at}",)) for at, kind in enumerate(self._parameters)]
        self.translate(tuple_of(arguments))
        self.code.do("ret void" if self._returns == NOTHING else "unreachable")
        head = _head(self._routine.function, arguments, self._returns)
        return f"define {linkage} {head} nounwind {self._routine.hint} {{\n{self.code}\n}}"

    def give_back(self, value: Value) -> None:
        self.code.do(f"ret {str(widened(self.code, value, self._returns)) or 'void'}")

    def operated(self, operator: ast.operator, left: Value, right: Value) -> Value:
        if isinstance(left.kind, _Reference) and isinstance(operator, ast.Add):
            return self._item(left, right)._replace(kind=left.kind)
        return super().operated(operator, left, right)

    def _item(self, pointer: Value, index: Value) -> Value:
        if not isinstance(pointer.kind, _Reference) or not issubclass(pointer.kind.own, Pointer):
            raise TypeError(f"{pointer.kind} has no items")
        item, index = _ITEMS[pointer.kind.own], widened(self.code, index, INT)
        return self.code.value(_Place(item), f"getelementptr {item.type}, {pointer}, {index}")

    def place(self, node: ast.Attribute | ast.Subscript) -> Value:
        owner = self.value(node.value)
        if isinstance(node, ast.Subscript):
            return self._item(owner, self.value(node.slice))
        if not isinstance(owner.kind, _Reference) or node.attr not in getattr(owner.kind.own, "fields", ()):
            raise TypeError(f"{owner.kind} has no {node.attr}")
        field, offset = _kind_of(owner.kind.own.fields[node.attr]), owner.kind.own.offset(node.attr)
        return self.code.value(_Place(field), f"getelementptr i8, {owner}, i64 {offset}")

    def load(self, place: Value) -> Value:
        assert isinstance(place.kind, _Place)
        stored = place.kind.stored
        value = self.code.value(stored, f"load {stored.types[0]}, {place}, align 1")
        if stored not in _NARROW:
            return value
        wide, widening, _ = _NARROW[stored]
        return self.code.value(wide, f"{widening} {value} to {wide.type}")

    def store(self, place: Value, value: Value) -> None:
        assert isinstance(place.kind, _Place)
        code, stored = self.code, place.kind.stored
        if stored in _NARROW:
            wide, _, narrowing = _NARROW[stored]
            value = code.value(stored, f"{narrowing} {widened(code, value, wide)} to {stored.types[0]}")
        code.do(f"store {widened(code, value, stored)}, {place}, align 1")

    def called(self, callee: Any, arguments: Sequence[ast.expr]) -> Value:
        match arguments:
            case [ast.Attribute() | ast.Subscript() as field] if callee is intrinsics.place_of:
                return self.place(field)._replace(kind=_Reference(Words))
            case [ast.Subscript() as item] if callee is intrinsics.expect:
                return self.result_of(intrinsics.prefetch, [self.result_of(address, [self.place(item)])])
        return super().called(callee, arguments)

    def result_of(self, callee: Any, arguments: Sequence[Value]) -> Value:
        code = self.code
        if hasattr(callee, "llvm") or hasattr(callee, "function"):
            return self._declared_call(callee, arguments)
        match arguments:
            case [count] if callee is intrinsics.scratch:
                return Value(_Reference(Words), (code.slot(f"[{int(count.operand)} x i64]"),))
            case [pointer] if callee is address:
                return code.value(INT, f"ptrtoint {pointer} to i64")
            case [number] if isinstance(callee, type) and issubclass(callee, Address):
                return code.value(_Reference(callee), f"inttoptr {widened(code, number, INT)} to ptr")
        return super().result_of(callee, arguments)

    def _declared_call(self, callee: Any, arguments: Sequence[Value]) -> Value:
        """That of another routine, or of an intrinsic."""
        code, (parameters, returns) = self.code, _signature(getattr(callee, "function", callee))
        if len(parameters) != len(arguments):
            raise TypeError(f"expected {len(parameters)} values, not {len(arguments)}")
        given = [widened(code, value, kind) for value, kind in zip(arguments, parameters, strict=True)]
        result = code.name()
        if hasattr(callee, "llvm"):
            code.do(callee.llvm.format(*(each.operand for each in given), r=result))
        else:
            self.callees.append(callee)
            call = f"call {_head(callee.function, given, returns)}"
            code.do(call if returns == NOTHING else f"{result} = {call}")
        return NONE if returns == NOTHING else Value(returns, (result,))
