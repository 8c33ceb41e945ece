"""Trial loops: the loops and comprehensions that repeat something with chance a number of times."""

import ast
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.whiles import Counting, counting

UNNAMED = f"result{trees.MARK}00"
"""The list that a comprehension fills, if the script gives it no name."""
UNNUMBERED = f"pass{trees.MARK}00"
"""The index of a loop that has no variable for it."""
ROW = f"row{trees.MARK}00"
"""The index of a loop that stands for arrays in which a script draws all its games at once."""

_OPERATIONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
}


@dataclass(frozen=True)
class Loop:
    """A loop that runs `count` times. `index` tells its passes apart, and `body` is one of them."""

    node: ast.stmt | ast.expr
    count: ast.expr
    index: str
    body: list[ast.stmt]
    counting: Counting | None = None
    """Of a `while` that does not plainly step a variable in each pass. It may be a game's own loop."""


def counted_loop(node: ast.AST, name: str = UNNAMED) -> Loop | None:
    """A node as a loop with a count, if it is one. A comprehension appends its items to `name`."""
    match node:
        case ast.For(ast.Name(index), items, body) if count := _length(items):
            return Loop(node, count, index, body)
        case ast.While():
            return _of_while(node)
        case ast.ListComp(item, [each]) | ast.GeneratorExp(item, [each]):
            if isinstance(each.target, ast.Name) and (count := _length(each.iter)):
                is_count = isinstance(item, ast.Constant) and item.value == 1
                body = trees.statements("x += 1" if is_count else "x.append(y)", item, x=name, y=item)
                for test in reversed(each.ifs):
                    body = [ast.copy_location(ast.If(test, body, []), test)]
                return Loop(node, count, each.target.id, body)
    return None


def _length(items: ast.expr) -> ast.expr | None:
    if not isinstance(items, ast.Call) or trees.called(items) not in ("range", "xrange", "arange"):
        return None
    match items.args:
        case [stop]:
            return stop
        case [ast.Constant(1), ast.BinOp(last, ast.Add(), ast.Constant(1))]:
            return last
        case [ast.Constant(0 | 1), stop] | [ast.Constant(0 | 1), stop, ast.Constant(1)]:
            return stop
        case [start, stop]:
            return trees.expression("b - a", items, a=start, b=stop)
    return None


def _of_while(node: ast.While) -> Loop | None:
    if not (found := counting(node)):
        return None
    count, index = found.count or trees.constant(None, node), found.index or UNNUMBERED
    is_each_pass = found.index and found.body is node.body and set(found.steps) <= set(node.body)
    if is_each_pass and not trees.jumps(node.body[: node.body.index(found.steps[0])]):
        return Loop(node, count, index, [line for line in node.body if line not in found.steps])
    return Loop(node, count, index, found.body, found)


def number(value: ast.expr, set_up: Sequence[ast.stmt]) -> float | None:
    """A value that is plain arithmetic on the numbers of the set-up, as a float."""
    known: dict[str, float | None] = {}
    for line in set_up:
        sides = trees.assignment(line)
        known |= {sides[0]: _folded(sides[1], known)} if sides else dict.fromkeys(trees.bound(line))
    return _folded(value, known)


def _folded(value: ast.expr, known: dict[str, float | None]) -> float | None:
    try:
        match value:
            case ast.Constant(int(given) | float(given)):
                return float(given)
            case ast.Name(name):
                return known.get(name)
            case ast.Call(ast.Name("int" | "round"), [inner]):
                return _folded(inner, known)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATIONS:
                return float(_OPERATIONS[type(sign)](_folded(left, known), _folded(right, known)))
    except (ArithmeticError, TypeError):
        pass
    return None
