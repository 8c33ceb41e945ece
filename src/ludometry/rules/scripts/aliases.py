"""Which variables of a scope may share a list or an object. It errs towards sharing."""

import ast
from collections import defaultdict
from collections.abc import Callable, Sequence

from ludometry.rules.scripts import trees

_GIVE_SCALARS = frozenset({"len", "int", "float", "str", "bool", "abs", "round", "range", "input", "randint"})
_GIVE_COPIES = frozenset({"list", "tuple", "set", "dict", "sorted", "copy", "sample", "Counter", "deque"})


def is_scalar(value: ast.AST) -> bool:
    """Whether a value is plainly one that nothing can change."""
    match value:
        case ast.Constant() | ast.JoinedStr() | ast.Compare():
            return not trees.is_unknown(value)  # The user may give a list or a dict for it.
        case ast.BinOp(left, operator, right):
            return isinstance(operator, ast.Pow | ast.FloorDiv) or (is_scalar(left) and is_scalar(right))
        case ast.UnaryOp(_, operand):
            return is_scalar(operand)
    return trees.called(value) in _GIVE_SCALARS and not getattr(value, "keywords", None)


class Aliases:
    """`reads` gives the globals that a call may hand out."""

    def __init__(self, body: trees.Code, reads: Callable[[ast.AST], set[str]]) -> None:
        self._reads = reads
        nodes = trees.in_scope(body)
        imports = {node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)}
        assigned = {x.id for x in nodes if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)}
        self._imported = trees.bound(list(imports)) - assigned
        """Two arrays share nothing for having both been made by numpy."""
        self._is: defaultdict[str, set[str]] = defaultdict(set)
        self._holds: defaultdict[str, set[str]] = defaultdict(set)
        flows = [flow for node in nodes for flow in _flows(node)]
        size = -1
        while size < (size := sum(map(len, (*self._is.values(), *self._holds.values())))):
            for target, value, is_whole in flows:
                self._flow(target, value, is_whole)

    def _flow(self, target: ast.expr, value: ast.expr, is_whole: bool) -> None:
        held = self.held(value)
        if isinstance(target, ast.Name):
            self._is[target.id] |= self.same(value) if is_whole else held
            self._holds[target.id] |= held
        elif isinstance(target, ast.Tuple | ast.List | ast.Starred):
            for part in trees.children(target):
                assert isinstance(part, ast.expr)
                self._flow(part, value, is_whole=False)
        elif owner := trees.root(target):
            for name in {owner, *self._is[owner]}:
                self._holds[name] |= held

    def same(self, value: ast.AST) -> set[str]:
        """The variables that change if this value itself is changed."""
        match value:
            case ast.Name(name):
                return {name, *self._is[name]}
            case ast.Call() if trees.called(value) in _GIVE_COPIES:
                return set()
            case (
                ast.Attribute() | ast.Subscript() | ast.Call() | ast.IfExp() | ast.BoolOp() | ast.NamedExpr()
            ):
                return self.held(value)
        return set()

    def held(self, value: ast.AST) -> set[str]:
        """The variables that change if anything within this value is changed."""
        match value:
            case ast.Name(name):
                return self.held_by(name) - self._imported
            case ast.Attribute(owner) | ast.Subscript(owner):
                return self.held(owner)
        if is_scalar(value) or trees.called(value) == "deepcopy":
            return set()
        handed_out = self._reads(value.func) if isinstance(value, ast.Call) else set()
        return handed_out.union(*map(self.held, trees.children(value))) - self._imported

    def held_by(self, name: str) -> set[str]:
        return {name, *self._holds[name]}


def _flows(node: ast.AST) -> Sequence[tuple[ast.expr, ast.expr, bool]]:
    """Where a node puts which value, and whether it is that value whole or else its items."""
    match node:
        case ast.Assign(targets, value):
            return [(target, value, True) for target in targets] + [
                (targets[0], x, True) for x in targets[1:]
            ]
        case ast.NamedExpr(target, value):
            return [(target, value, True)]
        case ast.AugAssign(target, _, value):
            return [(ast.Attribute(target, ""), value, False)]
        case ast.For(target, items) | ast.comprehension(target, items):
            return [(target, items, False)]
        case ast.Expr(ast.Call(ast.Attribute() as method, arguments, keywords)):
            return [(method, each, True) for each in (*arguments, *(each.value for each in keywords))]
        case ast.Expr(ast.Call(ast.Name(name), [first, *others])) if name != "print":
            return [(ast.Attribute(first, ""), each, True) for each in others]
    return []
