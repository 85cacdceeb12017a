"""A warm start in which the choice between a call and words counts for more, and the words for less.

That choice is one token of each reply. Three quarters of the loss are in the wording, so a short run would learn our
phrases long before it learned when to hold back, or how to fill in a call.
"""

from itertools import compress
from typing import Any

import torch

from tool_envs.chat import Message, calling
from tool_envs.errors import UsageError
from tool_envs.models import template_kwargs
from tool_envs.models.rendering import ANSWER, QUESTION
from tool_envs.speed import shared_length


def weigh_replies(trainer: Any, decision: float, wording: float) -> None:
    """Multiply the gradient of each reply's deciding token, and of the words that follow it.

    The loss that is logged stays the plain one.
    """
    words, call = (_learned(trainer, reply) for reply in (ANSWER, calling("look", {})))
    # A template may put the same tokens before both, such as an empty thought.
    preamble = shared_length([words, call])

    def weigh(_model: Any, _arguments: Any, inputs: Any, outputs: Any) -> None:
        if not torch.is_grad_enabled():
            return
        if (learned := getattr(outputs, "label_mask", None)) is None:
            raise UsageError(
                "warm_start.decision_weight and wording_weight need TRL's own loss. Set them to 1, or drop the other."
            )
        decides = _later(learned & ~_later(learned, 1), preamble)
        in_words = _since(decides, inputs["input_ids"][..., 1:]) != call[preamble]
        weights = torch.where(decides, decision, torch.where(in_words, wording, 1.0))
        outputs.log_probs.register_hook(lambda gradient: gradient * weights)

    trainer.model.register_forward_hook(weigh, with_kwargs=True)


def _learned(trainer: Any, reply: Message) -> list[int]:
    tokenizer = trainer.processing_class
    row = tokenizer.apply_chat_template(
        [QUESTION, reply],
        chat_template=trainer.chat_template,
        return_dict=True,
        return_assistant_tokens_mask=True,
        **template_kwargs(tokenizer),
    )
    return [*compress(row["input_ids"], row["assistant_masks"])]


def _since(marks: Any, tokens: Any) -> Any:
    """At each place, the token at the latest mark."""
    places = torch.arange(marks.shape[-1], device=marks.device)
    return tokens.gather(-1, (places * marks).cummax(-1).values)


def _later(mask: Any, places: int) -> Any:
    return torch.nn.functional.pad(mask, (places, 0))[..., : mask.shape[-1]]
