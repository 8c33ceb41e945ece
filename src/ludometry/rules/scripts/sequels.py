"""What a script goes on to do with the games that it has collected, beyond what is answered."""

import ast
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from ludometry.rules.scripts import sinks, trees
from ludometry.rules.scripts.rows import narrow_name
from ludometry.rules.scripts.trials import Loop
from ludometry.rules.scripts.ways import Script

Place: TypeAlias = ast.stmt | ast.expr

_JOIN_NEIGHBOURS = ("groupby", "pairwise", "diff", "convolve", "reshape")
_SUM_SO_FAR = ("cumsum", "accumulate")


class Sequel:
    """Of the statements after a trial loop, each with the name that a list of its games has there."""

    def __init__(self, script: Script, lines: Iterable[tuple[ast.stmt, str]]) -> None:
        self._script, self._effects = script, script.effects
        self._lines: list[tuple[ast.stmt, str]] = []
        self._followed: set[tuple[ast.AST, str]] = set()
        self._follow(lines)

    def _follow(self, lines: Iterable[tuple[ast.stmt, str]]) -> None:
        """Also follows a list into the arrays that are made of it, and the functions that get it."""
        names: dict[str, set[str]] = {}
        for line, first in lines:
            for name in sorted(names.setdefault(first, {first})):
                # In a sorted list, neighbours are only held against each other to count equal results.
                if ast.unparse(line) in (f"{name}.sort()", f"{name} = sorted({name})"):
                    names[first].remove(name)
                    continue
                self._lines.append((line, name))
                if (sides := trees.assignment(line)) and _is_list(sides[1], name):
                    names[first].add(sides[0])
                for call in trees.in_scope(line):
                    self._follow_call(call, name)

    def _follow_call(self, call: ast.AST, name: str) -> None:
        if isinstance(call, ast.Call) and (callee := self._script.functions.get(trees.dotted(call.func))):
            for parameter, value in self._script.arguments(callee, [call]).items():
                if value and _is_list(value, name) and (callee, parameter) not in self._followed:
                    self._followed.add((callee, parameter))
                    self._follow((line, parameter) for line in callee.body)

    def mixing(self) -> Place | None:
        """Where the passes turn out to be the steps of one game, as in a search for the longest streak."""
        for line, name in self._lines:
            if at := _joining(line, name) or _neighbour(line, name):
                return at
        return next((loop for loop, items, work in self._passages() if _remembers(items, work)), None)

    def drawing(self) -> Place | None:
        """Where the script plays on with each game."""
        return next((loop for loop, _, work in self._passages() if self._effects.has_chance(work)), None)

    def judging(self) -> Place | None:
        """Where the script puts each game to a test, or holds its results against each other."""
        for loop, _, work in self._passages():
            if any(
                isinstance(node, ast.Compare) for node in trees.walk([*work, *self._effects.reached(work)])
            ):
                return loop
        names = {name for _, name in self._lines}
        for node in trees.in_scope([line for line, _ in self._lines]):
            match node:
                case ast.Compare(left, _, [right]) | ast.BinOp(left, _, right):
                    if all(any(_is_list(side, name) for name in names) for side in (left, right)):
                        return node
        return None

    def _passages(self) -> Iterator[tuple[Place, set[str], list[ast.AST]]]:
        """The loops and comprehensions that go through the list, with their variables and their work."""
        for line, name in self._lines:
            for node in trees.in_scope(line):
                match node:
                    case ast.For(target, items, body) if _goes_through(items, name):
                        yield node, trees.bound(target), [*body]
                    case ast.ListComp(item, [each]) | ast.GeneratorExp(item, [each]):
                        if _goes_through(each.iter, name):
                            yield node, trees.bound(each.target), [item, *each.ifs]
                    case ast.Call(ast.Name("map" | "filter"), [function, items]) if _is_list(items, name):
                        yield node, set(), [function]


