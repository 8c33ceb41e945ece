"""Writes a program as Python's own source. None of the user's text gets into it: all names are numbered."""

from collections import Counter
from typing import Any, NamedTuple

from ludometry.rules.compiler.ir import (
    Block,
    Constant,
    Operand,
    Procedure,
    Program,
    Site,
    Statement,
    Variable,
)
from ludometry.rules.compiler.sites import is_stop
from ludometry.rules.primitives import PRIMITIVES, control

FILE_NAME = "<compiled rules>"
_DEEPEST = 16
_FEW_CASES = 3

_WRITTEN_OUT = {
    "move": "{0}",
    "is_same": "{0} is {1}",
    "negation": "not {0}",
    "in_any_order": "{0}",
    "shared_variables": "machine.shared",
    "keep": "None",
    "meet": "None",
    "caught": "machine.caught(error)",
    "face_of": "{0}.faces[{1}]",
}
_ON_WHOLE_NUMBERS = {
    "equal": "==",
    "unequal": "!=",
    "less": "<",
    "at_most": "<=",
    "greater": ">",
    "at_least": ">=",
}
_BY_A_CONSTANT = {"add": "+", "add_in_place": "+", "subtract": "-", "subtract_in_place": "-"}


class Code(NamedTuple):
    """The source defines a function for each procedure. `nodes` has the place in the rules of each line."""

    text: str
    names: dict[str, Any]
    functions: dict[Procedure, str]
    nodes: list[Any]


def written(program: Program) -> Code:
    writer = _Writer(program)
    for procedure in program.procedures:
        writer.procedure(procedure)
    return Code("\n".join(writer.lines), writer.names, writer.functions, writer.nodes)


