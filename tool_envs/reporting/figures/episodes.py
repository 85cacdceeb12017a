"""Figures in which each episode counts by itself."""

import math
from collections import defaultdict

from matplotlib.ticker import PercentFormatter

from tool_envs.reporting.figures.bars import coloured_stages
from tool_envs.reporting.figures.canvas import COLOURS, Drawing, canvas, hue, short
from tool_envs.reporting.slices import MOST_ROWS
from tool_envs.reporting.source import Sample, Sources

_MARKERS = "os^Dv"
_BINS = 10


def score_distribution(sources: Sources) -> Drawing | None:
    stages = [
        ([s.score for s in stage.samples], *look)
        for stage, *look in coloured_stages(sources)
        if stage.samples
    ]
    if not stages:
        return None
    figure, (axes,) = canvas("Distribution of episode scores")
    scores, labels, colours = zip(*stages, strict=True)
    low, high = min(0.0, *map(min, scores)), max(1.0, *map(max, scores))
    # Computed by division, so that a score of exactly 0.3 or 0.6 falls in the bin that starts there.
    edges = [low + (high - low) * edge / _BINS for edge in range(_BINS)] + [high]
    shares = [[1 / len(values)] * len(values) for values in scores]
    axes.hist(scores, edges, weights=shares, label=labels, color=colours, rwidth=0.86)
    axes.set(xlabel="Score", ylabel="Share of episodes", xticks=edges)
    axes.xaxis.set_major_formatter("{x:.2g}")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return Drawing(figure, "Where the episodes fall. The last bin includes its upper end.")


def score_against_reward(sources: Sources) -> Drawing | None:
    stages = (stage for source in sources for stage in (*source.stages, *source.rollouts))
    samples = [sample for stage in stages for sample in stage.samples if sample.reward is not None]
    # Where the reward is the score itself, the dots would only trace a diagonal.
    if all(math.isclose(sample.reward or 0, sample.score, abs_tol=1e-9) for sample in samples):
        return None
    few = len({sample.task for sample in samples}) <= MOST_ROWS["task"]
    tasks: defaultdict[str, list[Sample]] = defaultdict(list)
    for sample in samples:
        tasks[sample.task if few else "all tasks"].append(sample)
    figure, (axes,) = canvas("Score against reward")
    for index, task in enumerate(sorted(tasks)):
        _, scores, rewards = zip(*tasks[task], strict=True)
        marker = _MARKERS[index // len(COLOURS) % len(_MARKERS)]
        axes.scatter(
            rewards, scores, 30, hue(index), marker=marker, alpha=0.6, linewidths=0, label=short(task)
        )
    axes.set(xlabel="Reward", ylabel="Score")
    axes.grid(True, axis="x")
    return Drawing(
        figure, "A dot is an episode. One with a high reward and a low score is gaming the reward."
    )
