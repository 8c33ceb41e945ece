"""Tiles and their notation. A tile is a number: nine for each of m, p and s, then the seven honours."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TypeAlias

from ludometry.core.errors import InputError, quoted
from ludometry.core.text import tidy
from ludometry.guess.mahjong import limits

Tiles: TypeAlias = tuple[int, ...]

SUITS, RANKS, KINDS, COPIES = 4, 9, 34, 4
HONOURS = 3
"""The last suit."""
HAND = 14
HELD = 13
"""The sorted tiles of an answer. This is also the slot of the winning tile."""

NAMES = tuple(f"{rank}{suit}" for suit in "mpsz" for rank in range(1, RANKS + 1))[:KINDS]
HONOUR_SIGNS = "東南西北白發中"
NUMBERS = {name: tile for tile, name in enumerate(NAMES)}
ORPHANS = (0, 8, 9, 17, 18, 26, *range(27, KINDS))
HONOUR_PROBES = ((*ORPHANS, 0), tuple(sorted(ORPHANS[-7:] * 2)))
"""Thirteen orphans and seven pairs: the hands that ask about every honour at once."""

_PICTURES = "🀇🀈🀉🀊🀋🀌🀍🀎🀏🀙🀚🀛🀜🀝🀞🀟🀠🀡🀐🀑🀒🀓🀔🀕🀖🀗🀘🀀🀁🀂🀃🀆🀅🀄"
_SIGNS = (
    {picture: tile for tile, picture in enumerate(_PICTURES)}
    | {sign: tile for tile, sign in enumerate(HONOUR_SIGNS, HONOURS * RANKS)}
    | {"発": NUMBERS["6z"]}
)
_SEPARATORS = re.compile("[\\s,+\ufe0e\ufe0f]")  # The last two ask for a tile as text or as an emoji.
_GROUP = re.compile(r"([0-9]+)([mpsz]?)|.")


def folded(text: str) -> str:
    """Typed text in lower case and ordinary width."""
    limits.TYPED.check(len(text))
    return unicodedata.normalize("NFKC", tidy(text)).lower().strip()


def read_tiles(text: str) -> Tiles:
    """Tiles typed as `234m`, `2m3m4m` or pictures. A red five, `0m`, is a five."""
    tiles: list[int] = []
    for group in _GROUP.finditer(plain := _SEPARATORS.sub("", folded(text))):
        ranks, suit = group.groups()
        if group[0] in _SIGNS:
            tiles.append(_SIGNS[group[0]])
        elif not ranks:
            raise InputError(f"{quoted(group[0])} in {quoted(text)} is not a tile; write tiles as 234m55z")
        elif not suit:
            found = f", not {quoted(plain[group.end()])}" if group.end() < len(plain) else ""
            raise InputError(f"{quoted(ranks)} in {quoted(text)} needs a suit after it: m, p, s or z{found}")
        else:
            tiles += (_tile(rank, suit) for rank in ranks)
    return tuple(tiles)


def _tile(rank: str, suit: str) -> int:
    name = f"5{suit}" if rank == "0" and suit != "z" else rank + suit
    if name not in NUMBERS:
        raise InputError(f"there is no tile {name}: the honours are 1z to 7z")
    return NUMBERS[name]


def check_copies(tiles: Sequence[int], text: str) -> None:
    for tile, copies in Counter(tiles).items():
        if copies > COPIES:
            raise InputError(
                f"{quoted(text)} has {copies} copies of {NAMES[tile]}, but there are only four of each tile"
            )


def spell(tiles: Iterable[int]) -> str:
    """Tiles in their order, with each suit letter written once for a run: `234m55z1m`."""
    runs = groupby((NAMES[tile] for tile in tiles), key=lambda name: name[1])
    return "".join("".join(name[0] for name in run) + suit for suit, run in runs)


def spell_hand(tiles: Sequence[int]) -> str:
    """The one form of a guess or an answer. The winning tile stands by itself: `1112345678999m5m`."""
    return spell(tiles[:HELD]) + NAMES[tiles[HELD]]


def as_answer(tiles: Sequence[int]) -> Tiles:
    """A hand as the game shows it: sorted, but for the winning tile."""
    return (*sorted(tiles[:HELD]), tiles[HELD])
