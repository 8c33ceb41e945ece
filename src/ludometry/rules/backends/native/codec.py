"""Carries values between Python and native code, as the bytes that `freezing` describes."""

import struct
from collections.abc import Iterable, Mapping
from typing import Any

from ludometry.rules.backends.native.layout import (
    BAG,
    DICT,
    FLOAT,
    FROZENSET,
    FUNCTION,
    LIST,
    RANGE,
    RATIO,
    RECORD,
    SEEN_BEFORE,
    SET,
    SMALL,
    SMALL_PART,
    TUPLE,
    VIEW,
    WITH_CLASS,
)
from ludometry.rules.values.bags import Bag, is_plain, sorted_bag, stacks
from ludometry.rules.values.containers import FrozenSet, Set, View
from ludometry.rules.values.numbers import Rational
from ludometry.rules.values.records import Function, Record, class_of
from ludometry.rules.values.states import can_change, fill, parts

_KINDS: dict[type, int] = {
    tuple: TUPLE,
    list: LIST,
    dict: DICT,
    Set: SET,
    FrozenSet: FROZENSET,
    Record: RECORD,
}
_TYPES = {kind: own for own, kind in _KINDS.items()}


class Numbering:
    """What static values are numbered by."""

    values: list[Any]
    constants: Mapping[int, int]
    """The number of each list, dict, set and record that all games share, by its `id`."""

    def number_of(self, value: Any) -> int:
        raise NotImplementedError


def layout_of(kind: type) -> int:
    return _KINDS[kind]


class Encoder:
    def __init__(self, statics: Numbering, constants: Mapping[int, int] | None = None) -> None:
        self._statics, self._constants = statics, statics.constants if constants is None else constants
        self.text = bytearray()
        self.met: dict[int, int] = {}

    def put(self, number: int) -> None:
        while number >= 128:
            self.text.append(number & 127 | 128)
            number >>= 7
        self.text.append(number)

    def _container(self, kind: int, items: Iterable[Any], count: int, owner: Any = None) -> None:
        if owner:
            self.put(self._statics.number_of(owner) << 6 | WITH_CLASS << 2 | 3)
        self.put(count << 6 | kind << 2 | 3)
        for item in items:
            self.write(item)

    def write(self, value: Any) -> None:
        own = type(value)
        if own is int and -SMALL < value < SMALL:
            self.put(value << 2 if value >= 0 else (~(value << 1)) << 1)
        elif own is tuple:
            self._container(TUPLE, value, len(value))
        elif own is Bag:
            counted = [part for stack in stacks(value) for part in (stack[0], len(stack))]
            self._container(BAG, counted, len(counted))
        elif isinstance(value, tuple | list | dict | Set | FrozenSet | Record):
            self._write_shareable(value)
        elif own is Rational and max(abs(value.numerator), value.denominator) < SMALL_PART:
            self._container(RATIO, (value.numerator, value.denominator), 2)
        elif own is float:
            self._container(FLOAT, (), 0)
            self.put(struct.unpack("Q", struct.pack("d", value))[0])
        elif own is range:
            self._container(RANGE, (value.start, value.stop, value.step), 3)
        elif own is View:
            self._container(VIEW, parts(value), 3)
        elif own is Function and value.captured:
            self._container(FUNCTION, value.captured, len(value.captured), value.signature)
        else:
            self.put(self._statics.number_of(value) << 2 | 1)

    def _write_shareable(self, value: Any) -> None:
        if id(value) in self._constants:
            self.put(self._constants[id(value)] << 2 | 1)
        elif id(value) in self.met:
            self.put(self.met[id(value)] << 6 | SEEN_BEFORE << 2 | 3)
        else:
            if can_change(value):
                self.met[id(value)] = len(self.met)
            owner, items = class_of(value), list(parts(value))
            kind = _KINDS[owner.layout if owner else type(value)]
            self._container(kind, items, len(items) - (bool(owner) and kind in (LIST, DICT)), owner)


def encoded(value: Any, statics: Numbering) -> bytearray:
    (encoder := Encoder(statics)).write(value)
    return encoder.text


class Decoder:
    def __init__(self, text: bytes, statics: Numbering) -> None:
        self._bytes, self._values = iter(text), statics.values
        self.met: list[Any] = []
        self._unfilled: list[tuple[Any, list[Any]]] = []

    def take(self) -> int:
        number, shift = 0, 0
        for byte in self._bytes:
            number |= (byte & 127) << shift
            if byte < 128:
                break
            shift += 7
        return number

    def read(self) -> Any:
        if (head := next(self._bytes)) >= 128:
            head += (self.take() << 7) - 128
        if not head & 1:
            return -(head >> 2) - 1 if head & 2 else head >> 2
        if not head & 2:
            return self._values[head >> 2]
        owner = None
        if head >> 2 & 15 == WITH_CLASS:
            owner, head = self._values[head >> 6], self.take()
        kind, count = head >> 2 & 15, head >> 6
        if kind == SEEN_BEFORE:
            return self.met[count]
        if kind in (LIST, DICT, SET, RECORD):
            made = owner.python_type() if owner else _TYPES[kind]()
            self.met += [made] * can_change(made)
            fill(made, [self.read() for _ in range(count + (bool(owner) and kind != RECORD))])
            return made
        return self._of_items(kind, tuple([self.read() for _ in range(count)]), owner)

    def _of_items(self, kind: int, items: tuple[Any, ...], owner: Any) -> Any:
        if kind == TUPLE:
            return owner.python_type(items) if owner else items
        if kind == BAG:
            listed = tuple(
                [x for x, copies in zip(items[::2], items[1::2], strict=True) for _ in range(copies)]
            )
            return sorted_bag(listed, is_plain(items[::2]))
        if kind == FLOAT:
            return struct.unpack("d", struct.pack("Q", self.take()))[0]
        if kind == FUNCTION:
            return Function(owner, items)
        makers: dict[int, Any] = {RATIO: Rational, RANGE: range, VIEW: View}
        return FrozenSet(items) if kind == FROZENSET else makers[kind](*items)


def decoded(text: bytes, statics: Numbering) -> Any:
    return Decoder(text, statics).read()
