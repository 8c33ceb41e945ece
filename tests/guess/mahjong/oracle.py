"""The rules according to the `mahjong` package, and every answer of a reduced tile set by brute force."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb, prod

from mahjong.agari import Agari
from mahjong.hand_calculating.hand import HandCalculator
from mahjong.hand_calculating.hand_config import HandConfig

from ludometry.guess.mahjong.tiles import ORPHANS, read_tiles, spell_hand


def is_complete(tiles):
    return Agari.is_agari([tiles.count(tile) for tile in range(34)])


def accepts(tiles, variant):
    physical = [4 * tile + tiles[:slot].count(tile) for slot, tile in enumerate(tiles)]
    config = HandConfig(
        is_tsumo=not variant.ron, round_wind=27 + variant.round, player_wind=27 + variant.seat
    )
    return max(Counter(tiles).values()) <= 4 and not (
        HandCalculator.estimate_hand_value(physical, physical[-1], config=config).error
    )


def melds_of(kinds):
    runs = [(low, low + 1, low + 2) for low in kinds if low < 27 and low % 9 < 7]
    return [(tile,) * 3 for tile in kinds] + [run for run in runs if set(run) <= set(kinds)]


@cache
def answers(tile_set, variant):
    """Each answer that can be made from these tiles, with its weight under the natural prior."""
    wall = Counter(read_tiles(tile_set))
    kinds, possible = list(wall), [meld for meld in melds_of(wall) if Counter(meld) <= wall]
    hands = [
        (*sum(melds, ()), pair, pair)
        for melds in combinations_with_replacement(possible, 4)
        for pair in kinds
    ]
    hands += [2 * pairs for pairs in combinations(kinds, 7)]
    hands += [(*ORPHANS, extra) for extra in ORPHANS if set(ORPHANS) <= set(kinds)]
    weights = {}
    for hand in {tuple(sorted(hand)) for hand in hands}:
        if not Counter(hand) <= wall:
            continue
        ways = prod(comb(4, count) for count in Counter(hand).values())
        for winning, copies in Counter(hand).items():
            held = list(hand)
            held.remove(winning)
            if accepts(answer := (*held, winning), variant):
                weights[spell_hand(answer)] = copies * ways
    return weights
