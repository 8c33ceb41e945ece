"""Compiled kernels on disk, in files that can be trusted."""

import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from ludometry.core.errors import InputError
from ludometry.core.files import replacing
from ludometry.core.progress import note_once

_DIGEST_BYTES = hashlib.sha256().digest_size
_IMPORT = re.compile(r"^ *(?:from|import) ([\w.]+)(?: import (\([^)]*|.*))?", re.MULTILINE)


@cache
def _imports(file: Path, root: Path) -> frozenset[Path]:
    """The files of the package at `root` that a file imports. `core` has nothing that a kernel is made of."""
    found = set()
    for module, names in _IMPORT.findall(file.read_text("utf-8")):
        package, *parts = module.split(".")
        if package == root.name and parts[:1] != ["core"]:
            place = root.joinpath(*parts)
            for name in re.findall(r"\w+", names) or ["__init__"]:
                sources = (place / f"{name}.py", place.with_suffix(".py"), place / "__init__.py")
                found |= {*islice(filter(Path.is_file, sources), 1)}
    return frozenset(found)


@cache
def _fingerprint(module_name: str, compiler: tuple[Path, ...]) -> bytes:
    """A hash of all that a module's kernels can be built from: its source, and that of all that it imports.

    One hash of the whole package would do too, but then any edit would cost minutes of compiling.
    """
    file = Path(str(sys.modules[module_name].__file__))
    root = file.parents[module_name.count(".") - (file.stem != "__init__")]
    reached, waiting = {file}, [file]
    while waiting:
        found = _imports(waiting.pop(), root) - reached
        reached |= found
        waiting += found
    return hashlib.sha256(b"".join(each.read_bytes() for each in [*compiler, *sorted(reached)])).digest()


def note_no_folder() -> None:
    note_once("compiled kernels cannot be kept; set NUMBA_CACHE_DIR to a folder you can write to")


def _folders(source: Path) -> Iterator[Path]:
    # Installations that share a folder would otherwise keep replacing each other's entries.
    own = f"{source.name}-{hashlib.sha256(os.fsencode(source)).hexdigest()[:16]}"
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, own)
    yield source / "__pycache__"

    from platformdirs import user_cache_path

    yield user_cache_path("ludometry") / own


def folder_for(kernel: Callable[..., Any]) -> Path | None:
    """The first folder that can be written to, in the order in which numba tries its own."""
    for folder in _folders(Path(kernel.__code__.co_filename).absolute().parent):
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder
    note_no_folder()
    return None


class Entries:
    """A file for each form of one kernel, led by a checksum of its content and of the source."""

    def __init__(self, folder: Path, kernel: Callable[..., Any], compiler: Iterable[Path]) -> None:
        self._folder, self._kernel, self._compiler = folder, kernel, tuple(compiler)

    def _path(self, key: object) -> Path:
        stem = f"{self._kernel.__module__}.{self._kernel.__name__}.{sys.implementation.cache_tag}"
        return self._folder / f"{stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc"

    def _checksum(self, payload: bytes) -> bytes:
        return hashlib.sha256(_fingerprint(self._kernel.__module__, self._compiler) + payload).digest()

    def load(self, key: object) -> bytes | None:
        with suppress(OSError):
            content = self._path(key).read_bytes()
            checksum, payload = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
            if checksum == self._checksum(payload):
                return payload
        return None

    def save(self, key: object, payload: bytes) -> None:
        with suppress(InputError), replacing(self._path(key)) as draft:  # A full disk costs only time.
            draft.write_bytes(self._checksum(payload) + payload)
