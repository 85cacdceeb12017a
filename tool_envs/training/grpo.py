"""GRPO: TRL's `GRPOTrainer`, playing the simulators through `environment_factory`."""

from pathlib import Path
from typing import Any

from transformers import TrainerCallback
from trl import GRPOTrainer

from tool_envs.errors import UsageError
from tool_envs.models.rendering import stop_tokens, template_kwargs
from tool_envs.records import layout
from tool_envs.rollouts import log_episodes
from tool_envs.speed import suits
from tool_envs.speed.grpo import SharingGRPOTrainer
from tool_envs.training.configs import generation_rounds, grpo_config, prompts_needed
from tool_envs.training.monitor import Monitor
from tool_envs.training.processes import on_first
from tool_envs.training.run import Run


def build_trainer(run: Run, source: str | Path) -> Any:
    config = grpo_config(run.recipe, run.folder.checkpoints, run.budget)
    model, tokenizer = run.load(source, trainable=True)
    config.chat_template_kwargs = template_kwargs(tokenizer)
    prompts, curriculum = run.episodes.prompts(prompts_needed(config)), run.episodes.curriculum()
    monitor = Monitor(run.folder, config.num_generations, stop_tokens(model, tokenizer), curriculum)
    watchers = [log_episodes, monitor.record_rollouts]
    kind = SharingGRPOTrainer if suits(model) else GRPOTrainer
    trainer = kind(
        model,
        reward_funcs=[*watchers, curriculum.observe] if curriculum else watchers,
        args=config,
        train_dataset=curriculum.adapt(prompts) if curriculum else prompts,
        processing_class=tokenizer,
        environment_factory=(curriculum or run.episodes).factories,
        callbacks=[curriculum] if curriculum else None,
    )
    trainer.add_callback(_Watcher(run, monitor, trainer))
    return trainer


class _Watcher(TrainerCallback):  # type: ignore[misc]
    def __init__(self, run: Run, monitor: Monitor, trainer: Any) -> None:
        self._run, self._monitor, self._trainer = run, monitor, trainer
        self._save_due = False

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        on_first(lambda: self._run.folder.rewind(state.global_step))

    def on_pre_optimizer_step(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # Unsloth rewrites the trainer's source, and some of its releases have lost the mask on the way.
        if any("tool_mask" not in batch for batch in getattr(self._trainer, "_buffered_inputs", None) or ()):
            raise UsageError("Tool results are not masked out of GRPO's loss. Upgrade trl, or unsloth.")

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # A checkpoint holds no rollouts, so it waits until the steps that share them have all been taken.
        due = self._save_due or control.should_save
        used_up = generation_rounds(args, state.global_step).is_integer()
        control.should_save = due and (used_up or state.global_step >= state.max_steps)
        self._save_due = due and not control.should_save

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        # The trainer logs before it saves, so a checkpoint's step always has its line and its evaluation.
        if "loss" not in logs:
            return
        run, step = self._run, state.global_step
        self._monitor.end_step(step, logs["loss"], logs.get("kl"))
        if run.recipe.eval.every and step % run.recipe.eval.every == 0 and step < state.max_steps:
            out = layout.step_folder(run.folder.path, step)
            run.evaluate(self._trainer.model, self._trainer.processing_class, out)
