"""Lean kernels: loops over numpy arrays, which go to LLVM without numba.

numba takes seconds over a search of fifty functions, most of them on what such loops never use.

- Values are `int` (64 bits, wrapping), `float`, `bool`, arrays, their records, and tuples, named or not.
  An item of an array is read as one of these, and cut to size when it is stored.
- A variable keeps the kind of its first value, and a function that of its first `return`.
- `for` goes over `range`, an array, or `enumerate` or `reversed` of one. Slices have no step.
- Only a literal index, such as `-1`, counts from the end. No divisor may be 0.
- Nothing is allocated, so the caller hands in all arrays, scratch space too.
"""

from ludometry.core.lean.arguments import pinned
from ludometry.core.lean.kernels import lean_kernel

__all__ = ["lean_kernel", "pinned"]
