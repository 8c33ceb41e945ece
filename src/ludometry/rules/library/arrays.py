"""numpy's arrays of one dimension.

numpy's slices are views, and these are copies. So a sliced array and its slice refuse to change.
"""

from typing import Any

from ludometry.rules.library.declarations import inline, raw
from ludometry.rules.library.math import sqrt
from ludometry.rules.primitives.arithmetic import add_in_place, overwrite
from ludometry.rules.primitives.chance import is_constant
from ludometry.rules.primitives.comparing import sort_by
from ludometry.rules.primitives.containers import item, list_of, set_item, slice_of, total_of
from ludometry.rules.primitives.objects import extra_of, fail, is_a, new_instance, refuse, set_extra

_HOLDS_FLOATS = 1
_IS_SLICED = 2


@inline
def is_many(value: Any) -> Any:
    return is_a(value, "list") or is_a(value, "tuple") or is_a(value, "range") or is_a(value, "Bag")


def array_of(items: Any, holds_floats: Any = False) -> Any:
    kind: Any = ndarray
    made = new_instance(kind)
    raw(add_in_place(made, listed := list_of(items)))
    for each in listed:
        if is_many(each):
            refuse("the arrays of rules have one dimension; use a list of lists")
        holds_floats = holds_floats or is_a(each, "float")
    set_extra(made, _HOLDS_FLOATS if holds_floats else 0)
    return made


def _holds_floats(value: Any) -> Any:
    return extra_of(value) & _HOLDS_FLOATS if isinstance(value, ndarray) else is_a(value, "float")


def converted(items: Any, dtype: Any) -> Any:
    if dtype is None:
        return array_of(items, _holds_floats(items))
    name = dtype if is_a(dtype, "str") else repr(dtype)
    if name.startswith("bool"):
        return array_of([bool(each) for each in items])
    if "int" in name:
        return array_of([int(each) for each in items])
    return array_of(items, name.startswith("float"))


def spread(value: Any, size: int) -> Any:
    """A number or an array, as so many items."""
    if not is_many(value) or len(value) == 1:
        return [value[0] if is_many(value) else value] * size
    if len(value) != size:
        fail(ValueError, "these arrays differ in length")
    return value


@inline
def paired(left: Any, right: Any, operation: Any) -> Any:
    if not is_many(left) and not is_many(right):
        return operation(left, right)
    size = len(left) if is_many(left) and (len(left) != 1 or not is_many(right)) else len(right)
    made = [operation(one, other) for one, other in zip(spread(left, size), spread(right, size))]
    return array_of(made, _holds_floats(left) or _holds_floats(right))


@inline
def _plus(left: Any, right: Any) -> Any:
    return left | right if is_a(left, "bool") and is_a(right, "bool") else left + right


@inline
def _times(left: Any, right: Any) -> Any:
    return left & right if is_a(left, "bool") and is_a(right, "bool") else left * right


