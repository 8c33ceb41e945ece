"""Small tools for syntax trees, which know Python's scopes."""

import ast
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, TypeAlias, TypeVar

from ludometry.core.syntax import parsed_module

Node = TypeVar("Node", bound=ast.AST)
Code: TypeAlias = ast.AST | Sequence[ast.AST]
Change: TypeAlias = Callable[[ast.stmt], Sequence[ast.stmt]]

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
LOOPS = (ast.For, ast.While)
BLOCKS = ("body", "orelse", "finalbody")
_LEAVES = frozenset({ast.Name, ast.Constant})
MARK = "·"
"""With a number, it keeps a variable apart from its namesakes when it is moved to the top level."""


def _add_children(node: ast.AST, found: list[ast.AST]) -> None:
    for field in node._fields:
        value = getattr(node, field, None)
        if type(value) is list:
            for part in value:
                if isinstance(part, ast.AST) and not isinstance(part, ast.cmpop):
                    found.append(part)
        elif isinstance(value, ast.AST) and value._fields:
            found.append(value)


def children(node: ast.AST) -> list[ast.AST]:
    _add_children(node, found := list[ast.AST]())
    return found


def walk(code: Code, stop_at: tuple[type, ...] = ()) -> list[ast.AST]:
    """All the nodes of some code, but for those within nodes of the kinds to stop at."""
    found = [code] if isinstance(code, ast.AST) else list(code)
    for node in found:
        if type(node) not in _LEAVES and not isinstance(node, stop_at):
            _add_children(node, found)
    return found


def in_scope(code: Code) -> list[ast.AST]:
    """The nodes of some code, without the insides of the functions and classes that it defines."""
    return walk(code, (*FUNCTIONS, ast.ClassDef))


def copied(node: Node, copies: dict[ast.AST, Any] | None = None) -> Node:
    """A copy all the way down. `copies` is told what became of each node."""

    def copy(value: Any) -> Any:
        if type(value) is list:
            return [copy(part) for part in value]
        if not isinstance(value, ast.AST):
            return value
        made = type(value)(**{field: copy(getattr(value, field, None)) for field in value._fields})
        if copies is not None:
            copies[value] = made
        return ast.copy_location(made, value)

    made: Node = copy(node)
    return made


def replace_within(node: ast.AST, change: Callable[[Any], ast.AST | None]) -> None:
    """Put in the place of each node below this one what `change` gives for it, unless that is None."""

    def changed(value: Any) -> Any:
        if not isinstance(value, ast.AST):
            return value
        if made := change(value):
            return made
        replace_within(value, change)
        return value

    for field, value in ast.iter_fields(node):
        setattr(node, field, [changed(part) for part in value] if type(value) is list else changed(value))


def rewritten(block: Sequence[ast.stmt], change: Change, stop_at: tuple[type, ...] = ()) -> list[ast.stmt]:
    """A block with each statement replaced by what `change` gives. Inner ones come first, and in place."""
    for node in block:
        if isinstance(node, stop_at):
            continue
        for owner in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
            for field in BLOCKS:
                if inner := getattr(owner, field, None):
                    filler = [] if field == "orelse" else [ast.copy_location(ast.Pass(), inner[0])]
                    setattr(owner, field, rewritten(inner, change, stop_at) or filler)
    return [made for node in block for made in change(node)]


def statements(template: str, at: ast.AST, /, **values: ast.expr | str) -> list[ast.stmt]:
    """A template with its names filled in, placed at another node so that errors name that line."""
    module = parsed_module(template)
    for node in walk(module):
        ast.copy_location(node, at)

    def filled(node: ast.AST) -> ast.AST | None:
        if not isinstance(node, ast.Name) or node.id not in values:
            return None
        value = values[node.id]
        made: Any = ast.copy_location(ast.Name(value, node.ctx), at) if isinstance(value, str) else value
        if isinstance(node.ctx, ast.Store):
            made = copied(made)
            made.ctx = ast.Store()
        return made  # type: ignore[no-any-return]

    replace_within(module, filled)
    return module.body


def expression(template: str, at: ast.AST, /, **values: ast.expr | str) -> ast.expr:
    (made,) = statements(template, at, **values)
    assert isinstance(made, ast.Expr)
    return made.value


def constant(value: Any, at: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Constant(value), at)


def unknown(names: Iterable[str], at: ast.AST) -> list[ast.stmt]:
    """`name = ...` stands for a value that the script does not fix, so that the user has to."""
    return [made for name in sorted(names) for made in statements("x = ...", at, x=name)]


def assignment(node: ast.AST) -> tuple[str, ast.expr] | None:
    """The two sides of a plain `name = value`."""
    match node:
        case ast.Assign([ast.Name(name)], value):
            return name, value
    return None


def assigned_roots(lines: Iterable[ast.AST]) -> set[str]:
    """The variables that these statements assign to, whole or in part."""
    found = set()
    for line in lines:
        match line:
            case ast.Assign([target, *_]) | ast.AugAssign(target):
                found.add(root(target))
    return found


def is_unknown(value: ast.AST | None) -> bool:
    return isinstance(value, ast.Constant) and value.value is ...


def last_value(name: str, block: Sequence[ast.stmt]) -> ast.expr | None:
    """What the last plain assignment to a name gives it."""
    return next((sides[1] for sides in map(assignment, reversed(block)) if sides and sides[0] == name), None)


def same(one: ast.AST, other: ast.AST) -> bool:
    return ast.unparse(one) == ast.unparse(other)


def dotted(node: ast.AST) -> str:
    """`np.random.choice` as a text, or nothing for what is more than names and dots."""
    if isinstance(node, ast.Attribute):
        return f"{owner}.{node.attr}" if (owner := dotted(node.value)) else ""
    return node.id if isinstance(node, ast.Name) else ""