class _Writer:
    """A function is a loop, in which `at` picks the next block. A site is entered at minus its number."""

    def __init__(self, program: Program) -> None:
        self.lines: list[str] = []
        self.nodes: list[Any] = []
        self.names: dict[str, Any] = {}
        self.functions = {each: f"p{number}" for number, each in enumerate(program.procedures)}
        self._variables: dict[Variable, str] = {}
        self._labels: dict[Block, int] = {}
        self._waiting: list[Block] = []
        self._ways_in = Counter[Block]()
        self._has_handlers = False
        self._node: Any = None

    def _line(self, depth: int, text: str) -> None:
        self.lines.append(" " * depth + text)
        self.nodes.append(self._node)

    def _named(self, value: Any) -> str:
        self.names[name := f"c{len(self.names)}"] = value
        return name

    def _operand(self, operand: Operand) -> str:
        if isinstance(operand, Variable):
            return self._variables.setdefault(operand, f"v{len(self._variables)}")
        return self._named(operand.value)

    def _label(self, block: Block) -> int:
        if block not in self._labels:
            self._labels[block] = len(self._labels)
            self._waiting.append(block)
        return self._labels[block]

    def procedure(self, procedure: Procedure) -> None:
        blocks = procedure.blocks()
        self._labels, self._node = {}, None
        self._has_handlers = any(block.handler for block in blocks)
        self._ways_in = Counter(later for block in blocks for later in block.exits())
        self._ways_in.update([procedure.entry, *(block.successors[0] for block in blocks if block.site)])
        parameters = "".join(f"{self._operand(each)}=None, " for each in procedure.parameters)
        self._line(0, f"def {self.functions[procedure]}({parameters}*, at=0, frame=None, sent=None):")
        depth = 1
        if procedure.is_recursive:
            self._line(1, "machine.descend()")
            self._line(1, "try:")
            depth = 2
        self._label(procedure.entry)
        self._line(depth, "while True:")
        if self._has_handlers:
            self._line(depth + 1, "try:")
        self._cases([block.site for block in blocks if block.site], depth + 1 + self._has_handlers)
        if self._has_handlers:
            self._line(depth + 1, "except Exception as raised:")
            self._line(depth + 2, "if handler is None or not machine.can_catch(raised): raise")
            self._line(depth + 2, "at, error = handler, raised")
        if procedure.is_recursive:
            self._line(1, "finally:")
            self._line(2, "machine.depth -= 1")

    def _cases(self, sites: list[Site], depth: int) -> None:
        """Each is written apart, and then placed in a search tree."""
        lines, nodes = self.lines, self.nodes
        cases: dict[int, tuple[list[str], list[Any]]] = {}
        for site in sites:
            cases[-site.number] = self.lines, self.nodes = [], []
            self._resume(site)
        while self._waiting:
            block = self._waiting.pop()
            cases[self._labels[block]] = self.lines, self.nodes = [], []
            self._block(block, 0)
        self.lines, self.nodes = lines, nodes
        self._tree(sorted(cases.items()), depth)

    def _tree(self, cases: list[tuple[int, tuple[list[str], list[Any]]]], depth: int) -> None:
        if len(cases) == 1:
            self.lines += [" " * depth + line for line in cases[0][1][0]]
            self.nodes += cases[0][1][1]
            return
        middle = len(cases) // 2 if len(cases) > _FEW_CASES else 1
        self._line(depth, f"if at < {cases[middle][0]}:")
        self._tree(cases[:middle], depth + 1)
        self._tree(cases[middle:], depth)

    def _enter(self, block: Block, depth: int) -> None:
        if self._has_handlers:
            self._line(depth, f"handler = {block.handler and self._label(block.handler)}")

    def _resume(self, site: Site) -> None:
        self._node = site.statement.node
        self._line(0, f"_, {''.join(f'{self._operand(each)}, ' for each in site.saved)}= frame")
        self._enter(site.block, 0)
        if not is_stop(site.statement):
            self._line(0, "if type(sent) is Thrown: raise sent.error")
        if site.statement.target:
            self._line(0, f"{self._operand(site.statement.target)} = sent")
        self._line(0, f"at = {self._label(site.block.successors[0])}; continue")

    def _go(self, block: Block, depth: int) -> None:
        if self._ways_in[block] == 1 and depth < _DEEPEST:
            self._block(block, depth)
        else:
            self._line(depth, f"at = {self._label(block)}; continue")

    def _block(self, block: Block, depth: int) -> None:
        while True:
            self._enter(block, depth)
            for statement in block.statements[: -1 if block.site else None]:
                self._statement(statement, depth)
            if block.site and not self._site(block.site, depth):
                return
            if not block.successors:
                self._line(depth, f"return {self._operand(block.result)}")
                return
            if block.test:
                self._line(depth, f"if {self._operand(block.test)}:")
                self._go(block.successors[0], depth + 1)
            if self._ways_in[block := block.successors[-1]] != 1:
                self._go(block, depth)
                return

    def _site(self, site: Site, depth: int) -> bool:
        """Gives whether the code can go straight on."""
        statement, is_call = site.statement, not is_stop(site.statement)
        self._node = statement.node
        if is_call:
            self._line(depth, f"sent = {self._expression(statement)}")
            self._line(depth, "if sent is SUSPENDED:")
        for each in site.before_saving:
            self._statement(each, depth + is_call)
        if site.has_frame:
            saved = "".join(f"{self._operand(each)}, " for each in site.saved)
            self._line(depth + is_call, f"machine.frames.append(({site.number}, {saved}))")
        self._line(depth + is_call, "return SUSPENDED")
        if is_call and statement.target:
            self._line(depth, f"{self._operand(statement.target)} = sent")
        return is_call

    def _statement(self, statement: Statement, depth: int) -> None:
        self._node = statement.node
        if statement.action is PRIMITIVES["step"]:
            self._line(depth, "meter.steps -= 1")
            self._line(depth, "if meter.steps < 0: out_of_steps()")
        else:
            target = f"{self._operand(statement.target)} = " if statement.target else ""
            self._line(depth, target + self._expression(statement))

    def _expression(self, statement: Statement) -> str:
        action, given = statement.action, list(map(self._operand, statement.operands))
        listed = "".join(f"{each}, " for each in given)
        if isinstance(action, Procedure):
            return f"{self.functions[action]}({listed})"
        if action.name in _WRITTEN_OUT:
            return _WRITTEN_OUT[action.name].format(*given)
        if action.name in ("make_tuple", "make_list"):
            return f"({listed})" if action.name == "make_tuple" else f"[{listed}]"
        if action.name == "tell":
            line = getattr(statement.node, "lineno", 0)
            return f"machine.events is None or machine.tell({line}, {listed})"
        if action.function.__module__ == control.__name__:
            return f"machine.{action.name}({listed})"
        self.names[action.name] = action.function
        return _with_short_cut(action.name, statement, given) + f"{action.name}({listed})"


def _with_short_cut(name: str, statement: Statement, given: list[str]) -> str:
    """What spares a call where the operands are whole numbers."""
    known = [
        isinstance(x, Constant) and type(x.value) is int and abs(x.value) < 2**32 for x in statement.operands
    ]
    tests = " and ".join(
        f"type({each}) is int" for each, is_known in zip(given, known, strict=True) if not is_known
    )
    if tests and (sign := _ON_WHOLE_NUMBERS.get(name) or (any(known) and _BY_A_CONSTANT.get(name))):
        return f"{given[0]} {sign} {given[1]} if {tests} else "
    return f"{given[0]} if type({given[0]}) is bool else " if name == "truth" else ""
