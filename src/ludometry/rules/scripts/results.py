"""Turns what a pass leaves in an accumulator into a result of one game."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ludometry.rules.scripts import sinks, trees
from ludometry.rules.scripts.accumulators import Accumulator
from ludometry.rules.scripts.sinks import ADDS, APPENDS, MANY, STORES, Sink
from ludometry.rules.scripts.trees import expression, statements


@dataclass
class Result:
    """A game runs `start`, and then the pass with its sinks replaced. It then returns `values`.

    A value under None is a dict of further results.
    """

    start: list[ast.stmt]
    values: list[tuple[str | None, ast.expr]]
    replaced: dict[ast.stmt, list[ast.stmt]] = field(default_factory=dict)
    is_doubtful: bool = False
    """Whether a pass is likely to make it more than once, which a game refuses."""
    name: str | None = None
    """What its one value is called, if not after its accumulator."""


def result_of(
    found: Accumulator, name: str, body: Sequence[ast.stmt], index: str, set_up: Sequence[ast.stmt]
) -> Result | None:
    """The result that is kept in the variable `name`, or None if a pass leaves no one value."""
    first = trees.last_value(found.place.id, set_up) if isinstance(found.place, ast.Name) else None
    is_within = found.lines <= set(trees.in_scope(body))
    times = sinks.times(found.lines, body) if is_within else {0, 1, MANY}
    entries = [(each, [key for key in keys if trees.dotted(key) != index]) for each, keys in found.entries]
    actions = {each.action for each, _ in entries}
    has_keys = any(keys for _, keys in entries)
    if actions == {ADDS} and not has_keys:
        is_text = isinstance(first, ast.JoinedStr) or isinstance(getattr(first, "value", None), str)
        grows = isinstance(first, ast.List) and not any(keys for _, keys in found.entries)
        return None if is_text or grows else _counter(found, name, times)
    if actions == {ADDS}:
        adds_more = MANY in times or not all(_is_one(each.value) for each, _ in entries)
        if first and adds_more and (whole := _whole_tally(found, name, first, not _is_in_loop(found, body))):
            return whole
        if not all(keys and _is_one(each.value) for each, keys in entries):
            return None
        tallied = {each: _joined(keys) for each, keys in entries}
        if counted := _before_its_shift(list(tallied.values()), body):
            result = _single(found, name, dict.fromkeys(tallied, counted), times, body)
            return result and replace(result, name=trees.as_written(counted.id))
        return _single(found, name, tallied, times, body)
    if actions == {APPENDS}:
        values = {each: _joined([*keys, _without(index, each.value)]) for each, keys in entries}
        match list(values.items()):
            case [(only, ast.Dict([ast.Constant(str(key))], [value]))]:
                result = _single(found, name, {only: value}, times, body)
                return result and replace(result, name=key)
        return _single(found, name, values, times, body)
    if actions == {STORES} and not has_keys and (0 not in times or is_zeros(first)):
        template = f"x = {conversion(first)}(y)"
        stores = {each.line: statements(template, each.line, x=name, y=each.value) for each, _ in entries}
        return _plain(found, name, "0", stores)
    return None


def _plain(found: Accumulator, name: str, start: str, replaced: dict[ast.stmt, list[ast.stmt]]) -> Result:
    at = found.place
    return Result(
        statements(f"x = {start}", at, x=name), [(found.label, expression("x", at, x=name))], replaced
    )


def _is_one(amount: ast.expr) -> bool:
    return isinstance(amount, ast.Constant) and amount.value == 1


def _counter(found: Accumulator, name: str, times: set[int]) -> Result:
    added = [each for each, _ in found.entries]
    is_truth = MANY not in times and all(_is_one(each.value) for each in added)
    template = "x = True" if is_truth else "x += y"
    if MANY not in times and all(isinstance(each.value, ast.Compare) for each in added):
        is_truth, template = True, "x = y"
    replaced = {each.line: statements(template, each.line, x=name, y=each.value) for each in added}
    result = _plain(found, name, "False" if is_truth else "0", replaced)
    is_number_of_passes = times == {1} and len(added) == 1 and _is_one(added[0].value)
    return Result([], [], {line: [] for line in replaced}) if is_number_of_passes else result


def _joined(parts: list[ast.expr]) -> ast.expr:
    return parts[0] if len(parts) == 1 else ast.copy_location(ast.Tuple(parts, ast.Load()), parts[0])


def _without(index: str, row: ast.expr) -> ast.expr:
    """A row of results without the number of its pass. A list in it would be no result, but a tuple is."""

    def is_kept(value: ast.expr) -> bool:
        return trees.mentioned(value) != {index}

    if isinstance(row, ast.Tuple | ast.List) and (items := list(filter(is_kept, row.elts))):
        return _joined(items)
    if isinstance(row, ast.Dict):
        pairs = [(key, value) for key, value in zip(row.keys, row.values, strict=True) if is_kept(value)]
        return ast.copy_location(ast.Dict([key for key, _ in pairs], [value for _, value in pairs]), row)
    return row


def _is_in_loop(found: Accumulator, body: Sequence[ast.stmt]) -> bool:
    """Whether a sink is in an inner loop. One under an `if` in a `while` often marks the end of a game."""
    return any(
        found.lines & {*(loop.body if isinstance(loop, ast.While) else trees.walk(loop))}
        for loop in trees.in_scope(body)
        if isinstance(loop, trees.LOOPS)
    )


def _before_its_shift(keys: list[ast.expr], body: Sequence[ast.stmt]) -> ast.Name | None:
    """`faces[roll - 1] += 1` counts rolls. The shift only makes them fit a list."""
    match keys:
        case [ast.BinOp(ast.Name(name) as counted, ast.Sub(), ast.Constant() | ast.Name() as shift)]:
            varying = trees.bound(body)
            return counted if name in varying and not trees.mentioned(shift) & varying else None
    return None


def _single(
    found: Accumulator, name: str, values: dict[Sink, ast.expr], times: set[int], body: Sequence[ast.stmt]
) -> Result | None:
    """The one value that a pass appends or tallies, or None in a game that makes none."""
    if times == {MANY} or any(
        found.lines & {*loop.body} for loop in trees.in_scope(body) if isinstance(loop, ast.For)
    ):
        return None
    guard = f"a pass adds to {found.label} twice, so it is not one game"
    template = f"assert x is None, {guard!r}\nx = y" if MANY in times else "x = y"
    replaced = {each.line: statements(template, each.line, x=name, y=value) for each, value in values.items()}
    result = _plain(found, name, "None", replaced)
    result.is_doubtful = MANY in times and _is_in_loop(found, body)
    if times == {1} and all(isinstance(value, ast.Dict) for value in values.values()):
        result.values = [(None, result.values[0][1])]
    return result


def is_zeros(first: ast.expr | None) -> bool:
    match first:
        case ast.BinOp(ast.List([ast.Constant(0)]), ast.Mult()) | ast.ListComp(ast.Constant(0)):
            return True
        case ast.List([_, *_] as items):
            return all(isinstance(item, ast.Constant) and item.value == 0 for item in items)
    return first is not None and trees.called(first) == "zeros"


def conversion(first: ast.expr | None) -> str:
    """The built-in that an array applies to what is stored in it, as `zeros(n, dtype=int)` does; if any."""
    if not isinstance(first, ast.Call) or trees.called(first) not in ("zeros", "empty", "ones"):
        return ""
    kinds = [*first.args[1:], *(each.value for each in first.keywords if each.arg == "dtype")]
    return next((name for name in ("int", "bool") for kind in kinds if name in ast.unparse(kind)), "")


def _whole_tally(found: Accumulator, name: str, first: ast.expr, is_likely_once: bool) -> Result | None:
    """A counter for each entry of a tally whose entries are all there from the start."""
    is_dict = isinstance(first, ast.DictComp) or (isinstance(first, ast.Dict) and bool(first.keys))
    if not (is_dict or is_zeros(first)) or any(len(keys) != 1 for _, keys in found.entries):
        return None
    if is_likely_once and len(found.entries) == 1 and _is_one(found.entries[0][0].value):
        return None
    at, own = found.place, f"{name}_now"
    start = statements("x = {key: 0 for key in y}" if is_dict else "x = [0] * len(y)", at, x=own, y=name)
    label = trees.constant(f"{found.label}[", at)
    entries = "x.items()" if is_dict else "enumerate(x)"
    values = expression(f"{{y + str(key) + ']': n for key, n in {entries}}}", at, x=own, y=label)
    replaced = {
        each.line: statements("x[k] += y", each.line, x=own, k=key, y=each.value)
        for each, (key,) in found.entries
    }
    return Result(start, [(None, values)], replaced)
