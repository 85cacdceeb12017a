"""`GRPOTrainer` for a CPU, where a token read twice costs twice. Its loss and its gradient are TRL's own.

It overrides private methods of TRL's, so tests/tool_envs/speed/test_grpo.py holds it to the stock trainer.
"""

from typing import Any

import torch
from trl import GRPOTrainer
from trl.trainer.utils import split_tensor_dict

from tool_envs.speed.branches import NO_LOSS, attend_in_branches, branches_of, collate
from tool_envs.speed.prefixes import PrefixCache

_NO_ADVANTAGE = 1e-3  # TRL divides the rounding error of a mean of equal rewards by 0.0001.


class SharingGRPOTrainer(GRPOTrainer):  # type: ignore[misc]
    """Rollouts share their prefixes, both played and learned. A batch with no signal is skipped."""

    def __init__(self, model: Any, **options: Any) -> None:
        self._prefixes = PrefixCache(model)
        # The loss that balances a model's experts counts each token as often as the rows hold it.
        has_experts = any("experts" in name or "router" in name for name, _ in model.named_modules())
        self._in_branches = not has_experts and attend_in_branches(model)
        self._in_loss: Any = None
        self._in_order: dict[str, Any] | None = None
        super().__init__(model, **options)
        self.aux_loss_enabled: bool = self.aux_loss_enabled and has_experts

    def _generate(self, prompts: list[Any]) -> Any:
        # Only for the while, since an evaluation between two steps has a cache of its own.
        own, self.model.generate = self.model.generate, self._prefixes.generate
        try:
            return super()._generate(prompts)
        finally:
            self.model.generate = own
            self._prefixes.clear()  # The next step changes the weights.

    def _generate_and_score_completions(self, inputs: list[Any]) -> Any:
        self._in_order = super()._generate_and_score_completions(inputs)
        return self._in_order

    def _prepare_inputs(self, generation_batch: Any) -> Any:
        """TRL shuffles new rollouts into batches. Here a group stays together, so that it has prefixes to share."""
        inputs = super()._prepare_inputs(generation_batch)
        rollouts, self._in_order = self._in_order, None
        if rollouts is None or not (self._in_branches and self.model.training):
            return inputs
        self._buffered_inputs = split_tensor_dict(rollouts, self.args.steps_per_generation)
        return self._buffered_inputs[self._step % self.args.steps_per_generation]

    def _compute_loss(self, model: Any, inputs: dict[str, Any]) -> Any:
        if self._teaches_nothing(inputs["advantages"]):
            # A gradient of zeros, and not none, so that the optimizer moves as it would have.
            return 0 * sum(weight.sum() for weight in model.parameters() if weight.requires_grad)
        self._in_loss = inputs["completion_mask"] * inputs["tool_mask"]
        # Tool results get no log-probabilities, so they must have none to be compared with.
        earlier = {name: inputs[name] * self._in_loss for name in inputs if name.endswith("per_token_logps")}
        try:
            return super()._compute_loss(model, inputs | earlier)
        finally:
            self._in_loss = None

    def _teaches_nothing(self, advantages: Any) -> bool:
        if (
            self.beta
            or self.aux_loss_enabled
            or self._entropy_bonus_enabled
            or self.accelerator.num_processes > 1
        ):
            return False
        return bool(advantages.abs().max() < _NO_ADVANTAGE)

    def _get_per_token_logps_and_entropies(
        self,
        model: Any,
        input_ids: Any,
        attention_mask: Any,
        logits_to_keep: int,
        batch_size: int | None = None,
        **options: Any,
    ) -> tuple[Any, Any, Any]:
        if not self._in_branches or options.get("sampling_mask") is not None:
            plain: tuple[Any, Any, Any] = super()._get_per_token_logps_and_entropies(
                model, input_ids, attention_mask, logits_to_keep, batch_size, **options
            )
            return plain
        present = attention_mask.bool()
        wanted = torch.zeros_like(present)
        wanted[:, -logits_to_keep:] = present[:, -logits_to_keep:] if self._in_loss is None else self._in_loss
        batches = zip(
            *(each.split(batch_size or len(input_ids)) for each in (input_ids, present, wanted)), strict=True
        )
        log_probs, entropies = zip(*(self._score(model, *batch) for batch in batches), strict=True)
        return torch.cat(log_probs)[:, -logits_to_keep:], torch.cat(entropies)[:, -logits_to_keep:], None

    def _score(self, model: Any, ids: Any, present: Any, wanted: Any) -> tuple[Any, Any]:
        """The log-probability and the entropy of each wanted token, and 0 for the others."""
        branches = branches_of([row[mask].tolist() for row, mask in zip(ids, present, strict=True)])
        places = torch.zeros_like(ids)
        places[present] = torch.tensor([place for row in branches.places for place in (0, *row)])
        labels = torch.full((1, len(branches.input_ids)), NO_LOSS)
        labels[0, places[wanted]] = ids[wanted]
        inputs = collate([{"input_ids": branches.input_ids, "position_ids": branches.position_ids}])
        with self.accelerator.autocast():
            outputs = model(**inputs, shift_labels=labels, fused_lm_head=True)
        return outputs.log_probs[0, places] * wanted, outputs.entropy[0, places] * wanted
