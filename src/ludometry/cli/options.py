"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated, TypeAlias

import typer


def _checked_picture(path: Path | None) -> Path | None:
    if path is not None:
        from ludometry.charts.files import check_picture_path

        check_picture_path(path)
    return path


Json: TypeAlias = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Csv: TypeAlias = Annotated[bool, typer.Option("--csv", help="Print the table as CSV.")]
Plot: TypeAlias = Annotated[
    Path | None,
    typer.Option("--plot", metavar="FILE", callback=_checked_picture, help="Write a PNG, SVG or PDF chart."),
]
Seed: TypeAlias = Annotated[
    int | None, typer.Option("--seed", metavar="N", help="Make what is random repeatable.")
]
Jobs: TypeAlias = Annotated[
    int | None, typer.Option("--jobs", metavar="N", help="Cores to use; by default, all.")
]


def examples(*commands: str) -> str:
    """The end of a `--help` page. The backspace keeps its lines from being wrapped."""
    heading = "Example:" if len(commands) == 1 else "Examples:"
    return "\n".join(["\b", heading, *(f"  {command}" for command in commands)])
