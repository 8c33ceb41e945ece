"""The exact search: published optima, and speed against Alex Selby's solver (github.com/alex1770/wordle).

python -m benchmarks.optimal                               # known
python -m benchmarks.optimal normal hard --selby BINARY    # about 4 minutes, nearly all of them his
python -m benchmarks.optimal proof                         # about 5 minutes
python -m benchmarks.optimal beyond                        # about 10 minutes on two cores
"""

import argparse
import json
import os
import re
import resource
import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from benchmarks.harness import LUDOMETRY, duration, reference_data, row, run_quietly

OPENERS = ("salet", "crane", "power", "raise", "adieu", "about", "media", "ocean")
TRIVIAL_CLUE = "salet", "gggbb"
LISTS = {
    "2,315 / 12,972": ("answers_orig_2315.txt", "guesses_orig_12972.txt"),
    "2,309 / 14,855": ("answers_nyt_2309.txt", "guesses_nyt_14855.txt"),
    "3,158 / 14,855": ("answers_wordlebot_3158.txt", "guesses_nyt_14855.txt"),
}
ORIGINAL, NEW_YORK_TIMES, WORDLEBOT = LISTS
KNOWN_WORDLE = [
    (ORIGINAL, "--opener salet", 7920),
    (ORIGINAL, "--opener salet --hard", 8122),
    (ORIGINAL, "--opener palet --hard --max-guesses 5", 8206),
    (ORIGINAL, "--opener power --hard --max-guesses 7", 8499),
    (NEW_YORK_TIMES, "--opener tarse", 7883),
    (NEW_YORK_TIMES, "--opener salet --hard", 8097),
    (WORDLEBOT, "--opener tarse", 11219),
    (WORDLEBOT, "--opener tarse --hard", 11627),
]
KNOWN_OTHERS = [
    ("mastermind", 5625),
    ("mastermind --max-guesses 5", 5626),
    ("mastermind --colours 7", 11228),
    ("bulls-and-cows", 26274),
    ("nerdle-micro --no-commutative", 374),
    ("nerdle-mini --no-commutative", 544),
]


def _paths(lists: str) -> list[str]:
    return [str(reference_data() / "wordle" / name) for name in LISTS[lists]]


def _wordle(lists: str = ORIGINAL) -> list[str]:
    answers, guesses = _paths(lists)
    return ["wordle", "--answers", answers, "--guesses", guesses]


def _timed(command: Sequence[str]) -> tuple[str, float]:
    start = time.perf_counter()
    return run_quietly(command), time.perf_counter() - start


def _ours(*arguments: str) -> tuple[dict[str, Any], float]:
    printed, seconds = _timed([*LUDOMETRY, "guess", "optimal", *arguments, "--json"])
    return json.loads(printed), seconds


def _warm_kernels() -> None:
    for game in ("nerdle-micro", "nerdle-mini"):  # Patterns of one byte, and of two.
        _ours(game, "--hard", "--time-limit", "0")


@contextmanager
def _on_cores(count: int) -> Iterator[None]:
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def known(options: argparse.Namespace) -> None:
    cases = [
        (f"Wordle {lists} `{rest}`", [*_wordle(lists), *rest.split()], total)
        for lists, rest, total in KNOWN_WORDLE
    ]
    for name, arguments, total in [
        *cases,
        *((f"`{line}`", line.split(), total) for line, total in KNOWN_OTHERS),
    ]:
        result, seconds = _ours(*arguments)
        is_right = result["proven"] and result["total"] == total
        row(name, f"{result['total']:,} in {duration(seconds)}", f"{total:,}", is_right)


def _compare(options: argparse.Namespace, hard: bool, target: int) -> None:
    if not options.selby:
        sys.exit("give the path of Selby's binary with --selby")
    answers, guesses = _paths(ORIGINAL)
    mode = "hard" if hard else "normal"
    his = [options.selby, "-h", answers, "-a", guesses, *["-H"] * hard, "-w"]
    ours = [*_wordle(), "--jobs", "1", *["--hard"] * hard]
    with _on_cores(1):
        his_start = statistics.median(_timed([*his, ".".join(TRIVIAL_CLUE)])[1] for _ in range(3))
        our_start = statistics.median(_ours(*ours, ":".join(TRIVIAL_CLUE))[1] for _ in range(3))
        row(f"Start-up, {mode} mode", f"{duration(our_start)}; Selby {duration(his_start)}")
        his_search = our_search = 0.0
        for opener in options.openers.split(","):
            result, our_seconds = _ours(*ours, "--opener", opener)
            printed, his_seconds = _timed([*his, opener])
            his_total = int(re.findall(rf"First guess {opener} +>?= *(\d+)", printed)[-1])
            if result["total"] != (his_total if his_total < 10**9 else None):
                sys.exit(f"{opener}: our total is {result['total']}, but Selby's is {his_total}")
            times = f"{duration(our_seconds)}; Selby {duration(his_seconds)}"
            if not result["feasible"]:
                row(f"{opener}, {mode} mode, cannot guarantee six", times)
                continue
            row(
                f"{opener}, {mode} mode, {his_total:,}, whole process",
                times,
                "faster",
                our_seconds < his_seconds,
            )
            our_search += our_seconds - our_start
            his_search += his_seconds - his_start
    if our_search > 0:
        ratio = his_search / our_search
        measured = f"{duration(our_search)}; Selby {duration(his_search)}: {ratio:.0f} times"
        row(f"Search time, {mode} mode, summed", measured, f"{target} times", ratio >= target)


def normal(options: argparse.Namespace) -> None:
    _compare(options, hard=False, target=10)


def hard(options: argparse.Namespace) -> None:
    _compare(options, hard=True, target=3)


def proof(options: argparse.Namespace) -> None:
    seconds = {}
    for cores in (2, 1):
        with _on_cores(cores):
            result, seconds[cores] = _ours(*_wordle(), "--jobs", str(cores))
        if (result["guess"], result["total"], result["proven"]) != ("salet", 7920, True):
            sys.exit(f"the proof is wrong: {result}")
        if cores == 2:
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
            gigabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e9
            measured, met = f"{duration(seconds[2])}, {gigabytes:.2f} GB", seconds[2] < 900 and gigabytes < 4
            row("salet is the best of 12,972 openers, two cores", measured, "15 minutes, 4 GB", met)
    ratio = seconds[1] / seconds[2]
    row(
        "The same on one core",
        f"{duration(seconds[1])}: two are {ratio:.2f} times as fast",
        "1.8 times",
        ratio >= 1.8,
    )


def beyond(options: argparse.Namespace) -> None:
    for line in ("primel", "nerdle --no-commutative"):
        result, seconds = _ours(*line.split())
        measured = f"`{result['guess']}` {result['total']:,} in {duration(seconds)}"
        row(f"`{line}`", measured, "a proof", result["proven"])


def main() -> None:
    parts = {part.__name__: part for part in (known, normal, hard, proof, beyond)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=["known"], help=f"any of: {', '.join(parts)}")
    parser.add_argument("--selby", metavar="BINARY", help="Selby's solver, built with its own Makefile")
    parser.add_argument("--openers", default=",".join(OPENERS), help="those to compare, with commas")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    _warm_kernels()
    print("| Work | Measured | Target | |\n|---|---|---|---|")
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
