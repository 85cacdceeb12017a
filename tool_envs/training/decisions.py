"""A warm start in which the choice between a call and words counts for more.

That choice is one token of each reply. Most of the loss is in the wording of the rest, so a short run would learn our
phrases long before it learned when to hold back.
"""

from typing import Any

import torch

from tool_envs.chat import calling
from tool_envs.errors import UsageError
from tool_envs.models import template_kwargs
from tool_envs.models.rendering import ANSWER, QUESTION
from tool_envs.speed import shared_length


def weigh_decisions(trainer: Any, weight: float) -> None:
    """Multiply the gradient of each reply's deciding token. The loss that is logged stays the plain one."""
    preamble = _preamble(trainer)

    def weigh(_model: Any, _inputs: Any, outputs: Any) -> None:
        if not torch.is_grad_enabled():
            return
        if (learned := getattr(outputs, "label_mask", None)) is None:
            raise UsageError("warm_start.decision_weight needs TRL's own loss. Drop it, or the other loss.")
        opens = learned & ~_later(learned, 1)
        weights = torch.where(_later(opens, preamble), weight, 1)
        outputs.log_probs.register_hook(lambda gradient: gradient * weights)

    trainer.model.register_forward_hook(weigh)


def _preamble(trainer: Any) -> int:
    """How many learned tokens the template puts before a call and words alike, such as an empty thought."""
    tokenizer = trainer.processing_class
    words, call = (
        tokenizer.apply_chat_template(
            [QUESTION, reply],
            chat_template=trainer.chat_template,
            return_dict=True,
            return_assistant_tokens_mask=True,
            **template_kwargs(tokenizer),
        )
        for reply in (ANSWER, calling("look", {}))
    )
    return sum(words["assistant_masks"][: shared_length([words["input_ids"], call["input_ids"]])])


def _later(mask: Any, places: int) -> Any:
    return torch.nn.functional.pad(mask, (places, 0))[..., : mask.shape[-1]]
