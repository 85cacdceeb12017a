"""The figures. Each is drawn only when its data exists, and a gap in the data is a gap in the figure."""

import io
import math
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from tool_envs.records import Scores
from tool_envs.reporting.curve import rolling_mean, window
from tool_envs.reporting.ordering import easiest_first
from tool_envs.reporting.page import Plot
from tool_envs.reporting.source import Sample, Source, Stage

Sources = Sequence[Source]

_COLOURS = ("#1f6fb2", "#e08a1e", "#1b9470", "#c4508f", "#6b5bb8", "#56b4e9", "#8a6b3d", "#c8453a")
_STAGE_COLOURS = {"baseline": "#9aa5af", "warm start": _COLOURS[1], "trained": _COLOURS[0]}
_MARKERS = "os^Dv"
_INK, _SOFT, _LINE = "#1f2933", "#5f6b76", "#e6e7e3"
_WIDTH, _HEIGHT = 6.0, 3.7
_MOST_LINES = 6
_LONGEST_LABEL = 36
_BINS = 10

_STYLE: Any = {
    "font.size": 10.5,
    "text.parse_math": False,  # A dollar sign in a name is text.
    "text.color": _INK,
    "figure.dpi": 160,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.1,
    "axes.axisbelow": True,
    "axes.edgecolor": "#c5cbd0",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.labelcolor": _SOFT,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "grid.color": _LINE,
    "legend.columnspacing": 1.3,
    "legend.fontsize": 9.5,
    "legend.frameon": False,
    "legend.handlelength": 1.4,
    "xtick.color": "#c5cbd0",
    "xtick.labelcolor": _SOFT,
    "ytick.labelcolor": _SOFT,
    "ytick.left": False,
}


class Drawing(NamedTuple):
    figure: Figure
    caption: str


def _colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def _label(text: str) -> str:
    text = "".join(character if character.isprintable() else "?" for character in text)
    # matplotlib leaves a label that starts with an underscore out of the legend.
    text = f" {text}" if text.startswith("_") else text
    return text if len(text) <= _LONGEST_LABEL else f"…{text[1 - _LONGEST_LABEL :]}"


def _task_labels(tasks: Iterable[str]) -> dict[str, str]:
    """Without the simulator's name, if they all have the same one."""
    names = list(dict.fromkeys(tasks))
    shared = len({name.rpartition("/")[0] for name in names}) == 1
    return {name: _label(name.rpartition("/")[2] if shared else name) for name in names}


def _gaps(values: Iterable[float | None]) -> list[float]:
    return [math.nan if value is None else value for value in values]


def _known(values: Iterable[float | None]) -> bool:
    return any(value is not None for value in values)


def _canvas(title: str, heights: Sequence[float] = (_HEIGHT,), **options: Any) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(_WIDTH, sum(heights)))
    figure.suptitle(title, x=0.018, ha="left", fontsize=12.5, fontweight="bold")
    return figure, list(figure.subplots(len(heights), squeeze=False, height_ratios=heights, **options).flat)


def _panels(count: int) -> list[float]:
    return [_HEIGHT / count] * count if count <= 2 else [_HEIGHT / 2] * count


