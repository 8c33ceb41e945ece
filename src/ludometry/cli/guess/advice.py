"""`guess next`, `guess candidates` and `guess score`."""

from typing import Annotated

import typer

from ludometry import guess
from ludometry.cli import output
from ludometry.cli.guess.options import Clues, Strategy, with_game
from ludometry.cli.options import Csv, Json, examples
from ludometry.core.text import counted, percent

_CANDIDATES_ON_SCREEN = 40


def register(app: typer.Typer) -> None:
    app.command("next", epilog=examples("ludometry guess next wordle crane:bybbg --hard"))(next_guess)
    app.command(epilog=examples("ludometry guess candidates wordle crane:bybbg"))(candidates)
    app.command(epilog=examples("ludometry guess score wordle geese those"))(score)


@with_game
def next_guess(
    game: guess.Game,
    clues: Clues = None,
    strategy: Strategy = None,
    limit: Annotated[int, typer.Option("--limit", metavar="N", help="Guesses to show.")] = 5,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """The best next guesses."""
    advice = guess.suggest(game, clues or (), strategy=strategy, limit=limit)
    output.report(advice, lambda: show_advice(advice), as_json=as_json, as_csv=as_csv, table=advice.table)


def show_advice(advice: guess.Advice) -> None:
    likeliest = ", ".join(f"{each.answer} {percent(each.chance)}" for each in advice.likeliest[:5])
    output.say(f"{counted(advice.remaining, 'answer fits', 'answers fit')}. Likeliest: {likeliest}.")
    for fact in advice.facts:
        output.say(fact)
    output.say()
    rows = [
        (each.guess, f"{each.bits:.3f}", percent(each.win_chance), f"{each.expected_guesses:.2f}")
        for each in advice.suggestions
    ]
    output.say_table(["guess", "bits", "wins now", "guesses to go"], rows)


@with_game
def candidates(
    game: guess.Game,
    clues: Clues = None,
    limit: Annotated[int | None, typer.Option("--limit", metavar="N", help="Answers to list.")] = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """The answers that still fit, likeliest first."""
    if limit is None and not (as_json or as_csv):
        limit = _CANDIDATES_ON_SCREEN
    found = guess.candidates(game, clues or (), limit=limit)

    def show() -> None:
        output.say(f"{counted(found.remaining, 'answer fits', 'answers fit')}.\n")
        output.say_table(
            ["answer", "chance"], zip(found.candidates, map(percent, found.chances), strict=True)
        )
        if more := found.remaining - len(found.candidates):
            output.say(f"... and {more:,} more; --limit shows them")

    output.report(found, show, as_json=as_json, as_csv=as_csv, table=found.table)


@with_game
def score(
    game: guess.Game,
    played: Annotated[str, typer.Argument(metavar="GUESS")],
    answer: Annotated[str, typer.Argument(metavar="ANSWER")],
    as_json: Json = False,
) -> None:
    """The feedback that a guess gets."""
    scored = guess.score(game, played, answer)
    output.report(scored, lambda: output.say(scored.feedback), as_json=as_json)
