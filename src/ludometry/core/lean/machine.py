"""From LLVM's text to machine code for this processor, and from that to a function."""

import ctypes
from collections.abc import Callable
from typing import Any

import llvmlite
from llvmlite import binding as llvm

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()

_PROCESSOR = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_char_p, ctypes.c_char_p)

MACHINE = (llvmlite.__version__, llvm.get_process_triple(), *_PROCESSOR)
"""All that machine code depends on, besides its text."""

_engines: list[Any] = []  # Code lives only as long as its engine.


def _target() -> Any:
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(*_PROCESSOR, opt=3, jit=True)


def machine_code(text: str) -> bytes:
    target, module = _target(), llvm.parse_assembly(text)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    builder = llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    code: bytes = target.emit_object(module)
    return code


def entry_of(code: bytes) -> Callable[[Any, Any], int]:
    """The function `enter` of some machine code. It runs without the GIL."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return _ENTRY(engine.get_function_address("enter"))
