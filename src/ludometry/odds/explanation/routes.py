"""The known laws, each worked out on its own and without the exact engine.

A wait gives the chance of each number of other cards before the marked one that ends it. A hand gives that
of each number of marked cards.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count, pairwise
from math import comb, perm


def hypergeometric(cards: int, marked: int, size: int) -> list[Fraction]:
    hands = comb(cards, size)
    return [Fraction(comb(marked, k) * comb(cards - marked, size - k), hands) for k in range(size + 1)]


def binomial(chance: Fraction, size: int) -> list[Fraction]:
    return [comb(size, k) * chance**k * (1 - chance) ** (size - k) for k in range(size + 1)]


def hypergeometric_differences(cards: int, marked: int, wanted: int) -> list[Fraction]:
    """The wait is over by card n if the first n hold enough marked cards. It ends at n if that is new."""
    placings = comb(cards, marked)

    def over_by(n: int) -> int:
        """Of the ways to place the marked cards, those with at least `wanted` among the first n."""
        fewest = max(wanted, marked - (cards - n))
        ways, total = comb(n, fewest) * comb(cards - n, marked - fewest), 0
        for k in range(fewest, min(marked, n) + 1):
            total += ways
            ways = ways * (n - k) * (marked - k) // ((k + 1) * (cards - n - marked + k + 1))
        return total

    over = map(over_by, range(wanted - 1, cards - marked + wanted + 1))
    return [Fraction(after - before, placings) for before, after in pairwise(over)]


def negative_hypergeometric(cards: int, marked: int, wanted: int) -> list[Fraction]:
    placings = comb(cards, marked)
    return [
        Fraction(comb(k + wanted - 1, k) * comb(cards - wanted - k, marked - wanted), placings)
        for k in range(cards - marked + 1)
    ]


def from_the_bottom(cards: int, marked: int, wanted: int) -> list[Fraction]:
    """Deal the deck upside down, and stop at the same card: the one with all later marked cards before it."""
    later, others = marked - wanted, cards - marked
    one_order = Fraction(perm(marked, later), perm(cards, later))  # Of the later marked cards, and no other.
    chances = []
    for seen in range(others + 1):
        left = cards - later - seen
        chances.append(comb(later + seen, seen) * one_order * Fraction(wanted, left))
        one_order *= Fraction(others - seen, left)
    return chances[::-1]


def negative_binomial(chance: Fraction, wanted: int) -> Iterator[Fraction]:
    return (comb(k + wanted - 1, k) * chance**wanted * (1 - chance) ** k for k in count())


def binomial_differences(chance: Fraction, wanted: int) -> Iterator[Fraction]:
    """The wait goes on past roll n if the first n hold too few successes. It ends at n if that stops."""
    hit, miss, faces = chance.numerator, chance.denominator - chance.numerator, chance.denominator

    def going_after(n: int) -> Fraction:
        return Fraction(sum(comb(n, k) * hit**k * miss ** (n - k) for k in range(wanted)), faces**n)

    return (before - after for before, after in pairwise(map(going_after, count(wanted - 1))))
