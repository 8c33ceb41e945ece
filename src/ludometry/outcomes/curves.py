"""Thresholds that bend."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from ludometry.core.errors import InputError, quoted
from ludometry.outcomes.limits import CURVE_POINTS, CURVE_TURNS
from ludometry.outcomes.quadrature import Floats
from ludometry.outcomes.reading import Number, read_between

Shape: TypeAlias = str | Iterable[Sequence[Number]] | Callable[[float], float]
"""Points, as `0:2, 90:1` or `[(0, 2), (90, 1)]`, or a function."""

_LARGEST = 1e9
_TRACING_ERROR = 1e-8
_MOST_HALVINGS = 30
_MOST_TRACED_POINTS = 10_000


@dataclass(frozen=True, eq=False)
class Curve:
    """Points joined by straight lines, and level beyond the first and the last."""

    x: Floats
    y: Floats

    @staticmethod
    def level(height: float) -> "Curve":
        return Curve(np.zeros(1), np.array([height]))

    @property
    def height(self) -> float | None:
        """The one value of a level curve."""
        return float(self.y[0]) if len(self.y) == 1 else None

    def __call__(self, x: Floats) -> Floats:
        return np.asarray(np.interp(x, self.x, self.y))

    def scaled(self, factor: float) -> "Curve":
        return Curve(self.x, self.y * factor)

    def runs(self) -> Iterator["Curve"]:
        """The whole line, cut into stretches that only rise, only fall, or stay level."""
        x, y = np.pad(self.x, 1, constant_values=(-np.inf, np.inf)), np.pad(self.y, 1, mode="edge")
        turns = np.flatnonzero(np.diff(np.sign(np.diff(y)))) + 1
        for first, last in pairwise([0, *turns, len(x) - 1]):
            yield Curve(x[first : last + 1], y[first : last + 1])


def read_curve(shape: Shape, what: str, grid: Floats) -> Curve:
    """A user's shape. A function is traced over the grid, and more finely wherever it bends."""
    curve = _traced(shape, what, grid) if callable(shape) else _from_points(shape, what)
    if not curve.y.any():
        raise InputError(f"{what} must be above 0 somewhere")
    CURVE_TURNS.check(sum(1 for _ in curve.runs()) - 2)
    return Curve.level(curve.y[0]) if np.ptp(curve.y) == 0 else curve


def _from_points(shape: str | Iterable[Sequence[Number]], what: str) -> Curve:
    malformed = InputError(f"{what} must be points in rising order, such as 0:2,90:1, not {quoted(shape)}")
    pairs = (pair.split(":") for pair in shape.replace(",", " ").split()) if isinstance(shape, str) else shape
    try:
        points = [[read_between(n, f"each number of {what}", 0, _LARGEST) for n in pair] for pair in pairs]
    except TypeError:
        raise malformed from None
    CURVE_POINTS.check(len(points))
    if {len(point) for point in points} != {2} or any(a[0] >= b[0] for a, b in pairwise(points)):
        raise malformed
    return Curve(*np.array(points).T)


def _traced(function: Callable[[float], float], what: str, grid: Floats) -> Curve:
    def values(places: Floats) -> Floats:
        heights = np.array([float(function(place)) for place in places.tolist()])
        if not (np.isfinite(heights) & (heights >= 0)).all():
            raise InputError(f"{what} must be finite and never negative from 0 to {grid[-1]:g}")
        return heights

    curve = Curve(grid, values(grid))
    typical = np.median(curve.y)
    for _ in range(_MOST_HALVINGS):
        middles = (curve.x[1:] + curve.x[:-1]) / 2
        heights = values(middles)
        bent = np.flatnonzero(np.abs(heights - curve(middles)) > _TRACING_ERROR * (heights + typical))
        if not len(bent) or len(curve.x) + len(bent) > _MOST_TRACED_POINTS:
            break
        curve = Curve(
            np.insert(curve.x, bent + 1, middles[bent]), np.insert(curve.y, bent + 1, heights[bent])
        )
    return curve
