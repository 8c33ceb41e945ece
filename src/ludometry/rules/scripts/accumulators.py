"""Accumulators: the counters, lists and tallies that outlive a pass, and that passes only add to."""

import ast
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ludometry.rules.scripts import sinks, trees
from ludometry.rules.scripts.effects import Effects
from ludometry.rules.scripts.sinks import Sink


@dataclass(frozen=True)
class Accumulator:
    """A `place` that is the same in every pass. Each sink comes with the keys that it then looks up."""

    place: ast.expr
    entries: list[tuple[Sink, list[ast.expr]]]
    index: str

    @property
    def label(self) -> str:
        spelled = ast.unparse(self.place).replace(f"[{self.index}]", "")
        return label_of(spelled)

    @property
    def lines(self) -> set[ast.stmt]:
        return {each.line for each, _ in self.entries}


def label_of(spelled: str) -> str:
    """A place as users know it, without `self` and without what Python adds to a private name."""
    return re.sub(r"(?<=\.)_[^\W_]\w*?__", "", trees.as_written(spelled)).removeprefix("self.")


def _steps(place: ast.expr) -> list[ast.expr]:
    """`a.b[c]` as `a`, `a.b` and `a.b[c]`."""
    return [*_steps(place.value), place] if isinstance(place, ast.Attribute | ast.Subscript) else [place]


def _holder(place: ast.expr) -> str:
    """The last name in a place, with a dot if it is an attribute. Whoever reads the place must use it."""
    attributes = [step.attr for step in _steps(place) if isinstance(step, ast.Attribute)]
    return f".{attributes[-1]}" if attributes else trees.root(place)


