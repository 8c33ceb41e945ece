"""`guess evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from ludometry import guess
from ludometry.cli import output
from ludometry.cli.guess.options import Strategy, with_game
from ludometry.cli.options import Csv, Jobs, Json, examples
from ludometry.core.text import counted, percent
from ludometry.guess.word_files import read_entries


def register(app: typer.Typer) -> None:
    app.command(epilog=examples("ludometry guess evaluate wordle --targets answers.txt --opener crane"))(
        evaluate
    )


@with_game
def evaluate(
    game: guess.Game,
    targets: Annotated[
        Path | None, typer.Option("--targets", metavar="FILE", help="Play these, without telling the solver.")
    ] = None,
    openers: Annotated[
        list[str] | None,
        typer.Option("--opener", metavar="GUESS", help="A fixed first guess; repeat for more."),
    ] = None,
    strategy: Strategy = None,
    jobs: Jobs = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Play every answer, and count the guesses."""
    played = read_entries(targets) if targets else None
    result = guess.evaluate(game, played, openers=openers or (), strategy=strategy, jobs=jobs)
    output.report(result, lambda: _show(result), as_json=as_json, as_csv=as_csv, table=result.table)


def _show(result: guess.Evaluation) -> None:
    output.say(
        f"{counted(result.games, 'game')} from {result.opener}: {result.total:,} guesses, "
        f"mean {result.mean:.4f}, {counted(result.failures, 'failure')}.\n"
    )
    peak = max(result.distribution.values())
    rows = [
        (guesses, f"{games:,}", percent(games / result.games), output.bar(games / peak))
        for guesses, games in result.distribution.items()
    ]
    output.say_table(["guesses", "games", "share", ""], rows, left=[3])
    if result.hardest:
        output.say("\nHardest:")
        output.say_table(
            ["", ""], [(each.answer, " ".join(each.guesses)) for each in result.hardest[:5]], [0, 1]
        )
