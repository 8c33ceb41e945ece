"""The simulator and the command's start-up, beside numpy."""

import sys

import numpy as np

from benchmarks.harness import (
    LUDOMETRY,
    best_in_turns,
    duration,
    peak_megabytes,
    process_seconds,
    row,
    run_parts,
)
from ludometry.odds import ask

HIGH_SOCIETY = ("draw until dark==4 show draws-1", "4 dark, 12 light")
COMMAND = [*LUDOMETRY, "odds", HIGH_SOCIETY[0], "--deck", HIGH_SOCIETY[1]]


def shuffle_whole_decks(games: int) -> np.ndarray:
    decks = np.random.default_rng(1).permuted(np.tile(np.arange(16) < 4, (games, 1)), axis=1)
    return np.bincount((decks.cumsum(axis=1) == 4).argmax(axis=1))


def simulator() -> None:
    question = ask(*HIGH_SOCIETY)
    ours, numpy = best_in_turns(lambda: question.simulate(10**6, seed=1), lambda: shuffle_whole_decks(10**6))
    measured = f"{duration(ours)}; numpy shuffling {duration(numpy)}: {numpy / ours:.1f} times"
    row("A million games of High Society", measured, "5 times", numpy / ours >= 5)
    memory = peak_megabytes([*COMMAND, "--simulate", "30000000"])
    row("Memory for 30 million", f"{memory:.0f} MB", "under 100 MB", memory < 100)


def start_up() -> None:
    ours, numpy = process_seconds(COMMAND, [sys.executable, "-c", "import numpy"])
    measured = f"{duration(ours)}; importing numpy {duration(numpy)}: {ours / numpy:.2f} times"
    row("`ludometry odds` on High Society, whole process", measured, "at most 2.5 times", ours / numpy <= 2.5)


if __name__ == "__main__":
    run_parts(simulator, start_up)
