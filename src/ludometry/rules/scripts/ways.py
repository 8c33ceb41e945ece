"""The way by which a script comes to a place, as one list of statements for the top level.

The functions on the way are written out, with their parameters as variables. What a loop on the way varies,
or what differs from one call to another, is left unknown.
"""

import ast
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.effects import Effects
from ludometry.rules.scripts.trees import statements, unknown


@dataclass
class Way:
    """`copies` has what became of the nodes on the way. `call` is where the script enters their function."""

    set_up: list[ast.stmt] = field(default_factory=list)
    copies: dict[ast.AST, Any] = field(default_factory=dict)
    call: ast.Call | None = None
    is_taken: bool = True
    """Whether the script runs it at all. If not, the whole top level counts as its set-up."""


class Script:
    """A tidied module, and what lies within what."""

    def __init__(self, module: ast.Module) -> None:
        self.module = module
        self.effects = Effects(module.body)
        self.nodes = trees.walk(module)
        self.parents = {child: node for node in self.nodes for child in trees.children(node)}
        self.functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
        self._calls: defaultdict[str, list[ast.Call]] = defaultdict(list)
        for node in self.nodes:
            if isinstance(node, ast.Call):
                self._calls[trees.called(node)].append(node)
        run = [node for node in module.body if not isinstance(node, trees.DEFINITIONS)]
        self._run = set(self.effects.reached(run))
        self._globals = {name for node in self.nodes if isinstance(node, ast.Global) for name in node.names}

    def around(self, node: ast.AST) -> list[ast.AST]:
        """The nodes that enclose one, from the innermost out to its function or the module."""
        found = [self.parents[node]]
        while not isinstance(found[-1], ast.FunctionDef | ast.Module):
            found.append(self.parents[found[-1]])
        return found

    def scope(self, node: ast.AST) -> ast.FunctionDef | ast.Module:
        scope = self.around(node)[-1]
        assert isinstance(scope, ast.FunctionDef | ast.Module)
        return scope

    def statement(self, node: ast.AST) -> ast.stmt:
        """The statement that a node is, or is a part of."""
        return next(each for each in (node, *self.around(node)) if isinstance(each, ast.stmt))

    def block(self, line: ast.stmt) -> list[ast.stmt]:
        """The list that has a statement."""
        blocks = (getattr(self.parents[line], name, []) for name in trees.BLOCKS)
        return next(each for each in blocks if line in each)

    def is_run(self, node: ast.AST) -> bool:
        return self.scope(node) is self.module or self.scope(node) in self._run

    def calls_of(self, function: ast.FunctionDef) -> list[ast.Call]:
        """Where a function is called from outside, in order. Calls that never run are a last resort."""
        owner = self.parents[function]
        is_method = isinstance(owner, ast.ClassDef)
        later = [
            node.lineno for node in getattr(owner, "body", ()) if getattr(node, "name", "") == function.name
        ]
        end = min((line for line in later if line > function.lineno), default=float("inf"))

        def is_meant(call: ast.Call) -> bool:
            if self.scope(call) is self.module:
                return function.lineno < call.lineno < end
            return self.scope(call) is not function and end == float("inf")

        named = [
            call for call in self._calls[function.name] if isinstance(call.func, ast.Attribute) == is_method
        ]
        calls = sorted(filter(is_meant, named), key=lambda call: (call.lineno, call.col_offset))
        return list(filter(self.is_run, calls)) or calls

    def arguments(self, function: ast.FunctionDef, calls: list[ast.Call]) -> dict[str, ast.expr | None]:
        """What the first call gives each parameter, or else its default. None if the calls do not agree."""
        is_method = isinstance(self.parents[function], ast.ClassDef)
        first, *others = [_given(function, call, is_method) for call in calls] or [
            trees.defaults(function.args)
        ]
        return {
            name: first[name]
            if name in first
            and all(name in other and trees.same(first[name], other[name]) for other in others)
            else None
            for name in trees.parameters(function.args)
        }

    def way_to(self, place: ast.AST, callers: tuple[ast.AST, ...] = ()) -> Way:
        """All that has run when the script first comes to a place."""
        scope = self.scope(place)
        if isinstance(scope, ast.Module):
            way = Way()
            trees.copied(scope, way.copies)
        else:
            way = self._way_into(scope, (*callers, scope))
        inner = place
        steps: list[list[ast.stmt]] = []
        for outer in self.around(place):
            steps.append(self._steps_into(way.copies[outer], way.copies[inner], way.copies[place]))
            inner = outer
        way.set_up += [line for lines in reversed(steps) for line in lines]
        return way

    def _way_into(self, function: ast.FunctionDef, callers: tuple[ast.AST, ...]) -> Way:
        calls = [call for call in self.calls_of(function) if self.scope(call) not in callers]
        if calls:
            way = self.way_to(calls[0], callers)
            way.call = calls[0]
        else:
            way = Way(is_taken=False)
            way.set_up = trees.copied(self.module, way.copies).body
        arguments = {
            name: value and way.copies[value] for name, value in self.arguments(function, calls).items()
        }
        if not calls:
            arguments |= self._made_owner(function, way)
        inner: dict[ast.AST, Any] = {}
        own = trees.copied(way.copies[function], inner)
        way.copies |= {node: inner[way.copies[node]] for node in trees.walk(function)}
        names = {name: f"{name}{trees.MARK}{len(callers)}" for name in trees.local_names(own)}
        for name, value in arguments.items():
            is_handed_on = isinstance(value, ast.Name) and trees.as_written(value.id) == name
            if (
                isinstance(value, ast.Name)
                and is_handed_on
                and name not in trees.bound(own.body) | self._globals
            ):
                names[name] = value.id
            elif value:
                way.set_up += statements("x = y", value, x=names[name], y=trees.copied(value))
            else:
                way.set_up += unknown([names[name]], function)
        trees.rename(own.body, names)
        own.body = trees.rewritten(own.body, lambda line: _at_top_level(line, own, {*names.values()}))
        return way

    def _made_owner(self, method: ast.FunctionDef, way: Way) -> dict[str, ast.expr]:
        """The object for a method that the script never calls. Its user sets what `__init__` takes."""
        owner, names = self.parents[method], trees.parameters(method.args)
        if not isinstance(owner, ast.ClassDef) or method.decorator_list or not names:
            return {}
        inits = [x for x in owner.body if isinstance(x, ast.FunctionDef) and x.name == "__init__"]
        if not inits or method in inits or self._calls[owner.name]:
            return {}
        optional = trees.defaults(inits[-1].args)
        needed = {x.arg: f"{x.arg}{trees.MARK}0" for x in inits[-1].args.args[1:] if x.arg not in optional}
        way.set_up += unknown(needed.values(), owner)
        call = f"{owner.name}({', '.join(f'{name}={name}' for name in needed)})"
        return {names[0]: trees.expression(call, owner, **needed)}

    def _steps_into(self, outer: ast.AST, inner: ast.AST, place: ast.AST) -> list[ast.stmt]:
        """What runs between the start of a node and that of one of its children."""
        blocks = (getattr(outer, name, None) for name in trees.BLOCKS)
        block: list[Any] = next(
            (each for each in blocks if isinstance(each, list) and inner in each), [inner]
        )
        before: list[ast.stmt] = block[: block.index(inner)]
        match outer:
            case ast.For() | ast.While() if inner is not getattr(outer, "iter", None):
                return unknown(self._varied(outer, place), outer) + before
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return unknown(trees.bound([each.target for each in outer.generators]), outer)
            case ast.Lambda(arguments):
                return unknown(trees.parameters(arguments), outer)
            case ast.With(items):
                return unknown(trees.bound(items), outer) + before
            case ast.If(test):
                return unknown(trees.bound(test), outer) + before
            case ast.Try(body) if inner not in body:
                return body + before
        return before

    def _varied(self, sweep: ast.For | ast.While, place: ast.AST) -> set[str]:
        """What may differ from one round of a sweep to the next, leaving aside what happens at the place."""
        within = set(trees.walk(place))
        lines = [
            node
            for node in trees.in_scope(sweep.body)
            if isinstance(node, ast.stmt) and node not in within and place not in trees.walk(node)
        ]
        holders = [node for node in trees.in_scope(sweep) if place in trees.walk(node) and node is not place]
        targets = [
            each for node in holders for each in getattr(node, "targets", [getattr(node, "target", None)])
        ]
        varied = trees.bound([*lines, *filter(None, targets)])
        for line in lines:
            if isinstance(line, ast.AugAssign) or _reads_its_target(line):
                varied |= trees.assigned_roots([line])
            elif isinstance(line, ast.Expr | ast.Delete) and not self.effects.has_chance(line):
                varied |= self.effects.changes(line)
        return varied


