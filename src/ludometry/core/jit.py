"""The `kernel` decorator. It imports numba only when a kernel is first called, or compiled into another."""

from collections.abc import Callable
from functools import update_wrapper
from typing import Any, TypeVar, overload

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(*, signature: Any = None, **options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, signature: Any = None, **options: Any) -> Any:
    """Compile a function on first use: for the types of each call, or only for `signature` if there is one.

    A signature that is a string, such as "int64(int64[::1])", needs no import of numba.
    Kernels release the GIL and divide as numpy does. `options` go to `njit`.
    """

    def decorate(function: Any) -> Kernel:
        return Kernel(function, signature, options)

    return decorate(function) if function else decorate


class Kernel:
    """A function that numba compiles when it is needed.

    `py_func`, `targetoptions` and `_numba_type_` are what numba asks of a function that a kernel calls.
    """

    def __init__(self, function: Callable[..., Any], signature: Any, options: dict[str, Any]) -> None:
        update_wrapper(self, function)
        self.py_func = function
        self._signature, self._options = signature, options
        self._begun: Any = None
        self._ready: Any = None

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.dispatcher(*arguments, **keywords)

    def __reduce__(self) -> str:
        return self.py_func.__qualname__

    @property
    def dispatcher(self) -> Any:
        """What `njit` makes of the function."""
        return self._build() if self._ready is None else self._ready

    @property
    def targetoptions(self) -> Any:
        return self.dispatcher.targetoptions

    @property
    def _numba_type_(self) -> Any:
        return self.dispatcher._numba_type_

    def _build(self) -> Any:
        from numba.core.compiler_lock import global_compiler_lock

        from ludometry.core.compiler import dispatcher_of, fix_signature

        with global_compiler_lock:
            if self._begun is None:  # A recursive kernel asks for itself while it is being compiled.
                self._begun = dispatcher_of(self.py_func, self._options)
                try:
                    if self._signature is not None:
                        fix_signature(self._begun, self._signature)
                    self._ready = self._begun
                finally:
                    self._begun = self._ready
            return self._begun
