"""Bags: hands, piles and pools of dice, in which order does not matter."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import fields
from enum import Enum
from fractions import Fraction
from itertools import accumulate, groupby
from math import comb, prod
from typing import Any

from ludometry.core.errors import InputError
from ludometry.rules import limits
from ludometry.rules.values.cards import Card
from ludometry.rules.values.numbers import Rational, kind_of, whole
from ludometry.rules.values.records import Marker, Record
from ludometry.rules.values.vast import Vast

_PLAIN = frozenset({int, str, float, Rational, Card, type(None)})
_COUNTLESS = 10**18
_ORDERED = _PLAIN - {type(None)}
_last_stacks: list[tuple[object, Sequence[tuple[Any, ...]]]] = [(None, ())]


def order_of(item: Any) -> tuple[Any, ...]:
    """A key that sorts anything: None, then numbers, words, tuples, cards, Bags, sets and records."""
    if isinstance(item, int | Fraction | float):
        return 1, item, isinstance(item, bool)
    if isinstance(item, str | Card):
        return 2 if isinstance(item, str) else 4, item
    if isinstance(item, tuple | Bag | AbstractSet):
        return 3 if isinstance(item, tuple) else 5 if isinstance(item, Bag) else 6, tuple(map(order_of, item))
    if isinstance(item, Record) and (item.kind.is_value or item.kind.is_enum):
        return 7, item.kind.name, tuple(map(order_of, item.fields[: 1 if item.kind.is_enum else None]))
    if isinstance(item, Vast):
        return 1, item.low, 2, item.high, item.least_mean, item.most_mean
    if _is_member(item):
        return 7, type(item).__name__, (order_of(list(type(item).__members__).index(item.name)),)
    if _is_frozen(item):
        return 7, type(item).__name__, tuple(map(order_of, _fields_of(item)))
    return (0,) if item is None else (8,)


def _is_member(item: Any) -> bool:
    """Whether it is a member of one of CPython's own Enums."""
    return isinstance(item, Enum) and not isinstance(item, Marker)


def _is_frozen(item: Any) -> bool:
    """Whether it is an instance of one of CPython's own frozen dataclasses."""
    return bool(getattr(getattr(type(item), "__dataclass_params__", None), "frozen", False))


def _fields_of(item: Any) -> tuple[Any, ...]:
    return tuple(getattr(item, each.name) for each in fields(item))


def is_plain(item: object) -> bool:
    """Whether an item contains no bool, since True == 1. Refuses what a Bag cannot hold."""
    if type(item) in _PLAIN:
        return True
    if isinstance(item, Bag):
        return item._is_plain
    if isinstance(item, tuple):
        return sum(not is_plain(part) for part in item) == 0
    if isinstance(item, Record) and item.kind.is_value:
        is_plain(tuple(item.fields))
    elif _is_frozen(item) or _is_member(item):
        is_plain(_fields_of(item) if _is_frozen(item) else ())
    elif isinstance(item, Record) and not item.kind.is_enum:
        raise InputError(f"a bag holds nothing that can change; make {item.kind.name} a frozen dataclass")
    elif not isinstance(item, bool | Record | Vast) and not (
        isinstance(item, AbstractSet) and isinstance(item, Hashable)
    ):
        raise InputError(f"a bag or a die holds numbers, words and tuples, not {kind_of(item)}")
    return False


def in_order(items: Iterable[Any], are_plain: bool = False) -> list[Any]:
    listed = list(items)
    is_alike = are_plain and len(kinds := set(map(type, listed))) == 1 and kinds <= _ORDERED
    listed.sort(key=None if is_alike else order_of)
    return listed


