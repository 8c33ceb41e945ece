"""Brings the many spellings of a script down to a few. Nothing here changes what a game does."""

import ast
import importlib
from collections.abc import Iterator, Sequence

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.effects import Effects
from ludometry.rules.scripts.outside import EXITS, Outside
from ludometry.rules.scripts.trees import called, statements, walk

_KNOWN_MODULES = (
    "random",
    "math",
    "itertools",
    "collections",
    "statistics",
    "copy",
    "fractions",
    "functools",
)
_GENERATORS = ("Random", "default_rng", "RandomState")
_PLAIN_TYPES = ("bool", "dict", "int", "list", "set", "str", "tuple")
_FIELDS_WITH_NAMES = {ast.Attribute: "attr", ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name"}
_HAVE_SUBTYPES = frozenset({"collections", "enum", "numpy"})


def tidied(module: ast.Module) -> ast.Module:
    """The module, changed in place. All imports come first, and each binds one name."""
    used = {node.id for node in walk(module) if isinstance(node, ast.Name)}
    fields = {line for node in walk(module) if isinstance(node, ast.ClassDef) for line in node.body}
    imports: dict[str, ast.stmt] = {}

    def tidy(node: ast.stmt) -> Sequence[ast.stmt]:
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports.update({ast.dump(each): each for each in _single_imports(node, used)})
            return []
        return [node] if node in fields and isinstance(node, ast.AnnAssign) else _plainer(node)

    body = trees.rewritten(module.body, tidy)
    module.body = [*imports.values(), *body]
    _drop_annotations(module)
    own = trees.bound(body)
    trees.replace_within(module, lambda node: _without_dressing(node, own))
    _spell_private_names(module)
    _rename_hidden_functions(module)
    _fix_defaults(module)
    if any(called(node) == "parse_args" for node in walk(module)):
        from ludometry.rules.scripts.arguments import name_options

        name_options(module)
    if "type" in used:
        _ask_isinstance(module)
    if used & {"sys", *EXITS}:
        _raise_for_exits(module)
    return module


def _single_imports(node: ast.Import | ast.ImportFrom, used: set[str]) -> list[ast.stmt]:
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    aliases = [] if node.module == "__future__" else node.names
    if node.module in _KNOWN_MODULES and aliases[0].name == "*" and not node.level:
        module = importlib.import_module(node.module)
        offered = getattr(module, "__all__", None) or [name for name in vars(module) if name[0] != "_"]
        aliases = [ast.copy_location(ast.alias(name), aliases[0]) for name in offered if name in used]
    return [ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node) for alias in aliases]


def _plainer(node: ast.stmt) -> Sequence[ast.stmt]:
    match node:
        case ast.If(test, body) if ast.unparse(test) in ("__name__ == '__main__'", "'__main__' == __name__"):
            return body
        case ast.Expr(ast.Constant()):
            return []
        case ast.AnnAssign(target, _, value):
            return statements("x = y", node, x=target, y=value) if value else []
        case ast.Assign([_, _, *_] as targets, ast.Constant() as value):
            return [ast.copy_location(ast.Assign([each], trees.copied(value)), node) for each in targets]
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if _are_apart(targets, values):
            pairs = zip(targets, values, strict=True)
            return [ast.copy_location(ast.Assign([target], value), node) for target, value in pairs]
    return [node]


def _are_apart(targets: list[ast.expr], values: list[ast.expr]) -> bool:
    """Whether `a, b = x, y` does the same as `a = x` and then `b = y`."""
    return (
        len(targets) == len(values)
        and all(isinstance(target, ast.Name) for target in targets)
        and not any(isinstance(node, ast.Call | ast.Starred | ast.Attribute) for node in walk(values))
        and not any(trees.bound(targets[:at]) & trees.mentioned(value) for at, value in enumerate(values))
    )


def _drop_annotations(module: ast.Module) -> None:
    for node in walk(module):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None


def _without_dressing(node: ast.AST, own: set[str]) -> ast.AST | None:
    """Takes progress bars off what is looped over, and seeds off generators."""
    if isinstance(node, ast.For | ast.comprehension) and isinstance(bar := node.iter, ast.Call):
        if called(bar) in {"tqdm", "track", "progressbar"} - own and bar.args:
            node.iter = bar.args[0]
        elif called(bar) in {"trange"} - own:
            bar.func, bar.keywords = trees.expression("range", bar), []
    elif isinstance(node, ast.Call) and called(node) in _GENERATORS and called(node) not in own:
        node.args, node.keywords = [], []
    return None


