"""Narrows an expression on arrays that hold all games down to the same on those of one game.

An array with an entry for each game becomes one of length 1, so that numpy's arithmetic stays as it is. One
with a row or a column for each game becomes that row or column.
"""

import ast
from typing import NamedTuple

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.effects import Effects
from ludometry.rules.scripts.formulas import written_out
from ludometry.rules.scripts.ways import Script

NUMPY = "_numpy"
"""The name under which narrowed code knows numpy."""

_SIZE_AT = {
    **dict.fromkeys(("random", "random_sample", "standard_normal"), 0),
    **dict.fromkeys(("choice", "geometric", "poisson", "exponential"), 1),
    **dict.fromkeys(("randint", "integers", "random_integers", "uniform", "normal", "beta"), 2),
    **dict.fromkeys(("binomial", "negative_binomial"), 2),
    "hypergeometric": 3,
}
_TAKE_LENGTHS = ("rand", "randn")
_FILLS = ("zeros", "ones", "full")
_SPAN = ("arange", "linspace", "tile", "repeat", "resize", "array")
_GIVE_TRUTHS = ("logical_and", "logical_or", "logical_not", "isin", "any", "all")
_KEEP_TRUTHS = ("array", "asarray", "copy")
_ENTRY_BY_ENTRY = (
    *("abs", "absolute", "astype", "ceil", "clip", "cos", "exp", "floor", "log", "maximum", "minimum"),
    *("power", "round", "sign", "sin", "sqrt", "logical_and", "logical_or", "logical_not", *_KEEP_TRUTHS),
)
_FOLD_A_ROW = (
    *("all", "any", "argmax", "argmin", "count_nonzero", "max", "mean", "median", "min", "prod", "std"),
    *("sum", "var", "amax", "amin"),
)
_KEEP_A_ROW = ("sort", "diff", "cumsum")


class MixesGamesError(Exception):
    """Some code is not known to treat each game by itself."""


class Shape(NamedTuple):
    """`axis` runs over the games, in an array of two dimensions. A filtered array leaves some games out.

    A list has an entry for each game too, but its arithmetic is Python's.
    """

    axis: int | None = None
    is_truth: bool = False
    is_filtered: bool = False
    is_list: bool = False


Narrowed = tuple[ast.expr, Shape | None]
"""There is no shape to what is the same in all games."""


def narrow_name(name: str) -> str:
    return f"{trees.as_written(name)}{trees.MARK}00000"


def lengths_drawn(node: ast.AST, effects: Effects) -> list[ast.expr]:
    """The lengths of the array that a node draws, if it draws one."""
    if not isinstance(node, ast.Call) or not effects.is_draw(node.func):
        return []
    if effects.outside.full_name(node.func).startswith("random."):
        return []
    if trees.called(node) in _TAKE_LENGTHS:
        return node.args
    size = argument(node, _SIZE_AT[trees.called(node)], "size") if trees.called(node) in _SIZE_AT else None
    return _lengths(size) if size else []


def _lengths(size: ast.expr) -> list[ast.expr]:
    return size.elts if isinstance(size, ast.Tuple | ast.List) else [size]


def _replaces(draw: ast.Call) -> bool:
    """Whether the entries of a draw are sure to be drawn each by itself."""
    given = argument(draw, 2, "replace") if trees.called(draw) == "choice" else None
    return not given or getattr(given, "value", None) is True


def argument(call: ast.Call, place: int, name: str) -> ast.expr | None:
    named = (each.value for each in call.keywords if each.arg == name)
    return call.args[place] if place < len(call.args) else next(named, None)


