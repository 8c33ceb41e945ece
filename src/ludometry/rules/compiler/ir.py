"""The intermediate form: procedures, made of blocks of three-address statements."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from ludometry.rules.game import Traits
from ludometry.rules.primitives import Primitive
from ludometry.rules.values.records import Class, Signature


@dataclass(eq=False, slots=True)
class Variable:
    """A variable of one procedure. One without a name holds the value of the expression `node`."""

    name: str = ""
    function: str = ""
    node: Any = None
    depth: int = 0
    """Within how many calls it lies that have been written out."""
    is_cell: bool = False
    is_truth: bool = False
    parts: "Sequence[Operand] | None" = None
    """The items, if it is a tuple that is used up within its statement."""
    signature: Signature | None = None
    """Which function it holds, if that is known."""
    cap: Any = None
    """A value that stands for all greater ones too."""

    @property
    def line(self) -> tuple[int, int]:
        return getattr(self.node, "lineno", 0), getattr(self.node, "col_offset", 0)


@dataclass(eq=False, slots=True)
class Constant:
    value: Any


Operand: TypeAlias = Variable | Constant
NONE, TRUE, FALSE = Constant(None), Constant(True), Constant(False)


@dataclass(eq=False, slots=True)
class Statement:
    """`node` is where it stands in the rules. One that `is_raw` ignores overloading and shuffles."""

    target: Variable | None
    action: "Primitive | Procedure"
    operands: Sequence[Operand]
    node: Any = None
    is_raw: bool = False

    def reads(self) -> list[Variable]:
        return [each for each in self.operands if isinstance(each, Variable)]


@dataclass(eq=False, slots=True)
class Block:
    """It goes on to the first of its `successors` if `test` holds, or it has none and returns `result`."""

    handler: "Block | None" = None
    loops: tuple[ast.AST, ...] = ()
    statements: list[Statement] = field(default_factory=list)
    successors: "list[Block]" = field(default_factory=list)
    test: Operand | None = None
    result: Operand = NONE
    site: "Site | None" = None
    """If the game can stop in its last statement."""

    def exits(self) -> "list[Block]":
        return [*self.successors, self.handler] if self.handler else self.successors

    def exit_reads(self) -> list[Variable]:
        read = self.test if self.successors else self.result
        return [read] if isinstance(read, Variable) else []

    def split(self, place: int) -> "Block":
        """Move the statements from a place on, and the way out, to a new block that follows."""
        rest = Block(
            self.handler, self.loops, self.statements[place:], self.successors, self.test, self.result
        )
        self.statements, self.successors, self.test = self.statements[:place], [rest], None
        return rest


@dataclass(eq=False, repr=False)
class Procedure:
    """The code of one function. `cursors` has the sequence and the place of each of its `for` loops."""

    title: str
    parameters: list[Variable] = field(default_factory=list)
    entry: Block = field(default_factory=Block)
    cursors: list[tuple[Variable, Variable]] = field(default_factory=list)
    can_stop: bool = False
    is_recursive: bool = False
    guarded: Primitive | None = None
    """What it does just as the primitive would, unless an operand has a class or holds a shuffled list."""

    name = ""
    """Where a primitive has its name. The user's title is kept apart, so that it is never taken for one."""

    def blocks(self) -> list[Block]:
        """Those that can be reached, each before its successors but for loops."""
        order, seen, path = [], {self.entry}, [(self.entry, reversed(self.entry.exits()))]
        while path:
            for later in path[-1][1]:
                if later not in seen:
                    seen.add(later)
                    path.append((later, reversed(later.exits())))
                    break
            else:
                order.append(path.pop()[0])
        return order[::-1]

    def statements(self) -> Iterator[Statement]:
        return (each for block in self.blocks() for each in block.statements)

    def __repr__(self) -> str:
        return self.title


class Site(NamedTuple):
    """A stop, or a call within which the game can stop. Its frame is its number, followed by what is `saved`.

    `before_saving` runs only if the game does stop. After a call in tail position there is no frame.
    `bystanders` are saved, and then left alone until the next `meet` of this site.
    """

    number: int
    procedure: Procedure
    block: Block
    saved: tuple[Variable, ...]
    before_saving: Sequence[Statement]
    counters: frozenset[Variable]
    has_frame: bool
    bystanders: frozenset[Variable] = frozenset()

    @property
    def statement(self) -> Statement:
        return self.block.statements[-1]


START, ENDED, FIRST_SITE = range(3)
"""The numbers of the frames of a game that has not begun, and of one that holds its result."""


@dataclass(frozen=True)
class Program:
    """A compiled game. Its first procedure takes no arguments, and plays it."""

    procedures: Sequence[Procedure]
    functions: Mapping[Signature, Procedure]
    """Those that can be called through a value. One that has captured anything gets itself last."""
    sites: Mapping[int, Site]
    classes: Sequence[Class]
    constants: Mapping[int, Any]
    shared: Sequence[str]
    """The names of the top-level variables that the game changes."""
    traits: Traits
    has_floats: bool
    pots: frozenset[Variable]
    """Variables that are only added to, and then returned or lost."""
    read_by_strategies: Mapping[str, Sequence[str]]
    unordered: frozenset[str]
    """The names of the variables whose order is forgotten."""
