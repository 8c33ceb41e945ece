"""`ludometry guess`."""

import typer

from ludometry.cli.guess import advice, evaluation
from ludometry.cli.options import examples


def register(app: typer.Typer) -> None:
    guess = typer.Typer(
        help="Best play in Wordle and its family.",
        no_args_is_help=True,
        epilog=examples("ludometry guess next wordle crane:bybbg"),
    )
    for module in (advice, evaluation):
        module.register(guess)
    app.add_typer(guess, name="guess")
