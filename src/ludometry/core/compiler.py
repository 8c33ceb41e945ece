"""What builds a kernel: numba's `njit` with a disk cache that can be trusted.

numba's own cache misses a change in a kernel that is called from another file, fails on a damaged or
read-only folder, and lets two first runs mix up their entries through its shared index.
"""

import gc
import pickle
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, event, serialize
from numba.core.runtime import rtsys

from ludometry.core.kernel_cache import Entries, note_no_folder
from ludometry.core.progress import compiling

_DEFAULTS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def dispatcher_of(function: Callable[..., Any], options: Mapping[str, Any]) -> Any:
    """numba's stand-in for a function, which compiles it, or loads it, for the types of each call."""
    dispatcher = numba.njit(**{**_DEFAULTS, **options})(function)
    if not numba.config.DISABLE_JIT:
        try:
            dispatcher._cache = _CheckedCache(function)
        except RuntimeError:  # numba found no folder that it may write to.
            note_no_folder()
    return dispatcher


def fix_signature(dispatcher: Any, signature: Any) -> None:
    """Compile for these types now, and convert the arguments of every call to them."""
    if not numba.config.DISABLE_JIT:
        dispatcher.compile(signature)
        dispatcher.disable_compile()


class _CacheFile:
    """A kernel's `Entries`, as numba uses them."""

    def __init__(self, folder: str, function: Callable[..., Any]) -> None:
        self._entries = Entries(Path(folder), function, [Path(__file__)])

    def load(self, key: object) -> object | None:
        stored = self._entries.load((key, numba.__version__, numba.config.BOUNDSCHECK))
        return pickle.loads(stored) if stored else None

    def save(self, key: object, compiled: object) -> None:
        self._entries.save((key, numba.__version__, numba.config.BOUNDSCHECK), serialize.dumps(compiled))


class _CheckedCache(caching.FunctionCache):  # type: ignore[misc]
    """numba's cache of one kernel, kept in `Entries`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _CacheFile(self.cache_path, function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first import all that it can compile, which takes longer than most commands do.

        Finished code needs only the symbols of its runtime. The compiler imports the rest if it is called.
        """
        rtsys.initialize(context)
        return self._load_overload(signature, context)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Tells the front while numba compiles. Kernels that call each other are compiled one within another."""

    def __init__(self) -> None:
        self._depth = 0
        self._outermost = ExitStack()

    def on_start(self, _: object) -> None:
        self._depth += 1
        if self._depth == 1:
            self._outermost.enter_context(compiling())
            if gc.isenabled():  # The compiler makes millions of objects, and sweeping them slows it down.
                gc.disable()
                self._outermost.callback(gc.enable)

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._outermost.close()


event.register("numba:compile", _Announcer())
