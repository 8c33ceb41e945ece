"""Painting one frame: axes, pulses, the trail, its head and the read-out."""

import math
from functools import cache
from pathlib import Path

import numpy as np

from ludometry.core.errors import InputError
from ludometry.zeta import inputs
from ludometry.zeta.inputs import CRITICAL, Complexes, Reals
from ludometry.zeta.video.camera import Camera, View
from ludometry.zeta.video.film import Film
from ludometry.zeta.video.look import HEAD_LEVEL, LINE_LEVEL
from ludometry.zeta.video.raster import Plane, draw_line
from ludometry.zeta.video.track import Track, Trail

# Lengths are in pixels of a frame whose shorter side has this many.
_USUAL_SIDE = 1080
_HEAD_RADIUS, _GLOW_RADIUS = 4.5, 36
_PULSE_RADIUS, _PULSE_SECONDS, _MOST_PULSES = 90, 1.6, 6
_TICK_LENGTH = 5
_TEXT_SIZE, _TEXT_MARGIN = 24, 44
_AXIS_LEVEL, _PULSE_LEVEL, _TEXT_LEVEL = 30, 150, 115
_CIRCLE = np.exp(1j * np.linspace(0, math.tau, 65))


@cache
def _glyph(character: str, size: int) -> Plane:
    """A letter of the fixed-width font that matplotlib carries, so that digits do not jostle."""
    from matplotlib import get_data_path
    from PIL import Image, ImageDraw, ImageFont

    font = ImageFont.truetype(str(Path(get_data_path(), "fonts", "ttf", "DejaVuSansMono.ttf")), size)
    image = Image.new("L", (round(font.getlength("0")), sum(font.getmetrics())))
    ImageDraw.Draw(image).text((0, 0), character, fill=_TEXT_LEVEL, font=font)
    return np.asarray(image)


class Painter:
    """Paints the frames of a film, in any order."""

    def __init__(self, film: Film) -> None:
        self.film = film
        self.camera, self.track = Camera(film), Track(film)
        self._scale = min(film.width, film.height) / _USUAL_SIDE
        self._plane = np.empty((film.height, film.width), np.uint8)

    def paint(self, frame: int) -> Plane:
        """The levels of a frame, in a plane that the next call paints over."""
        look, t = self.film.look, self.film.height_at(frame)
        view, trail = self.camera.view_at(t), self.track.trail_to(t)
        self._plane.fill(0)
        if look.axes:
            self._axes(view)
        if look.pulse:
            self._pulses(view, (t - trail.zeros[-_MOST_PULSES:]) / self.film.pace)
        pixels, levels = self.pixels(view, trail.points), look.levels(t - trail.t)
        self._line(pixels, levels, look.line_width * (0.6 + 0.4 / LINE_LEVEL * levels))
        self._head(pixels[-1])
        if look.readout:
            self._readout(t, trail)
        return self._plane

    def pixels(self, view: View, points: Complexes) -> Complexes:
        """Where points of the complex plane fall, as column + i·row."""
        middle = complex(self.film.width - 1, self.film.height - 1) / 2
        return middle + (points.conj() - view.centre) * (self.film.height / 2 / view.half_height)

    def _line(self, pixels: Complexes, levels: Reals | float, widths: Reals | float) -> None:
        # Thinner than a pixel, a line would flicker as it moves.
        widths = np.maximum(np.full(len(pixels), widths * self._scale), 1.0)
        draw_line(self._plane, pixels, np.full(len(pixels), levels, float), widths)

    def _axes(self, view: View) -> None:
        """Both axes, with ticks at the whole numbers, or at a power of ten if the view is very wide."""
        far = abs(view.centre) + view.half_height * max(self.film.width / self.film.height, 1)
        step = 10.0 ** max(math.ceil(math.log10(far / 60)), 0)
        marks = step * np.arange(-math.ceil(far / step), math.ceil(far / step) + 1)
        for direction, across in ((1 + 0j, 1j), (1j, 1 + 0j)):
            # One line that steps aside at each mark, as many short ones cost more to start than to draw.
            detour = np.array([0, 1, -1, 0]) * across * _TICK_LENGTH * self._scale
            self._line(np.add.outer(self.pixels(view, marks * direction), detour).ravel(), _AXIS_LEVEL, 1.2)

    def _pulses(self, view: View, seconds_ago: Reals) -> None:
        """A ring for each recent zero, which widens and fades."""
        origin = self.pixels(view, np.zeros(1, complex))
        lives = seconds_ago[seconds_ago < _PULSE_SECONDS] / _PULSE_SECONDS
        for left in 1 - lives:
            radius = _PULSE_RADIUS * self._scale * (1 - left**2)
            self._line(origin + radius * _CIRCLE, _PULSE_LEVEL * left**2, 1.6)

    def _head(self, at: complex) -> None:
        """A bright dot in a soft glow."""
        dot, glow = max(_HEAD_RADIUS * self._scale, 1.5), max(_GLOW_RADIUS * self._scale, 5)
        top, left = math.ceil(at.imag - glow), math.ceil(at.real - glow)
        rows, columns = np.ogrid[top : at.imag + glow, left : at.real + glow]
        distance = np.sqrt((rows - at.imag) ** 2 + (columns - at.real) ** 2)
        halo = 0.8 * LINE_LEVEL * np.square(np.maximum(1 - distance / glow, 0) ** 2)
        levels = halo + (HEAD_LEVEL - halo) * np.clip(dot + 0.5 - distance, 0, 1)
        self._stamp(levels.astype(np.uint8), top, left)

    def _readout(self, t: float, trail: Trail) -> None:
        decimals = min(max(1 - math.floor(math.log10(self.film.pace) + 0.01), 0), 6)
        second = (
            f"zeros {abs(trail.zero_count):,}"
            if self.film.sigma == CRITICAL
            else f"Re s  {self.film.sigma:g}"
        )
        size, margin = max(round(_TEXT_SIZE * self._scale), 9), round(_TEXT_MARGIN * self._scale)
        bottom = self.film.height - margin
        for text in (second, f"t     {t:z,.{decimals}f}"):
            line = np.hstack([_glyph(character, size) for character in text])
            self._stamp(line, bottom - len(line), margin)
            bottom -= round(1.15 * len(line))

    def _stamp(self, patch: Plane, top: int, left: int) -> None:
        """Lay a patch on the frame, as far as it fits."""
        patch = patch[max(-top, 0) :, max(-left, 0) :]
        under = self._plane[max(top, 0) :, max(left, 0) :][: patch.shape[0], : patch.shape[1]]
        np.maximum(under, patch[: under.shape[0], : under.shape[1]], out=under)


def still(film: Film, frame: int) -> Plane:
    """One frame, counted from 0, as rows of red, green and blue. The frames before it are not drawn."""
    if inputs.whole(frame, "the number of the frame", least=0) >= film.frames:
        raise InputError(f"the film has no frame {frame:,}: its last is {film.frames - 1:,}")
    return film.look.palette()[Painter(film).paint(frame)]
