"""The kernels that put lines on a plane of levels, and turn the plane into video colours."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludometry.core.jit import kernel
from ludometry.zeta.inputs import Complexes, Reals

Plane: TypeAlias = NDArray[np.uint8]


@kernel(fastmath=True)
def draw_line(plane: Plane, pixels: Complexes, levels: Reals, widths: Reals) -> None:
    """An anti-aliased line through the points column + i·row, whose level and width vary along it.

    A pixel keeps the brightest level that it is given, so joints and crossings leave no marks.
    """
    rows, columns = plane.shape
    for index in range(1, len(pixels)):
        x, y = pixels[index - 1].real, pixels[index - 1].imag
        dx, dy = pixels[index].real - x, pixels[index].imag - y
        level, gain = levels[index - 1], levels[index] - levels[index - 1]
        reach = widths[index] / 2 + 0.5
        inverse_square = 1 / (dx * dx + dy * dy + 1e-12)
        # In each row, only the pixels near where the line crosses it are looked at.
        slope = dx / dy if abs(dy) > 1e-6 else 1e9
        spread = reach * math.sqrt(1 + slope * slope)
        left, right = max(x + min(dx, 0.0) - reach, 0.0), min(x + max(dx, 0.0) + reach, columns - 1.0)
        top, bottom = max(y + min(dy, 0.0) - reach, 0.0), min(y + max(dy, 0.0) + reach, rows - 1.0)
        for row in range(math.ceil(top), math.floor(bottom) + 1):
            crossing = x + slope * (row - y)
            first, last = max(crossing - spread, left), min(crossing + spread, right)
            for column in range(math.ceil(first), math.floor(last) + 1):
                along = min(max(((column - x) * dx + (row - y) * dy) * inverse_square, 0.0), 1.0)
                distance = math.sqrt((column - x - along * dx) ** 2 + (row - y - along * dy) ** 2)
                cover = min(max(reach - distance, 0.0), 1.0)
                plane[row, column] = max(plane[row, column], int(cover * (level + along * gain) + 0.5))


@kernel
def fill_yuv420(plane: Plane, palette: Plane, luma: Plane, blue: Plane, red: Plane) -> None:
    """Look the levels up in a palette of Y, U and V. Four pixels share their mean level's colour.

    Most of a frame is background, which the caller has filled in.
    """
    pairs = plane.view(np.uint16)
    for row in range(plane.shape[0] // 2):
        upper, lower = 2 * row, 2 * row + 1
        for column in range(plane.shape[1] // 2):
            if not pairs[upper, column] | pairs[lower, column]:
                continue
            left, right = 2 * column, 2 * column + 1
            a, b, c, d = plane[upper, left], plane[upper, right], plane[lower, left], plane[lower, right]
            luma[upper, left], luma[upper, right] = palette[0, a], palette[0, b]
            luma[lower, left], luma[lower, right] = palette[0, c], palette[0, d]
            mean = (a + b + c + d + 2) // 4
            blue[row, column], red[row, column] = palette[1, mean], palette[2, mean]
