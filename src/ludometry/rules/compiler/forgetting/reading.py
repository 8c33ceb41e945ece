"""A function's code, as the rewrites look at it and change it."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, TypeAlias

from ludometry.rules.compiler.context import Context
from ludometry.rules.compiler.effects import CHANCE, CHOICE, SHUFFLE, STOPPING
from ludometry.rules.language.definitions import Definition
from ludometry.rules.language.trees import Closure, names, walk, with_children

Changes: TypeAlias = Mapping[Any, Any]
"""For some nodes, what stands in their place. A statement can give way to a list of them."""

_BLOCKS = ("body", "orelse", "finalbody")
_DEALING = ("pop", "popleft")


class Code:
    """`original` is the function before any rewrite."""

    def __init__(self, definition: Definition, original: Definition, linker: Context) -> None:
        self.definition, self.original, self.linker = definition, original, linker
        self.nodes = definition.own_nodes

    @property
    def has_choices(self) -> bool:
        """Whether the game has any."""
        return CHOICE in self.linker.effects.of(self.linker.rules.game)

    @property
    def shuffles(self) -> bool:
        """Whether the game does."""
        return SHUFFLE in self.linker.effects.of(self.linker.rules.game)

    @cached_property
    def parents(self) -> dict[ast.AST, Any]:
        nodes = (self.definition.node, *self.nodes)
        return {child: node for node in nodes for child in ast.iter_child_nodes(node)}

    def around(self, node: ast.AST) -> Iterator[Any]:
        """The nodes that enclose one, from the innermost out to the function."""
        while node in self.parents:
            yield (node := self.parents[node])

    @cached_property
    def mentions(self) -> Mapping[str, list[ast.Name]]:
        """Those of each variable that no other function can see."""
        own = self.definition
        captured = {name for x in self.nodes if isinstance(x, Closure) for name in own.inner(x).captured}
        found = defaultdict(list)
        for node in self.nodes:
            if isinstance(node, ast.Name) and node.id in own.variables and node.id not in captured:
                found[node.id].append(node)
        return dict(found)

    def _block_of(self, line: ast.stmt) -> list[ast.stmt]:
        blocks = (getattr(self.parents[line], name, None) for name in _BLOCKS)
        return next(each for each in blocks if isinstance(each, list) and line in each)

    def later(self, line: ast.stmt) -> list[ast.stmt]:
        """The statements after one, in its block."""
        block = self._block_of(line)
        return block[block.index(line) + 1 :]

    def reads_after(self, source: ast.stmt, name: str) -> list[ast.Name]:
        """Where the value that a statement gives one of the `mentions` may be read."""
        holders = {source, *self.around(source)}

        def has_another_value(read: ast.Name) -> bool:
            lines = [each for each in self.around(read) if isinstance(each, ast.stmt)][:-1]
            for line in lines:
                block, outer = self._block_of(line), self.parents[line]
                if line in holders and not isinstance(line, ast.Assign):
                    return False
                for earlier in reversed(block[: block.index(line)]):
                    if earlier in holders:
                        return False
                    if isinstance(earlier, ast.Assign) and getattr(earlier.targets[0], "id", "") == name:
                        return True
                if isinstance(outer, ast.For) and block is outer.body and name in names(outer.target):
                    return outer is not source
            return False

        return [
            each
            for each in self.mentions[name]
            if not isinstance(each.ctx, ast.Store) or isinstance(self.parents[each], ast.AugAssign)
            if not has_another_value(each)
        ]

    def function(self, node: ast.expr) -> Definition | None:
        """The function at the top level or in the library that an expression names."""
        first = node
        while isinstance(first, ast.Attribute):
            first = first.value
        if not isinstance(first, ast.Name) or self.definition.home_of(first.id):
            return None
        found = getattr(self.definition.module.static(node), "signature", None)
        return found if isinstance(found, Definition) else None

    def library_call(self, node: ast.AST) -> str:
        """The library's function that a node calls, as in "builtins.len"."""
        found = self.function(node.func) if isinstance(node, ast.Call) else None
        return f"{found.module.name}.{found.name}" if found and found.module.is_library else ""

    def effects(self, *nodes: ast.AST) -> set[str]:
        return self.linker.effects.of_nodes(nodes, self.definition)

    def has_chance(self, node: ast.AST) -> bool:
        return CHANCE in self.effects(node)

    def may_stop(self, *nodes: ast.AST) -> bool:
        """Whether they may roll or choose, or turn up a card of a shuffled list."""
        effects = self.linker.effects
        if self.effects(*nodes) & STOPPING:
            return True
        if not self.shuffles:
            return False
        called = (x for each in effects.named_by(nodes, self.definition) for x in each.own_nodes)
        if any(getattr(each, "attr", "") in _DEALING for each in (*walk(*nodes), *called)):
            return True
        owns_the_deck = SHUFFLE in effects.of(self.original)
        return owns_the_deck and any(isinstance(each, ast.For | ast.Subscript) for each in walk(*nodes))

    def may_hide_a_change(self, node: ast.AST) -> bool:
        """What a function does is not known if it is a value, and `x += y` changes a list in place."""
        return any(
            isinstance(each, Closure | ast.Yield)
            or (isinstance(each, ast.Call) and self._calls_a_value(each))
            or (isinstance(each, ast.AugAssign) and not isinstance(each.value, ast.Constant | ast.Compare))
            or (isinstance(each, ast.Call) and self.library_call(each) == "builtins.next")
            for each in walk(node)
        )

    def _calls_a_value(self, call: ast.Call) -> bool:
        return not isinstance(call.func, ast.Attribute) and not self.function(call.func)

    def changed(self, changes: Changes) -> "Code":
        """What replaces a node may hold that node, or others that are replaced."""

        def change(node: Any, within: tuple[Any, ...] = ()) -> Any:
            if node in changes and node not in within:
                new = changes[node]
                made = [change(each, (*within, node)) for each in (new if isinstance(new, list) else [new])]
                return made if isinstance(new, list) else made[0]
            copy = with_children(node, lambda child: change(child, within))
            for field in _BLOCKS:
                if isinstance(block := getattr(copy, field, None), list):
                    setattr(copy, field, _flattened(block))
            return copy

        return Code(self.definition.rewritten(change(self.definition.node)), self.original, self.linker)


def _flattened(block: list[Any]) -> list[ast.stmt]:
    return [line for each in block for line in (_flattened(each) if isinstance(each, list) else [each])]


def is_simple(node: ast.AST) -> bool:
    """Whether an expression is made of nothing but variables, constants and arithmetic."""
    return all(isinstance(x, ast.Name | ast.Constant | ast.BinOp | ast.UnaryOp) for x in walk(node))
