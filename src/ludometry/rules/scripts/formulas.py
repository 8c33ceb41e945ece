"""Writes out the calls of functions that are one formula, so that the arrays in them can be followed."""

import ast

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.ways import Script


def written_out(script: Script, call: ast.Call) -> ast.expr | None:
    """A new expression with the value of a call, if its function does nothing but return one."""
    function = script.functions.get(trees.dotted(call.func))
    match function:
        case ast.FunctionDef(_, parameters, [ast.Return(ast.expr() as formula)], []):
            pass
        case _:
            return None
    scope = script.scope(call)
    hidden = trees.local_names(scope) if isinstance(scope, ast.FunctionDef) else set()
    given = script.arguments(function, [call])
    values = {name: value for name, value in given.items() if value}
    if values != given or call not in script.calls_of(function):
        return None
    has_scopes = any(
        isinstance(x, (ast.Lambda, ast.NamedExpr, *trees.COMPREHENSIONS)) for x in trees.walk(formula)
    )
    outer = (trees.mentioned(formula) - values.keys()) | {function.name}
    if has_scopes or outer & hidden or trees.mentioned(parameters.defaults) & hidden:
        return None
    if not script.effects.is_idle(list(values.values())):
        return None
    holder = ast.Expr(trees.copied(formula))
    for node in trees.walk(holder.value):
        ast.copy_location(node, call)
    trees.replace_within(
        holder, lambda x: trees.copied(values[x.id]) if isinstance(x, ast.Name) and x.id in values else None
    )
    return holder.value
