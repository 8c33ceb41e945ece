"""All routines of native games, as one library that is compiled once and kept on disk."""

from collections.abc import Callable
from functools import cache
from typing import Any

from ludometry.rules.backends.native import (
    asking,
    backing_up,
    chance,
    comparing,
    containers,
    cursors,
    dicts,
    expanding,
    freezing,
    indexing,
    interning,
    numbers,
    objects,
    sampling,
)
from ludometry.rules.primitives import PRIMITIVES
from ludometry.rules.routines.linking import Routine

_FILES = (asking, chance, comparing, containers, cursors, dicts, indexing, numbers, objects)
OF_PRIMITIVES: dict[str, Routine] = {
    name: found
    for file in _FILES
    for name, found in vars(file).items()
    if isinstance(found, Routine) and found.function.__module__ == file.__name__
    if name in PRIMITIVES or name.startswith("real_")
}
"""A routine that has the name of a primitive does its work, or else gives `UNHANDLED`."""

EXPORTED = (
    *OF_PRIMITIVES.values(),
    asking.ask,
    backing_up.solve,
    backing_up.gather,
    dicts.build_index,
    expanding.explore,
    freezing.thaw,
    freezing.thaw_lasting,
    interning.intern,
    interning.look_up,
    interning.clear,
    sampling.play_games,
    sampling.walk,
    sampling.unseen_positions,
)


def address_of(routine: Any) -> int:
    found: int = routine.address_in(__name__)
    return found


@cache
def linked(routine: Any) -> Callable[..., Any]:
    """A routine of this library, for Python to call."""
    found: Callable[..., Any] = routine.within(__name__)
    return found
