"""The arguments and options that the guess commands share."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeAlias

import typer

from ludometry.guess.protocol import Game
from ludometry.guess.registry import GAMES, game

if TYPE_CHECKING:
    from ludometry.guess.optimal import Tree

STRATEGIES = "expected (the default), lookahead, entropy or minimax; for mahjong also weighted."

Clues: TypeAlias = Annotated[
    list[str] | None, typer.Argument(metavar="[CLUE]...", help="GUESS:FEEDBACK, such as crane:bybbg.")
]
Strategy: TypeAlias = Annotated[str | None, typer.Option("--strategy", metavar="NAME", help=STRATEGIES)]
TreeFile: TypeAlias = Annotated[
    Path | None, typer.Option("--tree", metavar="FILE", help="Play from a tree that `guess optimal` saved.")
]
HighContrast: TypeAlias = Annotated[
    bool, typer.Option("--high-contrast", help="Orange and blue, for colour-blind players.")
]
_GameName: TypeAlias = Annotated[
    str,
    typer.Argument(metavar="GAME", help=f"One of {', '.join(GAMES)}.", autocompletion=lambda: list(GAMES)),
]


class GameOption(NamedTuple):
    group: str
    kind: type
    flag: str
    about: str
    metavar: str | None = None

    def annotation(self) -> Any:
        option = typer.Option(
            self.flag, metavar=self.metavar, help=self.about, show_default=False, rich_help_panel=self.group
        )
        return Annotated[self.kind | None, option]


_RULES, _LISTS, _SINGLE, _MAHJONG = "Rules", "Word lists and prior", "Single games", "Mahjong"
GAME_OPTIONS = {
    "hard": GameOption(_RULES, bool, "--hard", "Greens stay in place, and revealed symbols are used again."),
    "ultra_hard": GameOption(_RULES, bool, "--ultra-hard", "Every guess must fit all clues."),
    "max_guesses": GameOption(_RULES, int, "--max-guesses", "The guesses that a game allows.", "N"),
    "answers": GameOption(_LISTS, Path, "--answers", "The possible answers, all equally likely.", "FILE"),
    "guesses": GameOption(_LISTS, Path, "--guesses", "The further words that the game accepts.", "FILE"),
    "prior": GameOption(_LISTS, str, "--prior", "frequency or uniform; mahjong: fitted or natural.", "NAME"),
    "frequencies": GameOption(_LISTS, Path, "--frequencies", "Words and their frequencies.", "FILE"),
    "midpoint": GameOption(_LISTS, float, "--midpoint", "The rank at which the prior is a half.", "RANK"),
    "width": GameOption(_LISTS, float, "--width", "How slowly the prior falls around that rank.", "RANKS"),
    "commutative": GameOption(_SINGLE, bool, "--commutative/--no-commutative", "Nerdle: a reordering wins."),
    "hints": GameOption(_SINGLE, bool, "--hints/--no-hints", "Kotobade: the three further colours."),
    "pegs": GameOption(_SINGLE, int, "--pegs", "Mastermind: pegs in a code.", "N"),
    "colours": GameOption(_SINGLE, int, "--colours", "Mastermind: colours to choose from.", "N"),
    "round": GameOption(_MAHJONG, str, "--round", "The round wind.", "WIND"),
    "seat": GameOption(_MAHJONG, str, "--seat", "The seat wind.", "WIND"),
    "ron": GameOption(_MAHJONG, bool, "--ron", "The hand won on a discard."),
    "tsumo": GameOption(_MAHJONG, bool, "--tsumo", "The hand won on its own draw."),
    "weights": GameOption(_MAHJONG, str, "--weights", "Nine weights, or a file of them.", "WEIGHTS"),
}
"""By the names that `game` takes."""

_SHARED = [
    Parameter(key, Parameter.KEYWORD_ONLY, default=None, annotation=option.annotation())
    for key, option in GAME_OPTIONS.items()
]


class Setup(NamedTuple):
    """A game as the command line names it."""

    name: str
    options: Mapping[str, Any]

    def game(self, **changes: Any) -> Game:
        return game(self.name, **{**self.options, **changes})


def with_setup(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command, whose first parameter is a `Setup`, the GAME argument and every game's options."""

    @wraps(command)
    def run(name: str, **arguments: Any) -> None:
        command(Setup(name, {option: arguments.pop(option) for option in GAME_OPTIONS}), **arguments)

    _, *own = signature(command).parameters.values()
    parameters = [Parameter("name", Parameter.POSITIONAL_OR_KEYWORD, annotation=_GameName), *own, *_SHARED]
    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def with_game(command: Callable[..., None]) -> Callable[..., None]:
    """The same for a command whose first parameter is a `Game`."""
    return with_setup(wraps(command)(lambda setup, **arguments: command(setup.game(), **arguments)))


def load_tree(game: Game, path: Path | None) -> "Tree | None":
    if path is None:
        return None

    from ludometry.guess.optimal import read_tree

    return read_tree(game, path)
