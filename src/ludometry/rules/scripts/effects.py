"""What running a piece of a script may do: which code it reaches, and what it draws, reads and changes.

Methods are matched by their names alone, so every answer errs towards too much.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.aliases import Aliases, is_scalar
from ludometry.rules.scripts.outside import EXITS, Outside
from ludometry.rules.scripts.trees import Code, called, walk

_WORDS_OF_CHANCE = frozenset({"roll", "pool", "chance", "draw", "choose"})
_DRAWS = frozenset(
    {"random", "randint", "randrange", "choice", "choices", "sample", "shuffle", "getrandbits", "uniform"}
    | {"integers", "permutation", "permuted", "rand", "randn", "random_sample", "random_integers", "rvs"}
    | {"binomial", "geometric", "hypergeometric", "multinomial", "poisson", "normal", "exponential"}
    | {"gauss", "normalvariate", "expovariate", "triangular", "betavariate", "randbelow"}
    | {"negative_binomial", "standard_normal", "lognormal", "beta", "dirichlet"}
)
_DRAW_NOTHING = ("seed", "Random", "SystemRandom", "RandomState", "Generator", "default_rng")
_CHANGE_THEIR_OWNER = frozenset(
    {"append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse", "setdefault", "update", "add"}
    | {"popitem", "discard", "popleft", "appendleft", "extendleft", "rotate", "subtract", "fill"}
)
_CHANGE_THEIR_ARGUMENT = frozenset({"shuffle", "next", "heappop", "heappush", "setattr"})


class _Uses(NamedTuple):
    """What some code does by itself."""

    names: set[str]
    callees: list[ast.AST]
    has_chance: bool


class Effects:
    """Of the code in a module. Trees that are changed afterwards need a new one."""

    def __init__(self, body: Sequence[ast.stmt]) -> None:
        self.body = body
        self.outside = Outside(body)
        self._functions: defaultdict[str, list[ast.AST]] = defaultdict(list)
        self._methods: defaultdict[str, list[ast.AST]] = defaultdict(list)
        nodes = walk(body)
        methods = {line for node in nodes if isinstance(node, ast.ClassDef) for line in node.body}
        for node in nodes:
            if isinstance(node, trees.DEFINITIONS):
                (self._methods if node in methods else self._functions)[node.name].append(node)
        self._variables = {
            node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store
        }
        self._variables |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        self._top_names = trees.bound(body)
        self._passed_around = self._functions_as_values(nodes)
        self._uses_of = cache(self._uses_of_definition)
        self._changed_by: dict[ast.AST, set[str]] = {}

    def _functions_as_values(self, nodes: list[ast.AST]) -> list[ast.AST]:
        """What a call of a variable may run."""
        plain = {node.func for node in nodes if isinstance(node, ast.Call)}
        plain |= {node.value for node in nodes if isinstance(node, ast.Attribute)}
        plain |= {node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "key"}
        plain |= {base for node in nodes if isinstance(node, ast.ClassDef) for base in node.bases}
        names = [name for name in trees.outer_names(self.body) if type(name.ctx) is ast.Load]
        found: list[ast.AST] = [name for name in names if name.id in self._functions or self.is_draw(name)]
        found += [node for node in nodes if isinstance(node, ast.Lambda)]
        for node in nodes:
            if isinstance(node, ast.Attribute) and (node.attr in self._methods or self.is_draw(node)):
                found.append(node)
        return [node for node in found if node not in plain]

    def is_draw(self, node: ast.AST) -> bool:
        module, _, name = self.outside.full_name(node).rpartition(".")
        if module in ("random", "numpy.random"):
            return name not in _DRAW_NOTHING
        if isinstance(node, ast.Attribute):
            is_module = self.outside.full_name(node) == "numpy.random"
            return node.attr in _DRAWS and not is_module and self.outside.is_script
        if not isinstance(node, ast.Name):
            return False
        if module:
            return name in _DRAWS | _WORDS_OF_CHANCE and (module, name) != ("numpy", "random")
        return node.id in _WORDS_OF_CHANCE and node.id not in self._top_names

    def _uses(self, code: Code) -> _Uses:
        names, nodes = trees.outer_names(code), walk(code)
        owners = {node.value for node in nodes if isinstance(node, ast.Attribute)}
        callees = [each for name in {name.id for name in names} for each in self._functions.get(name, ())]
        for node in nodes:
            if isinstance(node, ast.Attribute):
                callees += self._methods.get(node.attr, ())
        if any(isinstance(node, ast.Call) and self._is_variable(node.func) for node in nodes):
            callees += self._passed_around
        calls = {node.func for node in nodes if isinstance(node, ast.Call)}
        draws = [name for name in names if name in calls or name.id in self.outside.imports]
        attributes = [node for node in nodes if isinstance(node, ast.Attribute) and node not in owners]
        has_chance = any(map(self.is_draw, [*draws, *attributes]))
        return _Uses({name.id for name in names}, callees, has_chance)

    def _is_variable(self, function: ast.expr) -> bool:
        match function:
            case ast.Name(name):
                return name in self._variables and name not in self._functions
            case ast.Attribute(_, name):
                return name in self._variables and name not in {
                    *self._methods,
                    *_DRAWS,
                    *dir(list),
                    *dir(dict),
                }
        return True

    def _uses_of_definition(self, node: ast.AST) -> _Uses:
        if not isinstance(node, ast.ClassDef):
            return self._uses(node)
        special = [line for line in node.body if isinstance(line, ast.FunctionDef) and is_special(line)]
        fields = [line for line in node.body if not isinstance(line, ast.FunctionDef)]
        uses = self._uses([*node.bases, *node.decorator_list, *fields])
        return _Uses(
            uses.names - (trees.bound(fields) - trees.loaded(fields)),
            [*uses.callees, *special],
            uses.has_chance,
        )

    def reached(self, code: Code) -> list[ast.AST]:
        """The functions, classes and methods that some code may run."""
        found = list(dict.fromkeys(self._uses(code).callees))
        seen = set(found)
        for each in found:
            found += [callee for callee in dict.fromkeys(self._uses_of(each).callees) if callee not in seen]
            seen.update(self._uses_of(each).callees)
        return found

    def has_chance(self, code: Code) -> bool:
        return self._uses(code).has_chance or any(
            self._uses_of(each).has_chance for each in self.reached(code)
        )

    def shared(self, code: Code) -> set[str]:
        """The globals that are named by what some code calls."""
        definitions = [each for each in self.reached(code) if isinstance(each, trees.DEFINITIONS)]
        return set().union(*(self._uses_of(each).names for each in definitions))

    def reads(self, code: Code) -> set[str]:
        return trees.loaded(code) | self.shared(code)

    def asks_user(self, code: Code) -> bool:
        callees = [each for each in self.reached(code) if isinstance(each, ast.FunctionDef)]
        return self.outside.asks_user(code) or self.outside.asks_user(callees)

    @cached_property
    def aliases(self) -> Aliases:
        """Among the variables of the top level."""
        return Aliases(self.body, self.shared)

    @cached_property
    def _unchangeable(self) -> set[str]:
        """Modules, functions, and the variables of the top level that only ever hold numbers or words."""
        names = list(trees.bindings(self.body))
        scalars: list[str] = []
        for node in trees.in_scope(self.body):
            match node:
                case ast.Assign([ast.Name(name)], value) | ast.For(ast.Name(name), value):
                    is_copy = isinstance(value, ast.Name) and scalars.count(value.id) == names.count(value.id)
                    scalars += [name] if is_scalar(value) or is_copy else []
                case ast.FunctionDef(name):
                    scalars.append(name)
        fixed = {name for name in scalars if scalars.count(name) == names.count(name)}
        return fixed | self.outside.imports.keys() | (vars(builtins).keys() - self._variables)

    def changes(self, code: Code) -> set[str]:
        """The variables whose contents some code may change, and the globals that its calls may assign."""
        functions = [each for each in self.reached(code) if isinstance(each, ast.FunctionDef)]
        self._summarise(functions)
        assigned = set().union(*(trees.declared(each.body) & trees.bound(each.body) for each in functions))
        stores = (node for node in trees.in_scope(code) if isinstance(node, ast.Attribute))
        patched = {trees.root(node) for node in stores if type(node.ctx) is not ast.Load}
        return (self._changes(code, self.aliases) - self._unchangeable) | assigned | patched

    def changed_parameters(self, function: ast.FunctionDef) -> set[str]:
        self._summarise(
            [function, *(each for each in self.reached(function) if isinstance(each, ast.FunctionDef))]
        )
        return self._changed_by[function] & {*trees.parameters(function.args)}

    def is_idle(self, code: Code) -> bool:
        """Whether some code can be left out if its value is not needed."""
        run = [*walk(code), *walk(self.reached(code))]
        stops = any(isinstance(node, ast.Raise) or called(node) in EXITS for node in run)
        return not (self.has_chance(code) or self.changes(code) or trees.bound(code) or stops)

    def only_prints(self, function: ast.FunctionDef, parameter: str) -> bool:
        """Whether a function does nothing with a parameter but to print it, if that."""
        prints = [node for node in walk(function.body) if self.outside.is_print(node) and self.is_idle(node)]
        uses = {name for name in trees.outer_names(function.body) if name.id == parameter}
        return uses <= set(walk(prints))

    def _summarise(self, functions: list[ast.FunctionDef]) -> None:
        """Find which parameters and globals each changes. Functions may call each other, hence the loop."""
        new = {each: Aliases(each.body, self.shared) for each in functions if each not in self._changed_by}
        self._changed_by |= {each: set() for each in new}
        size = -1
        while size < (size := sum(len(self._changed_by[each]) for each in new)):
            for function, aliases in reversed(new.items()):
                own = trees.local_names(function) - {*trees.parameters(function.args)}
                self._changed_by[function] |= self._changes(function.body, aliases) - own

    def _changes(self, code: Code, aliases: Aliases) -> set[str]:
        found: set[str] = set()
        nodes = walk(code, trees.DEFINITIONS)
        for_effect = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            match node:
                case ast.Attribute(owner, _, context) | ast.Subscript(owner, _, context):
                    found |= set() if isinstance(context, ast.Load) else aliases.same(owner)
                case ast.AugAssign(ast.Name() as target, _, value) if not is_scalar(value):
                    found |= aliases.same(target)
                case ast.Call():
                    found |= self._changes_of_call(node, aliases, node in for_effect)
        return found

    def _changes_of_call(self, call: ast.Call, aliases: Aliases, is_for_effect: bool) -> set[str]:
        owner = call.func.value if isinstance(call.func, ast.Attribute) else None
        arguments = [*call.args, *(each.value for each in call.keywords)]
        callees = self._callees(call)
        found: set[str] = set()
        for callee in callees:
            changed, names = self._changed_by.get(callee, set()), trees.parameters(callee.args)
            found |= changed - {*names}
            if callee in self._methods.get(callee.name, ()) and not callee.decorator_list:
                if owner and changed & {*names[:1]}:
                    found |= aliases.held(owner) | ({"self"} if called(owner) == "super" else set())
                names = names[1:]
            if changed & {*names}:
                found = found.union(*map(aliases.held, [*arguments, *filter(None, [owner])]))
        # A call that stands alone and is none of the file's own must be there to change something.
        is_foreign = is_for_effect and not callees and not self.outside.only_shows(call)
        is_of_module = not owner or bool(self.outside.full_name(owner))
        if called(call) in _CHANGE_THEIR_ARGUMENT or (is_foreign and is_of_module):
            found = found.union(*map(aliases.same, arguments))
        elif owner and not is_of_module and (is_foreign or called(call) in _CHANGE_THEIR_OWNER):
            found |= aliases.same(owner)
        return found

    def _callees(self, call: ast.Call) -> list[ast.FunctionDef]:
        table = self._methods if isinstance(call.func, ast.Attribute) else self._functions
        named = [] if self.outside.full_name(call.func) else table.get(called(call), [])
        if self._is_variable(call.func) or any(isinstance(each, ast.ClassDef) for each in named):
            named = self.reached(call.func if named else call)
        return [each for each in named if isinstance(each, ast.FunctionDef)]


def is_special(method: ast.FunctionDef) -> bool:
    """Whether Python calls a method without its being named, as it does `__init__` and `_missing_`."""
    return method.name.startswith("_") and method.name.endswith("_")
