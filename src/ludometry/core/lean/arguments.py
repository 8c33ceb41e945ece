"""How values pass between Python and a lean kernel: as their parts, with a word of memory for each."""

import ctypes
from collections.abc import Iterable, Iterator
from struct import Struct
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ludometry.core.lean.kinds import Array, Pinned
from ludometry.core.llvm.kinds import BOOL, FLOAT, INT, Kind, Tuple

Fields = TypeVar("Fields", bound=tuple[Any, ...])

_FORMATS = {"i64": "q", "ptr": "Q", "double": "d", "i1": "?7x"}

# In numpy's C interface the address of an array's items follows the object's header. To read it there is
# several times quicker than `array.ctypes.data`, which would take longer than many kernels do.
_HEADER_BYTES, _word_at = object.__basicsize__, ctypes.c_size_t.from_address


def pinned(fields: Fields) -> Fields:
    """A stand-in for a named tuple, which kernels pass on by address and can read only by name.

    A tuple is passed as all the parts of all its arrays, which for a search are a hundred in every call.
    """
    return cast(Fields, _StandIn(fields))


class _StandIn:
    """The fields as attributes, and as the words that kernels read."""

    def __init__(self, fields: Any) -> None:
        fields = fields._make(_StandIn(each) if isinstance(each, tuple) else each for each in fields)
        vars(self).update(fields._asdict())
        flat, kind = Flattened(fields), tuple_kind(fields)
        if flat.copies:
            raise TypeError("the arrays of a pinned tuple must be contiguous")
        self._kind, self._key = Pinned(kind), repr(kind)
        self._words = np.frombuffer(layout_of(kind).pack(*flat.parts), np.int64).copy()
        self._address = self._words.ctypes.data


class Flattened:
    """The parts of some values."""

    def __init__(self, values: Iterable[Any]) -> None:
        self.parts: list[Any] = []
        self.key: list[Any] = []
        """It settles their kinds, and is much quicker to find and to hash than those."""
        self.copies: list[tuple[NDArray[Any], NDArray[Any]]] = []
        """Each array that is not contiguous, with the copy that stands in for it."""
        self._add(values)

    def _add(self, values: Iterable[Any]) -> None:
        parts, key = self.parts, self.key
        for value in values:
            if isinstance(value, np.ndarray):
                if not value.flags.c_contiguous:
                    self.copies.append((value, value := value.copy()))
                parts.append(_word_at(id(value) + _HEADER_BYTES).value)
                parts += value.shape
                key += value.dtype, value.ndim
            elif isinstance(value, _StandIn):
                parts.append(value._address)
                key.append(value._key)
            elif isinstance(value, tuple):
                key += type(value), len(value)
                self._add(value)
            else:
                parts.append(value)
                key.append(type(value))

    def copy_back(self) -> None:
        for array, copy in self.copies:
            if array.flags.writeable:
                array[...] = copy


def tuple_kind(values: tuple[Any, ...]) -> Tuple:
    return Tuple(tuple(map(_kind_of, values)), getattr(values, "_fields", ()))


def _kind_of(value: object) -> Kind:
    match value:
        case bool() | np.bool_():
            return BOOL
        case int() | np.integer():
            return INT
        case float():
            return FLOAT
        case np.ndarray():
            return Array(value.dtype, value.ndim)
        case _StandIn():
            return value._kind
        case tuple():
            return tuple_kind(value)
    raise TypeError(f"a lean kernel cannot take a {type(value).__name__}")


def layout_of(kind: Kind) -> Struct:
    return Struct("=" + "".join(_FORMATS[each] for each in kind.types))


def result_from(parts: Iterator[Any], kind: Kind) -> Any:
    """A number, a plain tuple of results, or None."""
    if isinstance(kind, Tuple):
        return tuple([result_from(parts, item) for item in kind.items]) or None
    return next(parts)
