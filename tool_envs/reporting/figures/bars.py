"""The stages side by side, for each task, difficulty, tag and simulator."""

from collections.abc import Iterator

from matplotlib.colors import to_hex, to_rgb

from tool_envs.reporting.figures.canvas import COLOURS, HEIGHT, INK, Drawing, canvas, hue, short
from tool_envs.reporting.slices import slice_scores
from tool_envs.reporting.source import Evaluated, Sources

_STAGE_COLOURS = {"baseline": "#9aa5af", "warm start": COLOURS[1], "trained": COLOURS[0]}


def coloured_stages(sources: Sources) -> Iterator[tuple[Evaluated, str, str]]:
    """Each stage, with its label and colour. Among several runs a run has one hue, deepening by stage."""
    alone = sum(bool(source.stages) for source in sources) == 1
    for index, source in enumerate(sources):
        for place, stage in enumerate(source.stages, 1):
            if alone:
                yield stage, short(stage.name), _STAGE_COLOURS.get(stage.name, COLOURS[0])
            else:
                depth = place / len(source.stages)
                red, green, blue = (1 - depth * (1 - part) for part in to_rgb(hue(index)))
                yield stage, short(source.title(stage)), to_hex((red, green, blue))


def score_by(by: str, sources: Sources) -> Drawing | None:
    looks = list(coloured_stages(sources))
    if not (slices := slice_scores([stage.summary for stage, _, _ in looks]).get(by)):
        return None
    stages = [(scores, *look[1:]) for scores, look in zip(slices.stages, looks, strict=True) if scores]
    groups = slices.names
    weakest = f": the {len(groups)} weakest of {slices.total}" if slices.total > len(groups) else ""
    height = max(HEIGHT, 1.3 + len(groups) * (0.16 * len(stages) + 0.1))
    figure, (axes,) = canvas(f"Score by {by}{weakest}", [height])
    thickness = min(0.8 / len(stages), 0.1 * len(groups) + 0.1)
    for index, (scores, label, colour) in enumerate(stages):
        offset = (index - (len(stages) - 1) / 2) * thickness
        for row, group in enumerate(groups):
            if group not in scores:
                continue
            y, (mean, interval) = row + offset, scores[group]
            axes.barh(y, mean, thickness * 0.86, color=colour, label=label)
            if interval:
                axes.hlines(y, *interval, color=INK, linewidth=1.1)
            # A bar of length 0 cannot be seen.
            axes.plot(mean, y, "o", color=colour, markeredgecolor=INK, markersize=5, clip_on=False, zorder=3)
            axes.text(1.03, y, f"{mean:.2f}", transform=axes.get_yaxis_transform(), va="center", size=9.5)
    axes.set_yticks(range(len(groups)), [short(group) for group in groups])
    axes.set(xlabel="Mean score", ylim=(len(groups) - 0.5, -0.5))
    axes.set_xlim(min(0, axes.dataLim.x0), max(1, axes.dataLim.x1))
    axes.grid(False, axis="y")
    axes.grid(True, axis="x")
    tags = " A tag names what a request exercises, and an episode may have several." if by == "tag" else ""
    return Drawing(figure, f"The mean score of each {by}.{tags} The thin lines are 95% intervals.")
