"""Lists whose order chance settles only as far as the game looks at it.

Such a list holds HIDDEN and then its stretches. A stretch is a list of one item: a Bag or a list of cards in
an unknown order; or, once it has been cut, a tuple of two stretches. Copies and slices of a list share its
stretches, and so agree about the order. Cards that a loop has gone past may be DONE, which must not be read.
No operation in this file has a guard.
"""

from typing import Any

from ludometry.rules.library.declarations import inline
from ludometry.rules.library.words import _any_of as any_of
from ludometry.rules.library.words import _one_of, _several_of
from ludometry.rules.primitives.arithmetic import overwrite
from ludometry.rules.primitives.chance import fits_a_bag
from ludometry.rules.primitives.containers import (
    append,
    insert,
    is_shuffled,
    length,
    list_of,
    make_bag,
    shuffled_within,
    take_item,
)
from ludometry.rules.primitives.control import setting, tell
from ludometry.rules.primitives.objects import fail, is_a, needs_the_past, refuse
from ludometry.rules.values.records import DONE, HIDDEN


@inline
def _look() -> None:
    if setting("has_choices"):
        refuse("in a game with choices a shuffled list has only pop, append and len; make a Bag and use draw")


def shuffle_lazily(cards: Any) -> None:
    items = _contents(cards) if is_shuffled(cards) else list_of(cards)
    overwrite(cards, [HIDDEN, _stretch(items)] if length(items) > 1 else items)


def _stretch(items: Any) -> Any:
    return [make_bag(items) if fits_a_bag(items) else items]


def _check_first(stretch: Any) -> None:
    """What is forgotten lies at the start of a list."""
    if not is_a(stretch[0], "Bag") and stretch[0][0] is DONE:
        needs_the_past()


def _contents(cards: Any) -> Any:
    _flatten(cards)
    if length(cards) > 1:
        _check_first(cards[1])
    return [card for stretch in cards[1:] for card in stretch[0]]


def _flatten(cards: Any) -> None:
    place = 1
    while place < length(cards):
        if is_a(halves := cards[place][0], "tuple"):
            cards[place] = halves[1]
            insert(cards, place, halves[0])
        else:
            place += 1


def _stretches(items: Any) -> Any:
    """Those of any list."""
    if is_shuffled(items):
        _flatten(items)
        return items[1:]
    return [_stretch([item]) for item in items]


def _tidied(cards: Any) -> Any:
    """It becomes a plain list once nothing in it is hidden."""
    if all(length(stretch[0]) == 1 for stretch in cards[1:]):
        overwrite(cards, _contents(cards))
    return cards


def _split(items: Any, count: int) -> Any:
    """A stretch of so many of the items, taken by chance, and one of the rest."""
    if not is_a(items, "Bag"):
        rest = list_of(items)
        taken = [take_item(rest, any_of(length(rest))) for _ in range(count)]
        return [taken], [rest]
    if count > 1:
        hand, pile = _several_of(items, count)
        return [hand], [pile]
    card, pile = _one_of(items)
    return [make_bag((card,))], [pile]


def _cut(cards: Any, count: int) -> int:
    """See that a stretch ends after so many cards. Gives the place of the next one."""
    _flatten(cards)
    place = 1
    while count:
        size = length(cards[place][0])
        if size > count:
            if 2 * count <= size:
                first, second = _split(cards[place][0], count)
            else:
                second, first = _split(cards[place][0], size - count)
            cards[place][0] = first, second
            _flatten(cards)
            return place + 1
        count -= size
        place += 1
    return place


def _alone(cards: Any, index: Any) -> int:
    """The place of a stretch that holds only the card at an index."""
    size = lazy_length(cards)
    if not is_a(index, "int") or not -size <= index < size:
        fail(IndexError, "list index out of range")
    _cut(cards, index % size)
    return _cut(cards, index % size + 1) - 1


def lazy_length(cards: Any) -> Any:
    _flatten(cards)
    size = 0
    for place in range(1, length(cards)):
        size += length(cards[place][0])
    return size


def lazy_append(cards: Any, card: Any) -> None:
    append(cards, _stretch([card]))


def lazy_take_item(cards: Any, index: Any) -> Any:
    card = take_item(cards, _alone(cards, index))[0][0]
    _tidied(cards)
    tell("draw", card, -1, None)
    return card


def lazy_item(cards: Any, index: Any) -> Any:
    _look()
    if (card := cards[_alone(cards, index)][0][0]) is DONE:
        needs_the_past()
    return card


def lazy_slice_of(cards: Any, start: Any, stop: Any, step: Any) -> Any:
    _look()
    places = range(lazy_length(cards))[start:stop:step]
    if step is not None and step != 1:
        return [lazy_item(cards, place) for place in places]
    if not places:
        return []
    first = _cut(cards, places[0])
    last = _cut(cards, places[-1] + 1)
    _check_first(cards[first])
    return _tidied([HIDDEN] + cards[first:last])


def lazy_list_of(cards: Any) -> Any:
    _look()
    return list_of(cards)


lazy_shallow_copy = lazy_list_of


def lazy_add(left: Any, right: Any) -> Any:
    _look()
    if not (is_a(left, "list") and is_a(right, "list")):
        return unordered(left) + unordered(right)
    return [HIDDEN] + _stretches(left) + _stretches(right)


def lazy_add_in_place(left: Any, right: Any) -> Any:
    if not is_a(left, "list"):
        return lazy_add(left, right)
    if is_shuffled(right):
        _look()
    return overwrite(left, [HIDDEN] + _stretches(left) + _stretches(right))


def lazy_sequence_of(cards: Any) -> Any:
    _look()
    return cards


lazy_snapshot_of = lazy_list_of


def lazy_forget_before(cards: Any, count: int) -> None:
    count = min(count, lazy_length(cards))
    overwrite(cards, [HIDDEN, [[DONE] * count]] + cards[_cut(cards, count) :])


def lazy_item_or_done(cards: Any, place: int) -> Any:
    return lazy_item(cards, place) if 0 <= place < lazy_length(cards) else DONE


def settled(cards: Any) -> Any:
    if is_shuffled(cards):
        _look()
        for count in range(1, lazy_length(cards)):
            _cut(cards, count)
        overwrite(cards, _contents(cards))
    return cards


def settled_within(value: Any) -> Any:
    while (cards := shuffled_within(value)) is not None:
        settled(cards)
    return value


def unordered(cards: Any) -> Any:
    if not is_shuffled(cards):
        return cards
    _look()
    return _contents(cards)
