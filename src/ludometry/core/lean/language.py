"""What lean kernels have beyond numbers: arrays, their records, named tuples, and calls of each other."""

import ast
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from ludometry.core.lean import memory
from ludometry.core.lean.kinds import Pinned
from ludometry.core.llvm.arithmetic import ONE, ZERO, combined, widened
from ludometry.core.llvm.code import Code
from ludometry.core.llvm.kinds import NOTHING, Kind, Tuple, Value, constant, items_of, tuple_of
from ludometry.core.llvm.statements import Body, Turns

Caller = Callable[[Code, Callable[..., Any], Value], Value]
"""Writes the call of another kernel with a tuple of arguments, and gives its result."""


def returned_type(kind: Kind) -> str:
    return f"{{{', '.join(kind.types)}}}"


class KernelBody(Body):
    """The code of one kernel, for one kind of arguments."""

    def __init__(self, code: Code, function: Callable[..., Any], call: Caller) -> None:
        super().__init__(code, function)
        self._call = call
        has_result = any(isinstance(each, ast.Return) and each.value for each in ast.walk(self.definition))
        self.returns: Kind | None = None if has_result else NOTHING
        """It is known from the first `return` on."""

    def give_back(self, value: Value) -> None:
        self.returns = self.returns or value.kind
        value, whole_type = widened(self.code, value, self.returns), returned_type(self.returns)
        whole = "zeroinitializer"
        for at, (part_type, part) in enumerate(zip(value.kind.types, value.parts, strict=True)):
            whole = self.code.operand(f"insertvalue {whole_type} {whole}, {part_type} {part}, {at}")
        self.code.do(f"ret {whole_type} {whole}")

    def result_of(self, callee: Any, arguments: Sequence[Value]) -> Value:
        if callee is len:
            return memory.shape_of(*arguments)[0]
        if len(getattr(callee, "_fields", ())) == len(arguments) > 0:
            return tuple_of(arguments, callee._fields)
        if inspect.isfunction(function := getattr(callee, "__wrapped__", None)):
            return self._call(self.code, function, tuple_of(arguments))
        return super().result_of(callee, arguments)

    def turns(self, source: ast.expr) -> Turns:
        code, way = self.code, ""
        match source:
            case ast.Call(ast.Name("range")):
                return super().turns(source)
            case ast.Call(ast.Name("enumerate" | "reversed") as wrapper, [inner], []):
                way, source = wrapper.id, inner
        array = self.value(source)
        length = memory.shape_of(array)[0]

        def item(index: Value) -> Value:
            found = memory.loaded(code, memory.indexed(code, array, index))
            return tuple_of([index, found]) if way == "enumerate" else found

        if way == "reversed":
            return Turns(combined(code, ast.Sub, length, ONE), constant(-1), constant(-1), item)
        return Turns(ZERO, length, ONE, item)

    def load(self, place: Value) -> Value:
        return memory.loaded(self.code, place)

    def store(self, place: Value, value: Value) -> None:
        memory.store(self.code, place, value)

    def place(self, node: ast.Attribute | ast.Subscript) -> Value:
        owner = self.value(node.value)
        if isinstance(node, ast.Attribute):
            return self._attribute(owner, node.attr)
        if isinstance(owner.kind, Tuple):
            return items_of(owner)[int(ast.literal_eval(node.slice))]
        *outer, last = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        for index in outer:
            owner = memory.indexed(self.code, owner, self._index(owner, index))
        if isinstance(last, ast.Slice) and last.step is None:
            start, stop = (self._index(owner, each) if each else None for each in (last.lower, last.upper))
            return memory.sliced(self.code, owner, start, stop)
        return memory.indexed(self.code, owner, self._index(owner, last))

    def _index(self, array: Value, node: ast.expr) -> Value:
        match node:
            case ast.UnaryOp(ast.USub(), ast.Constant(int(back))) if back:
                return combined(self.code, ast.Sub, memory.shape_of(array)[0], constant(back))
        return self.whole(node)

    def _attribute(self, owner: Value, name: str) -> Value:
        match owner.kind:
            case Tuple(names=names) if name in names:
                return items_of(owner)[names.index(name)]
            case Pinned(fields) if name in fields.names:
                at = fields.names.index(name)
                return memory.read_words(self.code, owner.operand, fields.start_of(at), fields.items[at])
        if name == "shape":
            return tuple_of(memory.shape_of(owner))
        return memory.field_of(self.code, owner, name)
