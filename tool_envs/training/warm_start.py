"""The warm start: TRL's `SFTTrainer` on demonstrations."""

from itertools import chain, islice
from pathlib import Path
from typing import Any

from datasets import Dataset
from transformers import TrainerCallback
from trl import SFTTrainer

from orgos_env.core.result import to_text
from tool_envs.errors import UsageError
from tool_envs.models import template_kwargs
from tool_envs.records import Row, to_dataset
from tool_envs.speed import NO_LOSS, attend_in_branches, collate, joined
from tool_envs.training.configs import sft_config
from tool_envs.training.decisions import weigh_replies
from tool_envs.training.folder import RunFolder
from tool_envs.training.given import unlearning
from tool_envs.training.lesson import by_like_length, lesson
from tool_envs.training.recipe import TINY, WarmStart
from tool_envs.training.run import Run

_VALIDATION_EPISODES = 128


def build_trainer(run: Run, settings: WarmStart, source: str | Path) -> Any:
    config = sft_config(run.recipe, settings, run.folder.warm_start_checkpoints)
    model, tokenizer = run.load(source, trainable=True)

    def dataset(bundles: list[list[Row]]) -> Any:
        demos = to_dataset(chain.from_iterable(bundles))
        return demos.add_column("chat_template_kwargs", [template_kwargs(tokenizer)] * len(demos))

    def learned(tokenized: Any, bundles: list[list[Row]]) -> Any:
        return unlearning(settings.file or "The warm start", [*chain.from_iterable(bundles)], tokenized)

    bundles = lesson(settings, run.episodes, tokenizer, run.recipe.seed)
    validation = run.episodes.bundles("validation", _VALIDATION_EPISODES * (config.eval_strategy != "no"))
    trainer = SFTTrainer(
        model,
        config,
        train_dataset=dataset(bundles),
        eval_dataset=dataset(validation) if validation else None,
        processing_class=tokenizer,
        callbacks=[_Watcher(run.folder, settings.stop_at_loss)],
    )
    _check_mask(trainer, tokenizer, [*chain.from_iterable(bundles)])
    trainer.train_dataset = learned(trainer.train_dataset, bundles)
    trainer.eval_dataset = learned(trainer.eval_dataset, validation) if validation else None
    rows = len(trainer.train_dataset)
    if settings.requests > 1:
        if not attend_in_branches(trainer.model):
            raise UsageError(
                f"A {model.config.model_type} model cannot read the requests of a bundle in one pass. "
                "Drop warm_start.requests."
            )
        trainer.train_dataset = _joined(trainer.train_dataset, bundles)
        trainer.eval_dataset = _joined(trainer.eval_dataset, validation) if validation else None
        trainer.data_collator, trainer.args.remove_unused_columns = collate, False
    if settings.decision_weight != 1 or settings.wording_weight != 1:
        weigh_replies(trainer, settings.decision_weight, settings.wording_weight)
    lengths = [len(ids) for ids in trainer.train_dataset["input_ids"]]
    run.folder.log("LESSON", rows=rows, tokens=sum(lengths))
    # The tiny model's rows are short. Bundles have no padding, nor has a batch of one row.
    pads = run.recipe.model != TINY and settings.requests == 1 and config.per_device_train_batch_size > 1
    if pads and "train_sampling_strategy" not in settings.sft:
        step = config.per_device_train_batch_size * config.gradient_accumulation_steps * config.world_size
        trainer.train_dataset = trainer.train_dataset.select(by_like_length(lengths, step, run.recipe.seed))
        trainer.args.train_sampling_strategy = "sequential"
    return trainer


def _joined(tokenized: Any, bundles: list[list[Row]]) -> Any:
    rows = iter(tokenized.select_columns(["input_ids", "labels"]))
    return Dataset.from_list([joined(list(islice(rows, len(bundle)))) for bundle in bundles])


def _check_mask(trainer: Any, tokenizer: Any, demos: list[Row]) -> None:
    """A template or a patched trainer that put tool results in the loss would teach the model to invent them."""
    answered = (any(message["role"] == "tool" for message in demo["messages"]) for demo in demos)
    row = next((row for row, has_result in enumerate(answered) if has_result), 0)
    if len(trainer.train_dataset) != len(demos):  # Rows were packed, or dropped for their length.
        row = 0
    labels = trainer.data_collator([trainer.train_dataset[row]])["labels"][0].tolist()
    learned = tokenizer.decode([label for label in labels if label != NO_LOSS])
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
