"""Trial loops that are written with `while`: those that count their games, are timed, or never end."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from ludometry.rules.scripts import sinks, trees

_CLOCKS = ("time", "perf_counter", "process_time", "monotonic", "now", "default_timer")
_GOES_ON = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.NotEq)
_LONGEST_CYCLE = 8
"""A longer one is likelier to pace reports than to seat players."""


@dataclass(frozen=True)
class Counting:
    """How a `while` counts. Without a `count`, it runs until its time is up or its user stops it.

    The `steps` are the statements of the `body` that count a game, and `index` is the variable in which they
    do, if they are there for nothing else.
    """

    count: ast.expr | None
    index: str | None
    body: list[ast.stmt]
    steps: list[ast.stmt]


def counting(loop: ast.While) -> Counting | None:
    test, body = loop.test, loop.body
    if isinstance(test, ast.Constant) and test.value:
        if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in trees.in_scope(body)):
            return None
        exits = [jump for jump in trees.jumps(body) if not isinstance(jump, ast.Continue)]
        if not exits:
            return Counting(None, None, body, [])
        ends = [x for x in body if isinstance(x, ast.If) and not x.orelse and [x.body[-1]] == exits]
        if not ends or not isinstance(exits[0], ast.Break):
            return None
        return _until(loop, ends[0].test, [x for x in body if x is not ends[0]], (*_GOES_ON, ast.Eq))
    return _until(loop, test, body, _GOES_ON)


def _until(loop: ast.While, test: ast.expr, body: list[ast.stmt], signs: tuple[type, ...]) -> Counting | None:
    match test:
        case ast.Compare() if any(trees.called(node) in _CLOCKS for node in trees.walk(test)):
            return Counting(None, None, body, [])
        case ast.Compare(left, [sign], [right]) if isinstance(sign, signs):
            return _counted(loop, body, left, right) or _counted(loop, body, right, left)
        case ast.Name():
            return _counted(loop, body, test, trees.constant(0, test))
    return None


def _counted(loop: ast.While, body: list[ast.stmt], measure: ast.expr, end: ast.expr) -> Counting | None:
    """A loop counts if a pass moves its measure by one at most, always one way, and leaves the end alone."""
    if trees.mentioned(end) & trees.bound(body) or not (steps := _steps(measure, body)):
        return None
    times = sinks.times(steps, body)
    if sinks.MANY in times or (0 in times and not set(steps) <= set(_under_ifs(body))):
        return None
    if isinstance(measure, ast.Name) and _takes_turns_across(measure.id, steps, body):
        return Counting(trees.expression("b - a", loop, a=measure, b=end), None, body, steps)
    if isinstance(measure, ast.Name):
        return Counting(trees.expression("b - a", loop, a=measure, b=end), measure.id, body, steps)
    return Counting(end, None, body, steps)


def _takes_turns_across(index: str, steps: list[ast.stmt], body: list[ast.stmt]) -> bool:
    """Whether a pass asks whose turn it is both before and after it is counted. The step must then stay."""
    turns = (x for x in trees.walk(body) if isinstance(x, ast.expr) and cycle_length(x, index))
    places = [(each.lineno, each.col_offset) for each in turns]
    return any(min(places) < (each.lineno, each.col_offset) < max(places) for each in steps if places)


def cycle_length(node: ast.AST, index: str) -> int | None:
    """Of a remainder such as `i % 2`, by which passes take turns."""
    match node:
        case ast.BinOp(ast.Name(name), ast.Mod(), ast.Constant(int(length))) if name == index:
            return length if 1 < length <= _LONGEST_CYCLE else None
    return None


def _terms(measure: ast.expr) -> list[ast.expr]:
    if isinstance(measure, ast.BinOp) and isinstance(measure.op, ast.Add):
        return _terms(measure.left) + _terms(measure.right)
    return [measure]


def _steps(measure: ast.expr, body: list[ast.stmt]) -> list[ast.stmt]:
    """What moves a measure such as `done`, `wins + losses` or `len(scores)`, if nothing else can."""
    moves: dict[ast.stmt, str] = {}
    found = [each for node in trees.in_scope(body) if (each := sinks.sink(node, ""))]
    for term in _terms(measure):
        match term:
            case ast.Call(ast.Name("len"), [ast.Name() as place]):
                own = (x for x in found if trees.same(x.place, place) and x.action == sinks.APPENDS)
                moves |= {x.line: "1" for x in own if trees.called(getattr(x.line, "value", x.line)) != "add"}
            case ast.Name() | ast.Subscript(ast.Name(), ast.Constant()):
                own = (x for x in found if trees.same(x.place, term) and x.action == sinks.ADDS)
                moves |= {x.line: ast.unparse(x.value) for x in own}
            case _:
                return []
    within = set(trees.walk(list(moves)))
    others = [x for x in trees.outer_names(body) if x not in within and x.id in trees.mentioned(measure)]
    if isinstance(measure, ast.Name):
        is_moved_otherwise = any(not isinstance(name.ctx, ast.Load) for name in others)
    else:
        reading = [x for x in trees.walk(body) if trees.called(x) in ("print", "len")]
        is_moved_otherwise = not set(others) <= set(trees.walk(reading))
    return list(moves) if set(moves.values()) in ({"1"}, {"-1"}) and not is_moved_otherwise else []


def _under_ifs(block: Sequence[ast.stmt]) -> list[ast.stmt]:
    """The statements of a block, and those that lie within nothing but `if`s."""
    found = list(block)
    for line in found:
        found += [*line.body, *line.orelse] if isinstance(line, ast.If) else []
    return found


def one_game(loop: Counting) -> list[ast.stmt]:
    """All that happens from one count to the next. The body is used up for it."""
    if not loop.steps:
        return loop.body
    may_break = any(not isinstance(jump, ast.Continue) for jump in trees.jumps(loop.body))
    body, steps = loop.body, set(loop.steps)
    if 0 in sinks.times(loop.steps, body) and not may_break:
        (again,) = trees.statements("while True: pass", body[0])
        assert isinstance(again, ast.While)
        again.body = _left_once_counted(body, steps)
        body = [again]
    return trees.rewritten(body, lambda line: [] if loop.index and line in steps else [line])


def _left_once_counted(block: list[ast.stmt], steps: set[ast.stmt]) -> list[ast.stmt]:
    """The block, with a `break` at the end of each way through it that takes a step."""
    for at, line in enumerate(block):
        rest = block[at + 1 :]
        if line in steps:
            skips = trees.jumps(rest)
            rest = trees.rewritten(rest, lambda x, skips=skips: [_leave(x)] if x in skips else [x])  # type: ignore[misc]
            return [*block[: at + 1], *rest, _leave(line)]
        if isinstance(line, ast.If) and steps & {*_under_ifs([line])}:
            # What follows gets a place in each branch, since it must end differently there.
            line.body = _left_once_counted(_joined(line.body, rest, steps), steps)
            line.orelse = _left_once_counted(_joined(line.orelse, rest, steps), steps)
            return block[: at + 1]
    return block


def _joined(branch: list[ast.stmt], rest: list[ast.stmt], steps: set[ast.stmt]) -> list[ast.stmt]:
    """A branch with a copy of what follows it. `steps` is told of the copies of its own."""
    if branch and isinstance(branch[-1], ast.Continue):
        return branch
    copies: dict[ast.AST, ast.stmt] = {}
    joined = [*branch, *(trees.copied(line, copies) for line in rest)]
    steps.update(copies[step] for step in steps & copies.keys())
    return joined


def _leave(at: ast.stmt) -> ast.stmt:
    return ast.copy_location(ast.Break(), at)
