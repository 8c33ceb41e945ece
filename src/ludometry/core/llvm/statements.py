"""Translates the statements of a function."""

import ast
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ludometry.core.llvm.arithmetic import ONE, ZERO, chosen, compared
from ludometry.core.llvm.code import Code
from ludometry.core.llvm.expressions import Expressions, unsupported
from ludometry.core.llvm.kinds import INT, NONE, Value, items_of
from ludometry.core.syntax import parsed_module


class _Loop(NamedTuple):
    """The labels to which `continue` and `break` jump."""

    next_turn: str
    end: str


class Turns(NamedTuple):
    """The counter of a `for`, and the item for each of its values."""

    start: Value
    stop: Value
    step: Value
    item: Callable[[Value], Value]


@cache
def _functions_in(file: str) -> dict[str, ast.FunctionDef]:
    module = parsed_module(Path(file).read_bytes())
    return {each.name: each for each in module.body if isinstance(each, ast.FunctionDef)}


class Body(Expressions):
    """The code of one function. A subclass says how it gives back its result."""

    def __init__(self, code: Code, function: Callable[..., Any]) -> None:
        super().__init__(code, function)
        definition = _functions_in(function.__code__.co_filename).get(function.__qualname__)
        if definition is None:
            raise TypeError(f"{function.__qualname__} is not at the top level of its module")
        self._function, self.definition, self._line = function, definition, definition.lineno
        self._loops: list[_Loop] = []

    def give_back(self, value: Value) -> None:
        raise NotImplementedError

    def turns(self, source: ast.expr) -> Turns:
        match source:
            case ast.Call(ast.Name("range"), [_] | [_, _] | [_, _, _] as arguments, []):
                bounds = list(map(self.whole, arguments))
                start, stop, step, *_ = [ZERO, *bounds, ONE] if len(bounds) == 1 else [*bounds, ONE]
                return Turns(start, stop, step, lambda count: count)
        raise unsupported(source)

    def translate(self, arguments: Value) -> None:
        try:
            self._assign(ast.Tuple([ast.Name(each.arg) for each in self.definition.args.args]), arguments)
            self._block(self.definition.body)
        except TypeError as error:
            error.add_note(f"in {self._function.__module__}.{self._function.__name__}, line {self._line}")
            raise

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self._line = statement.lineno
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        code = self.code
        match node:
            case ast.Expr(ast.Constant(str())) | ast.Pass():
                pass
            case ast.Expr(call):
                self.value(call)
            case ast.Assign(targets, source):
                value = self.value(source)
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, _, ast.expr() as source):
                self._assign(target, self.value(source))
            case ast.AugAssign(ast.Name() as name, operator, change):
                self._assign(name, self.value(ast.BinOp(name, operator, change)))
            case ast.AugAssign(ast.Attribute() | ast.Subscript() as target, operator, change):
                place = self.place(target)
                self.store(place, self.operated(operator, self.load(place), self.value(change)))
            case ast.If():
                self._if(node)
            case ast.While(orelse=[]):
                self._while(node)
            case ast.For(orelse=[]):
                self._for(node)
            case ast.Continue():
                code.jump(self._loops[-1].next_turn)
            case ast.Break():
                code.jump(self._loops[-1].end)
            case ast.Return(result):
                self.give_back(self.value(result) if result else NONE)
            case _:
                raise unsupported(node)

    def _assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name("_"):
                pass
            case ast.Name(name):
                self.set_variable(name, value)
            case ast.Tuple(targets):
                if len(items := items_of(value)) != len(targets):
                    raise TypeError(f"expected {len(targets)} values, not {len(items)}")
                for each, item in zip(targets, items, strict=True):
                    self._assign(each, item)
            case ast.Attribute() | ast.Subscript():
                self.store(self.place(target), value)
            case _:
                raise unsupported(target)

    def _if(self, node: ast.If) -> None:
        code = self.code
        otherwise, end = code.label(), code.label()
        code.go_on_if(self.condition(node.test), otherwise)
        self._block(node.body)
        code.jump(end)
        code.begin(otherwise)
        self._block(node.orelse)
        code.begin(end)

    def _loop_body(self, loop: _Loop, statements: Sequence[ast.stmt]) -> None:
        self._loops.append(loop)
        self._block(statements)
        self._loops.pop()

    def _while(self, node: ast.While) -> None:
        code = self.code
        loop = _Loop(code.label(), code.label())
        code.begin(loop.next_turn)
        code.go_on_if(self.condition(node.test), loop.end)
        self._loop_body(loop, node.body)
        code.jump(loop.next_turn)
        code.begin(loop.end)

    def _for(self, node: ast.For) -> None:
        code, turns = self.code, self.turns(node.iter)
        counter, head, loop = code.variable(turns.start), code.label(), _Loop(code.label(), code.label())
        code.begin(head)
        count = code.read(counter)
        is_below, is_above = (compared(code, test, count, turns.stop) for test in (ast.Lt, ast.Gt))
        code.go_on_if(chosen(code, compared(code, ast.Gt, turns.step, ZERO), is_below, is_above), loop.end)
        self._assign(node.target, turns.item(count))
        self._loop_body(loop, node.body)
        code.begin(loop.next_turn)
        code.write(counter, code.value(INT, f"add nsw {count}, {turns.step.operand}"))
        code.jump(head)
        code.begin(loop.end)
