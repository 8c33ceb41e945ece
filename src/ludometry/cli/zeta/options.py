"""Options that the zeta commands share."""

from typing import Annotated, TypeAlias

import typer

Sigma: TypeAlias = Annotated[
    float, typer.Option("--sigma", metavar="X", help="The real part of s; 0.5 is the critical line.")
]
Start: TypeAlias = Annotated[float, typer.Option("--from", metavar="T", help="The height to start at.")]
Stop: TypeAlias = Annotated[float | None, typer.Option("--to", metavar="T", help="The height to end at.")]
