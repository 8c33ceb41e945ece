"""The server on loopback: one client's latency, and many clients beside one with heavy questions.

LUDOMETRY_LOAD_SECONDS shortens the minute of load.
"""

import http.client
import json
import os
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from typing import NamedTuple

import psutil

from benchmarks.harness import LUDOMETRY, duration, row, run_parts
from ludometry import guess

CLIENTS = 50
SOCIETY = ("odds/answer", {"question": "draw until dark==4 show draws-1", "deck": "4 dark, 12 light"})
TOO_HEAVY = [
    ("odds/answer", {"question": "draw 7 show poker", "deck": "standard", "simulate": 10**10}),
    ("guess/evaluate", {"game": "wordle", "strategy": "lookahead", "prior": "uniform"}),
]

Request = tuple[str, dict[str, object]]


class Timed(NamedTuple):
    status: int
    seconds: float


class Client:
    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port)

    def post(self, request: Request) -> Timed:
        route, body = request
        start = time.perf_counter()
        self.connection.request(
            "POST", f"/api/{route}", json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        response = self.connection.getresponse()
        response.read()
        return Timed(response.status, time.perf_counter() - start)


def wordle_turns(count: int) -> list[Request]:
    """The second turn of games with random answers, so that the positions vary as in real play."""
    game = guess.game("wordle")
    openers = cycle(["crane", "slate", "adieu", "audio", "stare"])
    games = zip(openers, guess.draw_targets(game, count, seed=1), strict=False)
    clues = (f"{opener}:{game.score(opener, answer)}" for opener, answer in games)
    return [("guess/next", {"game": "wordle", "clues": [clue]}) for clue in clues]


@contextmanager
def warm_server() -> Iterator[tuple[int, psutil.Process]]:
    command = [*LUDOMETRY, "serve", "--no-open", "--port", "0"]
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            port = int(process.stdout.readline().split("/")[2].rpartition(":")[2])
            server, used = psutil.Process(process.pid), None
            while used != (used := sum(sum(each.cpu_times()[:2]) for each in server.children())) or not used:
                time.sleep(0.5)  # Until the workers have warmed up and fallen idle.
            yield port, server
        finally:
            process.terminate()


def megabytes(server: psutil.Process) -> float:
    total = 0
    for process in (server, *server.children()):
        with suppress(psutil.Error):  # A worker may just have been replaced.
            total += process.memory_info().rss
    return total / 1e6


def percentile(timings: list[Timed], share: int) -> float:
    return statistics.quantiles([each.seconds for each in timings], n=100, method="inclusive")[share - 1]


def latency() -> None:
    works = {
        "High Society": [SOCIETY] * 200,
        "A Wordle suggestion, second turn of 200 random games": wordle_turns(200),
        "A Wordle suggestion, first turn": [("guess/next", {"game": "wordle"})] * 200,
    }
    with warm_server() as (port, _):
        client = Client(port)
        for work, requests in works.items():
            timings = list(map(client.post, requests))
            slow = percentile(timings, 95)
            measured = f"median {duration(percentile(timings, 50))}, 95th percentile {duration(slow)}"
            is_met = slow < 0.05 and all(each.status == 200 for each in timings)
            row(f"{work}, one client, warm", measured, "under 50 ms at the 95th percentile", is_met)


def keep_asking(port: int, requests: Iterator[Request], end: float) -> list[Timed]:
    """Each request follows the last one's answer at once."""
    client, timings = Client(port), []
    while time.monotonic() < end:
        timings.append(client.post(next(requests)))
    return timings


def load() -> None:
    seconds = int(os.environ.get("LUDOMETRY_LOAD_SECONDS", "60"))
    mixed = [request for turn in wordle_turns(200) for request in (SOCIETY, turn)]
    with warm_server() as (port, server), ThreadPoolExecutor(CLIENTS) as threads:
        end = time.monotonic() + seconds
        heavy_client = threads.submit(keep_asking, port, cycle(TOO_HEAVY), end)
        light_clients = [
            threads.submit(keep_asking, port, islice(cycle(mixed), 7 * number, None), end)
            for number in range(CLIENTS - 1)
        ]
        memory = []
        while time.monotonic() < end:
            memory.append(megabytes(server))
            time.sleep(0.25)
        light = [timing for client in light_clients for timing in client.result()]
        heavy = heavy_client.result()

    work = f"{CLIENTS} clients for {seconds} s, one of them too heavy"
    statuses = Counter(each.status for each in light + heavy)
    counts = ", ".join(f"{count:,} × {status}" for status, count in sorted(statuses.items()))
    row(f"{work}: statuses", counts, "no 500", not statuses[500])
    slowest = max(each.seconds for each in light)
    measured = f"median {duration(percentile(light, 50))}, slowest {duration(slowest)}"
    is_met = slowest < 1 and all(each.status == 200 for each in light)
    row(f"{work}: {len(light):,} light questions", measured, "under 1 s", is_met)
    # The least in a while is what is held for good, whatever the heavy question takes in between.
    quarter = len(memory) // 4
    early, late = min(memory[quarter : 2 * quarter]), min(memory[-quarter:])
    measured = (
        f"least {early:.0f} MB in the second quarter and {late:.0f} MB in the last; peak {max(memory):.0f} MB"
    )
    row(f"{work}: memory of all processes", measured, "no growth (within 5%)", late < 1.05 * early)


if __name__ == "__main__":
    run_parts(latency, load)