class Pass:
    """The statements of one pass, and the functions that they call."""

    def __init__(self, body: Sequence[ast.stmt], index: str, effects: Effects) -> None:
        self.body, self.index, self.effects = body, index, effects
        self.functions = [each for each in effects.reached(body) if isinstance(each, ast.FunctionDef)]
        self.own_nodes = set(trees.in_scope(body))
        nodes = [
            *trees.in_scope(body),
            *(node for each in self.functions for node in trees.in_scope(each.body)),
        ]
        own = {each.name for each in self.functions}
        # A method of the script's own, such as `stats.update(game)`, only looks like that of a list or a set.
        nodes_of_lists = (x for x in nodes if not (isinstance(x, ast.Expr) and trees.called(x.value) in own))
        self.sinks = [found for node in nodes_of_lists if (found := sinks.sink(node, index))]
        self._prepared = {node: tally for node in nodes if (tally := sinks.prepared_tally(node))}
        self._globals = set(trees.outer_names([*body, *self.functions]))
        prints = [node for node in nodes if effects.outside.is_print(node)]
        self._printed = set(trees.walk(prints))

    def _uses(self, skipped: set[ast.AST]) -> set[str]:
        """The holders that are named anywhere else."""
        nodes = (node for node in trees.walk([*self.body, *self.functions]) if node not in skipped)
        return {
            f".{node.attr}" if isinstance(node, ast.Attribute) else node.id
            for node in nodes
            if node not in self._printed
            and (isinstance(node, ast.Attribute) or (isinstance(node, ast.Name) and node in self._globals))
        }

    def _only_added_to(self) -> dict[str, list[Sink]]:
        by_holder: defaultdict[str, list[Sink]] = defaultdict(list)
        skipped: set[ast.AST] = set()
        for each in self.sinks:
            by_holder[_holder(each.place)].append(each)
            keys = [step.slice for step in _steps(each.place) if isinstance(step, ast.Subscript)]
            owners = [step.value for step in _steps(each.place) if isinstance(step, ast.Attribute)]
            read = set(trees.walk([*_operands(each), *keys, *owners]))
            skipped |= set(trees.walk(each.line)) - read
        skipped.update(trees.walk(list(self._prepared)))
        used = self._uses(skipped)
        return {holder: found for holder, found in by_holder.items() if holder not in used}

    def accumulators(self) -> list[Accumulator]:
        varying = trees.bound(self.body) | self.effects.changes(self.body)
        held = {name: self.effects.aliases.held_by(name) - {name} for name in self.effects.reads(self.body)}
        only_added_to = self._only_added_to()
        found: list[Accumulator] = []
        for holder, group in only_added_to.items():
            starts = [_steps(each.place)[0] for each in group]
            if holder.startswith("."):
                is_outer = all(
                    start in self.own_nodes and trees.root(start) not in trees.bound(self.body)
                    for start in starts
                )
            else:
                is_shared = any(holder in names for name, names in held.items() if name not in only_added_to)
                is_list = any(each.action != sinks.ADDS or each.place not in starts for each in group)
                is_outer = self._globals.issuperset(starts) and not (is_shared and is_list)
            if is_outer and all(isinstance(start, ast.Name) for start in starts):
                found += self._grouped(group, varying)
        return sorted(found, key=lambda each: (each.place.lineno, each.place.col_offset))

    def _grouped(self, group: list[Sink], varying: set[str]) -> list[Accumulator]:
        """`stats["wins"]` and `stats["ties"]` are two counters, but `tally[x]` and `tally[0]` one tally."""

        def is_fixed(step: ast.expr) -> bool:
            if not isinstance(step, ast.Subscript):
                return True
            if self.index in trees.mentioned(step.slice):  # Each pass has an entry of its own, or shares one.
                return isinstance(step.slice, ast.Name)
            names = [node for node in trees.walk(step.slice) if isinstance(node, ast.Name)]
            is_outer = self._globals.issuperset(names) and not self.effects.reads(step.slice) & varying
            return is_outer and self.effects.is_idle(step.slice)

        paths = [_steps(each.place) for each in group]
        depth = min(
            next((at for at, step in enumerate(path) if not is_fixed(step)), len(path)) for path in paths
        )
        if any(isinstance(step, ast.Attribute) for path in paths for step in path[depth:]):
            return []
        found: dict[str, Accumulator] = {}
        for each, path in zip(group, paths, strict=True):
            keys = [step.slice for step in path[depth:] if isinstance(step, ast.Subscript)]
            place = path[depth - 1]
            found.setdefault(ast.unparse(place), Accumulator(place, [], self.index)).entries.append(
                (each, keys)
            )
        return list(found.values())

    def preparations(self, accumulators: list[Accumulator]) -> set[ast.AST]:
        """The statements that only make room in their tallies."""
        holders = {_holder(each.place) for each in accumulators}
        return {line for line, tally in self._prepared.items() if _holder(tally) in holders}

    def counting_attributes(self) -> list[ast.expr]:
        """The counters that methods keep in an object which outlives the pass, such as `table.wins`."""
        counters = {
            each.line: each.place.attr
            for group in self._only_added_to().values()
            if all(each.action == sinks.ADDS and isinstance(each.place, ast.Attribute) for each in group)
            for each in group
            if isinstance(each.place, ast.Attribute) and trees.dotted(each.place.value) == "self"
        }
        found: dict[str, ast.expr] = {}
        for call in trees.in_scope(self.body):
            match call:
                case ast.Call(ast.Attribute(ast.Name(owner), name)) if owner not in trees.bound(self.body):
                    for line in trees.walk(self._methods_on_self(name)):
                        if isinstance(line, ast.stmt) and line in counters:
                            place = trees.expression(f"x.{counters[line]}", call, x=owner)
                            found[ast.unparse(place)] = place
        return list(found.values())

    def _methods_on_self(self, name: str) -> list[ast.FunctionDef]:
        """A method, and those that it calls on the same object."""
        found = [each for each in self.functions if each.name == name]
        for method in found:
            names = {trees.dotted(node) for node in trees.walk(method)}
            found += [each for each in self.functions if f"self.{each.name}" in names and each not in found]
        return found


def _operands(each: Sink) -> list[ast.AST]:
    """The parts of a sink's own statement that make up its value, which may have been put together."""
    written = set(trees.walk(each.line))
    return [node for node in trees.walk(each.value) if node in written]
