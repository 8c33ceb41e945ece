"""The arguments and options that the guess commands share."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import typer

from ludometry.guess.registry import GAMES, game

Clues: TypeAlias = Annotated[
    list[str] | None, typer.Argument(metavar="[CLUE]...", help="GUESS:FEEDBACK, such as crane:bybbg.")
]
Strategy: TypeAlias = Annotated[
    str | None, typer.Option("--strategy", metavar="NAME", help="expected (the default) or entropy.")
]
_GameName: TypeAlias = Annotated[
    str,
    typer.Argument(metavar="GAME", help=f"One of {', '.join(GAMES)}.", autocompletion=lambda: list(GAMES)),
]


def _option(kind: type, flag: str, about: str, metavar: str | None = None) -> Any:
    return Annotated[kind | None, typer.Option(flag, metavar=metavar, help=about, show_default=False)]


_GAME_OPTIONS = {
    "answers": _option(Path, "--answers", "The possible answers, all equally likely.", "FILE"),
    "guesses": _option(Path, "--guesses", "The further words that the game accepts.", "FILE"),
    "hard": _option(bool, "--hard", "Greens stay in place, and revealed symbols are used again."),
    "ultra_hard": _option(bool, "--ultra-hard", "Every guess must fit all clues."),
    "max_guesses": _option(int, "--max-guesses", "The guesses that a game allows.", "N"),
    "prior": _option(str, "--prior", "frequency or uniform.", "NAME"),
    "frequencies": _option(Path, "--frequencies", "Words and their frequencies, for the prior.", "FILE"),
    "midpoint": _option(float, "--midpoint", "The rank by frequency at which the prior is a half.", "RANK"),
    "width": _option(float, "--width", "How slowly the prior falls around its midpoint.", "RANKS"),
}
"""By the names that `game` takes."""


def with_game(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command, whose first parameter is a `Game`, the GAME argument and every game's options."""

    @wraps(command)
    def run(name: str, **arguments: Any) -> None:
        options = {option: arguments.pop(option) for option in _GAME_OPTIONS}
        command(game(name, **options), **arguments)

    _, *own = signature(command).parameters.values()
    name = Parameter("name", Parameter.POSITIONAL_OR_KEYWORD, annotation=_GameName)
    shared = [
        Parameter(key, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for key, kind in _GAME_OPTIONS.items()
    ]
    parameters = [name, *own, *shared]
    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
