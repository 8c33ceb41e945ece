"""The built-ins and modules that rules may use: Python's own, exact and within the limits."""

import bisect
import builtins
import collections
import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
import statistics
import string
import typing
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from ludometry.core.errors import InputError, quoted
from ludometry.rules import limits
from ludometry.rules.play.cpython import classes
from ludometry.rules.play.cpython.attributes import Attributes, with_real_types
from ludometry.rules.play.cpython.draws import Draws
from ludometry.rules.play.cpython.kinds import ANYTHING, Kind, Module, Shared
from ludometry.rules.play.cpython.operators import Operators, divide, power
from ludometry.rules.play.cpython.sets import FrozenSet, Set
from ludometry.rules.play.cpython.table import Table
from ludometry.rules.values.numbers import exact

_ERRORS = """Exception ArithmeticError AssertionError AttributeError IndexError KeyError LookupError
    NotImplementedError OverflowError RuntimeError StopIteration TypeError ValueError ZeroDivisionError"""
_UNMETERED = f"{_ERRORS} NotImplemented abs callable chr classmethod isinstance len ord property staticmethod"
_OPERATORS = {"add": "Add", "sub": "Sub", "mul": "Mult", "truediv": "Div", "floordiv": "FloorDiv"}
_OPERATORS |= {"mod": "Mod", "pow": "Pow", "and_": "BitAnd", "or_": "BitOr", "xor": "BitXor"}
_LONGEST_COUNT = 10_000
"""Of the factors of a factorial or the like. Past it, the result has too many digits anyway."""


def _unchanged(*arguments: Any, **_: Any) -> Any:
    """A decorator that changes nothing in a game, with or without options."""
    return arguments[0] if arguments and callable(arguments[0]) else _unchanged


def _fraction(*arguments: Any) -> Any:
    if arguments and isinstance(arguments[0], str):
        limits.DIGITS.check(abs(int(arguments[0].lower().partition("e")[2] or 0)))
    return exact(Fraction(*arguments))


def _float(value: Any = 0) -> Any:
    if isinstance(value, int | Fraction):
        return exact(value)
    number = float(value)
    return (
        exact(Fraction(repr(number)))
        if isinstance(value, str | np.integer) and math.isfinite(number)
        else number
    )


def _round(number: Any, ndigits: Any = None) -> Any:
    limits.DIGITS.check(min(abs(ndigits or 0), 10**18))
    return round(number, ndigits)


def _counting(function: Callable[..., int]) -> Callable[..., int]:
    def count(n: int, *k: Any) -> int:
        factors = (
            n if not k or k[0] is None else min(k[0], n - k[0]) if function is math.comb else min(k[0], n)
        )
        limits.DIGITS.check(min(factors, 10**18) if factors > _LONGEST_COUNT else 0)
        return function(n, *k)

    return count


def _of_fractions(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda data: function([Fraction(x) if isinstance(x, int) else x for x in data])


def _sized(function: Callable[..., Any], size: Callable[..., Any]) -> Callable[..., Any]:
    """A function that makes room at once for as many items as `size` says of the same arguments."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        limits.ITEMS.check(min(size(*arguments, **keywords), 10**18))
        return function(*arguments, **keywords)

    return call


class Library(Shared):
    def __init__(self, table: Table, attributes: Attributes, operators: Operators) -> None:
        self._table, self._meter, self._attributes = table, table.meter, attributes
        self._add, self._multiply, self._binary = (
            operators.binary["Add"],
            operators.binary["Mult"],
            operators.binary,
        )
        self._modules: dict[str, Callable[[], Mapping[str, Any]]] = {
            "ludometry": lambda: {"rules": self.module("ludometry.rules")},
            "ludometry.rules": table.words,
            "random": lambda: Draws(table).of_random().members,
            "numpy.random": lambda: Draws(table).of_numpy().members,
            "numpy": self._numpy,
            "collections": self._collections,
            "dataclasses": self._dataclasses,
            "functools": self._functools,
            "itertools": self._itertools,
            "math": self._math,
            "operator": self._operator,
            "statistics": self._statistics,
            "bisect": lambda: self._metered(bisect, "bisect bisect_left bisect_right insort"),
            "copy": lambda: self._metered(copy, "copy", deepcopy=self._deepcopy),
            "heapq": lambda: self._metered(heapq, "heapify heappop heappush heappushpop nlargest nsmallest"),
            "enum": lambda: _taken(enum, "auto unique") | _taken(classes, "Enum IntEnum StrEnum"),
            "fractions": lambda: {"Fraction": Kind(Fraction, _fraction, (int,))},
            "string": lambda: _taken(string, "ascii_letters ascii_lowercase ascii_uppercase digits"),
            "typing": lambda: _taken(typing, "NamedTuple"),
            "abc": lambda: {"abstractmethod": _unchanged},
            "numba": lambda: {"jit": _unchanged, "njit": _unchanged, "prange": self._meter.range},
        }
        self.module: Callable[[str], Module] = functools.cache(self._module)

    def _module(self, name: str) -> Module:
        if name not in self._modules:
            raise InputError(f"rules cannot import {quoted(name)}")
        return Module(name, self._modules[name](), has_everything=name in ("typing", "abc"))

    def _metered(self, module: object, names: str = "", /, **own: Callable[..., Any]) -> dict[str, Any]:
        return {name: self._meter.metered(each) for name, each in (_taken(module, names) | own).items()}

    def _kind(self, real: type, *others: type) -> Kind:
        return Kind(real, self._meter.metered(real), others)

    def _sum(self, iterable: Iterable[Any], /, start: Any = 0) -> Any:
        items = self._meter.made(list(iterable))
        is_whole = type(start) is int and {int, bool}.issuperset(map(type, items))
        return self._meter.made(sum(items, start)) if is_whole else functools.reduce(self._add, items, start)

    def _lazy(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """A function that gives an iterator, and goes through nothing before it is asked to."""
        return lambda *arguments, **keywords: self._meter.stream(function(*arguments, **keywords))

    def built_ins(self) -> dict[str, Any]:
        def divmod_(left: Any, right: Any) -> tuple[Any, Any]:
            return self._binary["FloorDiv"](left, right), self._binary["Mod"](left, right)

        def pow_(base: Any, exp: Any, mod: Any = None) -> Any:
            return power(base, exp) if mod is None else pow(base, exp, mod)

        return {
            **_taken(builtins, f"{_UNMETERED} next super"),
            **self._metered(builtins, "all any bin max min repr sorted", round=_round, pow=pow_),
            **{each.__name__: self._lazy(each) for each in (enumerate, filter, iter, map, reversed, zip)},
            **{each.__name__: self._kind(each) for each in (int, list, str, tuple)},
            "dict": Kind(dict, self._meter.metered(dict), members=self._metered(dict, "fromkeys")),
            **self._table.words(),
            "bool": Kind(bool, bool),
            "float": Kind(float, _float, (Fraction,)),
            "frozenset": self._kind(FrozenSet),
            "set": self._kind(Set),
            "object": ANYTHING,
            "range": Kind(range, self._meter.range),
            "divmod": divmod_,
            "format": lambda value, spec="": self._attributes.formatter.field(value, None, spec),
            "hasattr": self._has_attribute,
            "print": lambda *values, **how: None,
            "sum": self._sum,
            # Ctrl-C and the limits are not the rules' to catch.
            "BaseException": Exception,
            "KeyboardInterrupt": type("KeyboardInterrupt", (Exception,), {}),
        }

    def _has_attribute(self, owner: Any, name: str) -> bool:
        try:
            self._attributes.get(owner, name)
        except AttributeError:
            return False
        return True

    def _collections(self) -> dict[str, Any]:
        kinds = (collections.Counter, collections.OrderedDict, collections.defaultdict, collections.deque)
        maker = functools.partial(classes.namedtuple, self._meter)
        return {each.__name__: self._kind(each) for each in kinds} | {"namedtuple": maker}

    def _dataclasses(self) -> dict[str, Any]:
        maker = functools.partial(classes.dataclass, self._meter)
        return {"dataclass": maker, "field": dataclasses.field} | self._metered(dataclasses, "replace")

    def _deepcopy(self, value: Any) -> Any:
        copies: dict[int, Any] = {}
        made = copy.deepcopy(value, copies)
        for each in copies.values():
            self._meter.made(each)
        return made

    def _functools(self) -> dict[str, Any]:
        def cache(function: Any = None, *_: Any, **__: Any) -> Any:
            if not callable(function):
                return cache
            cached = functools.cache(lambda *arguments, **keywords: function(*arguments, **keywords))
            return lambda *arguments, **keywords: cached(
                *self._meter.weighed(arguments), **self._meter.weighed(keywords)
            )

        return {
            **_taken(functools, "cached_property cmp_to_key partial"),
            **self._metered(functools, "reduce"),
            "cache": cache,
            "lru_cache": cache,
            "total_ordering": lambda kind: functools.total_ordering(classes.own(kind)),
        }

    def _itertools(self) -> dict[str, Any]:
        def accumulate(items: Any, func: Any = None, *, initial: Any = None) -> Any:
            return itertools.accumulate(items, func or self._add, initial=initial)

        def groupby(items: Any, key: Any = None) -> Any:
            return itertools.groupby(self._meter.stream(iter(items)), key and self._meter.metered(key))

        found = self._metered(
            itertools,
            """chain compress count cycle dropwhile filterfalse islice pairwise repeat starmap takewhile
            zip_longest""",
            accumulate=accumulate,
            groupby=groupby,
            product=_sized(itertools.product, lambda *pools, repeat=1: len(pools) * repeat),
            **{
                name: _sized(getattr(itertools, name), lambda iterable, r=None: r or 0)
                for name in ("combinations", "combinations_with_replacement", "permutations")
            },
        )
        members = {"from_iterable": self._meter.metered(itertools.chain.from_iterable)}
        return found | {"chain": Kind(itertools.chain, found["chain"], members=members)}

    def _math(self) -> dict[str, Any]:
        def lcm(*numbers: int) -> Any:
            return functools.reduce(self._meter.metered(math.lcm), numbers, 1)

        return _taken(math, "e inf pi tau") | self._metered(
            math,
            """acos asin atan atan2 ceil copysign cos degrees dist exp floor gcd hypot isclose isfinite
            isinf isnan isqrt log log10 log2 radians sin tan trunc""",
            **{each.__name__: _counting(each) for each in (math.comb, math.factorial, math.perm)},
            fabs=abs,
            fsum=self._sum,
            lcm=lcm,
            pow=power,
            prod=lambda items, /, start=1: functools.reduce(self._multiply, items, start),
            sqrt=lambda number: power(number, Fraction(1, 2)),
        )

    def _operator(self) -> dict[str, Any]:
        def attrgetter(*paths: str) -> Callable[[Any], Any]:
            def get(owner: Any) -> Any:
                found = [functools.reduce(self._attributes.get, path.split("."), owner) for path in paths]
                return found[0] if len(found) == 1 else tuple(found)

            return self._meter.metered(get)

        return {
            **{name: self._binary[operation] for name, operation in _OPERATORS.items()},
            **self._metered(operator, "eq ge gt le lt ne neg not_"),
            "attrgetter": attrgetter,
            "itemgetter": lambda *keys: operator.itemgetter(*self._meter.weighed(keys)),
        }

    def _statistics(self) -> dict[str, Any]:
        averages = _taken(statistics, "mean median pstdev pvariance stdev variance")
        own = {name: _of_fractions(each) for name, each in averages.items()}
        return self._metered(statistics, "median_high median_low mode multimode", fmean=own["mean"], **own)

    def _numpy(self) -> dict[str, Any]:
        def length(shape: Any, *_: Any, **__: Any) -> Any:
            return math.prod(shape) if isinstance(shape, Iterable) else shape

        def span(*ends: Any, **_: Any) -> Any:
            start, stop, step = (0, *ends, 1) if len(ends) == 1 else (*ends, 1)[:3]
            return (stop - start) / step

        plain = """abs absolute all any append argmax argmin argsort array array_equal asarray ceil clip
            concatenate copy count_nonzero cumsum delete diff exp flip floor isin log max maximum min minimum
            nonzero roll sort sqrt sum unique where zeros_like amax amin cos flatnonzero logical_and
            logical_not logical_or median sign sin std var"""
        own = _taken(np, plain) | {
            name: _sized(getattr(np, name), length) for name in ("full", "ones", "zeros")
        }
        own["arange"] = _sized(np.arange, span)
        own["bincount"] = _sized(np.bincount, lambda x, weights=None, minlength=0: max(minlength, *x, 0))
        own["repeat"] = _sized(
            np.repeat, lambda a, repeats: np.broadcast_to(repeats, np.size(a)).sum(dtype=float)
        )
        own["mean"] = lambda a: divide(np.sum(a), np.size(a))
        return {
            **self._metered(np, **{name: with_real_types(each) for name, each in own.items()}),
            **_taken(np, "e inf pi"),
            **dict.fromkeys(("int32", "int64"), self._kind(int, np.integer)),
            "ndarray": Kind(np.ndarray, ANYTHING),
            "random": self.module("numpy.random"),
        }


def _taken(module: object, names: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in names.split()}
