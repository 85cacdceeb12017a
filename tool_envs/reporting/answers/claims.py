"""The claims that a source may support, from a paired gain down to a lone value."""

from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal

from tool_envs.errors import UsageError
from tool_envs.records import Interval, layout
from tool_envs.reporting.answers.benchmark import BenchmarkTable
from tool_envs.reporting.answers.table import TableCell, span
from tool_envs.reporting.answers.weakest import Weakest
from tool_envs.reporting.curve import known, window
from tool_envs.reporting.source import Evaluated, Source, Sources, earlier_stage
from tool_envs.statistics import difference, pair

_STAGES = [stage.replace("_", " ") for stage in layout.STAGES]


@dataclass
class Conclusion:
    """What one source shows. `tone` is neutral unless an interval excludes 0."""

    label: str
    figure: str
    interval: str
    sentence: str
    tone: Literal["good", "bad", "neutral"] = "neutral"
    notes: list[str] = field(default_factory=list)
    changes: dict[str, int] = field(default_factory=dict)
    """How many episodes score better, worse and the same."""
    weakest: list[Weakest] = field(default_factory=list)
    rows: list[tuple[TableCell, ...]] = field(default_factory=list)
    kinds: dict[str, list[tuple[TableCell, ...]]] = field(default_factory=dict)
    """For each stage that played chats, a row for each kind of turn."""
    benchmark: BenchmarkTable | None = None


def best_claim(source: Source, sources: Sources) -> Conclusion:
    """Whatever was held out comes before the training reward, which can rise while the model gets worse."""
    training = _reward_change(source)
    trained = any(stage.name.startswith(layout.TRAINED) for stage in source.stages)
    if gain := _training_gain(source) or _against_first(source, sources):
        return gain
    if held_out := _checkpoints(source) or (_level(source) if trained else None):
        held_out.notes += [training.sentence] if training else []
        return held_out
    return training or _level(source) or _lone_reward(source)


def _interval(interval: Interval | None, form: str) -> str:
    return f"95% interval {span(interval, form)}" if interval else ""


def _paired(label: str, before: Evaluated, after: Evaluated) -> Conclusion:
    pairs = pair(before.records, after.records)
    gain = difference(pairs.values())
    low, high = gain.mean_score_interval or (-1.0, 1.0)
    first, second = fmean(p.before for p in pairs.values()), fmean(p.after for p in pairs.values())
    splits = " and ".join(sorted({key.split for key in pairs}))
    sentence = (
        f"The mean score went from {first:.2f} ({before.name}) to {second:.2f} ({after.name}), "
        f"on the same {gain.episodes:,} {splits} episodes."
    )
    if low <= 0 <= high:
        sentence += " The interval includes 0, so this may be chance."
    tone: Literal["good", "bad", "neutral"] = "good" if low > 0 else "bad" if high < 0 else "neutral"
    moves = [round(p.after - p.before, 9) for p in pairs.values()]
    counts = {"better": sum(m > 0 for m in moves), "worse": sum(m < 0 for m in moves), "same": moves.count(0)}
    figure = f"{gain.mean_score:+.2f}"
    return Conclusion(label, figure, _interval((low, high), "+.2f"), sentence, tone, changes=counts)


def _training_gain(source: Source) -> Conclusion | None:
    if len(source.stages) < 2 or not source.is_run:
        return None
    before, after = source.stages[-2:]
    if before.name not in _STAGES or after.name not in _STAGES:
        return _level(source, "No gain can be given, since a stage mixes policies, splits or revisions.")
    # While GRPO is at work, the trend of its reward says more than what the warm start did.
    if after.name != layout.TRAINED and (source.checkpoints or source.steps):
        return None
    label = f"Held-out gain from {'GRPO' if after.name == layout.TRAINED else 'the warm start'}"
    try:
        return _paired(label, before, after)
    except UsageError as error:
        return _level(source, f"No gain can be given. {error}")


def _against_first(source: Source, sources: Sources) -> Conclusion | None:
    """Evaluations that stand alone are each compared with the first of them."""
    if source.is_run or not source.stages or not (first := earlier_stage(source.stages[0], source, sources)):
        return None
    try:
        return _paired(f"Gain over {first.name}", first, source.stages[0])
    except UsageError as error:
        return _level(source, f"Not compared with {first.name}. {error}")


def _checkpoints(source: Source) -> Conclusion | None:
    for measure in ("score", "reward"):
        values = [(c.name, value) for c in source.checkpoints if (value := getattr(c, measure)) is not None]
        if not values:
            continue
        (start, first), (end, last) = values[0], values[-1]
        if len(values) == 1:
            return Conclusion(f"Held-out {measure}", f"{last:.2f}", "", f"It is the only one so far ({end}).")
        sentence = f"The held-out {measure} went from {first:.2f} ({start}) to {last:.2f} ({end})."
        return Conclusion(
            f"Change in held-out {measure}", f"{last - first:+.2f}", "no paired interval", sentence
        )
    return None


def _reward_change(source: Source) -> Conclusion | None:
    rewards = known(source.rewards)
    if not (size := min(window(len(rewards)), len(rewards) // 2)):
        return None
    first, last = fmean(rewards[:size]), fmean(rewards[-size:])
    sentence = (
        f"The mean reward was {first:.2f} over the first {size} of {len(rewards):,} logged steps, and {last:.2f} "
        f"over the last {size}. This is training data, not a held-out result."
    )
    return Conclusion("Change in training reward", f"{last - first:+.2f}", "", sentence)


def _level(source: Source, *notes: str) -> Conclusion | None:
    if not source.stages or (scores := source.stages[-1].summary).mean_score is None:
        return None
    name = source.stages[-1].name
    sentence = f"The mean score of {scores.policy or name} on {scores.episodes:,} episodes."
    if scores.unmet_goals:
        sentence += f" The goal most often missed: {next(iter(scores.unmet_goals))}."
    interval = _interval(scores.mean_score_interval, ".2f")
    return Conclusion("Mean score", f"{scores.mean_score:.2f}", interval, sentence, notes=list(notes))


def _lone_reward(source: Source) -> Conclusion:
    if rewards := known(source.rewards):
        return Conclusion("Training reward", f"{rewards[0]:.2f}", "", "It is the only one so far.")
    return Conclusion("No result yet", "", "", "It holds no overall score and no training reward so far.")
