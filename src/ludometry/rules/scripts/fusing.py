"""Joins a trial loop that only collects its games to the code that then goes through them one by one.

A script that deals 100,000 hands into a list, and then counts the flushes in it, asks about flushes.
"""

import ast
from collections.abc import Iterator
from dataclasses import replace

from ludometry.rules.scripts import sinks, trees
from ludometry.rules.scripts.effects import Effects
from ludometry.rules.scripts.trees import statements
from ludometry.rules.scripts.trials import Loop
from ludometry.rules.scripts.ways import Script, Way

_ITEM = f"item{trees.MARK}00"
_SAY_NOTHING = ("len", "print", "plot")


def fused(script: Script, way: Way, node: ast.AST, loop: Loop) -> tuple[list[ast.stmt], Loop] | None:
    """A set-up, and a loop whose pass also judges its game. `loop` is the way's copy of the script's `node`.

    None unless the script does nothing else with the list, and the order of the work makes no difference.
    """
    if trees.jumps(loop.body):
        return None
    effects = Effects([*way.set_up, *loop.body])
    found = [each for line in trees.in_scope(loop.body) if (each := sinks.sink(line, loop.index))]
    for name in dict.fromkeys(trees.dotted(each.place) for each in found if each.action == sinks.APPENDS):
        appends = [each for each in found if trees.dotted(each.place) == name]
        if not _collects(name, appends, way.set_up, loop, effects):
            continue
        fusion = _Fusion(way.set_up, loop)
        if all(fusion.take(*each) for each in _following(script, way, node, name)) and fusion.judging:
            if _may_go_on(loop, effects) and _takes_as_number(fusion.judging):
                return None  # Its distribution is exact, but a test of a number without a bound is simulated.
            values = {each.line: each.value for each in appends}
            body = trees.rewritten(loop.body, lambda line, values=values: _noted(line, values.get(line)))  # type: ignore[misc]
            return [*way.set_up, *fusion.set_up], replace(loop, body=[*body, *fusion.judging])
    return None


def following(script: Script, way: Way, node: ast.AST, loop: Loop) -> list[tuple[ast.stmt, str]]:
    """What runs after a loop, once for each list that the loop appends to, with the name of that."""
    taker = script.parents[node]
    if trees.called(taker) == "array" and (sides := trees.assignment(way.copies[script.parents[taker]])):
        return [(later, sides[0]) for later in _after(script, way, script.statement(node))]
    found = (each for line in trees.in_scope(loop.body) if (each := sinks.sink(line, loop.index)))
    names = dict.fromkeys(trees.dotted(x.place) for x in found if x.action in (sinks.APPENDS, sinks.STORES))
    return [each for name in names if name for each in _following(script, way, node, name)]


def _may_go_on(loop: Loop, effects: Effects) -> bool:
    """Whether a game may be of any length."""
    code = trees.walk([*loop.body, *effects.reached(loop.body)])
    return any(isinstance(node, ast.While) or trees.called(node) == "geometric" for node in code)


def _takes_as_number(judging: list[ast.stmt]) -> bool:
    """Whether the item is only compared, calculated with or tallied."""
    copies = {
        line for line in judging if (sides := trees.assignment(line)) and trees.dotted(sides[1]) == _ITEM
    }
    names = {_ITEM, *trees.bound(list(copies))}
    plain: list[ast.AST] = []
    for node in trees.walk(judging):
        match node:
            case ast.Compare(left, [ast.In() | ast.NotIn()]) | ast.Subscript(_, left):
                plain.append(left)
            case ast.Compare() | ast.BinOp() | ast.AugAssign():
                plain += trees.children(node)
    uses = trees.outer_names([line for line in judging if line not in copies])
    return all(name in plain for name in uses if name.id in names)


def _noted(line: ast.stmt, value: ast.expr | None) -> list[ast.stmt]:
    return statements("x = y", line, x=_ITEM, y=value) if value else [line]