def later_use(script: Script, loop: Loop) -> Place | None:
    """Where the script goes on with the arrays that a loop stands for, after the last line that was read."""
    end, narrowed = loop.node.end_lineno or 0, trees.bound(loop.body)
    lines = [x for x in trees.in_scope(script.scope(loop.node).body) if isinstance(x, ast.stmt)]
    later = sorted((line for line in lines if line.lineno > end), key=lambda line: line.lineno)
    uses = [at for name, at in trees.read_first(later, set()).items() if narrow_name(name) in narrowed]
    return min((at for at in uses if isinstance(at, ast.expr)), key=lambda at: at.lineno, default=None)


def ratio_of_counts(script: Script, loop: Loop, labels: Iterable[str]) -> ast.BinOp | None:
    """Where the script divides one result by another, as for a chance among some of its games."""
    end, results = loop.node.end_lineno or 0, set(labels)
    for node in trees.in_scope(script.scope(loop.node).body):
        match node:
            case ast.BinOp(left, ast.Div(), right) if node.lineno > end:
                is_plain = not any(trees.called(each) not in ("", "float") for each in trees.walk(node))
                if is_plain and trees.mentioned(left) & results and trees.mentioned(right) & results:
                    return node
    return None


def _is_list(value: ast.AST, name: str) -> bool:
    match value:
        case ast.Call(_, [inner]) if trees.called(value) in ("array", "asarray", "list", "tuple"):
            return _is_list(inner, name)
    return trees.dotted(value) == name


def _goes_through(items: ast.expr, name: str) -> bool:
    if isinstance(items, ast.Call) and trees.called(items) in ("zip", "enumerate"):
        return any(_is_list(each, name) for each in items.args)
    return ast.unparse(items) in (name, f"range(len({name}))", f"{name}[1:]")


def _joining(line: ast.stmt, name: str) -> Place | None:
    """A call that runs the items together. Running sums are of games if they are divided, to give means."""
    nodes = trees.in_scope(line)
    is_divided = any(isinstance(node, ast.BinOp) and type(node.op) is ast.Div for node in nodes)
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        owner = getattr(call.func, "value", None)
        if any(_is_list(each, name) for each in (*call.args[:1], *filter(None, [owner]))):
            is_one_text = trees.called(call) == "join" and getattr(owner, "value", None) == ""
            is_a_walk = trees.called(call) in _SUM_SO_FAR and not is_divided and not trees.assignment(line)
            if is_one_text or is_a_walk or trees.called(call) in _JOIN_NEIGHBOURS:
                return call
    return None


def _neighbour(line: ast.stmt, name: str) -> Place | None:
    """Where one item is taken with the next, as by `rolls[i - 1]` or `zip(rolls, rolls[1:])`."""
    nodes = trees.in_scope(line)
    indices = trees.bound([x.target for x in nodes if isinstance(x, ast.For | ast.comprehension)])
    entries = [x for x in nodes if isinstance(x, ast.Subscript) and trees.dotted(x.value) == name]
    keys = {ast.unparse(each.slice) for each in entries}
    zipped = [each for x in nodes if isinstance(x, ast.Call) and trees.called(x) == "zip" for each in x.args]
    for entry in entries:
        match entry.slice:
            case ast.Slice(ast.Constant(1), None) if entry in zipped or ":-1" in keys:
                return entry
            case ast.Slice(ast.Name(index), ast.BinOp(_, ast.Add(), ast.Constant())) if index in indices:
                return entry
            case ast.BinOp(ast.Name(index), ast.Add() | ast.Sub()) if index in indices & keys:
                return entry
    return None


def _remembers(items: set[str], work: list[ast.AST]) -> bool:
    """Whether a loop keeps each item for the next, or sets a count back, as it does that of a streak."""
    counted = {trees.dotted(added[0]) for node in trees.in_scope(work) if (added := sinks.addition(node))}
    carried = trees.read_first(work, set(items)).keys()
    for node in trees.in_scope(work):
        match trees.assignment(node):
            case name, ast.Constant() if name in carried & counted:
                return True
            case name, ast.IfExp(_, ast.BinOp() as more, ast.Constant()) if name in trees.mentioned(more):
                return True
            case name, ast.Name(item) if name in carried and item in items and node in work:
                return True
    return False
