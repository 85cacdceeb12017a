"""Figures of what was logged at each training step."""

from typing import Any

from tool_envs.reporting.curve import rolling_mean, window
from tool_envs.reporting.figures.canvas import (
    Drawing,
    Sources,
    any_known,
    canvas,
    gaps,
    hue,
    legend,
    line,
    panel_heights,
    short,
    step_axis,
)


def reward(sources: Sources) -> Drawing | None:
    shown = [(source, hue(i)) for i, source in enumerate(sources) if any_known(source.rewards)]
    if not shown:
        return None
    figure, (axes,) = canvas("Reward by step")
    alone = len(shown) == 1
    for source, colour in shown:
        x, size = [step.iteration for step in source.steps], window(len(source.steps))
        lows, highs = [s.min_reward for s in source.steps], [s.max_reward for s in source.steps]
        thin = {"color": colour, "linewidth": 1}
        if any(None not in ends for ends in zip(lows, highs, strict=True)):
            band: dict[str, Any] = {"color": colour, "alpha": 0.1 if alone else 0.06, "linewidth": 0}
            axes.fill_between(x, gaps(lows), gaps(highs), label="min to max" if alone else None, **band)
        else:
            for name, ends in (("min", lows), ("max", highs)):
                if alone and any_known(ends):
                    line(axes, x, ends, label=name, linestyle=":", alpha=0.6, markersize=2, **thin)
        line(axes, x, source.rewards, label="mean" if alone else None, alpha=0.45, **thin)
        name = f"rolling mean of {size}" if alone else short(source.name)
        line(axes, x, rolling_mean(source.rewards, size), label=name, color=colour, linewidth=2.4, marker="")
    axes.set_ylabel("Reward")
    step_axis(axes)
    legend(figure)
    return Drawing(figure, "The reward of the training rollouts. The thick line is its trailing mean.")


def loss_and_kl(sources: Sources) -> Drawing | None:
    measures = {
        name: [[getattr(step, name.lower()) for step in source.steps] for source in sources]
        for name in ("Loss", "KL")
    }
    measures = {name: series for name, series in measures.items() if any(map(any_known, series))}
    if not measures:
        return None
    figure, panels = canvas(f"{' and '.join(measures)} by step", panel_heights(len(measures)), sharex=True)
    for axes, (name, series) in zip(panels, measures.items(), strict=True):
        for index, (source, values) in enumerate(zip(sources, series, strict=True)):
            if any_known(values):
                x = [step.iteration for step in source.steps]
                line(axes, x, values, label=short(source.name), color=hue(index))
        axes.set_ylabel(name)
    step_axis(panels[-1])
    if len(sources) > 1:
        legend(figure)
    return Drawing(figure, "In GRPO the loss hovers near 0 even while the model learns.")
