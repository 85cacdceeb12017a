"""The results as one picture: a panel for each test, and a bar for each model."""

import io
from collections.abc import Mapping

import matplotlib
from matplotlib.figure import Figure

from experiments.transfer.table import TITLES, Scores, rate
from tool_envs.reporting.figures.canvas import INK, STYLE, hue


def draw(models: Mapping[str, Scores]) -> bytes:
    """A PNG."""
    with matplotlib.rc_context(STYLE | {"axes.grid.axis": "x"}):
        figure = Figure(figsize=(11, 1.6 + 0.6 * len(models)))
        figure.suptitle("Success at unseen tools, with 95% intervals", x=0.01, ha="left", fontweight="bold")
        panels = figure.subplots(2, 3, sharex=True, sharey=True).flat
        for axes, (test, title) in zip(panels, TITLES.items(), strict=True):
            for row, scores in enumerate(models.values()):
                if test in scores:
                    mean, low, high = rate(scores[test])
                    axes.barh(row, mean, color=hue(row), height=0.7)
                    axes.plot([low, high], [row, row], color=INK, linewidth=1)
                else:
                    axes.text(1, row, "not scored", color=INK, va="center", fontsize="small")
            axes.set_yticks(range(len(models)), list(models))
            axes.set(
                title=f"{title} ({len(next(iter(models.values()))[test])})",
                xlim=(0, 100),
                ylim=(len(models) - 0.4, -0.6),
            )
            axes.xaxis.set_major_formatter("{x:.0f}%")
        figure.savefig(buffer := io.BytesIO(), format="png")
    return buffer.getvalue()
