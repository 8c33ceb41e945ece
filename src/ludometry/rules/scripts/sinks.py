"""Sinks: the statements by which a pass of a trial loop leaves something in a counter, a list or a tally."""

import ast
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.trees import same

ADDS, APPENDS, EXTENDS, STORES = "adds", "appends", "extends", "stores"
MANY = 2


@dataclass(frozen=True)
class Sink:
    """A statement that does one of the four things above to a `place`, such as `wins` or `tally[x]`."""

    line: ast.stmt
    action: str
    place: ast.expr
    value: ast.expr


def addition(line: ast.AST) -> tuple[ast.expr, ast.expr] | None:
    """The place and the amount of `x += 1`, in any of its spellings."""
    match line:
        case ast.AugAssign(place, ast.Add(), amount):
            return place, amount
        case ast.AugAssign(place, ast.Sub(), amount):
            return place, trees.expression("-x", amount, x=amount)
        case ast.Assign([place], value) if more := _beyond(value, place):
            return place, more
    return None


def _is_value_of(value: ast.expr, place: ast.expr) -> bool:
    match value, place:
        case ast.Call(ast.Attribute(owner, "get" | "setdefault"), [key, ast.Constant(0)]), ast.Subscript():
            return same(owner, place.value) and same(key, place.slice)
    return same(value, place)


def _beyond(total: ast.expr, place: ast.expr) -> ast.expr | None:
    """What a sum has besides the old value of a place."""
    if not isinstance(total, ast.BinOp) or not isinstance(total.op, ast.Add | ast.Sub):
        return None
    if _is_value_of(total.left, place):
        return total.right if isinstance(total.op, ast.Add) else trees.expression("-x", total, x=total.right)
    if isinstance(total.op, ast.Add) and _is_value_of(total.right, place):
        return total.left
    rest = _beyond(total.left, place)
    return rest and ast.copy_location(ast.BinOp(rest, total.op, total.right), total)


def sink(line: ast.AST, index: str) -> Sink | None:
    """A statement as a sink, if it has the form of one. `index` is the number of the pass."""
    match line:
        case ast.Expr(ast.Call(ast.Attribute(place, "append" | "add"), [value], [])):
            return Sink(line, APPENDS, place, value)
        case ast.Expr(ast.Call(ast.Attribute(place, "extend" | "update"), [ast.List([value])], [])):
            return Sink(line, APPENDS, place, value)
        case ast.Expr(ast.Call(ast.Attribute(place, "extend" | "update"), [value], [])):
            return Sink(line, EXTENDS, place, value)
        case ast.Assign([place], ast.Call(ast.Attribute(_, "append"), [old, value], [])) if same(place, old):
            return Sink(line, APPENDS, place, value)
        case ast.stmt() if added := addition(line):
            place, amount = added
            if isinstance(amount, ast.List) and len(amount.elts) == 1:
                return Sink(line, APPENDS, place, amount.elts[0])
            return Sink(line, ADDS, place, amount)
        case ast.Assign([ast.Subscript(place, key)], value) if _is_own_entry(key, index):
            return Sink(line, STORES, place, value)
    return None


def _is_own_entry(key: ast.expr, index: str) -> bool:
    """Passes share the entries `i // 2` and `i % 2`, so that some of what they store is lost."""
    is_shared = any(isinstance(getattr(node, "op", None), ast.FloorDiv | ast.Mod) for node in trees.walk(key))
    return trees.mentioned(key) == {index} and not is_shared


def plain_tally(line: ast.stmt) -> Sequence[ast.stmt]:
    """`tally[x] += 1` in place of the ways to write it that mind whether x is there yet."""
    match line:
        case ast.If(ast.Compare(key, [ast.In()], [tally]), [old], [new]) if _starts(new, old, tally, key):
            return [old]
        case ast.If(ast.Compare(key, [ast.NotIn()], [tally]), [new], [old]) if _starts(new, old, tally, key):
            return [old]
        case ast.Try([old], [ast.ExceptHandler(body=[new])], [], []) if added := addition(old):
            place = added[0]
            if isinstance(place, ast.Subscript) and _starts(new, old, place.value, place.slice):
                return [old]
    return [line]


def _starts(new: ast.stmt, old: ast.stmt, tally: ast.expr, key: ast.expr) -> bool:
    """Whether one statement starts an entry with what the other would add to it."""
    match new, addition(old):
        case ast.Assign([ast.Subscript() as entry], first), (place, amount):
            is_entry = ast.unparse(entry.value) == ast.unparse(tally).removesuffix(".keys()") and same(
                entry.slice, key
            )
            return is_entry and same(entry, place) and same(first, amount)
    return False


def prepared_tally(line: ast.AST) -> ast.expr | None:
    """The tally in which a statement only makes room for a key."""
    match line:
        case ast.If(
            ast.Compare(key, [ast.NotIn()], [tally]),
            [ast.Assign([ast.Subscript() as entry], ast.Constant(0))],
            [],
        ):
            is_entry = ast.unparse(entry.value) == ast.unparse(tally).removesuffix(".keys()") and same(
                entry.slice, key
            )
            return entry.value if is_entry else None
        case ast.Expr(ast.Call(ast.Attribute(tally, "setdefault"), [_, ast.Constant(0)])):
            return tally
    return None


class _Counts(NamedTuple):
    """How often the sinks may have run, by the way in which a block is left."""

    ended: set[int]
    broken: set[int]
    continued: set[int]


def times(lines: Collection[ast.stmt], body: Sequence[ast.stmt]) -> set[int]:
    """How often some statements may run, all together, in one pass: 0, 1 or MANY times."""
    counts = _counts(lines, body, {0})
    return counts.ended | counts.continued


def _counts(lines: Collection[ast.stmt], block: Sequence[ast.stmt], now: set[int]) -> _Counts:
    broken: set[int] = set()
    continued: set[int] = set()
    for line in block:
        branches: list[_Counts] = []
        if line in lines:
            now = {min(count + 1, MANY) for count in now}
        elif isinstance(line, ast.Break | ast.Continue):
            (broken if isinstance(line, ast.Break) else continued).update(now)
            now = set()
        elif isinstance(line, ast.If):
            branches = [_counts(lines, each, now) for each in (line.body, line.orelse)]
        elif isinstance(line, trees.LOOPS):
            once = _counts(lines, line.body, {0})
            now = {*now, *(MANY for _ in now if (once.ended | once.continued) - {0})} | _sums(
                now, once.ended | once.continued
            )
            is_endless = isinstance(line, ast.While) and getattr(line.test, "value", None) is True
            ran_out = _counts(lines, line.orelse, set() if is_endless else now)
            branches = [ran_out, _Counts(_sums(now, once.broken), set(), set())]
        elif any(node in lines for node in trees.walk(line)):
            now = {0, 1, MANY}
        elif trees.jumps([line]):
            broken |= now
            continued |= now
        if branches:
            now = set().union(*(each.ended for each in branches))
            broken = broken.union(*(each.broken for each in branches))
            continued = continued.union(*(each.continued for each in branches))
    return _Counts(now, broken, continued)


def _sums(some: set[int], others: set[int]) -> set[int]:
    return {min(one + other, MANY) for one in some for other in others}