class Bag:
    """Items sorted from low to high. A Bag never changes; `+` and `-` give a new one."""

    __slots__ = ("_is_plain", "_items")
    _items: tuple[Any, ...]
    _is_plain: bool

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __reversed__(self) -> Iterator[Any]:
        return iter(self._items[::-1])

    def __contains__(self, item: object) -> bool:
        return item in self._items

    def __getitem__(self, place: int | slice) -> Any:
        if isinstance(place, slice):
            if (place.step or 1) < 0:
                raise InputError("a Bag is always sorted from low to high; use reversed(...) or a list")
            return sorted_bag(self._items[place], self._is_plain)
        try:
            return self._items[place]
        except IndexError:
            raise InputError(f"a Bag of {len(self)} has no item {place}") from None

    def count(self, item: object) -> int:
        """The copies of an item."""
        return self._items.count(item)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, list | tuple):  # As with + and -, their order does not matter.
            other = bag_of(other)
        return isinstance(other, Bag) and self._items == other._items

    def __hash__(self) -> int:
        return hash(self._items)

    def __add__(self, more: "Bag | list[Any] | tuple[Any, ...]") -> "Bag":
        items = self._items
        if type(more) is list and len(more) == 1 and self._is_plain and 0 < len(items) < limits.ITEMS.most:
            kind = type(card := more[0])
            if (kind is int or kind is str) and type(items[0]) is kind is type(items[-1]):  # Among its like.
                place = bisect_right(items, card)
                return sorted_bag((*items[:place], card, *items[place:]), are_plain=True)
        added = _operand(more, "+")
        limits.ITEMS.check(len(items) + len(added))
        are_plain = self._is_plain and _are_plain(more)
        return sorted_bag(tuple(in_order(self._items + added, are_plain)), are_plain)

    def __sub__(self, fewer: "Bag | list[Any] | tuple[Any, ...]") -> "Bag":
        left = list(self._items)
        for item in _operand(fewer, "-"):
            if item not in left:
                raise InputError(f"the Bag has no {repr(item)[:40]} left to take away")
            left.remove(item)
        return sorted_bag(tuple(left), self._is_plain)

    def __repr__(self) -> str:
        return f"bag({list(self._items)})"


def _operand(items: object, sign: str) -> tuple[Any, ...]:
    if not isinstance(items, (Bag, list, tuple)):
        raise InputError(f"{sign} on a Bag takes a Bag, list or tuple; write [card] for one card")
    return items._items if isinstance(items, Bag) else tuple(items)


def _are_plain(items: Iterable[Any]) -> bool:
    if isinstance(items, Bag):
        return items._is_plain
    return _PLAIN.issuperset(map(type, items)) or is_plain(tuple(items))


def sorted_bag(items: tuple[Any, ...], are_plain: bool) -> Bag:
    """A Bag of items that are in order already."""
    made = Bag()
    made._items, made._is_plain = items, are_plain
    return made


def bag_of(items: Iterable[Any] | Mapping[Any, int]) -> Bag:
    """A Bag of some items, or of so many copies of each key of a dict."""
    if isinstance(items, Mapping):
        counts = [whole(copies, "a number of copies") for copies in items.values()]
        limits.ITEMS.check(sum(counts))
        items = [item for item, copies in zip(items, counts, strict=True) for _ in range(copies)]
    listed = list(items)
    are_plain = _are_plain(listed)
    return sorted_bag(tuple(in_order(listed, are_plain)), are_plain)


def stacks(cards: Bag) -> Sequence[tuple[Any, ...]]:
    """The copies of each different item. Every outcome of a draw asks for those of the same pile."""
    known, found = _last_stacks[0]
    if known is not cards:
        is_quick = cards._is_plain and not (cards and type(cards._items[-1]) is Card)
        found = [tuple(copies) for _, copies in groupby(cards._items, None if is_quick else order_of)]
        _last_stacks[0] = cards, found
    return found


def count_splits(sizes: Sequence[int], size: int | None) -> int:
    """How many different Bags there are within stacks of these sizes; past `_COUNTLESS`, only that."""
    if size is None:
        return prod(copies + 1 for copies in sizes[:100])
    if (size := min(size, sum(sizes) - size)) < 0:
        return 0
    # Up to half of the cards, a larger hand has at least as many ways.
    if comb(len(sizes), min(size, len(sizes) // 2, 100)) > _COUNTLESS:
        return _COUNTLESS
    ways = [1]
    for copies in sizes:
        sums = [0, *accumulate(ways)]
        ways = [
            sums[min(taken + 1, len(ways))] - sums[max(taken - copies, 0)]
            for taken in range(min(len(ways) + copies, size + 1))
        ]
        if max(ways) > _COUNTLESS:
            return _COUNTLESS
    return ways[size]


def subsets_of(cards: Iterable[Any], size: int | None = None) -> list[Bag]:
    """The different Bags within a Bag, smallest first, or only those of one size."""
    cards = cards if isinstance(cards, Bag) else bag_of(cards)
    size, piles = None if size is None else whole(size, "the size of a subset"), stacks(cards)
    limits.ITEMS.check(count_splits(list(map(len, piles)), size) * max((size or len(cards)) // 8, 1))
    found: list[tuple[Any, ...]] = [()]
    later = len(cards)
    for stack in piles:
        later -= len(stack)
        found = [
            items + stack[:taken]
            for items in found
            for taken in range(len(stack) if size is None else min(len(stack), size - len(items)), -1, -1)
            if size is None or len(items) + taken + later >= size
        ]
    found = [items for items in found if size in (None, len(items))]
    return [sorted_bag(items, cards._is_plain) for items in sorted(found, key=len)]
