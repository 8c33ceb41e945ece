"""What routines need of the processor beyond Python's operators. Only routines can call these."""

from collections.abc import Callable
from typing import Any, TypeVar

from ludometry.rules.routines.memory import Words

Function = TypeVar("Function", bound=Callable[..., Any])

DECLARATIONS = """
declare {i64, i1} @llvm.smul.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.sadd.with.overflow.i64(i64, i64)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
declare i64 @llvm.cttz.i64(i64, i1)
"""


def intrinsic(*lines: str) -> Callable[[Function], Function]:
    """The LLVM of a function: `{0}` is its first argument, `{r}` its result, and `{r}.x` any other name."""

    def decorate(function: Function) -> Function:
        function.llvm = "\n".join(lines)  # type: ignore[attr-defined]
        return function

    return decorate


@intrinsic("{r} = lshr i64 {0}, {1}")
def shift_right(word: int, places: int) -> int:
    """A shift that fills with zeros."""
    raise NotImplementedError


@intrinsic("{r} = icmp ult i64 {0}, {1}")
def is_below(word: int, end: int) -> bool:
    """`0 <= word < end`, in one comparison."""
    raise NotImplementedError


@intrinsic("{r} = call i64 @llvm.cttz.i64(i64 {0}, i1 false)")
def trailing_zeros(word: int) -> int:
    raise NotImplementedError


@intrinsic(
    "{r}.both = call {{i64, i1}} @llvm.smul.with.overflow.i64(i64 {0}, i64 {1})",
    "{r} = extractvalue {{i64, i1}} {r}.both, 1",
)
def product_overflows(left: int, right: int) -> bool:
    raise NotImplementedError


@intrinsic(
    "{r}.both = call {{i64, i1}} @llvm.sadd.with.overflow.i64(i64 {0}, i64 {1})",
    "{r} = extractvalue {{i64, i1}} {r}.both, 1",
)
def sum_overflows(left: int, right: int) -> bool:
    raise NotImplementedError


@intrinsic(
    "{r}.left = zext i64 {0} to i128",
    "{r}.right = zext i64 {1} to i128",
    "{r}.full = mul i128 {r}.left, {r}.right",
    "{r}.high = lshr i128 {r}.full, 64",
    "{r} = trunc i128 {r}.high to i64",
)
def high_product(left: int, right: int) -> int:
    """The upper half of the product of two unsigned words."""
    raise NotImplementedError


@intrinsic(
    "{r}.to = inttoptr i64 {0} to ptr",
    "{r}.from = inttoptr i64 {1} to ptr",
    "call void @llvm.memmove.p0.p0.i64(ptr {r}.to, ptr {r}.from, i64 {2}, i1 false)",
)
def copy_bytes(to: int, source: int, count: int) -> None:
    """Between two addresses, whose ranges may overlap."""
    raise NotImplementedError


@intrinsic(
    "{r}.to = inttoptr i64 {0} to ptr", "call void @llvm.memset.p0.i64(ptr {r}.to, i8 0, i64 {1}, i1 false)"
)
def clear_bytes(to: int, count: int) -> None:
    raise NotImplementedError


@intrinsic("{r}.at = inttoptr i64 {0} to ptr", "call void @llvm.prefetch.p0(ptr {r}.at, i32 0, i32 3, i32 1)")
def prefetch(at: int) -> None:
    raise NotImplementedError


@intrinsic("{r} = load atomic i64, ptr {0} acquire, align 8")
def read_afresh(place: Words) -> int:
    """A word that another thread may have changed. What that thread wrote before it is then seen too."""
    raise NotImplementedError


@intrinsic("store atomic i64 {1}, ptr {0} release, align 8")
def publish(place: Words, word: int) -> None:
    """Write a word for other threads to `read_afresh`."""
    raise NotImplementedError


@intrinsic("{r} = atomicrmw add ptr {0}, i64 {1} seq_cst")
def add_atomically(place: Words, amount: int) -> int:
    """Gives the word as it was before."""
    raise NotImplementedError


@intrinsic(
    "{r}.both = cmpxchg ptr {0}, i64 {1}, i64 {2} seq_cst seq_cst",
    "{r} = extractvalue {{i64, i1}} {r}.both, 1",
)
def swap_if(place: Words, expected: int, new: int) -> bool:
    """Compare and swap."""
    raise NotImplementedError


@intrinsic("{r} = bitcast double {0} to i64")
def bits_of(number: float) -> int:
    raise NotImplementedError


@intrinsic("{r} = bitcast i64 {0} to double")
def float_of_bits(bits: int) -> float:
    raise NotImplementedError


@intrinsic("{r}.code = inttoptr i64 {0} to ptr", "{r} = call i64 {r}.code(i64 {1}, i64 {2}, i64 {3})")
def call_address(code: int, first: int, second: int, third: int) -> int:
    """Call a function of three words."""
    raise NotImplementedError


def place_of(field: int) -> Words:
    """Where a field of a struct lies."""
    raise NotImplementedError


def expect(item: float) -> None:
    """Have the processor fetch an item of a pointer, which will be needed soon. Python can call this too."""


def scratch(count: int) -> Words:
    """So many words on the stack, until the routine returns. The count is a constant."""
    raise NotImplementedError
