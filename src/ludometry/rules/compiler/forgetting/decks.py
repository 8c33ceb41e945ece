"""Forgets the cards of a shuffled list that a loop has gone past, as if they had been popped."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from ludometry.rules.compiler.effects import CHANGE
from ludometry.rules.compiler.forgetting.hands import is_new_list, value_for
from ludometry.rules.compiler.forgetting.reading import Changes, Code
from ludometry.rules.language.trees import constant, expression, statement, walk

_GOING_ALONG = ("builtins.enumerate", "builtins.zip")
_LEAVING_NO_ALIAS = ("builtins.len", "random.shuffle", "numpy_random.shuffle")


def with_past_cards_dropped(code: Code) -> Changes:
    """Unlike most rewrites, it makes all its changes at once."""
    if not code.shuffles:
        return {}
    # What other rewrites have added changes no deck, though it may look so.
    written = Code(code.original, code.original, code.linker)
    safe = {_spot(deck) for loop, deck in _loops(written) if _is_left_alone(written, deck.id, loop)}
    changes: dict[ast.AST, object] = {
        deck: expression("__left_alone(x)", deck, x=deck) for _, deck in _loops(code) if _spot(deck) in safe
    }
    for name in code.mentions:
        for line, lines in _forgetting_by_index(code, name):
            changes.setdefault(line, lines)
    return changes


def _spot(deck: ast.Name) -> tuple[str, int, int]:
    return deck.id, deck.lineno, deck.col_offset


def _loops(code: Code) -> list[tuple[ast.For, ast.Name]]:
    """Each with a variable that it goes through."""
    loops = (each for each in code.nodes if isinstance(each, ast.For))
    return [(loop, deck) for loop in loops for deck in _gone_through(code, loop.iter)]


def _gone_through(code: Code, items: ast.expr) -> list[ast.Name]:
    if isinstance(items, ast.Call) and code.library_call(items) in _GOING_ALONG:
        return [deck for each in items.args for deck in _gone_through(code, each)]
    return [items] if isinstance(items, ast.Name) else []


def _values_of(code: Code, name: str) -> list[ast.expr | None]:
    """All that a variable is given, apart from what `+=` and its like make of that."""
    stores = (each for each in code.mentions[name] if not isinstance(each.ctx, ast.Load))
    return [value_for(code, each) for each in stores if not isinstance(code.parents[each], ast.AugAssign)]


def _is_made_here(code: Code, value: ast.expr | None) -> bool:
    if isinstance(value, ast.Constant | ast.Dict | ast.Set):
        return True
    return is_new_list(code, value) or bool(value and code.library_call(value) == "builtins.set")


def _is_left_alone(code: Code, name: str, loop: ast.For) -> bool:
    """Whether a loop changes nothing but other values that its function has made."""

    def is_another(node: ast.expr) -> bool:
        own = getattr(node, "id", name)
        is_variable = own != name and own in code.mentions and own not in code.definition.parameters
        return is_variable and all(_is_made_here(code, each) for each in _values_of(code, own))

    def is_harmless(node: ast.AST) -> bool:
        match node:
            case ast.Call(ast.Attribute(owner)) if is_another(owner):
                return True
            case ast.Call(callee):
                is_known = code.function(callee) and code.library_call(node) != "builtins.next"
                return bool(is_known) and CHANGE not in code.effects(callee)
            case ast.Name():
                return CHANGE not in code.effects(node)
            case ast.AugAssign(target, _, amount):
                return is_another(target) or isinstance(amount, ast.Compare) or _is_a_count(node)
            case ast.Subscript(owner, _, ast.Store() | ast.Del()):
                return is_another(owner)
        return not isinstance(node, ast.Yield | ast.YieldFrom)

    if name not in code.mentions or not all(_is_made_here(code, each) for each in _values_of(code, name)):
        return False
    return not code.linker.has_own_classes and all(map(is_harmless, walk(loop.iter, *loop.body)))


def _is_a_count(line: ast.AST) -> bool:
    match line:
        case ast.AugAssign(_, ast.Add() | ast.Sub(), ast.Constant(int())):
            return True
    return False


def _forgetting_by_index(code: Code, name: str) -> Iterator[tuple[ast.stmt, list[ast.stmt]]]:
    """For a deck that is read only as `deck[i]` or `deck[i + 1]` while i rises. Each read is checked."""
    if name in code.definition.parameters or not all(is_new_list(code, x) for x in _values_of(code, name)):
        return
    takers = [code.parents[each] for each in code.mentions[name] if not value_for(code, each)]
    reads = [each for each in takers if code.library_call(each) not in _LEAVING_NO_ALIAS]
    places = [_place_of(each, name) for each in reads]
    if None in places or len({each[0] for each in places if each}) != 1:
        return
    index, offset = min(each for each in places if each)
    stores = [code.parents[x] for x in code.mentions.get(index, ()) if not isinstance(x.ctx, ast.Load)]
    steps = [each for each in stores if _is_a_count(each) and type(each.op) is ast.Add]

    def forgetting(at: ast.stmt) -> Any:
        return statement("__forget_before(x, i + k)", at, x=name, i=index, k=constant(offset, at))

    if loop := _loop_that_counts(code, index, reads):
        yield loop.body[0], [forgetting(loop), loop.body[0]]
    elif len(steps) == len(stores) - 1:
        yield from ((each, [each, forgetting(each)]) for each in steps)


def _place_of(read: ast.AST, name: str) -> tuple[str, int] | None:
    """The variable and the offset of the first card that an index or a slice reads."""
    if not isinstance(read, ast.Subscript) or getattr(read.value, "id", "") != name:
        return None
    match read.slice.lower if isinstance(read.slice, ast.Slice) else read.slice, read.ctx:
        case ast.Name(index), ast.Load():
            return index, 0
        case ast.BinOp(ast.Name(index), ast.Add() | ast.Sub() as sign, ast.Constant(int(by))), ast.Load():
            return index, by if isinstance(sign, ast.Add) else -by
    return None


def _loop_that_counts(code: Code, index: str, reads: Sequence[ast.AST]) -> ast.For | None:
    """The one loop around all the reads, if it goes up a range."""
    loops = [each for each in code.around(reads[0]) if isinstance(each, ast.For | ast.While)]
    match loops[-1:]:
        case [ast.For(ast.Name(own), ast.Call(_, [_] | [_, _] | [_, _, ast.Constant()]) as items) as loop]:
            is_around_all = set(walk(*loop.body)).issuperset(reads)
            return (
                loop
                if own == index and is_around_all and code.library_call(items) == "builtins.range"
                else None
            )
    return None