def _step_axis(axes: Axes) -> None:
    axes.set_xlabel("Step")
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def _legend(figure: Figure) -> None:
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    columns = min(4, max(1, 72 // (max(map(len, entries)) + 6)))
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)
    # The legend must not take its room from the plot.
    figure.set_figheight(figure.get_figheight() + 0.22 * (math.ceil(len(entries) / columns) - 1))


def _line(axes: Axes, x: Sequence[int], values: Iterable[float | None], **style: Any) -> None:
    y = _gaps(values)
    # A value between two gaps has no line to show it, so it gets a dot.
    missing = [True, *map(math.isnan, y), True]
    dots = [len(y) <= 20 or (missing[i] and missing[i + 2]) for i in range(len(y))]
    usual: dict[str, Any] = {"marker": "o", "markersize": 3.2, "markevery": dots, "linewidth": 1.5}
    axes.plot(x, y, **usual | style)


def reward(sources: Sources) -> Drawing | None:
    shown = [(source, _colour(i)) for i, source in enumerate(sources) if _known(source.rewards)]
    if not shown:
        return None
    figure, (axes,) = _canvas("Reward by step")
    alone = len(shown) == 1
    for source, colour in shown:
        x, size = [step.iteration for step in source.steps], window(len(source.steps))
        lows, highs = [s.min_reward for s in source.steps], [s.max_reward for s in source.steps]
        thin = {"color": colour, "linewidth": 1}
        if any(None not in ends for ends in zip(lows, highs, strict=True)):
            band: dict[str, Any] = {"color": colour, "alpha": 0.1 if alone else 0.06, "linewidth": 0}
            axes.fill_between(x, _gaps(lows), _gaps(highs), label="min to max" if alone else None, **band)
        else:
            for name, ends in (("min", lows), ("max", highs)):
                if alone and _known(ends):
                    _line(axes, x, ends, label=name, linestyle=":", alpha=0.6, markersize=2, **thin)
        _line(axes, x, source.rewards, label="mean" if alone else None, alpha=0.45, **thin)
        name = f"rolling mean of {size}" if alone else _label(source.name)
        _line(axes, x, rolling_mean(source.rewards, size), label=name, color=colour, linewidth=2.4, marker="")
    axes.set_ylabel("Reward")
    _step_axis(axes)
    _legend(figure)
    return Drawing(figure, "The reward of the training rollouts. The thick line is its trailing mean.")


def reward_by_task(sources: Sources) -> Drawing | None:
    series = {
        source.name: {task: [step.task_rewards.get(task) for step in source.steps] for task in names}
        for source in sources
        if (names := sorted({task for step in source.steps for task in step.task_rewards}))
    }
    if not series:
        return None
    labels = _task_labels(task for tasks in series.values() for task in tasks)
    many = len(labels) > _MOST_LINES
    heights = [max(_HEIGHT / len(series), 1.2 + 0.22 * len(t) * many, 2.0) for t in series.values()]
    figure, panels = _canvas("Reward by task", heights)
    known = [v for tasks in series.values() for values in tasks.values() for v in values if v is not None]
    for axes, source in zip(panels, (s for s in sources if s.name in series), strict=True):
        x, tasks = [step.iteration for step in source.steps], series[source.name]
        axes.set_title(_label(source.name) if len(series) > 1 else "")
        _step_axis(axes)
        if many:
            rows = [_gaps(values) for values in tasks.values()]
            scale = Normalize(min(known, default=0), max(known, default=1))
            image = axes.imshow(rows, aspect="auto", interpolation="nearest", cmap="viridis", norm=scale)
            axes.set_yticks(range(len(tasks)), [labels[task] for task in tasks], fontsize=9)
            axes.xaxis.set_major_formatter(_column_names([str(step) for step in x]))
            axes.grid(False)
            figure.colorbar(image, ax=axes, label="Reward").outline.set_visible(False)
        else:
            for task, values in tasks.items():
                _line(axes, x, values, label=labels[task], color=_colour(list(labels).index(task)))
            axes.set_ylabel("Reward")
    if not many:
        _legend(figure)
    return Drawing(figure, "The mean reward of each task. A step that did not sample a task is left blank.")


def _column_names(names: Sequence[str]) -> FuncFormatter:
    return FuncFormatter(lambda index, _: names[int(index)] if 0 <= index < len(names) else "")


def loss_and_kl(sources: Sources) -> Drawing | None:
    measures = {
        name: [[getattr(step, name.lower()) for step in source.steps] for source in sources]
        for name in ("Loss", "KL")
    }
    measures = {name: series for name, series in measures.items() if any(map(_known, series))}
    if not measures:
        return None
    figure, panels = _canvas(f"{' and '.join(measures)} by step", _panels(len(measures)), sharex=True)
    for axes, (name, series) in zip(panels, measures.items(), strict=True):
        for index, (source, values) in enumerate(zip(sources, series, strict=True)):
            if _known(values):
                x = [step.iteration for step in source.steps]
                _line(axes, x, values, label=_label(source.name), color=_colour(index))
        axes.set_ylabel(name)
    _step_axis(panels[-1])
    if len(sources) > 1:
        _legend(figure)
    return Drawing(figure, "In GRPO the loss hovers near 0 even while the model learns.")


def checkpoints(sources: Sources) -> Drawing | None:
    everything = [checkpoint for source in sources for checkpoint in source.checkpoints]
    measures = [name for name in ("score", "reward") if _known(getattr(c, name) for c in everything)]
    if not measures:
        return None
    title = f"Held-out {' and '.join(measures)} by checkpoint"
    figure, panels = _canvas(title, _panels(len(measures)), sharex=True)
    _step_axis(panels[-1])
    places = {checkpoint.name: checkpoint.step or 0 for checkpoint in everything}
    if any(checkpoint.step is None for checkpoint in everything):
        # A checkpoint such as "final" has no place on an axis of steps, so all go by name.
        ordered = sorted(everything, key=lambda c: (c.step is None, c.step or 0))
        places = {name: place for place, name in enumerate(dict.fromkeys(c.name for c in ordered))}
        panels[-1].xaxis.set_major_formatter(_column_names([_label(name) for name in places]))
        panels[-1].set_xlabel("Checkpoint")
    for axes, measure in zip(panels, measures, strict=True):
        for index, source in enumerate(sources):
            values = [getattr(checkpoint, measure) for checkpoint in source.checkpoints]
            if not _known(values):
                continue
            x = [places[checkpoint.name] for checkpoint in source.checkpoints]
            _line(axes, x, values, label=_label(source.name), color=_colour(index), markersize=5)
            for place, checkpoint in zip(x, source.checkpoints, strict=True):
                if measure == "score" and checkpoint.interval:
                    axes.vlines(place, *checkpoint.interval, color=_colour(index), linewidth=1.2)
        axes.set_ylabel(measure.capitalize())
    if len(sources) > 1:
        _legend(figure)
    bars = " The bars are 95% intervals." if any(checkpoint.interval for checkpoint in everything) else ""
    return Drawing(figure, f"Evaluations made while training went on.{bars}")


def _stages(sources: Sources) -> Iterator[tuple[Stage, str, str]]:
    """Each stage, with its label and colour. Among several runs a run has one hue, deepening by stage."""
    alone = sum(bool(source.stages) for source in sources) == 1
    for index, source in enumerate(sources):
        for place, stage in enumerate(source.stages, 1):
            if alone:
                yield stage, _label(stage.name), _STAGE_COLOURS.get(stage.name, _COLOURS[0])
            else:
                depth = place / len(source.stages)
                red, green, blue = (1 - depth * (1 - part) for part in to_rgb(_colour(index)))
                yield stage, _label(source.title(stage)), to_hex((red, green, blue))


def _side_by_side(
    sources: Sources,
    by: str,
) -> Drawing | None:
    stages: list[tuple[Mapping[str, Scores], str, str]] = [
        (scores, label, colour)
        for stage, label, colour in _stages(sources)
        if (scores := getattr(stage.summary, f"by_{by}"))
    ]
    groups = _task_labels(sorted({name for scores, _, _ in stages for name in scores}, key=easiest_first))
    if not _known(each.mean_score for scores, _, _ in stages for each in scores.values()):
        return None
    height = max(_HEIGHT, 1.3 + len(groups) * (0.16 * len(stages) + 0.1))
    figure, (axes,) = _canvas(f"Score by {by}", [height])
    thickness = min(0.8 / len(stages), 0.1 * len(groups) + 0.1)
    for index, (scores, label, colour) in enumerate(stages):
        offset = (index - (len(stages) - 1) / 2) * thickness
        for row, group in enumerate(groups):
            if group not in scores or (mean := scores[group].mean_score) is None:
                continue
            y, interval = row + offset, scores[group].mean_score_interval
            axes.barh(y, mean, thickness * 0.86, color=colour, label=label)
            if interval:
                axes.hlines(y, *interval, color=_INK, linewidth=1.1)
            # A bar of length 0 cannot be seen.
            axes.plot(mean, y, "o", color=colour, markeredgecolor=_INK, markersize=5, clip_on=False, zorder=3)
            axes.text(1.03, y, f"{mean:.2f}", transform=axes.get_yaxis_transform(), va="center", size=9.5)
    axes.set_yticks(range(len(groups)), groups.values())
    axes.set(xlabel="Mean score", ylim=(len(groups) - 0.5, -0.5))
    axes.set_xlim(min(0, axes.dataLim.x0), max(1, axes.dataLim.x1))
    axes.grid(False, axis="y")
    axes.grid(True, axis="x")
    _legend(figure)
    return Drawing(figure, f"The mean score of each {by}. The thin lines are 95% intervals.")


def score_by_task(sources: Sources) -> Drawing | None:
    return _side_by_side(sources, "task")


def score_by_difficulty(sources: Sources) -> Drawing | None:
    return _side_by_side(sources, "difficulty")


def score_distribution(sources: Sources) -> Drawing | None:
    stages = [([s.score for s in stage.samples], *look) for stage, *look in _stages(sources) if stage.samples]
    if not stages:
        return None
    figure, (axes,) = _canvas("Distribution of episode scores")
    scores, labels, colours = zip(*stages, strict=True)
    low, high = min(0.0, *map(min, scores)), max(1.0, *map(max, scores))
    # Computed by division, so that a score of exactly 0.3 or 0.6 falls in the bin that starts there.
    edges = [low + (high - low) * edge / _BINS for edge in range(_BINS)] + [high]
    shares = [[1 / len(values)] * len(values) for values in scores]
    axes.hist(scores, edges, weights=shares, label=labels, color=colours, rwidth=0.86)
    axes.set(xlabel="Score", ylabel="Share of episodes", xticks=edges)
    axes.xaxis.set_major_formatter("{x:.2g}")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _legend(figure)
    return Drawing(figure, "Where the episodes fall. The last bin includes its upper end.")


def score_against_reward(sources: Sources) -> Drawing | None:
    tasks: defaultdict[str, list[Sample]] = defaultdict(list)
    for source in sources:
        for sample in (*(s for stage in source.stages for s in stage.samples), *source.rollouts):
            if sample.reward is not None:
                tasks[sample.task].append(sample)
    if not tasks:
        return None
    reshaped = any(sample.reward != sample.score for samples in tasks.values() for sample in samples)
    figure, (axes,) = _canvas("Grader score against total reward")
    for index, (task, label) in enumerate(_task_labels(sorted(tasks)).items()):
        _, scores, rewards = zip(*tasks[task], strict=True)
        marker = _MARKERS[index // len(_COLOURS) % len(_MARKERS)]
        axes.scatter(rewards, scores, 30, _colour(index), marker=marker, alpha=0.6, linewidths=0, label=label)
    axes.set(xlabel="Total reward", ylabel="Grader score")
    axes.grid(True, axis="x")
    _legend(figure)
    reading = (
        "One with a high reward and a low score is gaming the reward."
        if reshaped
        else "Here the reward is the score itself, so all lie on one line."
    )
    return Drawing(figure, f"A dot is an episode. {reading}")


FIGURES = (
    reward,
    score_by_task,
    checkpoints,
    score_distribution,
    score_by_difficulty,
    reward_by_task,
    loss_and_kl,
    score_against_reward,
)


def render(sources: Sources) -> dict[str, Plot | None]:
    """Each figure as a PNG, by its file's name, or `None` where there is no data for it."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")
        return {f"{draw.__name__}.png": _png(draw(sources)) for draw in FIGURES}


def _png(drawing: Drawing | None) -> Plot | None:
    if drawing is None:
        return None
    buffer = io.BytesIO()
    drawing.figure.savefig(buffer, format="png")
    rows = round(drawing.figure.get_figheight() / (_HEIGHT + 0.5))
    return Plot(drawing.figure.get_suptitle(), drawing.caption, buffer.getvalue(), rows)
