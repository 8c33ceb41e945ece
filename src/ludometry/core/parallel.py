"""Running work on this machine's cores. Kernels release the GIL, so plain threads do."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import copy_context
from typing import TypeVar

from ludometry.core.errors import InputError
from ludometry.core.limits import JOBS

Item = TypeVar("Item")
Value = TypeVar("Value")


def job_count(jobs: int | None) -> int:
    """The number of jobs asked for, or else one for each core that this process may use."""
    if jobs is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, JOBS.most)
    if jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    JOBS.check(jobs)
    return jobs


def map_in_threads(work: Callable[[Item], Value], items: Iterable[Item], jobs: int | None) -> Iterator[Value]:
    """`map` on several threads, in order. It keeps few items in flight, so that Ctrl-C ends it soon."""
    workers = job_count(jobs)
    if workers == 1:
        yield from map(work, items)
        return

    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(workers)
    in_flight: deque[Future[Value]] = deque()
    try:
        for item in items:
            in_flight.append(pool.submit(copy_context().run, work, item))
            if len(in_flight) > 4 * workers:
                yield in_flight.popleft().result()
        while in_flight:
            yield in_flight.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
