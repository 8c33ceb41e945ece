"""Sorts a list or a dict again whenever it has grown, if nothing that reads it goes by its order.

Such as a hand of cards, a tally of dice or the stones on a board, in a variable or in an attribute.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ludometry.rules.compiler.effects import CHANGE
from ludometry.rules.compiler.forgetting.blindness import HAND, TALLY, calls_of, library_class, order_may_go
from ludometry.rules.compiler.forgetting.reading import Changes, Code
from ludometry.rules.language.trees import rebuilt, statement, walk

_SORTING = {HAND: "__put_in_order(x)", TALLY: "__put_keys_in_order(x)"}
_ADDING = {HAND: ("append", "extend"), TALLY: ("update", "setdefault")}
_MAKING_LISTS = (
    *("builtins.list", "builtins.sorted", "random.sample", "random.choices", "forgetting.in_no_order"),
)
_OVERLOADS = ("__getitem__", "__add__", "__radd__", "__mul__", "__rmul__")
_TAKING_NAMES = ("namedtuple", "NamedTuple", "attrgetter")
_MAKING_DICTS = (("builtins.dict", 0), ("Counter", 0), ("defaultdict", 1))


def with_sorted_hands(code: Code) -> Changes:
    """Unlike most rewrites, it makes all its changes at once."""
    after: dict[ast.stmt, dict[str, ast.stmt]] = defaultdict(dict)
    for kind, sorting in _SORTING.items():
        for line, hand in (*_in_variables(code, kind), *_in_attributes(code, kind)):
            after[line][ast.unparse(hand)] = statement(sorting, line, x=_as_read(hand))
    return {line: [line, *sortings.values()] for line, sortings in after.items()}


def _as_read(hand: Any) -> ast.expr:
    made = rebuilt(hand, lambda _: None)
    made.ctx = ast.Load()
    return made  # type: ignore[no-any-return]


def _in_variables(code: Code, kind: str) -> Iterator[tuple[ast.stmt, ast.expr]]:
    for name, mentions in code.mentions.items():
        lines = {_line_after(code, each, mentions): each for each in mentions if _may_grow(code, each, kind)}
        if not lines:
            continue
        if name in code.definition.parameters:
            is_free = _is_given_only_hands(code, name, kind)
        else:
            is_free = code.may_stop(*code.definition.node.body) and _is_a_hand(code, mentions, kind)
        yield from lines.items() if is_free else ()


def _in_attributes(code: Code, kind: str) -> Iterator[tuple[ast.stmt, ast.expr]]:
    for node in (each for each in code.nodes if isinstance(each, ast.Attribute)):
        is_named = all(isinstance(each, ast.Name | ast.Attribute) for each in walk(node))
        if is_named and _may_grow(code, node, kind) and _holds_hands(code, node.attr, kind):
            yield next(each for each in code.around(node) if isinstance(each, ast.stmt)), node


def _may_grow(code: Code, hand: Any, kind: str) -> bool:
    match taker := code.parents[hand]:
        case ast.Attribute(_, method):
            return method in _ADDING[kind]
        case ast.Subscript(owner, _, ast.Store()):
            return owner is hand and kind == TALLY
        case ast.Call(_, given) if hand in given:
            return not code.library_call(taker) and CHANGE in code.effects(taker)
    if isinstance(hand.ctx, ast.Load) or kind != HAND:
        return False
    value = value_for(code, hand)
    return _extends(taker) or _is_sum(value) or bool(value and code.may_stop(value))


def _line_after(code: Code, hand: ast.Name, mentions: Sequence[ast.Name]) -> ast.stmt:
    """Sorting follows its own statement, or a loop around that which neither stops nor makes the hand."""
    line, *outer, _ = (each for each in code.around(hand) if isinstance(each, ast.stmt))
    made = [each for each in mentions if value_for(code, each)]
    for each in outer:
        if code.may_stop(each) or any(each in code.around(store) for store in made):
            break
        line = each if isinstance(each, ast.For | ast.While) else line
    return line


def _is_a_hand(code: Code, mentions: Sequence[Any], kind: str) -> bool:
    """Whether a place gets only new lists, or new dicts, and no read of it goes by their order."""
    reads = [each for each in mentions if isinstance(each.ctx, ast.Load)]
    stores = [x for x in mentions if x not in reads and not (kind == HAND and _extends(code.parents[x]))]
    is_new = is_new_list if kind == HAND else _is_empty_dict
    return all(is_new(code, value_for(code, each)) for each in stores) and order_may_go(code, reads, kind)


def _is_given_only_hands(code: Code, parameter: str, kind: str) -> bool:
    """The callers' own reads lead into this function, so they speak for those here too."""
    positional, calls = code.definition.positional, calls_of(code)
    if parameter not in positional or not calls or not code.may_stop(*code.definition.node.body):
        return False
    if any(type(x.ctx) is not ast.Load and not _extends(code.parents[x]) for x in code.mentions[parameter]):
        return False
    place = positional.index(parameter)

    def is_hand(caller: Code, call: ast.Call) -> bool:
        match call.args[place:]:
            case [ast.Name(name), *_] if name in caller.mentions and name not in caller.definition.parameters:
                return _is_a_hand(caller, caller.mentions[name], kind)
            case [ast.Attribute(_, name), *_]:
                return _holds_hands(caller, name, kind)
        return False

    return all(is_hand(*each) for each in calls)


