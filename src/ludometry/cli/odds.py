"""`ludometry odds`."""

from math import sqrt
from typing import Annotated

import typer

from ludometry.cli import output
from ludometry.cli.options import Csv, Json, Plot, Seed, examples
from ludometry.core.distribution import outcome_text
from ludometry.core.text import fraction_text, percent
from ludometry.odds import Answer, Odds, ask

_LONGEST_FRACTION = 40


def register(app: typer.Typer) -> None:
    app.command(
        epilog=examples(
            'ludometry odds "draw until dark==4 show draws-1" --deck "4 dark, 12 light" --check',
            'ludometry odds "roll 4d6 show top(3)"',
        )
    )(odds)


def odds(
    question: Annotated[
        str, typer.Argument(metavar="QUESTION", help="What to draw or roll, and what to show.")
    ],
    deck: Annotated[
        str | None, typer.Option("--deck", metavar="DECK", help="A typed deck, or a file.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Confirm the answer by simulation.")] = False,
    games: Annotated[
        int | None, typer.Option("--simulate", metavar="GAMES", help="Simulate this many games.")
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Refuse rather than fall back on simulation.")
    ] = False,
    seed: Seed = None,
    as_json: Json = False,
    as_csv: Csv = False,
    plot: Plot = None,
) -> None:
    """Exact odds for decks and dice."""
    answer = ask(question, deck).answer(exact=exact, check=check, games=games, seed=seed)
    if plot:
        from ludometry.charts.files import save
        from ludometry.charts.odds import distribution_chart

        save(distribution_chart(answer.odds, question), plot)
    output.report(answer, lambda: _show(answer), as_json=as_json, as_csv=as_csv, table=answer.table)
    if answer.check and not answer.check.agrees:
        raise typer.Exit(output.EXIT_DISAGREED)


def _show(answer: Answer) -> None:
    odds = answer.odds
    _show_table(odds)
    output.say()
    if odds.is_numeric:
        output.say(_summary(odds))
    if odds.ran_out:
        output.say(f"The deck runs out in {percent(odds.ran_out)} of games.")
    if odds.unresolved:
        output.say(f"The roll was not followed to its end in {percent(odds.unresolved)} of games.")
    if odds.games:
        output.say(f"Simulated, not exact: {odds.games:,} games, with 95% intervals.")
    elif check := answer.check:
        verdict = "agree" if check.agrees else "DISAGREE"
        output.say(f"Exact. {check.games:,} simulated games {verdict} (p = {check.p_value:.2g}).")
    else:
        output.say("Exact.")


def _show_table(odds: Odds) -> None:
    if odds.games:
        certainty = {"95% interval": [" to ".join(map(percent, odds.interval(x))) for x in odds]}
    else:
        fractions = [fraction_text(chance) for chance in odds.values()]
        is_readable = len(odds) <= 2 or max(map(len, fractions)) <= _LONGEST_FRACTION
        certainty = {"fraction": fractions} if is_readable else {}
    columns = {**certainty, "percent": [percent(chance) for chance in odds.values()]}
    if odds.is_numeric:
        _, at_most, at_least = zip(*odds._cumulative(), strict=True)
        columns |= {"at most": list(map(percent, at_most)), "at least": list(map(percent, at_least))}
    peak = max(odds.values())
    columns[""] = [output.bar(float(chance / peak)) for chance in odds.values()]
    rows = zip(map(outcome_text, odds), *columns.values(), strict=True)
    left = [len(columns)] if odds.is_numeric else [0, len(columns)]
    output.say_table([", ".join(odds.names), *columns], rows, left)


def _summary(odds: Odds) -> str:
    mean = f"{float(odds.mean):.6g}"
    if odds.games:
        mean += f" ± {1.96 * odds.standard_deviation / sqrt(odds.games):.2g}"
    elif odds.mean.denominator > 1 and len(fraction := fraction_text(odds.mean)) <= _LONGEST_FRACTION:
        mean = f"{fraction} = {mean}"
    low, median, high = (outcome_text(odds.quantile(share)) for share in (0.05, 0.5, 0.95))
    spread = f"standard deviation {odds.standard_deviation:.4g}"
    return f"Mean {mean}, {spread}, median {median}, 5% point {low}, 95% point {high}."
