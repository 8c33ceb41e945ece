"""Translates the expressions of a lean kernel."""

import ast
import builtins
import inspect
import math
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ludometry.core.lean import memory
from ludometry.core.lean.arithmetic import combined, compared, extreme, truth, widened
from ludometry.core.lean.code import Code, Operation, Variable
from ludometry.core.lean.kinds import BOOL, FLOAT, INT, Pinned, Tuple, Value, constant, items_of, tuple_of

Caller = Callable[[Code, Callable[..., Any], Value], Value]
"""Writes the call of another kernel with a tuple of arguments, and gives its result."""

_BUILT_INS: dict[object, Callable[..., Value]] = {
    len: lambda code, array: memory.shape_of(array)[0],
    min: lambda code, first, second, *others: extreme(code, ast.Lt, first, second, *others),
    max: lambda code, first, second, *others: extreme(code, ast.Gt, first, second, *others),
    bool: truth,
    int: lambda code, number: widened(code, number, INT),
    math.log2: lambda code, number: code.intrinsic("log2.f64", FLOAT, widened(code, number, FLOAT)),
}


def unsupported(node: ast.AST) -> TypeError:
    return TypeError(f"a lean kernel cannot have `{ast.unparse(node).splitlines()[0]}`")


class Expressions:
    """The names of one function, and the code for what is computed from them."""

    def __init__(self, code: Code, function: Callable[..., Any], call: Caller) -> None:
        self.variables: dict[str, Variable] = {}
        self._code, self._call = code, call
        self._local_names = function.__code__.co_varnames
        self._globals = ChainMap(function.__globals__, vars(builtins))

    def known(self, node: ast.expr) -> Any:
        """What a global name stands for."""
        if not isinstance(node, ast.Name):
            raise unsupported(node)
        if node.id in self._local_names or node.id not in self._globals:
            raise TypeError(f"{node.id} is not known here")
        return self._globals[node.id]

    def value(self, node: ast.expr) -> Value:
        code = self._code
        match node:
            case ast.Name(name) if name in self.variables:
                return code.read(self.variables[name])
            case ast.Name():
                return constant(self.known(node))
            case ast.Constant(number):
                return constant(number)
            case ast.Tuple(items):
                return tuple_of(map(self.value, items))
            case ast.Attribute() | ast.Subscript():
                return memory.loaded(code, self.place(node))
            case ast.BinOp(left, operator, right):
                return combined(code, type(operator), self.value(left), self.value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return combined(code, ast.BitXor, self.condition(operand), constant(True))
            case ast.UnaryOp(ast.USub(), operand):
                return combined(code, ast.Mult, self.value(operand), constant(-1))
            case ast.UnaryOp(ast.Invert(), operand):
                return combined(code, ast.BitXor, self.value(operand), constant(-1))
            case ast.BoolOp(operator, operands):  # Of numbers Python would give one, and not its truth.
                return self._lazily(operator, (widened(code, self.value(each), BOOL) for each in operands))
            case ast.Compare(left, [ast.In()], [options]):
                wanted, offered = self.value(left), items_of(self.value(options))
                return self._lazily(ast.Or(), (compared(code, ast.Eq, wanted, each) for each in offered))
            case ast.Compare():
                return self._lazily(ast.And(), self._comparisons(node))
            case ast.IfExp():
                return self._either(node)
            case ast.Call(callee, arguments, []):
                return self._result(self.known(callee), list(map(self.value, arguments)))
        raise unsupported(node)

    def whole(self, node: ast.expr) -> Value:
        return widened(self._code, self.value(node), INT)

    def condition(self, node: ast.expr) -> Value:
        if isinstance(node, ast.BoolOp):
            return self._lazily(node.op, map(self.condition, node.values))
        return truth(self._code, self.value(node))

    def _comparisons(self, node: ast.Compare) -> Iterator[Value]:
        left = self.value(node.left)
        for test, right in zip(node.ops, map(self.value, node.comparators), strict=True):
            yield compared(self._code, type(test), left, right)
            left = right

    def _lazily(self, operator: ast.boolop, conditions: Iterable[Value]) -> Value:
        """`and` or `or`. The code of each condition is written only as it is taken from the iterable."""
        code, is_and = self._code, isinstance(operator, ast.And)
        outcome, end = code.variable(constant(is_and)), code.label()
        for condition in conditions:
            code.write(outcome, condition)
            onward = code.label()
            code.branch(condition, *((onward, end) if is_and else (end, onward)))
            code.begin(onward)
        code.begin(end)
        return code.read(outcome)

    def _either(self, node: ast.IfExp) -> Value:
        code = self._code
        otherwise, end = code.label(), code.label()
        code.go_on_if(self.condition(node.test), otherwise)
        outcome = code.variable(self.value(node.body))
        code.jump(end)
        code.begin(otherwise)
        code.write(outcome, widened(code, self.value(node.orelse), outcome.kind))
        code.begin(end)
        return code.read(outcome)

    def _result(self, callee: Any, arguments: Sequence[Value]) -> Value:
        if isinstance(callee, Operation):
            return callee.write(self._code, *arguments)
        if callee in _BUILT_INS:
            return _BUILT_INS[callee](self._code, *arguments)
        if len(getattr(callee, "_fields", ())) == len(arguments) > 0:
            return tuple_of(arguments, callee._fields)
        if not inspect.isfunction(function := getattr(callee, "__wrapped__", None)):
            raise TypeError(f"a lean kernel cannot call {callee}")
        return self._call(self._code, function, tuple_of(arguments))

    def place(self, node: ast.Attribute | ast.Subscript) -> Value:
        """The part of a value that is named or indexed. An item of an array is not yet read."""
        owner = self.value(node.value)
        if isinstance(node, ast.Attribute):
            return self._attribute(owner, node.attr)
        if isinstance(owner.kind, Tuple):
            return items_of(owner)[int(ast.literal_eval(node.slice))]
        *outer, last = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        for index in outer:
            owner = memory.indexed(self._code, owner, self._index(owner, index))
        if isinstance(last, ast.Slice) and last.step is None:
            start, stop = (self._index(owner, each) if each else None for each in (last.lower, last.upper))
            return memory.sliced(self._code, owner, start, stop)
        return memory.indexed(self._code, owner, self._index(owner, last))

    def _index(self, array: Value, node: ast.expr) -> Value:
        match node:
            case ast.UnaryOp(ast.USub(), ast.Constant(int(back))) if back:
                return combined(self._code, ast.Sub, memory.shape_of(array)[0], constant(back))
        return self.whole(node)

    def _attribute(self, owner: Value, name: str) -> Value:
        match owner.kind:
            case Tuple(names=names) if name in names:
                return items_of(owner)[names.index(name)]
            case Pinned(fields) if name in fields.names:
                at = fields.names.index(name)
                return memory.read_words(self._code, owner.operand, fields.start_of(at), fields.items[at])
        if name == "shape":
            return tuple_of(memory.shape_of(owner))
        return memory.field_of(self._code, owner, name)
