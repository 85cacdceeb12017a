"""The files that a recipe may name: demonstrations for the warm start, and rows for GRPO."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from jinja2 import TemplateError

from orgos_env.core.result import echo
from orgos_env.core.thinking import split_thinking
from tool_envs.chat import prompt_messages
from tool_envs.data.formats.messages import is_learned
from tool_envs.data.formats.rows import read_conversation
from tool_envs.data.prompts import reprompted
from tool_envs.data.reserved import Reserve, is_held_out, spoiling
from tool_envs.errors import UsageError
from tool_envs.models.rendering import CHAT_TEMPLATE_KWARGS, render, tokens_of
from tool_envs.records import Row, read_rows
from tool_envs.rows import episodes_of, key_columns
from tool_envs.speed import NO_LOSS
from tool_envs.tools import Factory, check_tools, simulator_of
from tool_envs.tools.domains import built_in
from tool_envs.training.recipe import Recipe


def read_demos(path: str, recipe: Recipe, factories: Mapping[str, Factory]) -> list[Row]:
    """Each row's `messages`, `tools` and `number`.

    The recipe's system prompt replaces that of a simulator's row, and is added to any other that has none.
    In a chat it comes before the row's own, which holds the policy.
    """
    demos = []
    for number, row in enumerate(_training_rows(path, recipe, factories), 1):
        with _in_row(path, number):
            demo = read_conversation(row)
            _check_template_options(row.get("chat_template_kwargs") or {}, recipe)
        has_own = demo["messages"][0]["role"] == "system" and not row.get("environment")
        if recipe.system_prompt is not None and (row.get("turns") or not has_own):
            demo["messages"] = reprompted(demo["messages"], recipe.system_prompt, bool(row.get("turns")))
        demos.append(demo | {"number": number})
    return demos


def read_prompts(path: str, recipe: Recipe, factories: Mapping[str, Factory]) -> list[Row]:
    """Rows with `make_dataset`'s columns, of episodes that the factories can play."""
    rows = _training_rows(path, recipe, factories)
    for number, row in enumerate(rows, 1):
        if (env := row.get("environment")) is not None and str(env) not in factories:
            raise UsageError(f"{path}, row {number}: the recipe's env has no simulator {env!r:.80}. Add it.")
    try:
        _, keys = episodes_of(rows, factories)
        for env, task, difficulty in dict.fromkeys((key.env, key.task, key.difficulty) for key in keys):
            check_tools(factories[env], task, difficulty)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    prompts = []
    for number, (row, key) in enumerate(zip(rows, keys, strict=True), 1):
        simulator, prompt = (
            simulator_of(factories[key.env]),
            row.get("prompt") or prompt_messages(factories[key.env]),
        )
        if simulator.chat and (row.get("turn") is None or not row.get("prompt")):
            raise UsageError(
                f"{path}, row {number}: a chat's row needs a prompt and a turn. orgos data prompts writes such rows."
            )
        if recipe.system_prompt is not None:
            prompt = reprompted(prompt, recipe.system_prompt, simulator.chat)
        start = {"turn": row["turn"]} if simulator.chat else {"head_start": row.get("head_start") or 0}
        prompts.append(key_columns(key, simulator) | {"prompt": prompt} | start)
    return prompts


def longest_demo(source: str, demos: Sequence[Row], tokenizer: Any, window: int | None) -> int:
    """Its tokens. It refuses a row that the template or the model cannot take."""
    longest = 0
    for number, demo in enumerate(demos, 1):
        with _in_row(source, number):
            longest = max(longest, len(tokens_of(tokenizer, demo["messages"], tools=demo["tools"] or None)))
            if window and longest > window:
                raise ValueError(f"it takes {longest} tokens, and the model reads {window}.")
    return longest


def check_rendered(path: str, demos: Sequence[Row], tokenizer: Any) -> None:
    """Refuse a row of which the chat template leaves something out."""
    for number, demo in enumerate(demos, 1):
        text = render(tokenizer, demo["messages"], tools=demo["tools"] or None)
        for what, piece in _pieces(demo):
            if piece.strip() not in text:
                raise UsageError(f"{path}, row {number}: the chat template leaves out {what}, {echo(piece)}.")


def has_reasoning(demo: Row) -> bool:
    replies = filter(is_learned, demo["messages"])
    return any("reasoning_content" in reply or split_thinking(reply["content"])[0] for reply in replies)


def unlearning(path: str, demos: Sequence[Row], tokenized: Any) -> Any:
    """The trainer's dataset, with no loss on the replies whose weight is 0."""
    if all(all(_weights(demo)) for demo in demos):
        return tokenized
    if len(tokenized) != len(demos):
        raise UsageError(
            f"{path} has a reply that is not to be learned, which rules out packing and max_length."
        )
    labels = []
    for number, (demo, own) in enumerate(zip(demos, tokenized["labels"], strict=True), 1):
        with _in_row(path, demo.get("number", number)):
            labels.append(_masked(own, _weights(demo)))
    return tokenized.remove_columns("labels").add_column("labels", labels)


def _weights(demo: Row) -> list[bool]:
    return [is_learned(message) for message in demo["messages"] if message["role"] == "assistant"]


def _masked(labels: list[int], learned: Sequence[bool]) -> list[int]:
    if all(learned):
        return labels
    runs = [[*run] for _, run in groupby(labels, key=lambda label: label == NO_LOSS)]
    replies = [run for run in runs if run[0] != NO_LOSS]
    if len(replies) != len(learned):
        raise ValueError(
            "a reply is not to be learned, and its tokens cannot be told from those of the others."
        )
    for reply, kept in zip(replies, learned, strict=True):
        if not kept:
            reply[:] = [NO_LOSS] * len(reply)
    return [label for run in runs for label in run]


def _pieces(demo: Row) -> Iterator[tuple[str, str]]:
    """Texts that any faithful template shows. It may quote a result, and drop the reasoning of earlier turns."""
    for message in demo["messages"]:
        if message["role"] != "tool":
            yield f"a message of the {message['role']}", message["content"].rpartition("</think>")[2]
        for call in message.get("tool_calls", ()):
            yield "a call", call["function"]["name"]
    yield "the reasoning", demo["messages"][-1].get("reasoning_content", "")


def _training_rows(path: str, recipe: Recipe, factories: Mapping[str, Factory]) -> list[Row]:
    if not (rows := list(read_rows(path))):
        raise UsageError(f"{path} holds no rows.")
    reserve, held_out = Reserve(recipe.allow or ()), built_in(held_out=True)
    for number, row in enumerate(rows, 1):
        name = str(row.get("environment"))
        is_held = is_held_out(factories[name]) if name in factories else name.partition(".")[0] in held_out
        if barred := reserve.bars(row.get("split"), is_held):
            raise UsageError(f"{path}, row {number}: such episodes are {spoiling(barred)}")
    return rows


def _check_template_options(options: Mapping[str, Any], recipe: Recipe) -> None:
    chosen = CHAT_TEMPLATE_KWARGS | recipe.chat_template_kwargs
    for name, value in dict(options).items():
        if value is not None and chosen.get(name) != value:
            raise ValueError(f"it sets {name} in chat_template_kwargs. Give the recipe's the same value.")


@contextmanager
def _in_row(path: str, number: int) -> Iterator[None]:
    try:
        yield
    except TemplateError as error:
        raise UsageError(f"{path}, row {number}: the chat template refuses it: {error}") from None
    except (TypeError, ValueError) as error:
        raise UsageError(f"{path}, row {number}: {error}") from None