def _collects(
    name: str, appends: list[sinks.Sink], set_up: list[ast.stmt], loop: Loop, effects: Effects
) -> bool:
    """Whether a list gets one item from each pass, which no later pass changes, and has no others."""
    lines = [each.line for each in appends]
    if any(each.action != sinks.APPENDS for each in appends) or sinks.times(lines, loop.body) != {1}:
        return False
    first = trees.last_value(name, set_up)
    is_empty = isinstance(first, ast.List) and not first.elts and name not in effects.changes(set_up)
    if not is_empty and not isinstance(loop.node, ast.ListComp):
        return False
    within = set(trees.walk(lines))
    if name in {x.id for x in trees.outer_names(loop.body) if x not in within} | effects.shared(loop.body):
        return False
    lasting = effects.changes(loop.body) - trees.bound(loop.body) - {name}
    values = [trees.last_value(trees.dotted(each.value), loop.body) or each.value for each in appends]
    return not any(effects.aliases.same(each) & lasting for each in values if not _is_slice(each))


def _is_slice(value: ast.expr) -> bool:
    return isinstance(value, ast.Subscript) and isinstance(value.slice, ast.Slice)


def _following(script: Script, way: Way, node: ast.AST, name: str) -> Iterator[tuple[ast.stmt, str]]:
    """What runs after a loop, each with the name that the list has there. It follows one `return`."""
    line = script.statement(node)
    is_returned = isinstance(line, ast.Return) and line.value is node
    if isinstance(node, ast.ListComp) and not is_returned:
        sides = trees.assignment(way.copies[line])
        if not sides or sides[1] is not way.copies[node]:
            return
        name = sides[0]
    for later in () if is_returned else _after(script, way, line):
        if isinstance(later, ast.Return) and later.value and trees.dotted(later.value) == name:
            is_returned = True
            break
        yield later, name
    if is_returned and way.call:
        line = script.statement(way.call)
        if (sides := trees.assignment(way.copies[line])) and sides[1] is way.copies[way.call]:
            yield from ((later, sides[0]) for later in _after(script, way, line))


def _after(script: Script, way: Way, line: ast.stmt) -> list[ast.stmt]:
    block = script.block(line)
    return [way.copies[each] for each in block[block.index(line) + 1 :]]


class _Fusion:
    """Sorts the statements after a loop into more set-up, more of the pass, and the rest."""

    def __init__(self, set_up: list[ast.stmt], loop: Loop) -> None:
        self._before, self._loop = set_up, loop
        self.set_up: list[ast.stmt] = []
        self.judging: list[ast.stmt] = []
        self._late: set[str] = set()
        """What has its value only once all games are played."""
        self._tables: dict[str, bool] = {}
        """The arrays that are made of the list, each with whether it is transposed."""

    def take(self, line: ast.stmt, name: str) -> bool:
        """False if this statement keeps the two apart."""
        body = [*self._loop.body, *self.judging]
        effects = Effects([*self._before, *self.set_up, *body, line])
        of_games = trees.bound(body) | effects.changes(body) | self._late | {name, self._loop.index}
        self._tables[name] = False
        if (sides := trees.assignment(line)) and (is_turned := self._as_table(sides[1])) is not None:
            self._tables[sides[0]] = is_turned
            self._late.add(sides[0])
            return True
        if judging := self._column(line) or _judging(trees.copied(line), name):
            read = trees.read_first(judging, {_ITEM}).keys() | effects.shared(judging)
            self.judging += judging
            self._late |= trees.bound(line)
            return not (read - {_ITEM}) & of_games
        if not all(_only_counts(line, each, effects) for each in effects.reads(line) & self._tables.keys()):
            return False
        changed = trees.bound(line) | (
            set() if isinstance(line, trees.DEFINITIONS) else effects.changes(line)
        )
        if (
            effects.reads(line) & of_games
            or changed & (effects.reads(body) | of_games)
            or trees.jumps([line])
        ):
            self._late |= changed
        else:
            self.set_up.append(line)
        return True

    def _as_table(self, value: ast.expr) -> bool | None:
        """Whether an array of the list is transposed. None if this is no such array."""
        match value:
            case ast.Name(name):
                return self._tables.get(name)
            case ast.Call(ast.Attribute(_, "array" | "asarray"), [inner], []):
                return self._as_table(inner)
            case (
                ast.Call(ast.Attribute(_, "transpose"), [inner], [])
                | ast.Call(ast.Attribute(inner, "transpose"), [], [])
                | ast.Attribute(inner, "T")
            ):
                return None if (is_turned := self._as_table(inner)) is None else not is_turned
        return None

    def _column(self, line: ast.stmt) -> list[ast.stmt]:
        """One game's part in `ends = walks[:, -1]`."""
        match line:
            case ast.Assign([ast.Name(name)], ast.Subscript(table, key)):
                is_turned = self._as_table(table)
            case _:
                return []
        keys = [ast.unparse(each) for each in getattr(key, "elts", [key])]
        across, place = [*keys, ":"][1::-1] if is_turned else [*keys, ""][:2]
        if is_turned is None or across != ":" or not place.removeprefix("-").isdigit():
            return []
        return statements(f"x.append(y[{place}])", line, x=_result_named(name), y=_ITEM)


