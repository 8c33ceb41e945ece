"""Belief about the true fatality, before and after the evidence."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ludometry.charts.outcomes.look import headed_figure, mark, percent_ticks, tint
from ludometry.charts.style import BLUE, MUTED, styled
from ludometry.core.text import percent
from ludometry.outcomes import Posterior
from ludometry.outcomes.quadrature import Floats

_EVIDENCE = {
    "counts": "counts alone",
    "cases": "a known number of cases",
    "survey": "a survey",
    "severities": "measured severities",
}
_NARROW = 0.05


def _paint(axes: Axes, posterior: Posterior, edges: Floats) -> None:
    middles, widths = (edges[1:] + edges[:-1]) / 2, np.diff(edges)
    after, before = np.diff(posterior.cdf(edges)) / widths, np.diff(posterior.prior_cdf(edges)) / widths
    low, high = posterior.interval
    inside = (middles >= low) & (middles <= high)
    axes.plot(middles, after, color=BLUE, linewidth=2, label="posterior")
    label = f"{posterior.level * 100:g}% interval"
    axes.fill_between(middles, after, where=inside, color=tint(BLUE, 0.25), linewidth=0, label=label)
    axes.plot(middles, before, color=MUTED, linewidth=1.5, linestyle=(0, (3, 2)), label="prior")
    axes.set(xlim=edges[[0, -1]], ylim=(0, 1.08 * after.max()), yticks=[], xlabel="true fatality")
    axes.spines["left"].set_visible(False)
    axes.xaxis.set_major_formatter(percent_ticks())


@styled
def posterior_chart(posterior: Posterior) -> Figure:
    """The prior and the posterior of the true fatality, with a close-up if the posterior is narrow."""
    low, high = map(percent, posterior.interval)
    about = f"From {_EVIDENCE[posterior.evidence]}: mean {percent(posterior.mean)}, interval {low} to {high}."
    title = "How deadly it really is" if posterior.informative else "The data cannot say how deadly it is"
    figure = headed_figure(title, about)
    first, last = posterior.quantile(1e-4), posterior.quantile(1 - 1e-4)
    margin = max((last - first) / 10, last * 1e-12)  # Points any closer would be the same float.
    close = np.linspace(max(first - margin, 0), min(last + margin, 1), 400)
    whole = np.linspace(0, 1, 401)
    panels = figure.subplots(1, 2 if last - first < _NARROW else 1, squeeze=False)[0]
    _paint(panels[0], posterior, np.union1d(close, whole[(whole < close[0]) | (whole > close[-1])]))
    mark(
        panels[0], posterior.apparent_fatality, f"among noticed cases: {percent(posterior.apparent_fatality)}"
    )
    panels[0].set_ylabel("density")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    for axes in panels[1:]:
        _paint(axes, posterior, close)
        axes.set_xlabel("close-up")
        axes.xaxis.set_major_locator(MaxNLocator(4))
    return figure
