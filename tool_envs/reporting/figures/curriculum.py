"""Figures of how well the episodes suited the model."""

from collections import defaultdict
from statistics import fmean

from tool_envs.reporting.curve import rolling_mean, window
from tool_envs.reporting.figures.canvas import (
    COLOURS,
    Drawing,
    Sources,
    any_known,
    canvas,
    hue,
    legend,
    line,
    panel_heights,
    short,
    step_axis,
)
from tool_envs.reporting.source import Source


def no_signal(sources: Sources) -> Drawing | None:
    shares = [[step.equal_groups_share for step in source.steps] for source in sources]
    if not any(map(any_known, shares)):
        return None
    figure, (axes,) = canvas("Groups with no signal")
    for index, (source, values) in enumerate(zip(sources, shares, strict=True)):
        if known := [value for value in values if value is not None]:
            x, name = [step.iteration for step in source.steps], f"{short(source.name)}: {fmean(known):.0%}"
            line(axes, x, values, color=hue(index), alpha=0.3, linewidth=1)
            line(axes, x, rolling_mean(values, window(len(x))), label=name, color=hue(index), linewidth=2.4)
    axes.set(ylabel="Share of groups", ylim=(-0.03, 1.03))
    step_axis(axes)
    legend(figure)
    return Drawing(
        figure,
        "A group whose rollouts all get the same reward teaches nothing. The legend has the whole run's share.",
    )


def levels(sources: Sources) -> Drawing | None:
    shown = [source for source in sources if any(step.levels and step.ladder for step in source.steps)]
    if not shown:
        return None
    figure, panels = canvas("Difficulty by step", panel_heights(len(shown)), sharex=True)
    hues: dict[str, str] = {}
    for axes, source in zip(panels, shown, strict=True):
        for name, (x, y) in _level_lines(source).items():
            line(axes, x, y, label=short(name), color=hues.setdefault(name, hue(len(hues))))
        ladder = next(step.ladder for step in source.steps if step.ladder)
        axes.set_yticks(range(len(ladder)), [short(name) for name in ladder])
        axes.set(ylim=(-0.2, len(ladder) - 0.8), title=short(source.name) if len(sources) > 1 else "")
    step_axis(panels[-1])
    legend(figure)
    return Drawing(figure, "The adaptive curriculum's levels. A task between two difficulties plays both.")


def _level_lines(source: Source) -> dict[str, tuple[list[int], list[float]]]:
    """A line for each task, or one for their mean where they are too many to tell apart."""
    many = len({task for step in source.steps for task in step.levels or ()}) > len(COLOURS)
    lines = defaultdict[str, tuple[list[int], list[float]]](lambda: ([], []))
    for step in source.steps:
        mean = {"mean of the tasks played": fmean(step.levels.values())} if step.levels else {}
        for name, level in (mean if many else step.levels or {}).items():
            lines[name][0].append(step.iteration)
            lines[name][1].append(level)
    return lines