def called(node: ast.AST) -> str:
    """The name of the function or method that a node calls, if it is a call."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name
    return ""


def root(node: ast.AST) -> str:
    """The variable at the start of a chain such as `table[0].cards.pop()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def parameters(arguments: ast.arguments) -> list[str]:
    every = [
        *arguments.posonlyargs,
        *arguments.args,
        *arguments.kwonlyargs,
        arguments.vararg,
        arguments.kwarg,
    ]
    return [each.arg for each in every if each]


def defaults(arguments: ast.arguments) -> dict[str, ast.expr]:
    placed = zip(reversed(arguments.posonlyargs + arguments.args), reversed(arguments.defaults), strict=False)
    named = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    return {each.arg: value for each, value in (*placed, *named) if value}


def bindings(code: Code) -> Iterator[str]:
    """The variables that some code binds in its own scope, once for each place."""
    nodes = in_scope(code)
    inner = {name for node in nodes if isinstance(node, ast.comprehension) for name in walk(node.target)}
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) if node not in inner:
                yield name
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.alias(name, alias):
                yield alias or name.partition(".")[0]
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
                yield name
            case ast.MatchMapping(rest=str(name)):
                yield name


def bound(code: Code) -> set[str]:
    return set(bindings(code))


def declared(code: Code) -> set[str]:
    """The names of the `global` and `nonlocal` statements of a scope."""
    return {
        name for node in in_scope(code) if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names
    }


def local_names(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> set[str]:
    return {*parameters(function.args), *bound(function.body)} - declared(function.body)


def outer_names(code: Code) -> list[ast.Name]:
    """Where some code names a variable of the scope that it stands in, or of one further out."""
    found: list[ast.Name] = []
    for node in walk(code, (*FUNCTIONS, *COMPREHENSIONS, ast.ClassDef)):
        if isinstance(node, ast.Name):
            found.append(node)
        elif isinstance(node, FUNCTIONS):
            own = local_names(node)
            found += outer_names([node.args, *getattr(node, "decorator_list", ())])
            found += [name for name in outer_names(node.body) if name.id not in own]
        elif isinstance(node, COMPREHENSIONS):
            own, first = (
                bound([each.target for each in node.generators]),
                outer_names(node.generators[0].iter),
            )
            found += [name for name in outer_names(children(node)) if name.id not in own or name in first]
        elif isinstance(node, ast.ClassDef):
            fields = {
                name for name in in_scope(node.body) if not isinstance(getattr(name, "ctx", 0), ast.Load)
            }
            found += [name for name in outer_names(children(node)) if name not in fields]
    return found


def mentioned(code: Code) -> set[str]:
    return {name.id for name in outer_names(code)}


def loaded(code: Code) -> set[str]:
    """The variables that some code reads, which `x += 1` does too."""
    added_to = {node.target for node in walk(code) if isinstance(node, ast.AugAssign)}
    return {name.id for name in outer_names(code) if not isinstance(name.ctx, ast.Store) or name in added_to}


def read_first(block: Sequence[ast.AST], assigned: set[str]) -> dict[str, ast.AST]:
    """Where a block reads variables that it cannot have assigned yet. `assigned` grows as it goes."""
    found: dict[str, ast.AST] = {}
    for node in block:
        match node:
            case ast.If(test, body, otherwise):
                found = read_first([test], assigned) | found
                for branch in (body, otherwise):
                    found = read_first(branch, set(assigned)) | found
            case ast.For(target, items, body, otherwise):
                found = read_first([items, target, *body, *otherwise], assigned) | found
            case ast.While() | ast.Try() | ast.ExceptHandler() | ast.With() | ast.Match() | ast.match_case():
                found = read_first(children(node), assigned) | found
            case _ if not isinstance(node, DEFINITIONS):
                named = [each.target for each in in_scope(node) if isinstance(each, ast.NamedExpr)]
                own = {
                    each.target.id
                    for each in in_scope(node)
                    if isinstance(each, ast.NamedExpr) and each.target.id in loaded(each.value)
                }
                exposed = loaded(node) - assigned - (bound(named) - own)
                found = {name.id: name for name in outer_names(node) if name.id in exposed} | found
        assigned |= bound(node)
    return found


def rename(code: Code, names: Mapping[str, str]) -> None:
    """Give variables of a scope other names, in place."""
    for name in outer_names(code):
        name.id = names.get(name.id, name.id)
    for node in in_scope(code):
        if isinstance(node, (*DEFINITIONS, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)) and node.name:
            node.name = names.get(node.name, node.name)
    for node in walk(code):
        if isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [names.get(name, name) for name in node.names]


def jumps(block: Sequence[ast.stmt]) -> list[ast.stmt]:
    """The `break`, `continue` and `return` statements that leave a block."""
    nodes = walk(block, (*LOOPS, *DEFINITIONS))
    found: list[ast.stmt] = [
        node for node in nodes if isinstance(node, ast.Break | ast.Continue | ast.Return)
    ]
    for loop in nodes:
        if isinstance(loop, LOOPS):
            found += [node for node in in_scope(loop.body) if isinstance(node, ast.Return)] + jumps(
                loop.orelse
            )
    return found


def gives_result(function: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Return | ast.Yield) and node.value for node in in_scope(function.body))


def as_written(text: str) -> str:
    """A text without the marks on its variables."""
    return re.sub(rf"{MARK}\d+", "", text)


def unused(name: str, taken: Container[str]) -> str:
    """The name, with a number if it is taken."""
    return next(each for n in count(1) if (each := name if n == 1 else f"{name}_{n}") not in taken)
