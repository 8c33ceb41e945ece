"""What only Mahjong Handle has. The game itself is `guess.game("mahjong")`."""

from typing import TYPE_CHECKING

from ludometry.core.lazy import loader
from ludometry.guess.mahjong.waiting import Waits, waits

__all__ = ["Census", "Tuning", "Waits", "census", "tune", "waits"]

if TYPE_CHECKING:
    from ludometry.guess.mahjong.counting import Census, census
    from ludometry.guess.mahjong.tuning import Tuning, tune
else:
    __getattr__ = loader(__name__, {"counting": ("Census", "census"), "tuning": ("Tuning", "tune")})
