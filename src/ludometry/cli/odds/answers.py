"""One answer in the terminal."""

from collections.abc import Sequence
from fractions import Fraction
from math import sqrt

from ludometry.cli import output
from ludometry.core.distribution import Outcome, outcome_text
from ludometry.core.fit import agreement
from ludometry.core.text import fraction_text, percent
from ludometry.odds import Answer, Odds
from ludometry.odds.bands import banded, bands

MOST_ROWS = 60
BANDS = 40
_LONGEST_FRACTION = 40
_LONGEST_FRACTION_OF_A_PAIR = 80
_LONGEST_HEADING = 30
_WIDEST_GRID = 14


def show_answer(answer: Answer, in_full: bool = False) -> None:
    odds = answer.odds
    if len(odds.names) > 1:
        _show_joint(odds, in_full)
        output.say()
    for margin in odds.margins():
        _show_table(margin, in_full)
        output.say()
        if margin.is_numeric:
            output.say(_summary(margin) + "\n" * (len(odds.names) > 1))
    show_rests([odds])
    if odds.games:
        output.say(f"Simulated, not exact: {odds.games:,} games, with 95% intervals.")
    else:
        output.say(f"Exact. {agreement(answer.check)}" if answer.check else "Exact.")


def show_rests(answers: Sequence[Odds]) -> None:
    up_to = "up to " * (len(answers) > 1)
    if ran_out := max(odds.ran_out for odds in answers):
        output.say(f"The deck runs out in {up_to}{percent(ran_out)} of games.")
    if unresolved := max(odds.unresolved for odds in answers):
        output.say(f"The roll was not followed to its end in {up_to}{percent(unresolved)} of games.")


def readable(chances: Sequence[Fraction], in_full: bool = False) -> list[str] | None:
    """The fractions, unless they are too long for a table."""
    longest = _LONGEST_FRACTION_OF_A_PAIR if len(chances) <= 2 else _LONGEST_FRACTION
    fractions = list(map(fraction_text, chances))
    return fractions if in_full or max(map(len, fractions)) <= longest else None


def bars(values: Sequence[Fraction | int], width: int = 24) -> list[str]:
    peak = max(values)
    return [output.bar(float(value / peak), width) if value > 0 else "" for value in values]


def likeliest(odds: Odds, most: int) -> list[Outcome]:
    """So many outcomes, in their usual order."""
    kept = set(sorted(odds, key=odds._weights.__getitem__)[-most:])
    return [outcome for outcome in odds if outcome in kept]


def _show_table(odds: Odds, in_full: bool) -> None:
    is_numeric, is_joint = odds.is_numeric, len(odds.names) > 1
    outcomes, remarks = list(odds), []
    names = [list(map(outcome_text, outcome if is_joint else [outcome])) for outcome in outcomes]
    if len(odds) > MOST_ROWS and not in_full:
        if is_numeric:
            remarks.append(f"The {len(odds):,} outcomes are grouped")
            groups = bands([odds], BANDS)
            odds = banded(odds, groups)
            outcomes, names = list(odds), [[str(band)] for band in groups]
        else:
            remarks.append(f"These are the {BANDS} likeliest of {len(odds):,} outcomes")
            outcomes = likeliest(odds, BANDS)
            names = [list(map(outcome_text, outcome if is_joint else [outcome])) for outcome in outcomes]
    chances = [odds[outcome] for outcome in outcomes]
    columns: dict[str, list[str]] = {}
    if odds.games:
        columns["95% interval"] = [" to ".join(map(percent, odds.interval(x))) for x in outcomes]
    elif fractions := readable(chances, in_full):
        columns["fraction"] = fractions
    else:
        remarks.append("the fractions are too long to show")
    columns["percent"] = list(map(percent, chances))
    if is_numeric:
        _, at_most, at_least = zip(*odds._cumulative(), strict=True)
        columns |= {"at most": list(map(percent, at_most)), "at least": list(map(percent, at_least))}
    columns[""] = bars(chances)
    rows = [[*name, *cells] for name, *cells in zip(names, *columns.values(), strict=True)]
    left = [len(rows[0]) - 1, *(() if is_numeric else range(len(odds.names)))]
    headings = list(odds.names)
    if len(title := ", ".join(headings)) > _LONGEST_HEADING:
        output.say(title, style="bold")
        headings = [""] * len(headings)
    output.say_table([*headings, *columns], rows, left)
    if remark := " and ".join(remarks):
        output.say(f"{remark[0].upper()}{remark[1:]}; --all, --csv and --json have everything.", style="dim")


def _show_joint(odds: Odds, in_full: bool) -> None:
    """Two results make a grid, if it fits a screen and says more than a short list."""
    down, across, *more = odds.margins()
    if (
        more
        or in_full
        or odds.games
        or len(across) > _WIDEST_GRID
        or not len(odds) > 20
        or len(down) > MOST_ROWS
    ):
        _show_table(odds, in_full)
        return
    shares = odds._shares()
    rows = [
        [outcome_text(row), *(percent(odds[row, x]) if (row, x) in shares else "" for x in across)]
        for row in down
    ]
    output.say_table([" \\ ".join(odds.names), *map(outcome_text, across)], rows, left=())


def _summary(odds: Odds) -> str:
    mean = f"{float(odds.mean):.6g}"
    if odds.games:
        mean += f" ± {1.96 * odds.standard_deviation / sqrt(odds.games):.2g}"
    elif odds.mean.denominator == 1:
        mean = fraction_text(odds.mean)
    elif not odds.unresolved and len(fraction := fraction_text(odds.mean)) <= _LONGEST_FRACTION:
        mean = f"{fraction} = {mean}"
    low, median, high = (outcome_text(odds.quantile(share)) for share in (0.05, 0.5, 0.95))
    spread = f"standard deviation {odds.standard_deviation:.4g}"
    return f"Mean {mean}, {spread}, median {median}, 5% point {low}, 95% point {high}."
