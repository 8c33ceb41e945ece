"""Translates routines from Python to LLVM's text form."""

import ast
import inspect
import math
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ludometry.core.syntax import parsed_module
from ludometry.rules.routines import intrinsics
from ludometry.rules.routines.instructions import ITEMS, Instructions, Value, constant, llvm_type, symbol
from ludometry.rules.routines.memory import (
    Address,
    Floats,
    Singles,
    Words,
    address,
)

_OF_MATH = (math.sqrt, math.exp, math.log, math.sin, math.cos, math.pow)


def module_text(exported: Iterable[Any]) -> str:
    """A module with these routines, and private copies of all that they call."""
    waiting, texts = list(exported), [intrinsics.DECLARATIONS]
    public = len(waiting)
    for number, routine in enumerate(waiting):
        translator = _Translator(routine)
        texts.append(translator.function("" if number < public else "internal"))
        waiting += [each for each in dict.fromkeys(translator.callees) if each not in waiting]
    return "\n".join(texts)


@cache
def _definitions(file: str) -> dict[str, ast.FunctionDef]:
    tree = parsed_module(Path(file).read_bytes())
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


class _Translator(Instructions):
    """Translates one routine. Variables live in stack slots, which LLVM turns into registers."""

    def __init__(self, routine: Any) -> None:
        super().__init__(routine)
        self.callees: list[Any] = []
        self._variables: dict[str, Value] = {}
        self._loops: list[tuple[str, str]] = []

    def function(self, linkage: str) -> str:
        *parameters, (_, self._returns) = inspect.get_annotations(self.source).items()
        for name, kind in parameters:
            self._assign(ast.Name(name), Value(f"%{name}.given", kind))
        self._block(_definitions(self.source.__code__.co_filename)[self.source.__name__].body)
        self._lines.append("ret void" if self._returns is None else "unreachable")
        listed = ", ".join(
            f"{llvm_type(kind)} {'zeroext ' * (kind is bool)}%{x}.given" for x, kind in parameters
        )
        returns = "zeroext i1" if self._returns is bool else llvm_type(self._returns)
        head = f'define {linkage} {returns} @"{symbol(self.source)}"({listed}) nounwind {self.routine.hint}'
        return "\n".join([head + " {", *self._slots, *self._lines, "}"])

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for self._at in statements:
            self._statement(self._at)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case ast.Expr(value):
                self._value(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, each in zip(targets, list(map(self._value, values)), strict=True):
                    self._assign(target, each)
            case ast.Assign(targets, value):
                found = self._value(value)
                for target in targets:
                    self._assign(target, found)
            case ast.AugAssign(target, operator, value):
                self._assign(target, self._arithmetic(self._value(target), operator, self._value(value)))
            case ast.Return(value):
                result = "" if value is None else self._as(self._value(value), self._returns).text
                self._lines += [f"ret {llvm_type(self._returns)} {result}", f"{self._labels(1)[0]}:"]
            case ast.If(test, body, otherwise):
                yes, no, end = self._labels(3)
                self._branch(self._value(test), yes, no, yes)
                self._block(body)
                self._jump(end, no)
                self._block(otherwise)
                self._jump(end, end)
            case ast.While(test, body, []):
                head, inside, end = self._labels(3)
                self._jump(head, head)
                self._branch(self._value(test), inside, end, inside)
                self._loop_body(body, head, end)
            case ast.For(target, ast.Call(ast.Name("range"), limits), body, []):
                self._count(target, limits, body)
            case ast.Break() | ast.Continue():
                self._jump(self._loops[-1][isinstance(node, ast.Break)], self._labels(1)[0])
            case _:
                raise self._fail(node, "a routine cannot have this statement")

    def _loop_body(self, body: Sequence[ast.stmt], head: str, end: str) -> None:
        self._loops.append((head, end))
        self._block(body)
        self._loops.pop()
        self._jump(head, end)

    def _count(self, target: ast.expr, limits: Sequence[ast.expr], body: Sequence[ast.stmt]) -> None:
        """A step that is not a negative constant is taken to be positive."""
        given = [self._as(self._value(each), int) for each in limits]
        start, stop, step = [*[constant(0)] * (len(given) == 1), *given, constant(1)][:3]
        counter, (head, inside, end) = self._slot(int), self._labels(3)
        self._store(counter, start)
        self._jump(head, head)
        now = self._load(counter)
        goes_on = f"icmp {'sgt' if step.text.startswith('-') else 'slt'} i64 {now.text}, {stop.text}"
        self._branch(self._emit(goes_on, bool), inside, end, inside)
        self._store(counter, self._emit(f"add nsw i64 {now.text}, {step.text}", int))
        self._assign(target, now)
        self._loop_body(body, head, end)

    def _place(self, node: ast.expr) -> tuple[Value, str]:
        """Where a field or an item lies, and how it is stored."""
        if isinstance(node, ast.Subscript):
            pointer = self._value(node.value)
            kind = float if pointer.kind in (Floats, Singles) else int
            return Value(self._item(pointer, self._value(node.slice)), kind), ITEMS[pointer.kind]
        assert isinstance(node, ast.Attribute)
        owner = self._value(node.value)
        kind, offset = owner.kind.fields[node.attr], owner.kind.offset(node.attr)
        return self._emit(f"getelementptr i8, ptr {owner.text}, i64 {offset}", kind), llvm_type(kind)

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            if target.id not in self._variables:
                self._variables[target.id] = self._slot(value.kind)
            if self._variables[target.id].kind is bool and value.kind is not bool:
                raise self._fail(target, f"{target.id} is a truth")
            self._store(self._variables[target.id], value)
            return
        place, stored = self._place(target)
        if stored in ("i8", "i32"):
            narrow = self._emit(f"trunc i64 {self._as(value, int).text} to {stored}", None)
            self._lines.append(f"store {stored} {narrow.text}, ptr {place.text}, align 1")
        elif stored == "float":
            narrow = self._emit(f"fptrunc double {self._as(value, float).text} to float", None)
            self._lines.append(f"store float {narrow.text}, ptr {place.text}, align 1")
        else:
            self._store(place, value)

    def _global(self, node: ast.expr) -> Any:
        """What a name outside the routine stands for, or None for anything else."""
        if isinstance(node, ast.Attribute) and inspect.ismodule(owner := self._global(node.value)):
            return getattr(owner, node.attr)
        if isinstance(node, ast.Name) and node.id not in self._variables:
            return (self.source.__builtins__ | self.source.__globals__)[node.id]
        return None

    def _value(self, node: ast.expr) -> Value:
        if (known := self._global(node)) is not None:
            return constant(known)
        match node:
            case ast.Constant(value):
                return constant(value)
            case ast.Name(name):
                return self._load(self._variables[name])
            case ast.NamedExpr(target, value):
                self._assign(target, found := self._value(value))
                return found
            case ast.Attribute() | ast.Subscript():
                place, stored = self._place(node)
                if stored not in ("i8", "i32", "float"):
                    return self._load(place)
                narrow = self._emit(f"load {stored}, ptr {place.text}, align 1", None)
                if stored == "float":
                    return self._emit(f"fpext float {narrow.text} to double", float)
                return self._emit(
                    f"{'zext' if stored == 'i8' else 'sext'} {stored} {narrow.text} to i64", int
                )
            case ast.BinOp(left, operator, right):
                return self._arithmetic(self._value(left), operator, self._value(right))
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
                return constant(-number)
            case ast.UnaryOp(ast.USub(), operand):
                return self._arithmetic(constant(-1), ast.Mult(), self._value(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return self._arithmetic(constant(-1), ast.BitXor(), self._value(operand))
            case ast.UnaryOp(ast.Not(), operand):
                return self._emit(f"xor i1 {self._as(self._value(operand), bool).text}, true", bool)
            case ast.Compare(left, [ast.In() | ast.NotIn() as operator], [ast.Tuple(options)]):
                sought, found = self._value(left), constant(False)
                for option in options:
                    is_it = self._compare(sought, ast.Eq(), self._value(option))
                    found = self._arithmetic(found, ast.BitOr(), is_it)
                return self._emit(f"xor i1 {found.text}, {constant(type(operator) is ast.NotIn).text}", bool)
            case ast.Compare(left, operators, others):
                operands, found = list(map(self._value, [left, *others])), constant(True)
                for one, relation, other in zip(operands, operators, operands[1:], strict=False):
                    found = self._arithmetic(found, ast.BitAnd(), self._compare(one, relation, other))
                return found
            case ast.BoolOp(connective, operands):
                return self._short_circuit(isinstance(connective, ast.And), operands)
            case ast.IfExp(test, if_true, if_false):
                yes, no, end = self._labels(3)
                self._branch(self._value(test), yes, no, yes)
                result = self._slot((first := self._value(if_true)).kind)
                self._store(result, first)
                self._jump(end, no)
                self._store(result, self._value(if_false))
                self._jump(end, end)
                return self._load(result)
            case ast.Call(function, [field], []) if self._global(function) is intrinsics.place_of:
                return self._place(field)[0]._replace(kind=Words)
            case ast.Call(function, [item], []) if self._global(function) is intrinsics.expect:
                place = self._emit(f"ptrtoint ptr {self._place(item)[0].text} to i64", int)
                return self._declared_call(intrinsics.prefetch, [place], node)
            case ast.Call(function, arguments, []):
                return self._call(self._global(function), list(map(self._value, arguments)), node)
        raise self._fail(node, "a routine cannot have this expression")

    def _short_circuit(self, is_and: bool, operands: Sequence[ast.expr]) -> Value:
        """Unlike in Python, the result is always a truth."""
        result, (end,) = self._slot(bool), self._labels(1)
        for operand in operands:
            self._store(result, found := self._as(self._value(operand), bool))
            (later,) = self._labels(1)
            self._branch(found, *((later, end) if is_and else (end, later)), later)
        self._jump(end, end)
        return self._load(result)

    def _call(self, function: Any, arguments: list[Value], node: ast.Call) -> Value:
        if hasattr(function, "llvm") or hasattr(function, "function"):
            return self._declared_call(function, arguments, node)
        first = arguments[0]
        if function is intrinsics.scratch:
            return self._slot(int, int(first.text))._replace(kind=Words)
        if function is address:
            return self._emit(f"ptrtoint ptr {first.text} to i64", int)
        if isinstance(function, type) and issubclass(function, Address):
            return self._emit(f"inttoptr i64 {self._as(first, int).text} to ptr", function)
        if function is int and first.kind is float:
            return self._emit(f"call i64 @llvm.fptosi.sat.i64.f64(double {first.text})", int)
        if function in (int, float, bool):
            return self._as(first, function)
        if function is math.floor:
            return self._call(
                int, [self._emit(f"call double @llvm.floor.f64(double {first.text})", float)], node
            )
        if function in _OF_MATH or (function is abs and first.kind is float):
            listed = ", ".join(f"double {self._as(each, float).text}" for each in arguments)
            return self._emit(
                f"call double @llvm.{function.__name__.replace('abs', 'fabs')}.f64({listed})", float
            )
        if function is abs:
            return self._call(max, [first, self._arithmetic(constant(0), ast.Sub(), first)], node)
        if function not in (min, max):
            raise self._fail(node, f"a routine cannot call {function}")
        for other in arguments[1:]:
            is_better = self._compare(other, ast.Lt() if function is min else ast.Gt(), first).text
            new, old, kind = self._alike(other, first)
            first = self._emit(
                f"select i1 {is_better}, {llvm_type(kind)} {new}, {llvm_type(kind)} {old}", kind
            )
        return first

    def _declared_call(self, callee: Any, arguments: list[Value], node: ast.Call) -> Value:
        *kinds, returns = inspect.get_annotations(getattr(callee, "function", callee)).values()
        if len(kinds) != len(arguments):
            raise self._fail(node, f"{len(kinds)} arguments are needed")
        given = [self._as(value, kind) for value, kind in zip(arguments, kinds, strict=True)]
        result = f"%v{next(self._numbers)}"
        if hasattr(callee, "llvm"):
            self._lines.append(callee.llvm.format(*(each.text for each in given), r=result))
            return Value(result, returns)
        self.callees.append(callee)
        listed = ", ".join(f"{llvm_type(kind)} {'zeroext ' * (kind is bool)}{text}" for text, kind in given)
        call = f'call {llvm_type(returns)} @"{symbol(callee.function)}"({listed})'
        self._lines.append(call if returns is None else f"{result} = {call}")
        return Value(result, returns)