class Narrower:
    """For the arrays that are `count` long. `shapes` has the variables that hold such arrays."""

    def __init__(self, count: ast.expr, script: Script) -> None:
        self.count, self._script, self.effects = count, script, script.effects
        self.shapes: dict[str, Shape] = {}

    def is_count(self, length: ast.AST) -> bool:
        return trees.same(length, self.count)

    def is_number_of_games(self, value: ast.expr) -> bool:
        match value:
            case ast.Call(ast.Name("len"), [ast.Name(name)]) if shape := self.shapes.get(name):
                return not shape.axis and not shape.is_filtered
        return self.is_count(value)

    def draws(self, code: trees.Code) -> bool:
        return any(any(map(self.is_count, lengths_drawn(x, self.effects))) for x in trees.in_scope(code))

    def concerns(self, code: trees.Code) -> bool:
        return bool(trees.mentioned(code) & self.shapes.keys()) or self.draws(code)

    def spans_games(self, code: trees.Code) -> bool:
        """Whether some code makes an entry for each game without chance, as `arange(count)` does."""
        calls = [x for x in trees.in_scope(code) if isinstance(x, ast.Call) and self.of_numpy(x) in _SPAN]
        return any(map(self.is_count, trees.walk(calls)))

    def definitions(self, value: ast.expr) -> list[ast.expr]:
        """A value, or all that the script assigns to it if it is a variable."""
        assigned = filter(None, map(trees.assignment, self._script.nodes))
        return [each for name, each in assigned if name == trees.dotted(value)] or [value]

    def is_fill(self, node: ast.AST) -> bool:
        """Whether this is an array such as `zeros(count)`."""
        if not isinstance(node, ast.Call) or self.of_numpy(node) not in _FILLS or not node.args:
            return False
        return any(map(self.is_count, _lengths(node.args[0])))

    def of_numpy(self, call: ast.Call) -> str:
        """The name of the function of numpy that is called, if one is."""
        module, _, name = self.effects.outside.full_name(call.func).rpartition(".")
        return name if module == "numpy" else ""

    def as_function(self, call: ast.Call) -> tuple[str, ast.Call]:
        """A function of numpy by name, or a method with its owner for a first argument."""
        if name := self.of_numpy(call):
            return name, call
        if isinstance(call.func, ast.Attribute) and self.concerns(call.func.value):
            return call.func.attr, ast.Call(call.func, [call.func.value, *call.args], call.keywords)
        return "", call

    def narrowed(self, node: ast.expr) -> Narrowed:
        """A new expression, and the shape of the old one."""
        if isinstance(node, ast.Call) and self.is_fill(node):
            return self._resized(node, node.args[0], [])
        if not self.concerns(node):
            if self.effects.has_chance(node) or self.spans_games(node):
                raise MixesGamesError
            return trees.copied(node), None
        match node:
            case ast.Name(name):
                return ast.copy_location(ast.Name(narrow_name(name), node.ctx), node), self.shapes[name]
            case ast.Compare(left, [sign], [right]) if not isinstance(sign, ast.In | ast.NotIn | ast.Is):
                made, shapes = self._with_operands(node, [left, right])
                return made, _joined(shapes)._replace(is_truth=True)
            case ast.BinOp(left, sign, right) if not isinstance(sign, ast.MatMult):
                made, shapes = self._with_operands(node, [left, right])
                is_logic = isinstance(sign, ast.BitAnd | ast.BitOr | ast.BitXor)
                return made, _joined(shapes)._replace(
                    is_truth=is_logic and all(x and x.is_truth for x in shapes)
                )
            case ast.UnaryOp(ast.Invert() | ast.USub(), operand):
                made, shapes = self._with_parts(node, [operand])
                return made, _joined(shapes)
            case ast.Subscript():
                return self._indexed(node)
            case ast.Call():
                return self._called(node)
            case ast.ListComp() | ast.GeneratorExp():
                return self._comprehended(node)
        raise MixesGamesError

    def _with_operands(self, node: ast.expr, parts: list[ast.expr]) -> tuple[ast.expr, list[Shape | None]]:
        """An operator works entry by entry only if it has an array on one side."""
        made, shapes = self._with_parts(node, parts)
        if all(each.is_list for each in shapes if each):
            raise MixesGamesError
        return made, shapes

    def _with_parts(self, node: ast.expr, parts: list[ast.expr]) -> tuple[ast.expr, list[Shape | None]]:
        """A copy in which these parts are narrowed. The others must be the same in all games."""
        within = set(trees.walk(parts))
        if any(x.id in self.shapes for x in trees.outer_names(node) if x not in within):
            raise MixesGamesError
        copies: dict[ast.AST, ast.AST] = {}
        made, narrowed = trees.copied(node, copies), [self.narrowed(each) for each in parts]
        new = {copies[old]: each for old, (each, _) in zip(parts, narrowed, strict=True)}
        trees.replace_within(made, new.get)
        return made, [shape for _, shape in narrowed]

    def _resized(self, call: ast.Call, size: ast.expr | None, varying: list[ast.expr]) -> Narrowed:
        """A draw or a fill for one game. The `varying` arguments have an entry for each game."""
        lengths = _lengths(size) if size else call.args
        axis = next(at for at, each in enumerate(lengths) if self.is_count(each))
        others = [each for at, each in enumerate(lengths) if at != axis]
        if len(others) > 1 or any(self.concerns(x) or self.effects.has_chance(x) for x in others):
            raise MixesGamesError
        length = trees.copied(others[0]) if others else trees.constant(1, call)
        copies: dict[ast.AST, ast.AST] = {}
        made = trees.copied(call, copies)
        new: dict[ast.AST, ast.expr] = {copies[size]: length} if size else {}
        for each in varying:
            value, shape = self.narrowed(each)
            if others or not shape or shape.axis is not None or shape.is_filtered:
                raise MixesGamesError
            new[copies[each]] = trees.expression("x.item()", each, x=value)
        trees.replace_within(made, new.get)
        made.args = made.args if size else [length]
        is_truth = any(trees.dotted(each) == "bool" for each in trees.walk(call))
        if trees.mentioned(made) & self.shapes.keys():
            raise MixesGamesError
        return made, Shape(axis if others else None, is_truth)

    def _drawn(self, call: ast.Call) -> Narrowed:
        name = trees.called(call)
        size = None if name in _TAKE_LENGTHS else argument(call, _SIZE_AT[name], "size")
        given = [x for x in (*call.args, *(each.value for each in call.keywords)) if x is not size]
        varying = [each for each in given if self.concerns(each)]
        if (name == "choice" and varying) or not _replaces(call):
            raise MixesGamesError
        if self.effects.has_chance([each for each in given if each not in varying]):
            raise MixesGamesError
        return self._resized(call, size, varying)

    def _called(self, node: ast.Call) -> Narrowed:
        if any(map(self.is_count, lengths_drawn(node, self.effects))):
            return self._drawn(node)
        formula = written_out(self._script, node) if node in self._script.parents else None
        if formula:
            return self.narrowed(formula)
        name, call = self.as_function(node)
        if (
            trees.dotted(node.func) == "abs"
            or name in _ENTRY_BY_ENTRY
            or (name, len(call.args)) == ("where", 3)
        ):
            made, shapes = self._with_parts(node, call.args)
            shape = _joined(shapes)
            is_truth = name in _GIVE_TRUTHS or (name in _KEEP_TRUTHS and shape.is_truth and not call.keywords)
            return made, shape._replace(is_truth=is_truth or "bool" in map(trees.dotted, call.args))
        if name == "isin" and call.args:
            made, shapes = self._with_parts(node, call.args[:1])
            return made, _joined(shapes)._replace(is_truth=True)
        if name in (*_FOLD_A_ROW, *_KEEP_A_ROW) and call.args and (name != "sort" or call is node):
            return self.along_rows(name, call, node)
        raise MixesGamesError

    def along_rows(self, name: str, call: ast.Call, at: ast.expr) -> Narrowed:
        """A function such as `sum(dice, axis=1)`, which works on the row of each game."""
        rows, shape = self.narrowed(call.args[0])
        given = argument(call, 2 if name == "diff" else 1, "axis")
        axis = ast.unparse(given) if given else "1" if name in ("sort", "diff") else ""
        is_along = shape and shape.axis is not None and axis in (("1", "-1"), ("0",))[shape.axis]
        keeps_axis = "keepdims=True" in map(ast.unparse, call.keywords)
        if not shape or not is_along or len(call.args) + len(call.keywords) != 1 + bool(given) + keeps_axis:
            raise MixesGamesError
        if name in _KEEP_A_ROW:
            return trees.expression(f"{NUMPY}.{name}(x)", at, x=rows), Shape(shape.axis)
        folded = trees.expression(f"{NUMPY}.array([{NUMPY}.{name}(x)])", at, x=rows)
        return folded, Shape(shape.axis if keeps_axis else None, name in _GIVE_TRUTHS)

    def _indexed(self, node: ast.Subscript) -> Narrowed:
        owner, shape = self.narrowed(node.value)
        if not shape or self.concerns(node.slice):
            key, by = self.narrowed(node.slice)
            made = ast.copy_location(ast.Subscript(owner, key, node.ctx), node)
            if by and not shape and not by.is_truth:
                return made, by._replace(is_list=False)
            if (
                shape
                and shape.axis is None
                and by
                and by._replace(is_list=False) == Shape(is_truth=True)
                and not shape.is_filtered
            ):
                return made, shape._replace(is_filtered=True)
            raise MixesGamesError
        keys = list(node.slice.elts) if isinstance(node.slice, ast.Tuple) else [node.slice]
        spelled = [ast.unparse(each).rpartition(".")[2] for each in keys]
        if shape.axis is None and spelled in ([":", "None"], [":", "newaxis"]) and not shape.is_filtered:
            return owner, shape._replace(axis=0)
        if shape.axis == 1 and len(keys) == 1:
            keys, spelled = [*keys, ast.Slice()], [*spelled, ":"]
        if shape.axis is None or len(keys) != 2 or spelled[shape.axis] != ":":
            raise MixesGamesError
        within = keys[1 - shape.axis]
        if self.effects.has_chance(within) or isinstance(within, ast.List):
            raise MixesGamesError
        part = ast.copy_location(ast.Subscript(owner, trees.copied(within), ast.Load()), node)
        if isinstance(within, ast.Slice):
            return trees.expression("x.copy()", node, x=part), shape
        return trees.expression(f"{NUMPY}.array([x])", node, x=part), shape._replace(axis=None)

    def under_mask(self, target: ast.expr, value: ast.expr) -> tuple[ast.expr, ast.expr] | None:
        """The sides of `dice[mask] = value` in one game, if the value is fixed or rolls those dice again."""
        if not isinstance(target, ast.Subscript) or not (
            shape := self.shapes.get(trees.dotted(target.value))
        ):
            return None
        if not self.concerns(target.slice) or self.effects.has_chance(target.slice):
            return None
        mask, by = self.narrowed(target.slice)
        if by != Shape(shape.axis, is_truth=True) or shape.is_filtered or shape.is_list:
            return None
        place = trees.expression("x[m]", target, x=narrow_name(trees.root(target)), m=mask)
        assert isinstance(place, ast.Subscript)
        place.ctx, copies = ast.Store(), dict[ast.AST, ast.AST]()
        made = trees.copied(value, copies)
        if not self.concerns(value) and not self.effects.has_chance(value):
            return (place, made) if isinstance(value, ast.Constant) else None
        sizes = lengths_drawn(value, self.effects)
        if len(sizes) != 1 or not self._counts_truths(sizes[0], target.slice):
            return None
        assert isinstance(value, ast.Call)
        given = [x for x in (*value.args, *(each.value for each in value.keywords)) if x is not sizes[0]]
        if self.concerns(given) or self.effects.has_chance(given) or not _replaces(value):
            return None
        count = trees.expression("int(m.sum())", value, m=trees.copied(mask))
        trees.replace_within(made, {copies[sizes[0]]: count}.get)
        return place, made

    def _counts_truths(self, size: ast.expr, mask: ast.expr) -> bool:
        if not isinstance(size, ast.Call):
            return False
        name, call = self.as_function(size)
        is_of_all = len(call.args) == 1 and not call.keywords and trees.same(call.args[0], mask)
        return name in ("sum", "count_nonzero") and is_of_all

    def items(self, node: ast.expr) -> ast.expr:
        """What a loop over an array goes through in one game: one entry, or one row."""
        if isinstance(node, ast.Call) and trees.dotted(node.func) == "zip" and not node.keywords:
            return ast.copy_location(
                ast.Call(trees.copied(node.func), [*map(self.items, node.args)], []), node
            )
        made, shape = self.narrowed(node)
        if not shape or shape.axis == 1 or shape.is_filtered:
            raise MixesGamesError
        return made if shape.axis is None else trees.expression("[x]", node, x=made)

    def _comprehended(self, node: ast.ListComp | ast.GeneratorExp) -> Narrowed:
        each, *others = node.generators
        if others or self.concerns([node.elt, *each.ifs]):
            raise MixesGamesError
        own = trees.copied(each)
        own.iter = self.items(each.iter)
        made = ast.copy_location(ast.ListComp(trees.copied(node.elt), [own]), node)
        shape = Shape(None, isinstance(node.elt, ast.Compare), bool(each.ifs), is_list=True)
        return trees.expression(f"{NUMPY}.array(x)", node, x=made), shape


def _joined(shapes: list[Shape | None]) -> Shape:
    """The shape of what is worked out entry by entry from arrays of these."""
    known = [each for each in shapes if each]
    axes = {each.axis for each in known}
    if len({each.is_filtered for each in known}) != 1 or (0 in axes and len(axes) > 1):
        raise MixesGamesError
    return max(known, key=lambda each: each.axis is not None)._replace(is_list=False)
