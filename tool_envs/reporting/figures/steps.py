"""Figures of what was logged at each training step."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from tool_envs.reporting.curve import known, rolling_mean, window
from tool_envs.reporting.figures.canvas import COLOURS, Drawing, gaps, hue, line, short, stacked
from tool_envs.reporting.source import Source, Sources


def _logging(key: str, sources: Sources) -> list[tuple[Source, list[float | None], str]]:
    """Each source that logged this key, with its values and its colour."""
    every = ((source, source.logged(key), hue(index)) for index, source in enumerate(sources))
    return [(source, values, colour) for source, values, colour in every if known(values)]


def reward(sources: Sources) -> Drawing | None:
    if not (shown := _logging("mean_reward", sources)):
        return None
    figure, (axes,) = stacked("Reward by step", ["Reward"])
    alone = len(shown) == 1
    for source, means, colour in shown:
        x, size = source.logged("iteration"), window(len(means))
        lows, highs = source.logged("min_reward"), source.logged("max_reward")
        thin = {"color": colour, "linewidth": 1}
        if any(None not in ends for ends in zip(lows, highs, strict=True)):
            band: dict[str, Any] = {"color": colour, "alpha": 0.1 if alone else 0.06, "linewidth": 0}
            axes.fill_between(x, gaps(lows), gaps(highs), label="min to max" if alone else None, **band)
        elif alone:
            for name, ends in (("min", lows), ("max", highs)):
                if known(ends):
                    line(axes, x, ends, label=name, linestyle=":", alpha=0.6, markersize=2, **thin)
        line(axes, x, means, label="mean" if alone else None, alpha=0.45, **thin)
        name = f"rolling mean of {size}" if alone else short(source.name)
        line(axes, x, rolling_mean(means, size), label=name, color=colour, linewidth=2.4, marker="")
    return Drawing(figure, "The reward of the training rollouts. The thick line is its trailing mean.")


def loss_and_kl(sources: Sources) -> Drawing | None:
    measures = {name: shown for name in ("Loss", "KL") if (shown := _logging(name.lower(), sources))}
    if not measures:
        return None
    figure, panels = stacked(f"{' and '.join(measures)} by step", list(measures))
    for axes, shown in zip(panels, measures.values(), strict=True):
        for source, values, colour in shown:
            line(axes, source.logged("iteration"), values, label=short(source.name), color=colour)
    return Drawing(figure, "In GRPO the loss hovers near 0 even while the model learns.", len(sources) > 1)


def no_signal(sources: Sources) -> Drawing | None:
    if not (shown := _logging("equal_groups_share", sources)):
        return None
    figure, (axes,) = stacked("Groups with no signal", ["Share of groups"])
    for source, shares, colour in shown:
        x, name = source.logged("iteration"), f"{short(source.name)}: {fmean(known(shares)):.0%}"
        line(axes, x, shares, color=colour, alpha=0.3, linewidth=1)
        line(axes, x, rolling_mean(shares, window(len(x))), label=name, color=colour, linewidth=2.4)
    axes.set_ylim(-0.03, 1.03)
    caption = "A group whose rollouts all get the same reward teaches nothing."
    return Drawing(figure, f"{caption} The legend has the whole run's share.")


def levels(sources: Sources) -> Drawing | None:
    shown = [source for source in sources if any(step.levels and step.ladder for step in source.steps)]
    if not shown:
        return None
    figure, panels = stacked("Difficulty by step", [""] * len(shown))
    hues: dict[str, str] = {}
    for axes, source in zip(panels, shown, strict=True):
        for name, at in _level_lines(source).items():
            line(axes, list(at), at.values(), label=short(name), color=hues.setdefault(name, hue(len(hues))))
        ladder = next(step.ladder for step in source.steps if step.ladder)
        axes.set_yticks(range(len(ladder)), [short(name) for name in ladder])
        axes.set(ylim=(-0.2, len(ladder) - 0.8), title=short(source.name) if len(sources) > 1 else "")
    return Drawing(figure, "The adaptive curriculum's levels. A task between two difficulties plays both.")


def _level_lines(source: Source) -> dict[str, dict[int, float]]:
    """Each task's level by step, or their mean where they are too many to tell apart."""
    lines: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for step in source.steps:
        for task, level in (step.levels or {}).items():
            lines[task][step.iteration] = level
    means = {step.iteration: fmean(step.levels.values()) for step in source.steps if step.levels}
    return lines if len(lines) <= len(COLOURS) else {"mean of the tasks played": means}