def _spell_private_names(module: ast.Module) -> None:
    """`self.__hand` in a class Player is `self._Player__hand`, also once a loop is taken out of the class."""
    for owner in (node for node in walk(module) if isinstance(node, ast.ClassDef)):
        prefix = owner.name.lstrip("_")
        for node in walk(owner.body, (ast.ClassDef,)) if prefix else ():
            field = _FIELDS_WITH_NAMES.get(type(node), "")
            name = getattr(node, field, "")
            if name.startswith("__") and not name.endswith("__"):
                setattr(node, field, f"_{prefix}{name}")


def _rename_hidden_functions(module: ast.Module) -> None:
    """Names with two underscores before them are the library's, but scripts give them to their helpers."""
    own = (line.name for line in module.body if isinstance(line, ast.FunctionDef))
    hidden = [name for name in own if name.startswith("__") and not name.endswith("__")]
    if hidden and Outside(module.body).is_script:
        taken = set(_all_bindings(module)) | trees.mentioned(module.body)
        trees.rename(module.body, {x: trees.unused(f"own{x}", taken) for x in hidden})


def _fix_defaults(module: ast.Module) -> None:
    """A default has the value that it had at its `def`, also once it is moved to where that is called."""
    for at, function in reversed(list(enumerate(module.body))):
        if not isinstance(function, ast.FunctionDef):
            continue
        defaults = {name: x for name, x in trees.defaults(function.args).items() if trees.mentioned(x)}
        later = module.body[at + 1 :]
        for name, value in defaults.items():
            changed = trees.bound(later) | trees.declared(walk(module))
            if not isinstance(value, ast.Name) and Outside(module.body).is_script:
                changed |= Effects(module.body).changes(later)
            if trees.mentioned(value) & changed:
                kept = trees.expression("x", value, x=f"{name}_of_{function.name}{trees.MARK}0")
                trees.replace_within(function.args, {value: kept}.get)
                module.body[at:at] = statements("x = y", function, x=kept, y=value)


def _all_bindings(module: ast.Module) -> Iterator[str]:
    yield from trees.bindings(module.body)
    for node in walk(module):
        if isinstance(node, trees.FUNCTIONS):
            yield from trees.local_names(node)
        elif isinstance(node, ast.comprehension):
            yield from trees.bindings(node.target)


def _ask_isinstance(module: ast.Module) -> None:
    """Turns `type(x) == list` into `isinstance`, for the types from which nothing in the file can derive."""
    classes = [node for node in module.body if isinstance(node, ast.ClassDef)]
    bases = trees.mentioned([base for each in classes for base in each.bases]) - {"object"}
    own = {each.name for each in classes}
    packages = {full.partition(".")[0] for full in Outside(module.body).imports.values()}
    taken = set(_all_bindings(module))
    final = own - bases
    if bases <= own and not packages & _HAVE_SUBTYPES:
        final |= set(_PLAIN_TYPES) - taken

    def asked(node: ast.AST) -> ast.AST | None:
        match node:
            case ast.Compare(ast.Call(ast.Name("type"), [value], []), [sign], [ast.Name(kind)]) if (
                kind in final and isinstance(sign, ast.Eq | ast.Is | ast.NotEq | ast.IsNot)
            ):
                test = "isinstance(x, y)"
                if kind == "int":  # To isinstance, a truth is a whole number.
                    test = "(lambda value: isinstance(value, int) and not isinstance(value, bool))(x)"
                is_denied = isinstance(sign, ast.NotEq | ast.IsNot)
                return trees.expression("not " * is_denied + test, node, x=value, y=kind)
        return None

    if not taken & {"type", "isinstance", "bool"}:
        trees.replace_within(module, asked)


def _raise_for_exits(module: ast.Module) -> None:
    """A script may exit on what should never happen. That is an error only in a game that comes to it."""
    outside, taken = Outside(module.body), set(_all_bindings(module))
    caught = trees.mentioned([x.type for x in walk(module) if isinstance(x, ast.ExceptHandler) and x.type])
    if not outside.is_script or (caught | taken) & {"Exception", "RuntimeError"}:
        return

    def raised(line: ast.stmt) -> Sequence[ast.stmt]:
        if isinstance(line, ast.Expr) and isinstance(line.value, ast.Call):
            function = line.value.func
            if (
                outside.full_name(function) == "sys.exit"
                or trees.dotted(function) in {"exit", "quit"} - taken
            ):
                return statements("raise RuntimeError('the script exits here')", line)
        return [line]

    module.body = trees.rewritten(module.body, raised)
