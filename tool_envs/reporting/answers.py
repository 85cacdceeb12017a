"""The few lines that a reader wants first, worded once for the page and the terminal."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal, NamedTuple

from tool_envs.errors import UsageError
from tool_envs.records import Interval, layout
from tool_envs.reporting.curve import window
from tool_envs.reporting.source import Source, Stage
from tool_envs.statistics import difference, pair

COLUMNS = ("Stage", "Episodes", "Mean score", "Success rate")


class Cell(NamedTuple):
    """A value in the table of stages, and its interval or a remark."""

    value: str
    aside: str = ""


@dataclass
class Answer:
    """What one source shows. `tone` is neutral unless an interval excludes 0."""

    label: str
    figure: str
    interval: str
    sentence: str
    tone: Literal["good", "bad", "neutral"] = "neutral"
    notes: list[str] = field(default_factory=list)
    rows: list[tuple[Cell, ...]] = field(default_factory=list)


def answer(source: Source, sources: Sequence[Source]) -> Answer:
    """The best-founded claim that the source supports."""
    result = (
        _training_gain(source)
        or _against_first(source, sources)
        or _checkpoint_change(source)
        or _reward_change(source)
        or _level(source)
        or _lone_value(source)
    )
    result.rows = [_row(stage) for stage in source.stages]
    if source.is_run and source.summary is None:
        result.notes.append("This run has not finished. The report shows what it has written so far.")
    for stage in source.stages:
        if lost := stage.summary.policy_errors:
            result.notes.append(
                f"{stage.name}: {lost} left unscored, because the policy could not be reached."
            )
    result.notes += source.summary.notes if source.summary else []
    return result


def _span(interval: Interval | None, form: str) -> str:
    return f"{interval[0]:{form}} to {interval[1]:{form}}" if interval else ""


def _interval(interval: Interval | None, form: str) -> str:
    return f"95% interval {_span(interval, form)}" if interval else ""


def _cell(value: float | None, interval: Interval | None, form: str) -> Cell:
    return Cell("-") if value is None else Cell(f"{value:{form}}", _span(interval, form))


def _row(stage: Stage) -> tuple[Cell, ...]:
    scores = stage.summary
    return (
        Cell(stage.name),
        Cell(f"{scores.episodes:,}" if scores.episodes else "-", "" if stage.finished else "so far"),
        _cell(scores.mean_score, scores.mean_score_interval, ".2f"),
        _cell(scores.success_rate, scores.success_rate_interval, ".0%"),
    )


def _paired(label: str, before: Stage, after: Stage, names: tuple[str, str]) -> Answer:
    pairs = pair(before.records, after.records)
    gain = difference(pairs.values())
    low, high = gain.mean_score_interval or (-1.0, 1.0)
    first, second = (fmean(outcome.score for outcome in side) for side in zip(*pairs.values(), strict=True))
    splits = " and ".join(sorted({key.split for key in pairs}))
    sentence = (
        f"The mean score went from {first:.2f} ({names[0]}) to {second:.2f} ({names[1]}), "
        f"on the same {gain.episodes:,} {splits} episodes."
    )
    if low <= 0 <= high:
        sentence += " The interval includes 0, so this may be chance."
    tone: Literal["good", "bad", "neutral"] = "good" if low > 0 else "bad" if high < 0 else "neutral"
    return Answer(label, f"{gain.mean_score:+.2f}", _interval((low, high), "+.2f"), sentence, tone)


def _training_gain(source: Source) -> Answer | None:
    if len(source.stages) < 2 or not source.is_run:
        return None
    before, after = source.stages[-2:]
    # While GRPO is at work, the trend of its reward says more than what the warm start did.
    if after.name != layout.TRAINED and (source.checkpoints or source.steps):
        return None
    label = f"Held-out gain from {'GRPO' if after.name == layout.TRAINED else 'the warm start'}"
    try:
        return _paired(label, before, after, (before.name, after.name))
    except UsageError as error:
        return _level(source, f"No gain can be given. {error}")


def _against_first(source: Source, sources: Sequence[Source]) -> Answer | None:
    """Evaluations that stand alone are each compared with the first of them."""
    alone = [s for s in sources if not s.is_run and s.stages and s.stages[0].records]
    if not any(source is other for other in alone[1:]):
        return None
    first = alone[0]
    try:
        return _paired(
            f"Gain over {first.name}", first.stages[0], source.stages[0], (first.name, source.name)
        )
    except UsageError as error:
        return _level(source, f"Not compared with {first.name}. {error}")


def _checkpoint_change(source: Source) -> Answer | None:
    scored = [(c.name, c.score) for c in source.checkpoints if c.score is not None]
    if len(scored) < 2:
        return None
    (start, first), (end, last) = scored[0], scored[-1]
    sentence = f"The held-out score went from {first:.2f} ({start}) to {last:.2f} ({end})."
    return Answer("Change in held-out score", f"{last - first:+.2f}", "no paired interval", sentence)


def _reward_change(source: Source) -> Answer | None:
    rewards = [reward for reward in source.rewards if reward is not None]
    if not (size := min(window(len(rewards)), len(rewards) // 2)):
        return None
    first, last = fmean(rewards[:size]), fmean(rewards[-size:])
    sentence = (
        f"The mean reward was {first:.2f} over the first {size} of {len(rewards):,} logged steps, and {last:.2f} "
        f"over the last {size}. This is training data, not a held-out result."
    )
    return Answer("Change in training reward", f"{last - first:+.2f}", "", sentence)


def _level(source: Source, *notes: str) -> Answer | None:
    if not source.stages or (scores := source.stages[-1].summary).mean_score is None:
        return None
    name = source.stages[-1].name
    sentence = f"The mean score of {scores.policy or name} on {scores.episodes:,} episodes."
    if scores.unmet_goals:
        sentence += f" The goal most often unmet: {next(iter(scores.unmet_goals))}."
    interval = _interval(scores.mean_score_interval, ".2f")
    return Answer("Mean score", f"{scores.mean_score:.2f}", interval, sentence, notes=list(notes))


def _lone_value(source: Source) -> Answer:
    values = [
        *(("Held-out score", checkpoint.score) for checkpoint in reversed(source.checkpoints)),
        *(("Training reward", reward) for reward in source.rewards),
    ]
    for label, value in values:
        if value is not None:
            return Answer(label, f"{value:.2f}", "", "It is the only one so far.")
    return Answer("No result yet", "", "", "It holds no overall score and no training reward so far.")
