"""Readers of this library's own run folders, evaluation folders and files."""

from pathlib import Path
from statistics import fmean

from tool_envs.records import RunSummary, Summary, layout, read_episodes, read_json, read_metrics, read_text
from tool_envs.reporting.source import Checkpoint, Sample, Source, Stage, by_step
from tool_envs.reporting.transcripts import transcribe
from tool_envs.statistics import summarize

_ROLLOUTS = "rollouts"


def read_metrics_file(path: Path, name: str) -> Source:
    return Source(name, steps=by_step(read_metrics(path)))


def read_episodes_file(path: Path, name: str) -> Source:
    source = Source(name)
    stage = _read_episodes(path, name, source)
    source.stages = [stage] if stage.records else []
    return source


def read_evaluation(folder: Path, name: str) -> Source:
    source = Source(name)
    if stage := _read_stage(folder, name, source):
        source.stages.append(stage)
    return source


def read_run(folder: Path, name: str) -> Source:
    """Any part may be missing, since the run may still be going."""
    source = Source(name)
    if (path := folder / layout.RECIPE).is_file():
        source.recipe = read_text(path)
    if (path := folder / layout.SUMMARY).is_file():
        source.summary = read_json(path, RunSummary)
    if (path := folder / layout.METRICS).is_file():
        source.steps = by_step(read_metrics(path))
    for stage_name in layout.STAGES:
        if stage := _read_stage(
            layout.stage_folder(folder, stage_name), stage_name.replace("_", " "), source
        ):
            source.stages.append(stage)
    if (path := folder / layout.ROLLOUTS).is_file():
        source.rollouts = _read_episodes(path, _ROLLOUTS, source).samples
    source.checkpoints = _read_checkpoints(folder, source)
    source.is_run = source.recipe is not None or bool(source.stages)
    return source


def _read_episodes(path: Path, name: str, source: Source | None) -> Stage:
    """Read each episode once: its numbers go to the stage, and its messages to the source's transcripts."""
    records = []
    for record in read_episodes(path):
        if source:
            source.transcripts.append(transcribe(record, source.name, name))
        records.append(record.model_copy(update={"messages": []}))
    samples = [Sample(f"{r.env}/{r.task}", r.score, r.reward) for r in records if r.score is not None]
    return Stage(name, summarize(records), samples, records)


def _read_stage(folder: Path, name: str, source: Source | None) -> Stage | None:
    # The summary is written last, so once it is there the episodes are all in.
    finished = (folder / layout.SUMMARY).is_file()
    if (folder / layout.EPISODES).is_file():
        stage = _read_episodes(folder / layout.EPISODES, name, source)
        stage.finished = finished
        if stage.records:
            return stage
    return Stage(name, read_json(folder / layout.SUMMARY, Summary)) if finished else None


def _read_checkpoints(folder: Path, source: Source) -> list[Checkpoint]:
    stages = {
        step: stage
        for step, path in layout.step_folders(folder).items()
        if (stage := _read_stage(path, f"step {step}", None)) and stage.finished
    }
    if not stages:
        return []
    # The evaluations before and after GRPO belong on the same line, if they were of the same episodes.
    episodes = {record.key for record in next(iter(stages.values())).records}
    alike = {s.name: s for s in source.stages if s.finished and {r.key for r in s.records} == episodes}
    before = [stage.name for stage in source.stages if stage.name != layout.TRAINED]
    if before and before[-1] in alike:
        stages.setdefault(0, alike[before[-1]])
    if layout.TRAINED in alike and source.steps:
        stages.setdefault(source.steps[-1].iteration, alike[layout.TRAINED])
    return [_checkpoint(step, stages[step]) for step in sorted(stages)]


def _checkpoint(step: int, stage: Stage) -> Checkpoint:
    rewards = [sample.reward for sample in stage.samples if sample.reward is not None]
    reward = fmean(rewards) if rewards else None
    return Checkpoint(
        f"step {step}", step, stage.summary.mean_score, stage.summary.mean_score_interval, reward
    )
