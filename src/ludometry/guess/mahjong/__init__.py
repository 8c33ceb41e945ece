"""What only Mahjong Handle has. The game itself is `guess.game("mahjong")`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ludometry.guess.mahjong.counting import Census, census
    from ludometry.guess.mahjong.tuning import Tuning, tune
    from ludometry.guess.mahjong.waiting import Waits, waits

__all__ = ["Census", "Tuning", "Waits", "census", "tune", "waits"]

_MODULES = dict.fromkeys(["Census", "census"], "counting") | dict.fromkeys(["Tuning", "tune"], "tuning")


def __getattr__(name: str) -> object:
    """Names load on first use, since `waits` has no need of numba."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'waiting')}"), name)
