"""Lean kernels: loops over numpy arrays, which go to LLVM without numba.

numba takes seconds over a search of fifty functions, most of them on what such loops never use.

- Besides the numbers of `core/llvm/` there are arrays, their records, and tuples, named or not. An item of an
  array is read as a number, and cut to size when it is stored.
- A function keeps the kind of its first `return`.
- `for` also goes over an array, or `enumerate` or `reversed` of one. Slices have no step.
- Only a literal index, such as `-1`, counts from the end.
- Nothing is allocated, so the caller hands in all arrays, scratch space too.
"""

from ludometry.core.lean.arguments import pinned
from ludometry.core.lean.kernels import lean_kernel

__all__ = ["lean_kernel", "pinned"]
