"""From LLVM's text to machine code for this processor. LLVM is loaded only when it is first needed."""

import threading
from enum import IntEnum
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_lock = threading.RLock()


class Effort(IntEnum):
    """How much LLVM does for some code. A game's own cannot wait for all of its passes."""

    NONE = 0
    TIDYING = 1
    """Cheap passes, and still the quickest way to machine code."""
    SOME = 2
    FULL = 3
    UTMOST = 4


@cache
def is_available() -> bool:
    """Whether this Python can make native code. The one in a browser cannot."""
    return find_spec("llvmlite") is not None


def is_loaded() -> bool:
    """Whether LLVM is in memory, so that native code starts at once."""
    return bool(_llvm.cache_info().currsize)


@cache
def _llvm() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


@cache
def _processor() -> tuple[str, str]:
    return _llvm().get_host_cpu_name(), _llvm().get_host_cpu_features().flatten()


def description() -> str:
    """All that machine code depends on, besides its text."""
    return repr((_llvm().llvm_version_info, _llvm().get_process_triple(), *_processor()))


def sources() -> list[Path]:
    """The files of this package, on which all that it has compiled depends."""
    return sorted(Path(__file__).parent.glob("*.py"))


def _level(effort: Effort) -> int:
    """As in a C compiler's `-O2`."""
    return max(effort - Effort.TIDYING, 0)


def _target(effort: Effort) -> Any:
    target = _llvm().Target.from_triple(_llvm().get_process_triple())
    return target.create_target_machine(*_processor(), opt=_level(effort), jit=True)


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
        tuning = llvm.create_pipeline_tuning_options(speed_level=_level(max(effort, Effort.FULL)))
        tuning.slp_vectorization = True
        builder = llvm.create_pass_builder(target, tuning)
        passes = builder.getModulePassManager() if effort >= Effort.FULL else _few_passes(effort)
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
