"""The values that all threads share and none changes: constants, words, tables, classes and long numbers."""

import struct
import threading
import zlib
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from ludometry.core.budget import TooLargeError
from ludometry.rules.backends.native import freezing, layout
from ludometry.rules.backends.native.codec import Encoder, Numbering, encoded, layout_of
from ludometry.rules.backends.native.layout import FAILED, HEADER, MOST_THAWED, SLACK, SMALL, Context, Value
from ludometry.rules.backends.native.objects import KINDS_OF_TYPES
from ludometry.rules.backends.native.runtime import linked
from ludometry.rules.compiler.ir import Program
from ludometry.rules.routines import Bytes, Words, address
from ludometry.rules.values.cards import Card
from ludometry.rules.values.records import DONE, HIDDEN, LIFTED, UNSET, Class, Function, Signature
from ludometry.rules.values.states import Template, changeable_within
from ludometry.rules.values.tables import Table
from ludometry.rules.values.vast import Vast

_MARKS = (False, True, None, UNSET, DONE, HIDDEN, LIFTED, NotImplemented)
_SPECIAL = ("__eq__", "__lt__", "__le__", "__gt__", "__ge__", "__hash__")
_MOST_VALUES = 1 << 22
_ROOM = 1 << 30


class Statics(Numbering):
    """Hold the `lock` to use it while games run."""

    def __init__(self, program: Program) -> None:
        self.lock = threading.RLock()
        self.values, self.words = list(_MARKS), Words.new(_MOST_VALUES)
        self.digests = Words.new(_MOST_VALUES)
        """For each word and card a number that is the same in every run, which its own number is not."""
        self._numbers: dict[Any, int] = {(type(value), value): number for number, value in enumerate(_MARKS)}
        for number in range(len(_MARKS)):
            self.words[number] = layout.FALSE + 8 * number
        self._arena = Bytes.new(_ROOM + SLACK)
        self.context = Context.new(
            statics=self.words, thawed=Words.new(MOST_THAWED), top=address(self._arena)
        )
        self.context.end = self.context.top + _ROOM
        names = dict.fromkeys(
            [*_SPECIAL, *(x for kind in program.classes for x in (*kind.fields, *kind.members))]
        )
        self._attributes = {name: number for number, name in enumerate(names)}
        self.signatures: dict[Signature, Value] = {}
        self.constants = {}
        # The members of a class may be its instances, so classes are completed last.
        self._unfilled: list[tuple[Class, Value]] | None = []
        self.mappings = self._share(
            [each for each in program.constants.values() if not isinstance(each, Class)]
        )
        unfilled, self._unfilled = self._unfilled, None
        for kind, value in unfilled:
            self._fill_class(kind, value)

    def _share(self, constants: list[Any]) -> list[Value]:
        """Gives those that need an index."""
        (encoder := Encoder(self, {})).write(tuple(constants))
        self._thawed(encoder.text)
        by_id, words = (
            {id(each): each for each in constants},
            list(self.context.thawed.view(len(encoder.met))),
        )
        self.constants = {
            key: self._added(by_id[key], word) for key, word in zip(encoder.met, words, strict=True)
        }
        return [
            each for each in (Value(word - 1) for word in words) if each.kind in (layout.DICT, layout.SET)
        ]

    def _thawed(self, text: bytearray) -> int:
        word: int = linked(freezing.thaw_lasting)(self.context, self._holding(text))
        if word == FAILED:
            raise TooLargeError("the constants of this game are too large")
        return word

    def word_of(self, value: Any) -> int:
        return (
            value << 1
            if type(value) is int and -SMALL < value < SMALL
            else self._thawed(encoded(value, self))
        )

    def _added(self, value: Any, word: int) -> int:
        if (number := len(self.values)) == _MOST_VALUES:
            raise TooLargeError("this game has too many different words and long numbers")
        self.values.append(value)
        self.words[number], Value(word - 1).mark = word, number
        return number

    def _allocated(self, size: int) -> int:
        place, self.context.top = self.context.top, self.context.top + (size + 15 & -8)
        if self.context.top > self.context.end:
            raise TooLargeError("this game has too many different words and dice")
        return place

    def _holding(self, text: bytes | bytearray) -> Words:
        place = self._allocated(len(text))
        Bytes(place).view(len(text))[:] = text
        return Words(place)

    def _holding_words(self, words: Iterable[int]) -> Words:
        listed = list(words)
        return self._holding(struct.pack(f"{len(listed)}q", *listed))

    def number_of(self, value: Any) -> int:
        key = type(value), value.key if type(value) is Vast else value
        if key not in self._numbers:
            made = Value(self._allocated(HEADER))
            self._numbers[key] = self._added(value, address(made) + 1)
            self._describe(value, made)
            if isinstance(value, str | Card):
                self.digests[made.mark] = zlib.crc32(ascii(value).encode())
        return self._numbers[key]

    def _describe(self, value: Any, made: Value) -> None:
        made.kind = layout.CARD if isinstance(value, Card) else layout.OPAQUE
        match value:
            case str():
                text = value.encode(errors="surrogatepass")
                made.kind, made.size, made.items, made.extra = (
                    layout.WORD,
                    len(value),
                    self._holding(text),
                    len(text),
                )
                made.room = self._attributes.get(value, -1)
                made.index = sum(1 << kind for kind in KINDS_OF_TYPES.get(value, ()))
            case (
                int() | Fraction() | Vast()
            ):  # One that has a size cannot be a key, and one with room is a chance.
                made.kind, made.size = layout.BIG_NUMBER, isinstance(value, Vast)
                is_chance = isinstance(value, Fraction) and 0 < value < 1
                made.room = struct.unpack("q", struct.pack("d", value))[0] if is_chance else 0
            case Table():
                faces = Value(self.word_of(value.faces) - 1).items.view(len(value.faces))
                made.kind, made.size, made.extra = layout.TABLE, len(faces), sum(value.weights) < SMALL
                made.items = self._holding_words(
                    [*faces, *value.thresholds, *value.weights[: len(faces) * made.extra]]
                )
            case Template(value=items) if type(items) is list and not [
                *changeable_within(items, self.constants)
            ]:
                made.kind, made.extra = layout.TEMPLATE, self.word_of(tuple(items))
            case Template():
                made.kind, made.items = layout.TEMPLATE, self._holding(encoded(value.value, self))
            case Function():
                made.kind, made.owner = layout.FUNCTION, self.word_of(value.signature)
            case Signature():
                made.size, self.signatures[value] = value.plain_arity, made
                made.extra = value.is_bound_method
            case Class():
                made.kind, made.room = layout.CLASS, layout_of(value.layout)
                made.size = len(value.fields) if made.room == layout.RECORD else 0
                made.extra = layout.IS_VALUE * value.is_value | layout.IS_ENUM * value.is_enum
                made.extra |= layout.HAS_EQ * ("__eq__" in value.members) | layout.IS_ATOM * value.is_atom
                if self._unfilled is None:
                    self._fill_class(value, made)
                else:
                    self._unfilled.append((value, made))

    def _fill_class(self, kind: Class, made: Value) -> None:
        made.items = self._holding_words(
            word
            for name in self._attributes
            for word in (kind.slots.get(name, -1), self.word_of(kind.members.get(name, UNSET)))
        )
