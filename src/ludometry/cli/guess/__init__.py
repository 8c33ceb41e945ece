"""`ludometry guess`."""

from typing import Any

import typer
from typer.core import TyperCommand

from ludometry.cli.guess import advice, assist, evaluation, mahjong, openers, optimal, play, review
from ludometry.cli.options import examples


class _GroupedHelp(TyperCommand):
    """Lists options under their `rich_help_panel`, which typer's plain help ignores."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        groups: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                heading = (
                    getattr(parameter, "rich_help_panel", None) or f"{parameter.param_type_name}s".title()
                )
                groups.setdefault(heading, []).append(record)
        for heading, records in groups.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)


def register(app: typer.Typer) -> None:
    guess = typer.Typer(
        help="Best play in Wordle and its family.",
        no_args_is_help=True,
        epilog=examples("ludometry guess next wordle crane:bybbg", "ludometry guess play nerdle"),
    )
    for module in (advice, assist, play, review, openers, evaluation, optimal, mahjong):
        module.register(guess)
    for command in guess.registered_commands:
        command.cls = _GroupedHelp
    app.add_typer(guess, name="guess")
