"""Charts of odds."""

from itertools import pairwise
from textwrap import fill, shorten

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ludometry.charts.style import BLUE, INK, new_figure, styled
from ludometry.core.distribution import outcome_text
from ludometry.core.text import percent, printable
from ludometry.odds import Odds

_MOST_BARS = 150
_MOST_LABELS = 30


@styled
def distribution_chart(odds: Odds, title: str = "") -> Figure:
    """The chance of each outcome."""
    figure = new_figure()
    axes = figure.subplots()
    axes.set_title(fill(shorten(printable(title), 150), 75))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylabel(f"share of {odds.games:,} simulated games" if odds.games else "chance")
    axes.set_xlabel(printable(", ".join(odds.names)))
    if odds.is_numeric:
        places, chances = [float(x) for x in odds], [float(chance) for chance in odds.values()]
        if len(odds) > _MOST_BARS:
            axes.vlines(places, 0, chances, color=BLUE)
        else:
            axes.bar(places, chances, 0.85 * min((b - a for a, b in pairwise(places)), default=1))
        axes.xaxis.set_major_locator(MaxNLocator(16, steps=[1, 2, 5, 10], integer=True))
        axes.axvline(
            float(odds.mean), color=INK, linestyle="--", linewidth=1, label=f"mean {float(odds.mean):.4g}"
        )
        axes.legend()
    else:
        likeliest = set(sorted(odds, key=odds.__getitem__)[-_MOST_LABELS:])
        shown = [outcome for outcome in odds if outcome in likeliest]
        bars = axes.bar(range(len(shown)), [float(odds[outcome]) for outcome in shown])
        axes.bar_label(bars, [percent(odds[outcome]) for outcome in shown], fontsize=8, padding=2)
        labels = [printable(outcome_text(outcome)) for outcome in shown]
        axes.set_xticks(range(len(shown)), labels, rotation=30 if len(shown) > 5 else 0)
    axes.set_ylim(bottom=0)
    return figure
