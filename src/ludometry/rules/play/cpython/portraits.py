"""Text that is the same for equal values of two runs of the rules, though each makes its own classes."""

from collections import deque
from collections.abc import Set as AbstractSet
from enum import Enum
from numbers import Number
from typing import Any

import numpy as np

from ludometry.rules.play.cpython.classes import is_own
from ludometry.rules.values.bags import Bag
from ludometry.rules.values.cards import Card

_DEPTH = 6
_MOST_PARTS = 20_000


def portrait(value: Any, *, in_order: bool = True) -> str:
    """It runs no code of the rules, and leaves out what lies very deep or far."""
    left = _MOST_PARTS

    def of(value: Any, depth: int) -> str:
        nonlocal left
        left -= 1
        if type(value) in (int, str, bool):
            return repr(value)
        if depth > _DEPTH or left < 0 or callable(value):
            return ""
        if isinstance(value, Enum):
            return value.name
        if isinstance(value, list | deque | np.ndarray | AbstractSet | Bag | tuple):
            items = tuple.__iter__(value) if isinstance(value, tuple) else value
            parts = [of(each, depth + 1) for each in items if left > 0]
            listed = ",".join(parts if in_order or isinstance(value, tuple) else sorted(parts))
            return f"[{listed}]" if left > 0 else f"[{listed} of {_length(value)}]"
        if isinstance(value, dict) or is_own(type(value)):
            entries = value if isinstance(value, dict) else vars(value)
            return type(value).__name__ + of(list(entries.items()), depth - 1)
        return repr(value) if isinstance(value, Number | np.generic | Card | range) else ""

    return of(value, 0)


def _length(items: Any) -> int:
    """A class of the rules may have a `__len__`, which must not run."""
    return 0 if is_own(type(items)) else len(items)
