"""Rolling beside numpy's two random arrays, and the commands as whole processes."""

from functools import partial

import numpy as np

from benchmarks.harness import (
    LUDOMETRY,
    best_in_turns,
    best_seconds,
    duration,
    peak_megabytes,
    process_seconds,
    row,
    run_parts,
)
from ludometry.charts.files import picture
from ludometry.charts.outcomes import map_chart
from ludometry.outcomes import dice_table, model, roll, tally

COUNT = 4_000_000
OUTCOMES = [*LUDOMETRY, "outcomes"]
MODELS = {
    "stepped": {},
    "linear": {"angle": "linear", "fatality": 0.8},
    "Genetrix": {"preset": "genetrix"},
    "wide normal": {"angle": "normal", "width": 200},
    "curved": {"subtlety": "0:2,90:1", "boundary": "0:1,5:3"},
    "ace-biased": {"model": "ace-biased"},
}
COMMANDS = (
    "model --subtlety 0:2,90:1 --boundary 0:1,5:3 --check",
    "census 1e9",
    "infer --counts 9e6:9e5:1e5 --population 1e9 --screened 1e6 --positive 2000 --sensitivity 0.9",
)


def two_random_arrays() -> None:
    random = np.random.default_rng(1)
    random.random(COUNT), random.standard_exponential(COUNT)


def rolling() -> None:
    for name, options in MODELS.items():
        world = model(**options)
        ways = (partial(way, world, COUNT, seed=1) for way in (tally, roll))
        numpy, counted, kept = best_in_turns(two_random_arrays, *ways)
        measured = f"{counted / numpy:.1f} times counted, {kept / numpy:.1f} kept; numpy {duration(numpy)}"
        row(f"Roll and classify 4 million, {name}", measured, "3 times", max(counted, kept) <= 3 * numpy)


def memory() -> None:
    small, large = (peak_megabytes([*OUTCOMES, "roll", count]) for count in ("1e6", "1e8"))
    row(
        "Memory to roll 1 and 100 million",
        f"{small:.0f} and {large:.0f} MB",
        "no growth",
        large < 1.1 * small,
    )


def commands() -> None:
    times = process_seconds(*([*OUTCOMES, *command.split()] for command in COMMANDS), repeats=3)
    for command, taken in zip(COMMANDS, times, strict=True):
        row(f"`outcomes {command}`, whole process", duration(taken), "under 2 s", taken < 2)


def calls() -> None:
    world = model(fatality=0.8, phase=-20, boost=0.3)
    for name, work in {
        "A modified model as JSON": lambda: model(fatality=0.8, phase=-20, boost=0.3).to_json(),
        "One ace": lambda: roll(world, given="an ace"),
        "A dice table": lambda: dice_table(world),
        "The map as SVG": lambda: picture(map_chart(world)),
    }.items():
        row(name, duration(best_seconds(work)))


if __name__ == "__main__":
    run_parts(rolling, memory, commands, calls)
