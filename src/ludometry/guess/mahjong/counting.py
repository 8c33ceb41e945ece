"""How many winning hands there are, counted suit by suit."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ludometry.core.results import Method, Result, Table
from ludometry.guess.mahjong import summary as s
from ludometry.guess.mahjong.opening import all_answers
from ludometry.guess.mahjong.suits import suits_of
from ludometry.guess.mahjong.tiles import HAND
from ludometry.guess.mahjong.variant import Variant

_SHAPE = s.COUNTERS | s.MELDS | s.ONLY_PAIRS | s.ONLY_ORPHANS


@dataclass(frozen=True)
class Census(Result):
    """A hand is 14 tiles in no order. An answer is a hand with one of its tiles as the winning one."""

    method: Method
    hands: int
    four_melds_and_a_pair: int
    all_triplets: int
    seven_pairs: int
    thirteen_orphans: int
    answers: int
    ron_answers_winds_differ: int
    ron_answers_winds_equal: int

    def table(self) -> Table:
        return Table(("what", "count"), [item for item in self.to_json().items() if item[0] != "method"])


def _hands_by_shape() -> Counter[int]:
    hands = Counter({s.NO_SUITS: 1})
    for suit in suits_of(Variant(0, 0, ron=False)):
        sizes = suit.copies.sum(axis=1, dtype=np.int64)
        shapes = np.bitwise_or.reduce(suit.summaries, axis=1) & _SHAPE & ~s.COUNTERS
        shapes += s.HELD_TILES * sizes + s.PAIRS * (sizes % 3 == 2)
        without_sequences = np.isin(suit.copies, (0, 2, 3)).all(axis=1)
        shapes += s.CONCEALED_TRIPLETS * (suit.copies == 3).sum(axis=1) * without_sequences
        patterns, joined = Counter(shapes.tolist()), Counter[int]()
        for before, ways in hands.items():
            for shape, count in patterns.items():
                if s.number_of(s.HELD_TILES, after := s.join(before, shape)) <= HAND:
                    joined[after] += ways * count
        hands = joined
    return hands


def census() -> Census:
    """The exact numbers of winning hands and of answers."""
    by_shape = _hands_by_shape()
    shapes, counts = np.array(list(by_shape)), np.array(list(by_shape.values()))
    counts *= s.number_of(s.HELD_TILES, shapes) == HAND
    melds = s.has_shape(shapes & ~(s.ONLY_PAIRS | s.ONLY_ORPHANS))
    kinds = (
        s.has_shape(shapes),
        melds,
        melds & (s.number_of(s.CONCEALED_TRIPLETS, shapes) == 4),
        shapes & s.ONLY_PAIRS != 0,
        shapes & s.ONLY_ORPHANS != 0,
    )
    variants = (Variant(0, 0, ron=False), Variant(0, 1, ron=True), Variant(0, 0, ron=True))
    return Census(
        "exact",
        *(int(counts[kind].sum()) for kind in kinds),
        *(all_answers(variant, "natural").count for variant in variants),
    )
