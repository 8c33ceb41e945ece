"""The `lean_kernel` decorator. It loads LLVM only when a kernel is first called."""

import ctypes
import os
import pickle
import threading
from collections.abc import Callable
from functools import update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

from ludometry.core.kernel_cache import Entries, folder_for
from ludometry.core.lean.arguments import Flattened, layout_of, result_from, tuple_kind
from ludometry.core.llvm import machine
from ludometry.core.llvm.kinds import Kind, Tuple
from ludometry.core.progress import compiling

Function = TypeVar("Function", bound=Callable[..., Any])

_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_char_p, ctypes.c_char_p)
_building = threading.Lock()


def lean_kernel(function: Function) -> Function:
    """Compile a function on first use, for the kinds of each call. It runs without the GIL.

    Python passes its arguments by position, and gets numbers back, or plain tuples of them.
    """
    return cast(Function, _LeanKernel(function))


class _LeanKernel:
    """A function with its machine code, for each kind of arguments that Python has given it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self._function = function
        self._by_kind: dict[Tuple, _Compiled] = {}
        self._by_key: dict[tuple[Any, ...], _Compiled] = {}

    def __call__(self, *arguments: Any) -> Any:
        flat = Flattened(arguments)
        if (compiled := self._by_key.get(key := tuple(flat.key))) is None:
            compiled = self._by_key[key] = self._compiled_for(tuple_kind(arguments))
        result = compiled.run(flat.parts)
        flat.copy_back()
        return result

    def _compiled_for(self, arguments: Tuple) -> "_Compiled":
        with _building:
            if arguments not in self._by_kind:
                self._by_kind[arguments] = _Compiled(self._function, arguments)
            return self._by_kind[arguments]

    def __reduce__(self) -> str:
        return self._function.__qualname__


class _Compiled:
    """A kernel for one kind of arguments, ready to run."""

    def __init__(self, function: Callable[..., Any], arguments: Tuple) -> None:
        code, self._returns = _cached_code(function, arguments)
        self._name, self._engine = function.__name__, machine.loaded(code)
        self._enter = _Entry(self._engine.get_function_address("enter"))
        self._arguments, self._result = layout_of(arguments), layout_of(self._returns)
        self._room_for_result = ctypes.c_char * self._result.size

    def run(self, parts: list[Any]) -> Any:
        result = self._room_for_result()
        if self._enter(self._arguments.pack(*parts), result):
            raise IndexError(f"an index is out of bounds in {self._name}, or in a kernel that it calls")
        return result_from(iter(self._result.unpack(result)), self._returns)


def _cached_code(function: Callable[..., Any], arguments: Tuple) -> tuple[bytes, Kind]:
    """The machine code, and the kind of its result."""
    checks_bounds = os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")  # One switch for all kernels.
    key, folder = (arguments, checks_bounds, machine.description()), folder_for(function)
    compiler = [*machine.sources(), *sorted(Path(__file__).parent.glob("*.py"))]
    entries = Entries(folder, function, compiler) if folder else None
    if entries and (stored := entries.load(key)):
        return cast(tuple[bytes, Kind], pickle.loads(stored))
    with compiling():
        from ludometry.core.lean.translation import translate

        text, returns = translate(function, arguments, checks_bounds)
        compiled = machine.object_code(text, machine.Effort.UTMOST), returns
    if entries:
        entries.save(key, pickle.dumps(compiled))
    return compiled
