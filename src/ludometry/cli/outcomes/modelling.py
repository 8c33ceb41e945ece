"""`ludometry outcomes model` and `table`."""

from dataclasses import replace
from math import isfinite
from typing import TYPE_CHECKING, Annotated

import typer

from ludometry.cli import output
from ludometry.cli.options import Csv, Json, Plot, Seed, examples
from ludometry.cli.outcomes.options import WORLD, Given, build, with_groups
from ludometry.core.errors import InputError
from ludometry.core.fit import agreement
from ludometry.core.text import percent

if TYPE_CHECKING:
    from ludometry.outcomes import DiceTable, Model, PolarModel


def register(app: typer.Typer) -> None:
    app.command(
        epilog=examples(
            "ludometry outcomes model --fatality 80% --check",
            "ludometry outcomes model --ratio 70:20:10 --angle linear --fatality 0.6",
            "ludometry outcomes model --preset genetrix --plot map.png",
        )
    )(with_groups(model, world=WORLD))
    app.command(
        epilog=examples(
            "ludometry outcomes table --die d20", "ludometry outcomes table --two-rolls --markdown"
        )
    )(with_groups(table, world=WORLD))


def model(
    world: Given,
    check: Annotated[bool, typer.Option("--check", help="Confirm the shares by drawing cases.")] = False,
    seed: Seed = None,
    as_json: Json = False,
    as_csv: Csv = False,
    plot: Plot = None,
) -> None:
    """The true shares behind a ratio of noticed cases."""
    from ludometry import outcomes

    result = build(world)
    if check:
        result = replace(result, check=outcomes.check(result, seed=seed))
    if plot:
        from ludometry.charts.files import save
        from ludometry.charts.outcomes import map_chart, regimes_chart

        save(map_chart(result) if result.kind == "polar" else regimes_chart(result), plot)
    output.report(result, lambda: _show_model(result), as_json=as_json, as_csv=as_csv, table=result.table)
    if result.check and not result.check.agrees:
        raise typer.Exit(output.EXIT_DISAGREED)


def _show_model(result: "Model") -> None:
    from ludometry.outcomes import CartesianModel, PolarModel

    law = f", {result.angle_law} angle" if isinstance(result, PolarModel) else ""
    output.say(f"{result.setting}, {result.ratio}: {result.kind} model{law}\n")
    split = {key: percent(share) for key, share in result.noticed_split.items()}
    rows = [
        (result.label(key), percent(share), split.get(key, ""), output.bar(share))
        for key, share in result.shares.items()
    ]
    output.say_table(("class", "of all cases", "of noticed", ""), rows, left=(0, 3))
    hidden = f", with {result.hidden_per_noticed:.4g} hidden for each noticed one" if result.noticed else ""
    output.say(f"\n{percent(result.noticed)} of cases are noticed{hidden}.")
    if isinstance(result, CartesianModel):
        for draw, regimes in result.regimes.items():
            listed = ", ".join(f"{regime} {percent(chance)}" for regime, chance in regimes.items())
            output.say(f"{draw.capitalize()}: {listed}.")
    elif isinstance(result, PolarModel):
        _show_thresholds(result)
    if result.correlation is not None:
        output.say(f"Correlation of ability and deformity among survivors: {result.correlation:.3f}.")
    output.say(f"Exact. {agreement(result.check, 'drawn cases')}" if result.check else "Exact.")


def _show_thresholds(result: "PolarModel") -> None:
    least, widest, modifier = result.severity_threshold, result.angle_threshold, result.modifier
    if least is None:
        output.say(f"Survivors are hidden below a severity of {result.severity_scale:.6g} times your shape.")
    elif isfinite(least):
        output.say(f"Survivors are hidden below a severity of {least:.6g}.")
    angle = (
        f"{result.angle_scale:.6g} degrees times your shape" if widest is None else f"{widest:.6g} degrees"
    )
    output.say(f"Noticed survivors are gifted below an angle of {angle}.")
    if not modifier.changes_nothing:
        output.say(
            f"Modified by phase {modifier.phase:g}, modulus {modifier.modulus:g}, boost {modifier.boost:.6g}."
        )
    marked, gifted = result.shares["marked"], result.shares["gifted"]
    if result.is_altered and marked and gifted:
        odds = f"{marked / gifted:.4g}:1" if marked >= gifted else f"1:{gifted / marked:.4g}"
        output.say(f"The ratio of marked to gifted that results is {odds}.")


def table(
    world: Given,
    die: Annotated[
        str | None, typer.Option("--die", metavar="DIE", help="d20, d100 (the default), d1000 or any other.")
    ] = None,
    two_rolls: Annotated[
        bool, typer.Option("--two-rolls", help="The exact form: is it noticed, and then as what?")
    ] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print the table as Markdown.")] = False,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """A dice table for the game table, with its rounding error."""
    from ludometry.outcomes import dice_table, two_roll_table

    if two_rolls and die is not None:
        raise InputError("--die and --two-rolls contradict each other, since two rolls choose their own dice")
    if markdown and (as_json or as_csv):
        raise InputError(
            f"--markdown and {'--json' if as_json else '--csv'} contradict each other; choose one"
        )
    result = (
        two_roll_table(build(world)) if two_rolls else dice_table(build(world), 100 if die is None else die)
    )
    if markdown:
        output.say(result.markdown())
    else:
        output.report(result, lambda: _show_table(result), as_json=as_json, as_csv=as_csv, table=result.table)


def _show_table(result: "DiceTable") -> None:
    for columns, rows in result.printed():
        output.say_table(columns, rows, left=(1,))
        output.say()
    output.say(result.verdict())
