"""What the code calls that the compiler has rewritten to hold less."""

from typing import Any

from ludometry.rules.library.arrays import array_of
from ludometry.rules.library.declarations import inline, raw
from ludometry.rules.library.shuffles import lazy_forget_before
from ludometry.rules.primitives.arithmetic import overwrite
from ludometry.rules.primitives.chance import fits_a_bag
from ludometry.rules.primitives.containers import (
    is_shuffled,
    list_of,
    make_bag,
    set_item,
    take_item,
    unordered_list_of,
)
from ludometry.rules.primitives.objects import class_for, is_a, needs_the_past
from ludometry.rules.values.records import LIFTED

_MOST_KEYS = 64
"""With more, sorting is dear, and the game is too large in any order."""

array_of_rolls = array_of


def in_no_order(items: Any) -> Any:
    """A list of some items. The compiler writes its code, with `put_in_order` after each."""


@inline
def put_in_order(items: Any) -> None:
    if is_a(items, "list") and class_for(items) is None and fits_a_bag(cards := unordered_list_of(items)):
        overwrite(items, list_of(make_bag(cards)))


def put_keys_in_order(mapping: Any) -> None:
    if 1 < len(mapping) <= _MOST_KEYS and fits_a_bag(keys := list_of(mapping)):
        for key in list_of(make_bag(keys)):
            raw(set_item(mapping, key, raw(take_item(mapping, key))))


@inline
def left_alone(items: Any) -> Any:
    """A loop may go through a copy of these, since it cannot change them."""
    return items


@inline
def forget_before(cards: Any, count: Any) -> None:
    if is_shuffled(cards) and is_a(count, "int") and count > 0:
        lazy_forget_before(cards, count)


@inline
def last_items(items: Any, count: Any) -> Any:
    return items[-count:] if count else items[:0]


@inline
def sure_depth(depth: Any, kept: Any) -> Any:
    if not 0 < depth <= kept:
        needs_the_past()
    return depth


@inline
def sure_ending(ending: Any, kept: Any) -> Any:
    if not is_a(ending, "str") or len(ending) > kept:
        needs_the_past()
    return ending


@inline
def sure_number(value: Any) -> Any:
    if not is_a(value, "number"):
        needs_the_past()
    return value


@inline
def sure_list(value: Any) -> None:
    if not is_a(value, "list"):
        needs_the_past()


@inline
def sure_unlifted(value: Any) -> Any:
    if value is LIFTED:
        needs_the_past()
    return value


@inline
def is_lifted(value: Any, holder: Any, owner: Any) -> Any:
    """Whether the place of a counter has given its value up. Only the first number that is met can do so."""
    if value is LIFTED:
        if holder is not owner:
            needs_the_past()
        return True
    if owner is not None or is_a(value, "bool") or not is_a(value, "number"):
        needs_the_past()
    return False


@inline
def sure_no_truth(value: Any) -> Any:
    """A truth that nothing is added to has to stay one."""
    if is_a(value, "bool"):
        needs_the_past()
    return sure_number(value)
