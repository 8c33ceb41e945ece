"""Routes that misbehave on request, for testing the server without the subjects."""

import os
import time
from pathlib import Path

from fastapi import APIRouter

from ludometry import InputError
from ludometry.core.progress import note
from ludometry.web.jobs import Body, job

router = APIRouter()


class Order(Body):
    do: str
    trace: str = ""


def warm_up():
    pass


@job(router, "/api/sample")
def sample(order: Order) -> int:
    """The worker's process number. A `trace` file grows for as long as the job spins."""
    if order.do == "refuse":
        raise InputError("no such tag", "draw x", 5)
    if order.do == "crash":
        os._exit(1)
    if order.do == "hang":
        sum(range(10**12))  # One call that no signal interrupts, as in a kernel.
    hoard = []
    while order.do in ("spin", "hoard"):
        hoard.append(b"x" * (20_000_000 if order.do == "hoard" else 1))
        if order.trace:
            with Path(order.trace).open("a") as trace:
                trace.write(".")
        time.sleep(0.01)
    note("かな")
    return os.getpid()
