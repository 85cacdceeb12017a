"""A transformers model in this process, playing many rollouts at once."""

import copy
import math
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import Any, Generic, NamedTuple

from orgos_env.core import Draw
from tool_envs.chat import Message
from tool_envs.errors import UsageError, check_count, require
from tool_envs.evaluation.agents import digest_of_weights
from tool_envs.evaluation.exchange import E
from tool_envs.evaluation.policy import Policy, check_temperature
from tool_envs.evaluation.replies import Reply
from tool_envs.evaluation.tokens import Codec
from tool_envs.models import CHAT_TEMPLATE_KWARGS, prepare_tokenizer, template_kwargs
from tool_envs.tools import Schema

_TURN_TOKENS = 1024
# The most prompt tokens in one call of `generate`, padding included. It bounds the memory of long prompts.
_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS = 2**14, 2**16


class _Turn(NamedTuple, Generic[E]):
    rollout: E
    codec: Codec
    prompt: list[int]
    schemas: list[Schema]
    end: int
    """The most tokens that the rollout may grow to."""
    room: int
    draw: Draw
    reply: list[int]

    def read(self, ids: list[int]) -> Message:
        # A format that is not JSON needs the schemas to have any types at all.
        as_written = self.codec.writes_json and not self.rollout.converts_arguments
        return self.codec.parse(self.prompt, ids, [] if as_written else self.schemas)

    def is_lost(self, ids: list[int]) -> bool:
        """Whether the reply has just closed a call after which it can only fail."""
        return self.codec.ends_in_call(self.prompt, ids) and self.rollout.is_lost(self.read(ids))


