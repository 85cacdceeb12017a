"""Readers of this library's own run folders, evaluation folders and episodes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from tool_envs.records import EpisodeRecord, RunSummary, Summary, layout, read_json, read_lines, read_metrics
from tool_envs.records.benchmark import holds_benchmark, read_benchmark
from tool_envs.records.files import find, read_text
from tool_envs.reporting.curve import mean
from tool_envs.reporting.source import Checkpoint, Evaluated, Sample, Source, by_step
from tool_envs.reporting.transcripts import Transcript, transcribe
from tool_envs.statistics import summarize

_ROLLOUTS = "rollouts"

Played = list[tuple[EpisodeRecord, Transcript | None]]


def read_evaluation(path: Path, name: str) -> list[Source]:
    """An evaluation's folder, or a file of episodes."""
    stages = _read_folder(path, name) if path.is_dir() else _read_episodes(path, name)
    return [Source(stage.name, stages=[stage]) for stage in stages] or [Source(name)]


def read_run(folder: Path, name: str) -> list[Source]:
    """Any part may be missing, since the run may still be going."""
    source = Source(name)
    if path := find(folder / layout.RECIPE):
        source.recipe = read_text(path)
    if path := find(folder / layout.SUMMARY):
        source.summary = read_json(path, RunSummary)
    if path := find(folder / layout.METRICS):
        source.steps = by_step(read_metrics(path))
    for stage in layout.STAGES:
        title, results = stage.replace("_", " "), layout.benchmark_folder(folder, stage)
        source.stages += _read_folder(layout.stage_folder(folder, stage), title)
        if holds_benchmark(results) and (result := read_benchmark(results)).verdicts:
            source.benchmark[title] = result
    if path := find(folder / layout.ROLLOUTS):
        source.rollouts = _read_episodes(path, _ROLLOUTS)
    source.checkpoints = _read_checkpoints(folder, source)
    source.is_run = source.recipe is not None or bool(source.stages)
    return [source]


def _read_episodes(path: Path, name: str, *, shown: bool = True) -> list[Evaluated]:
    """One evaluation, or several if the file joins policies, splits or versions, whose mean would be nobody's."""
    played: Played = [
        (record.model_copy(update={"messages": []}), transcribe(record) if shown else None)
        for record in read_lines(path, EpisodeRecord)
    ]
    parts: defaultdict[str, Played] = defaultdict(list)
    for mark, each in zip(_marks([record for record, _ in played]), played, strict=True):
        parts[mark].append(each)
    return [_evaluated(f"{name}: {mark}" if mark else name, part) for mark, part in parts.items()]


def _marks(records: list[EpisodeRecord]) -> Iterator[str]:
    """For each record, what tells its evaluation from the others in the file."""
    policies, splits = {r.policy for r in records}, {r.split for r in records}
    revisions = Counter(each[:2] for each in {(r.policy, r.env, r.revision) for r in records})
    digests = Counter(
        each[:3] for each in {(r.policy, r.env, r.revision, r.digest) for r in records if r.digest}
    )
    revised = any(count > 1 for count in revisions.values())
    edited = {env for (_, env, _), count in digests.items() if count > 1}
    for record in records:
        marks = (
            (record.policy, len(policies) > 1),
            (record.split, len(splits) > 1),
            (f"revision {record.revision}", revised),
            (f"{record.env} {record.digest}", record.env in edited),
        )
        yield ", ".join(mark for mark, needed in marks if needed)


def _evaluated(name: str, played: Played) -> Evaluated:
    records = [record for record, _ in played]
    samples = [Sample(r.task, r.score, r.reward) for r in records if r.score is not None]
    return Evaluated(name, summarize(records), samples, records, [each for _, each in played if each])


def _read_folder(folder: Path, name: str, *, shown: bool = True) -> list[Evaluated]:
    # The summary is written last, so once it is there the episodes are all in.
    summary, episodes = find(folder / layout.SUMMARY), find(folder / layout.EPISODES)
    stages = _read_episodes(episodes, name, shown=shown) if episodes else []
    for stage in stages:
        stage.finished = summary is not None
    return [Evaluated(name, read_json(summary, Summary))] if summary and not stages else stages


def _read_checkpoints(folder: Path, source: Source) -> list[Checkpoint]:
    stages = {
        step: stage
        for step, path in layout.step_folders(folder).items()
        for stage in _read_folder(path, f"step {step}", shown=False)
        if stage.finished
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


def _checkpoint(step: int, stage: Evaluated) -> Checkpoint:
    scores, reward = stage.summary, mean(sample.reward for sample in stage.samples)
    return Checkpoint(f"step {step}", step, scores.mean_score, scores.mean_score_interval, reward)
