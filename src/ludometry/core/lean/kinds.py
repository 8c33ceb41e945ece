"""The kinds of value that lean kernels have besides numbers and tuples."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ludometry.core.llvm.kinds import Kind, Tuple

WORD_BYTES = 8
"""The room of each part, where values lie in memory."""


@dataclass(frozen=True)
class Array(Kind):
    """A contiguous array, as its address and its shape. With no axes it is the place of one item."""

    dtype: np.dtype[Any]
    axes: int

    @property
    def types(self) -> tuple[str, ...]:
        return ("ptr", *["i64"] * self.axes)


@dataclass(frozen=True)
class Pinned(Kind):
    """A named tuple that stays in memory, as the address of its parts."""

    fields: Tuple

    @property
    def types(self) -> tuple[str, ...]:
        return ("ptr",)
