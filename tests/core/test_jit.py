"""The kernel cache, tried in fresh processes on a small package of two files."""

import os
import subprocess
import sys

import pytest

INNER = "from ludometry.core.jit import kernel\n@kernel\ndef step(x):\n    return x + {}\n"
OUTER = """
import numba
from ludometry.core.jit import kernel
from sample.inner import step

@kernel(signature=numba.int64(numba.int64))
def climb(n):
    return step(climb(n - 1)) if n else n

print(climb(3))
"""
CALLBACK = """
import ctypes
from ludometry.core.jit import kernel
from sample.inner import step

@kernel
def apply(function, x):
    return function(step(x))

print(apply(ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(lambda x: 2 * x), 3))
"""
LEAN_INNER = "from ludometry.core.lean import lean_kernel\n@lean_kernel\ndef step(x):\n    return x + {}\n"
LEAN_OUTER = """
import sys
from ludometry.core.lean import lean_kernel
from sample.inner import step

@lean_kernel
def climb(n):
    if not n:
        return 0
    return step(climb(n - 1))

print(climb(3))
assert "numba" not in sys.modules
"""
ALLOCATING = """
import sys
import numpy as np
from ludometry.core.jit import kernel

@kernel
def squares(n):
    return np.arange(n) ** 2

assert list(squares(4)) == [0, 1, 4, 9]
print(int("numba.np.linalg" in sys.modules))
"""


@pytest.fixture
def package(tmp_path):
    (folder := tmp_path / "sample").mkdir()
    (folder / "inner.py").write_text(INNER.format(1))
    (folder / "outer.py").write_text(OUTER)
    return folder


def start(package, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-B", "-c", "import sample.outer"]
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command, cwd=package.parent, env=environment | variables, stdout=pipe, stderr=pipe, text=True
    )


def outcome(process):
    """What it printed, and how often it said that it compiles."""
    out, err = process.communicate()
    assert process.returncode == 0, err
    return int(out), err.count("compiling kernels")


@pytest.mark.parametrize(
    ("inner", "outer"),
    [pytest.param(INNER, OUTER, marks=pytest.mark.slow), (LEAN_INNER, LEAN_OUTER)],
    ids=["numba", "lean"],
)
def test_the_cache_is_shared_repaired_and_renewed(package, inner, outer):
    (package / "inner.py").write_text(inner.format(1))
    (package / "outer.py").write_text(outer)
    assert [outcome(process)[0] for process in [start(package), start(package)]] == [3, 3]
    assert outcome(start(package)) == (3, 0)

    for entry in (package / "__pycache__").glob("*.nbc"):
        entry.write_bytes(entry.read_bytes()[:-100] + bytes(100))
    assert outcome(start(package)) == (3, 1)

    (package / "inner.py").write_text(inner.format(2))
    assert outcome(start(package)) == (6, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "use",
    [
        pytest.param("from sample.table import STEPS", marks=pytest.mark.slow),
        pytest.param("from sample import table\nSTEPS = table.STEPS", marks=pytest.mark.slow),
        "from sample.relay import (\n    STEPS,\n)",
    ],
)
def test_a_tuple_that_changes_in_another_module_is_noticed(package, use):
    (package / "relay.py").write_text("from sample.table import STEPS")
    (package / "inner.py").write_text(f"{use}\n{INNER.format('STEPS[1]')}")
    for step in (1, 2):
        (package / "table.py").write_text(f"STEPS = (0, {step})")
        assert outcome(start(package)) == (3 * step, 1)


def test_no_folder_to_write_to(package):
    (blocked := package / "__pycache__").touch()  # Unlike permissions, a file in the way stops root too.
    assert outcome(start(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked))) == (3, 1)


def test_lean_kernels_are_kept_in_the_first_folder_that_can_be_written_to(package, tmp_path):
    (package / "inner.py").write_text(LEAN_INNER.format(1))
    (package / "outer.py").write_text(LEAN_OUTER)
    (blocked := package / "__pycache__").touch()
    chosen, home = tmp_path / "chosen", tmp_path / "home"
    for folder, variables in [
        (chosen, {"NUMBA_CACHE_DIR": str(chosen)}),
        (home, {"NUMBA_CACHE_DIR": str(blocked), "HOME": str(home), "XDG_CACHE_HOME": str(home)}),
    ]:
        assert [outcome(start(package, **variables)) for _ in range(2)] == [(3, 1), (3, 0)]
        assert len(list(folder.rglob("*.nbc"))) == 1

    out, err = start(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)).communicate()
    assert (out, err.count("compiled kernels cannot be kept")) == ("3\n", 1)


def test_numba_is_imported_only_by_a_call(package):
    (package / "outer.py").write_text("import sys, sample.inner\nprint(int('numba' in sys.modules))")
    assert outcome(start(package)) == (0, 0)


@pytest.mark.slow
def test_a_cached_kernel_runs_without_what_only_the_compiler_imports(package):
    (package / "outer.py").write_text(ALLOCATING)
    assert [outcome(start(package)) for _ in range(2)] == [(1, 1), (0, 0)]


def test_a_kernel_inlines_another_and_calls_a_c_function(package):
    (package / "inner.py").write_text(INNER.format(1).replace("@kernel", "@kernel(inline='always')"))
    (package / "outer.py").write_text(CALLBACK)
    assert outcome(start(package)) == (8, 1)
    assert not list(package.glob("__pycache__/sample.inner.*.nbc"))
