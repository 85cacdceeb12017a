"""The training reward of each task."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from statistics import fmean

from matplotlib.colors import Normalize

from tool_envs.reporting.curve import known, mean
from tool_envs.reporting.figures import canvas
from tool_envs.reporting.figures.canvas import HEIGHT, Drawing, gaps, hue, line, short
from tool_envs.reporting.slices import MOST_ROWS
from tool_envs.reporting.source import Source, Sources

_MOST_LINES = 6


def _rows(names: Collection[str]) -> dict[str, str]:
    """For each `simulator/task`, its row. Simulators that share their tasks' names share the rows."""
    tasks = {name: name.rpartition("/")[2] for name in names}
    simulators = {name.rpartition("/")[0] for name in names}
    shared = len(set(tasks.values())) < len(names)
    return tasks if shared or len(simulators) == 1 else {name: name for name in names}


def _series(source: Source, rows_of: Mapping[str, str]) -> dict[str, list[float | None]]:
    found: defaultdict[str, defaultdict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for place, step in enumerate(source.steps):
        for task, reward in step.task_rewards.items():
            if reward is not None:
                found[rows_of[task]][place].append(reward)
    weakest = sorted(found, key=lambda task: fmean(map(fmean, found[task].values())))[: MOST_ROWS["task"]]
    return {task: [mean(found[task][at]) for at in range(len(source.steps))] for task in sorted(weakest)}


def reward_by_task(sources: Sources) -> Drawing | None:
    rows_of = _rows({task for source in sources for step in source.steps for task in step.task_rewards})
    series = {source.name: tasks for source in sources if (tasks := _series(source, rows_of))}
    labels = {task: short(task) for tasks in series.values() for task in tasks}
    # The reward of a lone task is the reward, which has a figure already.
    if not labels or (len(labels) == 1 and all(known(s.rewards) for s in sources if s.name in series)):
        return None
    many = len(labels) > _MOST_LINES
    heights = [max(HEIGHT / len(series), 1.2 + 0.22 * len(t) * many, 2.0) for t in series.values()]
    figure, panels = canvas.canvas("Reward by task", heights)
    rewards = known(v for tasks in series.values() for values in tasks.values() for v in values)
    for axes, source in zip(panels, (s for s in sources if s.name in series), strict=True):
        x, tasks = source.logged("iteration"), series[source.name]
        axes.set_title(short(source.name) if len(series) > 1 else "")
        canvas.step_axis(axes)
        if many:
            rows = [gaps(values) for values in tasks.values()]
            scale = Normalize(min(rewards), max(rewards))
            image = axes.imshow(rows, aspect="auto", interpolation="nearest", cmap="viridis", norm=scale)
            axes.set_yticks(range(len(tasks)), [labels[task] for task in tasks], fontsize=9)
            canvas.name_columns(axes, [str(step) for step in x])
            axes.grid(False)
            figure.colorbar(image, ax=axes, label="Reward").outline.set_visible(False)
        else:
            for task, values in tasks.items():
                line(axes, x, values, label=labels[task], color=hue(list(labels).index(task)))
            axes.set_ylabel("Reward")
    caption = "The mean reward of each task. A step that did not sample a task is left blank."
    if (total := len(set(rows_of.values()))) < len(rows_of):
        caption += " The simulators that share a task are averaged."
    if total > MOST_ROWS["task"]:
        caption += f" These are the {MOST_ROWS['task']} weakest of {total}."
    return Drawing(figure, caption, has_legend=not many)
