"""Shares the workers among requests, so that heavy ones cannot hold up light ones."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus

from ludometry.web import limits
from ludometry.web.refusals import Refusal
from ludometry.web.supervisor import Supervisor
from ludometry.web.worker import Job, Reply

WORKERS = 3
_SECONDS_OF_A_LIGHT_JOB = 0.5

_BUSY = Reply(HTTPStatus.SERVICE_UNAVAILABLE, Refusal("the server is busy; try again in a moment"))
_CLIENT_LEFT = Reply(HTTPStatus.REQUEST_TIMEOUT, Refusal("the client left"))


class Pool:
    """Every worker first does `warm_up`, and takes requests only after that."""

    def __init__(self, warm_up: Job) -> None:
        self._supervisors = [Supervisor() for _ in range(WORKERS)]
        self._threads = ThreadPoolExecutor(WORKERS)
        self._idle: asyncio.LifoQueue[Supervisor] = asyncio.LifoQueue()  # The last one used is the warmest.
        self._turnstile = asyncio.Lock()  # It is fair, whereas a newcomer can overtake at a queue.
        self._waiting = 0
        self._started: dict[Supervisor, float] = {}
        for supervisor in self._supervisors:
            self._start(supervisor, warm_up, lambda: None)

    def close(self) -> None:
        for supervisor in self._supervisors:
            supervisor.close()
        self._threads.shutdown()

    async def run(self, job: Job, until_client_leaves: Callable[[], Awaitable[object]]) -> Reply:
        if self._waiting >= limits.WAITING.most:
            return _BUSY
        leaving = asyncio.ensure_future(until_client_leaves())
        try:
            supervisor = await self._turn()
            if leaving.done():
                self._idle.put_nowait(supervisor)
                return _CLIENT_LEFT
            self._started[supervisor] = time.monotonic()

            def reason_to_stop() -> Reply | None:
                return _CLIENT_LEFT if leaving.done() else _BUSY if self._must_give_way(supervisor) else None

            return await asyncio.shield(self._start(supervisor, job, reason_to_stop))
        finally:
            leaving.cancel()

    async def _turn(self) -> Supervisor:
        self._waiting += 1
        try:
            async with self._turnstile:
                return await self._idle.get()
        finally:
            self._waiting -= 1

    def _start(
        self, supervisor: Supervisor, job: Job, reason_to_stop: Callable[[], Reply | None]
    ) -> asyncio.Future[Reply]:
        def release(_: object) -> None:
            self._started.pop(supervisor, None)
            self._idle.put_nowait(supervisor)

        running = asyncio.get_running_loop().run_in_executor(
            self._threads, supervisor.run, job, reason_to_stop
        )
        running.add_done_callback(release)
        return running

    def _must_give_way(self, supervisor: Supervisor) -> bool:
        """When heavy jobs hold every worker and others wait, the newest of them has to go."""
        started = dict(self._started)
        if not self._waiting or len(started) < WORKERS:
            return False
        newest = max(started.values())
        return started[supervisor] == newest and time.monotonic() - newest > _SECONDS_OF_A_LIGHT_JOB