class ndarray(list[Any]):
    def _change(self) -> None:
        if extra_of(self) & _IS_SLICED:
            refuse("an array and its slice share their items, so neither can change here; take a copy first")

    def _places(self, key: Any) -> Any:
        if len(key) and is_a(key[0], "bool"):
            if len(key) != len(self):
                fail(IndexError, "a mask must be as long as its array")
            return [place for place, is_taken in enumerate(key) if is_taken]
        return key

    def __getitem__(self, key: Any) -> Any:
        if not is_many(key):
            return raw(item(self, key))
        if is_a(key, "tuple") and len(key) == 1:
            return self.__getitem__(key[0])
        return array_of([raw(item(self, place)) for place in self._places(key)], _holds_floats(self))

    def __getslice__(self, start: Any, stop: Any, step: Any) -> Any:
        part = array_of(raw(slice_of(self, start, stop, step)), _holds_floats(self))
        for each in (self, part):
            if not is_constant(each):
                set_extra(each, extra_of(each) | _IS_SLICED)
        return part

    def __setitem__(self, key: Any, value: Any) -> None:
        self._change()
        places = self._places(key) if is_many(key) else (key,)
        for place, new in zip(places, list_of(spread(value, len(places)))):
            old = raw(item(self, place))
            if is_a(new, "float") and not _holds_floats(self) and not is_a(old, "bool"):
                refuse("this array may hold only whole numbers; make it with dtype=float")
            raw(
                set_item(
                    self, place, bool(new) if is_a(old, "bool") else new + 0 if is_a(new, "bool") else new
                )
            )

    def __bool__(self) -> Any:
        if len(self) > 1:
            fail(ValueError, "an array of several items has no truth; use any or all")
        return self.any()

    def __int__(self) -> Any:
        return int(self.item())

    def __iadd__(self, other: Any) -> Any:
        self._change()
        return overwrite(self, self.__add__(other))

    def __isub__(self, other: Any) -> Any:
        self._change()
        return overwrite(self, self.__sub__(other))

    def __add__(self, other: Any) -> Any:
        return paired(self, other, _plus)

    def __radd__(self, other: Any) -> Any:
        return self.__add__(other)

    def __mul__(self, other: Any) -> Any:
        return paired(self, other, _times)

    def __rmul__(self, other: Any) -> Any:
        return self.__mul__(other)

    def __neg__(self) -> Any:
        return self.__mul__(-1)

    def __abs__(self) -> Any:
        return array_of([abs(each) for each in self], _holds_floats(self))

    def __invert__(self) -> Any:
        return array_of([not each if is_a(each, "bool") else ~each for each in self])

    def __truediv__(self, other: Any) -> Any:
        return array_of(paired(self, other, lambda a, b: a / b), True)

    def __rtruediv__(self, other: Any) -> Any:
        return array_of(paired(other, self, lambda a, b: a / b), True)

    def __rsub__(self, other: Any) -> Any:
        return paired(other, self, lambda a, b: a - b)

    def __sub__(self, other: Any) -> Any:
        return paired(self, other, lambda a, b: a - b)

    def __floordiv__(self, other: Any) -> Any:
        return paired(self, other, lambda a, b: a // b)

    def __mod__(self, other: Any) -> Any:
        return paired(self, other, lambda a, b: a % b)

    def __pow__(self, other: Any) -> Any:
        return paired(self, other, lambda a, b: a**b)

    def __and__(self, other: Any) -> Any:
        return paired(self, other, lambda a, b: a & b)

    def __or__(self, other: Any) -> Any:
        return paired(self, other, lambda a, b: a | b)

    def __xor__(self, other: Any) -> Any:
        return paired(self, other, lambda a, b: a ^ b)

    def __eq__(self, other: Any) -> Any:
        return array_of(list_of(paired(self, other, lambda a, b: a == b)))

    def __ne__(self, other: Any) -> Any:
        return array_of(list_of(paired(self, other, lambda a, b: a != b)))

    def __lt__(self, other: Any) -> Any:
        return array_of(list_of(paired(self, other, lambda a, b: a < b)))

    def __le__(self, other: Any) -> Any:
        return array_of(list_of(paired(self, other, lambda a, b: a <= b)))

    def __gt__(self, other: Any) -> Any:
        return array_of(list_of(paired(self, other, lambda a, b: a > b)))

    def __ge__(self, other: Any) -> Any:
        return array_of(list_of(paired(self, other, lambda a, b: a >= b)))

    @property
    def size(self) -> Any:
        return len(self)

    @property
    def shape(self) -> Any:
        return (len(self),)

    def item(self) -> Any:
        (only,) = self
        return only

    def tolist(self) -> Any:
        return list_of(self)

    def copy(self) -> Any:
        return array_of(self, _holds_floats(self))

    def astype(self, dtype: Any) -> Any:
        return converted(self, dtype)

    def fill(self, value: Any) -> None:
        self.__setitem__(range(len(self)), value)

    def sort(self) -> None:  # type: ignore[override]
        self._change()
        raw(sort_by(self, self, False))

    def sum(self) -> Any:
        return raw(total_of(self))

    def mean(self) -> Any:
        return self.sum() / len(self)

    def var(self) -> Any:
        middle = self.mean()
        return sum((each - middle) ** 2 for each in self) / len(self)

    def std(self) -> Any:
        return sqrt(self.var())

    def min(self) -> Any:
        return min(self)

    def max(self) -> Any:
        return max(self)

    def any(self) -> Any:
        return any(self)

    def all(self) -> Any:
        return all(self)

    def argmin(self) -> Any:
        return list_of(self).index(min(self))

    def argmax(self) -> Any:
        return list_of(self).index(max(self))

    def cumsum(self) -> Any:
        total = 0
        return array_of([total := total + each for each in self], _holds_floats(self))
