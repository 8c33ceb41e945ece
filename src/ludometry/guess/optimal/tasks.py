"""The pieces of a proof, as threads and the workers of a cluster run them."""

import threading
import time
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from ludometry.guess.optimal.problem import Problem
from ludometry.guess.optimal.solver import Finding, Solver, StoppedError


class Shipment(NamedTuple):
    """All that another machine needs to build its own solver. It goes with every task, as any may be new."""

    run: str
    problem: Problem
    cache_bytes: int


Source: TypeAlias = Solver | Shipment

_MOST_KEPT = 2  # A client that was killed never ends its run.
_solvers: dict[str, Solver] = {}
_ended: set[str] = set()
_building = threading.Lock()


def _solver(source: Source) -> Solver:
    if isinstance(source, Solver):
        return source
    with _building:
        solver = _solvers.get(source.run)
        if solver is None and source.run not in _ended:
            for run in list(_solvers)[: 1 - _MOST_KEPT or None]:
                _solvers.pop(run, None)
            solver = _solvers[source.run] = Solver(source.problem, source.cache_bytes)
        if solver is None or source.run in _ended:
            _solvers.pop(source.run, None)
            raise StoppedError
        return solver


def end_run(run: str) -> None:
    """Stop a run's tasks in this process, and free its memory."""
    _ended.add(run)
    if solver := _solvers.pop(run, None):
        solver.stop()


def solve_buckets(
    source: Source, opener: int, buckets: dict[int, list[int]], width: int
) -> dict[int, Finding]:
    solver = _solver(source)
    return {pattern: solver.solve_bucket(opener, pattern, rows, width) for pattern, rows in buckets.items()}


def try_openers(source: Source, bounds: Sequence[tuple[int, int]]) -> tuple[dict[int, Finding], float]:
    """What each opener gives under its bound, and the seconds that this took."""
    solver, start = _solver(source), time.monotonic()
    findings = {opener: solver.try_opener(opener, bound) for opener, bound in bounds}
    return findings, time.monotonic() - start
