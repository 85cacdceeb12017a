"""The warm start: TRL's `SFTTrainer` on demonstrations."""

from pathlib import Path
from statistics import fmean
from typing import Any

from transformers import TrainerCallback
from trl import SFTTrainer

from orgos_env.core.result import to_text
from tool_envs.errors import UsageError
from tool_envs.models import template_kwargs
from tool_envs.records import Row, to_dataset
from tool_envs.training.configs import sft_config
from tool_envs.training.folder import RunFolder, last_checkpoint
from tool_envs.training.lesson import by_like_length, lesson
from tool_envs.training.processes import on_first
from tool_envs.training.recipe import TINY, WarmStart
from tool_envs.training.run import Run

_VALIDATION_EPISODES = 128
_NO_LOSS = -100


def warm_start(run: Run, settings: WarmStart, source: str | Path, out: Path) -> None:
    """Train on demonstrations, and save the model in `out`."""
    _, checkpoint = on_first(lambda: last_checkpoint(run.folder.warm_start_checkpoints))
    run.fit(build_trainer(run, settings, source), "Warm start", checkpoint, out)


def build_trainer(run: Run, settings: WarmStart, source: str | Path) -> Any:
    config = sft_config(run.recipe, settings, run.folder.warm_start_checkpoints)
    model, tokenizer = run.load(source, trainable=True)

    def dataset(demos: list[Row]) -> Any:
        return to_dataset(demos).add_column("chat_template_kwargs", [template_kwargs(tokenizer)] * len(demos))

    demos = lesson(settings, run.episodes, tokenizer, run.recipe.seed)
    validates = config.eval_strategy != "no"
    trainer = SFTTrainer(
        model,
        config,
        train_dataset=dataset(demos),
        eval_dataset=dataset(run.episodes.demos("validation", _VALIDATION_EPISODES)) if validates else None,
        processing_class=tokenizer,
        callbacks=[_Watcher(run.folder, settings.stop_at_loss)],
    )
    _check_mask(trainer, tokenizer, demos)
    lengths = [len(ids) for ids in trainer.train_dataset["input_ids"]]
    run.folder.log("LESSON", rows=len(lengths), tokens=sum(lengths))
    if settings.requests > 1:
        _weigh_tokens_equally(trainer)
    # The tiny model's rows are short, and a batch of one row has no padding.
    pads = run.recipe.model != TINY and config.per_device_train_batch_size > 1
    if pads and "train_sampling_strategy" not in settings.sft:
        step = config.per_device_train_batch_size * config.gradient_accumulation_steps * config.world_size
        trainer.train_dataset = trainer.train_dataset.select(by_like_length(lengths, step, run.recipe.seed))
        trainer.args.train_sampling_strategy = "sequential"
    return trainer


def _weigh_tokens_equally(trainer: Any) -> None:
    """Divide a step's loss by the tokens that a step learns on average, and not by its own.

    Or a step with one short refusal would count as much as one with a dozen calls, and a model learns to refuse.
    """
    rows = (trainer.data_collator([row])["labels"] for row in trainer.train_dataset)
    args, batches_of = trainer.args, trainer.get_batch_samples
    mean = fmean(int((labels != _NO_LOSS).sum()) for labels in rows) * args.per_device_train_batch_size
    mean *= args.world_size if args.average_tokens_across_devices else 1

    def weighed(*given: Any) -> tuple[list[Any], Any]:
        batches, tokens = batches_of(*given)
        return batches, None if tokens is None else tokens.new_full(tokens.shape, round(mean * len(batches)))

    trainer.get_batch_samples = weighed


def _check_mask(trainer: Any, tokenizer: Any, demos: list[Row]) -> None:
    """A template or a patched trainer that put tool results in the loss would teach the model to invent them."""
    answered = (any(message["role"] == "tool" for message in demo["messages"]) for demo in demos)
    row = next((row for row, has_result in enumerate(answered) if has_result), 0)
    if len(trainer.train_dataset) != len(demos):  # Rows were packed, or dropped for their length.
        row = 0
    labels = trainer.data_collator([trainer.train_dataset[row]])["labels"][0].tolist()
    learned = tokenizer.decode([label for label in labels if label != _NO_LOSS])
    messages = demos[row]["messages"]
    # A write may return its own arguments, and a reply may quote a result. Both are rightly learned.
    own = [message for message in messages if message["role"] == "assistant"]
    said = to_text(own) + "".join(message["content"] for message in own)
    results = (message["content"] for message in messages if message["role"] == "tool")
    if any(result in learned and result not in said for result in results):
        raise UsageError(
            "Tool results are not masked out of the warm start's loss. "
            "The chat template must put {% generation %} around the assistant's turns only."
        )


class _Watcher(TrainerCallback):  # type: ignore[misc]
    """Logs the losses, and stops once the validation loss is low enough."""

    def __init__(self, folder: RunFolder, stop_at_loss: float | None) -> None:
        self._folder, self._stop_at_loss = folder, stop_at_loss

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        if "loss" in logs:
            self._folder.log("WARM_START", step=state.global_step, loss=logs["loss"])
        if "eval_loss" in logs:
            self._folder.log("WARM_START", step=state.global_step, validation_loss=logs["eval_loss"])
            if self._stop_at_loss is not None and logs["eval_loss"] <= self._stop_at_loss:
                # A run resumed from a checkpoint of this step would not know that it had stopped.
                control.should_training_stop, control.should_save = True, False
