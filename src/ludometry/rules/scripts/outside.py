"""A script's dealings with the world around it: modules, the screen, the clock and its user."""

import ast
from collections import Counter
from collections.abc import Sequence

from ludometry.rules.scripts import trees
from ludometry.rules.scripts.trees import called, walk

EXITS = ("exit", "quit", "_exit", "abort")

_OF_CHANCE = frozenset({"random", "numpy"})
_FOR_SHOW = frozenset(
    {"time", "timeit", "logging", "warnings", "pprint", "tqdm", "rich", "colorama", "termcolor", "tabulate"}
    | {"matplotlib", "seaborn", "plotly", "IPython", "argparse", "atexit"}
)
_OF_THE_SYSTEM = frozenset({"sys", "os"})
_QUESTIONS = ("sys.argv", "sys.stdin", "os.environ", "os.getenv")
_DATES = ("datetime.datetime.now", "datetime.datetime.today")


class Outside:
    """Tells which code of a module has to do with these."""

    def __init__(self, body: Sequence[ast.stmt]) -> None:
        self.imports: dict[str, str] = {}
        """The full name of what each imported name stands for."""
        modules = set()
        for node in body:
            match node:
                case ast.Import([ast.alias(module, alias)]):
                    package = module.partition(".")[0]
                    self.imports[alias or package] = module if alias else package
                    modules.add(package)
                case ast.ImportFrom(str(module), [ast.alias(name, alias)]):
                    self.imports[alias or name] = f"{module}.{name}"
                    modules.add(module.partition(".")[0])
        self.is_script = bool(modules & _OF_CHANCE)
        nodes = walk(body)
        self._bound = Counter(
            node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store
        )
        self._bound.update(node.arg for node in nodes if isinstance(node, ast.arg))
        self._bound.update(node.name for node in body if isinstance(node, trees.DEFINITIONS))
        self.names = {name for name, full in self.imports.items() if full.partition(".")[0] in _FOR_SHOW}
        """The modules that are for show, and what comes of them: times, loggers, figures and files."""
        self.names -= self._bound.keys()
        while more := self._made_outside(nodes) - self.names:
            self.names |= more

    def _made_outside(self, nodes: list[ast.AST]) -> set[str]:
        made: Counter[str] = Counter()
        for node in nodes:
            match node:
                case ast.Assign([target], value) | ast.withitem(value, ast.expr() as target):
                    made.update(trees.bound(target) if self._is_made_outside(value) else ())
        return {name for name, times in made.items() if times == self._bound[name]}

    def _is_made_outside(self, value: ast.expr) -> bool:
        match value:
            case ast.BinOp(left, _, right):
                return self._is_made_outside(left) or self._is_made_outside(right)
            case ast.Call(ast.Name("round"), [first, *_]):
                return self._is_made_outside(first)
            case ast.Call(function) if (
                self._is_built_in(function, "open") or self.full_name(function) in _DATES
            ):
                return True
        return trees.root(value) in self.names and not called(value).startswith("read")

    def _is_built_in(self, node: ast.AST, *names: str) -> bool:
        return isinstance(node, ast.Name) and node.id in names and node.id not in self._bound

    def full_name(self, node: ast.AST) -> str:
        """`numpy.random.choice` for `np.random.choice`, or nothing for what was not imported."""
        first, dot, rest = trees.dotted(node).partition(".")
        return self.imports[first] + dot + rest if first in self.imports else ""

    def is_print(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Call) and self._is_built_in(node.func, "print")

    def only_shows(self, call: ast.AST) -> bool:
        """Whether a call, apart from its arguments, does nothing that a game could notice."""
        if not isinstance(call, ast.Call) or called(call) in EXITS:
            return False
        full = self.full_name(call.func) if trees.root(call) not in self._bound else ""
        return (
            self._is_built_in(call.func, "print", "input")
            or trees.root(call) in self.names
            or full.partition(".")[0] in _OF_THE_SYSTEM
            or full in ("random.seed", "numpy.random.seed")
        )

    def asks_user(self, code: trees.Code) -> bool:
        """Whether some code takes a value from the keyboard or the command line."""
        nodes = walk(code)
        pauses = {node.value for node in nodes if isinstance(node, ast.Expr)}
        return any(
            (isinstance(node, ast.Call) and self._is_built_in(node.func, "input") and node not in pauses)
            or self.full_name(node) in _QUESTIONS
            for node in nodes
        )
