"""Keeps a list of rolls sorted as it grows, if nothing that reads it goes by its order.

Twelve dice then fall in 6,188 ways, and not in two billion.
"""

import ast

from ludometry.rules.compiler.forgetting.blindness import (
    ARRAY,
    LIST,
    order_may_go,
)
from ludometry.rules.compiler.forgetting.reading import Changes, Code, is_simple
from ludometry.rules.language.trees import expression


def with_sorted_rolls(code: Code) -> Changes:
    for node in code.nodes:
        if isinstance(node, ast.ListComp) and code.may_stop(node) and order_may_go(code, [node], LIST):
            items = ast.copy_location(ast.GeneratorExp(node.elt, node.generators), node)
            return {node: expression("__in_no_order(x)", node, x=items)}
        if (parts := _of_numpy(code, node)) and order_may_go(code, [node], ARRAY):
            template = "__array_of_rolls(__in_no_order(x for i in __range(n)))"
            return {node: expression(template, node, x=parts[0], n=parts[1], i="pass of an array'")}
    return {}


def _of_numpy(code: Code, node: ast.AST) -> tuple[ast.expr, ast.expr] | None:
    """One roll of `np.random.randint(1, 7, size=n)`, and their number."""
    match node:
        case ast.Call(function, [low, high, size], []) | ast.Call(
            function, [low, high], [ast.keyword("size", size)]
        ):
            if code.library_call(node) == "numpy_random.integers" and all(map(is_simple, (low, high, size))):
                return expression("f(a, b)", node, f=function, a=low, b=high), size
    return None
