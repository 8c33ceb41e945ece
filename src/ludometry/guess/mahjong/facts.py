"""What all remaining answers have in common, in words. It follows from the colours and the rules."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from ludometry.guess.mahjong.arrays import Integers
from ludometry.guess.mahjong.lattice import Lattice, Layer
from ludometry.guess.mahjong.suits import BLOCKS, NO_WIN, Suit
from ludometry.guess.mahjong.tiles import COPIES, HAND, HELD, KINDS, NAMES, RANKS, spell


def facts_of(lattice: Lattice) -> list[str]:
    least, most, slots, blocks = [], [], [], []
    for index, (suit, layer) in enumerate(zip(lattice.suits, lattice.layers, strict=True)):
        patterns = np.unique(layer.parts // (RANKS + 1))
        least += suit.copies[patterns].min(axis=0).tolist()
        most += suit.copies[patterns].max(axis=0).tolist()
        slots += _slots(suit, layer).tolist()
        shared = np.bitwise_and.reduce(suit.blocks[patterns])
        tiles = np.arange(RANKS) + index * RANKS
        blocks += [spell(tiles.repeat(block)) for bit, block in enumerate(BLOCKS) if shared >> bit & 1]
    sentences = {
        "Out": " ".join(_by_suit([tile for tile in range(KINDS) if not most[tile]])),
        "Copies": "; ".join(_copies(least[:KINDS], most[:KINDS])),
        "Fixed slots": ", ".join(_fixed(slots)),
        "Certain blocks": " ".join(blocks),
    }
    return [f"{topic}: {known}." for topic, known in sentences.items() if known]


def _slots(suit: Suit, layer: Layer) -> Integers:
    """For each rank, a bit for each slot that it has in some answer."""
    patterns, wins = np.divmod(layer.parts, RANKS + 1)
    winning = wins[:, None] == np.arange(NO_WIN)
    held = suit.copies[patterns].astype(np.int64) - winning
    ends = layer.first_slots[:, None] + held.cumsum(axis=1)
    slots: Integers = np.bitwise_or.reduce((1 << ends) - (1 << ends - held) | winning * (1 << HELD))
    return slots


def _by_suit(tiles: list[int]) -> Iterator[str]:
    return (spell(run) for _, run in groupby(tiles, lambda tile: tile // RANKS))


def _copies(least: list[int], most: list[int]) -> Iterator[str]:
    ranges = list(zip(least, most, strict=True))
    for low, high in sorted(set(ranges) - {(0, 0), (0, COPIES)}, key=lambda span: (-span[0], span[1])):
        if low == high:
            amount = f"exactly {low}"
        else:
            amount = f"at least {low}" if high == COPIES else f"{low} to {high}" if low else f"at most {high}"
        tiles = [tile for tile, span in enumerate(ranges) if span == (low, high)]
        yield f"{amount} of {'each of ' * (len(tiles) > 1)}{' '.join(_by_suit(tiles))}"


def _fixed(slots: list[int]) -> Iterator[str]:
    for slot in range(HAND):
        tiles = [tile for tile, allowed in enumerate(slots) if allowed >> slot & 1]
        if len(tiles) == 1:
            yield f"{'the winning tile' if slot == HELD else slot + 1} is {NAMES[tiles[0]]}"
