"""The `kernel` decorator: numba's `njit` with a disk cache that can be trusted.

numba's own cache misses a change in a kernel that is called from another file, fails on a damaged or
read-only folder, and lets two first runs mix up their entries through its shared index.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, overload

import numba
from numba.core import caching, serialize, typeinfer

from ludometry.core.errors import InputError
from ludometry.core.files import replacing
from ludometry.core.progress import COMPILING, note_once

Function = TypeVar("Function", bound=Callable[..., Any])

_DIGEST_BYTES = hashlib.sha256().digest_size


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(*, signature: Any = None, **options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, signature: Any = None, **options: Any) -> Any:
    """Compile a function on first use, or at once if it has a `signature`, as a recursive one must.

    Kernels release the GIL and divide as numpy does. Other `options` go to `njit`.
    """

    def decorate(function: Any) -> Any:
        dispatcher = numba.njit(**{"nogil": True, "error_model": "numpy", **options})(function)
        if numba.config.DISABLE_JIT:
            return dispatcher
        try:
            dispatcher._cache = _CheckedCache(function)
        except RuntimeError:  # numba found no folder that it may write to.
            dispatcher._cache = _NoCache()
        if signature is not None:
            with typeinfer.register_dispatcher(dispatcher):
                dispatcher.compile(signature)
            dispatcher.disable_compile()
        return dispatcher

    return decorate(function) if function else decorate


def _imported_modules(module: ModuleType) -> set[str]:
    names = (
        value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        for value in list(vars(module).values())
    )
    package = module.__name__.partition(".")[0] + "."
    return {name for name in names if isinstance(name, str) and name.startswith(package)}


@cache
def _fingerprint(module_name: str) -> bytes:
    """A hash of all that a module's kernels are built from: its source, and that of what it imports."""
    reached, waiting = {module_name}, [module_name]
    while waiting:
        found = _imported_modules(sys.modules[waiting.pop()]) - reached
        found = {name for name in found if not name.startswith("ludometry.core.")}
        reached |= found
        waiting += found
    digest = hashlib.sha256(numba.__version__.encode())
    for name in sorted(reached):
        digest.update(Path(str(sys.modules[name].__file__)).read_bytes())
    numbers = vars(sys.modules[module_name]).items()  # An imported constant does not know its module.
    digest.update(repr([item for item in numbers if isinstance(item[1], int | float)]).encode())
    return digest.digest()


class _Entries:
    """One file for each compiled signature, led by a checksum of its content and of the source."""

    def __init__(self, folder: str, stem: str, module_name: str) -> None:
        self.folder, self.stem, self.module_name = Path(folder), stem, module_name

    def _path(self, key: object) -> Path:
        name = hashlib.sha256(repr((key, numba.config.BOUNDSCHECK)).encode()).hexdigest()[:16]
        return self.folder / f"{self.stem}.{name}.nbc"

    def _checksum(self, payload: bytes) -> bytes:
        return hashlib.sha256(_fingerprint(self.module_name) + payload).digest()

    def load(self, key: object) -> object | None:
        with suppress(OSError):
            content = self._path(key).read_bytes()
            checksum, payload = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
            if checksum == self._checksum(payload):
                compiled: object = pickle.loads(payload)
                return compiled
        note_once(f"{COMPILING} for this machine; later runs start at once")
        return None

    def save(self, key: object, compiled: object) -> None:
        payload = serialize.dumps(compiled)
        with suppress(InputError), replacing(self._path(key)) as draft:  # A full disk costs only time.
            draft.write_bytes(self._checksum(payload) + payload)


class _CheckedCache(caching.FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stem = f"{function.__module__}.{function.__name__}.{sys.implementation.cache_tag}"
        self._cache_file = _Entries(self.cache_path, stem, function.__module__)


class _NoCache(caching.NullCache):  # type: ignore[misc]
    def load_overload(self, signature: object, context: object) -> None:
        note_once(f"{COMPILING}; to do so only once, set NUMBA_CACHE_DIR to a folder you can write to")
