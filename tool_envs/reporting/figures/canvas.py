"""The look that all figures share."""

import io
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tool_envs.reporting.page import Plot

COLOURS = ("#1f6fb2", "#e08a1e", "#1b9470", "#c4508f", "#6b5bb8", "#56b4e9", "#8a6b3d", "#c8453a")
INK, _SOFT, _LINE = "#1f2933", "#5f6b76", "#e6e7e3"
_WIDTH, HEIGHT = 6.0, 3.7
_LONGEST_LABEL = 36

STYLE: Any = {
    "font.size": 10.5,
    "text.parse_math": False,  # A dollar sign in a name is text.
    "text.color": INK,
    "figure.dpi": 160,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.1,
    "axes.axisbelow": True,
    "axes.edgecolor": "#c5cbd0",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.labelcolor": _SOFT,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "grid.color": _LINE,
    "legend.columnspacing": 1.3,
    "legend.fontsize": 9.5,
    "legend.frameon": False,
    "legend.handlelength": 1.4,
    "xtick.color": "#c5cbd0",
    "xtick.labelcolor": _SOFT,
    "ytick.labelcolor": _SOFT,
    "ytick.left": False,
}


class Drawing(NamedTuple):
    figure: Figure
    caption: str
    has_legend: bool = True

    def plot(self) -> Plot:
        if self.has_legend:
            _legend(self.figure)
        png = io.BytesIO()
        self.figure.savefig(png, format="png")
        rows = round(self.figure.get_figheight() / (HEIGHT + 0.5))
        size = self.figure.canvas.get_width_height()
        return Plot(self.figure.get_suptitle(), self.caption, png.getvalue(), rows, size)


def hue(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def short(text: str) -> str:
    text = "".join(character if character.isprintable() else "?" for character in text)
    # matplotlib leaves a label that starts with an underscore out of the legend.
    text = f" {text}" if text.startswith("_") else text
    return text if len(text) <= _LONGEST_LABEL else f"…{text[1 - _LONGEST_LABEL :]}"


def gaps(values: Iterable[float | None]) -> list[float]:
    return [math.nan if value is None else value for value in values]


def canvas(title: str, heights: Sequence[float] = (HEIGHT,), **options: Any) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(_WIDTH, sum(heights)))
    figure.suptitle(title, x=0.018, ha="left", fontsize=12.5, fontweight="bold")
    return figure, list(figure.subplots(len(heights), squeeze=False, height_ratios=heights, **options).flat)


def stacked(title: str, labels: Sequence[str]) -> tuple[Figure, list[Axes]]:
    """A panel for each label, over one axis of steps."""
    figure, panels = canvas(title, [HEIGHT / min(len(labels), 2)] * len(labels), sharex=True)
    for axes, label in zip(panels, labels, strict=True):
        axes.set_ylabel(label)
    step_axis(panels[-1])
    return figure, panels


def step_axis(axes: Axes) -> None:
    axes.set_xlabel("Step")
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def _legend(figure: Figure) -> None:
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    columns = min(4, max(1, 72 // (max(map(len, entries)) + 6)))
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)
    # The legend must not take its room from the plot.
    figure.set_figheight(figure.get_figheight() + 0.22 * (math.ceil(len(entries) / columns) - 1))


def line(axes: Axes, x: Sequence[int], values: Iterable[float | None], **style: Any) -> None:
    y = gaps(values)
    # A value between two gaps has no line to show it, so it gets a dot.
    missing = [True, *map(math.isnan, y), True]
    dots = [len(y) <= 20 or (missing[i] and missing[i + 2]) for i in range(len(y))]
    usual: dict[str, Any] = {"marker": "o", "markersize": 3.2, "markevery": dots, "linewidth": 1.5}
    axes.plot(x, y, **usual | style)


def name_columns(axes: Axes, names: Sequence[str]) -> None:
    axes.xaxis.set_major_formatter(lambda index, _: names[int(index)] if 0 <= index < len(names) else "")
