"""What the phases of a run share."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from accelerate.utils import gather_object
from transformers import PrinterCallback, ProgressCallback, TrainerCallback

from tool_envs.evaluation import HFPolicy, bfcl, evaluate
from tool_envs.records import layout
from tool_envs.speed import only_where_there_is_a_loss
from tool_envs.statistics.benchmark import accuracy
from tool_envs.training import processes, weights
from tool_envs.training.budget import Budget
from tool_envs.training.episodes import Episodes
from tool_envs.training.folder import RunFolder, Tick, last_checkpoint
from tool_envs.training.recipe import Recipe

_ITEMS_FOR_AN_EPISODE = 4  # A benchmark's item is that much shorter, so it takes that much less memory.


@dataclass(frozen=True)
class Run:
    """A recipe that has passed its checks, and the folder that it runs into."""

    recipe: Recipe
    folder: RunFolder
    episodes: Episodes
    budget: Budget

    def load(self, source: str | Path, *, trainable: bool) -> tuple[Any, Any]:
        return weights.load(self.recipe, source, self.budget.context, trainable=trainable)

    def evaluate(self, model: Any, tokenizer: Any, out: Path, progress: Tick | None = None) -> None:
        """Play the `test` episodes, which are the same at every stage. The processes share them out."""
        settings, state = self.recipe.eval, processes.state()
        policy = HFPolicy(
            model,
            tokenizer,
            name=out.name,
            temperature=settings.temperature,
            max_new_tokens=self.budget.turn,
            max_completion_length=self.budget.completion,
            batch_size=settings.batch_size,
        )
        summary = evaluate(
            policy,
            self.episodes.test_factories,
            **self.episodes.test_episodes(),
            trials=settings.trials,
            out=out,
            resume=True,
            shard=(state.process_index, state.num_processes),
            gather=gather_object,
            progress=progress,
        )
        self.folder.log(
            "EVAL",
            stage=out.name,
            episodes=summary.episodes,
            score=summary.mean_score,
            success=summary.success_rate,
        )

    def benchmark(self, model: Any, tokenizer: Any, stage: str, progress: Tick) -> None:
        """Score the development half, as `orgos eval --benchmark` does by default. The first process does it alone."""
        settings, out = self.recipe.eval, layout.benchmark_folder(self.folder.path, stage)
        policy = HFPolicy(
            model,
            tokenizer,
            name=stage,
            temperature=0,
            max_new_tokens=bfcl.REPLY_TOKENS,
            batch_size=settings.batch_size * _ITEMS_FOR_AN_EPISODE,
        )
        verdicts = processes.on_first(
            lambda: bfcl.score(
                policy, share=settings.benchmark_share, out=out, resume=True, progress=progress
            )
        )
        means = {name: each.mean for name, each in accuracy(filter(None, verdicts.values())).items()}
        self.folder.log("EVAL", stage=stage, benchmark=settings.benchmark, **means)

    def fit(self, trainer: Any, label: str, model_folder: Path, strength: float = 1) -> None:
        """Train, from the last checkpoint if there is one, and save the model."""
        trainer.remove_callback(PrinterCallback)
        trainer.remove_callback(ProgressCallback)
        if checkpoint := processes.on_first(lambda: last_checkpoint(Path(trainer.args.output_dir))):
            self.folder.log("RESUME", checkpoint=checkpoint)
        with self.folder.progress(label) as tick:
            trainer.add_callback(_Reporter(self.folder, tick))
            with suppress(_AlreadyDone), only_where_there_is_a_loss():
                trainer.train(resume_from_checkpoint=checkpoint)
        if strength < 1:
            weights.weaken(trainer.model, strength)
        weights.save(trainer, model_folder, self.budget.turn)


class _AlreadyDone(Exception):
    """Resumed from its last step, the trainer would take one more."""


class _Reporter(TrainerCallback):  # type: ignore[misc]
    def __init__(self, folder: RunFolder, tick: Tick) -> None:
        self._folder, self._tick = folder, tick

    def on_step_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.global_step >= state.max_steps:
            raise _AlreadyDone

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._tick(state.global_step, state.max_steps)

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        path = Path(args.output_dir, f"checkpoint-{state.global_step}")
        self._folder.log("CHECKPOINT", step=state.global_step, path=path)