def with_named(set_up: list[ast.stmt], named: Mapping[str, str]) -> list[ast.stmt]:
    """A set-up in which some variables stand for the functions or classes of these names."""

    def given(line: ast.stmt) -> ast.stmt:
        name, _ = trees.assignment(line) or ("", None)
        function = named.get(trees.as_written(name))
        return trees.statements("x = y", line, x=name, y=function)[0] if function else line

    return list(map(given, set_up))


def _reads_its_target(line: ast.stmt) -> bool:
    return isinstance(line, ast.Assign) and trees.root(line.targets[0]) in trees.loaded(line.value)


def _given(function: ast.FunctionDef, call: ast.Call, is_method: bool) -> dict[str, ast.expr]:
    if any(isinstance(each, ast.Starred) for each in call.args) or any(
        not each.arg for each in call.keywords
    ):
        return {}
    is_bound = is_method and "staticmethod" not in map(trees.dotted, function.decorator_list)
    values = [call.func.value, *call.args] if is_bound and isinstance(call.func, ast.Attribute) else call.args
    placed = zip((each.arg for each in function.args.posonlyargs + function.args.args), values, strict=False)
    return (
        trees.defaults(function.args)
        | dict(placed)
        | {each.arg: each.value for each in call.keywords if each.arg}
    )


def _at_top_level(line: ast.stmt, function: ast.FunctionDef, names: set[str]) -> list[ast.stmt]:
    """The variables of a function that is written out are globals to the functions within it."""
    if isinstance(line, ast.Global | ast.Nonlocal) and line in trees.in_scope(function.body):
        return []
    if isinstance(line, ast.Nonlocal) and names.issuperset(line.names):
        return [ast.copy_location(ast.Global(line.names), line)]
    return [line]
