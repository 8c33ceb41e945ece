"""Cuts the top level of a script down to what a game needs."""

import ast
import builtins
from collections import Counter
from collections.abc import Sequence

from ludometry.rules.language.source import Source
from ludometry.rules.scripts import trees
from ludometry.rules.scripts.effects import Effects, is_special
from ludometry.rules.scripts.reshuffles import shortened

_HIDE_BUILT_INS = ("numpy", "pylab")


def sliced(
    source: Source, set_up: Sequence[ast.stmt], last: Sequence[ast.stmt], needs: set[str], own: set[str]
) -> list[ast.stmt]:
    """The statements of the set-up that give these names their values, and then the last ones.

    The game gives the names in `own` their values itself.
    """
    effects = Effects([*set_up, *last])
    needs = needs | effects.reads(last)
    while True:
        kept = [*_needed(set_up, needs - own, effects), *last]
        _drop_unreached_methods(copies := [trees.copied(line) for line in kept])
        # A function reads its globals when it is called, which may be long after it was handed on.
        late = trees.mentioned([line for line in copies if isinstance(line, trees.DEFINITIONS)])
        if late <= needs:
            break
        needs |= late
    if jumps := trees.jumps(copies):
        raise source.error("the set-up of the game may end here; move this out of the way", jumps[0])
    return _with_imports(set_up, copies)


def _needed(set_up: Sequence[ast.stmt], needs: set[str], effects: Effects) -> list[ast.stmt]:
    kept: list[ast.stmt] = []
    needs = set(needs)
    for line in reversed(set_up):
        if isinstance(line, ast.Import | ast.ImportFrom):
            kept += [line] if trees.bound(line) & needs else []
            continue
        is_definition = isinstance(line, trees.DEFINITIONS)
        changed = set() if is_definition else effects.changes(line)
        changes_needed = bool(changed) and any(changed & effects.aliases.held_by(name) for name in needs)
        if not (given := trees.bound(line) & needs) and not changes_needed:
            continue
        if not is_definition and effects.asks_user(line):
            asked = given | (changed & needs)
            kept += trees.unknown(asked, line)
            needs -= asked
            continue
        line = shortened(line, set_up, needs, effects)
        kept.append(line)
        needs -= _surely_bound(line)
        needs |= trees.loaded(_evaluated_at_once(line)) if is_definition else effects.reads(line) - _own(line)
    return kept[::-1]


def _surely_bound(line: ast.stmt) -> set[str]:
    match line:
        case ast.If(_, body, otherwise):
            return set().union(*map(_surely_bound, body)) & set().union(*map(_surely_bound, otherwise))
        case ast.Assign(targets):
            return trees.bound(targets)
    return trees.bound(line) if isinstance(line, trees.DEFINITIONS) else set()


def _own(line: ast.stmt) -> set[str]:
    """The variables of the loops in a statement, unless it reads them elsewhere too."""
    loops = [node for node in trees.in_scope(line) if isinstance(node, ast.For)]
    inside = {
        name
        for loop in loops
        for name in trees.outer_names([loop.target, *loop.body])
        if name.id in trees.bound(loop.target)
    }
    return {name.id for name in inside} - {name.id for name in trees.outer_names(line) if name not in inside}


def _evaluated_at_once(definition: ast.stmt) -> list[ast.AST]:
    """The parts of a definition that run where it stands."""
    if isinstance(definition, ast.ClassDef):
        lines = [
            _evaluated_at_once(line) if isinstance(line, trees.DEFINITIONS) else [line]
            for line in definition.body
        ]
        return [*definition.bases, *definition.decorator_list, *(part for line in lines for part in line)]
    assert isinstance(definition, ast.FunctionDef | ast.AsyncFunctionDef)
    return [definition.args, *definition.decorator_list]


def _drop_unreached_methods(body: list[ast.stmt]) -> None:
    classes = [line for line in body if isinstance(line, ast.ClassDef)]
    methods = [line for each in classes for line in each.body if isinstance(line, ast.FunctionDef)]
    unreached = {method for method in methods if not is_special(method)}
    while True:
        for each in (parts := [trees.children(each) for each in classes]):
            each[:] = [part for part in each if part not in unreached]
        code = [*(line for line in body if line not in classes), *(part for each in parts for part in each)]
        named = {node.attr for node in trees.walk(code) if isinstance(node, ast.Attribute)}
        named |= {node.id for each in parts for node in trees.in_scope(each) if isinstance(node, ast.Name)}
        if not (reached := {method for method in unreached if method.name in named}):
            break
        unreached -= reached
    for owner in classes:
        owner.body = [line for line in owner.body if line not in unreached] or trees.statements("pass", owner)


def _with_imports(set_up: Sequence[ast.stmt], kept: list[ast.stmt]) -> list[ast.stmt]:
    """Drops the imports that only dropped methods needed. What an `import *` brings can only be guessed."""
    named = trees.mentioned(kept)
    is_short = bool(named - trees.bound(kept) - vars(builtins).keys())
    stars: list[ast.stmt] = [
        line
        for line in set_up
        if isinstance(line, ast.ImportFrom)
        and line.names[0].name == "*"
        and (is_short or line.module in _HIDE_BUILT_INS)
    ]
    return stars + [
        line
        for line in kept
        if not isinstance(line, ast.Import | ast.ImportFrom) or trees.bound(line) & named
    ]


def handed_on(body: list[ast.stmt]) -> list[ast.stmt]:
    """Where an unknown value is only handed to another variable, that one is the unknown."""
    uses = Counter(name.id for name in trees.outer_names(body))
    sources: dict[str, ast.stmt] = {}
    dropped = set()
    for line in body:
        match line:
            case ast.Assign([ast.Name(name)], value):
                if isinstance(value, ast.Name) and value.id in sources and uses[value.id] == 2:
                    dropped.add(sources[value.id])
                    line.value = trees.constant(..., value)
                if trees.is_unknown(line.value):
                    sources[name] = line
    return [line for line in body if line not in dropped]


def unmark(body: list[ast.stmt]) -> None:
    """Give each marked variable its own name back, or one like it if that is taken."""
    parts: list[trees.Code] = []
    for line in body:
        parts += [line.args, line.body] if isinstance(line, ast.FunctionDef) else [line]
    spelled = [{node.id for node in trees.walk(part) if isinstance(node, ast.Name)} for part in parts]
    taken = trees.mentioned(body) | trees.bound(body)
    names: dict[str, str] = {}
    for marked in sorted(name for name in taken.union(*spelled) if trees.as_written(name) != name):
        near = taken.union(*(each for each in spelled if marked in each), names.values())
        names[marked] = trees.unused(trees.as_written(marked), near)
    for node in trees.walk(body):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif (
            isinstance(node, (*trees.DEFINITIONS, ast.ExceptHandler, ast.MatchAs, ast.MatchStar))
            and node.name
        ):
            node.name = names.get(node.name, node.name)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [names.get(name, name) for name in node.names]
