"""The games by name. Each is loaded only when it is asked for."""

from importlib import import_module
from inspect import signature
from typing import Any

from ludometry.core.errors import InputError, choose
from ludometry.guess.protocol import Game

GAMES = {
    "wordle": "wordle:wordle",
    "nerdle": "nerdle:classic",
    "nerdle-micro": "nerdle:micro",
    "nerdle-mini": "nerdle:mini",
    "nerdle-midi": "nerdle:midi",
    "nerdle-maxi": "nerdle:maxi",
    "primel": "primel:primel",
    "kotobade": "kotobade:kotobade",
    "mastermind": "mastermind:mastermind",
    "bulls-and-cows": "mastermind:bulls_and_cows",
    "dordle": "boards:dordle",
    "quordle": "boards:quordle",
    "mahjong": "mahjong:mahjong",
}
"""The module in `games`, and the function in it that takes the game's options."""


def game(name: str, **options: Any) -> Game:
    """A game by name, such as `game("wordle", hard=True)`. An option that is None is left at its default."""
    name = choose("game", name, GAMES)
    module, _, function = GAMES[name].partition(":")
    make = getattr(import_module(f"ludometry.guess.games.{module}"), function)
    options = {option: value for option, value in options.items() if value is not None}
    if foreign := options.keys() - signature(make).parameters.keys():
        raise InputError(f"{name} has no option '{min(foreign).replace('_', '-')}'")
    made: Game = make(**options)
    return made
