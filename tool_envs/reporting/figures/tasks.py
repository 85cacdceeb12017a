"""The training reward of each task."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean

from matplotlib.colors import Normalize

from tool_envs.reporting.figures.canvas import (
    HEIGHT,
    Drawing,
    Sources,
    any_known,
    canvas,
    column_names,
    gaps,
    hue,
    legend,
    line,
    short,
    step_axis,
)
from tool_envs.reporting.slices import MOST_ROWS, task_labels
from tool_envs.reporting.source import Source

_MOST_LINES = 6


def _series(source: Source, rows_of: Mapping[str, str]) -> dict[str, list[float | None]]:
    found: defaultdict[str, defaultdict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for place, step in enumerate(source.steps):
        for task, reward in step.task_rewards.items():
            if reward is not None:
                found[rows_of[task]][place].append(reward)
    weakest = sorted(found, key=lambda task: fmean(map(fmean, found[task].values())))[: MOST_ROWS["task"]]
    return {
        task: [fmean(found[task][at]) if at in found[task] else None for at in range(len(source.steps))]
        for task in sorted(weakest)
    }


def reward_by_task(sources: Sources) -> Drawing | None:
    rows_of = task_labels(task for source in sources for step in source.steps for task in step.task_rewards)
    series = {source.name: tasks for source in sources if (tasks := _series(source, rows_of))}
    labels = {task: short(task) for tasks in series.values() for task in tasks}
    # The reward of a lone task is the reward, which has a figure already.
    if not labels or (len(labels) == 1 and all(any_known(s.rewards) for s in sources if s.name in series)):
        return None
    many = len(labels) > _MOST_LINES
    heights = [max(HEIGHT / len(series), 1.2 + 0.22 * len(t) * many, 2.0) for t in series.values()]
    figure, panels = canvas("Reward by task", heights)
    known = [v for tasks in series.values() for values in tasks.values() for v in values if v is not None]
    for axes, source in zip(panels, (s for s in sources if s.name in series), strict=True):
        x, tasks = [step.iteration for step in source.steps], series[source.name]
        axes.set_title(short(source.name) if len(series) > 1 else "")
        step_axis(axes)
        if many:
            rows = [gaps(values) for values in tasks.values()]
            scale = Normalize(min(known, default=0), max(known, default=1))
            image = axes.imshow(rows, aspect="auto", interpolation="nearest", cmap="viridis", norm=scale)
            axes.set_yticks(range(len(tasks)), [labels[task] for task in tasks], fontsize=9)
            axes.xaxis.set_major_formatter(column_names([str(step) for step in x]))
            axes.grid(False)
            figure.colorbar(image, ax=axes, label="Reward").outline.set_visible(False)
        else:
            for task, values in tasks.items():
                line(axes, x, values, label=labels[task], color=hue(list(labels).index(task)))
            axes.set_ylabel("Reward")
    if not many:
        legend(figure)
    caption = "The mean reward of each task. A step that did not sample a task is left blank."
    if (total := len(set(rows_of.values()))) < len(rows_of):
        caption += " The simulators that share a task are averaged."
    if total > MOST_ROWS["task"]:
        caption += f" These are the {MOST_ROWS['task']} weakest of {total}."
    return Drawing(figure, caption)
