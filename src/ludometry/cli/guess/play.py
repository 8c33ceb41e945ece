"""`guess play`."""

from typing import Annotated

import typer

from ludometry import guess
from ludometry.cli import output
from ludometry.cli.guess import prompt
from ludometry.cli.guess.options import HighContrast, Strategy, with_game
from ludometry.cli.guess.tiles import Tiles
from ludometry.cli.options import Seed, examples
from ludometry.core.errors import InputError
from ludometry.core.text import counted

_HELP = "Type a guess, /hint (again for a stronger one) or /quit."
_COMMANDS = ("hint", "?", "help", "quit", "exit", "q")


def register(app: typer.Typer) -> None:
    app.command(
        epilog=examples("ludometry guess play wordle", "ludometry guess play nerdle --high-contrast")
    )(play)


@with_game
def play(
    game: guess.Game,
    answer: Annotated[
        str | None, typer.Option("--answer", metavar="WORD", help="Set the answer, for someone else to find.")
    ] = None,
    seed: Seed = None,
    strategy: Strategy = None,
    high_contrast: HighContrast = False,
) -> None:
    """Play a game in the terminal."""
    so_far = guess.play(game, answer=answer, seed=seed, strategy=strategy)
    game, tiles = so_far.game, Tiles(so_far.game, high_contrast)
    allowed = f", {counted(game.max_guesses, 'guess', 'guesses')}" if game.max_guesses else ""
    mode = "" if game.mode == "normal" else f", {game.mode} mode"
    output.say(f"{game.look.title}: {game.length} tiles{allowed}{mode}", style="bold")
    output.say(_HELP)
    tiles.say_legend()
    _show(so_far, tiles)
    prompt.prepare()
    hints = 0
    while not so_far.over:
        line = prompt.ask(f"{len(so_far.clues) + 1}{f'/{game.max_guesses}' if game.max_guesses else ''}> ")
        command = "quit" if line is None else _command(so_far, line)
        if command in ("quit", "exit", "q"):
            break
        with prompt.forgiving():
            if command == "help":
                output.say(_HELP)
            elif command:
                output.say(so_far.hint(hints))
                hints += 1
            else:
                so_far, hints = so_far.after(line or ""), 0
                _show(so_far, tiles)
    _show_ending(so_far, high_contrast)


def _command(so_far: guess.Round, line: str) -> str | None:
    """A command needs its slash only where it is one of the game's words."""
    command = line.lower().removeprefix("/")
    try:
        is_guess = command in _COMMANDS and so_far.game.accepts(so_far.game.read_guess(line))
    except InputError:
        is_guess = False
    return command if command in _COMMANDS and not is_guess else None


def _show(so_far: guess.Round, tiles: Tiles) -> None:
    output.say()
    if so_far.clues:
        tiles.say_clues(so_far.clues)
        output.say()
    if not so_far.over:
        tiles.say_symbols(so_far.symbols())
        output.say()


def _show_ending(so_far: guess.Round, high_contrast: bool) -> None:
    if so_far.won:
        output.say(f"Solved in {counted(len(so_far.clues), 'guess', 'guesses')}.", style="bold")
    else:
        output.say(f"The answer was {so_far.answer}.", style="bold")
    if so_far.over:
        grid = so_far.share(high_contrast)
        if not output.can_show(grid):
            grid = "\n".join([grid.partition("\n")[0], "", *(clue.feedback for clue in so_far.clues)])
        output.say(f"\n{grid}")
