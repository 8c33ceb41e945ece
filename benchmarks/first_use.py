"""The wait on first use, with an empty cache of kernels, beside an earlier checkout in the same run.

python -m benchmarks.first_use CHECKOUT            # all of them, about three minutes
python -m benchmarks.first_use CHECKOUT optimal
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import duration, row

COMMANDS = {
    "wordle": "guess next wordle crane:bybbg",
    "optimal": "guess optimal mastermind --pegs 3 --colours 4",
    "search": "guess optimal mastermind",
    "worst": "guess optimal mastermind --aim worst",
    "hard": "guess optimal nerdle-mini --hard",
    "opener": "guess optimal wordle salet:bbbbb --opener crony",
    "nerdle": "guess review nerdle 48-32=16 10+25=35 52-17=35",
    "mahjong": "guess next mahjong",
    "zeta": "zeta zeros",
}


def first_use(checkout: Path, command: str) -> tuple[float, float]:
    """The seconds of a whole process: on the clock, and of the processor."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache, "PYTHONPATH": str(checkout / "src")}
        before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
        line = [sys.executable, "-m", "ludometry", *command.split()]
        subprocess.run(line, check=True, capture_output=True, env=environment)
        return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path, help="a copy of the repository at the commit to compare with")
    parser.add_argument("parts", nargs="*", default=list(COMMANDS), help=f"any of: {', '.join(COMMANDS)}")
    options = parser.parse_args()
    if not (options.checkout / "src" / "ludometry").is_dir():
        parser.error(f"{options.checkout} has no src/ludometry")
    if unknown := set(options.parts) - set(COMMANDS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for command in map(COMMANDS.get, options.parts):
        now, now_busy = first_use(Path(__file__).parents[1], str(command))
        then, then_busy = first_use(options.checkout, str(command))
        shares = f"{now / then:.0%}, and {now_busy / then_busy:.0%} of the processor time"
        row(f"The first `{command}`", f"{duration(now)}; before {duration(then)}: {shares}")


if __name__ == "__main__":
    main()
