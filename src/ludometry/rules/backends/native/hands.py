"""Goes through the different hands that can be dealt from a Bag. A hand is how many it takes of each kind."""

from ludometry.rules.backends.native.layout import SMALL, WIDEST, Value
from ludometry.rules.routines import Words, routine
from ludometry.rules.routines.intrinsics import product_overflows


@routine
def ways_to_choose(total: int, chosen: int) -> int:
    """A binomial coefficient, or -1 if it is too large."""
    ways = 1
    for taken in range(min(chosen, total - chosen)):
        if product_overflows(ways, total - taken):
            return -1
        ways = ways * (total - taken) // (taken + 1)
    return ways if ways < SMALL else -1


@routine(inline=True)
def fill_hand(pile: Value, taken: Words, first: int, count: int) -> None:
    """Take so many cards of the kinds from `first` on, as high as can be."""
    for kind in range(pile.room - 1, first - 1, -1):
        taken[kind] = min(count, pile.items[2 * kind + 1] >> 1)
        count -= taken[kind]


@routine(inline=True)
def next_hand(pile: Value, taken: Words) -> bool:
    later = 0
    for kind in range(pile.room - 1, -1, -1):
        if later and taken[kind] < pile.items[2 * kind + 1] >> 1:
            taken[kind] += 1
            fill_hand(pile, taken, kind + 1, later - 1)
            return True
        later += taken[kind]
    return False


@routine
def count_hands(pile: Value, count: int, ways: Words) -> int:
    """How many different hands there are, or more than `WIDEST`."""
    count = min(count, pile.size - count)
    for size in range(count + 1):
        ways[size] = size == 0
    for kind in range(pile.room):
        for size in range(count, 0, -1):
            for copies in range(1, min(size, pile.items[2 * kind + 1] >> 1) + 1):
                ways[size] = min(ways[size] + ways[size - copies], WIDEST + 1)
    return ways[count]


@routine(inline=True)
def weight_of_hand(pile: Value, taken: Words) -> int:
    weight = 1
    for kind in range(pile.room):
        if taken[kind]:
            weight *= ways_to_choose(pile.items[2 * kind + 1] >> 1, taken[kind])
    return weight
