"""`ludometry zeta`: values, zeros, plots and videos of the Riemann zeta function."""

import typer

from ludometry.cli.options import examples
from ludometry.cli.zeta import numbers, pictures


def register(app: typer.Typer) -> None:
    group = typer.Typer(
        no_args_is_help=True,
        rich_markup_mode=None,
        help="The Riemann zeta function: values, zeros and the spiral.",
        epilog=examples("ludometry zeta zeros --count 5", "ludometry zeta animate --to 60 -o spiral.mp4"),
    )
    numbers.register(group)
    pictures.register(group)
    app.add_typer(group, name="zeta")
