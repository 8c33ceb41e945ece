"""Tells whether anything goes by the order of a list or a dict, wherever it is passed on."""

import ast
from collections.abc import Sequence
from typing import Any, NamedTuple

from ludometry.rules.compiler.effects import CHANCE
from ludometry.rules.compiler.forgetting.reading import Code
from ludometry.rules.language.trees import bindings, names, walk

LIST, HAND, ARRAY, TALLY = "list", "hand", "array", "tally"
"""A hand is a list that is sorted again whenever it grows, so it is not enough if the rules sort it once."""

_BLIND = {
    *(
        f"builtins.{x}"
        for x in ("len", "sum", "min", "max", "sorted", "set", "frozenset", "any", "all", "bool")
    ),
    *(f"numpy.{x}" for x in ("sum", "min", "max", "mean", "sort", "unique", "bincount", "count_nonzero")),
    *("numpy.any", "numpy.all", "words.bag", "math.prod", "statistics.mean", "statistics.median"),
}
_PASSING_ON = {"builtins.list": LIST, "builtins.tuple": LIST, "numpy.array": ARRAY}
_BLIND_METHODS = {"count", "append", "remove", "extend", "sort", "sum", "min", "max", "mean", "any", "all"}
_BLIND_OF_TALLIES = {"get", "total", "pop", "setdefault", "update", "subtract", "clear"}
_BLIND_KEYWORDS = ("reverse", "default", "return_counts")


class _Holder(NamedTuple):
    """An expression whose value has the order of the rolls: in its items, or in the keys of a tally."""

    code: Code
    node: ast.AST
    kind: str


def order_may_go(code: Code, nodes: Sequence[ast.AST], kind: str) -> bool:
    """Whether nothing goes by the order of these values. If so, the linker learns which variables hold it."""
    holders = [_Holder(code, each, kind) for each in nodes]
    seen = {each[1:] for each in holders}
    for holder in holders:
        if (later := _passed_on(*holder)) is None:
            return False
        holders += [each for each in later if each[1:] not in seen]
        seen.update(each[1:] for each in later)
    code.linker.unordered.update(each.node.id for each in holders if isinstance(each.node, ast.Name))
    return True


def _passed_on(code: Code, node: ast.AST, kind: str) -> list[_Holder] | None:
    """The expressions that take on the order of a value; or None, if something may go by it."""
    taker = code.parents[node]
    outer = code.parents.get(taker)
    match taker:
        case ast.Assign([ast.Name(name)]) if name in code.mentions:
            is_sorted = _sorts(next(iter(code.later(taker)), None), name) and kind in (LIST, ARRAY)
            return [] if is_sorted else [_Holder(code, x, kind) for x in code.reads_after(taker, name)]
        case ast.Return() if (calls := calls_of(code)) is not None:
            return [_Holder(*each, kind) for each in calls]
        case ast.Call(_, given) if node in given:
            return _given_to(code, taker, given.index(node), kind)
        case ast.Attribute(_, "count") if kind != TALLY:
            return []
        case ast.Attribute(_, name) if isinstance(outer, ast.Call) and outer.func is taker:
            if name in ("keys", "values", "items", "copy"):
                return [_Holder(code, outer, kind if name == "copy" else LIST)]
            is_blind = name in (_BLIND_OF_TALLIES if kind == TALLY else _BLIND_METHODS)
            return [] if is_blind and all(each.arg in _BLIND_KEYWORDS for each in outer.keywords) else None
        case ast.AugAssign(target, ast.Add()) if target is node and kind in (LIST, HAND):
            return []
        case ast.Subscript(owner) if owner is node and kind == TALLY:
            return []
        case ast.Compare(_, [ast.In() | ast.NotIn()], [items]) if items is node:
            return []
        case ast.Compare(_, [_], [ast.Constant(int())]) if kind == ARRAY:
            return [_Holder(code, taker, ARRAY)]
        case ast.BinOp(left, ast.Add(), right) if kind in (LIST, HAND) and (
            _is_list(left) or _is_list(right)
        ):
            return [_Holder(code, taker, LIST)] if _is_list(right if left is node else left) else None
        case ast.If() | ast.While() | ast.UnaryOp(ast.Not()):
            return []
        case ast.comprehension(_, items) if items is node and outer and _takes_each_alike(code, outer):
            return [] if isinstance(outer, ast.SetComp) else [_Holder(code, outer, LIST)]
        case ast.For() if _only_adds(code, taker):
            return []
    return None


def _is_list(node: ast.expr) -> bool:
    is_repeated = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and _is_list(node.left)
    return is_repeated or isinstance(node, ast.List | ast.ListComp)


