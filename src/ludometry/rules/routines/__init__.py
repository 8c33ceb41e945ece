"""Routines: small functions on machine words, written in Python and compiled by LLVM without numba.

numba takes longer to import than most games take to solve. Besides the numbers of `core/llvm/`, a routine has
pointers and structs, and calls routines and intrinsics. Its annotations are its one signature.
Nothing is checked, and nothing is allocated: the caller hands in the memory.
"""

from ludometry.core.llvm.machine import is_available, is_loaded
from ludometry.rules.routines.linking import compile_routines, routine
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
