"""A transformers model in this process, playing many rollouts at once."""

import copy
import inspect
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from orgos_env.core import Draw
from tool_envs.errors import UsageError, require
from tool_envs.evaluation.policy import Policy, check_temperature
from tool_envs.evaluation.replies import Reply, assistant_message, encodable
from tool_envs.evaluation.rollout import Rollout
from tool_envs.models import CHAT_TEMPLATE_KWARGS, prepare_tokenizer
from tool_envs.tools import Schema

_TURN_TOKENS = 1024
# The most prompt tokens in one call of `generate`, padding included. It bounds the memory of long prompts.
_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS = 2**14, 2**16


class _Turn(NamedTuple):
    rollout: Rollout
    prompt: list[int]
    schemas: list[Schema]
    room: int


class HFPolicy(Policy):
    """Samples as TRL's rollouts do, with no top-k, top-p or penalty, and parses replies with TRL's parser.

    Each turn draws from a generator of its own episode and trial. So the samples do not depend on batching,
    sharding or resuming (but for rounding), and torch's global generator is left alone.

    Args:
        model: A causal language model, with or without an adapter, and not wrapped for distributed training.
        tokenizer: Its tokenizer. One that cannot parse tool calls is copied, and the copy made able to.
        name: What the records call this policy.
        temperature: 0 always takes the likeliest token.
        max_new_tokens: The most tokens in one reply. By default the model's generation config's, or 1024.
        max_completion_length: The most tokens after the first prompt, tool results included, as in TRL.
        batch_size: How many rollouts are in progress at once.
    """

    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        *,
        name: str | None = None,
        temperature: float = 1.0,
        max_new_tokens: int | None = None,
        max_completion_length: int | None = None,
        batch_size: int = 64,
    ) -> None:
        if batch_size < 1:
            raise UsageError(f"batch_size must be at least 1, not {batch_size}.")
        if getattr(tokenizer, "response_template", None) is None or tokenizer.pad_token is None:
            # Or else every call would parse as prose, and the model would score 0 with no word of why.
            tokenizer = prepare_tokenizer(copy.deepcopy(tokenizer))
        self.name = name or f"hf:{model.name_or_path}"
        self._model, self._tokenizer, self._batch_size = model, tokenizer, batch_size
        self._temperature, self._completion_tokens = check_temperature(temperature), max_completion_length
        self._turn_tokens: int = max_new_tokens or model.generation_config.max_new_tokens or _TURN_TOKENS
        self._context: int = getattr(model.config.get_text_config(), "max_position_embeddings", sys.maxsize)
        declared = model.generation_config.eos_token_id
        stops = [tokenizer.eos_token_id, *(declared if isinstance(declared, list) else [declared])]
        self._stops: list[int] = [stop for stop in dict.fromkeys(stops) if stop is not None]

    def options(self) -> dict[str, Any]:
        return {
            "temperature": self._temperature,
            "max_new_tokens": self._turn_tokens,
            "max_completion_length": self._completion_tokens,
        }

    def play(self, rollouts: Iterator[Rollout], concurrency: int) -> Iterator[Rollout]:
        ends: dict[Rollout, int] = {}  # For each rollout in progress, the most tokens that it may grow to.
        with _evaluating(self._model):
            while active := [*ends, *islice(rollouts, self._batch_size - len(ends))]:
                turns = [self._turn(rollout, ends) for rollout in active]
                for turn in turns:
                    if turn.room < 1:
                        turn.rollout.stop_reason = "token_limit"
                        yield turn.rollout
                for batch in self._batches([turn for turn in turns if turn.room > 0]):
                    for turn, ids in zip(batch, self._generate(batch), strict=True):
                        turn.rollout.receive(self._parse(turn, ids))
                        if turn.rollout.stop_reason:
                            yield turn.rollout
                ends = {rollout: end for rollout, end in ends.items() if not rollout.stop_reason}

    def _turn(self, rollout: Rollout, ends: dict[Rollout, int]) -> _Turn:
        messages, schemas = rollout.request()
        text = self._tokenizer.apply_chat_template(
            messages,
            tools=schemas or None,
            add_generation_prompt=True,
            tokenize=False,
            **CHAT_TEMPLATE_KWARGS,
        )
        prompt = self._tokenizer.encode(encodable(text), add_special_tokens=False, verbose=False)
        end = ends.setdefault(
            rollout, min(self._context, len(prompt) + (self._completion_tokens or self._context))
        )
        return _Turn(rollout, prompt, schemas, min(self._turn_tokens, end - len(prompt)))

    def _batches(self, turns: list[_Turn]) -> Iterator[list[_Turn]]:
        """Turns of about the same length, so that little of a batch is padding."""
        budget = _CPU_BATCH_TOKENS if self._model.device.type == "cpu" else _GPU_BATCH_TOKENS
        turns = sorted(turns, key=lambda turn: -len(turn.prompt))
        while turns:
            size = max(1, budget // len(turns[0].prompt))
            yield turns[:size]
            turns = turns[size:]

    def _generate(self, batch: list[_Turn]) -> list[list[int]]:
        torch, transformers = require("torch", "train"), require("transformers", "train")
        width, pad, device = len(batch[0].prompt), self._tokenizer.pad_token_id, self._model.device
        ids = [[pad] * (width - len(turn.prompt)) + turn.prompt for turn in batch]
        mask = [[0] * (width - len(turn.prompt)) + [1] * len(turn.prompt) for turn in batch]
        rollouts = [turn.rollout for turn in batch]
        draws = [Draw("sampling", *rollout.key, rollout.trial, rollout.turns) for rollout in rollouts]
        rooms = torch.tensor([turn.room for turn in batch], device=device)

        def sample(_: Any, scores: Any) -> Any:
            """Leave one token per row, which the greedy search then takes."""
            cumulative = (scores.float() / self._temperature).softmax(-1).cumsum(-1)
            points = cumulative.new_tensor([[draw.uniform()] for draw in draws]) * cumulative[:, -1:]
            chosen = torch.searchsorted(cumulative, points).clamp(max=scores.shape[-1] - 1)
            return torch.full_like(scores, -math.inf).scatter(1, chosen, 0.0)

        def out_of_room(sequences: Any, *_: Any, **__: Any) -> Any:
            return rooms <= sequences.shape[1] - width

        with torch.no_grad():
            sequences = self._model.generate(
                input_ids=torch.tensor(ids, device=device),
                attention_mask=torch.tensor(mask, device=device),
                logits_processor=transformers.LogitsProcessorList([sample] if self._temperature else []),
                stopping_criteria=transformers.StoppingCriteriaList([out_of_room]),
                max_new_tokens=max(turn.room for turn in batch),
                eos_token_id=self._stops,
                pad_token_id=pad,
                # Given one by one, since the model's own generation config fills in whatever is not.
                do_sample=False,
                num_beams=1,
                temperature=None,
                top_k=None,
                top_p=None,
                min_p=None,
                repetition_penalty=1.0,
                use_cache=True,
                disable_compile=True,
            )
        return [row[: turn.room] for turn, row in zip(batch, sequences[:, width:].tolist(), strict=True)]

    def _parse(self, turn: _Turn, ids: list[int]) -> Reply:
        end = next((at + 1 for at, token in enumerate(ids) if token in self._stops), None)
        ids = ids[:end]
        parse = require("trl.chat_template_utils", "train").parse_response
        # Newer releases of TRL convert arguments to the schemas' types. Older ones do not take the schemas.
        typed = {"tools": turn.schemas or None} if "tools" in inspect.signature(parse).parameters else {}
        try:
            message = assistant_message(parse(self._tokenizer, ids, prefix=turn.prompt, **typed))
        except RecursionError:
            message = assistant_message(self._tokenizer.decode(ids, skip_special_tokens=True))
        return Reply(message, end is None, len(turn.prompt), len(ids))


@contextmanager
def _evaluating(model: Any) -> Iterator[None]:
    """Turn dropout and gradient checkpointing off for a while."""
    training = model.training
    model.eval()
    try:
        yield
    finally:
        model.train(training)
