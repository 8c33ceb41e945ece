"""The `routine` decorator, and the way from LLVM's text to code that can be called.

The routines of a module are compiled together when Python first calls one of them, and cached on disk.
"""

import ctypes
import inspect
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import IntEnum
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, overload

from ludometry.core.progress import compiling
from ludometry.rules.routines.memory import Address, Interpreted, Struct

Function = TypeVar("Function", bound=Callable[..., Any])

_C_TYPES: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool, None: None}
_DIGEST_SIZE = 32
_lock = threading.RLock()


class Effort(IntEnum):
    """How much LLVM does for some code. A game's own cannot wait for all of its passes."""

    NONE = 0
    TIDYING = 1
    """Cheap passes, and still the quickest way to machine code."""
    SOME = 2
    FULL = 3


_LEVELS_OF_CODE = {Effort.NONE: 0, Effort.TIDYING: 0, Effort.SOME: 1, Effort.FULL: 2}


@cache
def is_available() -> bool:
    """Whether this Python can make native code. The one in a browser cannot."""
    return find_spec("llvmlite") is not None


def is_loaded() -> bool:
    """Whether LLVM is in memory, so that native code starts at once."""
    return bool(_llvm.cache_info().currsize)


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


@cache
def _llvm() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


def _target(effort: Effort) -> Any:
    llvm = _llvm()
    features = llvm.get_host_cpu_features().flatten()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(llvm.get_host_cpu_name(), features, opt=_LEVELS_OF_CODE[effort], jit=True)


def _few_passes(effort: Effort) -> Any:
    passes = _llvm().create_new_module_pass_manager()
    if effort >= Effort.TIDYING:
        passes.add_sroa_pass()
        passes.add_always_inliner_pass()
        passes.add_sccp_pass()
        if effort >= Effort.SOME:
            passes.add_jump_threading_pass()
            passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
    return passes


def object_code(text: str, effort: Effort) -> bytes:
    """The machine code of a module."""
    with _lock:
        llvm, target = _llvm(), _target(effort)
        module = llvm.parse_assembly(text)
        module.triple, module.data_layout = target.triple, str(target.target_data)
        module.verify()
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.slp_vectorization = True
        builder = llvm.create_pass_builder(target, tuning)
        passes = builder.getModulePassManager() if effort == Effort.FULL else _few_passes(effort)
        passes.run(module, builder)
        code: bytes = target.emit_object(module)
        return code


def loaded(code: bytes) -> Any:
    """An engine with `get_function_address`. The code lives as long as it does."""
    with _lock:
        llvm = _llvm()
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target(Effort.NONE))
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        return engine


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
            return loaded(code)

    from ludometry.rules.routines.translation import module_text

    with compiling():
        code = object_code(module_text(_routines_of(module)), Effort.FULL)
    with suppress(OSError):  # With nowhere to write, every run compiles. A torn file fails its checksum.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(hashlib.sha256(code).digest() + code)
    return loaded(code)


def _fingerprint(module: ModuleType) -> str:
    """A digest of all that the code depends on: sources, constants, structs, LLVM and the processor."""
    import hashlib

    llvm = _llvm()
    machine = llvm.llvm_version_info, llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    digest = hashlib.sha256(repr(machine).encode())
    for file in ("translation.py", "instructions.py", "intrinsics.py", "linking.py"):
        digest.update(Path(__file__).with_name(file).read_bytes())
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
