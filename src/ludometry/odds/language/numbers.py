"""Numbers as they are typed in decks and questions."""

from fractions import Fraction

from ludometry.core.distribution import Number
from ludometry.odds import limits


def read_number(text: str) -> Number:
    """The exact value of `12`, `-3` or `1.5`."""
    limits.DIGITS.check(sum(map(str.isdigit, text)))
    return int(text) if text.isdecimal() else whole_if_possible(Fraction(text))


def whole_if_possible(number: Number) -> Number:
    return number.numerator if number.denominator == 1 else number
