"""How many tokens and turns a rollout gets, and the checks that the tasks can be solved within them."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import torch
from transformers import GenerationConfig

from tool_envs.chat import Message
from tool_envs.data.limits import measure
from tool_envs.errors import UsageError
from tool_envs.models import load_tokenizer, template_kwargs
from tool_envs.models.loading import load_config, model_class
from tool_envs.training.episodes import SAMPLE, Episodes
from tool_envs.training.given import check_rendered, has_reasoning
from tool_envs.training.lesson import longest_given
from tool_envs.training.recipe import Recipe, WarmStart

_TURN_TOKENS = 512
_PROMPT_SLACK = 1.25  # The longest prompt is measured on a sample.


class Budget(NamedTuple):
    """In tokens: one reply, all that follows the prompt, and that with the prompt. Then the rounds of calls."""

    turn: int
    completion: int
    context: int
    turns: int


def plan_budget(recipe: Recipe, episodes: Episodes, source: str | Path, config: Any) -> Budget:
    """Size the budget from reference episodes, without loading the model's weights. `config` is GRPO's."""
    tokenizer = load_tokenizer(source, chat_template_kwargs=recipe.chat_template_kwargs or None)
    model_turn, window = _model_limits(source)
    needs = measure(episodes.prompts(SAMPLE), tokenizer, env=episodes.mix)
    prompt, reply, calls = _extremes(episodes.references(SAMPLE), tokenizer)

    turn = recipe.max_turn_tokens or (max(model_turn, reply) if model_turn else _TURN_TOKENS)
    # The reference solution does not think, so a model that does needs room for a whole reply at each turn.
    thinks = any(
        value for key, value in template_kwargs(tokenizer).items() if key.endswith(("thinking", "effort"))
    )
    if thinks and recipe.warm_start and not any(map(has_reasoning, episodes.given_demos)):
        raise UsageError(
            "Thinking is on, and demonstrations without reasoning would teach the model to skip it. Set "
            "warm_start: null, give warm_start a file with reasoning, or turn it off in chat_template_kwargs."
        )
    limits, needed = needs.limits(thinking_tokens=max(turn - reply, 0) if thinks else 0), needs.tokens
    chosen = "max_completion_length" in recipe.grpo
    completion = config.max_completion_length if chosen else limits["max_completion_length"]
    turns = config.max_tool_calling_iterations or limits["max_tool_calling_iterations"]
    if completion < needed:
        raise UsageError(
            f"grpo.max_completion_length is {completion}, but a reference episode takes {needed} tokens with "
            f"its tool results. Leave it out to get {limits['max_completion_length']}, or use shorter tasks."
        )
    if turn < reply:
        raise UsageError(
            f"A reply is capped at {turn} tokens, but a reference call takes {reply}. Raise max_turn_tokens."
        )
    if turns < calls:
        raise UsageError(
            f"grpo.max_tool_calling_iterations is {turns}, but a reference episode makes {calls} calls."
        )
    settings, given = recipe.warm_start or WarmStart(), 0
    if settings.file or settings.varies:
        bundles = [] if settings.file else episodes.bundles("warm_start", SAMPLE)
        demos = episodes.given_demos or [demo for bundle in bundles for demo in bundle]
        given = longest_given(settings.file or "The warm start's demonstrations", demos, tokenizer, window)
    if settings.file:
        check_rendered(settings.file, episodes.given_demos, tokenizer)
    # Where those are all that is learned, an episode that outgrows the context only scores low in the evaluations.
    if window and prompt + needed > window and not (given and recipe.skips_grpo):
        raise UsageError(
            f"{recipe.model} reads {window} tokens at most, but a prompt takes {prompt} and a reference "
            f"episode {needed} more. Use fewer tools, shorter tasks or another model."
        )
    context = int(prompt * _PROMPT_SLACK) + completion
    context = max(given, min(context, window or context))
    return Budget(min(turn, completion), completion, context, turns)


def count_parameters(source: str | Path) -> int | None:
    """Without loading the weights. If the model is at fault, loading it will say so."""
    with suppress(OSError, ValueError), torch.device("meta"):
        config = load_config(source)
        return int(model_class(config).from_config(config).num_parameters())
    return None


def _model_limits(source: str | Path) -> tuple[int | None, int | None]:
    """The model's own cap on a reply, and the length of its context, where its files give them."""
    turn = window = None
    with suppress(OSError):
        turn = GenerationConfig.from_pretrained(source).max_new_tokens
    # Loading the model, which comes next, reports a missing or unknown config.
    with suppress(OSError, ValueError):
        window = getattr(load_config(source).get_text_config(), "max_position_embeddings", None)
    return turn, window


def _extremes(demos: list[dict[str, Any]], tokenizer: Any) -> tuple[int, int, int]:
    """The tokens in the longest prompt and in the longest call, and the most calls in an episode."""

    def length(messages: list[Message], **options: Any) -> int:
        return len(
            tokenizer.apply_chat_template(
                messages, return_dict=False, **options, **template_kwargs(tokenizer)
            )
        )

    prompts, replies, counts = [], [], []
    question = [{"role": "user", "content": "?"}]
    before = length(question, add_generation_prompt=True)
    for demo in demos:
        messages = demo["messages"]
        calls = [message for message in messages if message.get("tool_calls")]
        opening = messages[: [message["role"] for message in messages].index("assistant")]
        prompts.append(length(opening, tools=demo["tools"], add_generation_prompt=True))
        replies.append(length(question + sorted(calls, key=lambda call: len(str(call)))[-1:]) - before)
        counts.append(len(calls))
    return max(prompts), max(replies), max(counts)
