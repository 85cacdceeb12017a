"""The figures. Each is drawn only when its data exists, and a gap in the data is a gap in the figure."""

import warnings
from collections.abc import Callable
from functools import partial

import matplotlib

from tool_envs.reporting.figures import episodes, held_out, steps, tasks
from tool_envs.reporting.figures.bars import score_by
from tool_envs.reporting.figures.canvas import STYLE, Drawing
from tool_envs.reporting.page import Plot
from tool_envs.reporting.source import Sources
from tool_envs.statistics.slicing import WAYS

FIGURES: dict[str, Callable[[Sources], Drawing | None]] = {
    "reward": steps.reward,
    "checkpoints": held_out.checkpoints,
    **{f"score_by_{way}": partial(score_by, way) for way in WAYS},
    "score_distribution": episodes.score_distribution,
    "reward_by_task": tasks.reward_by_task,
    "levels": steps.levels,
    "no_signal": steps.no_signal,
    "loss_and_kl": steps.loss_and_kl,
    "score_against_reward": episodes.score_against_reward,
}


def render(sources: Sources) -> dict[str, Plot | None]:
    """Each figure as a PNG, by its file's name, or `None` where there is no data for it."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")
        drawings = ((name, draw(sources)) for name, draw in FIGURES.items())
        return {f"{name}.png": drawing.plot() if drawing else None for name, drawing in drawings}
