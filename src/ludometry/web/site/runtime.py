"""Pyodide, which is CPython for browsers, and the wheels that Ludometry needs in it."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ludometry.core.errors import InputError
from ludometry.core.files import read_bytes
from ludometry.core.progress import task

PYODIDE_VERSION = "314.0.8"

_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_REQUIREMENTS = (
    "chardet>=7.7",
    "lazy-loader>=0.4",
    "numpy>=2.1",
    "pydantic>=2.10",
    "python-calamine>=0.4,<0.13",
)


@dataclass(frozen=True)
class Runtime:
    """Where the site finds Pyodide, the wheels that fit it, and its `files` if the site has a copy."""

    address: str
    python: str
    abi: str
    files: Mapping[str, bytes] = field(default_factory=dict)


HOSTED = Runtime(f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/", "3.14", "2026_0")


def copied_from(folder: Path) -> Runtime:
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise InputError(
            f"{folder} has no {missing[0]}; --runtime takes the folder node_modules/pyodide"
            f" that `npm install pyodide@{PYODIDE_VERSION}` makes"
        )
    files = {f"pyodide/{name}": read_bytes(folder / name) for name in _FILES}
    try:
        info = json.loads(files["pyodide/pyodide-lock.json"])["info"]
        return Runtime("pyodide/", str(info["python"]), str(info["abi_version"]), files)
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{folder / 'pyodide-lock.json'} is damaged; install Pyodide again") from None


def wheels_for(runtime: Runtime) -> dict[str, bytes]:
    """The wheels by their file names. pip fetches them, from the index that it is set up for."""
    with tempfile.TemporaryDirectory() as folder, task("Fetching wheels"):
        options = [
            *("--quiet", "--no-input", "--disable-pip-version-check", "--only-binary=:all:"),
            *("--platform", f"pyemscripten_{runtime.abi}_wasm32"),
            *("--python-version", runtime.python),
            *("--dest", folder),
        ]
        command = [sys.executable, "-m", "pip", "download", *options, *_REQUIREMENTS]
        pip = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if pip.returncode:
            reason = pip.stderr.strip().rpartition("\n")[2].removeprefix("ERROR: ")
            raise InputError(f"the site needs the internet for its wheels, and pip failed: {reason}")
        return {path.name: path.read_bytes() for path in sorted(Path(folder).glob("*.whl"))}
