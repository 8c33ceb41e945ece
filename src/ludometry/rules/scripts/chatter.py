"""Takes out of a pass what only serves the script's running commentary."""

import ast
from collections.abc import Collection, Sequence

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.effects import Effects


def idle_lines(body: Sequence[ast.stmt], kept: Collection[str], effects: Effects) -> set[ast.AST]:
    """The statements that keep up variables which no result depends on, and which are not to be `kept`."""
    lines = [node for node in trees.in_scope(body) if isinstance(node, ast.stmt)]
    unneeded = trees.bound(body) - effects.shared(body) - set(kept)

    def is_idle(line: ast.stmt) -> bool:
        if isinstance(line, ast.If):
            return all(map(is_idle, [*line.body, *line.orelse])) and effects.is_idle(line.test)
        sides = trees.assignment(line)
        return (sides[0] in unneeded and effects.is_idle(sides[1])) if sides else isinstance(line, ast.Pass)

    while True:
        idle: set[ast.AST] = {line for line in lines if is_idle(line)}
        within = set(trees.walk(list(idle)))
        if not (named := {name.id for name in trees.outer_names(body) if name not in within} & unneeded):
            return {line for line in idle if trees.bound(line)}
        unneeded -= named


def hand_on_first_number(body: Sequence[ast.stmt], index: str, effects: Effects) -> None:
    """Where a function is told the number of the pass only to print it, tell it that of the first."""
    functions = [each for each in effects.reached(body) if isinstance(each, ast.FunctionDef)]
    for call in trees.in_scope(body) if index not in trees.bound(body) else ():
        callees = [each for each in functions if each.name == trees.called(call)]
        if not isinstance(call, ast.Call) or len(callees) != 1 or callees[0].decorator_list:
            continue
        if any(isinstance(each, ast.Starred) for each in call.args):
            continue
        placed = [each.arg for each in callees[0].args.posonlyargs + callees[0].args.args]
        placed = placed[1:] if isinstance(call.func, ast.Attribute) else placed
        named = {x.arg: x.value for x in call.keywords if x.arg and x.arg in placed}
        numbers = {
            name
            for parameter, value in (dict(zip(placed, call.args, strict=False)) | named).items()
            if _is_number(value, index) and effects.only_prints(callees[0], parameter)
            for name in trees.outer_names(value)
        }
        trees.replace_within(call, lambda x, numbers=numbers: trees.constant(0, x) if x in numbers else None)  # type: ignore[misc]


def _is_number(value: ast.expr, index: str) -> bool:
    match value:
        case ast.BinOp(ast.Name(name), ast.Add(), ast.Constant()) | ast.Name(name):
            return name == index
    return False
