"""The evaluations made while training went on."""

import math

from tool_envs.reporting.curve import known
from tool_envs.reporting.figures.canvas import Drawing, hue, line, name_columns, short, stacked
from tool_envs.reporting.source import Sources


def checkpoints(sources: Sources) -> Drawing | None:
    everything = [checkpoint for source in sources for checkpoint in source.checkpoints]
    measures = [name for name in ("score", "reward") if known(getattr(c, name) for c in everything)]
    if all(c.reward is None or math.isclose(c.reward, c.score or 0, abs_tol=1e-9) for c in everything):
        measures = measures[:1]  # The reward is the score itself.
    if not measures:
        return None
    title = f"Held-out {' and '.join(measures)} by checkpoint"
    figure, panels = stacked(title, [measure.capitalize() for measure in measures])
    places = {checkpoint.name: checkpoint.step or 0 for checkpoint in everything}
    if any(checkpoint.step is None for checkpoint in everything):
        # A checkpoint such as "final" has no place on an axis of steps, so all go by name.
        ordered = sorted(everything, key=lambda c: (c.step is None, c.step or 0))
        places = {name: place for place, name in enumerate(dict.fromkeys(c.name for c in ordered))}
        name_columns(panels[-1], [short(name) for name in places])
        panels[-1].set_xlabel("Checkpoint")
    for axes, measure in zip(panels, measures, strict=True):
        for index, source in enumerate(sources):
            values = [getattr(checkpoint, measure) for checkpoint in source.checkpoints]
            if not known(values):
                continue
            x = [places[checkpoint.name] for checkpoint in source.checkpoints]
            line(axes, x, values, label=short(source.name), color=hue(index), markersize=5)
            for place, checkpoint in zip(x, source.checkpoints, strict=True):
                if measure == "score" and checkpoint.interval:
                    axes.vlines(place, *checkpoint.interval, color=hue(index), linewidth=1.2)
    bars = " The bars are 95% intervals." if any(checkpoint.interval for checkpoint in everything) else ""
    return Drawing(figure, f"Evaluations made while training went on.{bars}", len(sources) > 1)
