"""Holds one worker to its budget of time and memory."""

import multiprocessing
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from itertools import count

import psutil

from ludometry.core.progress import COMPILING
from ludometry.web import limits
from ludometry.web.refusals import Refusal
from ludometry.web.worker import LOADING, Job, Reply, serve_jobs

_SECONDS_BETWEEN_LOOKS = 0.02
_SECONDS_TO_OBEY = 0.5  # Python code stops at once, and the worker stays warm. A kernel has to be killed.
_SECONDS_TO_COMPILE = 180
_SHARE_OF_MEMORY_TO_KEEP = 0.5  # An idle worker that holds more is replaced.


def _too_heavy(amount: str) -> Reply:
    return Reply(
        422, Refusal(f"this needs more than the page's {amount}; the command line has no such limit")
    )


class Supervisor:
    def __init__(self) -> None:
        self._numbers = count()
        self._is_closed = False
        self._start()

    def _start(self) -> None:
        self.is_warm = self._has_answered = False
        context = multiprocessing.get_context("spawn")
        self._jobs, their_jobs = context.Pipe()
        their_orders, self._orders = context.Pipe(duplex=False)
        self._process = context.Process(target=serve_jobs, args=(their_jobs, their_orders), daemon=True)
        self._process.start()
        their_jobs.close()
        their_orders.close()
        self._usage = psutil.Process(self._process.pid)

    def _restart(self) -> None:
        self._process.kill()
        self._process.join()
        self._jobs.close()
        self._orders.close()
        if not self._is_closed:
            self._start()

    def close(self) -> None:
        self._is_closed = True
        self._process.kill()

    def _megabytes(self) -> float:
        return float(self._usage.memory_info().rss / 1e6)

    def run(self, job: Job, reason_to_stop: Callable[[], Reply | None]) -> Reply:
        """Blocks until the job has ended or has been stopped."""
        try:
            reply = self._watch(job, reason_to_stop)
            if self._megabytes() > limits.MEGABYTES.most * _SHARE_OF_MEMORY_TO_KEEP:
                self._restart()
        except (EOFError, OSError, psutil.Error):
            self._restart()
            return Reply(HTTPStatus.SERVICE_UNAVAILABLE, Refusal("the work was cut short; try again"))
        return reply

    def _watch(self, job: Job, reason_to_stop: Callable[[], Reply | None]) -> Reply:
        number = next(self._numbers)
        deadline, is_compiling = time.monotonic() + limits.SECONDS.most, False
        self._jobs.send((number, job))
        while True:
            if self._jobs.poll(_SECONDS_BETWEEN_LOOKS):
                if isinstance(message := self._jobs.recv(), Reply):
                    self._has_answered = True
                    return message
                deadline, is_compiling = deadline + _SECONDS_TO_COMPILE, message == COMPILING
            if self._megabytes() > limits.MEGABYTES.most:
                self._restart()
                return _too_heavy(f"{limits.MEGABYTES.most:,} MB")
            if time.monotonic() > deadline:
                return self._stop(number, _too_heavy(f"{limits.SECONDS.most} seconds"))
            # Starting and compiling go on for a client that left, or an impatient one would never be served.
            if self._has_answered and not is_compiling and (reason := reason_to_stop()):
                return self._stop(number, reason)

    def _stop(self, number: int, reason: Reply) -> Reply:
        self._orders.send(number)
        with suppress(EOFError):
            while self._jobs.poll(_SECONDS_TO_OBEY) and (message := self._jobs.recv()) != COMPILING:
                if message != LOADING:
                    return reason
        self._restart()
        return reason