def _given_to(code: Code, call: ast.Call, place: int, kind: str) -> list[_Holder] | None:
    name, is_alone = code.library_call(call), len(call.args) == 1
    if name and is_alone and all(each.arg in _BLIND_KEYWORDS for each in call.keywords):
        return (
            []
            if name in _BLIND
            else [_Holder(code, call, _PASSING_ON[name])]
            if name in _PASSING_ON
            else None
        )
    if is_alone and not call.keywords and library_class(code, call.func) == "Counter":
        return [_Holder(code, call, TALLY)]
    callee = code.function(call.func)
    if not callee or callee.module.is_library or callee.marks or place >= len(callee.positional):
        return None
    inner, parameter = Code(callee, callee, code.linker), callee.positional[place]
    if any(isinstance(each, ast.Starred) for each in call.args) or parameter not in inner.mentions:
        return None
    if kind in (LIST, ARRAY) and _sorts(
        next(each for each in callee.node.body if parameter in names(each)), parameter
    ):
        return []
    return [_Holder(inner, each, kind) for each in inner.reads_after(callee.node, parameter)]


def calls_of(code: Code) -> list[tuple[Code, ast.Call]] | None:
    """All calls of a function at the top level, unless it is the game or is also used in another way."""
    own, rules = code.original, code.linker.rules
    if own is rules.game or own.owner or own.outer or own.marks or own.name in rules.module.variables:
        return None
    homes = dict.fromkeys([rules.game, *code.linker.effects.reached(rules.game)])
    codes = [code if each is own else Code(each, each, code.linker) for each in homes]
    found = [(x, y) for x in codes for y in x.nodes if isinstance(y, ast.Call) and x.function(y.func) is own]
    mentions = sum(getattr(each, "id", "") == own.name for each in walk(*rules.module.statements))
    return list(found) if len(found) == mentions else None


def library_class(code: Code, node: ast.expr) -> str:
    """The name of the library's class that an expression names, if it does."""
    found = None if {*names(node)} & code.definition.variables else code.definition.module.static(node)
    return "" if getattr(found, "is_own", True) else getattr(found, "name", "")


def _sorts(line: ast.stmt | None, name: str) -> bool:
    match line:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), "sort"), [], [] | [ast.keyword("reverse")])):
            return owner == name
    return False


def _takes_each_alike(code: Code, node: ast.AST) -> bool:
    """Whether what a comprehension makes of one item does not depend on those before."""
    has_passing = any(isinstance(each, ast.NamedExpr) for each in walk(node))
    is_quiet = code.effects(node) <= {CHANCE} and not code.may_hide_a_change(node)
    is_alike = is_quiet and not has_passing and not isinstance(node, ast.DictComp)
    return is_alike and not (code.has_choices and _rolls_by_item(code, node))


def _rolls_by_item(code: Code, node: Any) -> bool:
    """Whether it matters which item gets which roll. A check must tell CPython's position from its rolls."""
    items, made = {name for each in node.generators for name in names(each.target)}, node.elt
    if any(map(code.has_chance, node.generators)):
        return True
    is_either = isinstance(made, ast.IfExp) and not code.has_chance(made.test)
    rolling = list(filter(code.has_chance, [made.body, made.orelse] if is_either else [made]))
    return len(rolling) > 1 or any(items.intersection(names(each)) for each in rolling)


def _only_adds(code: Code, loop: ast.For) -> bool:
    """Whether a loop does nothing but add to counters that it does not read."""
    nodes = walk(*loop.body)
    lines = [each for each in nodes if isinstance(each, ast.stmt)]
    sums = [x for x in lines if isinstance(x, ast.AugAssign) and isinstance(x.op, ast.Add | ast.Sub)]
    if not all(each in sums or isinstance(each, ast.If) for each in lines):
        return False
    if any(isinstance(each, ast.Call | ast.NamedExpr) for each in nodes):
        return False
    counters = {x: x.target.value if isinstance(x.target, ast.Subscript) else x.target for x in sums}
    # Another name may stand for the list that is counted in.
    looks_within = (isinstance(x, ast.Subscript | ast.Attribute) and type(x.ctx) is ast.Load for x in nodes)
    if any(isinstance(each.target, ast.Subscript) for each in sums) and any(looks_within):
        return False
    counted = {getattr(each, "id", "") for each in counters.values()}
    read = {x.id for x in nodes if isinstance(x, ast.Name) and x not in counters.values()}
    within = set(nodes)
    is_left = all(
        x in code.mentions and within.issuperset(code.reads_after(loop, x))
        for x, _ in bindings([loop.target])
    )
    return is_left and not counted & read and all(_holds_numbers(code, each) for each in counted)


def _holds_numbers(code: Code, name: str) -> bool:
    """Whether a variable is only ever given a number, or a list of them."""
    stores = [code.parents[x] for x in code.mentions.get(name, ()) if isinstance(x.ctx, ast.Store)]
    given = [getattr(each, "value", None) for each in stores if not isinstance(each, ast.AugAssign)]

    def is_of_numbers(value: ast.expr | None) -> bool:
        match value:
            case ast.Constant(int()) | ast.BinOp(ast.List([ast.Constant(int())]), ast.Mult()):
                return True
        return isinstance(value, ast.List) and all(type(getattr(x, "value", None)) is int for x in value.elts)

    return bool(given) and name not in code.definition.parameters and all(map(is_of_numbers, given))
