"""A finished run's `summary.json`."""

import platform
from contextlib import suppress
from importlib import metadata

from tool_envs.records import RunSummary, Scores, Summary, layout, read_episodes, read_json, write_json
from tool_envs.statistics import compare
from tool_envs.training import processes
from tool_envs.training.configs import grpo_config
from tool_envs.training.episodes import Episodes
from tool_envs.training.recipe import Recipe
from tool_envs.training.run import Run

_LIBRARIES = (
    "orgos-env",
    "torch",
    "transformers",
    "trl",
    "peft",
    "datasets",
    "accelerate",
    "unsloth",
    "vllm",
)


def summarize(run: Run, seconds: dict[str, float]) -> None:
    folder = run.folder
    stages = {
        stage: path for stage in layout.STAGES if (path := layout.stage_folder(folder.path, stage)).exists()
    }
    *_, before, after = (path / layout.EPISODES for path in stages.values())
    gain = compare(read_episodes(before), read_episodes(after))
    scores = {
        stage: Scores.model_validate(read_json(path / layout.SUMMARY, Summary).model_dump())
        for stage, path in stages.items()
    }
    low, high = gain.mean_score_interval or (None, None)
    means = {stage: score.mean_score for stage, score in scores.items()}
    folder.log("TRAIN_SUMMARY", **means, gain=gain.mean_score, gain_low=low, gain_high=high)
    summary = RunSummary(
        stages=scores,
        gain=gain,
        iterations=grpo_config(run.recipe, folder.checkpoints).max_steps,
        seconds=seconds,
        versions=_versions(),
        hardware=processes.hardware(),
        notes=_notes(run.recipe, run.episodes),
    )
    write_json(folder.path / layout.SUMMARY, summary)


def _notes(recipe: Recipe, episodes: Episodes) -> list[str]:
    if not (recipe.warm_start and recipe.warm_start.careless and episodes.has_mistakes()):
        return []
    return [
        f"The demonstrator was careless on purpose in {recipe.warm_start.careless:.0%} of episodes. "
        "A gain shows that the reward teaches the right behaviour, and not that GRPO beats imitation."
    ]


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions
