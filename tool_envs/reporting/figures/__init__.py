"""The figures. Each is drawn only when its data exists, and a gap in the data is a gap in the figure."""

import io
import warnings

import matplotlib

from tool_envs.reporting.figures.bars import (
    score_by_difficulty,
    score_by_simulator,
    score_by_tag,
    score_by_task,
)
from tool_envs.reporting.figures.canvas import HEIGHT, STYLE, Drawing, Sources
from tool_envs.reporting.figures.curriculum import levels, no_signal
from tool_envs.reporting.figures.episodes import score_against_reward, score_distribution
from tool_envs.reporting.figures.held_out import checkpoints
from tool_envs.reporting.figures.steps import loss_and_kl, reward
from tool_envs.reporting.figures.tasks import reward_by_task
from tool_envs.reporting.page import Plot

FIGURES = (
    reward,
    checkpoints,
    score_by_task,
    score_by_difficulty,
    score_by_tag,
    score_by_simulator,
    score_distribution,
    reward_by_task,
    levels,
    no_signal,
    loss_and_kl,
    score_against_reward,
)


def render(sources: Sources) -> dict[str, Plot | None]:
    """Each figure as a PNG, by its file's name, or `None` where there is no data for it."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")
        return {f"{draw.__name__}.png": _png(draw(sources)) for draw in FIGURES}


def _png(drawing: Drawing | None) -> Plot | None:
    if drawing is None:
        return None
    buffer = io.BytesIO()
    drawing.figure.savefig(buffer, format="png")
    rows = round(drawing.figure.get_figheight() / (HEIGHT + 0.5))
    size = drawing.figure.canvas.get_width_height()
    return Plot(drawing.figure.get_suptitle(), drawing.caption, buffer.getvalue(), rows, size)
