"""Lists all answers, with exact arithmetic on arrays of numerators and denominators.

Short expressions are built by length. The two longest left sides would be hundreds of millions in maxi,
but they have few results. So for each result and each short operand, the other operand is looked up.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludometry.guess.games.nerdle.equations import MAXI_SYMBOLS, POWERS, symbols_of
from ludometry.guess.games.nerdle.joining import equal_pairs
from ludometry.guess.listed.words import Floats, Indices, Words

Integers: TypeAlias = NDArray[np.int64]
Ratio: TypeAlias = tuple[Integers, Integers]

_SYMBOL_BITS = 5
_SHORTEST_LEFT_SIDE = 3
_INVERSE = {"+": "-", "-": "+", "*": "/", "/": "*"}


@dataclass(frozen=True)
class _Texts:
    """Expressions of one length. A text is a number with five bits for each symbol, the first highest."""

    length: int
    texts: Integers
    numerators: Integers
    denominators: Integers

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, which: Indices | NDArray[np.bool_]) -> "_Texts":
        return _Texts(self.length, self.texts[which], self.numerators[which], self.denominators[which])

    @property
    def ratio(self) -> Ratio:
        return self.numerators, self.denominators

    @cached_property
    def quotients(self) -> Floats:
        return _quotients(self.ratio)


def _joined(left: Integers, symbol: str, right: Integers | int = 0, right_length: int = 0) -> Integers:
    return (left << _SYMBOL_BITS | MAXI_SYMBOLS.index(symbol)) << _SYMBOL_BITS * right_length | right


def _numbers(length: int, least: int = 1) -> _Texts:
    texts = digits = np.arange(10, dtype=np.int64)
    for _ in range(length - 1):
        texts = (texts[:, None] << _SYMBOL_BITS | digits).ravel()
    values = np.arange(10 ** (length - 1) if length > 1 else least, 10**length, dtype=np.int64)
    return _Texts(length, texts[values[0] :], values, np.ones_like(values))


def _apply(left: Ratio, operator: str, right: Ratio) -> Ratio:
    (a, b), (c, d) = left, right
    if operator in "+-":
        return (a * d + c * b if operator == "+" else a * d - c * b), b * d
    return (a * c, b * d) if operator == "*" else (a * d, b * c)


def _paired(left: _Texts, operator: str, right: _Texts) -> _Texts:
    """Each left operand with the right one at its place."""
    texts = _joined(left.texts, operator, right.texts, right.length)
    return _Texts(left.length + 1 + right.length, texts, *_apply(left.ratio, operator, right.ratio))


def _all_pairs(left: _Texts, right: _Texts) -> tuple[_Texts, _Texts]:
    on_left, on_right = np.indices((len(left), len(right))).reshape(2, -1)
    return left[on_left], right[on_right]


def _merged(parts: list[_Texts]) -> list[_Texts]:
    """One part for all, or none."""
    columns = zip(*((part.texts, *part.ratio) for part in parts), strict=True)
    return [_Texts(parts[0].length, *map(np.concatenate, columns))] if parts else []


def _bracketed(inner: _Texts) -> _Texts:
    opened = MAXI_SYMBOLS.index("(") << _SYMBOL_BITS * inner.length | inner.texts
    return _Texts(inner.length + 2, _joined(opened, ")"), *inner.ratio)


def _raised(base: _Texts, power: str) -> _Texts:
    # Nothing short enough can bring a larger power back to a result, and it might overflow.
    base = base[np.maximum(abs(base.numerators), abs(base.denominators)) < 10 ** (15 / POWERS[power])]
    numerators, denominators = (part ** POWERS[power] for part in base.ratio)
    return _Texts(base.length + 1, _joined(base.texts, power), numerators, denominators)


def _quotients(ratio: Ratio) -> Floats:
    """Equal fractions have equal quotients, since division is correctly rounded."""
    return ratio[0] / ratio[1]


def _reaching(results: _Texts, left: _Texts, operator: str, right: _Texts) -> _Texts:
    """The pairs whose quotients show that they give one of the results."""
    if right.length <= left.length:
        results, right = _all_pairs(results, right)
        needed = _apply(results.ratio, _INVERSE[operator], right.ratio)
        on_right, on_left = equal_pairs(_quotients(needed), left.quotients)
    else:
        # No quotient of a short operand is 0.
        results, left = _all_pairs(results[results.numerators != 0] if operator == "/" else results, left)
        if operator in "+*":
            needed = _apply(results.ratio, _INVERSE[operator], left.ratio)
        else:
            needed = _apply(left.ratio, operator, results.ratio)
        on_left, on_right = equal_pairs(_quotients(needed), right.quotients)
    return _paired(left[on_left], operator, right[on_right])


class _Grammar:
    """Numbers, other factors, products and sums, each listed by length up to `longest`."""

    def __init__(self, longest: int, has_brackets: bool) -> None:
        self.has_brackets = has_brackets
        self.factors: dict[int, list[_Texts]] = {}
        self.terms: dict[int, list[_Texts]] = {}
        self.expressions: dict[int, list[_Texts]] = {}
        for length in range(1, longest + 1):
            self.factors[length] = [_numbers(length), *_merged(list(self.wrapped(length)))]
            self.terms[length] = self.factors[length] + self._combined(length, "*/")
            self.expressions[length] = self.terms[length] + self._combined(length, "+-")

    def wrapped(self, length: int) -> Iterator[_Texts]:
        """Factors with brackets or a power."""
        if self.has_brackets:
            yield from map(_bracketed, self.expressions.get(length - 2, []))
            bases = [
                *self.factors.get(length - 1, [])[:1],
                *map(_bracketed, self.expressions.get(length - 3, [])),
            ]
            yield from (_raised(base, power) for base in bases for power in POWERS)

    def operands(self, length: int, operators: str) -> Iterator[tuple[_Texts, str, _Texts]]:
        """The ways to split an expression at its last operator."""
        for operator in operators:
            lefts, rights = (self.terms, self.factors) if operator in "*/" else (self.expressions, self.terms)
            for split in range(1, length - 1):
                for left in lefts[split]:
                    yield from ((left, operator, right) for right in rights[length - 1 - split])

    def _combined(self, length: int, operators: str) -> list[_Texts]:
        parts = []
        for left, operator, right in self.operands(length, operators):
            left, right = _all_pairs(left, right)
            parts.append(_paired(left, operator, right))
        return _merged(parts)


def _equations(lefts: _Texts, results: _Texts) -> Integers:
    """The left sides that give one of the results exactly, each with it."""
    lefts = lefts[(lefts.quotients >= results.numerators[0]) & (lefts.quotients <= results.numerators[-1])]
    values, remainders = np.divmod(*lefts.ratio)
    whole = remainders == 0
    written = results.texts[values[whole] - results.numerators[0]]
    return _joined(lefts.texts[whole], "=", written, results.length)


def all_answers(length: int) -> Words:
    """In the order of their symbols."""
    symbols = symbols_of(length)
    grammar = _Grammar(length - 4, has_brackets="(" in symbols)
    found = []
    for left_length in range(_SHORTEST_LEFT_SIDE, length - 1):
        results = _numbers(length - 1 - left_length, least=0)
        if left_length in grammar.expressions:
            lefts = grammar.expressions[left_length][1:]  # A bare number is no left side.
        else:
            lefts = [_reaching(results, *operands) for operands in grammar.operands(left_length, "+-*/")]
            lefts += grammar.wrapped(left_length)
        found += [_equations(part, results) for part in lefts]
    texts = np.sort(np.concatenate(found))
    codes = np.empty((len(texts), length), np.uint8)
    for slot in range(length):
        codes[:, slot] = (texts >> _SYMBOL_BITS * (length - 1 - slot)).astype(np.uint8) % 2**_SYMBOL_BITS
    return Words(symbols, codes)
