"""Charts of guessing games."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ludometry.charts.style import MUTED, PALETTE, RED, new_figure, styled
from ludometry.core.text import counted, printable
from ludometry.guess import Comparison, Evaluation

__all__ = ["evaluation_chart"]

_MOST_LABELLED_BARS = 24
_HATCHES = ("", "//", "..", "xx")  # For when the colours run out.


@styled
def evaluation_chart(result: Evaluation | Comparison, title: str = "") -> Figure:
    """The share of games that took each number of guesses, with a colour for each way to play."""
    evaluations = result.evaluations if isinstance(result, Comparison) else {"": result}
    figure = new_figure()
    axes = figure.subplots()
    longest = max(max(each.distribution) for each in evaluations.values())
    width = 0.84 / len(evaluations)
    for index, (label, each) in enumerate(evaluations.items()):
        turn, colour = divmod(index, len(PALETTE))
        bars = axes.bar(
            [length + (index - (len(evaluations) - 1) / 2) * width for length in each.distribution],
            [games / each.games for games in each.distribution.values()],
            width,
            color=PALETTE[colour],
            hatch=_HATCHES[turn % len(_HATCHES)],
            label=f"{printable(label)}: {_summary(each)}",
        )
        if longest * len(evaluations) <= _MOST_LABELLED_BARS:
            counts = [f"{games:,}" for games in each.distribution.values()]
            axes.bar_label(bars, counts, padding=2, fontsize=9 if len(evaluations) == 1 else 7.5, color=MUTED)
    games = {each.games for each in evaluations.values()}
    about = [counted(min(games), "game")] * (len(games) == 1)
    if isinstance(result, Comparison):
        figure.legend(loc="outside lower center", ncols=2, fontsize=9)
    else:
        about.append(_summary(result))
    axes.set_title(": ".join(filter(None, [printable(title), ", ".join(about)])))
    _shade_losses(axes, {each.max_guesses for each in evaluations.values()}, longest)
    axes.set(xlabel="guesses", ylabel="share of games", xlim=(0.4, longest + 0.6))
    axes.xaxis.set_major_locator(MaxNLocator(20, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _summary(evaluation: Evaluation) -> str:
    return f"mean {evaluation.mean:.3f}, {counted(evaluation.failures, 'failure')}"


def _shade_losses(axes: Axes, limits: set[int | None], longest: int) -> None:
    if len(limits) == 1 and (allowed := limits.pop()) and longest > allowed:
        axes.axvspan(allowed + 0.5, longest + 0.6, color=RED, alpha=0.08, linewidth=0, zorder=0)
        axes.text(allowed + 0.58, 0.97, "lost", color=RED, va="top", transform=axes.get_xaxis_transform())
