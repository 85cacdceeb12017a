"""How many tokens and turns a rollout gets, and the checks that the tasks can be solved within them."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from transformers import GenerationConfig

from tool_envs.data.limits import measure, solutions_of, tokens_after
from tool_envs.data.solution import SolvedEpisode
from tool_envs.errors import UsageError
from tool_envs.models.loading import load_config, load_tokenizer
from tool_envs.models.rendering import QUESTION, template_kwargs, tokens_of
from tool_envs.tools import tool_schemas
from tool_envs.training.episodes import SAMPLE, Episodes
from tool_envs.training.given import check_rendered, has_reasoning, longest_demo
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
    solutions = list(solutions_of(episodes.prompts(SAMPLE), episodes.mix))
    needs, reply = measure(solutions, tokenizer), max(_longest_call(each, tokenizer) for each in solutions)
    turn = recipe.max_turn_tokens or _own_cap(source, reply)
    thinks = any(
        value for key, value in template_kwargs(tokenizer).items() if key.endswith(("thinking", "effort"))
    )
    if thinks and recipe.warm_start and not any(map(has_reasoning, episodes.given_demos)):
        raise UsageError(
            "Thinking is on, and demonstrations without reasoning would teach the model to skip it. Set "
            "warm_start: null, give warm_start a file with reasoning, or turn it off in chat_template_kwargs."
        )
    # The reference solution does not think, so a model that does needs room for a whole reply at each turn.
    limits = needs.limits(thinking_tokens=max(turn - reply, 0) if thinks else 0)
    chosen = "max_completion_length" in recipe.grpo
    completion = config.max_completion_length if chosen else limits["max_completion_length"]
    turns = config.max_tool_calling_iterations or limits["max_tool_calling_iterations"]
    if completion < needs.tokens:
        raise UsageError(
            f"grpo.max_completion_length is {completion}, but a reference episode takes {needs.tokens} tokens "
            f"with its tool results. Leave it out to get {limits['max_completion_length']}, or use shorter tasks."
        )
    if turn < reply:
        raise UsageError(
            f"A reply is capped at {turn} tokens, but a reference call takes {reply}. Raise max_turn_tokens."
        )
    if turns < (calls := needs.replies - 1):
        raise UsageError(
            f"grpo.max_tool_calling_iterations is {turns}, but a reference episode makes {calls} calls."
        )

    window = getattr(load_config(source).get_text_config(), "max_position_embeddings", None)
    settings, given = recipe.warm_start or WarmStart(), 0
    if settings.file or settings.varies:
        demos = episodes.given_demos or episodes.demos("warm_start", SAMPLE)
        given = longest_demo(settings.file or "The warm start's demonstrations", demos, tokenizer, window)
    if settings.file:
        check_rendered(settings.file, episodes.given_demos, tokenizer)
    schemas = {name: tool_schemas(factory) for name, factory in episodes.factories.items()}
    prompt = max(
        len(tokens_of(tokenizer, each.opening, tools=schemas[each.start.key.env], add_generation_prompt=True))
        for each in solutions
    )
    # Where those are all that is learned, an episode that outgrows the context only scores low in the evaluations.
    if window and prompt + needs.tokens > window and not (given and recipe.skips_grpo):
        raise UsageError(
            f"{recipe.model} reads {window} tokens at most, but a prompt takes {prompt} and a reference "
            f"episode {needs.tokens} more. Use fewer tools, shorter tasks or another model."
        )
    context = int(prompt * _PROMPT_SLACK) + completion
    return Budget(min(turn, completion), completion, max(given, min(context, window or context)), turns)


def _own_cap(source: str | Path, least: int) -> int:
    """The model's own cap on a reply, where its files give one."""
    with suppress(OSError):
        if cap := GenerationConfig.from_pretrained(source).max_new_tokens:
            return max(int(cap), least)
    return _TURN_TOKENS


def _longest_call(solution: SolvedEpisode, tokenizer: Any) -> int:
    messages = solution.completion if solution.start.simulator.chat else solution.messages
    calls = sorted(
        (each for each in messages if each["role"] == "assistant"), key=lambda call: len(str(call))
    )
    return tokens_after([QUESTION], calls[-1:], tokenizer)
