"""Playing as a person would: sorted hands, scored by the facts that they are likely to settle."""

from typing import NamedTuple

import numpy as np

from ludometry.guess.mahjong.arrays import Booleans, Bytes, Floats, Integers
from ludometry.guess.mahjong.bounds import Bounds
from ludometry.guess.mahjong.hands import Hands
from ludometry.guess.mahjong.tiles import HONOURS, KINDS, RANKS
from ludometry.guess.mahjong.weights import FACTS, Weights

_IMAGINED = 48
_CANDIDATES_WEIGHED = 64
_FEW = 3
"""With no more candidates than this, a person just tries the likeliest."""

# A set of tiles is a bit for each. Gaps keep the suits, and each honour, from having false neighbours.
_PLACES = [11 * (tile // RANKS) + tile % RANKS for tile in range(HONOURS * RANKS)] + [*range(33, 52, 3)]
_BITS = 1 << np.array(_PLACES)
_TILES = int(_BITS.sum())
_COPY_NUMBERS = np.arange(1, 4)[:, None, None]


class Options(NamedTuple):
    """Guesses, each with its chance to win and the new facts of each kind that it can expect."""

    guesses: Bytes
    win_chances: Floats
    gains: Floats

    def ranked(self, weights: Weights) -> Bytes:
        values = np.array(weights.values)
        scores = (self.gains @ (values / (abs(values).max() or 1))).round(9)
        return self.guesses[np.lexsort([-self.win_chances, -scores])]


def _sets(members: Booleans) -> Integers:
    sets: Integers = members[..., :KINDS] @ _BITS
    return sets


def count_facts(at_least: Integers, fewer: Integers) -> Integers:
    """The facts of each kind, from the tiles known to have at least, and fewer than, 1, 2 and 3 copies."""
    present, absent = at_least[0], fewer[0]
    possible = _TILES & ~absent
    alone = present & ~(possible << 1 | possible >> 1)
    may_start = possible & possible >> 1 & possible >> 2
    two_known = may_start & (present & (present >> 1 | present >> 2) | present >> 1 & present >> 2)
    sequence_starts = present & present >> 1 & present >> 2
    in_sequence = sequence_starts | sequence_starts << 1 | sequence_starts << 2
    enclosed = sequence_starts & ~(possible << 1 | possible >> 3)
    kinds = [
        absent,
        present,
        alone,
        in_sequence | at_least[1] | alone,
        in_sequence | present & fewer[1],  # A tile without a second copy can only be in a sequence.
        two_known,
        sequence_starts,
        at_least[2],
        enclosed | alone & (at_least[2] | fewer[2]),
    ]
    counts: Integers = np.bitwise_count(np.array(kinds)).astype(np.int64)
    return counts


def options_of(hands: Hands, probes: Hands, bounds: Bounds, is_last_guess: bool) -> Options:
    """`hands` are the candidates, likeliest first, and `probes` the other hands that may be played."""
    if len(hands) <= _FEW or is_last_guess:
        return Options(
            hands.tiles[:_FEW], hands.chances[:_FEW], np.zeros((min(len(hands), _FEW), len(FACTS)))
        )
    pools = [hands.thinned(_CANDIDATES_WEIGHED), probes]
    guesses = np.vstack([pool.tiles for pool in pools])
    win_chances = np.append(pools[0].chances, np.zeros(len(guesses) - len(pools[0])))
    imagined = hands.thinned(_IMAGINED)

    played = _sets(np.vstack([pool.copies for pool in pools]) >= _COPY_NUMBERS)[:, :, None]
    held = _sets(imagined.copies >= _COPY_NUMBERS)[:, None, :]
    at_least = _sets(bounds.least >= _COPY_NUMBERS)[:, :, None]
    fewer = _sets(bounds.most < _COPY_NUMBERS)[:, :, None]
    after = count_facts(at_least | played & held, fewer | np.bitwise_or.accumulate(played & ~held))
    gains = (after - count_facts(at_least, fewer)) @ imagined.masses
    # A guess that can neither win nor tell any two apart would be played for ever.
    useful = (win_chances > 0) | ((played & held) != (played & held)[:, :, :1]).any(axis=(0, 2))
    return Options(guesses[useful], win_chances[useful], gains.T[useful])
