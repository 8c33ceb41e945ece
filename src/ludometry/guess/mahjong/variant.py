"""What the game shows above the board: the two winds and the kind of win."""

from typing import NamedTuple

from ludometry.core.errors import InputError, quoted
from ludometry.guess.mahjong.tiles import folded

WINDS = ("east", "south", "west", "north")
_DRAGONS = (4, 5, 6)
_WIND_SPELLINGS = {
    spelling: wind
    for wind, name in enumerate(WINDS)
    for spelling in (name, name[0], f"{wind + 1}", f"{wind + 1}z", "東南西北"[wind], "🀀🀁🀂🀃"[wind])
}


class Variant(NamedTuple):
    """Winds count from 0 for east."""

    round: int
    seat: int
    ron: bool

    @property
    def valued(self) -> frozenset[int]:
        """The ranks of the honours whose triplet is a yaku."""
        return frozenset((self.round, self.seat, *_DRAGONS))

    @property
    def win(self) -> str:
        return "ron" if self.ron else "tsumo"

    def __str__(self) -> str:
        return f"{self.win} in the {WINDS[self.round]} round from the {WINDS[self.seat]} seat"


def read_wind(text: str | int) -> int:
    if (typed := folded(str(text))) not in _WIND_SPELLINGS:
        raise InputError(f"unknown wind {quoted(text)}; choose from {', '.join(WINDS)}, or 1 to 4")
    return _WIND_SPELLINGS[typed]
