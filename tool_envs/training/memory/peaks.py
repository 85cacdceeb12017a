"""The bytes that tensors take at the peak of each kind of work. `benchmarks/memory.py` checks them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from tool_envs.training.memory.shape import Shape

_FP32 = 4
_NF4 = 0.5625  # Four bits, and a scale in fp32 for every 64 weights.
_TILE_TOKENS, _TILE_WORDS = 4096, 32768  # TRL computes the logits in tiles of this size.
_TILE_COPIES_ON_CPU = 8  # A GPU's kernel works on the tile in place.


class Lengths(NamedTuple):
    """So many sequences at once, of so many tokens each."""

    sequences: int
    tokens: int


@dataclass(frozen=True)
class Footprint:
    """A model on a device. `width` is the bytes of a number in its computations."""

    shape: Shape
    width: int
    gpu: bool
    four_bit: bool = False

    def evaluating(self, batch: Lengths, *, between_steps: bool = False) -> float:
        return (self._trainer() if between_steps else self._weights(self.width)) + self._generating(batch)

    def warm_start(self, config: Any, tokens: int) -> float:
        """`config` is an `SFTConfig`."""
        return self._trainer() + self._learning(config, tokens)

    def grpo(self, config: Any, tokens: int) -> float:
        """`config` is a `GRPOConfig`. What vLLM reserves is not counted."""
        # Without vLLM, all the rollouts of a round are generated at once.
        at_once = 0 if config.use_vllm else config.per_device_train_batch_size * config.steps_per_generation
        reference = self.shape.parameters * _FP32 if config.beta and not self.shape.adapter_parameters else 0
        work = max(self._generating(Lengths(at_once, tokens)), self._learning(config, tokens))
        return self._trainer() + reference + work

    def _weights(self, width: int) -> float:
        shape = self.shape
        packed = shape.parameters - shape.embedding_parameters if self.four_bit else 0
        return (shape.parameters - packed) * width + packed * _NF4 + shape.adapter_parameters * _FP32

    def _trainer(self) -> float:
        """The weights, and Adam's two moments for those that are trained."""
        return self._weights(self.width if self.shape.adapter_parameters else _FP32) + 2 * self._gradients()

    def _gradients(self) -> int:
        return (self.shape.adapter_parameters or self.shape.parameters) * _FP32

    def _generating(self, batch: Lengths) -> float:
        """Each turn reads the whole conversation again, in one pass.

        With a `PrefixCache`, the last turn's cache takes about the room that this pass would have.
        """
        shape, width = self.shape, self.width
        cache = 2 * shape.cached_layers * shape.keys * width
        # An adapter works in fp32, and has a result of its own.
        feed_forward = shape.feed_forward * (4 * _FP32 if shape.adapter_parameters else 3 * width)
        attention = 5 * shape.queries * width + batch.tokens * width
        mask = batch.tokens
        per_token = cache + mask + 4 * shape.hidden * width + max(feed_forward, attention)
        return batch.sequences * batch.tokens * per_token

    def _learning(self, config: Any, length: int) -> float:
        shape, width = self.shape, self.width
        tokens = config.per_device_train_batch_size * length
        norms = 2 * shape.hidden * (_FP32 + width)
        layer = norms + (4 * shape.queries + 4 * shape.feed_forward + length) * width
        tile = min(tokens, _TILE_TOKENS) * min(shape.vocabulary, _TILE_WORDS)
        logits = tile * (width + (0 if self.gpu else _TILE_COPIES_ON_CPU * _FP32))
        if getattr(config, "activation_checkpointing", None) or config.gradient_checkpointing:
            # Only each layer's input is kept. One layer at a time is worked out again, with its gradients.
            activations = tokens * shape.layers * shape.hidden * width + max(2 * tokens * layer, logits)
        else:
            activations = tokens * shape.layers * layer + logits
        # Mixed precision keeps a 16-bit copy of weights that are in fp32.
        copies = shape.parameters * width if width < _FP32 and not shape.adapter_parameters else 0
        return float(self._gradients() + copies + activations)
