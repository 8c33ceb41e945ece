"""Users' text on charts of odds."""

from collections.abc import Sequence
from textwrap import fill
from typing import TypeAlias

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ludometry.core.text import printable

Panel: TypeAlias = Figure | SubFigure


def cut(text: str, longest: int = 40) -> str:
    text = printable(text)
    return text if len(text) <= longest else text[: longest - 1] + "…"


def wrapped(title: str) -> str:
    return fill(cut(title, 140), 70)


def in_percent(axes: Axes, label: str = "chance") -> None:
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    axes.set_ylabel(cut(label))


def number_ticks(axes: Axes, places: Sequence[float]) -> None:
    """Ticks at round places, and at whole ones if the places are."""
    is_whole = all(place.is_integer() for place in places)
    most = 16 if max(map(abs, places)) < 1000 else 8
    axes.xaxis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10], integer=is_whole, min_n_ticks=1))


def word_ticks(axes: Axes, words: Sequence[str]) -> None:
    shown = [cut(word, 28) for word in words]
    if len(shown) * max(map(len, shown)) > 75:
        axes.set_xticks(range(len(shown)), shown, rotation=35, ha="right", rotation_mode="anchor")
    else:
        axes.set_xticks(range(len(shown)), shown)


def legend(axes: Axes, entries: Sequence[tuple[Artist, str]]) -> None:
    """Handles are passed along, because matplotlib would skip a label that starts with an underscore."""
    shown = axes.legend([handle for handle, _ in entries], [" "] * len(entries), fontsize=9.5)
    for text, (_, label) in zip(shown.get_texts(), entries, strict=True):
        text.set_text(cut(label, 60))
