"""Translates a lean kernel, with all that it calls, to a module in LLVM's text form."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ludometry.core.lean import memory
from ludometry.core.lean.language import KernelBody, returned_type
from ludometry.core.llvm.code import Code
from ludometry.core.llvm.kinds import BOOL, Kind, Tuple, Value


class Translation(NamedTuple):
    """A module with the function `enter`, and the kind of the kernel's result.

    `enter` takes the words of the arguments and room for those of the result. It tells if it left its bounds.
    """

    text: str
    returns: Kind


def translate(kernel: Callable[..., Any], arguments: Tuple, checks_bounds: bool) -> Translation:
    module, code = _Module(checks_bounds), Code(checks_bounds=checks_bounds)
    code.do("%failed = alloca i1")
    code.do("store i1 false, ptr %failed")
    result = module.call(code, kernel, memory.read_words(code, "%arguments", 0, arguments))
    memory.write_words(code, "%result", result)
    code.do("ret i32 0")
    code.begin(memory.FAULT)
    code.do("ret i32 1")
    entry = f"define i32 @enter(ptr %arguments, ptr %result) nounwind {{\n{code}\n}}"
    return Translation("\n".join([entry, *module.definitions, *sorted(module.declarations)]), result.kind)


class _Module:
    """The functions that a kernel reaches, each once for every kind of arguments that it is given.

    Where bounds are checked, all of them share the flag `%failed`, and return at once when it is set.
    """

    def __init__(self, checks_bounds: bool) -> None:
        self.definitions: list[str] = []
        self.declarations: set[str] = set()
        self._checks_bounds = checks_bounds
        self._begun: dict[tuple[Callable[..., Any], Kind], tuple[str, KernelBody]] = {}

    def _listed(self, arguments: Value) -> str:
        return ", ".join(filter(None, ["ptr %failed" if self._checks_bounds else "", str(arguments)]))

    def call(self, code: Code, function: Callable[..., Any], arguments: Value) -> Value:
        if (function, arguments.kind) not in self._begun:
            self._define(function, arguments.kind)
        name, body = self._begun[function, arguments.kind]
        if body.returns is None:
            raise TypeError(f"{function.__name__} needs a `return` before it calls itself")
        whole_type = returned_type(body.returns)
        whole = code.operand(f"call {whole_type} {name}({self._listed(arguments)})")
        if self._checks_bounds:
            code.go_on_if(
                code.value(BOOL, f"xor i1 {code.operand('load i1, ptr %failed')}, true"), memory.FAULT
            )
        places = range(len(body.returns.types))
        parts = tuple(code.operand(f"extractvalue {whole_type} {whole}, {at}") for at in places)
        return Value(body.returns, parts)

    def _define(self, function: Callable[..., Any], kind: Kind) -> None:
        code = Code(checks_bounds=self._checks_bounds)
        name, body = f'@"{function.__name__}.{len(self._begun)}"', KernelBody(code, function, self.call)
        self._begun[function, kind] = name, body
        parameters = Value(kind, tuple(f"%p{at}" for at in range(len(kind.types))))
        body.translate(parameters)
        assert body.returns is not None
        whole_type = returned_type(body.returns)
        code.do(f"ret {whole_type} zeroinitializer")
        if self._checks_bounds:
            code.begin(memory.FAULT)
            code.do("store i1 true, ptr %failed")
            code.do(f"ret {whole_type} zeroinitializer")
        # With internal linkage LLVM inlines all that has one caller, and takes twice as long over it.
        head = f"define linkonce_odr {whole_type} {name}({self._listed(parameters)}) nounwind"
        self.definitions.append(f"{head} {{\n{code}\n}}")
        self.declarations |= code.declarations
