"""Tells from random games how many positions a game has at least."""

from ludometry.rules.backends.native import sampling
from ludometry.rules.backends.native.engine import Engine
from ludometry.rules.backends.native.interning import interned
from ludometry.rules.backends.native.layout import Interned
from ludometry.rules.backends.native.runtime import linked
from ludometry.rules.routines import Words, watched

_MOST_TEXT = 1 << 26


def sized_up(engine: Engine, moves: int, *, counts_choices: bool = True) -> tuple[float, Interned]:
    """The estimate, and the positions that so many moves have come to."""
    tally = sampling.Tally.new(
        context=engine.context(0),
        values=interned(moves, _MOST_TEXT),
        counts=Words.new(moves),
        depths=Words.new(moves),
    )
    watched(
        "Sizing up the game", engine.control, [lambda: linked(sampling.walk)(tally, moves, counts_choices)]
    )
    unseen: float = linked(sampling.unseen_positions)(tally, Words.new(2 * sampling.DEPTHS))
    return tally.values.count + unseen, tally.values
