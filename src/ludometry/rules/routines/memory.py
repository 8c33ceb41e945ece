"""Pointers and structs, which mean the same in a routine and in the Python that calls it."""

import ctypes
import inspect
import mmap
from contextlib import suppress
from itertools import accumulate
from typing import Any, ClassVar, Generic, Self, TypeVar

Item = TypeVar("Item", int, float)

_MAPPED_FROM = 1 << 16
_SMALL_PAGES = 1 << 19
_CACHE_LINE = 64
_PRIVATE = {"flags": mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS} if hasattr(mmap, "MAP_PRIVATE") else {}


class Address:
    """A place in memory. One that Python made keeps that memory alive."""

    __slots__ = ("_address", "_owned")

    def __init__(self, address: int) -> None:
        self._address = address
        self._owned: Any = None

    @classmethod
    def of(cls, buffer: Any) -> Self:
        """The start of an `array`, a `bytearray`, a contiguous numpy array or a writable memoryview."""
        if isinstance(buffer, bytes):
            buffer = bytearray(buffer)
        view = memoryview(buffer)
        made = cls(ctypes.addressof(ctypes.c_char.from_buffer(view)) if view.nbytes else 0)
        made._owned = {"buffer": view}
        return made

    @classmethod
    def _zeroed(cls, size: int) -> Self:
        return cls.of(_mapped(size) if size >= _MAPPED_FROM else bytearray(size + _CACHE_LINE))


def _mapped(size: int) -> mmap.mmap:
    """The system backs it only where it is touched, so a generous size costs nothing.

    Past its start it has huge pages, which spare a large table most page faults and misses of the TLB.
    """
    memory = mmap.mmap(-1, size, **_PRIVATE)
    if size > _SMALL_PAGES and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):
            memory.madvise(mmap.MADV_HUGEPAGE, _SMALL_PAGES)
    return memory


def address(place: Address) -> int:
    """A pointer or a struct as a number. `Words(number)` and its like turn it back."""
    return place._address


class Pointer(Address, Generic[Item]):
    """Items of one type, one after the other. `pointer + n` points n items further."""

    __slots__ = ()
    item_type: ClassVar[Any]

    @classmethod
    def new(cls, count: int) -> Self:
        """Room for so many items, all zero."""
        return cls._zeroed(count * ctypes.sizeof(cls.item_type))

    def _item(self, index: int) -> Any:
        return self.item_type.from_address(self._address + index * ctypes.sizeof(self.item_type))

    def __getitem__(self, index: int) -> Item:
        item: Item = self._item(index).value
        return item

    def __setitem__(self, index: int, item: Item) -> None:
        self._item(index).value = item

    def __add__(self, count: int) -> Self:
        moved = type(self)(self._address + count * ctypes.sizeof(self.item_type))
        moved._owned = self._owned
        return moved

    def view(self, count: int) -> "memoryview[Item]":
        """The first items, for Python to read and write quickly."""
        raw = (ctypes.c_char * (count * ctypes.sizeof(self.item_type))).from_address(self._address)
        raw.owner = self  # type: ignore[attr-defined]
        view: memoryview[Item] = memoryview(raw).cast("B").cast(self.item_type._type_)
        return view


class Words(Pointer[int]):
    """Signed numbers of 64 bits."""

    __slots__ = ()
    item_type = ctypes.c_int64


class Int32s(Pointer[int]):
    """Signed numbers of 32 bits."""

    __slots__ = ()
    item_type = ctypes.c_int32


class Bytes(Pointer[int]):
    """Numbers from 0 to 255."""

    __slots__ = ()
    item_type = ctypes.c_uint8


class Floats(Pointer[float]):
    """Floats of 64 bits."""

    __slots__ = ()
    item_type = ctypes.c_double


class Singles(Pointer[float]):
    """Floats of 32 bits."""

    __slots__ = ()
    item_type = ctypes.c_float


class Gap:
    """A field that keeps those after it off the cache line of those before, for different threads' sake."""


class Struct(Address):
    """Named fields of eight bytes each, declared by annotations: ints, floats, pointers and other structs."""

    fields: ClassVar[dict[str, type]] = {}
    _offsets: ClassVar[list[int]]

    def __init_subclass__(cls) -> None:
        cls.fields = cls.fields | inspect.get_annotations(cls)
        cls._offsets = [0, *accumulate(_CACHE_LINE if kind is Gap else 8 for kind in cls.fields.values())]
        for (name, kind), offset in zip(cls.fields.items(), cls._offsets, strict=False):
            setattr(cls, name, _field(name, kind, offset))

    @classmethod
    def new(cls, **values: Any) -> Self:
        """A struct with these fields, and zero in the others."""
        made = cls._zeroed(cls._offsets[-1])
        for name, value in values.items():
            setattr(made, name, value)
        return made

    @classmethod
    def offset(cls, name: str) -> int:
        """Where a field lies, in bytes."""
        return cls._offsets[list(cls.fields).index(name)]


class Interpreted:
    """Stands in for a struct, with arrays for pointers. A routine that gets it first runs as plain Python.

    That spares small work the loading of LLVM. The routine must do without intrinsics and addresses.
    """


def _field(name: str, kind: type, offset: int) -> property:
    cell = ctypes.c_double if kind is float else ctypes.c_int64

    def read(struct: Struct) -> Any:
        value = cell.from_address(struct._address + offset).value
        kept = (struct._owned or {}).get(name)
        return kept if kept is not None and kept._address == value else kind(value)

    def write(struct: Struct, value: Any) -> None:
        if isinstance(value, Address):
            struct._owned = (struct._owned or {}) | {name: value}
            value = value._address
        cell.from_address(struct._address + offset).value = value

    return property(read, write)
