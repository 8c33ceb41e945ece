"""Finds out whether one game of a script affects the next, through something that it has changed.

Each game is played twice with the same luck: once on what the games before it have left, and once afresh. If
games are independent, both give the same result. The order of a list is ignored where chance picks from it,
so that a deck which is only reshuffled whole makes no difference.
"""

import inspect
from collections.abc import Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any

import numpy as np

from ludometry.core.errors import InputError
from ludometry.rules.language.source import Source
from ludometry.rules.play.cpython.luck import Luck
from ludometry.rules.play.cpython.player import Player
from ludometry.rules.play.cpython.portraits import portrait
from ludometry.rules.scripts import Excerpt, trees

_GAMES_WITHOUT_MEMORY, _MOST_GAMES = 100, 3_000
"""Few will do while each game ends in a state that owes nothing to the earlier ones."""
_MOST_STEPS = 300_000
_LONGEST_SORTED = 2_000
_VARIABLES_NAMED = 3


class _OrderBlindLuck(Luck):
    """It also knows the list that was shuffled, as long as nothing has been drawn since."""

    def __init__(self) -> None:
        super().__init__(0)
        self.just_shuffled: list[Any] | None = None

    def arranged(self, items: Any, places: Sequence[int]) -> Sequence[int]:
        if not isinstance(items, list | np.ndarray) or len(items) > _LONGEST_SORTED:
            return places
        order = sorted(range(len(items)), key=[portrait(each) for each in items].__getitem__)
        return [order[place] for place in places]

    def note_shuffle(self, cards: Any) -> None:
        self.just_shuffled, self._as_shuffled, self._state = cards, list(cards), self.getstate()

    @property
    def has_just_shuffled(self) -> bool:
        cards = self.just_shuffled
        if not isinstance(cards, list) or self._state != self.getstate():
            return False
        return list(map(id, cards)) == list(map(id, self._as_shuffled))

    def start(self, seed: int) -> None:
        """A shuffle that was the last thing to happen belongs to the game that comes, so it is done anew."""
        if (cards := self.just_shuffled) and self.has_just_shuffled:
            cards.sort(key=portrait)
            Random(-seed - 0.5).shuffle(cards)
        self.just_shuffled = None
        self.restart(seed)


class _Copy:
    """One run of the script."""

    def __init__(self, source: Source, excerpt: Excerpt, given: Mapping[str, Any]) -> None:
        self._luck = _OrderBlindLuck()
        self.shuffles_ahead = False
        """Whether games end by shuffling for the next. Only then is a shuffle in the set-up such a one."""
        self.player = Player(source, excerpt, given, self._luck)

    def set_up(self) -> None:
        self._luck.start(0)
        self._game = self.player.set_up()
        if not self.shuffles_ahead:
            self._luck.just_shuffled = None

    @property
    def has_just_shuffled(self) -> bool:
        return self._luck.has_just_shuffled

    def result(self, number: int) -> Any:
        self._luck.start(number)
        try:
            return portrait(self.player.play())
        except InputError:
            return None

    @property
    def variables(self) -> dict[str, Any]:
        """All that outlives a game."""
        parameters = inspect.signature(self._game).parameters.values()
        defaults = {each.name: each.default for each in parameters if each.default is not each.empty}
        found = defaults | self.player.variables
        return {name: value for name, value in found.items() if name.isidentifier() and name[:2] != "__"}

    def state(self, *, in_order: bool) -> dict[str, str]:
        return {name: portrait(value, in_order=in_order) for name, value in self.variables.items()}


def carried_over(source: Source, excerpt: Excerpt, given: Mapping[str, Any]) -> InputError | None:
    """The error to raise, if a game depends on those before it."""
    with suppress(InputError):  # What is wrong with the script itself is for the solver to tell.
        used, fresh = _Copy(source, excerpt, given), _Copy(source, excerpt, given)
        if number := _first_difference(used, fresh):
            return _error(source, excerpt, _culprits(used, fresh, number))
    return None


def _first_difference(used: _Copy, fresh: _Copy) -> int | None:
    used.set_up()
    has_memory = False
    for number in range(1, _MOST_GAMES):
        fresh.set_up()
        if (result := fresh.result(number)) is None:
            return None
        if result != used.result(number):
            return number
        fresh.shuffles_ahead |= used.has_just_shuffled
        if number <= _GAMES_WITHOUT_MEMORY and not has_memory:
            has_memory = used.state(in_order=False) != fresh.state(in_order=False)
        if (not has_memory and number > _GAMES_WITHOUT_MEMORY) or fresh.player.steps > _MOST_STEPS:
            break
    return None


def _culprits(used: _Copy, fresh: _Copy, number: int) -> list[str]:
    """The variables that differ before a game; or one of them that changes its result by itself."""

    def rewind() -> None:
        used.set_up()
        fresh.set_up()
        for earlier in range(1, number):
            used.result(earlier)

    fresh.set_up()
    result = fresh.result(number)
    rewind()
    first = fresh.state(in_order=True)
    names = [name for name, value in used.state(in_order=True).items() if value != first.get(name)]
    for name in names[: 2 * _VARIABLES_NAMED] if len(names) > 1 else ():
        rewind()
        fresh.player.variables[name] = used.variables[name]
        if fresh.result(number) != result:
            return [name]
    return names[:_VARIABLES_NAMED]


def _error(source: Source, excerpt: Excerpt, names: list[str]) -> InputError:
    through = " or ".join(map(trees.as_written, names)) or "what it leaves changed"
    reason = f"one game affects the next through {through}, so the games of this script are not alike"
    places = (line for line in excerpt.statements if trees.bound(line) & set(names[:1]))
    return source.error(f"{reason}; set that up anew in each game", next(places, excerpt.function))
