"""Translates expressions."""

import ast
import builtins
import inspect
import math
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from typing import Any

from ludometry.core.llvm.arithmetic import combined, compared, extreme, magnitude, truth, whole_part, widened
from ludometry.core.llvm.code import Code, Operation, Variable
from ludometry.core.llvm.kinds import BOOL, FLOAT, INT, Value, constant, items_of, tuple_of


def _of_floats(name: str, code: Code, *numbers: Value) -> Value:
    return code.intrinsic(f"{name}.f64", FLOAT, *(widened(code, each, FLOAT) for each in numbers))


_OF_MATH = (math.sqrt, math.exp, math.log, math.log2, math.sin, math.cos, math.pow)
_BUILT_INS: dict[object, Callable[..., Value]] = {
    min: lambda code, first, second, *others: extreme(code, ast.Lt, first, second, *others),
    max: lambda code, first, second, *others: extreme(code, ast.Gt, first, second, *others),
    abs: magnitude,
    bool: truth,
    int: whole_part,
    float: lambda code, number: widened(code, number, FLOAT),
    math.floor: lambda code, number: whole_part(code, _of_floats("floor", code, number)),
    **{each: partial(_of_floats, each.__name__) for each in _OF_MATH},
}


def unsupported(node: ast.AST) -> TypeError:
    return TypeError(f"compiled code cannot have `{ast.unparse(node).splitlines()[0]}`")


class Expressions:
    """The names of one function, and the code for what is computed from them. A subclass adds memory."""

    def __init__(self, code: Code, function: Callable[..., Any]) -> None:
        self.code = code
        self._variables: dict[str, Variable] = {}
        self._local_names = function.__code__.co_varnames
        self._globals = ChainMap(function.__globals__, vars(builtins))

    def place(self, node: ast.Attribute | ast.Subscript) -> Value:
        """The part of a value that is named or indexed, which is not yet read."""
        raise NotImplementedError

    def load(self, place: Value) -> Value:
        raise NotImplementedError

    def store(self, place: Value, value: Value) -> None:
        raise NotImplementedError

    def operated(self, operator: ast.operator, left: Value, right: Value) -> Value:
        return combined(self.code, type(operator), left, right)

    def called(self, callee: Any, arguments: Sequence[ast.expr]) -> Value:
        return self.result_of(callee, list(map(self.value, arguments)))

    def result_of(self, callee: Any, arguments: Sequence[Value]) -> Value:
        if isinstance(callee, Operation):
            return callee.write(self.code, *arguments)
        if callee not in _BUILT_INS:
            raise TypeError(f"compiled code cannot call {callee}")
        return _BUILT_INS[callee](self.code, *arguments)

    def _is_module(self, node: ast.expr) -> bool:
        is_global = isinstance(node, ast.Name) and node.id not in self._local_names
        return is_global and inspect.ismodule(self._known(node))

    def _known(self, node: ast.expr) -> Any:
        """What a global name stands for, or a name within a module."""
        if isinstance(node, ast.Attribute) and self._is_module(node.value):
            return getattr(self._known(node.value), node.attr)
        if not isinstance(node, ast.Name):
            raise unsupported(node)
        if node.id in self._local_names or node.id not in self._globals:
            raise TypeError(f"{node.id} is not known here")
        return self._globals[node.id]

    def set_variable(self, name: str, value: Value) -> None:
        if variable := self._variables.get(name):
            self.code.write(variable, widened(self.code, value, variable.kind))
        else:
            self._variables[name] = self.code.variable(value)

    def value(self, node: ast.expr) -> Value:
        code = self.code
        match node:
            case ast.Name(name) if name in self._variables:
                return code.read(self._variables[name])
            case ast.Name():
                return constant(self._known(node))
            case ast.Attribute(owner) if self._is_module(owner):
                return constant(self._known(node))
            case ast.NamedExpr(ast.Name(name), source):
                self.set_variable(name, found := self.value(source))
                return found
            case ast.Constant(number):
                return constant(number)
            case ast.Tuple(items):
                return tuple_of(map(self.value, items))
            case ast.Attribute() | ast.Subscript():
                return self.load(self.place(node))
            case ast.BinOp(left, operator, right):
                return self.operated(operator, self.value(left), self.value(right))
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
                tests = [compared(code, ast.Eq, wanted, each) for each in offered]
                return reduce(partial(combined, code, ast.BitOr), tests)
            case ast.Compare(left, [ast.NotIn()], options):
                return self.value(ast.UnaryOp(ast.Not(), ast.Compare(left, [ast.In()], options)))
            case ast.Compare(left, [test], [right]):
                return compared(code, type(test), self.value(left), self.value(right))
            case ast.Compare():
                return self._lazily(ast.And(), self._comparisons(node))
            case ast.IfExp():
                return self._either(node)
            case ast.Call(callee, arguments, []):
                return self.called(self._known(callee), arguments)
        raise unsupported(node)

    def whole(self, node: ast.expr) -> Value:
        return widened(self.code, self.value(node), INT)

    def condition(self, node: ast.expr) -> Value:
        if isinstance(node, ast.BoolOp):
            return self._lazily(node.op, map(self.condition, node.values))
        return truth(self.code, self.value(node))

    def _comparisons(self, node: ast.Compare) -> Iterator[Value]:
        left = self.value(node.left)
        for test, right in zip(node.ops, map(self.value, node.comparators), strict=True):
            yield compared(self.code, type(test), left, right)
            left = right

    def _lazily(self, operator: ast.boolop, conditions: Iterable[Value]) -> Value:
        """`and` or `or`. The code of each condition is written only as it is taken from the iterable."""
        code, is_and = self.code, isinstance(operator, ast.And)
        outcome, end = code.variable(constant(is_and)), code.label()
        for condition in conditions:
            code.write(outcome, condition)
            onward = code.label()
            code.branch(condition, *((onward, end) if is_and else (end, onward)))
            code.begin(onward)
        code.begin(end)
        return code.read(outcome)

    def _either(self, node: ast.IfExp) -> Value:
        code = self.code
        otherwise, end = code.label(), code.label()
        code.go_on_if(self.condition(node.test), otherwise)
        outcome = code.variable(self.value(node.body))
        code.jump(end)
        code.begin(otherwise)
        code.write(outcome, widened(code, self.value(node.orelse), outcome.kind))
        code.begin(end)
        return code.read(outcome)
