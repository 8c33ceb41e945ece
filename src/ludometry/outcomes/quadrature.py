"""Adaptive integration of many pieces at once.

scipy's `quad` calls back once a point and keeps its panels to itself. Here a pass over all panels is one
array call, and the panels go on to serve as the envelope from which rare characters are drawn.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Integrand: TypeAlias = Callable[[Indices, Floats], Floats]
"""Takes a column of piece numbers and a row of points in [0, 1] for each."""

_TOLERANCE = 1e-13
_DEEPEST = 45
_MOST_OPEN_PANELS = 20_000


def _lobatto(order: int) -> tuple[Floats, Floats]:
    """Nodes and weights on [0, 1]. Unlike Gauss's they include the ends, so no kink can hide there."""
    legendre = np.polynomial.Legendre.basis(order - 1)
    nodes = np.concatenate([[-1.0], legendre.deriv().roots().real, [1.0]])
    return (nodes + 1) / 2, 1 / (order * (order - 1) * legendre(nodes) ** 2)


_NODES, _WEIGHTS = _lobatto(7)
_WHOLE_AND_HALVES = np.concatenate([_NODES, _NODES / 2, (_NODES + 1) / 2])


class Panels(NamedTuple):
    """Stretches of the pieces on which the integrand is smooth."""

    piece: Indices
    start: Floats
    width: Floats
    area: Floats
    peak: Floats


def panels(integrand: Integrand, weights: Floats) -> Panels:
    """Integrate a function that is never negative over [0, 1] in each piece, times the piece's weight."""
    piece = np.arange(len(weights))
    start, width, settled_area = np.zeros(len(piece)), 1.0, 0.0
    done = []
    for depth in range(_DEEPEST + 1):
        values = integrand(piece[:, None], start[:, None] + width * _WHOLE_AND_HALVES)
        whole, left, right = (values.reshape(-1, 3, len(_NODES)) @ _WEIGHTS).T * width * weights[piece]
        area = (left + right) / 2
        rough = np.abs(area - whole) > _TOLERANCE * (settled_area + area.sum())
        # Rounding noise in an integrand never smooths out, and would double the work on each pass.
        rough &= depth < _DEEPEST and rough.sum() < _MOST_OPEN_PANELS
        found = (piece, start, np.full(len(piece), width), area, values.max(axis=1))
        done.append([column[~rough] for column in found])
        if not rough.any():
            break
        settled_area += area[~rough].sum()
        width /= 2
        piece, start = np.tile(piece[rough], 2), np.concatenate([start[rough], start[rough] + width])
    return Panels(*map(np.concatenate, zip(*done, strict=True)))


def integral(integrand: Integrand, weights: Floats) -> float:
    return float(panels(integrand, weights).area.sum())
