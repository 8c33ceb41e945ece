"""What a game may return or yield, and the results that this stands for."""

from fractions import Fraction
from math import isinf
from typing import Any

from ludometry.core.errors import InputError
from ludometry.rules import limits
from ludometry.rules.game import Column, Ending
from ludometry.rules.values.bags import Bag
from ludometry.rules.values.cards import Card
from ludometry.rules.values.containers import AnySet
from ludometry.rules.values.numbers import kind_of
from ludometry.rules.values.records import HIDDEN, Record
from ludometry.rules.values.vast import UndecidedError, Vast

_PLAIN = frozenset({int, bool, str})
_NUMBERS = (int, float, Fraction, Vast)


class UnsettledError(Exception):
    """A result holds a shuffled list."""


def is_number(value: Any) -> bool:
    return isinstance(value, _NUMBERS)


def _part(value: Any) -> Any:
    if isinstance(value, Vast):
        raise UndecidedError(value.die)
    return None if value is None else _result(value)


def _result(value: Any) -> Any:
    if type(value) in _PLAIN:
        return value
    if value is HIDDEN:
        raise UnsettledError
    if isinstance(value, tuple | list | Bag | AnySet):
        return tuple(map(_part, value))
    if isinstance(value, Card):
        return repr(value)[1:-1]
    if isinstance(value, Record) and value.kind.is_enum:
        return value.fields[value.kind.slots["name"]]
    if isinstance(value, Record) and (value.kind.is_value or {"__str__", "__repr__"} & {*value.kind.members}):
        return str(value)
    if isinstance(value, float) and isinf(value):
        raise InputError("a result cannot be infinite")
    if not (is_number(value) or isinstance(value, str)):
        raise InputError(f"a result is a number, a truth, a word or a tuple, not {kind_of(value)}")
    return value


def _columns(name: str | None, value: Any, players: int | None) -> dict[Column, Any]:
    """`players` is how many a sequence of numbers must have to be theirs, or 0 for any."""
    if type(value) in _PLAIN:
        return {Column(name): value}
    is_theirs = isinstance(value, tuple | list) and players in (0, len(value)) and all(map(is_number, value))
    if is_theirs and value:
        limits.PLAYERS.check(len(value))
        return {Column(name, player): _result(each) for player, each in enumerate(value)}
    return {} if value is None else {Column(name): _result(value)}


def ending(returned: Any, *, names_players: bool, may_be_empty: bool = False) -> Ending:
    """A named result that is None is one that this game does not make."""
    if returned is None and not may_be_empty:
        raise InputError("the game ends here without a result; return a number, a truth, a word or a tuple")
    if isinstance(returned, Record) and returned.kind.names_results:
        returned = {name: value for name, value in returned.named() if name in returned.kind.declared}
    if isinstance(returned, dict) and returned and all(type(name) in (int, str) for name in returned):
        limits.RESULTS.check(len(returned))
        named: dict[Any, Any] = {str(name): value for name, value in returned.items()}
    elif isinstance(returned, dict):
        raise InputError('named results are a dict with words as keys, as in {"turns": turns}')
    else:
        named = {None: returned}
    (name, first), *others = named.items()
    found = _columns(name, first, 0 if names_players else None)
    if names_players and not (found and all(map(is_number, found.values()))):
        raise InputError("a game that names players returns a number for each, as in `return wins(scores)`")
    for name, value in others:
        found |= _columns(name, value, max(len(first), 2) if names_players and not is_number(first) else None)
    return found


def as_told(value: Any) -> Any:
    """A value as an event has it, which no later change touches."""
    if isinstance(value, dict):
        return tuple(map(as_told, value.items()))
    if isinstance(value, list | tuple | AnySet):
        return tuple(map(as_told, value))
    if isinstance(value, Record):
        return (
            _result(value)
            if value.kind.is_enum
            else (value.kind.name, *(as_told(x) for _, x in value.named()))
        )
    return repr(value) if isinstance(value, Vast) else value
