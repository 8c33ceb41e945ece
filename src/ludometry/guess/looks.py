"""How a game shows itself, on a screen and in a share grid."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

BETWEEN_BOARDS = "/"
SOLVED = "x"
"""The feedback of a board that an earlier guess solved."""


class Paint(NamedTuple):
    """A feedback letter as a share grid's emoji, and as a tile's background."""

    emoji: str
    colour: str


GREEN, YELLOW, GREY = Paint("🟩", "#3f8a45"), Paint("🟨", "#a8861a"), Paint("⬛", "#4a4d52")
ORANGE, BLUE, PURPLE = Paint("🟧", "#d55e00"), Paint("🟦", "#0072b2"), Paint("🟪", "#8e3b96")


@dataclass(frozen=True)
class Look:
    """The defaults are Wordle's. A game whose feedback counts pegs, and marks no tile, has no `paints`."""

    title: str
    paints: Mapping[str, Paint] = field(default_factory=lambda: {"g": GREEN, "y": YELLOW, "b": GREY})
    high_contrast: Mapping[str, Paint] = field(default_factory=lambda: {"g": ORANGE, "y": BLUE})
    """The paints that differ in high contrast."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What a tile shows, where that is not its symbol."""
    inks: Mapping[str, str] = field(default_factory=dict)
    """The colour of a tile's label, where that is not white."""
    boards: int = 1
    """The words that are guessed at once. Feedback has a part for each, with `BETWEEN_BOARDS` between."""

    def paint(self, mark: str, high_contrast: bool = False) -> Paint:
        return self.high_contrast.get(mark, self.paints[mark]) if high_contrast else self.paints[mark]
