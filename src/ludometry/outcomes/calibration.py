"""The thresholds that make a pair of laws give a ratio."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from ludometry.core.errors import InputError
from ludometry.outcomes.classes import GIFTED, MARKED, Ratio
from ludometry.outcomes.curves import Curve
from ludometry.outcomes.laws import QUADRANT
from ludometry.outcomes.plane import Plane

_WIDEST_SEARCH = 40
_LARGEST_MISS = 1e-6


def fit_subtlety(plane: Plane, ratio: Ratio, noticed: Fraction) -> Plane:
    """Scale the subtlety threshold until the right share of survivors is noticed."""
    seen, survival = noticed * (1 - ratio.fatal), 1 - noticed * ratio.fatal
    visible = float(seen / survival) if survival else 0.0
    level = 0.0 if visible == 1 else float(plane.severity.isf(visible))
    if plane.subtlety.height is not None or visible in (0, 1):
        return replace(plane, subtlety=Curve.level(level))

    def scaled(factor: float) -> Plane:
        return replace(plane, subtlety=plane.subtlety.scaled(factor))

    def excess(factor: float) -> float:
        return 1 - replace(scaled(factor), boundary=Curve.level(0)).chance(MARKED) / float(seen)

    return scaled(_root(excess, level / plane.subtlety.y.max(), "subtlety threshold"))


def fit_boundary(plane: Plane, ratio: Ratio, noticed: Fraction) -> Plane:
    """Scale the gifted boundary until the right share of noticed survivors is gifted."""
    if not ratio.gifted or not ratio.marked:
        return replace(plane, boundary=Curve.level(QUADRANT if ratio.gifted else 0.0))
    gifted_survivors = ratio.gifted / (ratio.gifted + ratio.marked) * (1 - noticed * ratio.fatal)
    level = float(plane.angle.ppf(float(gifted_survivors)))
    if plane.boundary.height is not None and plane.subtlety.height is not None:
        return replace(plane, boundary=Curve.level(level))

    def scaled(factor: float) -> Plane:
        return replace(plane, boundary=plane.boundary.scaled(factor))

    def excess(factor: float) -> float:
        return scaled(factor).chance(GIFTED) / float(noticed * ratio.gifted) - 1

    return scaled(_root(excess, level / plane.boundary.y.max(), "gifted boundary"))


def _root(excess: Callable[[float], float], guess: float, what: str) -> float:
    """The positive factor at which a rising relative excess is 0."""
    from scipy.optimize import brentq

    step = 4.0 if excess(guess) < 0 else 1 / 4
    for _ in range(_WIDEST_SEARCH):
        beyond = guess * step
        if (excess(beyond) < 0) != (step > 1):
            root = float(brentq(excess, guess, beyond, xtol=guess * 1e-14, rtol=1e-13, disp=False))
            if abs(excess(root)) < _LARGEST_MISS:
                return root
            break
        guess = beyond
    raise InputError(f"no {what} of this shape gives the ratio; keep the shape further above 0")
