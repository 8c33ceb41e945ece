"""One router for each subject."""

from fastapi import APIRouter

ROUTERS: tuple[APIRouter, ...] = ()


def warm_up() -> None:
    """Load what the first requests are likely to need."""
