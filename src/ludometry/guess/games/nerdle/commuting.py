"""Commutative answers: a guess wins if it only reorders the answer's signed terms, or a term's factors."""

import numpy as np
from numpy.typing import NDArray

from ludometry.core.lean import lean_kernel
from ludometry.guess.games.nerdle.equations import MAXI_SYMBOLS
from ludometry.guess.games.nerdle.joining import equal_pairs
from ludometry.guess.listed.words import Codes, Patterns

_PLUS, _MINUS, _TIMES, _OVER, _EQUALS, _OPEN, _CLOSE = map(MAXI_SYMBOLS.index, "+-*/=()")


@lean_kernel
def _scrambled(number: int) -> int:
    """A hash in which sums do not collide by design. Products wrap around."""
    number = (number ^ number >> 31) * 0x2545F4914F6CDD1D + 1
    return (number ^ number >> 29) * 0x5851F42D4C957F2D


def form_keys(equations: Codes) -> NDArray[np.int64]:
    """A 64-bit hash of each `commuted_form`. It adds up the hashes of parts, so their order is lost."""
    keys = np.empty(len(equations), np.int64)
    _fill_keys(keys, equations, np.empty((equations.shape[1], 5), np.int64))
    return keys


@lean_kernel
def _fill_keys(keys: NDArray[np.int64], equations: Codes, outer: NDArray[np.int64]) -> None:
    """`outer` is scratch space for what each open bracket has interrupted."""
    for row in range(len(equations)):
        left_side = depth = terms = factors = 0
        sign, operator, factor = _PLUS, _TIMES, 0
        wants_operand = True
        for slot in range(equations.shape[1] + 1):
            symbol = equations[row, slot] if slot < equations.shape[1] else _EQUALS
            if symbol == _OPEN:
                outer[depth, 0], outer[depth, 1], outer[depth, 2] = terms, factors, factor
                outer[depth, 3], outer[depth, 4] = sign, operator
                depth, terms, factors, factor, sign, operator = depth + 1, 0, 0, 0, _PLUS, _TIMES
            elif symbol < _PLUS or symbol > _CLOSE or wants_operand:  # A digit, a power or a unary sign.
                factor = _scrambled(factor + symbol + 1)
                wants_operand = _PLUS <= symbol <= _MINUS
            else:
                factors, factor, operator = factors + _scrambled(factor + operator), 0, symbol
                if symbol != _TIMES and symbol != _OVER:
                    terms, factors, sign, operator = terms + _scrambled(factors + sign), 0, symbol, _TIMES
                wants_operand = symbol != _CLOSE
                if symbol == _EQUALS:
                    left_side, terms, sign = _scrambled(left_side + terms), 0, _PLUS
                elif symbol == _CLOSE and depth:
                    depth -= 1
                    factor = _scrambled(outer[depth, 2] + _scrambled(terms))
                    terms, factors = outer[depth, 0], outer[depth, 1]
                    sign, operator = outer[depth, 3], outer[depth, 4]
        keys[row] = left_side


def mark_wins(table: Patterns, answers: Codes, guesses: Codes, win: int) -> None:
    """Give the winning pattern to each guess that reorders an answer."""
    table[equal_pairs(form_keys(answers), form_keys(guesses))] = win
