"""Tells whether the code that is handed an array of games takes it for a sample and no more.

Only then does the distribution of the entries answer what that code asks.
"""

import ast
from functools import cached_property

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.figures import SUMMARIES
from ludometry.rules.scripts.ways import Script

_KEEP_ENTRIES = ("array", "asarray", "list", "tolist", "Series")
_DESCRIBE = ("value_counts", "describe", "count")


class Samples:
    """Follows an array through assignments, calls and returns. A new one is needed for each array."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._followed: set[tuple[ast.AST, str]] = set()

    @cached_property
    def _of_chance(self) -> set[str]:
        """The variables, of any scope, that may hold other arrays of games."""
        assigned = [x for x in self._script.nodes if isinstance(x, ast.Assign)]
        found = trees.bound([x for x in assigned if self._script.effects.has_chance(x.value)])
        while more := trees.bound([x for x in assigned if trees.mentioned(x.value) & found]) - found:
            found |= more
        return found

    def _is_fixed(self, code: trees.Code) -> bool:
        return not (self._script.effects.has_chance(code) or trees.mentioned(code) & self._of_chance)

    def is_only_summed_up(self, array: ast.AST) -> bool:
        script = self._script
        match taker := script.parents.get(array):
            case ast.Expr() | ast.FormattedValue():
                return True
            case ast.Assign([ast.Name(name)]):
                return self._is_variable_a_sample(name, script.scope(taker))
            case ast.Return():
                return all(map(self.is_only_summed_up, self._calls_around(taker)))
            case ast.Tuple() if isinstance(script.parents[taker], ast.Return):
                place = trees.children(taker).index(array)
                return all(self._is_part_a_sample(x, place) for x in self._calls_around(taker))
            case ast.Dict() if isinstance(script.parents[taker], ast.Return):
                return all(self._is_entry_a_sample(x, taker, array) for x in self._calls_around(taker))
            case ast.Compare(left, [_], [right]):
                bar = right if left is array else left
                is_fixed = self._is_fixed(bar) and not trees.mentioned(bar) & trees.mentioned(array)
                return is_fixed and self.is_only_summed_up(taker)
            case ast.Subscript(owner, ast.Slice(None)) if owner is array:
                return self._is_only_shown(taker)
            case ast.Attribute(_, name):
                return self._sums_up(name, script.parents[taker])
            case ast.Call(function) if trees.dotted(function) in script.functions:
                callee = script.functions[trees.dotted(function)]
                names = [name for name, x in script.arguments(callee, [taker]).items() if x is array]
                others = [each for each in (*taker.args, *taker.keywords) if array not in trees.walk(each)]
                return bool(names) and self._is_fixed(others) and self._is_variable_a_sample(names[0], callee)
            case ast.Call():
                return script.effects.outside.only_shows(taker) or self._sums_up(trees.called(taker), taker)
        return False

    def _sums_up(self, name: str, whole: ast.AST) -> bool:
        return name in (*SUMMARIES, *_DESCRIBE) or (name in _KEEP_ENTRIES and self.is_only_summed_up(whole))

    def _calls_around(self, node: ast.AST) -> list[ast.Call]:
        function = self._script.scope(node)
        return self._script.calls_of(function) if isinstance(function, ast.FunctionDef) else []

    def _is_part_a_sample(self, call: ast.Call, place: int) -> bool:
        match self._script.parents[call]:
            case ast.Assign([ast.Tuple(targets)]) if all(isinstance(x, ast.Name) for x in targets):
                names = [*map(trees.dotted, targets)]
                scope = self._script.scope(call)
                return all(self._is_variable_a_sample(x, scope) for x in names[place : place + 1])
        return self._is_only_shown(call)

    def _is_entry_a_sample(self, call: ast.Call, table: ast.Dict, array: ast.AST) -> bool:
        if not (sides := trees.assignment(self._script.parents[call])):
            return self._is_only_shown(call)
        key = next(key for key, value in zip(table.keys, table.values, strict=True) if value is array)
        for use in self._uses(sides[0], self._script.scope(call)):
            match entry := self._script.parents[use]:
                case ast.Subscript(_, ast.Constant() as asked) if key:
                    if trees.same(asked, key) and not self.is_only_summed_up(entry):
                        return False
                case _ if not self._is_only_shown(use):
                    return False
        return True

    def _is_only_shown(self, value: ast.AST) -> bool:
        taker = self._script.parents[value]
        return isinstance(taker, ast.Expr) or self._script.effects.outside.only_shows(taker)

    def _is_variable_a_sample(self, name: str, scope: ast.FunctionDef | ast.Module) -> bool:
        if (scope, name) in self._followed:
            return True
        self._followed.add((scope, name))
        return all(map(self.is_only_summed_up, self._uses(name, scope)))

    def _uses(self, name: str, scope: ast.FunctionDef | ast.Module) -> list[ast.Name]:
        names = (each for each in trees.outer_names(scope.body) if each.id == name)
        parents = self._script.parents
        return [x for x in names if isinstance(x.ctx, ast.Load) or isinstance(parents[x], ast.AugAssign)]
