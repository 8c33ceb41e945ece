"""`ludometry outcomes`."""

import typer

from ludometry.cli.options import examples
from ludometry.cli.outcomes import counting, modelling, plotting, rolling


def register(app: typer.Typer) -> None:
    outcomes = typer.Typer(
        help="Outcome models with hidden cases: the Wild Cards virus, for any world.",
        no_args_is_help=True,
        epilog=examples(
            "ludometry outcomes model --fatality 80%", 'ludometry outcomes roll --given "an ace"'
        ),
    )
    for module in (modelling, rolling, counting, plotting):
        module.register(outcomes)
    app.add_typer(outcomes, name="outcomes")
