"""The prime staircase π(x), rebuilt from the zeros by Riemann's explicit formula."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ludometry.core.errors import InputError
from ludometry.core.progress import task
from ludometry.core.results import Method, Result
from ludometry.zeta import counting, inputs, limits
from ludometry.zeta.inputs import Reals

_START = 1.5  # Riemann's J is 0 below 2, and its formula fails at 1.
_POINTS = 2_000
_ZEROS_AT_ONCE = 32
_TRIVIAL_ZEROS = 40
# Ei(z) is close to exp(z)/z · Σ k!/z^k, within a hundredth of a step even where |z| is least, 14·log(1.5).
_EI_SERIES = [math.factorial(k) for k in reversed(range(6))]


@dataclass(frozen=True, eq=False)
class Staircase(Result):
    """The primes, and their count up to each x as estimated from no zeros and from the first few."""

    zeros_used: int
    primes: NDArray[np.int64]
    x: Reals
    smooth: Reals
    rebuilt: Reals
    method: Method = "heuristic"


def _primes_up_to(end: int) -> NDArray[np.int64]:
    is_prime = np.arange(end + 1) >= 2
    for n in range(2, math.isqrt(end) + 1):
        is_prime[n * n :: n] = False
    return np.flatnonzero(is_prime)


def _moebius(n: int) -> int:
    factors = [int(prime) for prime in _primes_up_to(n) if n % prime == 0]
    return (-1 if len(factors) % 2 else 1) if math.prod(factors) == n else 0


def _smooth_part(log_x: Reals) -> Reals:
    """What the pole and the trivial zeros give to J(x), which counts each power p^k as 1/k."""
    from scipy.special import expi

    trivial = expi(np.outer(-2.0 * np.arange(1, _TRIVIAL_ZEROS + 1), log_x)).sum(axis=0)
    return np.asarray(expi(log_x) - math.log(2) - trivial)


def _waves(log_x: Reals, heights: Reals) -> Reals:
    """What the zeros at these heights, and their mirror images, take from J(x)."""
    z = np.outer(0.5 + 1j * heights, log_x)
    inverse = 1 / z
    return np.asarray(2 * (np.exp(z) * inverse * np.polyval(_EI_SERIES, inverse)).real.sum(axis=0))


def prime_staircase(stop: float = 100, zeros: int = 100, *, start: float = 0) -> Staircase:
    """π(x) = Σ μ(n)/n · J(x^(1/n)) for x up to `stop`, with J summed over the first `zeros` zeros."""
    start = max(inputs.number(start, "the start of the staircase"), _START)
    stop = inputs.positive(stop, "the end of the staircase", limits.STAIRCASE_END)
    if stop <= max(start, 2):
        raise InputError(
            f"the range is empty: the staircase must end above {max(start, 2):g}, not at {stop:g}"
        )
    limits.STAIRCASE_ZEROS.check(zeros := inputs.whole(zeros, "the number of zeros", least=0))
    heights = counting.zeros(1, zeros).zeros if zeros else np.empty(0)

    x = np.linspace(start, stop, _POINTS)
    smooth, waves = np.zeros(_POINTS), np.zeros(_POINTS)
    roots = [n for n in range(1, int(math.log(stop, _START)) + 1) if _moebius(n)]
    with task("Adding the zeros' waves", len(roots) * zeros) as advance:
        for n in roots:
            counts = x >= _START**n
            log_root, weight = np.log(x[counts]) / n, _moebius(n) / n
            smooth[counts] += weight * _smooth_part(log_root)
            for at in range(0, zeros, _ZEROS_AT_ONCE):
                some = heights[at : at + _ZEROS_AT_ONCE]
                waves[counts] += weight * _waves(log_root, some)
                advance(len(some))
    return Staircase(zeros, _primes_up_to(int(stop)), x, smooth, smooth - waves)
