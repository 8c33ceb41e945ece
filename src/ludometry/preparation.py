"""Compiling all kernels ahead of their first use, by a small real job of each kind.

A process compiles one kernel at a time, so each job has a process of its own.
"""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from ludometry.core import progress
from ludometry.core.errors import InputError
from ludometry.core.workers import job_count

_NICENESS = 10


def _prove(name: str, aim: str) -> None:
    from ludometry import guess
    from ludometry.guess.optimal import Effort, solve

    game = guess.game(name, hard=True)
    with tempfile.TemporaryDirectory() as folder:
        effort = Effort(jobs=1, checkpoint=Path(folder, "checkpoint"), time_limit=0)
        for _ in range(2):  # The second time reads the checkpoint.
            solve(game, aim=aim, effort=effort)


def _advise(*names: str) -> None:
    from ludometry import guess

    for name in names:
        game = guess.game(name)
        opener = guess.suggest(game).suggestions[0].guess
        answer = guess.draw_targets(game, 1, seed=1)[0]
        guess.evaluate(game, [answer], openers=[opener], jobs=1)


def _mahjong() -> None:
    from ludometry import guess

    _advise("mahjong")
    game = guess.game("mahjong", round="east", seat="east", tsumo=True, hard=True)
    guess.evaluate(game, guess.draw_targets(game, 1, seed=1), jobs=1)


def _analyse() -> None:
    from ludometry import guess

    guess.evaluate(guess.game("nerdle-micro"), jobs=1)
    for name in ("wordle", "nerdle-midi"):
        guess.suggest(guess.game(name), strategy="entropy")
    guess.covers(guess.game("nerdle-mini"), 2)


def _zeta() -> None:
    from ludometry import zeta

    zeta.zeros(3)
    zeta.zeros(1, 10_000)
    zeta.zeros_between(1_000_000, 1_000_001)
    zeta.zeta(2 + 3j)
    zeta.still(zeta.film(0, 20, size=(320, 180)), 10)


def _rules() -> None:
    """Routines have one signature each, so no game needs to be played to compile them."""
    from pkgutil import walk_packages

    from ludometry.rules import solvers
    from ludometry.rules.backends.native import runtime
    from ludometry.rules.learning import games
    from ludometry.rules.routines import compile_routines

    of_solvers = [each.name for each in walk_packages(solvers.__path__, f"{solvers.__name__}.")]
    for name in (runtime.__name__, *of_solvers, games.__name__):
        compile_routines(import_module(name))


JOBS: dict[str, Callable[[], object]] = {
    "listed games": partial(_advise, "wordle", "nerdle-mini", "kotobade", "mastermind", "quordle"),
    "Mahjong": _mahjong,
    "zeta": _zeta,
    "rules": _rules,
    "least totals": partial(_prove, "nerdle-micro", "total"),
    "least totals of long words": partial(_prove, "nerdle-mini", "total"),
    "worst cases": partial(_prove, "nerdle-micro", "worst"),
    "worst cases of long words": partial(_prove, "nerdle-mini", "worst"),
    "analyses": _analyse,
}
"""In the order of need. The table of long words has wider cells, and so other kernels."""

_compiling = threading.Event()


def is_compiling() -> bool:
    """Whether a preparation that this process started has found work to do, and is still at it."""
    return _compiling.is_set()


class _Preparation:
    """The processes of the jobs."""

    def __init__(self, niceness: int = 0) -> None:
        self._niceness = niceness
        self._started: list[subprocess.Popen[bytes]] = []
        self._starting = threading.Lock()
        self._is_stopped = False

    def _run(self, name: str) -> None:
        with self._starting:
            if self._is_stopped:
                return
            command, pipe = [sys.executable, "-P", "-m", __name__, name, str(self._niceness)], subprocess.PIPE
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=subprocess.STDOUT
            )
            self._started.append(process)
        with process:
            assert process.stdout is not None
            last = b""
            for last in process.stdout:
                if last.strip() == b"compiling":
                    _compiling.set()
        if process.returncode and not self._is_stopped:
            raise InputError(
                f"the kernels for {name} could not be compiled: {last.decode(errors='replace').strip()}"
            )

    def run(self, jobs: int, advance: progress.Advance) -> bool:
        from concurrent.futures import ThreadPoolExecutor, as_completed

        try:
            with ThreadPoolExecutor(jobs) as pool:
                try:
                    for job in as_completed([pool.submit(self._run, name) for name in JOBS]):
                        job.result()
                        advance(1)
                finally:
                    self.stop()
            return is_compiling()
        finally:
            _compiling.clear()

    def stop(self) -> None:
        with self._starting:
            self._is_stopped = True
        for process in self._started:
            process.kill()


def prepare(jobs: int | None = None) -> bool:
    """Compile every kernel now, on all cores. Returns whether any was missing."""
    with progress.task("Compiling kernels", len(JOBS)) as advance:
        return _Preparation().run(job_count(jobs), advance)


@contextmanager
def preparing() -> Iterator[None]:
    """Prepare in the background for the length of the block, and leave one core free."""
    preparation = _Preparation(_NICENESS)

    def run() -> None:
        with suppress(InputError):  # Whatever needs that kernel will fail too, and say why.
            preparation.run(max(job_count(None) - 1, 1), lambda amount: None)

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        preparation.stop()
        thread.join()


class _Reporter(progress.Logger):
    """Tells the parent process of compiling."""

    def compiling(self) -> AbstractContextManager[None]:
        os.write(sys.stdout.fileno(), b"compiling\n")
        return nullcontext()


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(int(sys.argv[2]))
    with progress.listening(_Reporter()):
        JOBS[sys.argv[1]]()
