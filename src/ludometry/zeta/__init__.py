"""The Riemann zeta function: its values, its zeros, and the spiral that it draws on the critical line."""

from ludometry.zeta.counting import ZeroCount, Zeros, count_zeros, zeros, zeros_between, zeros_from
from ludometry.zeta.curve import Stretch, stretch
from ludometry.zeta.evaluation import Values, hardy_z, theta, values, zeta, zeta_line
from ludometry.zeta.primes import Staircase, prime_staircase
from ludometry.zeta.video.encoding import Video, animate
from ludometry.zeta.video.film import PRESETS, Film, film
from ludometry.zeta.video.look import Look
from ludometry.zeta.video.painter import still

__all__ = [
    "PRESETS",
    "Film",
    "Look",
    "Staircase",
    "Stretch",
    "Values",
    "Video",
    "ZeroCount",
    "Zeros",
    "animate",
    "count_zeros",
    "film",
    "hardy_z",
    "prime_staircase",
    "still",
    "stretch",
    "theta",
    "values",
    "zeros",
    "zeros_between",
    "zeros_from",
    "zeta",
    "zeta_line",
]