class HFPolicy(Policy):
    """Samples as TRL's rollouts do, with no top-k, top-p or penalty, and parses replies with TRL's parser.

    Each turn draws from a generator of its own episode and trial. So the samples do not depend on batching,
    sharding or resuming (but for rounding), and torch's global generator is left alone.

    Args:
        model: A language model, with or without an adapter, and not wrapped for distributed training.
        tokenizer: Its tokenizer or processor. It is copied, and the copy made able to call tools if any are offered.
        name: What the records call this policy.
        temperature: 0 always takes the likeliest token.
        max_new_tokens: The most tokens in one reply. By default the model's generation config's, or 1024.
        max_completion_length: The most tokens after each message of the user's, tool results included, as in TRL.
        batch_size: How many rollouts are in progress at once.
        chat_template_kwargs: For the template. By default those saved with the tokenizer, or thinking off.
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
        chat_template_kwargs: Mapping[str, Any] | None = None,
    ) -> None:
        check_count("batch_size", batch_size, 1)
        check_count("max_new_tokens", max_new_tokens or 0)
        check_count("max_completion_length", max_completion_length or 0)
        tokenizer = prepare_tokenizer(
            copy.deepcopy(tokenizer), tools=False, chat_template_kwargs=chat_template_kwargs
        )
        self.name = name or f"hf:{model.name_or_path}"
        self._model, self._tokenizer, self._batch_size = model, tokenizer, batch_size
        self._temperature, self._completion_tokens = check_temperature(temperature), max_completion_length
        self._turn_tokens: int = max_new_tokens or model.generation_config.max_new_tokens or _TURN_TOKENS
        self._context: int = getattr(model.config.get_text_config(), "max_position_embeddings", sys.maxsize)

    @property
    def digest(self) -> str:  # type: ignore[override]
        """Read at each evaluation, since the model may have been trained since the last."""
        return digest_of_weights(self._model)

    def options(self) -> dict[str, Any]:
        kwargs = template_kwargs(self._tokenizer)
        return {
            "temperature": self._temperature,
            "max_new_tokens": self._turn_tokens,
            "max_completion_length": self._completion_tokens,
        } | ({} if kwargs == CHAT_TEMPLATE_KWARGS else {"chat_template_kwargs": kwargs})

    @cached_property
    def _with_tools(self) -> Codec:
        tokenizer = copy.deepcopy(self._tokenizer)
        return Codec(
            self._model, prepare_tokenizer(tokenizer, chat_template_kwargs=template_kwargs(tokenizer))
        )

    @cached_property
    def _without_tools(self) -> Codec:
        return Codec(self._model, self._tokenizer)

    def play(self, rollouts: Iterator[E], concurrency: int) -> Iterator[E]:
        from tool_envs.speed import PrefixCache

        waiting: list[_Turn[E]] = []
        prefixes = PrefixCache(self._model)
        # Each new token costs a reading of all the weights, which the rows of a batch share.
        on_cpu = self._model.device.type == "cpu"
        budget = max(_CPU_BATCH_TOKENS, prefixes.capacity) if on_cpu else _GPU_BATCH_TOKENS
        with _evaluating(self._model):
            while True:
                waiting += map(self._turn, islice(rollouts, self._batch_size - len(waiting)))
                if not waiting:
                    return
                batch, waiting = _next_batch(waiting, budget)
                self._generate(prefixes, batch)
                for turn in batch:
                    rollout, ids = turn.rollout, turn.reply
                    cut = ids[-1] not in turn.codec.stops and not turn.is_lost(ids)
                    rollout.receive(Reply(turn.read(ids), cut, len(turn.prompt), len(ids)))
                    if not rollout.stop_reason and (following := self._following(turn)):
                        waiting.append(following)
                    else:
                        yield rollout

    def _following(self, last: _Turn[E]) -> _Turn[E] | None:
        """The next turn, or else `None`, with the rollout stopped."""
        try:
            turn = self._turn(last.rollout, last)
        except require("jinja2", "train").TemplateError as error:
            last.rollout.fail(f"The chat template refuses the conversation so far: {error}")
            return None
        if turn.room > 0:
            return turn
        last.rollout.stop_reason = "token_limit"
        return None

    def _turn(self, rollout: E, last: _Turn[E] | None = None) -> _Turn[E]:
        messages, schemas = rollout.request()
        codec = self._with_tools if schemas else self._without_tools
        prompt = codec.prompt(messages, schemas, last.prompt + last.reply if last else [])
        if not last and len(prompt) >= self._context:
            # Any score would be the prompt's fault, and not the model's.
            raise UsageError(
                f"{self.name} reads {self._context} tokens at most, and an episode's first prompt takes "
                f"{len(prompt)}. Offer fewer tools, with --tools tasks or --max-tools, or use another model."
            )
        if last and rollout.messages[-1]["role"] != "user":
            end = last.end
        else:
            end = min(self._context, len(prompt) + (self._completion_tokens or self._context))
        draw = Draw("sampling", *rollout.key, rollout.trial, rollout.turns)
        return _Turn(
            rollout, codec, prompt, schemas, end, min(self._turn_tokens, end - len(prompt)), draw, []
        )

    def _generate(self, prefixes: Any, batch: list[_Turn[E]]) -> None:
        torch, transformers = require("torch", "train"), require("transformers", "train")
        texts = [turn.prompt for turn in batch]
        width, device = len(texts[0]), self._model.device
        pad, stops = batch[0].codec.pad, batch[0].codec.stops
        ids = [[pad] * (width - len(text)) + text for text in texts]
        mask = [[0] * (width - len(text)) + [1] * len(text) for text in texts]
        rooms = torch.tensor([turn.room for turn in batch], device=device)

        def sample(_: Any, scores: Any) -> Any:
            """Leave one token per row, which the greedy search then takes."""
            cumulative = (scores.float() / self._temperature).softmax(-1).cumsum(-1)
            points = cumulative.new_tensor([[turn.draw.uniform()] for turn in batch]) * cumulative[:, -1:]
            chosen = torch.searchsorted(cumulative, points).clamp(max=scores.shape[-1] - 1)
            return torch.full_like(scores, -math.inf).scatter(1, chosen, 0.0)

        def enough(sequences: Any, *_: Any, **__: Any) -> Any:
            for row, (turn, reply) in enumerate(zip(batch, sequences[:, width:].tolist(), strict=True)):
                if turn.is_lost(reply):
                    rooms[row] = min(len(reply), turn.room)
            return rooms <= sequences.shape[1] - width

        with torch.no_grad():
            sequences = prefixes.generate(
                input_ids=torch.tensor(ids, device=device),
                attention_mask=torch.tensor(mask, device=device),
                logits_processor=transformers.LogitsProcessorList([sample] if self._temperature else []),
                stopping_criteria=transformers.StoppingCriteriaList([enough]),
                max_new_tokens=int(rooms.max()),
                eos_token_id=stops,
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
        for turn, row, room in zip(batch, sequences[:, width:].tolist(), rooms.tolist(), strict=True):
            turn.reply.extend(_until(stops, row[:room]))


def _next_batch(turns: list[_Turn[E]], budget: int) -> tuple[list[_Turn[E]], list[_Turn[E]]]:
    """The longest turns, and the rest. So little of a batch is padding, and it goes on while its cache is held."""
    turns = sorted(turns, key=lambda turn: -len(turn.prompt))
    size = max(1, budget // len(turns[0].prompt))
    return turns[:size], turns[size:]


def _until(stops: list[int], ids: list[int]) -> list[int]:
    return ids[: next((at + 1 for at, token in enumerate(ids) if token in stops), None)]


@contextmanager
def _evaluating(model: Any) -> Iterator[None]:
    """Turn dropout and gradient checkpointing off for a while."""
    training = model.training
    model.eval()
    try:
        yield
    finally:
        model.train(training)
