"""The `routine` decorator.

The routines of a module are compiled together when Python first calls one of them, and cached on disk.
"""

import ctypes
import inspect
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, overload

from ludometry.core.llvm import machine
from ludometry.core.progress import compiling
from ludometry.rules.routines.memory import Address, Interpreted, Struct

Function = TypeVar("Function", bound=Callable[..., Any])

_C_TYPES: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool, None: None}
_DIGEST_SIZE = 32
_lock = threading.RLock()


@overload
def routine(function: Function, /) -> Function: ...
@overload
def routine(*, inline: bool | None = None, may_reorder: bool = False) -> Callable[[Function], Function]: ...
def routine(function: Any = None, /, *, inline: bool | None = None, may_reorder: bool = False) -> Any:
    """Compile a function to native code. It runs without the GIL.

    `inline` overrules LLVM's own choice. With `may_reorder`, sums of floats can be vectorised.
    """
    hint = {True: "alwaysinline", False: "noinline", None: ""}[inline]
    return Routine(function, hint, may_reorder) if function else lambda it: Routine(it, hint, may_reorder)


class Routine:
    """A function that is compiled when it is first needed."""

    def __init__(self, function: Callable[..., Any], hint: str, may_reorder: bool) -> None:
        self.function, self.hint, self.may_reorder = function, hint, may_reorder

    def address_in(self, module: str) -> int:
        """Where it lies among the routines of a module that defines it, or lists it in `EXPORTED`."""
        with _lock:
            name = f"{self.function.__module__}.{self.function.__name__}"
            found: int = _library(module).get_function_address(name)
        assert found, f"{module} does not export {name}"
        return found

    def within(self, module: str) -> Callable[..., Any]:
        """The routine as Python calls it, from among those of such a module."""
        *kinds, returns = inspect.get_annotations(self.function).values()
        signature = ctypes.CFUNCTYPE(*(_C_TYPES.get(kind, ctypes.c_int64) for kind in (returns, *kinds)))
        code = signature(self.address_in(module))
        return lambda *given: code(*[each._address if isinstance(each, Address) else each for each in given])

    @cached_property
    def _code(self) -> Callable[..., Any]:
        return self.within(self.function.__module__)

    def __call__(self, *arguments: Any) -> Any:
        if arguments and isinstance(arguments[0], Interpreted):
            return self.function(*arguments)
        return self._code(*arguments)


def compile_routines(module: ModuleType) -> None:
    """Compile those of a module now, if it has any and they are not stored."""
    if _routines_of(module):
        with _lock:
            _library(module.__name__)


def _routines_of(module: ModuleType) -> dict[Routine, None]:
    found = [each for each in vars(module).values() if isinstance(each, Routine)]
    own = [each for each in found if each.function.__module__ == module.__name__]
    return dict.fromkeys([*own, *getattr(module, "EXPORTED", ())])


@cache
def _library(name: str) -> Any:
    import hashlib

    from platformdirs import user_cache_path

    module = sys.modules[name]
    path = user_cache_path("ludometry") / f"{name}-{_fingerprint(module)}.o"
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(code := stored[_DIGEST_SIZE:]).digest() == stored[:_DIGEST_SIZE]:
            return machine.loaded(code)

    from ludometry.rules.routines.translation import module_text

    with compiling():
        code = machine.object_code(module_text(_routines_of(module)), machine.Effort.FULL)
    with suppress(OSError):  # With nowhere to write, every run compiles. A torn file fails its checksum.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(hashlib.sha256(code).digest() + code)
    return machine.loaded(code)


def _fingerprint(module: ModuleType) -> str:
    """A digest of all that the code depends on: sources, constants, structs, LLVM and the processor."""
    import hashlib

    digest = hashlib.sha256(machine.description().encode())
    own = (Path(__file__).with_name(name) for name in ("translation.py", "intrinsics.py", "linking.py"))
    for file in (*machine.sources(), *own):
        digest.update(file.read_bytes())
    for each in _sources(module):
        digest.update(Path(inspect.getfile(each)).read_bytes())
        constants = [(name, value) for name, value in vars(each).items() if type(value) in (int, float)]
        digest.update(repr(constants).encode())
    return digest.hexdigest()[:32]


def _sources(module: ModuleType) -> Iterator[ModuleType]:
    found = [module]
    for each in found:
        yield each
        for value in [*vars(each).values(), *getattr(each, "EXPORTED", ())]:
            if isinstance(value, Routine) or (isinstance(value, type) and issubclass(value, Struct)):
                value = sys.modules[getattr(value, "function", value).__module__]
            is_ours = isinstance(value, ModuleType) and value.__name__.startswith("ludometry.")
            if is_ours and value not in found:
                found.append(value)
