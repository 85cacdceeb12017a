"""A run from end to end: checks, baseline, warm start, GRPO, summary and report."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import datasets
import transformers

from tool_envs.records import RunSummary, layout, read_json
from tool_envs.reporting import write_report
from tool_envs.training import grpo, processes, tiny, warm_start
from tool_envs.training.budget import plan_budget
from tool_envs.training.configs import check_trackers, grpo_config, lora_config, sft_config
from tool_envs.training.episodes import Episodes
from tool_envs.training.folder import RunFolder, draft_of
from tool_envs.training.processes import on_first
from tool_envs.training.recipe import TINY, Recipe
from tool_envs.training.run import Run
from tool_envs.training.summary import summarize

_TOKENIZER_EPISODES = 256, 2000


def run_recipe(recipe: Recipe, folder: RunFolder, resume: bool) -> RunSummary:
    """Each phase ends by putting one file or folder in place, and is skipped if that is there."""
    processes.check_launch()
    episodes = check(recipe, folder)
    with ExitStack() as claim, folder.naming_failed_writes(), _without_library_bars():
        on_first(lambda: claim.enter_context(folder.claim(recipe, resume)))
        on_first(lambda: folder.hold_to(episodes.factories | episodes.test_factories, recipe.files))
        if not on_first((folder.path / layout.SUMMARY).exists):
            _train(recipe, folder, episodes)
        on_first(lambda: write_report([folder.path], folder.path))
        return on_first(lambda: read_json(folder.path / layout.SUMMARY, RunSummary))


@contextmanager
def _without_library_bars() -> Iterator[None]:
    """They would break up the run's own at every checkpoint. A download keeps its bar."""
    logging = transformers.utils.logging
    with ExitStack() as restore:
        hook = logging.set_tqdm_hook(lambda make, args, kwargs: make(*args, **kwargs | {"disable": True}))
        restore.callback(logging.set_tqdm_hook, hook)
        if datasets.is_progress_bar_enabled():
            datasets.disable_progress_bars()
            restore.callback(datasets.enable_progress_bars)
        yield


def check(recipe: Recipe, folder: RunFolder) -> Episodes:
    """Everything that can be checked without the model."""
    if recipe.lora is not None and recipe.backend != "unsloth":
        lora_config(recipe)
    if recipe.warm_start:
        check_trackers(sft_config(recipe, recipe.warm_start, folder.warm_start_checkpoints))
    check_trackers(grpo_config(recipe, folder.checkpoints))
    episodes = Episodes(recipe)
    episodes.curriculum()
    if recipe.warm_start and not recipe.warm_start.file:
        episodes.check_references()
    return episodes


def prepare(recipe: Recipe, folder: RunFolder, episodes: Episodes) -> tuple[Run, str | Path]:
    """The run and its first model, once the template can call tools and the tasks fit the budget."""
    source: str | Path = recipe.model
    if recipe.model == TINY:
        # In full, because a LoRA adapter records where its base model is.
        source = folder.tiny_model.resolve()
        on_first(lambda: _build_tiny(recipe, episodes, folder.tiny_model))
    budget = plan_budget(recipe, episodes, source, grpo_config(recipe, folder.checkpoints))
    return Run(recipe, folder, episodes, budget), source


def _build_tiny(recipe: Recipe, episodes: Episodes, folder: Path) -> None:
    if folder.exists():
        return
    fewest, most = _TOKENIZER_EPISODES
    size = min(max((recipe.warm_start and recipe.warm_start.episodes) or 0, fewest), most)
    demos = episodes.demos("warm_start", size) + episodes.given_demos[:most]
    for part in tiny.build([demo["messages"] for demo in demos], recipe.seed):
        part.save_pretrained(draft_of(folder))
    draft_of(folder).rename(folder)


def _train(recipe: Recipe, folder: RunFolder, episodes: Episodes) -> None:
    seconds: dict[str, float] = {}
    with _timed(seconds, "checks"), folder.progress("Preparing"):
        run, source = prepare(recipe, folder, episodes)
    with processes.threads_for(source):
        folder.log(
            "TRAIN_CONFIG",
            model=recipe.model,
            env=",".join(recipe.env),
            simulators=len(episodes.factories),
            seed=recipe.seed,
            hardware=processes.hardware(),
            max_completion_length=run.budget.completion,
            max_turn_tokens=run.budget.turn,
        )
        _phases(run, source, seconds)
        on_first(lambda: summarize(run, seconds))


@contextmanager
def _timed(seconds: dict[str, float], phase: str) -> Iterator[None]:
    start = time.monotonic()
    yield
    seconds[phase] = round(seconds.get(phase, 0) + time.monotonic() - start, 1)


def _evaluate(run: Run, stage: str, source: str | Path) -> None:
    """The episodes come last, since their summary marks the stage as done."""
    recipe, folder = run.recipe, run.folder
    # A new adapter changes no output, and adding it now shows a mistake in `lora` at once.
    model, tokenizer = run.load(source, trainable=stage == layout.BASELINE and recipe.lora is not None)
    if recipe.eval.benchmark and (stage != layout.WARM_START or recipe.skips_grpo):
        with folder.progress(f"Benchmark: {stage}") as tick:
            run.benchmark(model, tokenizer, stage, tick)
    with folder.progress(f"Evaluating: {stage}") as tick:
        run.evaluate(model, tokenizer, layout.stage_folder(folder.path, stage), tick)


def _phases(run: Run, source: str | Path, seconds: dict[str, float]) -> None:
    recipe, folder = run.recipe, run.folder

    def evaluate(stage: str, source: str | Path) -> None:
        out = layout.stage_folder(folder.path, stage)
        if not on_first((out / layout.SUMMARY).exists):
            with _timed(seconds, "evaluation"):
                _evaluate(run, stage, source)

    evaluate(layout.BASELINE, source)
    if lesson := recipe.warm_start:
        taught = folder.model if recipe.skips_grpo else folder.warm_model
        if not on_first(taught.exists):
            with _timed(seconds, "warm_start"):
                run.fit(warm_start.build_trainer(run, lesson, source), "Warm start", taught, lesson.strength)
        evaluate(layout.WARM_START, source := taught)
    if recipe.skips_grpo:
        return
    if not on_first(folder.model.exists):
        with _timed(seconds, "grpo"):
            run.fit(grpo.build_trainer(run, source), "GRPO", folder.model)
    evaluate(layout.TRAINED, folder.model)
