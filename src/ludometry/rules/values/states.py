"""Whole structures of values: their keys, their copies and their parts.

Lists, dicts, sets and records can be shared, so a key and a copy both keep which of them are the same one.
"""

from collections.abc import Container, Iterable, Iterator
from fractions import Fraction
from typing import Any

from ludometry.core.errors import InputError
from ludometry.rules.values.bags import Bag
from ludometry.rules.values.cards import Card
from ludometry.rules.values.containers import AnySet, FrozenSet, Set, View
from ludometry.rules.values.meter import ITEMS_IN_A_STEP, charge
from ludometry.rules.values.numbers import Rational, exact
from ludometry.rules.values.records import Function, Marker, Record
from ludometry.rules.values.vast import UndecidedError, Vast

_OWN_KEYS = frozenset({int, str, Rational, type(None), Marker})
"""Values of these types are equal only if nothing can tell them apart."""
FLAT = _OWN_KEYS | {bool, float, range, Card}
_TRUTHS = ((bool, False), (bool, True))
_CHANGEABLE = (list, dict, Set)
_WITH_PARTS = (tuple, list, dict, AnySet, Record, Function, View)


class Template:
    """A value that can change, of which each game gets a copy of its own."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


def can_change(value: Any) -> bool:
    """Whether a value has an identity, so that variables can share it."""
    return isinstance(value, _CHANGEABLE) or (isinstance(value, Record) and not value.kind.is_value)


def parts(value: Any) -> Iterable[Any]:
    """The values directly within one."""
    if isinstance(value, dict):
        return [*(x for item in value.items() for x in item), *_extra(value)]
    if isinstance(value, list):
        return value if type(value) is list else [*value, *_extra(value)]
    if isinstance(value, tuple | Bag | AnySet):
        return value
    if isinstance(value, Record | Function):
        return value.fields if isinstance(value, Record) else value.captured
    return (value.mapping, value.part, value.keys) if isinstance(value, View) else ()


def _extra(value: Any) -> tuple[Any, ...]:
    return () if type(value) in (list, dict) else (value.extra,)


def changeable_within(roots: Iterable[Any], apart_from: Container[int] = ()) -> Iterator[Any]:
    """Each list, dict, set and record that some values hold, once."""
    waiting, seen = list(roots), {}
    for value in waiting:
        if type(value) not in FLAT and id(value) not in seen and id(value) not in apart_from:
            seen[id(value)] = value
            if can_change(value):
                yield value
            waiting += parts(value)


def atoms_within(root: Any) -> Iterator[Any]:
    """What Python's `deepcopy` leaves as it is, although it has parts here."""
    waiting, seen = [root], {}
    for value in waiting:
        if type(value) in FLAT or id(value) in seen:
            continue
        seen[id(value)] = value
        is_function = type(value) is Function and not value.signature.is_bound_method
        if is_function or (isinstance(value, Record) and value.kind.is_atom):
            yield value
        else:
            waiting += parts(value)


def charge_traversal(value: Any) -> None:
    """Pay for all that is nested in a value that is about to be compared, hashed or written out."""
    if type(value) in FLAT:
        return
    waiting, vast = [value], 0
    while waiting:
        part = waiting.pop()
        vast += type(part) is Vast
        if vast > 1:  # Two rare results may be one object, which Python takes to equal itself.
            raise UndecidedError(part.die)
        if not (isinstance(part, Record) and can_change(part)):
            inner = part._items if type(part) is Bag else part if type(part) is tuple else list(parts(part))
            charge(len(inner) // ITEMS_IN_A_STEP + (part is not value))
            if not FLAT.issuperset(map(type, inner)):
                waiting += [each for each in inner if type(each) not in FLAT]


class Keys:
    """Makes the key of a structure, which is equal for those that no rules could tell apart."""

    __slots__ = ("_constants", "met")

    def __init__(self, constants: Container[int]) -> None:
        self._constants = constants
        self.met: dict[int, int] = {}
        """The number of each changeable value so far."""

    def of(self, value: Any) -> Any:
        kind = type(value)
        if kind in _OWN_KEYS:
            return value
        if kind is tuple:
            return self.of_items(value)
        if kind is bool:
            return _TRUTHS[value]
        if kind is Bag:
            return Bag, self.of_items(value._items)
        if not isinstance(value, _WITH_PARTS):
            return value.key if kind is Vast else (kind, repr(value) if kind is range else value)
        if kind is list or can_change(value):
            if id(value) in self._constants:
                return id, id(value)
            if id(value) in self.met:
                return Keys, self.met[id(value)]
            self.met[id(value)] = len(self.met)
        items = tuple(value if type(value) is list else parts(value))
        return value.signature if type(value) is Function else kind, self.of_items(items)

    def of_items(self, items: tuple[Any, ...]) -> tuple[Any, ...]:
        if _OWN_KEYS.issuperset(map(type, items)):
            return items
        charge(1 + len(items) // ITEMS_IN_A_STEP)
        return tuple([x if type(x) in _OWN_KEYS else self.of(x) for x in items])


def copied(value: Any, constants: Container[int], made: dict[int, Any]) -> Any:
    """A deep copy, which shares only the constants. `made` has the copies so far."""
    kind = type(value)
    if kind in FLAT or kind is Bag or id(value) in constants:
        return value
    if id(value) in made:
        return made[id(value)]

    if kind is tuple and FLAT.issuperset(map(type, value)):
        return value
    if kind is list and FLAT.issuperset(map(type, value)):
        return made.setdefault(id(value), value.copy())

    def copies(items: Iterable[Any]) -> list[Any]:
        return [x if type(x) in FLAT else copied(x, constants, made) for x in items]

    if isinstance(value, tuple | FrozenSet):
        return kind(copies(value))
    if kind is Function:
        return Function(value.signature, tuple(copies(value.captured)))
    if kind is View:
        return View(*copies(parts(value)))
    if not isinstance(value, list | dict | Set | Record):
        return value
    copy = made[id(value)] = kind()
    fill(copy, copies(parts(value)))
    return copy


def fill(value: Any, items: list[Any]) -> None:
    """Give a new list, dict, set or record its `parts`."""
    if isinstance(value, list | dict) and type(value) not in (list, dict):
        value.extra = items.pop()  # type: ignore[union-attr]
    if isinstance(value, dict):
        value.update(zip(items[::2], items[1::2], strict=True))
    elif isinstance(value, list):
        value += items
    elif isinstance(value, Set):
        value.members = dict.fromkeys(items)
    else:
        value.fields = items


def from_python(value: Any) -> Any:
    """A parameter or constant that Python gives, in the types of rules."""
    if isinstance(value, dict):
        return {from_python(key): from_python(item) for key, item in value.items()}
    for given, own in ((set | Set, Set), (frozenset | FrozenSet, FrozenSet), (list, list), (tuple, tuple)):
        if isinstance(value, given):
            return own(map(from_python, value))
    if value is None or isinstance(value, bool | str | range | Bag | Card):
        return value
    if isinstance(value, float) and abs(value) == float("inf"):
        return value
    if hasattr(value, "tolist"):
        return from_python(value.tolist())
    if not hasattr(value, "as_integer_ratio"):
        raise InputError(f"rules cannot be given a {type(value).__name__}; give numbers, words or lists")
    return exact(value if isinstance(value, int | float) else Fraction(*value.as_integer_ratio()))
