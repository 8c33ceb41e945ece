"""Makes a variable of each option of argparse, so that `args.decks` is `decks` with its default."""

import ast

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.trees import called, statements, walk

_MAKE_OPTIONS = ("Namespace", "SimpleNamespace", "setattr")
_DESCRIBE_OPTIONS = ("add_argument", "ArgumentParser", "print", "error")


def name_options(module: ast.Module) -> None:
    """Changes the module in place, unless the script changes its options after it has read them."""
    nodes = walk(module)
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    parsings = [each for each in calls if called(each) == "parse_args" and type(each.func) is ast.Attribute]
    if len(parsings) != 1 or any(called(each) in _MAKE_OPTIONS for each in calls):
        return
    options = _defaults(calls)
    options |= {name: trees.constant(..., parsings[0]) for name in _passed(nodes, calls)}
    # The mark keeps an option apart from a variable of the same name.
    names = {name: f"{name}{trees.MARK}0" for name in options}
    is_parsed = _Parsed(nodes, parsings[0])

    def variable(node: ast.AST) -> ast.AST | None:
        if isinstance(node, ast.Attribute) and is_parsed(node.value) and node.attr in names:
            return ast.copy_location(ast.Name(names[node.attr], node.ctx), node)
        return None

    if any(type(getattr(node, "ctx", None)) is ast.Store and variable(node) for node in nodes):
        return
    if _changes_as_dict(nodes) or any(is_parsed.is_replaced_by(node) for node in nodes):
        return
    trees.replace_within(module, variable)
    given = [statements("x = y", parsings[0], x=names[name], y=value)[0] for name, value in options.items()]
    module.body = [*given, *module.body]


def _changes_as_dict(nodes: list[ast.AST]) -> bool:
    """Whether the script writes to what `vars` gives, or to a `__dict__`."""
    owners = [
        x.value
        for x in nodes
        if (isinstance(x, ast.Attribute) and x.attr == "update")
        or (isinstance(x, ast.Subscript) and type(x.ctx) is ast.Store)
    ]
    return any(called(each) == "vars" or getattr(each, "attr", "") == "__dict__" for each in owners)


class _Parsed:
    """Tells the expressions that stand for the parsed options: the call, or what hands its value on."""

    def __init__(self, nodes: list[ast.AST], parsing: ast.Call) -> None:
        self._parsing = parsing
        self._variables: set[str] = set()
        self._functions: set[str] = set()
        size = -1
        while size < (size := len(self._variables) + len(self._functions)):
            for node in nodes:
                if (sides := trees.assignment(node)) and self(sides[1]):
                    self._variables.add(sides[0])
                elif isinstance(node, ast.FunctionDef) and self._is_returned(node.body[-1]):
                    self._functions.add(node.name)

    def is_replaced_by(self, node: ast.AST) -> bool:
        """Whether a statement gives a variable of the options something else."""
        sides = trees.assignment(node)
        return sides is not None and sides[0] in self._variables and not self(sides[1])

    def _is_returned(self, line: ast.stmt) -> bool:
        return isinstance(line, ast.Return) and line.value is not None and self(line.value)

    def __call__(self, value: ast.expr) -> bool:
        if isinstance(value, ast.Call):
            return value is self._parsing or trees.dotted(value.func) in self._functions
        return trees.dotted(value) in self._variables


def _defaults(calls: list[ast.Call]) -> dict[str, ast.expr]:
    """Of two options for one name the first has the default, and `set_defaults` overrules both."""
    found: dict[str, ast.expr] = {}
    calls = sorted(calls, key=lambda call: call.lineno)
    for call in calls:
        if called(call) == "add_argument":
            found.setdefault(*_option(call))
    for call in calls:
        for each in call.keywords if called(call) == "set_defaults" else ():
            is_plain = isinstance(each.value, ast.Constant) and not isinstance(each.value.value, str)
            found[each.arg or ""] = each.value if is_plain else trees.constant(..., call)
    return {name: value for name, value in found.items() if name}


def _passed(nodes: list[ast.AST], calls: list[ast.Call]) -> set[str]:
    """The options that the script itself may put on its command line, as in `parse_args(["-n", "3"])`."""
    described = set(walk([each for each in calls if called(each) in _DESCRIBE_OPTIONS]))
    texts = (str(x.value) for x in nodes if isinstance(x, ast.Constant) and x not in described)
    words = {word.partition("=")[0] for text in texts for word in text.split() if word.startswith("-")}
    return {
        _option(call)[0]
        for call in calls
        if called(call) == "add_argument" and words & {getattr(each, "value", None) for each in call.args}
    }


def _option(call: ast.Call) -> tuple[str, ast.expr]:
    keywords = {each.arg: each.value for each in call.keywords}
    flags = [str(each.value) for each in (keywords.get("dest"), *call.args) if isinstance(each, ast.Constant)]
    flag = min(flags, key=lambda flag: flag.startswith("-") and not flag.startswith("--"), default="")
    action = getattr(keywords.get("action"), "value", None)
    switch = {"store_true": False, "store_false": True}.get(str(action), ...)
    default = keywords.get("default", trees.constant(switch, call))
    is_converted = "type" in keywords and isinstance(getattr(default, "value", None), str)
    if trees.mentioned(default) or (is_converted and trees.dotted(keywords["type"]) != "str"):
        default = trees.constant(..., call)
    return flag.lstrip("-").replace("-", "_"), default
