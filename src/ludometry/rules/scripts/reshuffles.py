"""Shortens an earlier trial that a game needs only because it shuffles the deck that they share."""

import ast
from collections.abc import Sequence

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.effects import Effects
from ludometry.rules.scripts.trials import counted_loop, number


def shortened(loop: ast.stmt, set_up: Sequence[ast.stmt], needs: set[str], effects: Effects) -> ast.stmt:
    """A deck that is shuffled in every pass is left as by one shuffle. Other statements stay the same."""
    found = counted_loop(loop) if isinstance(loop, ast.For) and not loop.orelse else None
    if not found or trees.jumps(found.body) or (number(found.count, set_up[: set_up.index(loop)]) or 0) < 1:
        return loop
    needed = set().union(*map(effects.aliases.held_by, needs))
    changing = [line for line in found.body if effects.changes(line) & needed]
    if len(changing) != 1 or trees.bound(loop) & (needs | effects.reads(changing)):
        return loop
    if _is_shuffle(changing[0], effects):
        return changing[0]
    match _callee(changing[0], effects):
        case ast.FunctionDef(_, parameters, [first, *rest]) if _is_shuffle(first, effects):
            is_global = not trees.mentioned(first) & {*trees.parameters(parameters), *trees.bound(rest)}
            changed = Effects([*set_up, *rest]).changes(rest)
            if is_global and not changed & needed and not trees.declared(rest):
                return first
    return loop


def _is_shuffle(line: ast.stmt, effects: Effects) -> bool:
    match line:
        case ast.Expr(ast.Call(function, [ast.Name()], []) as call):
            return trees.called(call) == "shuffle" and bool(effects.outside.full_name(function))
    return False


def _callee(line: ast.stmt, effects: Effects) -> ast.AST | None:
    """The one function that a plain assignment runs, as in `hand = deal()`."""
    match line:
        case ast.Assign([ast.Name()], ast.Call(ast.Name(), [], []) as call):
            reached = effects.reached(call)
            return reached[0] if len(reached) == 1 else None
    return None
