"""Translates the statements of a lean kernel."""

import ast
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ludometry.core.lean import memory
from ludometry.core.lean.arithmetic import ONE, ZERO, chosen, combined, compared, widened
from ludometry.core.lean.code import Code
from ludometry.core.lean.expressions import Caller, Expressions, unsupported
from ludometry.core.lean.kinds import INT, NONE, NOTHING, Kind, Value, constant, items_of, tuple_of
from ludometry.core.syntax import parsed_module


class _Loop(NamedTuple):
    """The labels to which `continue` and `break` jump."""

    next_turn: str
    end: str


class _Turns(NamedTuple):
    """The counter of a `for`, and the item for each of its values."""

    start: Value
    stop: Value
    step: Value
    item: Callable[[Value], Value]


def returned_type(kind: Kind) -> str:
    return f"{{{', '.join(kind.types)}}}"


@cache
def _functions_in(file: str) -> dict[str, ast.FunctionDef]:
    module = parsed_module(Path(file).read_bytes())
    return {each.name: each for each in module.body if isinstance(each, ast.FunctionDef)}


class Body:
    """The code of one function, for one kind of arguments."""

    def __init__(self, code: Code, function: Callable[..., Any], call: Caller) -> None:
        self.code, self._function = code, function
        definition = _functions_in(function.__code__.co_filename).get(function.__qualname__)
        if definition is None:
            raise TypeError(f"{function.__qualname__} is not at the top level of its module")
        self._definition, self._line = definition, definition.lineno
        has_result = any(isinstance(each, ast.Return) and each.value for each in ast.walk(definition))
        self.returns: Kind | None = None if has_result else NOTHING
        """It is known from the first `return` on."""
        self._expressions = Expressions(code, function, call)
        self._loops: list[_Loop] = []

    def translate(self, arguments: Value) -> None:
        try:
            self._assign(ast.Tuple([ast.Name(each.arg) for each in self._definition.args.args]), arguments)
            self._block(self._definition.body)
        except TypeError as error:
            error.add_note(f"in {self._function.__module__}.{self._function.__name__}, line {self._line}")
            raise

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self._line = statement.lineno
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        code, expressions = self.code, self._expressions
        match node:
            case ast.Expr(ast.Constant(str())):
                pass
            case ast.Expr(call):
                expressions.value(call)
            case ast.Assign(targets, source):
                value = expressions.value(source)
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, _, ast.expr() as source):
                self._assign(target, expressions.value(source))
            case ast.AugAssign(ast.Name() as name, operator, change):
                self._assign(name, expressions.value(ast.BinOp(name, operator, change)))
            case ast.AugAssign(ast.Attribute() | ast.Subscript() as target, operator, change):
                place = expressions.place(target)
                value = combined(code, type(operator), memory.loaded(code, place), expressions.value(change))
                memory.store(code, place, value)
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
                self._return(expressions.value(result) if result else NONE)
            case _:
                raise unsupported(node)

    def _assign(self, target: ast.expr, value: Value) -> None:
        code, variables = self.code, self._expressions.variables
        match target:
            case ast.Name("_"):
                pass
            case ast.Name(name) if name in variables:
                code.write(variables[name], widened(code, value, variables[name].kind))
            case ast.Name(name):
                variables[name] = code.variable(value)
            case ast.Tuple(targets):
                if len(items := items_of(value)) != len(targets):
                    raise TypeError(f"expected {len(targets)} values, not {len(items)}")
                for each, item in zip(targets, items, strict=True):
                    self._assign(each, item)
            case ast.Attribute() | ast.Subscript():
                memory.store(code, self._expressions.place(target), value)
            case _:
                raise unsupported(target)

    def _if(self, node: ast.If) -> None:
        code = self.code
        otherwise, end = code.label(), code.label()
        code.go_on_if(self._expressions.condition(node.test), otherwise)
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
        code.go_on_if(self._expressions.condition(node.test), loop.end)
        self._loop_body(loop, node.body)
        code.jump(loop.next_turn)
        code.begin(loop.end)

    def _for(self, node: ast.For) -> None:
        code, turns = self.code, self._turns(node.iter)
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

    def _turns(self, source: ast.expr) -> _Turns:
        code, expressions, way = self.code, self._expressions, ""
        match source:
            case ast.Call(ast.Name("range"), [_] | [_, _] | [_, _, _] as arguments, []):
                bounds = list(map(expressions.whole, arguments))
                start, stop, step, *_ = [ZERO, *bounds, ONE] if len(bounds) == 1 else [*bounds, ONE]
                return _Turns(start, stop, step, lambda count: count)
            case ast.Call(ast.Name("enumerate" | "reversed") as wrapper, [inner], []):
                way, source = wrapper.id, inner
        array = expressions.value(source)
        length = memory.shape_of(array)[0]

        def item(index: Value) -> Value:
            found = memory.loaded(code, memory.indexed(code, array, index))
            return tuple_of([index, found]) if way == "enumerate" else found

        if way == "reversed":
            return _Turns(combined(code, ast.Sub, length, ONE), constant(-1), constant(-1), item)
        return _Turns(ZERO, length, ONE, item)

    def _return(self, value: Value) -> None:
        self.returns = self.returns or value.kind
        value, whole_type = widened(self.code, value, self.returns), returned_type(self.returns)
        whole = "zeroinitializer"
        for at, (part_type, part) in enumerate(zip(value.kind.types, value.parts, strict=True)):
            whole = self.code.operand(f"insertvalue {whole_type} {whole}, {part_type} {part}, {at}")
        self.code.do(f"ret {whole_type} {whole}")