def _result_named(name: str) -> str:
    return f"{trees.as_written(name)}{trees.MARK}000"


def _only_counts(line: ast.stmt, name: str, effects: Effects) -> bool:
    """Whether a statement takes no more than the length of a list, or prints it or plots it as lines."""
    calls = [x for x in trees.walk(line) if isinstance(x, ast.Call) and trees.called(x) in _SAY_NOTHING]
    uses = {each for each in trees.outer_names(line) if each.id == name}
    return uses <= {each for call in calls for each in call.args} and name not in effects.shared(line)


def _judging(line: ast.stmt, name: str) -> list[ast.stmt]:
    """What a statement does for one item, if it goes through the list and counts something."""
    match line:
        case ast.For(target, ast.Name(items), body, []) if items == name:
            found = [*statements("x = y", line, x=target, y=_ITEM), *body]
        case ast.For(ast.Name(index), items, body, []) if ast.unparse(items) == f"range(len({name}))":
            trees.replace_within(
                line, lambda x: trees.expression("x", x, x=_ITEM) if _is_entry(x, name, index) else None
            )
            found = [] if index in trees.mentioned(line.body) else line.body
        case ast.Assign([ast.Name(ends)], ast.ListComp(ast.Subscript(ast.Name(item), key), [each])) if (
            ast.unparse(each) == f" for {item} in {name}" and not trees.mentioned(key)
        ):
            found = statements("x.append(y[k])", line, x=_result_named(ends), y=_ITEM, k=key)
        case ast.Assign([ast.Name(total)], ast.BinOp(value, ast.Div(), by)) if _is_length(by, name):
            found = _summed(value, name, total)
        case ast.Assign([ast.Name(total)], value):
            found = _summed(value, name, total)
        case _:
            return []
    counts = any(sinks.sink(node, "") for node in trees.in_scope(found))
    return found if counts and not trees.jumps(found) and name not in trees.mentioned(found) else []


def _is_entry(node: ast.AST, name: str, index: str) -> bool:
    return (
        isinstance(node, ast.Subscript)
        and type(node.ctx) is ast.Load
        and ast.unparse(node) == f"{name}[{index}]"
    )


def _is_length(value: ast.expr, name: str) -> bool:
    return ast.unparse(value) == f"len({name})"


def _summed(value: ast.expr, name: str, total: str) -> list[ast.stmt]:
    """One step of `sum(... for x in games if ...)`, or of the `len` of such a list."""
    match value:
        case ast.Call(
            ast.Name("sum" | "len" as taker),
            [ast.ListComp(item, [each]) | ast.GeneratorExp(item, [each])],
            [],
        ) if trees.dotted(each.iter) == name:
            amount = item if taker == "sum" else trees.constant(1, value)
            step = statements("x += y", value, x=_result_named(total), y=amount)
            for test in reversed(each.ifs):
                step = [ast.copy_location(ast.If(test, step, []), test)]
            step = [*statements("x = y", value, x=each.target, y=_ITEM), *step]
            trees.rename(
                step, {x: f"{trees.as_written(x)}{trees.MARK}0000" for x in trees.bound(each.target)}
            )
            return step
    return []
