"""Routines: small functions on machine words, written in Python and compiled by LLVM without numba.

numba takes longer to import than most games take to solve. A routine has `int` (64 bits, wrapping), `float`,
`bool`, pointers and structs; `if`, `while`, `for` over a `range`; and calls of routines and intrinsics.
Nothing is checked, and nothing is allocated: the caller hands in the memory.
"""

from ludometry.rules.routines.linking import compile_routines, is_available, is_loaded, routine
from ludometry.rules.routines.memory import Bytes, Floats, Gap, Int32s, Singles, Struct, Words, address
from ludometry.rules.routines.watching import Control, watched

__all__ = [
    "Bytes",
    "Control",
    "Floats",
    "Gap",
    "Int32s",
    "Singles",
    "Struct",
    "Words",
    "address",
    "compile_routines",
    "is_available",
    "is_loaded",
    "routine",
    "watched",
]
