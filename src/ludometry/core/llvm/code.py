"""The body of one function in LLVM's text form, while it is written."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from ludometry.core.llvm.kinds import NONE, Kind, Number, Value


class Variable(NamedTuple):
    """A stack slot for each part of a value. LLVM turns them into registers."""

    kind: Kind
    slots: tuple[str, ...]


class Code:
    """Instructions. Any that follow a jump are never reached, and LLVM drops them."""

    def __init__(self, *, checks_bounds: bool = False, may_reorder: bool = False) -> None:
        """With `may_reorder`, sums of floats can be vectorised."""
        self.checks_bounds, self.may_reorder = checks_bounds, may_reorder
        self.declarations: set[str] = set()
        self._slots: list[str] = []
        self._lines: list[str] = []
        self._numbers = count()

    def __str__(self) -> str:
        return "\n".join([*self._slots, *self._lines])

    def do(self, instruction: str) -> None:
        self._lines.append(instruction)

    def name(self) -> str:
        return f"%v{next(self._numbers)}"

    def operand(self, instruction: str) -> str:
        """The name of an instruction's result."""
        name = self.name()
        self.do(f"{name} = {instruction}")
        return name

    def value(self, kind: Kind, instruction: str) -> Value:
        return Value(kind, (self.operand(instruction),))

    def intrinsic(self, name: str, returns: Number | None, *arguments: Value) -> Value:
        """Call a function of LLVM's own."""
        head = f"{returns.type if returns else 'void'} @llvm.{name}"
        self.declarations.add(f"declare {head}({', '.join(each.kind.types[0] for each in arguments)})")
        call = f"call {head}({', '.join(map(str, arguments))})"
        if returns:
            return self.value(returns, call)
        self.do(call)
        return NONE

    def label(self) -> str:
        return f"b{next(self._numbers)}"

    def jump(self, label: str) -> None:
        self.do(f"br label %{label}")

    def branch(self, condition: Value, if_true: str, if_false: str) -> None:
        self.do(f"br {condition}, label %{if_true}, label %{if_false}")

    def begin(self, label: str) -> None:
        """Begin a block, into which the code before it runs on."""
        self.jump(label)
        self.do(f"{label}:")

    def go_on_if(self, condition: Value, otherwise: str) -> None:
        onward = self.label()
        self.branch(condition, onward, otherwise)
        self.begin(onward)

    def slot(self, slot_type: str) -> str:
        """The address of room on the stack, until the function returns."""
        self._slots.append(f"{(name := self.name())} = alloca {slot_type}")
        return name

    def variable(self, first: Value) -> Variable:
        variable = Variable(first.kind, tuple(map(self.slot, first.kind.types)))
        self.write(variable, first)
        return variable

    def write(self, variable: Variable, value: Value) -> None:
        for slot, part_type, part in zip(variable.slots, variable.kind.types, value.parts, strict=True):
            self.do(f"store {part_type} {part}, ptr {slot}")

    def read(self, variable: Variable) -> Value:
        slots = zip(variable.slots, variable.kind.types, strict=True)
        parts = tuple(self.operand(f"load {part_type}, ptr {slot}") for slot, part_type in slots)
        return Value(variable.kind, parts)


@dataclass(frozen=True)
class Operation:
    """A function that writes its own code."""

    write: Callable[..., Value]


def operation(write: Callable[..., Value]) -> Any:
    """`write` takes the `Code`, and then the `Value` of each argument."""
    return Operation(write)
