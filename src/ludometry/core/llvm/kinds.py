"""The kinds of value in code that is translated. LLVM holds each value as a flat list of *parts*."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Kind:
    @property
    def types(self) -> tuple[str, ...]:
        """LLVM's type of each part."""
        raise NotImplementedError

    def holds(self, other: "Kind") -> bool:
        """Whether a value of the other kind is one of this kind as it stands."""
        return self == other


@dataclass(frozen=True)
class Number(Kind):
    """A number, or a vector of them."""

    type: str

    @property
    def types(self) -> tuple[str, ...]:
        return (self.type,)


@dataclass(frozen=True)
class Tuple(Kind):
    """A tuple, as the parts of all its items."""

    items: tuple[Kind, ...]
    names: tuple[str, ...] = ()

    @property
    def types(self) -> tuple[str, ...]:
        return tuple(each for item in self.items for each in item.types)

    def start_of(self, place: int) -> int:
        """How many parts come before an item."""
        return sum(len(item.types) for item in self.items[:place])


INT, FLOAT, BOOL = Number("i64"), Number("double"), Number("i1")
NOTHING = Tuple(())


class Value(NamedTuple):
    """A value while its function is translated: the LLVM operand of each part."""

    kind: Kind
    parts: tuple[str, ...]

    def __str__(self) -> str:
        """The parts with their types, as an instruction lists them."""
        return ", ".join(map(" ".join, zip(self.kind.types, self.parts, strict=True)))

    @property
    def operand(self) -> str:
        """That of a number, or the address of an array."""
        return self.parts[0]


NONE = Value(NOTHING, ())


def constant(number: object) -> Value:
    if isinstance(number, bool):
        return Value(BOOL, (str(number).lower(),))
    if isinstance(number, int):
        return Value(INT, (str((number + 2**63) % 2**64 - 2**63),))
    if isinstance(number, float):
        return Value(FLOAT, (f"0x{struct.pack('>d', number).hex()}",))
    raise TypeError(f"a constant must be a number, not {number!r}")


def tuple_of(items: Iterable[Value], names: tuple[str, ...] = ()) -> Value:
    items = list(items)
    parts = tuple(part for item in items for part in item.parts)
    return Value(Tuple(tuple(item.kind for item in items), names), parts)


def items_of(value: Value) -> list[Value]:
    kind = value.kind
    if not isinstance(kind, Tuple):
        raise TypeError(f"{kind} is not a tuple")
    parts = iter(value.parts)
    return [Value(item, tuple(next(parts) for _ in item.types)) for item in kind.items]
