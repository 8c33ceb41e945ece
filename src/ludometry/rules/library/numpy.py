"""numpy's everyday functions, for arrays of one dimension."""

from typing import Any

from ludometry.rules.library import builtins, math, statistics
from ludometry.rules.library.arrays import array_of, converted, is_many, paired, spread
from ludometry.rules.library.arrays import ndarray as _ndarray
from ludometry.rules.library.declarations import inline
from ludometry.rules.primitives.objects import is_a, refuse

ndarray = _ndarray
pi = math.pi
e = math.e
inf = math.inf
int64 = int
int32 = int
int_ = int
float64 = float
bool_ = bool


def array(items: Any, dtype: Any = None) -> Any:
    return converted(items, dtype) if is_many(items) else items


def asarray(items: Any, dtype: Any = None) -> Any:
    return items if dtype is None and isinstance(items, ndarray) else array(items, dtype)


def _flat(items: Any) -> Any:
    """A number, a sequence or a sequence of sequences, as an array."""
    if isinstance(items, ndarray):
        return items
    return array_of(
        [x for each in (items if is_many(items) else [items]) for x in (each if is_many(each) else [each])]
    )


def _length(shape: Any) -> Any:
    if is_many(shape) and len(shape) != 1:
        refuse("the arrays of rules have one dimension; use a list of lists")
    return shape[0] if is_many(shape) else shape


def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    return converted([fill_value] * _length(shape), dtype)


def zeros(shape: Any, dtype: Any = "float") -> Any:
    return full(shape, 0, dtype)


def ones(shape: Any, dtype: Any = "float") -> Any:
    return full(shape, 1, dtype)


empty = zeros


def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    first, end = (0, start) if stop is None else (start, stop)
    return converted([first + step * place for place in range(math.ceil((end - first) / step))], dtype)


def linspace(start: Any, stop: Any, num: Any = 50, endpoint: Any = True, dtype: Any = "float") -> Any:
    steps = builtins.max(num - endpoint, 1)
    return converted([start + (stop - start) * place / steps for place in range(num)], dtype)


def copy(items: Any) -> Any:
    return array(items)


def sort(items: Any) -> Any:
    made = array(items)
    made.sort()
    return made


def flip(items: Any) -> Any:
    return array(items)[::-1]


def sum(items: Any) -> Any:
    return (
        builtins.sum(items)
        if is_a(items, "dict") or (not is_many(items) and not is_a(items, "number"))
        else _flat(items).sum()
    )


def prod(items: Any) -> Any:
    return math.prod(_flat(items))


def median(items: Any) -> Any:
    return statistics.median(_flat(items))


def average(items: Any, weights: Any = None) -> Any:
    return _flat(items).mean() if weights is None else dot(items, weights) / sum(weights)


def dot(left: Any, right: Any) -> Any:
    return builtins.sum(one * other for one, other in zip(left, right, strict=True))


def count_nonzero(items: Any) -> Any:
    return len(flatnonzero(items))


def flatnonzero(items: Any) -> Any:
    return array_of([place for place, each in enumerate(_flat(items)) if each])


def nonzero(items: Any) -> Any:
    return (flatnonzero(items),)


def where(condition: Any, x: Any = None, y: Any = None) -> Any:
    if x is None:
        return nonzero(condition)
    if not is_many(condition):
        return x if condition else y
    return array_of(
        [
            a if holds else b
            for holds, a, b in zip(condition, spread(x, len(condition)), spread(y, len(condition)))
        ]
    )


def unique(items: Any, return_counts: Any = False) -> Any:
    listed = list(_flat(items))
    kinds = array_of(set(listed))
    return (kinds, array_of([listed.count(each) for each in kinds])) if return_counts else kinds


def bincount(items: Any, minlength: Any = 0) -> Any:
    counts = [0] * builtins.max(builtins.max(items, default=-1) + 1, minlength)
    for each in items:
        counts[each] += 1
    return array_of(counts)


def isin(items: Any, others: Any) -> Any:
    listed = list(_flat(others))
    return array_of([each in listed for each in items]) if is_many(items) else items in listed


def array_equal(left: Any, right: Any) -> Any:
    return list(left) == list(right)


def setdiff1d(left: Any, right: Any) -> Any:
    return array_of(set(_flat(left)) - set(_flat(right)))


def intersect1d(left: Any, right: Any) -> Any:
    return array_of(set(_flat(left)) & set(_flat(right)))


def concatenate(parts: Any) -> Any:
    return _flat(list(parts))


def append(items: Any, more: Any) -> Any:
    return _flat([items, more])


def delete(items: Any, places: Any) -> Any:
    gone = array_of(range(len(items)))[_flat(places[0] if is_a(places, "tuple") else places)].tolist()
    return array_of([each for place, each in enumerate(items) if place not in gone])


def repeat(items: Any, repeats: Any) -> Any:
    listed = _flat(items)
    return array_of([each for each, times in zip(listed, spread(repeats, len(listed))) for _ in range(times)])


def tile(items: Any, reps: Any) -> Any:
    return array_of(list(_flat(items)) * reps)


def diff(items: Any) -> Any:
    listed = list(items)
    return array_of([later - earlier for earlier, later in zip(listed, listed[1:])])


def maximum(left: Any, right: Any) -> Any:
    return paired(left, right, lambda a, b: builtins.max(a, b))


def minimum(left: Any, right: Any) -> Any:
    return paired(left, right, lambda a, b: builtins.min(a, b))


def clip(items: Any, low: Any, high: Any) -> Any:
    raised = items if low is None else maximum(items, low)
    return raised if high is None else minimum(raised, high)


def logical_and(left: Any, right: Any) -> Any:
    return paired(left, right, lambda a, b: bool(a and b))


def logical_or(left: Any, right: Any) -> Any:
    return paired(left, right, lambda a, b: bool(a or b))


def logical_not(items: Any) -> Any:
    return _each(items, lambda x: not x)


def power(left: Any, right: Any) -> Any:
    return paired(left, right, lambda a, b: a**b)


def round(items: Any, decimals: Any = 0) -> Any:
    return _each(items, lambda x: builtins.round(x, decimals))


def sign(items: Any) -> Any:
    return _each(items, lambda x: (x > 0) - (x < 0))


def abs(items: Any) -> Any:
    return _each(items, builtins.abs)


@inline
def _each(items: Any, function: Any) -> Any:
    return array_of([function(each) for each in items]) if is_many(items) else function(items)


def floor(items: Any) -> Any:
    return _each(items, math.floor)


def ceil(items: Any) -> Any:
    return _each(items, math.ceil)


def sqrt(items: Any) -> Any:
    return _each(items, math.sqrt)


def exp(items: Any) -> Any:
    return _each(items, math.exp)


def log(items: Any) -> Any:
    return _each(items, math.log)


def sin(items: Any) -> Any:
    return _each(items, math.sin)


def cos(items: Any) -> Any:
    return _each(items, math.cos)


def mean(items: Any) -> Any:
    return _flat(items).mean()


def var(items: Any) -> Any:
    return _flat(items).var()


def std(items: Any) -> Any:
    return _flat(items).std()


def min(items: Any) -> Any:
    return _flat(items).min()


def max(items: Any) -> Any:
    return _flat(items).max()


def any(items: Any) -> Any:
    return _flat(items).any()


def all(items: Any) -> Any:
    return _flat(items).all()


def argmin(items: Any) -> Any:
    return _flat(items).argmin()


def argmax(items: Any) -> Any:
    return _flat(items).argmax()


def cumsum(items: Any) -> Any:
    return _flat(items).cumsum()


amin = min
amax = max
absolute = abs
