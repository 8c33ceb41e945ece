"""The part of the curve that a frame shows. Only that part is held, however long the film."""

import math
from typing import NamedTuple

import numpy as np

from ludometry.core.progress import note_once
from ludometry.zeta.curve import Stretch, sampled, samples_per_unit
from ludometry.zeta.inputs import Complexes, Reals
from ludometry.zeta.video.film import Film

_SAMPLES_IN_A_PIECE = 4_000
_USUAL_SIDE = 1080


class Trail(NamedTuple):
    """The curve up to the head, the zeros on it, and how many zeros lie between height 0 and the head."""

    t: Reals
    points: Complexes
    zeros: Reals
    zero_count: int


class Track:
    """Computes the curve in pieces as the head reaches them, and drops each once it has faded."""

    def __init__(self, film: Film) -> None:
        self.film = film
        self._fineness = math.sqrt(max(min(film.width, film.height) / _USUAL_SIDE, 0.5))
        self._length = _SAMPLES_IN_A_PIECE / samples_per_unit(max(-film.start, film.stop))
        self._pieces: dict[int, Stretch] = {}

    def _piece(self, number: int) -> Stretch:
        start, stop = (self.film.start + edge * self._length for edge in (number, number + 1))
        piece = sampled(start, min(stop, self.film.stop), self.film.sigma, self._fineness)
        if not piece.complete:
            note_once("Turing's method could not confirm the count of zeros everywhere in this video")
        return piece

    def _hold(self, oldest: float, newest: float) -> None:
        first, last = (int((t - self.film.start) / self._length) for t in (oldest, newest))
        if list(self._pieces) == (numbers := list(range(first, last + 1))):
            return
        self._pieces = {number: self._pieces.get(number) or self._piece(number) for number in numbers}
        pieces = self._pieces.values()
        self._t = np.concatenate([piece.t for piece in pieces])
        self._points = np.concatenate([piece.points for piece in pieces])
        self._zeros = np.unique(np.concatenate([piece.zeros for piece in pieces]))
        self._zeros_before = self._pieces[first].zeros_before

    def trail_to(self, t: float) -> Trail:
        oldest = max(t - self.film.look.reach, self.film.start)
        self._hold(oldest, t)
        first, last = np.searchsorted(self._t, [oldest, t], side="right")
        shown = slice(max(first - 1, 0), last)
        around = slice(max(last - 1, 0), last + 1)
        head = np.interp(t, self._t[around], self._points[around])
        passed = int(np.searchsorted(self._zeros, t, side="right"))
        heights, points = np.append(self._t[shown], t), np.append(self._points[shown], head)
        return Trail(heights, points, self._zeros[:passed], self._zeros_before + passed)
