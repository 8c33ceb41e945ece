"""Arithmetic and logic over statistics that may be only partly known. A truth is 0 or 1.

None is the value of a division by zero. It spreads, except that one false operand settles an `and`, and one
true operand an `or`.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple, TypeAlias

from ludometry.core.distribution import Number


class Reading(NamedTuple):
    """The value of the statistic with this index."""

    statistic: int


class Apply(NamedTuple):
    operator: str
    operands: tuple["Expression", ...]


Expression: TypeAlias = Number | Reading | Apply | None
Bounds: TypeAlias = tuple[Number, Number]

COMPARISONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}
LOGIC = ("and", "or", "not")
# Their operands may be taken in any order, so those that are known can be folded into one.
_FOLDS: dict[str, Callable[[list[Number]], Number]] = {"+": sum, "*": prod, "min": min, "max": max}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **COMPARISONS,
    "//": operator.floordiv,
    "%": operator.mod,
    "abs": abs,
    "not": operator.not_,
}


def is_open(expression: Expression) -> bool:
    """Whether it still depends on a statistic."""
    return isinstance(expression, tuple)


def apply(name: str, *operands: Expression) -> Expression:
    """An operation, worked out as far as its operands are known."""
    if name in ("and", "or"):
        return _connect(name, operands)
    if None in operands:
        return None
    known = [operand for operand in operands if operand is not None and not isinstance(operand, tuple)]
    if name in _FOLDS and known:
        rest, constant = tuple(filter(is_open, operands)), _FOLDS[name](known)
        return Apply(name, (*rest, constant)) if rest else constant
    if len(known) < len(operands):
        return Apply(name, operands)
    if name in ("//", "%") and known[1] == 0:
        return None
    value: Number = _FUNCTIONS[name](*known) + 0
    return value


def _connect(name: str, operands: Sequence[Expression]) -> Expression:
    settling = name == "or"
    unsettled = []
    for operand in operands:
        if operand is None or is_open(operand):
            unsettled.append(operand)
        elif bool(operand) == settling:
            return int(settling)
    if any(map(is_open, unsettled)):
        return Apply(name, tuple(unsettled))
    return None if unsettled else int(not settling)


def substitute(expression: Expression, values: Mapping[int, Expression]) -> Expression:
    """What is left once these statistics are known."""
    if isinstance(expression, Reading):
        return values.get(expression.statistic, expression)
    if isinstance(expression, Apply):
        return apply(expression.operator, *[substitute(operand, values) for operand in expression.operands])
    return expression


def readings(expressions: Iterable[Expression]) -> set[int]:
    """The statistics that these expressions read."""
    found: set[int] = set()
    for expression in expressions:
        if isinstance(expression, Reading):
            found.add(expression.statistic)
        elif isinstance(expression, Apply):
            found |= readings(expression.operands)
    return found


def bounds(expression: Expression, statistics: Sequence[Bounds]) -> Bounds:
    """A range that holds every value, given one for each statistic."""
    if isinstance(expression, Reading):
        return statistics[expression.statistic]
    if not isinstance(expression, Apply):
        return expression or 0, expression or 0
    name = expression.operator
    ranges = [bounds(operand, statistics) for operand in expression.operands]
    low, high = ranges[0]
    if name in ("+", "min", "max"):
        return _FOLDS[name]([low for low, _ in ranges]), _FOLDS[name]([high for _, high in ranges])
    if name == "*":
        for factor in ranges[1:]:
            corners = [left * right for left in (low, high) for right in factor]
            low, high = min(corners), max(corners)
        return low, high
    if name == "abs":
        return 0, max(-low, high)
    if name == "%":
        return min(ranges[1][0], 0), max(ranges[1][1], 0)
    if name == "//":
        return _quotient_bounds(*ranges)
    return 0, 1


def _quotient_bounds(dividend: Bounds, divisor: Bounds) -> Bounds:
    if divisor[0] > 0 or divisor[1] < 0:
        corners = [left // right for left in dividend for right in divisor]
        return min(corners), max(corners)
    # A divisor near zero is taken to be whole; `Problem.is_whole` says whether that holds.
    size = max(-dividend[0], dividend[1]) + 1
    return -size, size