def _holds_hands(code: Code, attribute: str, kind: str) -> bool:
    """Whether all attributes of this name do. With choices they stay, since advice shows whole objects."""
    linker, known = code.linker, code.linker.attributes_with_hands
    if (attribute, kind) not in known:
        nodes = walk(*linker.rules.module.statements)
        homes = [Code(each, each, linker) for each in linker.rules.module.definitions()]
        found = {home: _with_name(home.nodes, attribute) for home in homes}
        known[attribute, kind] = (
            not (code.has_choices or _may_be_used_unnamed(nodes, attribute))
            and sum(map(len, found.values())) == len(_with_name(nodes, attribute))
            and all(_is_a_hand(*each, kind) for each in found.items())
        )
    return known[attribute, kind]


def _may_be_used_unnamed(nodes: Sequence[ast.AST], attribute: str) -> bool:
    """As the field of a dataclass is, or one that a pattern or a text names."""
    members = [x for each in nodes if isinstance(each, ast.ClassDef) for x in each.body]
    fields = walk(*(each for each in members if not isinstance(each, ast.FunctionDef)))
    if attribute in _words_in([*members, *fields]) or any(isinstance(x, ast.MatchClass) for x in nodes):
        return True
    texts = (x.value for x in nodes if isinstance(x, ast.Constant) and isinstance(x.value, str))
    return not _words_in(nodes).isdisjoint(_TAKING_NAMES) and any(attribute in each for each in texts)


def _words_in(nodes: Sequence[ast.AST]) -> set[str]:
    return {getattr(each, field, "") for each in nodes for field in ("id", "name", "attr")}


def _with_name(nodes: Sequence[ast.AST], attribute: str) -> list[ast.Attribute]:
    return [each for each in nodes if isinstance(each, ast.Attribute) and each.attr == attribute]


def value_for(code: Code, target: ast.expr) -> ast.expr | None:
    """What is assigned to one place alone, as in `hand = []` or `deck, hand = cards, []`."""
    parent = code.parents[target]
    match parent, code.parents[parent]:
        case ast.Assign([only], value), _ if only is target:
            return value
        case ast.Tuple(targets, ast.Store()), ast.Assign([only], ast.Tuple(values)) if only is parent:
            is_plain = not any(isinstance(each, ast.Starred) for each in (*targets, *values))
            return values[targets.index(target)] if is_plain and len(targets) == len(values) else None
    return None


def _is_sum(value: ast.expr | None) -> bool:
    return isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add)


def _extends(line: ast.AST) -> bool:
    return isinstance(line, ast.AugAssign) and isinstance(line.op, ast.Add)


def is_new_list(code: Code, value: ast.expr | None) -> bool:
    """Whether nothing else holds a value, if it is a list."""
    match value:
        case ast.List() | ast.ListComp():
            return True
        case ast.Subscript(_, ast.Slice()):
            return not _overloads_lists(code)
        case ast.BinOp(left, ast.Add() | ast.Mult(), right):
            return (is_new_list(code, left) or is_new_list(code, right)) and not _overloads_lists(code)
    return bool(value and code.library_call(value) in _MAKING_LISTS)


def _overloads_lists(code: Code) -> bool:
    return any(each.name in _OVERLOADS for each in code.linker.rules.module.definitions())


def _is_empty_dict(code: Code, value: ast.expr | None) -> bool:
    match value:
        case ast.Dict([]):
            return True
        case ast.Call(maker, given, []):
            return (library_class(code, maker) or code.library_call(value), len(given)) in _MAKING_DICTS
    return False
